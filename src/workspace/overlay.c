/* overlay.c: an overlay is a list of edits, the latest for each open path. A merger, which it
 * shares with its clones, makes a graph of any such list when a view is opened.
 *
 * The merger keeps its last graph. While the disk's revision stays the same, only the buffers that
 * differ are applied to that; on another revision all of them are applied afresh, with no parsing.
 */
#include "base/utf8.h"
#include "system/file.h"
#include "workspace/parse.h"

#define NEVER UINT64_MAX

/* One version of a document. */
typedef struct {
    refcount owners;
    char *path;
    strbuf text; /* Empty unless it was unsaved. */

    /* The disk's revision from which on the disk overrides this edit. Only the merger changes it.
     */
    _Atomic uint64_t saved_in;
} edit;

typedef VEC(edit *) edit_vec;

typedef struct {
    edit *latest;
    bool is_open;    /* In the list that is being merged. */
    bool is_parsed;  /* Whether `content` was made from the text of `latest`. */
    bool shown;      /* Whether the merger's graph has `content` in place of the disk's. */
    source *content; /* NULL if the text gives none. */
    parse_cache *cache;
} buffer;

typedef struct {
    refcount owners;
    workspace *base;

    uv_mutex_t lock; /* Guards the rest. */
    VEC(buffer) buffers;
    graph *merged;          /* NULL while no buffer is shown. */
    uint64_t disk_revision; /* That `merged` descends from. */
} merger;

struct overlay {
    merger *shared;
    uv_mutex_t lock; /* Guards `edits`. */
    edit_vec edits;
};

static void edit_release(edit *self)
{
    if (!refcount_release(&self->owners))
        return;
    free(self->path);
    strbuf_free(&self->text);
    free(self);
}

static void edits_free(edit_vec *edits)
{
    vec_each(each, edits)
        edit_release(*each);
    vec_free(edits);
}

static edit_vec copy_edits(overlay *self)
{
    edit_vec copy = {0};
    uv_mutex_lock(&self->lock);
    vec_each(each, &self->edits) {
        refcount_retain(&(*each)->owners);
        vec_push(&copy, *each);
    }
    uv_mutex_unlock(&self->lock);
    return copy;
}

static void set_content(buffer *self, source *content)
{
    if (self->content)
        source_release(self->content);
    self->content = content;
}

static void buffer_free(buffer *self)
{
    edit_release(self->latest);
    set_content(self, NULL);
    parse_cache_free(self->cache);
}

static void set_merged(merger *self, graph *merged)
{
    if (self->merged)
        graph_release(self->merged);
    self->merged = merged;
}

static void merger_release(merger *self)
{
    if (!refcount_release(&self->owners))
        return;
    vec_each(each, &self->buffers)
        buffer_free(each);
    vec_free(&self->buffers);
    set_merged(self, NULL);
    uv_mutex_destroy(&self->lock);
    workspace_release(self->base);
    free(self);
}

/* Takes ownership of both arguments. */
static overlay *overlay_of(merger *shared, edit_vec edits)
{
    overlay *self = cg_memdup(&(overlay){.shared = shared, .edits = edits}, sizeof *self);
    uv_mutex_init(&self->lock);
    return self;
}

overlay *overlay_new(workspace *base)
{
    merger *shared = cg_memdup(&(merger){.base = base}, sizeof *shared);
    workspace_retain(base);
    uv_mutex_init(&shared->lock);
    return overlay_of(shared, (edit_vec){0});
}

overlay *overlay_clone(overlay *self)
{
    refcount_retain(&self->shared->owners);
    return overlay_of(self->shared, copy_edits(self));
}

void overlay_free(overlay *self)
{
    if (!self)
        return;
    edits_free(&self->edits);
    merger_release(self->shared);
    uv_mutex_destroy(&self->lock);
    free(self);
}

/* Edits. */

/* Takes `next`. Without one, the path is closed. */
static void replace_edit(overlay *self, const char *path, edit *next)
{
    uv_mutex_lock(&self->lock);
    vec_each(each, &self->edits) {
        if (strcmp((*each)->path, path) == 0) {
            edit_release(*each);
            *each = vec_pop(&self->edits);
            break;
        }
    }
    if (next)
        vec_push(&self->edits, next);
    uv_mutex_unlock(&self->lock);
}

static void post(overlay *self, const char *path, bool is_saved, slice text)
{
    if (!path_may_be_ours(slice_of(path)))
        return;
    edit made = {.path = cg_strdup(path), .saved_in = is_saved ? 0 : NEVER};
    if (!is_saved)
        strbuf_add(&made.text, text);
    replace_edit(self, path, cg_memdup(&made, sizeof made));
}

static bool read_disk(const merger *self, const char *path, size_t max_bytes, strbuf *text)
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
    char *absolute = cg_format("%s/%s", self->shared->base->root, path);
    post(self, path, text_is_on_disk(absolute, text), text);
    free(absolute);
}

void overlay_save(overlay *self, const char *path)
{
    workspace *base = self->shared->base;
    workspace_note_change(base, path);
    post(self, path, true, SLICE(""));
    uv_mutex_lock(&base->lock);
    base->save_wanted = true;
    uv_mutex_unlock(&base->lock);
    background_wake(base->background);
}

