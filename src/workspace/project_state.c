/* project_state.c: a file is left as the disk's graph has it if git's index and the file table both
 * confirm its status on disk, or else if its blob gives the same content key. So a file that is
 * written meanwhile cannot get into a project state. */
#include "workspace/project_state.h"

#include "system/stamp.h"
#include "workspace/baseline.h"
#include "workspace/filter.h"
#include "workspace/parse.h"

struct project_state {
    refcount owners;
    blob_listing files;
    project_state_gap_vec gaps; /* Their strings are in the listing's pool. */
    map gap_places;             /* A path's hash to 1 more than its index. */

    /* Files that git may take for unchanged, though the disk has other text than the blob. */
    VEC(const stored_blob *) unlike_disk;
    const graph *graph;

    /* A project state that is derived from another has no listing, and has gaps only if it adds
     * some. */
    project_state *original, *later;
};

typedef VEC(graph_change) change_vec;

/* Makes a project state, by swapping files of the graph `from`. */
typedef struct {
    workspace *base;
    const graph *from;
    project_state *made;
    file_filter wanted, indexed; /* By the project state's settings, and by the workspace's. */
    change_vec changes;          /* It owns their sources. */
    file_prober disk;
    strbuf text;
} state_builder;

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

static state_builder begin_state(const view *current, const graph *from,
                                 const index_config *settings)
{
    state_builder self = {.base = view_workspace(current), .from = from};
    self.disk.root = self.base->root_folder;
    self.made = cg_calloc(1, sizeof *self.made);
    uv_mutex_lock(&self.base->lock);
    filter_init(&self.indexed, &self.base->settings);
    filter_init(&self.wanted, settings ? settings : &self.base->settings);
    uv_mutex_unlock(&self.base->lock);
    return self;
}

static project_state *finish_state(state_builder *self)
{
    if (self->changes.len)
        self->made->graph = apply(self->base, self->from, self->changes.items, self->changes.len);
    else
        graph_retain(self->made->graph = self->from);
    vec_each(change, &self->changes)
        source_release(change->content);
    vec_free(&self->changes);
    strbuf_free(&self->text);
    file_prober_free(&self->disk);
    filter_free(&self->wanted);
    filter_free(&self->indexed);
    return self->made;
}

static void add_gap(state_builder *self, const char *path, const char *cause, bool is_missing)
{
    project_state *made = self->made;
    arena *pool = &made->files.pool;
    vec_push(&made->gaps, (project_state_gap){arena_strdup(pool, slice_of(path)),
                                              arena_strdup(pool, slice_of(cause)), is_missing});
    map_put(&made->gap_places, hash_text(slice_of(path)), made->gaps.len);
}

/* Gives the file the text in self->text, if that is in a language of ours. */
static void swap_text(state_builder *self, const char *path)
{
    slice text = strbuf_slice(&self->text);
    source *content = NULL;
    cg_error cause;
    if (language_for_file(slice_of(path), text) &&
        workspace_source(&content, self->base, path, text, self->wanted.max_bytes, &cause) != CG_OK)
        add_gap(self, path, cause.message, false);
    if (content || source_at(self->from, path))
        vec_push(&self->changes, (graph_change){path, content});
}

/* Whether the graph that it starts from has the file, at a size that is wanted. */
static bool may_keep(const state_builder *self, const char *path)
{
    file_id file = graph_file(self->from, slice_of(path));
    return file && graph_counts(self->from, file)->bytes <= self->wanted.max_bytes;
}

static void remove_unless(state_builder *self,
                          bool (*keeps)(const state_builder *self, const char *path))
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
    const language *lang = content ? language_for_file(slice_of(path), text) : NULL;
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

static bool file_table_confirms(workspace *base, const char *path, uint64_t stamp,
                                const source *content)
{
    uv_mutex_lock(&base->lock);
    const disk_file *seen = file_table_find(&base->files, path);
    bool holds = seen && stamp_holds(seen->stamp, stamp) &&
                 content_key_equals(seen->key, source_key(content));
    uv_mutex_unlock(&base->lock);
    return holds;
}

