/* apply.c: makes the next revision.
 *
 *   1. Changed files publish what they offer, and are compared with their last version.
 *   2. Imports are resolved for them, and for files whose imports looked up a changed key.
 *   3. Macros are expanded likewise (expand.c), and dependencies loaded or dropped (install.c).
 *      If either changes a file, 1 and 2 are done again, against the same base.
 *   4. All those are linked, with every file whose linking looked up a changed key.
 *
 * Linking reads facts and resolved imports, never another file's edges, so nothing cascades
 * further, and the files of a step are independent of each other.
 *
 * Evicted facts are loaded as a step touches them. Such a step runs in rounds, and between two
 * rounds, while no worker holds a pointer into the facts, they can be evicted again. */
#include "graph/update.h"

enum {
    FEW_FILES = 4, /* Up to here, starting a thread costs more than it saves. */
    ROUND_FILES_PER_WORKER = 128,
};

typedef struct {
    update *all;
    parallel_body *step;
    uint32_t first;
} round_of_files;

static unit *replace_unit(update *u, file_id file, unit *fresh)
{
    graph_put(u->next, file, fresh);
    vec_push(&u->files, file);
    return fresh;
}

/* The copy borrows from the base's unit, which lasts, whereas the next's may be a copy itself. */
unit *update_reopen(update *u, file_id file)
{
    return replace_unit(u, file,
                        unit_fork(graph_unit(u->base, file), graph_unit(u->next, file)->content));
}

/* An id that this update frees is not reused in it, so that stale edges to it stay recognisable. */
static file_id unused_id(update *u)
{
    do
        u->last_free_id++;
    while (graph_unit(u->base, u->last_free_id));
    return u->last_free_id;
}

unit *update_place(update *u, const char *path, const source *content)
{
    file_id file = graph_file(u->base, slice_of(path));
    const unit *old = graph_unit(u->base, file);
    if (!content && !old)
        return NULL;
    if (content && old && content_key_equals(content->key, old->content->key)) {
        unit *same = unit_fork(old, content);
        unit_set_edges(same, unit_all_edges(old));
        unit_seal(same);
        graph_put(u->next, file, same);
        return NULL;
    }
    u->paths_changed |= !content || !old;
    return replace_unit(u, old ? file : unused_id(u), content ? unit_new(path, content) : NULL);
}

static void adopt_evicted(update *u, source *content)
{
    if (!u->next->loader)
        u->next->loader = blob_loader_new(u->options.reader);
    content->loader = blob_loader_share(u->next->loader);
    vec_push(&u->evicted, content);
}

static void place_changes(update *u, const graph_change *changes, uint32_t count)
{

    for (uint32_t i = 0; i < count; i++) {
        const source *content = changes[i].content;
        if (content && !content->facts && !content->loader)
            adopt_evicted(u, (source *)content);

        update_place(u, changes[i].path, content);
    }
    update_place_libraries(u, changes, count);
    u->has_unchanged_files = u->base->order->by_rank.len > 0;
}

linker *update_linker(update *u, unsigned worker)
{
    if (!u->workers[worker].linker)
        u->workers[worker].linker = linker_new(u->next);
    return u->workers[worker].linker;
}

static void publish_file(void *context, uint32_t index, unsigned worker)
{
    update *u = context;
    unit *fresh = open_unit(u, index);
    const unit *old = graph_unit(u->base, u->files.items[index]);
    if (fresh && !fresh->exports.len)
        unit_publish(fresh, &u->workers[worker].pool);

    /* A file that is added or removed needs no diff, since its published keys all change. */
    if (fresh && old && fresh->content != old->content)
        unit_diff_facts(old, fresh, &u->workers[worker].changed_keys);
}

static void resolve_file_imports(void *context, uint32_t index, unsigned worker)
{
    update *u = context;
    unit *fresh = open_unit(u, index);
    const unit *old = graph_unit(u->base, u->files.items[index]);
    if (fresh)
        linker_resolve_imports(update_linker(u, worker), u->files.items[index], fresh,
                               &u->workers[worker].pool);
    if (fresh && old)
        unit_diff_imports(old, fresh, &u->workers[worker].changed_keys);
}

/* Sealing moves a unit's imports, which other links read, so it waits until all have ended. */
static void link_file(void *context, uint32_t index, unsigned worker)
{
    update *u = context;
    unit *fresh = open_unit(u, index);
    if (fresh)
        linker_link(update_linker(u, worker), u->files.items[index], fresh,
                    &u->workers[worker].pool);
    if (u->options.progress)
        u->options.progress(u->options.context, ++u->linked, u->files.len);
}

static void seal_file(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    unit *fresh = open_unit(context, index);
    if (fresh)
        unit_seal(fresh);
}

