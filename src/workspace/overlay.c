/* overlay.c: edits wait in an inbox, the latest for each path, until a view takes them.
 *
 * The overlay keeps its last graph. While the disk's revision stays the same, only the buffers that
 * changed are applied to that; on a new revision all of them are applied afresh, with no parsing.
 */
#include "base/file.h"
#include "base/utf8.h"
#include "workspace/parse.h"

typedef enum {
    BUFFER_SAVED,
    BUFFER_UNSAVED,
    BUFFER_CLOSED,
} buffer_state;

typedef struct {
    char *path;
    buffer_state state;
    strbuf text; /* If it is unsaved. */
} edit;

typedef VEC(edit) edit_vec;

typedef struct {
    edit latest;
    bool edited;     /* Since `content` was made. */
    bool shown;      /* Whether the overlay's graph has `content` in place of the disk's. */
    source *content; /* NULL if the text gives none. */
    parse_cache *cache;
} buffer;

struct overlay {
    workspace *base;

    uv_mutex_t inbox_lock;
    edit_vec inbox;

    uv_mutex_t build_lock; /* Guards the rest. */
    VEC(buffer) buffers;
    graph *merged;          /* NULL while no buffer is shown. */
    uint64_t disk_revision; /* That `merged` descends from. */
};

overlay *overlay_new(workspace *base)
{
    overlay *self = cg_calloc(1, sizeof *self);
    workspace_retain(base);
    self->base = base;
    uv_mutex_init(&self->inbox_lock);
    uv_mutex_init(&self->build_lock);
    return self;
}

static void edit_free(edit *self)
{
    free(self->path);
    strbuf_free(&self->text);
}

static void set_content(buffer *self, source *content)
{
    if (self->content)
        source_release(self->content);
    self->content = content;
}

static void buffer_free(buffer *self)
{
    edit_free(&self->latest);
    set_content(self, NULL);
    parse_cache_free(self->cache);
}

static void set_merged(overlay *self, graph *merged)
{
    if (self->merged)
        graph_release(self->merged);
    self->merged = merged;
}

void overlay_free(overlay *self)
{
    if (!self)
        return;
    vec_each(each, &self->inbox)
        edit_free(each);
    vec_each(each, &self->buffers)
        buffer_free(each);
    vec_free(&self->inbox);
    vec_free(&self->buffers);
    set_merged(self, NULL);
    uv_mutex_destroy(&self->inbox_lock);
    uv_mutex_destroy(&self->build_lock);
    workspace_release(self->base);
    free(self);
}

static void post(overlay *self, const char *path, buffer_state state, slice text)
{
    if (!path_may_be_ours(slice_of(path)))
        return;
    edit made = {.path = cg_strdup(path), .state = state};
    if (state == BUFFER_UNSAVED)
        strbuf_add(&made.text, text);

    uv_mutex_lock(&self->inbox_lock);
    vec_each(each, &self->inbox) {
        if (strcmp(each->path, path) == 0) {
            edit_free(each);
            *each = vec_pop(&self->inbox);
            break;
        }
    }
    vec_push(&self->inbox, made);
    uv_mutex_unlock(&self->inbox_lock);
}

static bool read_disk(const overlay *self, const char *path, size_t max_bytes, strbuf *text)
{
    return workspace_read(self->base, path, max_bytes, text, NULL) == CG_OK;
}

/* Editors leave a file's byte order mark out of its document. */
bool text_is_on_disk(const char *absolute, slice text)
{
    strbuf disk = {0};
    bool equal = file_read(&disk, absolute, text.len + strlen(UTF8_BOM), NULL) == CG_OK;
    slice saved = strbuf_slice(&disk);
    if (slice_starts_with(saved, UTF8_BOM) && !slice_starts_with(text, UTF8_BOM))
        saved = slice_cut(saved, strlen(UTF8_BOM), saved.len);
    equal = equal && slice_equals(saved, text);
    strbuf_free(&disk);
    return equal;
}

void overlay_set_text(overlay *self, const char *path, slice text)
{
    char *absolute = cg_format("%s/%s", self->base->root, path);
    post(self, path, text_is_on_disk(absolute, text) ? BUFFER_SAVED : BUFFER_UNSAVED, text);
    free(absolute);
}

void overlay_save(overlay *self, const char *path)
{
    post(self, path, BUFFER_SAVED, SLICE(""));
    workspace_note_change(self->base, path);
    uv_mutex_lock(&self->base->lock);
    self->base->save_wanted = true;
    uv_mutex_unlock(&self->base->lock);
    background_wake(self->base->background);
}

void overlay_close(overlay *self, const char *path)
{
    post(self, path, BUFFER_CLOSED, SLICE(""));
}

static buffer *buffer_for(overlay *self, const char *path)
{
    vec_each(each, &self->buffers)
        if (strcmp(each->latest.path, path) == 0)
            return each;
    vec_push(&self->buffers, (buffer){.cache = parse_cache_new()});
    return &vec_last(&self->buffers);
}

