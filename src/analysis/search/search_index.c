#include "analysis/search/search_index.h"

#include "analysis/structure/roles.h"

enum {
    MAX_DOC_BYTES = 600, /* The start of a doc comment gives the purpose. */
    MAX_BODY_BYTES = 6000,
};

static const text_field NAME = {3, 2.5F, FIELD_TITLE};
static const text_field PAIRS = {2, 1.5F, FIELD_TEXT};
static const text_field OWNER = {1, 2, FIELD_TEXT};
static const text_field PATH = {0.6F, 4, FIELD_TEXT};
static const text_field DOC = {1, 15, FIELD_TEXT};
static const text_field BODY = {0.15F, 60, FIELD_HINT};

/* One file. */

typedef struct {
    word_reader words;
    text_builder builder;
    u32_vec terms, path_terms;

    const facts *file;
    uint32_t document;
} indexer;

static void add_field(indexer *self, const text_field *field)
{
    text_builder_add(&self->builder, self->document, field, &self->terms);
    self->terms.len = 0;
}

static void read_name(indexer *self, string_id name)
{
    words_of_name(&self->words, facts_string(self->file, name), &self->terms);
}

static void read_prose(indexer *self, slice text, span part, size_t limit)
{
    slice prose = slice_cut(text, part.start, part.end);
    words_of_prose(&self->words, slice_cut(prose, 0, limit), &self->terms);
}

static void add_words(indexer *self, slice text, decl_id id)
{
    const facts *file = self->file;
    const decl *d = &file->decls[id];
    const decl_detail *detail = facts_detail(file, id);
    read_name(self, d->name);
    add_field(self, &NAME);
    word_pairs_of(&self->words, facts_string(file, d->name), &self->terms);
    add_field(self, &PAIRS);
    read_name(self, d->parent ? file->decls[d->parent].name : 0);
    add_field(self, &OWNER);
    text_builder_add(&self->builder, self->document, &PATH, &self->path_terms);

    read_prose(self, text, detail->doc, MAX_DOC_BYTES);
    add_field(self, &DOC);
    if (decl_is_callable(d)) {
        span after_name = {d->at + facts_string(file, d->name).len, d->extent.end};
        read_prose(self, text, after_name, MAX_BODY_BYTES);
        add_field(self, &BODY);
    }
}

static uint64_t key_of_file(const graph *g, file_id file)
{
    content_key content = source_key(graph_source(g, file));
    return hash_mix(hash_mix(content.low, content.high), hash_text(slice_of(graph_path(g, file))));
}

static indexed_file *index_file(indexer *self, const view *v, file_id file)
{
    const graph *g = view_graph(v);
    slice path = slice_of(graph_path(g, file));
    self->file = graph_facts(g, file);
    self->path_terms.len = 0;
    words_of_name(&self->words, path_without_extension(path), &self->path_terms);
    slice text = view_text(v, file);
    bool is_generated = file_is_generated(g, file, text);

    indexed_file *made = cg_calloc(1, sizeof *made);
    made->key = key_of_file(g, file);
    for (decl_id id = 1; id < self->file->decl_count; id++) {
        const decl *d = &self->file->decls[id];
        if (!decl_is_symbol(d))
            continue;
        self->document = made->symbols.len;
        add_words(self, text.ptr ? text : SLICE(""), id);
        indexed_symbol entry = {
            .id = id,
            .folded_name = words_fold(facts_string(self->file, d->name)),
            .cyclomatic = facts_detail(self->file, id)->cyclomatic,
            .kind = d->kind,
            .name_words = MIN(word_count(facts_string(self->file, d->name)), UINT8_MAX),
            .is_test = symbol_is_test_code(g, (symbol){file, id}),
            .is_generated = is_generated,
            .is_local = (d->flags & DECL_LOCAL) != 0,
            .is_prototype = (d->flags & DECL_PROTOTYPE) != 0,
        };
        vec_push(&made->symbols, entry);
    }
    made->words = text_builder_finish(&self->builder);
    return made;
}

/* One revision. */

void search_index_release(const search_index *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    for (uint32_t i = 0; i < self->count; i++) {
        indexed_file *file = self->files[i];
        if (refcount_release(&file->owners)) {
            free(file->words);
            vec_free(&file->symbols);
            free(file);
        }
    }
    free((void *)self->files);
    free((void *)self->segments);
    free((void *)self);
}

/* `earlier` may be NULL. After a cancellation the index lacks the last files. */
static search_index *build(const view *v, const search_index *earlier, const atomic_bool *cancelled)
{
    map reusable = {0};
    for (uint32_t i = 0; earlier && i < earlier->count; i++)
        map_put_pointer(&reusable, earlier->files[i]->key, earlier->files[i]);

    file_list files = graph_sources(view_graph(v));
    search_index *self = cg_calloc(1, sizeof *self);
    self->files = cg_calloc(files.len, sizeof(indexed_file *));
    self->segments = cg_calloc(files.len, sizeof(text_segment *));
    indexer work = {0};
    for (; self->count < files.len; self->count++) {
        file_id id = files.items[self->count];
        indexed_file *file = map_get_pointer(&reusable, key_of_file(view_graph(v), id));
        if (file)
            refcount_retain(&file->owners);
        else if (must_stop(cancelled))
            break;
        else
            file = index_file(&work, v, id);
        self->files[self->count] = file;
        self->segments[self->count] = file->words;
    }
    word_reader_free(&work.words);
    vec_free(&work.terms);
    vec_free(&work.path_terms);
    map_free(&reusable);
    return self;
}

/* The cache. */

void search_cache_init(search_cache *self)
{
    self->latest = NULL;
    uv_mutex_init(&self->lock);
}

void search_cache_free(search_cache *self)
{
    search_index_release(self->latest);
    uv_mutex_destroy(&self->lock);
}

const search_index *search_index_acquire(search_cache *cache, const view *v,
                                         const atomic_bool *cancelled)
{
    const graph *g = view_graph(v);
    uv_mutex_lock(&cache->lock);
    const search_index *earlier = cache->latest;
    if (earlier)
        refcount_retain(&earlier->owners);
    uv_mutex_unlock(&cache->lock);
    if (earlier && earlier->revision == graph_revision(g) && earlier->count == graph_sources(g).len)
        return earlier;

    search_index *self = build(v, earlier, cancelled);
    self->revision = graph_revision(g);
    bool is_whole = self->count == graph_sources(g).len;

    /* An outdated view may have lacked a file's text, so its index is not kept. A cancelled build
     * is kept if it got further than the last, for the next to continue. */
    if (!view_is_outdated(v) && (is_whole || !earlier || self->count > earlier->count)) {
        refcount_retain(&self->owners);
        uv_mutex_lock(&cache->lock);
        const search_index *evicted = cache->latest;
        cache->latest = self;
        uv_mutex_unlock(&cache->lock);
        search_index_release(evicted);
    }
    search_index_release(earlier);
    if (is_whole)
        return self;
    search_index_release(self);
    return NULL;
}
