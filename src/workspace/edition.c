/* edition.c: see edition.h.
 *
 * A file is left as the disk's graph has it if git and the catalog both vouch for its status on
 * disk, or else if its blob gives the same content key. So a file that is written meanwhile cannot
 * get into an edition. */
#include "workspace/edition.h"

#include <fcntl.h>
#include <git2/types.h>

#include "base/file.h"
#include "base/path.h"
#include "workspace/baseline.h"
#include "workspace/filter.h"
#include "workspace/parse.h"
#include "workspace/stamp.h"

struct edition {
    refcount owners;
    blob_listing files;
    edition_gap_vec gaps; /* Their strings are in the listing's pool. */
    map gap_places;       /* A path's hash to 1 more than its index. */
    const graph *graph;
    edition *original, *later; /* Of an aligned edition, which has only these and its graph. */
};

/* The making of one edition. */
typedef struct {
    workspace *base;
    const graph *from;
    edition *made;
    file_filter wanted, indexed; /* By the edition's settings, and by the workspace's. */
    VEC(graph_change) changes;   /* It owns their sources. */
    strbuf text;
} swap;

static const source *source_at(const graph *g, const char *path)
{
    file_id file = graph_file(g, slice_of(path));
    return file ? graph_source(g, file) : NULL;
}

static graph *apply(workspace *base, const graph *from, const graph_change *changes, uint32_t count)
{
    uv_mutex_lock(&base->lock);
    graph_options options = {.workers = config_workers(&base->settings)};
    uv_mutex_unlock(&base->lock);
    return graph_apply(from, changes, count, &options);
}

static swap swap_start(const view *current, const graph *from, const config *settings)
{
    swap self = {.base = view_workspace(current), .from = from};
    self.made = cg_calloc(1, sizeof *self.made);
    uv_mutex_lock(&self.base->lock);
    filter_init(&self.indexed, &self.base->settings);
    filter_init(&self.wanted, settings ? settings : &self.base->settings);
    uv_mutex_unlock(&self.base->lock);
    return self;
}

static edition *swap_finish(swap *self)
{
    if (self->changes.len)
        self->made->graph = apply(self->base, self->from, self->changes.items, self->changes.len);
    else
        graph_retain(self->made->graph = self->from);
    vec_each(change, &self->changes)
        source_release(change->content);
    vec_free(&self->changes);
    strbuf_free(&self->text);
    filter_free(&self->wanted);
    filter_free(&self->indexed);
    return self->made;
}

static void add_gap(swap *self, const char *path, const char *cause, bool is_missing)
{
    edition *made = self->made;
    arena *pool = &made->files.pool;
    vec_push(&made->gaps, (edition_gap){arena_strdup(pool, slice_of(path)),
                                        arena_strdup(pool, slice_of(cause)), is_missing});
    map_put(&made->gap_places, hash_text(slice_of(path)), made->gaps.len);
}

/* Gives the file the text in hand, if that is in a language of ours. */
static void swap_text(swap *self, const char *path)
{
    slice text = strbuf_slice(&self->text);
    source *content = NULL;
    cg_error cause;
    if (language_of_file(path, text) &&
        workspace_source(&content, self->base, path, text, self->wanted.max_bytes, &cause) != CG_OK)
        add_gap(self, path, cause.message, false);
    if (content || source_at(self->from, path))
        vec_push(&self->changes, (graph_change){path, content});
}

/* Whether the graph that it starts from has the file, at a size that is wanted. */
static bool may_keep(const swap *self, const char *path)
{
    file_id file = graph_file(self->from, slice_of(path));
    return file && graph_counts(self->from, file)->bytes <= self->wanted.max_bytes;
}

static void remove_unless(swap *self, bool (*keeps)(const swap *self, const char *path))
{
    for (file_id file = 1; file < graph_file_limit(self->from); file++) {
        const char *path = graph_path(self->from, file);
        if (path && !graph_is_library(self->from, file) && !keeps(self, path))
            vec_push(&self->changes, (graph_change){path, NULL});
    }
}

/* A commit, or the staging area. */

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

/* For a file that is on disk and not in the graph: whether only its content there, or a setting
 * that the edition does not share, has kept it out. Else it is ignored, or no script. */
static bool may_belong(swap *self, const stored_blob *file, const struct stat *info)
{
    if (!filter_admits(&self->indexed, file->path))
        return true;
    uv_mutex_lock(&self->base->lock);
    const disk_file *seen = catalog_find(&self->base->files, file->path);
    bool may = seen && (seen->role != FILE_FOREIGN || !stored_blob_is_on_disk(file, info));
    uv_mutex_unlock(&self->base->lock);
    return may;
}

static bool is_stored(const swap *self, const char *path)
{
    const stored_blob *file = blob_listing_find(&self->made->files, path);
    return file && stored_blob_is_file(file) && filter_admits(&self->wanted, path);
}

