/* update.c: one update: scan what may have changed, ingest what has, link, publish.
 *
 * Nothing is published until all of it has succeeded, so a failed update leaves the file table and
 * the graph in step, and the next one scans everything. */
#include "base/path.h"
#include "system/stamp.h"
#include "vcs/attributes.h"
#include "workspace/baseline.h"
#include "workspace/ingest.h"
#include "workspace/links.h"

enum {
    MIN_JOBS_TO_REPORT = 100
};

typedef struct {
    workspace *base;
    time_limit limit;
    change_set scope;
    scan_result found;
    job_vec jobs;
    string_vec removed;
    VEC(graph_change) changes;
    source *links;  /* See LINKS_PATH. */
    bool relinks;   /* They are not those of the graph. */
    bool reinstall; /* What is installed may have changed. */
} update;

static cg_status refuse_as_gone(workspace *self, cg_error *err)
{
    self->gone = true;
    return cg_fail(err, CG_ENOTFOUND, "%s has been removed or replaced: open it again", self->root);
}

/* Drops the graph, to build it again from the sources, and from whatever facts the store still has.
 */
static void forget(workspace *self)
{
    uv_mutex_lock(&self->lock);
    graph *old = self->graph;
    self->graph = NULL;
    self->needs_rebuild = self->indexed = false;
    self->version++;
    file_table_free(&self->files);
    uv_mutex_unlock(&self->lock);
    snapshot_free(&self->unrestored);
    baseline_forget(self->baseline);
    installed_disk_forget(self->installed);
    self->shared_digest = 0;
    if (old)
        graph_release(old);
}

static void take_pending(update *self)
{
    workspace *base = self->base;
    uv_mutex_lock(&base->lock);
    workspace_drain(base);
    self->scope = base->pending;
    base->pending = (change_set){0};
    change_set_absorb(&self->scope, &base->pending_unread);
    bool stale = base->reconfigured || base->index_problem;
    bool needs_rebuild = base->needs_rebuild, reconfigure = base->project_file_changed;
    index_config_free(&base->active);
    index_config_copy(&base->active, &base->settings);
    if (base->reconfigured) {
        baseline_forget(base->baseline);
        if (base->watcher)
            watcher_set_limit(base->watcher, base->active.max_watched_folders);
    }
    base->reconfigured = base->project_file_changed = false;
    uv_mutex_unlock(&base->lock);

    if (reconfigure)
        notify_reconfigure(base);
    if (needs_rebuild || (base->graph && graph_is_damaged(base->graph)))
        forget(base);
    if (stale || !base->indexed || !base->watcher || watcher_check(base->watcher, NULL) != CG_OK)
        change_set_add_everything(&self->scope);
}

static cg_status refresh_rules(update *self, cg_error *err)
{
    workspace *base = self->base;
    if (!self->scope.everything && !selection_is_outdated(&base->rules))
        return CG_OK;
    selection former = base->rules;
    selection_load(&base->rules, base->root, &base->active, &former);
    if (base->rules.settings_digest != former.settings_digest)
        baseline_forget_project_states(base->baseline);
    if (base->rules.digest != former.digest)
        change_set_add_everything(&self->scope);
    selection_free(&former);

    const worktree *git = &base->rules.mounts.items[0]->git;
    uv_mutex_lock(&base->lock);
    base->in_git = git->top != NULL;
    absent_list_release(base->absent);
    base->absent = absent_list_share(base->rules.absent);
    set_problem(&base->git_problem, base->rules.problem);
    uv_mutex_unlock(&base->lock);
    bool replaced = git->top && base->git.top && strcmp(git->top, base->git.top) == 0 &&
                    strcmp(git->common_dir, base->git.common_dir) != 0;
    return replaced ? refuse_as_gone(base, err) : CG_OK;
}

static bool finds_hard_link(const scan_result *found)
{
    vec_each(file, &found->files)
        if (file->has_other_links)
            return true;
    return false;
}

