/* view.c: a view holds two graphs, and the texts that have been read for it. */
#include "workspace/parse.h"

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

bool view_is_outdated(const view *self)
{
    view *cache = (view *)self;
    uv_mutex_lock(&cache->lock);
    bool outdated = cache->outdated;
    uv_mutex_unlock(&cache->lock);
    return outdated || graph_is_damaged(self->graphs.merged);
}