static void swap_in(swap *self, const stored_blob *file)
{
    const char *path = file->path;
    if (file->is_sparse || !path_may_be_ours(slice_of(path)) || !filter_admits(&self->wanted, path))
        return;
    if (!stored_blob_is_file(file)) {
        if (file->mode == GIT_FILEMODE_LINK && language_for_path(slice_of(path)))
            add_gap(self, path, SCAN_CAUSE_LINK, false);
        return;
    }
    const source *present = source_at(self->from, path);
    const source *reusable = may_keep(self, path) ? present : NULL;
    struct stat info;
    bool exists = fstatat(self->base->root_fd, path, &info, 0) == 0 && S_ISREG(info.st_mode);
    if (exists && (present ? reusable && is_vouched_for(self->base, file, present, &info)
                           : !may_belong(self, file, &info)))
        return;

    bool is_same;
    cg_error cause;
    if (read_as(self->base, file, reusable, &self->text, &is_same, &cause) != CG_OK) {
        if (present || path_extension(slice_of(path)).len)
            add_gap(self, path, cause.message, true);
        vec_push(&self->changes, (graph_change){path, NULL});
    } else if (!is_same) {
        swap_text(self, path);
    }
}

cg_status edition_make(edition **out, const view *current, const commit_id *commit,
                       const config *settings, cg_error *err)
{
    *out = NULL;
    blob_listing files = {0};
    cg_status status =
        history_list(workspace_history(view_workspace(current)), commit, &files, err);
    if (status != CG_OK) {
        blob_listing_free(&files);
        return status;
    }
    swap job = swap_start(current, view_disk_graph(current), settings);
    job.made->files = files;
    vec_each(file, &files.blobs)
        swap_in(&job, file);
    remove_unless(&job, is_stored);
    *out = swap_finish(&job);
    return CG_OK;
}

/* The worktree. */

static void take_skipped(swap *self)
{
    const unread_list *unread = workspace_unread(self->base);
    vec_each(each, &unread->files) {
        const unread_entry *entry = &(*each)->entry;
        if (entry->kind == UNREAD_SKIPPED && !source_at(self->from, entry->path))
            add_gap(self, entry->path, entry->cause, false);
    }
    unread_list_release(unread);
}

static void read_in(swap *self, const found_file *file)
{
    cg_error cause;
    char *absolute = cg_format("%s/%s", self->base->root, file->path);
    if (!file->cause && file_read(&self->text, absolute, self->wanted.max_bytes, &cause) == CG_OK) {
        swap_text(self, file->path);
    } else if (file->lang || source_at(self->from, file->path)) {
        add_gap(self, file->path, file->cause ? file->cause : cause.message, false);
        vec_push(&self->changes, (graph_change){file->path, NULL});
    }
    free(absolute);
}

static bool is_admitted(const swap *self, const char *path)
{
    return filter_admits(&self->wanted, path);
}

edition *edition_of_worktree(const view *current, const config *settings)
{
    swap job = swap_start(current, view_graph(current), settings);
    scan_result found = {0};
    if (!settings || job.wanted.digest == job.indexed.digest) {
        take_skipped(&job);
    } else {
        scan_once(&found, job.base->root, settings, &(change_set){.everything = true}, NULL);
        vec_each(file, &found.files)
            if (!may_keep(&job, file->path))
                read_in(&job, file);
        remove_unless(&job, is_admitted);
    }
    edition *made = swap_finish(&job);
    scan_result_free(&found);
    return made;
}

/* Any edition. */

edition *edition_share(edition *self)
{
    if (self)
        refcount_retain(&self->owners);
    return self;
}

void edition_release(edition *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    graph_release(self->graph);
    edition_release(self->original);
    edition_release(self->later);
    vec_free(&self->gaps);
    map_free(&self->gap_places);
    blob_listing_free(&self->files);
    free(self);
}

static const edition *unaligned(const edition *self)
{
    return self->original ? self->original : self;
}

const graph *edition_graph(const edition *self)
{
    return self->graph;
}

const blob_listing *edition_files(const edition *self)
{
    return &unaligned(self)->files;
}

const edition_gap_vec *edition_gaps(const edition *self)
{
    return &unaligned(self)->gaps;
}

const edition_gap *edition_gap_at(const edition *self, const char *path)
{
    uint64_t place = map_get(&unaligned(self)->gap_places, hash_text(slice_of(path)));
    return place ? &edition_gaps(self)->items[place - 1] : NULL;
}

edition *edition_align(edition *self, edition *later, const view *current)
{
    VEC(graph_change) changes = {0};
    vec_each(gap, &self->gaps)
        if (gap->is_missing && source_at(later->graph, gap->path))
            vec_push(&changes, (graph_change){gap->path, source_at(later->graph, gap->path)});
    vec_each(gap, &later->gaps)
        if (source_at(self->graph, gap->path))
            vec_push(&changes, (graph_change){gap->path, NULL});
    if (!changes.len)
        return edition_share(self);

    edition *aligned = cg_calloc(1, sizeof *aligned);
    aligned->original = edition_share(self);
    aligned->later = edition_share(later);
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
    return read_text(unaligned(self), current, path, content, out) ||
           (self->later && read_text(self->later, current, path, content, out));
}
