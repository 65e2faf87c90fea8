/* baseline.c: makes editions, and keeps the last few.
 *
 * A file is left as the disk's graph has it if git and the catalog both vouch for its status on
 * disk, or else if its blob gives the same content key. So a file that is written meanwhile cannot
 * get into an edition. */
#include "workspace/baseline.h"

#include <fcntl.h>

#include "base/path.h"
#include "workspace/parse.h"
#include "workspace/stamp.h"

enum {
    KEPT_EDITIONS = 3 /* HEAD, and the two ends of a range. */
};

struct edition {
    refcount owners;
    commit_id commit;
    blob_listing files;
    skipped_vec skipped; /* Its strings are in the listing's pool. */
    graph *graph;
    edition *original, *later; /* Of an aligned edition, which has only these and its graph. */
};

struct baseline {
    history *history;
    uv_mutex_t lock; /* Guards the rest. No other lock is taken under it. */
    const graph *first;
    edition *kept[KEPT_EDITIONS]; /* The last used comes first. */
    commit_id unreadable;         /* A HEAD that gave no edition. */
};

baseline *baseline_new(const char *root)
{
    baseline *self = cg_calloc(1, sizeof *self);
    self->history = history_new(root);
    uv_mutex_init(&self->lock);
    return self;
}

void baseline_forget(baseline *self)
{
    uv_mutex_lock(&self->lock);
    for (size_t i = 0; i < KEPT_EDITIONS; i++) {
        edition_release(self->kept[i]);
        self->kept[i] = NULL;
    }
    if (self->first)
        graph_release(self->first);
    self->first = NULL;
    uv_mutex_unlock(&self->lock);
}

void baseline_free(baseline *self)
{
    baseline_forget(self);
    history_free(self->history);
    uv_mutex_destroy(&self->lock);
    free(self);
}

void baseline_notice(baseline *self, const graph *disk)
{
    uv_mutex_lock(&self->lock);
    if (!self->first)
        graph_retain(self->first = disk);
    uv_mutex_unlock(&self->lock);
}

history *workspace_history(workspace *self)
{
    return self->baseline->history;
}

/* Making an edition. */

typedef struct {
    workspace *base;
    const graph *disk;
    edition *made;
    VEC(graph_change) changes; /* It owns their sources. */
    strbuf text;
} swap;

static bool is_text_of(const source *content, const char *path, slice text)
{
    const language *lang = content ? language_of_file(path, text) : NULL;
    return lang && content_key_equals(facts_key(lang, text), source_key(content));
}

/* Reads the blob in the form that gives `content`, if one does, and else as it is checked out. */
static cg_status read_as(workspace *base, const stored_blob *file, const source *content,
                         strbuf *out, bool *is_same, cg_error *err)
{
    cg_status status = CG_OK;
    *is_same = false;
    for (int as_checked_out = !content; as_checked_out <= 1 && !*is_same; as_checked_out++) {
        status = history_read(workspace_history(base), file, as_checked_out, out, err);
        *is_same = status == CG_OK && is_text_of(content, file->path, strbuf_slice(out));
    }
    return status;
}

static bool is_vouched_for(workspace *base, const stored_blob *file, const source *content,
                           const struct stat *info)
{
    if (!stored_blob_is_on_disk(file, info))
        return false;
    uv_mutex_lock(&base->lock);
    const disk_file *seen = catalog_find(&base->files, file->path);
    bool holds = seen && stamp_holds(seen->stamp, stamp_of(info)) &&
                 content_key_equals(seen->key, source_key(content));
    uv_mutex_unlock(&base->lock);
    return holds;
}

static void swap_in(swap *self, const stored_blob *file)
{
    if (file->is_opaque || !path_may_be_ours(slice_of(file->path)))
        return;
    file_id linked = graph_file(self->disk, slice_of(file->path));
    const source *present = linked ? graph_source(self->disk, linked) : NULL;
    struct stat info;
    bool exists = fstatat(self->base->root_fd, file->path, &info, 0) == 0 && S_ISREG(info.st_mode);

    /* A file that is on disk and not in the graph is one that the workspace leaves out. */
    if (exists && (!present || is_vouched_for(self->base, file, present, &info)))
        return;
    bool is_same;
    cg_error cause;
    source *content = NULL;
    cg_status status = read_as(self->base, file, present, &self->text, &is_same, &cause);
    if (is_same)
        return;
    slice text = strbuf_slice(&self->text);
    if (status == CG_OK && language_of_file(file->path, text))
        status = workspace_source(&content, self->base, file->path, text, &cause);
    if (status != CG_OK && (present || path_extension(slice_of(file->path)).len))
        vec_push(&self->made->skipped,
                 (skipped_file){file->path,
                                arena_strdup(&self->made->files.pool, slice_of(cause.message))});
    vec_push(&self->changes, (graph_change){file->path, content});
}

static graph *apply(workspace *base, const graph *from, const graph_change *changes, uint32_t count)
{
    uv_mutex_lock(&base->lock);
    graph_options options = {.workers = config_workers(&base->settings)};
    uv_mutex_unlock(&base->lock);
    return graph_apply(from, changes, count, &options);
}

static void link_edition(edition *self, const view *current)
{
    swap job = {.base = view_workspace(current), .disk = view_disk_graph(current), .made = self};
    vec_each(file, &self->files.blobs)
        swap_in(&job, file);
    for (file_id file = 1; file < graph_file_limit(job.disk); file++) {
        const char *path = graph_path(job.disk, file);
        if (path && !graph_is_library(job.disk, file) && !blob_listing_find(&self->files, path))
            vec_push(&job.changes, (graph_change){path, NULL});
    }
    self->graph = apply(job.base, job.disk, job.changes.items, job.changes.len);
    vec_each(change, &job.changes)
        source_release(change->content);
    vec_free(&job.changes);
    strbuf_free(&job.text);
}