static cg_status scan(update *self)
{
    workspace *base = self->base;
    base->work.scans += self->scope.everything;
    base->doc_changes += self->scope.has_folders;
    scan_request request = {base->root,
                            &base->rules,
                            &self->scope,
                            base->watcher,
                            config_workers(&base->active),
                            base->active.max_files,
                            self->limit,
                            NULL};
    cg_status status = scan_run(&self->found, &request);
    if (status != CG_OK || self->scope.everything || !finds_hard_link(&self->found))
        return status;

    /* The hard link may be new. The file's other name may then lie anywhere in the project, changed
     * and not yet watched. */
    scan_result_free(&self->found);
    change_set_add_everything(&self->scope);
    return scan(self);
}

static void remove_unless_found(update *self, const map *found, const disk_file *known)
{
    if (known && !map_get(found, hash_text(slice_of(known->path))))
        vec_push(&self->removed, cg_strdup(known->path));
}

static cg_status plan(update *self)
{
    const file_table *files = &self->base->files;
    const index_config *settings = &self->base->active;
    int64_t sources = files->counts[FILE_SOURCE];
    map found = {0};
    vec_each(file, &self->found.files) {
        map_add(&found, hash_text(slice_of(file->path)));
        const disk_file *known = file_table_find(files, file->path);
        sources += !known && !file->cause && file->lang && !file->lang->is_manifest;
        if (!known || !stamp_holds(known->stamp, file->stamp) ||
            (disk_file_is_linked(known) && file->size > settings->max_file_bytes))
            vec_push(&self->jobs, (ingest_job){.found = file, .known = known});
    }
    if (self->scope.has_folders) {
        for (uint32_t i = 0; i < files->files.len; i++)
            if (change_set_covers(&self->scope, slice_of(files->files.items[i].path)))
                remove_unless_found(self, &found, &files->files.items[i]);
    } else {
        vec_each(path, &self->scope.paths)
            remove_unless_found(self, &found, file_table_find(files, *path));
    }
    map_free(&found);
    return sources - self->removed.len > settings->max_files ? CG_ETOOBIG : CG_OK;
}

static void list_changes(update *self)
{
    vec_each(path, &self->removed)
        if (disk_file_is_linked(file_table_find(&self->base->files, *path)))
            vec_push(&self->changes, (graph_change){*path, NULL});
    vec_each(job, &self->jobs) {
        bool leaves =
            job->known && disk_file_is_linked(job->known) && !disk_file_is_linked(&job->result);
        if (job->content || leaves)
            vec_push(&self->changes, (graph_change){job->found->path, job->content});
    }
}

static content_key key_of_known_links(const workspace *base)
{
    file_id file = base->graph ? graph_file(base->graph, SLICE(LINKS_PATH)) : 0;
    vec_each(stored, &base->unrestored.linked)
        if (strcmp(stored->path, LINKS_PATH) == 0)
            return stored->keys[BLOB_FACTS];
    return file ? source_key(graph_source(base->graph, file)) : (content_key){0};
}

static void list_links(update *self)
{
    unread_list *unread = unread_list_update(self->base->unread, &self->scope, &self->found.unread);
    self->links = links_source(&self->base->rules, unread);
    unread_list_release(unread);
    content_key key = self->links ? source_key(self->links) : (content_key){0};
    self->relinks = !content_key_equals(key, key_of_known_links(self->base));
    if (self->relinks)
        vec_push(&self->changes, (graph_change){LINKS_PATH, self->links});
}

static void publish_mounts(workspace *base)
{
    VEC(history_mount) mounts = {0};
    vec_each(each, &base->rules.mounts)
        if (*(*each)->prefix)
            vec_push(&mounts, (history_mount){(*each)->root, (*each)->prefix, (*each)->is_submodule,
                                              (*each)->git.top != NULL});
    history_set_mounts(workspace_history(base), mounts.items, mounts.len);
    vec_free(&mounts);
}

