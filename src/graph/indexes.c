/* indexes.c: what files publish, and the two indexes of a revision. */
#include "graph/revision.h"

enum {
    FOLDER_ITEM = 0 /* The item of a folder's postings. Readers ask only whether it has any. */
};

typedef struct {
    const facts *file;
    const ecosystem *rules;
    bool has_linkage;
    u64_vec exports;
} publisher;

static void publish(publisher *p, lookup_key key, uint32_t item)
{
    vec_push(&p->exports, (uint64_t)key << 32 | item);
}

static void publish_text(publisher *p, key_kind kind, slice text)
{
    uint64_t hash = hash_text(text);
    publish(p, key_of(kind, hash, 0), check_word(hash));
}

static void publish_path(publisher *p, slice path)
{
    publish_text(p, KEY_PATH, path);
    if (!path_is_installed(path.ptr))
        publish_text(p, KEY_FILE_NAME, path_name(path));
    while ((path = path_folder(path)).len)
        publish(p, key_of(KEY_FOLDER, hash_text(path), 0), FOLDER_ITEM);
}

static void publish_extension(publisher *p, decl_id id)
{
    const facts *f = p->file;
    uint64_t subject = extension_subject(p->rules->name, f->string_hashes[f->decls[id].name]);
    publish(p, key_of(KEY_EXTENDS, subject, EXTENSION_ANY), f->decls[id].key);
    if (facts_detail(f, id)->bases)
        publish(p, key_of(KEY_EXTENDS, subject, EXTENSION_WITH_BASES), f->decls[id].key);
    each_member(member, f, id) {
        const decl *d = &f->decls[member];
        if (d->name && d->key && d->kind != DECL_TYPE_PARAM)
            publish(p, key_of(KEY_EXTENDS, subject, f->string_hashes[d->name]), d->key);
    }
}

static void publish_space(publisher *p, decl_id container, uint64_t space)
{
    const facts *f = p->file;
    each_member(id, f, container) {
        const decl *d = &f->decls[id];
        uint64_t name = f->string_hashes[d->name];
        if (d->flags & DECL_LOCAL || d->kind == DECL_EXTENSION ||
            (d->kind == DECL_IMPORT && p->rules->modules == MODULES_PACKAGES) ||
            (d->flags & DECL_INTERNAL && p->rules->modules != MODULES_INCLUDES))
            continue;
        if (d->name)
            publish(p, key_of(KEY_IN_SPACE, space, name), d->key);
        if (p->has_linkage && !(d->flags & (DECL_INTERNAL | DECL_PROTOTYPE)) &&
            (decl_is_callable(d) || d->kind == DECL_VARIABLE))
            publish(p, key_of(KEY_LINKAGE, space, name), d->key);
        if (d->flags & DECL_TRANSPARENT)
            publish_space(p, id, space);
        else if (d->kind == DECL_NAMESPACE)
            publish_space(p, id, space_within(space, name));
    }
}

void unit_publish(unit *self, arena *pool)
{
    const facts *f = source_facts(self->content);
    publisher p = {f, self->content->lang->ecosystem,
                   self->content->lang->semantics.visibility == VISIBLE_BY_LINKAGE};
    bool is_source = !self->content->lang->is_manifest;
    const char *space =
        is_source && p.rules->space_of ? p.rules->space_of(pool, slice_of(self->path), f) : NULL;
    self->space = space ? space_named(p.rules->name, space) : 0;

    bool ends_with_break = lines_start(&f->lines, f->lines.count - 1) == f->lines.text_len;
    self->counts = (file_counts){.bytes = f->lines.text_len,
                                 .lines = f->lines.count - ends_with_break,
                                 .first_error = f->first_error,
                                 .unexpanded = self->counts.unexpanded};
    publish_path(&p, slice_of(self->path));
    uint64_t provides = hash_text(SLICE(META_PROVIDES));
    for (uint32_t i = 0; i < f->metadata_count; i++)
        if (f->string_hashes[f->metadata[i].key] == provides)
            publish_text(&p, KEY_PROVIDES, facts_string(f, f->metadata[i].value));
    if (self->space)
        publish_space(&p, 0, self->space);

    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        if (d->kind == DECL_EXTENSION)
            publish_extension(&p, id);
        if (!decl_is_symbol(d) || unit_is_library(self))
            continue;
        if (macro_is_published(f, id))
            publish(&p, macro_key(p.rules->name, f->string_hashes[d->name]), d->key);
        publish(&p, key_of(KEY_SYMBOL, f->string_hashes[d->name], 0), d->key);
        self->counts.symbols++;
        self->counts.functions += decl_is_callable(d) && !(d->flags & DECL_PROTOTYPE);
    }

    u64_vec_sort_unique(&p.exports);
    self->exports = (export_list){
        arena_memdup(pool, p.exports.items, p.exports.len * sizeof(uint64_t)), p.exports.len};
    vec_free(&p.exports);
}

/* A sorted list of postings, as one file holds them: whole, or as bare keys. */
typedef struct {
    const uint64_t *exports;
    const lookup_key *keys;
    uint32_t len;
} sorted_run;

static uint64_t run_at(sorted_run run, uint32_t i)
{
    return run.exports ? run.exports[i] : (uint64_t)run.keys[i] << 32;
}

static sorted_run run_of(const unit *u, bool of_exports)
{
    if (!u)
        return (sorted_run){0};
    return of_exports ? (sorted_run){u->exports.items, NULL, u->exports.len}
                      : (sorted_run){NULL, u->targets.items, u->targets.len};
}

/* The postings that only one of the two revisions has. */
static posting_vec differences(const graph *self, const graph *base, file_list files,
                               bool of_exports)
{
    posting_vec toggles = {0};
    for (uint32_t n = 0; n < files.len; n++) {
        file_id file = files.items[n];
        sorted_run old = run_of(graph_unit(base, file), of_exports);
        sorted_run new = run_of(graph_unit(self, file), of_exports);
        for (uint32_t i = 0, j = 0; i < old.len || j < new.len;) {
            int order = i == old.len   ? 1
                        : j == new.len ? -1
                                       : COMPARE(run_at(old, i), run_at(new, j));
            uint64_t entry = order < 0 ? run_at(old, i) : run_at(new, j);
            if (order)
                vec_push(&toggles, (posting){entry >> 32, file, (uint32_t)entry});
            i += order <= 0;
            j += order >= 0;
        }
    }
    return toggles;
}

void graph_index_exports(graph *self, const graph *base, file_list files, unsigned workers,
                         u32_vec *changed_keys)
{
    posting_vec toggles = differences(self, base, files, true);
    u32_vec folders = {0};
    if (changed_keys)
        vec_each(toggle, &toggles)
            vec_push(toggle->item == FOLDER_ITEM ? &folders : changed_keys, toggle->key);
    self->exports = postings_toggle(base->exports, &toggles, workers);

    vec_each(key, &folders)
        if (changed_keys &&
            !postings_find(base->exports, *key).len != !postings_find(self->exports, *key).len)
            vec_push(changed_keys, *key);
    vec_free(&folders);
}

void graph_index_edges(graph *self, const graph *base, file_list files, unsigned workers)
{
    posting_vec toggles = differences(self, base, files, false);
    self->edges = postings_toggle(base->edges, &toggles, workers);
}

void graph_rank_postings(const graph *self, posting_list found, u64_vec *out)
{
    for (uint32_t i = 0; i < found.len; i++)
        vec_push(out, (uint64_t)self->order->ranks.items[found.items[i].file] << 32 |
                          found.items[i].item);
    u64_vec_sort_unique(out);
}