static bool is_confirmed(workspace *base, const stored_blob *file, const source *content,
                         const file_info *info)
{
    return stored_blob_is_on_disk(file, info) &&
           file_table_confirms(base, file->path, stamp_of(info), content);
}

/* For a file outside a sparse checkout: whether the workspace has read or skipped this very blob.
 */
static bool settles_absent(state_builder *self, const stored_blob *file, const source *reusable)
{
    if (reusable)
        return file_table_confirms(self->base, file->path, absent_stamp(&file->blob), reusable);
    if (!stored_blob_is_staged(file) || source_at(self->from, file->path))
        return false;
    uv_mutex_lock(&self->base->lock);
    const disk_file *seen = file_table_find(&self->base->files, file->path);
    bool is_missing = seen && cause_is_absence(seen->cause);
    bool is_settled = is_missing || (seen && seen->role == FILE_FOREIGN);
    if (is_missing)
        add_gap(self, file->path, seen->cause, true);
    uv_mutex_unlock(&self->base->lock);
    return is_settled;
}

/* For a file that is on disk and not in the graph: whether only its content there, or a setting
 * that the project state does not share, has kept it out. Else it is ignored, or no script. */
static bool may_belong(state_builder *self, const stored_blob *file, const file_info *info)
{
    if (!filter_admits(&self->indexed, file->path))
        return true;
    uv_mutex_lock(&self->base->lock);
    const disk_file *seen = file_table_find(&self->base->files, file->path);
    bool may = seen && (seen->role != FILE_FOREIGN || !stored_blob_is_on_disk(file, info));
    uv_mutex_unlock(&self->base->lock);
    return may;
}

static bool is_listed(const void *files, const char *path)
{
    return blob_listing_find(files, path);
}

static bool is_wanted(const state_builder *self, const char *path)
{
    return filter_admits(&self->wanted, path) &&
           !path_is_in_installation(slice_of(path), (file_tree){is_listed, &self->made->files, ""});
}

static bool is_stored(const state_builder *self, const char *path)
{
    const stored_blob *file = blob_listing_find(&self->made->files, path);
    return (file ? stored_blob_is_file(file)
                 : !blob_listing_knows(&self->made->files, slice_of(path))) &&
           is_wanted(self, path);
}

/* The file stays as it is if the blob gives `reusable`, which is optional. */
static void swap_blob(state_builder *self, const stored_blob *file, const source *reusable)
{
    bool is_same;
    cg_error cause;
    if (read_as(self->base, file, reusable, &self->text, &is_same, &cause) != CG_OK) {
        if (source_at(self->from, file->path) || language_for_path(slice_of(file->path)))
            add_gap(self, file->path, cause.message, true);
        vec_push(&self->changes, (graph_change){file->path, NULL});
    } else if (!is_same) {
        swap_text(self, file->path);
    }
}

static void swap_in(state_builder *self, const stored_blob *file)
{
    const char *path = file->path;
    if (!path_may_be_ours(slice_of(path)) || !is_wanted(self, path))
        return;
    if (!stored_blob_is_file(file)) {
        if (file->mode == GIT_FILEMODE_LINK && language_for_path(slice_of(path)))
            add_gap(self, path, SCAN_CAUSE_LINK, false);
        return;
    }
    const source *present = source_at(self->from, path);
    const source *reusable = may_keep(self, path) ? present : NULL;
    file_info info;
    bool exists = file_probe(&self->disk, path, &info) && info.kind == PATH_FILE;
    if (file->how.is_filtered || (exists && file->is_sparse))
        vec_push(&self->made->unlike_disk, file);
    bool is_settled = !exists   ? file->is_sparse && settles_absent(self, file, reusable)
                      : present ? reusable && is_confirmed(self->base, file, present, &info)
                                : !may_belong(self, file, &info);
    if (!is_settled)
        swap_blob(self, file, reusable);
}

cg_status project_state_make(project_state **out, const view *current, const commit_id *commit,
                             const index_config *settings, cg_error *err)
{
    *out = NULL;
    blob_listing files = {0};
    cg_status status =
        history_list(workspace_history(view_workspace(current)), commit, &files, err);
    if (status != CG_OK) {
        blob_listing_free(&files);
        return status;
    }
    state_builder job = begin_state(current, view_disk_graph(current), settings);
    job.made->files = files;
    vec_each(file, &files.blobs)
        swap_in(&job, file);
    vec_each(folder, &files.unknown)
        if (blob_listing_find(&files, *folder))
            add_gap(&job, *folder, "the submodule's clone lacks the commit", true);
    remove_unless(&job, is_stored);
    *out = finish_state(&job);
    return CG_OK;
}

