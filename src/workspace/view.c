/* view.c: a view holds two graphs, and the texts that have been read for it. */
#include "base/text.h"
#include "graph/derived.h"
#include "system/thread.h"
#include "workspace/parse.h"
#include "workspace/word_index.h"

struct view {
    workspace *base;
    graph_pair graphs;
    bool partial;

    uv_mutex_t lock; /* Guards the rest, which is a cache and no part of the view's value. */
    map places;      /* A file to 1 more than its index in `texts`. */
    VEC(strbuf) texts;
    bool outdated;
};

static void release_graphs(graph_pair *graphs)
{
    graph_release(graphs->disk);
    graph_release(graphs->merged);
}

cg_status view_open(view **out, workspace *base, const view_options *options, cg_error *err)
{
    *out = NULL;
    view_options asked = options ? *options : (view_options){0};
    bool partial = !workspace_await_index(base, !asked.accept_partial, asked.cancelled);
    if (partial && !asked.accept_partial)
        return cg_fail(err, CG_ECANCELLED, "cancelled while waiting for the index");

    /* Linking a buffer may be the first to find damage, which the next update mends. */
    graph_pair graphs;
    cg_status status = overlay_graphs(&graphs, asked.buffers, base, partial, asked.cancelled, err);
    if (status == CG_OK && graph_is_damaged(graphs.merged)) {
        release_graphs(&graphs);
        status = overlay_graphs(&graphs, asked.buffers, base, partial, asked.cancelled, err);
    }
    if (status != CG_OK)
        return status;

    view *self = cg_calloc(1, sizeof *self);
    *self = (view){.base = base, .graphs = graphs, .partial = partial};
    uv_mutex_init(&self->lock);
    workspace_retain(base);
    *out = self;
    return CG_OK;
}

void view_close(view *self)
{
    if (!self)
        return;
    vec_each(text, &self->texts)
        strbuf_free(text);
    vec_free(&self->texts);
    map_free(&self->places);
    uv_mutex_destroy(&self->lock);
    release_graphs(&self->graphs);
    workspace_release(self->base);
    free(self);
}

const graph *view_graph(const view *self)
{
    return self->graphs.merged;
}

const graph *view_disk_graph(const view *self)
{
    return self->graphs.disk;
}

workspace *view_workspace(const view *self)
{
    return self->base;
}

bool view_is_partial(const view *self)
{
    return self->partial;
}

/* The text's data is NULL unless the disk still has the content that was linked. */
static strbuf read_exactly(const view *self, file_id file)
{
    const graph *linked = self->graphs.merged;
    const char *path = graph_path(linked, file);
    strbuf text = {0};
    size_t bytes = graph_counts(linked, file)->bytes;

    /* A dependency is shown as it is: only a part of it was parsed, and that of the same length. */
    if (graph_is_dependency(linked, file)) {
        if (file_read(&text, path, bytes, NULL) != CG_OK || text.len != bytes)
            strbuf_free(&text);
        return text;
    }
    cg_status status = workspace_read(self->base, path, bytes, &text, NULL);

    const language *lang =
        status == CG_OK ? language_for_file(slice_of(path), strbuf_slice(&text)) : NULL;
    if (lang && content_key_equals(facts_key(lang, strbuf_slice(&text)),
                                   source_key(graph_source(linked, file)))) {
        if (!text.data)
            text = (strbuf){cg_strdup(""), 0, 1};
        return text;
    }
    strbuf_free(&text);
    workspace_note_change(self->base, path);
    return (strbuf){0};
}

slice view_text(const view *self, file_id file)
{
    slice kept = source_text(graph_source(self->graphs.merged, file));
    const graph *g = self->graphs.merged;
    if (kept.ptr || (graph_is_library(g, file) && !graph_is_dependency(g, file)))
        return kept;

    view *cache = (view *)self;
    uv_mutex_lock(&cache->lock);
    uint64_t *place = map_slot(&cache->places, file);
    if (!*place) {
        vec_push(&cache->texts, read_exactly(self, file));
        *place = cache->texts.len;
    }
    strbuf text = cache->texts.items[*place - 1];
    cache->outdated |= !text.data;
    uv_mutex_unlock(&cache->lock);
    return (slice){text.data, text.len};
}