void overlay_close(overlay *self, const char *path)
{
    replace_edit(self, path, NULL);
}

overlay *overlay_move(overlay *self, workspace *base)
{
    overlay *moved = overlay_new(base);
    vec_each(each, &self->edits)
        post(moved, (*each)->path, (*each)->saved_in != NEVER, strbuf_slice(&(*each)->text));
    overlay_free(self);
    return moved;
}

/* Merging, with the merger's lock. */

static void take_edit(merger *self, edit *next)
{
    refcount_retain(&next->owners);
    vec_each(open, &self->buffers) {
        if (open->latest == next || strcmp(open->latest->path, next->path) == 0) {
            open->is_open = true;
            open->is_parsed &= open->latest == next;
            edit_release(open->latest);
            open->latest = next;
            return;
        }
    }
    vec_push(&self->buffers, (buffer){next, .is_open = true, .cache = parse_cache_new()});
}

static void take_edits(merger *self, const edit_vec *edits)
{
    vec_each(open, &self->buffers)
        open->is_open = false;
    vec_each(each, edits)
        take_edit(self, *each);
}

/* Makes `content` stand for `text`, and tells whether that changed it. */
static bool take_text(merger *self, buffer *open, slice text, uint32_t max_bytes)
{
    const language *lang =
        text.len <= max_bytes ? language_for_file(slice_of(open->latest->path), text) : NULL;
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
static bool settle(merger *self, buffer *open, const source *on_disk, uint32_t max_bytes)
{
    edit *latest = open->latest;
    bool was_shown = open->shown, changed = false;
    bool is_unsaved = open->is_open && self->disk_revision < latest->saved_in;
    if (is_unsaved && !open->is_parsed)
        changed = take_text(self, open, strbuf_slice(&latest->text), max_bytes);
    open->is_parsed = is_unsaved;

    /* The disk has the same content, so the buffer was saved without a notification. */
    if (is_unsaved && open->content && on_disk &&
        content_key_equals(source_key(open->content), source_key(on_disk))) {
        latest->saved_in = self->disk_revision;
        is_unsaved = false;
    }
    open->shown = is_unsaved && (open->content || on_disk);

    /* The workspace leaves this file out, and does not watch it. */
    strbuf text = {0};
    if (open->is_open && !is_unsaved && !on_disk &&
        read_disk(self, latest->path, max_bytes, &text)) {
        changed = take_text(self, open, strbuf_slice(&text), max_bytes);
        open->shown = open->content != NULL;
    }
    strbuf_free(&text);
    return open->shown != was_shown || (open->shown && changed);
}

static void drop_closed(merger *self)
{
    uint32_t kept = 0;
    vec_each(each, &self->buffers) {
        if (!each->is_open)
            buffer_free(each);
        else
            self->buffers.items[kept++] = *each;
    }
    self->buffers.len = kept;
}

static bool exists(const void *nothing, const char *path)
{
    (void)nothing;
    return file_exists(path);
}

bool document_is_installed(const workspace *base, const graph *g, const char *path)
{
    char *prefix = cg_format("%s/", base->root), *absolute = cg_format("%s%s", prefix, path);
    bool is_installed = graph_file(g, slice_of(absolute)) ||
                        path_is_in_installation(slice_of(path), (file_tree){exists, NULL, prefix});
    free(absolute);
    free(prefix);
    return is_installed;
}

static void merge(merger *self, const graph *disk)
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
        file_id file = graph_file(disk, slice_of(each->latest->path));
        const source *on_disk = file ? graph_source(disk, file) : NULL;
        each->is_open &= file || !document_is_installed(base, disk, each->latest->path);
        bool changed = settle(self, each, on_disk, max_bytes);
        if (self->merged ? changed : each->shown)
            vec_push(&changes,
                     (graph_change){each->latest->path, each->shown ? each->content : on_disk});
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
    if (!update_lock_take(base, cancelled))
        return cg_fail(err, CG_ECANCELLED, "cancelled while waiting for the index");
    cg_status status = workspace_update(base, true, err);
    if (status == CG_OK)
        graph_retain(*out = base->graph);
    update_lock_release(base);
    return status;
}

cg_status overlay_graphs(graph_pair *out, overlay *self, workspace *base, bool partial,
                         const atomic_bool *cancelled, cg_error *err)
{
    /* The edits are copied before the disk is read, or one that counts as saved could be merged
     * with an older disk. */
    edit_vec edits = self ? copy_edits(self) : (edit_vec){0};
    cg_status status = disk_graph(&out->disk, base, partial, cancelled, err);
    if (status == CG_OK && self) {
        merger *shared = self->shared;
        uv_mutex_lock(&shared->lock);
        take_edits(shared, &edits);
        merge(shared, out->disk);
        graph_retain(out->merged = shared->merged ? shared->merged : out->disk);
        uv_mutex_unlock(&shared->lock);
    } else if (status == CG_OK) {
        graph_retain(out->merged = out->disk);
    }
    edits_free(&edits);
    return status;
}