/* The worktree. */

static void take_skipped(state_builder *self)
{
    const unread_list *unread = workspace_unread(self->base);
    vec_each(each, &unread->files) {
        const unread_entry *entry = &(*each)->entry;
        if (entry->cause && !source_at(self->from, entry->path))
            add_gap(self, entry->path, entry->cause, false);
    }
    unread_list_release(unread);
}

static void read_in(state_builder *self, const found_file *file)
{
    cg_error cause;
    if (!file->cause && workspace_read(self->base, file->path, self->wanted.max_bytes, &self->text,
                                       &cause) == CG_OK) {
        swap_text(self, file->path);
    } else if (file->lang || source_at(self->from, file->path)) {
        add_gap(self, file->path, file->cause ? file->cause : cause.message, false);
        vec_push(&self->changes, (graph_change){file->path, NULL});
    }
}

static bool is_admitted(const state_builder *self, const char *path)
{
    return filter_admits(&self->wanted, path);
}

project_state *project_state_of_worktree(const view *current, const index_config *settings)
{
    state_builder job = begin_state(current, view_graph(current), settings);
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
    project_state *made = finish_state(&job);
    scan_result_free(&found);
    return made;
}

/* Sharing and reading. */

project_state *project_state_share(project_state *self)
{
    if (self)
        refcount_retain(&self->owners);
    return self;
}

void project_state_release(project_state *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    graph_release(self->graph);
    project_state_release(self->original);
    project_state_release(self->later);
    vec_free(&self->gaps);
    vec_free(&self->unlike_disk);
    map_free(&self->gap_places);
    blob_listing_free(&self->files);
    free(self);
}

static const project_state *underived(const project_state *self)
{
    return self->original ? underived(self->original) : self;
}

static const project_state *with_gaps(const project_state *self)
{
    return self->original && !self->gaps.len ? with_gaps(self->original) : self;
}

const graph *project_state_graph(const project_state *self)
{
    return self->graph;
}

const blob_listing *project_state_files(const project_state *self)
{
    return &underived(self)->files;
}

const project_state_gap_vec *project_state_gaps(const project_state *self)
{
    return &with_gaps(self)->gaps;
}

const project_state_gap *project_state_gap_at(const project_state *self, const char *path)
{
    uint64_t place = map_get(&with_gaps(self)->gap_places, hash_text(slice_of(path)));
    return place ? &project_state_gaps(self)->items[place - 1] : NULL;
}

bool project_states_compare_at(const project_state *a, const project_state *b, const char *path)
{
    return blob_listing_knows(project_state_files(a), slice_of(path)) &&
           blob_listing_knows(project_state_files(b), slice_of(path));
}

/* Lists the files that differ where one of the two has only the disk to go by. */
static void list_uncompared(const project_state *self, const project_state *later, change_vec *out)
{
    const graph *sides[] = {self->graph, later->graph};
    if (!project_state_files(self)->unknown.len && !project_state_files(later)->unknown.len)
        return;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        for (file_id file = 1; file < graph_file_limit(sides[i]); file++) {
            const char *path = graph_path(sides[i], file);
            if (!path || graph_is_library(sides[i], file) ||
                project_states_compare_at(self, later, path) || project_state_gap_at(later, path))
                continue;
            const source *then = source_at(self->graph, path), *now = source_at(later->graph, path);
            if (i ? !then : then != now)
                vec_push(out, (graph_change){path, now});
        }
}