static void take_inbox(overlay *self)
{
    uv_mutex_lock(&self->inbox_lock);
    vec_each(each, &self->inbox) {
        buffer *target = buffer_for(self, each->path);
        edit_free(&target->latest);
        target->latest = *each;
        target->edited = true;
    }
    self->inbox.len = 0;
    uv_mutex_unlock(&self->inbox_lock);
}

/* Makes `content` stand for `text`, and tells whether that changed it. */
static bool take_text(overlay *self, buffer *open, slice text, uint32_t max_bytes)
{
    const language *lang = text.len <= max_bytes ? language_of_file(open->latest.path, text) : NULL;
    content_key key = lang ? facts_key(lang, text) : (content_key){0};
    if (lang && open->content && content_key_equals(source_key(open->content), key))
        return false;

    source *content = NULL;
    if (lang) {
        parse_request request = {lang, text, key, .cache = open->cache, .keep_text = true};
        parse_source(&content, NULL, self->base, &request, NULL);
    }
    bool changed = content || open->content;
    set_content(open, content);
    return changed;
}

/* Decides whether the buffer is shown, and with what. True if that is not as it was. */
static bool settle(overlay *self, buffer *open, const source *on_disk, uint32_t max_bytes)
{
    edit *latest = &open->latest;
    bool was_shown = open->shown, changed = false;
    if (latest->state == BUFFER_UNSAVED && open->edited)
        changed = take_text(self, open, strbuf_slice(&latest->text), max_bytes);
    open->edited = false;

    /* The disk has caught up with it, so it was saved without our being told. */
    if (latest->state == BUFFER_UNSAVED && open->content && on_disk &&
        content_key_equals(source_key(open->content), source_key(on_disk)))
        latest->state = BUFFER_SAVED;
    open->shown = latest->state == BUFFER_UNSAVED && (open->content || on_disk);

    /* The workspace leaves this file out, and does not watch it. */
    if (latest->state == BUFFER_SAVED && !on_disk &&
        read_disk(self, latest->path, max_bytes, &latest->text)) {
        changed = take_text(self, open, strbuf_slice(&latest->text), max_bytes);
        open->shown = open->content != NULL;
    }
    return open->shown != was_shown || (open->shown && changed);
}

static void drop_closed(overlay *self)
{
    uint32_t kept = 0;
    vec_each(each, &self->buffers) {
        if (each->latest.state == BUFFER_CLOSED)
            buffer_free(each);
        else
            self->buffers.items[kept++] = *each;
    }
    self->buffers.len = kept;
}

static void merge(overlay *self, const graph *disk)
{
    workspace *base = self->base;
    uv_mutex_lock(&base->lock);
    uint32_t max_bytes = base->settings.max_file_bytes;
    graph_options options = {.workers = config_workers(&base->settings)};
    uv_mutex_unlock(&base->lock);

    if (self->disk_revision != graph_revision(disk))
        set_merged(self, NULL);
    self->disk_revision = graph_revision(disk);

    VEC(graph_change) changes = {0};
    bool any_shown = false;
    vec_each(each, &self->buffers) {
        file_id file = graph_file(disk, slice_of(each->latest.path));
        const source *on_disk = file ? graph_source(disk, file) : NULL;
        bool changed = settle(self, each, on_disk, max_bytes);
        if (self->merged ? changed : each->shown)
            vec_push(&changes,
                     (graph_change){each->latest.path, each->shown ? each->content : on_disk});
        any_shown |= each->shown;
    }
    if (!any_shown) {
        set_merged(self, NULL);
    } else if (changes.len) {
        const graph *from = self->merged ? self->merged : disk;
        set_merged(self, graph_apply(from, changes.items, changes.len, &options));
        base->work.relinked += graph_relinked(self->merged);
    }
    vec_free(&changes);
    drop_closed(self);
}

static cg_status disk_graph(graph **out, workspace *base, bool partial,
                            const atomic_bool *cancelled, cg_error *err)
{
    *out = partial ? graph_new() : NULL;
    if (partial)
        return CG_OK;
    if (!turn_take(base, cancelled))
        return cg_fail(err, CG_ECANCELLED, "cancelled while waiting for the index");
    cg_status status = workspace_update(base, true, err);
    if (status == CG_OK)
        graph_retain(*out = base->graph);
    turn_end(base);
    return status;
}

cg_status overlay_graphs(graph_pair *out, overlay *self, workspace *base, bool partial,
                         const atomic_bool *cancelled, cg_error *err)
{
    /* The edits come first: one that says "as on disk" must not meet an older disk. */
    if (self) {
        uv_mutex_lock(&self->build_lock);
        take_inbox(self);
    }
    cg_status status = disk_graph(&out->disk, base, partial, cancelled, err);
    if (status == CG_OK && self)
        merge(self, out->disk);
    if (status == CG_OK)
        graph_retain(out->merged = self && self->merged ? self->merged : out->disk);
    if (self)
        uv_mutex_unlock(&self->build_lock);
    return status;
}

overlay *overlay_move(overlay *self, workspace *base)
{
    overlay *moved = overlay_new(base);
    take_inbox(self);
    vec_each(each, &self->buffers)
        post(moved, each->latest.path, each->latest.state, strbuf_slice(&each->latest.text));
    overlay_free(self);
    return moved;
}