static void step_in_round(void *context, uint32_t index, unsigned worker)
{
    const round_of_files *round = context;
    round->step(round->all, round->first + index, worker);
}

/* Where facts are short of memory, those of expansions join the evicted. */
static void evict_expanded(update *u, worker_state *own)
{
    supplier *keeper = u->next->supplier;
    if (u->evicted.len && own->unstored.len &&
        keeper->store(keeper, own->unstored.items, own->unstored.len))
        vec_each(content, &own->unstored) {
            adopt_evicted(u, *content);
            source_evict(*content);
        }
    own->unstored.len = 0;
}

static void evict_if_over_budget(update *u)
{
    for (unsigned i = 0; i < u->options.workers; i++)
        evict_expanded(u, &u->workers[i]);
    size_t loaded = u->evicted.len ? u->next->loader->facts_loaded : 0;
    if (loaded - u->loaded_at_eviction <= u->options.max_loaded_bytes)
        return;
    vec_each(content, &u->evicted)
        source_evict(*content);
    u->loaded_at_eviction = loaded;
}

void update_each_file(update *u, parallel_body *step)
{
    unsigned workers = u->files.len <= FEW_FILES ? 1 : u->options.workers;
    uint32_t size = u->evicted.len ? workers * ROUND_FILES_PER_WORKER : u->files.len;
    for (round_of_files round = {u, step, 0}; round.first < u->files.len; round.first += size) {
        parallel_for(MIN(size, u->files.len - round.first), workers, step_in_round, &round);
        evict_if_over_budget(u);
    }
    for (unsigned i = 0; i < u->options.workers; i++) {
        u32_vec *keys = &u->workers[i].changed_keys;
        vec_append(&u->changed_keys, keys->items, keys->len);
        keys->len = 0;
    }
}

void update_add_dependents(update *u, size_t lookups_offset)
{
    if (!u->changed_keys.len)
        return;
    key_set changed = key_set_of(&u->changed_keys);
    for (file_id file = 1; file < u->base->file_limit; file++) {
        const unit *kept = graph_unit(u->next, file);
        if (kept && kept->summary.ptr &&
            key_set_meets(&changed, *(const key_list *)((const char *)kept + lookups_offset)))
            update_reopen(u, file);
    }
    key_set_free(&changed);
    u32_vec_sort_unique(&u->files);
}

static void free_workers(update *u)
{
    for (unsigned i = 0; i < u->options.workers; i++) {
        arena_free(&u->workers[i].pool);
        linker_free(u->workers[i].linker);
        vec_free(&u->workers[i].changed_keys);
        vec_free(&u->workers[i].unstored);
    }
    free(u->workers);
}

static void finish(update *u)
{
    for (uint32_t i = 0; i < u->files.len; i++) {
        const unit *fresh = open_unit(u, i);
        u->next->relinked += fresh && !unit_is_library(fresh) && !fresh->content->lang->is_manifest;
    }
    vec_free(&u->evicted);
    vec_free(&u->files);
    vec_free(&u->changed_keys);
}

/* Makes every open unit ready to be read, and lists the keys that differ from the base's. */
static void describe(update *u)
{
    u32_vec_sort_unique(&u->files);
    if (u->paths_changed)
        graph_sort_paths(u->next);
    u->paths_changed = false;

    /* A linker knows the files of the revision as it was when it was made. */
    for (unsigned i = 0; i < u->options.workers; i++) {
        linker_free(u->workers[i].linker);
        u->workers[i].linker = NULL;
    }
    u->changed_keys.len = 0;
    update_each_file(u, publish_file);
    postings_release(u->next->exports);
    graph_index_exports(u->next, u->base, (file_list){u->files.items, u->files.len},
                        u->options.workers, u->has_unchanged_files ? &u->changed_keys : NULL);
    update_add_dependents(u, offsetof(unit, import_lookups));
    update_each_file(u, resolve_file_imports);
}

graph *graph_apply(const graph *base, const graph_change *changes, uint32_t count,
                   const graph_options *options)
{
    update u = {
        .base = base, .next = graph_fork(base), .options = options ? *options : (graph_options){0}};
    unsigned workers = u.options.workers = MAX(u.options.workers, 1);
    u.workers = cg_calloc(workers, sizeof *u.workers);

    place_changes(&u, changes, count);
    describe(&u);
    if (update_expand_macros(&u))
        describe(&u);
    if (update_install(&u))
        describe(&u);
    update_add_dependents(&u, offsetof(unit, lookups));
    update_each_file(&u, link_file);
    update_each_file(&u, seal_file);
    free_workers(&u);
    graph_index_edges(u.next, base, (file_list){u.files.items, u.files.len}, workers);
    finish(&u);
    return u.next;
}