project_state *project_state_align(project_state *self, project_state *later, const view *current)
{
    change_vec changes = {0};
    list_uncompared(self, later, &changes);
    vec_each(gap, project_state_gaps(self))
        if (gap->is_missing && source_at(later->graph, gap->path))
            vec_push(&changes, (graph_change){gap->path, source_at(later->graph, gap->path)});
    vec_each(gap, project_state_gaps(later))
        if (source_at(self->graph, gap->path))
            vec_push(&changes, (graph_change){gap->path, NULL});
    if (!changes.len)
        return project_state_share(self);

    project_state *aligned = cg_calloc(1, sizeof *aligned);
    aligned->original = project_state_share(self);
    aligned->later = project_state_share(later);
    aligned->graph = apply(view_workspace(current), self->graph, changes.items, changes.len);
    vec_free(&changes);
    return aligned;
}

/* Filters. */

#define UNFILTERED_CAUSE "a git filter must see it first: stage it, to compare it with what it was"

static state_builder derive(project_state *from, const view *current, const index_config *settings)
{
    state_builder self = begin_state(current, from->graph, settings);
    self.made->original = project_state_share(from);
    vec_each(gap, project_state_gaps(from))
        add_gap(&self, gap->path, gap->cause, gap->is_missing);
    return self;
}

static void swap_source(state_builder *self, const char *path, const source *content)
{
    if (!content || content == source_at(self->from, path))
        return;
    source_retain(content);
    vec_push(&self->changes, (graph_change){path, content});
}

/* What git would record for a file of the worktree. Its mode is 0 if it has gone. */
static stored_blob recorded_form(state_builder *self, const stored_blob *tracked)
{
    stored_blob file = *tracked;
    file_info info;
    if (file.is_sparse)
        return file;
    if (!file_probe(&self->disk, file.path, &info))
        return (stored_blob){0};
    history_hash(workspace_history(self->base), &file, &info);
    return file;
}

static void reconcile_file(state_builder *old, state_builder *new, const stored_blob *then,
                           const stored_blob *now, const graph *saved)
{
    const char *path = then->path;
    const source *on_disk = source_at(saved, path), *in_use = source_at(new->from, path);
    if (git_oid_equal(&then->blob, &now->blob)) {
        swap_source(old, path, on_disk);
    } else if (git_oid_is_zero(&now->blob) || on_disk != in_use) {
        if (in_use)
            add_gap(old, path, UNFILTERED_CAUSE, true);
    } else {
        swap_blob(old, then, source_at(old->from, path));
        swap_blob(new, now, in_use);
    }
}

void project_states_reconcile(project_state **before, project_state **after, bool after_is_worktree,
                              const view *current, const index_config *settings)
{
    if (!(*before)->unlike_disk.len)
        return;
    blob_listing tracked = {0};
    state_builder old = derive(*before, current, settings), new = derive(*after, current, settings);
    if (after_is_worktree)
        history_list_tracked(workspace_history(old.base), &tracked, NULL);
    vec_each(each, &(*before)->unlike_disk) {
        const stored_blob *listed =
            blob_listing_find(after_is_worktree ? &tracked : &(*after)->files, (*each)->path);
        if (!listed)
            continue;
        stored_blob now = after_is_worktree ? recorded_form(&new, listed) : *listed;
        if (stored_blob_is_file(&now))
            reconcile_file(&old, &new, *each, &now,
                           after_is_worktree ? view_disk_graph(current) : new.from);
    }
    project_state_release(*before);
    project_state_release(*after);
    *before = finish_state(&old);
    *after = finish_state(&new);
    blob_listing_free(&tracked);
}

/* Texts. */

static bool read_text(const project_state *self, const view *current, const char *path,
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
    if (text.ptr) {
        strbuf_add(out, text);
        return true;
    }

    /* An unsaved buffer may hide that file. */
    const graph *disk = view_disk_graph(current);
    file_id saved = graph_file(disk, slice_of(path));
    size_t max_bytes = saved ? graph_counts(disk, saved)->bytes : 0;
    if (workspace_read(view_workspace(current), path, max_bytes, out, NULL) != CG_OK ||
        !is_text_of(content, path, strbuf_slice(out)))
        strbuf_truncate(out, 0);
    return out->len;
}

bool project_state_text(const project_state *self, const view *current, file_id file, strbuf *out)
{
    const char *path = graph_path(self->graph, file);
    const source *content = graph_source(self->graph, file);
    return read_text(underived(self), current, path, content, out) ||
           (self->later && read_text(underived(self->later), current, path, content, out));
}