static void notify_linking(void *context, uint32_t done, uint32_t total)
{
    notify_progress(context, INDEX_LINKING, done, total);
}

static cg_status restore_graph(workspace *self, graph **out, const graph_options *options)
{
    const stored_file_vec *files = &self->unrestored.linked;
    cg_status status = CG_OK;
    if (files->len) {
        store_batch_reads(self->store, true);
        status =
            graph_restore(out, files->items, files->len, store_reader(self->store), options, NULL);
        store_batch_reads(self->store, false);
    } else {
        *out = graph_new();
    }
    if (status != CG_OK)
        return status;
    if (files->len)
        self->work.restored += self->files.counts[FILE_SOURCE] + self->files.counts[FILE_MANIFEST];
    graph_set_supplier(*out, &self->supplier);
    graph_name_root(*out, path_name(slice_of(self->root)));
    return CG_OK;
}

/* *out stays NULL if the graph is as it was. CG_ECORRUPT if the store lacks what linking needs. */
static cg_status link_changes(update *self, graph **out, bool need_graph)
{
    workspace *base = self->base;
    graph_options options = {config_workers(&base->active),
                             store_reader(base->store),
                             ingest_max_loaded_bytes(&base->active),
                             self->reinstall,
                             notify_linking,
                             base};
    bool has_work = self->changes.len || self->reinstall;
    graph *restored = NULL;
    if (!base->graph && (need_graph || has_work) &&
        restore_graph(base, &restored, &options) != CG_OK)
        return CG_ECORRUPT;
    if (!has_work) {
        *out = restored;
        return CG_OK;
    }

    graph *next = graph_apply(restored ? restored : base->graph, self->changes.items,
                              self->changes.len, &options);
    base->work.relinked += graph_relinked(next);
    if (restored)
        graph_release(restored);
    if (graph_is_damaged(next)) {
        graph_release(next);
        return CG_ECORRUPT;
    }
    *out = next;
    return CG_OK;
}

/* Needs an up-to-date file table: a file whose name allowed it to be source, and that turned out
 * not to be, is unread too.
 */
static void publish_unread(update *self)
{
    workspace *base = self->base;
    vec_each(found, &self->found.files) {
        const disk_file *file = file_table_find(&base->files, found->path);
        if (!file || file->role == FILE_SOURCE ||
            (file->role == FILE_FOREIGN && found->is_left_out))
            continue;
        unread_entry entry = {found->path, file->cause,
                              file->role == FILE_SKIPPED ? UNREAD_SKIPPED : UNREAD_FILE,
                              file_type_of(slice_of(found->path)), found->stamp};
        if (cause_is_absence(file->cause))
            entry.kind = UNREAD_ABSENT;
        if (entry.type == FILE_TYPE_OTHER && found->lang && !found->lang->is_manifest)
            entry.type = FILE_TYPE_CODE;
        vec_push(&self->found.unread, entry);
    }
    unread_list *old = base->unread,
                *next = unread_list_update(old, &self->scope, &self->found.unread);
    uv_mutex_lock(&base->lock);
    base->unread = next;
    uv_mutex_unlock(&base->lock);
    unread_list_release(old);
}

static bool changes_attributes(const update *self)
{
    bool changes = false;
    vec_each(path, &self->removed)
        changes |= slice_is(path_name(slice_of(*path)), ATTRIBUTES_FILE);
    vec_each(job, &self->jobs)
        changes |= slice_is(path_name(slice_of(job->found->path)), ATTRIBUTES_FILE);
    return changes;
}

