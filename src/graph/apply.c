/* apply.c: makes the next revision.
 *
 *   1. Changed files publish what they offer, and are compared with their last version.
 *   2. Imports are resolved for them, and for files whose imports looked up a changed key.
 *   3. All those are linked, with every file whose linking looked up a changed key.
 *
 * Linking reads facts and resolved imports, never another file's edges, so nothing cascades
 * further, and the files of a step are independent of each other.
 *
 * Evicted facts are loaded as a step touches them. Such a step runs in rounds, and between two
 * rounds, while no worker holds a pointer into the facts, they can be evicted again. */
#include "base/archive.h"
#include "graph/revision.h"
#include "lang/extract.h"
#include "system/thread.h"

enum {
    FEW_FILES = 4, /* Up to here, starting a thread costs more than it saves. */
    ROUND_FILES_PER_WORKER = 128,
};

typedef struct {
    arena pool; /* What unsealed units borrow. */
    linker *linker;
    u32_vec changed_keys;
} worker_state;

typedef struct {
    const graph *base;
    graph *next;
    graph_options options;
    worker_state *workers;
    u32_vec files; /* Those with a new unit, or with none any more. */
    u32_vec changed_keys;
    bool has_unchanged_files; /* If not, no file needs to hear of changed keys. */
    bool paths_changed;
    file_id last_free_id;
    atomic_uint linked;

    VEC(source *) evicted; /* This update alone uses them, so it may evict them. */
    size_t loaded_at_eviction;
} update;

typedef struct {
    update *all;
    parallel_body *step;
    uint32_t first;
} round_of_files;

static void replace_unit(update *u, file_id file, const unit *fresh)
{
    graph_put(u->next, file, fresh);
    vec_push(&u->files, file);
}

/* An id that this update frees is not reused in it, so that stale edges to it stay recognisable. */
static file_id unused_id(update *u)
{
    do
        u->last_free_id++;
    while (graph_unit(u->base, u->last_free_id));
    return u->last_free_id;
}

static void place_change(update *u, const char *path, const source *content)
{
    file_id file = graph_file(u->base, slice_of(path));
    const unit *old = graph_unit(u->base, file);
    if (!content && !old)
        return;
    if (content && old && content_key_equals(content->key, old->content->key)) {
        unit *same = unit_fork(old, content);
        unit_set_edges(same, unit_all_edges(old));
        unit_seal(same);
        graph_put(u->next, file, same);
        return;
    }
    u->paths_changed |= !content || !old;
    replace_unit(u, old ? file : unused_id(u), content ? unit_new(path, content) : NULL);
}

static void add_library(update *u, const ecosystem *rules)
{
    extractor *parser = NULL;
    slice rest = slice_of(rules->library ? rules->library : ""), name, text;
    while (archive_next(&rest, &name, &text)) {
        const char *path = library_path(&u->workers[0].pool, rules, name);
        const language *lang = language_for_path(name);
        if (graph_file(u->base, slice_of(path)))
            break;
        parser = parser ? parser : extractor_new();
        facts *table;
        if (!lang || extract_facts(&table, parser, lang, text, NULL, NULL) != CG_OK)
            continue;
        source *content = source_new(facts_key(lang, text), table, (slice){0});
        place_change(u, path, content);
        source_release(content);
    }
    extractor_free(parser);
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
    map ecosystems = {0};
    for (uint32_t i = 0; i < count; i++) {
        const source *content = changes[i].content;
        if (content && !content->facts && !content->loader)
            adopt_evicted(u, (source *)content);
        if (content && !content->lang->is_manifest &&
            map_add(&ecosystems, (uintptr_t)content->lang->ecosystem))
            add_library(u, content->lang->ecosystem);
        place_change(u, changes[i].path, content);
    }
    map_free(&ecosystems);
    u32_vec_sort_unique(&u->files);
    u->has_unchanged_files = u->base->order->by_rank.len > 0;
    if (u->paths_changed)
        graph_sort_paths(u->next);
}

/* Until the revision is finished, its new units are this module's to change. */
static unit *open_unit(const update *u, uint32_t index)
{
    return (unit *)graph_unit(u->next, u->files.items[index]);
}

static linker *linker_for(update *u, unsigned worker)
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
    if (fresh)
        unit_publish(fresh, &u->workers[worker].pool);

    /* A file that is added or removed needs no diff, since its published keys all change. */
    if (fresh && old)
        unit_diff_facts(old, fresh, &u->workers[worker].changed_keys);
}

static void resolve_file_imports(void *context, uint32_t index, unsigned worker)
{
    update *u = context;
    unit *fresh = open_unit(u, index);
    const unit *old = graph_unit(u->base, u->files.items[index]);
    if (fresh)
        linker_resolve_imports(linker_for(u, worker), u->files.items[index], fresh,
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
        linker_link(linker_for(u, worker), u->files.items[index], fresh, &u->workers[worker].pool);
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

static void evict_if_over_budget(update *u)
{
    size_t loaded = u->evicted.len ? u->next->loader->facts_loaded : 0;
    if (loaded - u->loaded_at_eviction <= u->options.max_loaded_bytes)
        return;
    vec_each(content, &u->evicted)
        source_evict(*content);
    u->loaded_at_eviction = loaded;
}

static void for_each_file(update *u, parallel_body *step)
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

static void add_dependents(update *u, bool by_imports)
{
    if (!u->changed_keys.len)
        return;
    key_set changed = key_set_of(&u->changed_keys);
    for (file_id file = 1; file < u->base->file_limit; file++) {
        const unit *kept = graph_unit(u->next, file);
        if (kept && kept->summary.ptr &&
            key_set_meets(&changed, by_imports ? kept->import_lookups : kept->lookups))
            replace_unit(u, file, unit_fork(graph_unit(u->base, file), kept->content));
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

graph *graph_apply(const graph *base, const graph_change *changes, uint32_t count,
                   const graph_options *options)
{
    update u = {
        .base = base, .next = graph_fork(base), .options = options ? *options : (graph_options){0}};
    unsigned workers = u.options.workers = MAX(u.options.workers, 1);
    u.workers = cg_calloc(workers, sizeof *u.workers);

    place_changes(&u, changes, count);
    for_each_file(&u, publish_file);
    graph_index_exports(u.next, base, (file_list){u.files.items, u.files.len}, workers,
                        u.has_unchanged_files ? &u.changed_keys : NULL);
    add_dependents(&u, true);
    for_each_file(&u, resolve_file_imports);
    add_dependents(&u, false);
    for_each_file(&u, link_file);
    for_each_file(&u, seal_file);
    free_workers(&u);
    graph_index_edges(u.next, base, (file_list){u.files.items, u.files.len}, workers);
    finish(&u);
    return u.next;
}
