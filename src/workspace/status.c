/* status.c: a copy of what a workspace knows about itself. */

#include "workspace/internal.h"

const char *freshness_name(freshness state)
{
    static const char *const names[] = {"unindexed", "indexing", "behind", "current"};
    return names[state];
}

static const char *copy(workspace_status *status, const char *text)
{
    return text ? arena_strdup(&status->pool, slice_of(text)) : NULL;
}

/* With the lock. */
static freshness freshness_of(const workspace *self, bool is_reporting)
{
    if (is_reporting || (self->index_wanted && !self->index_tried))
        return FRESHNESS_INDEXING;
    if (!self->indexed)
        return FRESHNESS_UNINDEXED;
    bool is_behind = self->index_problem || !change_set_is_empty(&self->pending);
    return is_behind ? FRESHNESS_BEHIND : FRESHNESS_CURRENT;
}

static void copy_guarded(workspace *self, workspace_status *out)
{
    uv_mutex_lock(&self->listeners_lock);
    bool is_reporting = self->is_reporting;
    uv_mutex_unlock(&self->listeners_lock);

    uv_mutex_lock(&self->lock);
    bool was_empty = change_set_is_empty(&self->pending);
    workspace_drain(self);
    if (was_empty && !change_set_is_empty(&self->pending))
        background_wake(self->background);

    out->freshness = freshness_of(self, is_reporting);
    out->files = self->files.counts[FILE_SOURCE];
    out->saved = self->indexed && self->saved_version == self->version;
    out->in_git = self->in_git;
    out->index_problem = copy(out, self->index_problem);
    out->store_problem = copy(out, self->store_problem);
    out->git_problem = copy(out, self->git_problem);
    vec_each(file, &self->files.files) {
        if (file->role == FILE_SKIPPED)
            vec_push(&out->skipped, (skipped_file){copy(out, file->path), copy(out, file->cause)});
        const absent_file *absent = absent_list_find(self->absent, slice_of(file->path));
        out->sparse_files +=
            absent && file->role == FILE_SOURCE && file->stamp == absent_stamp(&absent->blob);
    }
    uv_mutex_unlock(&self->lock);
}

void workspace_get_status(workspace *self, workspace_status *out)
{
    *out = (workspace_status){0};
    copy_guarded(self, out);
    vec_sort_by_text(&out->skipped, path);

    const work_counters *work = &self->work;
    out->work =
        (work_counts){work->read,     work->parsed, work->reused, work->restored,
                      work->relinked, work->scans,  work->saved,  work->dependencies_parsed};

    out->store_path = copy(out, store_path(self->store));
    out->store_bytes = file_stat(out->store_path).size;

    cg_error err;
    out->watched_folders = self->watcher ? watcher_count_folders(self->watcher) : 0;
    if (self->watcher && watcher_check(self->watcher, &err) != CG_OK)
        out->watch_problem = copy(out, err.message);
}

void workspace_status_free(workspace_status *status)
{
    vec_free(&status->skipped);
    arena_free(&status->pool);
}