static slice text_in_view(const void *self, file_id file)
{
    return view_text(self, file);
}

text_source view_texts(const view *self)
{
    return (text_source){text_in_view, self};
}

static unsigned count_workers(const view *self)
{
    uv_mutex_lock(&self->base->lock);
    unsigned workers = config_workers(&self->base->settings);
    uv_mutex_unlock(&self->base->lock);
    return workers;
}

/* Drafts. */

typedef struct {
    workspace *base;
    const file_draft *drafts;
    graph_change *changes;
} drafting;

static void parse_draft(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    drafting *self = context;
    file_draft draft = self->drafts[index];
    const language *lang =
        draft.text.ptr ? language_for_file(slice_of(draft.path), draft.text) : NULL;
    source *content = NULL;
    if (lang) {
        parse_request request = {lang, draft.text, facts_key(lang, draft.text), .keep_text = true};
        parse_source(&content, NULL, self->base, &request, NULL);
    }
    self->changes[index] = (graph_change){draft.path, content};
}

graph *view_with_drafts(const view *self, const file_draft *drafts, uint32_t count)
{
    drafting work = {self->base, drafts, cg_calloc(count, sizeof(graph_change))};
    graph_options options = {.workers = count_workers(self)};
    parallel_for(count, options.workers, parse_draft, &work);
    graph *drafted = graph_apply(self->graphs.merged, work.changes, count, &options);
    for (uint32_t i = 0; i < count; i++)
        if (work.changes[i].content)
            source_release(work.changes[i].content);
    free(work.changes);
    return drafted;
}

/* Words. */

typedef struct {
    const view *view;
    file_list files;
    slice word;
    const atomic_bool *cancelled;
    bool *has_word;
} word_search;

typedef struct {
    const view *view;
    file_id file;
} viewed_file;

/* The view does not keep the text, since all of a project's would then be held at once. */
static slice read_briefly(viewed_file of, strbuf *scratch)
{
    slice kept = source_text(graph_source(of.view->graphs.merged, of.file));
    if (kept.ptr)
        return kept;
    *scratch = read_exactly(of.view, of.file);
    return scratch->data ? strbuf_slice(scratch) : view_text(of.view, of.file);
}

static void *index_words(const graph *g, void *file)
{
    (void)g;
    strbuf scratch = {0};
    slice text = read_briefly(*(viewed_file *)file, &scratch);
    word_index *words = text.ptr ? word_index_new(text_without_bom(text)) : NULL;
    strbuf_free(&scratch);
    return words;
}

/* An index costs more than one search, so only a workspace that lives on makes one. */
static void seek_word(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    static const derivation words_of_file = {index_words, free};
    word_search *self = context;
    viewed_file each = {self->view, self->files.items[index]};
    if (must_stop(self->cancelled))
        return;
    if (self->view->base->watcher) {
        const word_index *words =
            graph_file_derived(self->view->graphs.merged, each.file, &words_of_file, &each);
        self->has_word[index] = words && word_index_find(words, word_key(self->word));
        return;
    }
    strbuf scratch = {0};
    slice text = read_briefly(each, &scratch);
    self->has_word[index] = text.ptr && slice_find(text, self->word);
    strbuf_free(&scratch);
}

void view_files_with_word(const view *self, slice word, const atomic_bool *cancelled, u32_vec *out)
{
    file_list files = graph_sources(self->graphs.merged);
    word_search search = {self, files, longest_word(word), cancelled,
                          cg_calloc(files.len, sizeof(bool))};
    parallel_for(files.len, count_workers(self), seek_word, &search);
    for (uint32_t i = 0; i < files.len; i++)
        if (search.has_word[i] || !search.word.len)
            vec_push(out, files.items[i]);
    free(search.has_word);
}

bool view_is_outdated(const view *self)
{
    view *cache = (view *)self;
    uv_mutex_lock(&cache->lock);
    bool outdated = cache->outdated;
    uv_mutex_unlock(&cache->lock);
    return outdated || graph_is_damaged(self->graphs.merged);
}