static void publish(update *self, graph *next)
{
    workspace *base = self->base;
    uv_mutex_lock(&base->lock);
    bool changed = self->removed.len || self->reinstall || self->relinks;
    vec_each(path, &self->removed)
        file_table_remove(&base->files, *path);
    vec_each(job, &self->jobs) {
        if (job->vanished)
            file_table_remove(&base->files, job->found->path);
        changed |= job->vanished || file_table_put(&base->files, &job->result);
    }
    base->version += changed;
    base->indexed = true;
    graph *old = base->graph;
    if (next)
        base->graph = next;
    uv_mutex_unlock(&base->lock);

    publish_unread(self);
    publish_mounts(base);
    if (self->reinstall)
        baseline_forget(base->baseline);
    if (changes_attributes(self) || self->relinks)
        baseline_forget_project_states(base->baseline);
    if (changed)
        background_wake(base->background);
    if (!next)
        return;
    baseline_notice(base->baseline, next);
    snapshot_free(&base->unrestored);
    if (old)
        graph_release(old);
    workspace_announce(base);
}

static cg_status explain(const workspace *self, cg_status status, cg_error *err)
{
    if (status == CG_ETOOBIG)
        return cg_fail(err, status,
                       "%s has more than %u source files: open a smaller folder, set exclude, or "
                       "raise maxFiles",
                       self->root, self->active.max_files);
    if (status == CG_ECANCELLED && !self->closing)
        return cg_fail(err, CG_ETOOBIG,
                       "indexing took over %u ms: try again to go on from there, set exclude, or "
                       "raise indexTimeoutMs",
                       self->active.timeout_ms);
    if (status == CG_ECANCELLED)
        return cg_fail(err, status, "the workspace is closing");
    return status == CG_OK ? CG_OK : cg_fail(err, status, "%s is damaged", store_path(self->store));
}

static cg_status take_in(update *self, bool need_graph, cg_error *err)
{
    workspace *base = self->base;
    if (base->active.timeout_ms)
        self->limit.deadline = uv_hrtime() + base->active.timeout_ms * NS_PER_MS;
    if (!base->indexed)
        notify_progress(base, INDEX_SCANNING, 0, 0);

    cg_status status = scan(self);
    if (status == CG_OK && !base->loaded) {
        workspace_load(base);
        self->reinstall = installed_disk_refresh(base->installed, &base->active);
    }
    if (status == CG_OK)
        status = plan(self);
    if (status == CG_OK && self->jobs.len >= MIN_JOBS_TO_REPORT)
        notify_progress(base, INDEX_SCANNING, 0, 0);
    if (status == CG_OK)
        status = ingest_files(base, &self->jobs, &self->limit);

    graph *next = NULL;
    if (status == CG_OK) {
        list_changes(self);
        list_links(self);
        status = link_changes(self, &next, need_graph);
    }
    if (status == CG_OK)
        publish(self, next);
    return explain(base, status, err);
}

static cg_status update_once(workspace *base, bool need_graph, cg_error *err)
{
    update self = {.base = base, .limit.closing = &base->closing};
    take_pending(&self);
    cg_status status = refresh_rules(&self, err);
    self.reinstall = base->loaded && installed_disk_refresh(base->installed, &base->active);
    if (status == CG_OK &&
        (!change_set_is_empty(&self.scope) || self.reinstall || (need_graph && !base->graph)))
        status = take_in(&self, need_graph, err);
    if (status != CG_OK && self.reinstall)
        installed_disk_forget(base->installed);

    vec_free(&self.changes);
    source_release(self.links);
    string_vec_free(&self.removed);
    ingest_jobs_free(&self.jobs);
    scan_result_free(&self.found);
    change_set_free(&self.scope);
    return status;
}

cg_status workspace_update(workspace *self, bool need_graph, cg_error *err)
{
    cg_error cause;
    cg_status status = workspace_is_gone(self) ? refuse_as_gone(self, &cause)
                                               : update_once(self, need_graph, &cause);
    if (status == CG_ECORRUPT) {
        forget(self);
        status = update_once(self, need_graph, &cause);
    }

    uv_mutex_lock(&self->lock);
    self->index_tried = true;
    set_problem(&self->index_problem, status == CG_OK ? NULL : cause.message);
    uv_mutex_unlock(&self->lock);
    notify_progress(self, INDEX_DONE, 0, 0);
    return status == CG_OK ? CG_OK : cg_fail(err, status, "%s", cause.message);
}