/* Keeping editions. */

/* With the lock. Moves `used` to the front, over the one at `place`. */
static void promote(baseline *self, edition *used, size_t place)
{
    for (size_t i = place; i; i--)
        self->kept[i] = self->kept[i - 1];
    self->kept[0] = used;
    refcount_retain(&used->owners);
}

static edition *recall(baseline *self, const commit_id *commit)
{
    edition *found = NULL;
    uv_mutex_lock(&self->lock);
    for (size_t i = 0; i < KEPT_EDITIONS && !found; i++)
        if (self->kept[i] && git_oid_equal(&self->kept[i]->commit, commit))
            promote(self, found = self->kept[i], i);
    uv_mutex_unlock(&self->lock);
    return found;
}

static void keep(baseline *self, edition *made)
{
    uv_mutex_lock(&self->lock);
    edition *oldest = self->kept[KEPT_EDITIONS - 1];
    promote(self, made, KEPT_EDITIONS - 1);
    uv_mutex_unlock(&self->lock);
    edition_release(oldest);
}

cg_status edition_open(edition **out, const view *current, const commit_id *commit, cg_error *err)
{
    baseline *owner = view_workspace(current)->baseline;
    *out = commit ? recall(owner, commit) : NULL;
    if (*out)
        return CG_OK;

    edition *self = cg_calloc(1, sizeof *self);
    cg_status status = history_list(owner->history, commit, &self->files, err);
    if (status != CG_OK) {
        edition_release(self);
        return status;
    }
    link_edition(self, current);
    if (commit) {
        self->commit = *commit;
        keep(owner, self);
    }
    *out = self;
    return CG_OK;
}

void edition_release(edition *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    if (self->graph)
        graph_release(self->graph);
    edition_release(self->original);
    edition_release(self->later);
    vec_free(&self->skipped);
    blob_listing_free(&self->files);
    free(self);
}

const graph *edition_graph(const edition *self)
{
    return self->graph;
}

const skipped_vec *edition_skipped(const edition *self)
{
    return self->original ? &self->original->skipped : &self->skipped;
}

static const source *source_at(const graph *g, const char *path)
{
    file_id file = graph_file(g, slice_of(path));
    return file ? graph_source(g, file) : NULL;
}

static edition *share(edition *self)
{
    if (self)
        refcount_retain(&self->owners);
    return self;
}

edition *edition_align(edition *self, edition *later, const view *current)
{
    const graph *after = later ? later->graph : view_graph(current);
    VEC(graph_change) changes = {0};
    vec_each(file, &self->skipped)
        if (source_at(after, file->path))
            vec_push(&changes, (graph_change){file->path, source_at(after, file->path)});
    for (uint32_t i = 0; later && i < later->skipped.len; i++)
        if (source_at(self->graph, later->skipped.items[i].path))
            vec_push(&changes, (graph_change){later->skipped.items[i].path, NULL});
    if (!changes.len)
        return share(self);

    edition *aligned = cg_calloc(1, sizeof *aligned);
    aligned->original = share(self);
    aligned->later = share(later);
    aligned->graph = apply(view_workspace(current), self->graph, changes.items, changes.len);
    vec_free(&changes);
    return aligned;
}

static bool read_text(const edition *self, const view *current, const char *path,
                      const source *content, strbuf *out)
{
    const stored_blob *stored = blob_listing_find(&self->files, path);
    slice text = source_text(content);
    bool is_same = false;
    if (!text.ptr && stored)
        read_as(view_workspace(current), stored, content, out, &is_same, NULL);
    if (is_same)
        return true;

    /* Git may take a file for unchanged whose line ends no checkout would write. */
    file_id now = graph_file(view_graph(current), slice_of(path));
    if (!text.ptr && now &&
        content_key_equals(source_key(graph_source(view_graph(current), now)), source_key(content)))
        text = view_text(current, now);
    strbuf_truncate(out, 0);
    if (text.ptr)
        strbuf_add(out, text);
    return text.ptr != NULL;
}

bool edition_text(const edition *self, const view *current, file_id file, strbuf *out)
{
    const char *path = graph_path(self->graph, file);
    const source *content = graph_source(self->graph, file);
    return read_text(self->original ? self->original : self, current, path, content, out) ||
           (self->later && read_text(self->later, current, path, content, out));
}

/* NULL if there is no commit to read. A failure is remembered, since each keystroke asks. */
static edition *edition_of_head(baseline *self, const view *current)
{
    commit_id head;
    if (history_head(self->history, &head, NULL) != CG_OK || git_oid_is_zero(&head))
        return NULL;
    uv_mutex_lock(&self->lock);
    bool has_failed = git_oid_equal(&self->unreadable, &head);
    uv_mutex_unlock(&self->lock);

    edition *found = NULL;
    if (!has_failed && edition_open(&found, current, &head, NULL) != CG_OK) {
        uv_mutex_lock(&self->lock);
        self->unreadable = head;
        uv_mutex_unlock(&self->lock);
    }
    return found;
}

const graph *baseline_graph(const view *current)
{
    if (view_is_partial(current))
        return NULL;
    baseline *self = view_workspace(current)->baseline;
    edition *head = edition_of_head(self, current);
    uv_mutex_lock(&self->lock);
    const graph *chosen = head ? head->graph : self->first;
    if (chosen)
        graph_retain(chosen);
    uv_mutex_unlock(&self->lock);
    edition_release(head);
    return chosen;
}
