/* workspace.c: opening and closing a workspace, its pending changes, and its update lock. */

#include "config/root.h"
#include "workspace/internal.h"

enum {
    /* Well above the time after which a parser that still answers is stopped. */
    PARSER_HANG_MS = 90000,
    CANCEL_POLL_MS = 10,
};

static store *open_store(workspace *self)
{
    store_owner owner = {self->root, self->root, self->root, ""};
    if (worktree_around(&self->git, &self->pool, self->root))
        owner = (store_owner){self->git.common_dir, self->root, self->git.git_dir,
                              self->root + strlen(self->git.top)};
    return store_open(self->cache_folder, &owner);
}

static workspace *workspace_new(char *root, folder_handle *root_folder,
                                const index_config *settings)
{
    workspace *self = cg_calloc(1, sizeof *self);
    self->root = root;
    self->root_folder = root_folder;
    self->cache_folder = config_cache_folder(settings);
    self->store = open_store(self);
    self->shared_store = store_open_shared(self->cache_folder, self->store);
    self->baseline = baseline_new(root);
    self->unread = unread_list_new();
    self->in_git = self->git.top != NULL;
    self->quarantine = quarantine_open(self->cache_folder, PARSER_HANG_MS);
    index_config_copy(&self->settings, settings);
    self->reconfigured = true;
    uv_mutex_init(&self->lock);
    uv_mutex_init(&self->save_lock);
    uv_mutex_init(&self->listeners_lock);
    uv_cond_init(&self->update_ended);
    return self;
}

cg_status workspace_open(workspace **out, const char *root, const index_config *settings,
                         workspace_mode mode, cg_error *err)
{
    *out = NULL;
    char *resolved;
    cg_status status = root_resolve(&resolved, root, err);
    if (status != CG_OK)
        return status;
    folder_handle *root_folder;
    cg_error cause;
    if (folder_open(&root_folder, resolved, &cause) != CG_OK) {
        free(resolved);
        return cg_fail(err, CG_EINVAL, "%s: %s", root, cause.message);
    }

    workspace *self = workspace_new(resolved, root_folder, settings);
    workspace_start_supplying(self, mode);
    if (mode == WORKSPACE_LIVE) {
        self->watcher = watcher_new();
        self->index_wanted = settings->auto_index;
        status = background_start(self, err);
    }
    if (status == CG_OK)
        *out = self;
    else
        workspace_release(self);
    return status;
}

void workspace_retain(workspace *self)
{
    refcount_retain(&self->owners);
}

static void workspace_free(workspace *self)
{
    if (self->graph)
        graph_release(self->graph);
    baseline_free(self->baseline);
    snapshot_free(&self->unrestored);
    file_table_free(&self->files);
    unread_list_release(self->unread);
    doc_list_free(&self->docs);
    selection_free(&self->rules);
    absent_list_release(self->absent);
    change_set_free(&self->pending);
    change_set_free(&self->pending_unread);
    index_config_free(&self->settings);
    index_config_free(&self->active);
    vec_free(&self->listeners);
    free(self->index_problem);
    free(self->store_problem);
    free(self->git_problem);

    installed_disk_free(self->installed);
    extractor_free(self->spare_extractor);
    watcher_free(self->watcher);
    quarantine_close(self->quarantine);
    store_close(self->store);
    store_close(self->shared_store);
    folder_close(self->root_folder);
    uv_cond_destroy(&self->update_ended);
    uv_mutex_destroy(&self->listeners_lock);
    uv_mutex_destroy(&self->save_lock);
    uv_mutex_destroy(&self->lock);
    arena_free(&self->pool);
    free(self->cache_folder);
    free(self->root);
    free(self);
}

void workspace_release(workspace *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    self->closing = true;
    background_stop(self->background);
    workspace_save(self);
    workspace_free(self);
}

const char *workspace_root(const workspace *self)
{
    return self->root;
}

bool workspace_is_gone(workspace *self)
{
    if (!folder_is_at(self->root_folder, self->root))
        self->gone = true;
    return self->gone;
}

void set_problem(char **problem, const char *text)
{
    free(*problem);
    *problem = text ? cg_strdup(text) : NULL;
}

/* With the lock. A link to a folder may have any name. */
static bool is_or_was_link(const workspace *self, slice path)
{
    char *absolute = cg_format("%s/%.*s", self->root, SLICE_ARGS(path));
    const char *name = absolute + strlen(self->root) + 1;
    unread_file *const *known = self->unread->files.items;
    uint32_t at, count = self->unread->files.len;
    lower_bound(at, count, strcmp(known[at]->entry.path, name) < 0);
    bool is_link = (at < count && known[at]->entry.kind == UNREAD_LINK &&
                    slice_is(path, known[at]->entry.path)) ||
                   file_lstat(absolute).kind == PATH_LINK;
    free(absolute);
    return is_link;
}

/* With the lock. */
static void add_pending(void *context, slice path, bool is_folder)
{
    workspace *self = context;
    bool was_empty = change_set_is_empty(&self->pending);
    if (slice_is(path, CONFIG_PROJECT_FILE)) {
        self->project_file_changed = true;
        is_folder = true; /* The file is no source, so as a file it would cause no update. */
    }
    self->doc_changes += path_is_doc(path);
    if (!change_affects_graph(path, is_folder) && !is_or_was_link(self, path)) {
        change_set_add(&self->pending_unread, path, false);
        return;
    }
    change_set_add(&self->pending, path, is_folder);
    self->last_change = uv_hrtime();
    if (was_empty)
        self->pending_since = self->last_change;
}

void workspace_drain(workspace *self)
{
    if (self->watcher)
        watcher_drain(self->watcher, add_pending, self);
}

void workspace_note_change(workspace *self, const char *path)
{
    uv_mutex_lock(&self->lock);
    add_pending(self, slice_of(path), !file_table_find(&self->files, path));
    uv_mutex_unlock(&self->lock);
    background_wake(self->background);
}

void workspace_configure(workspace *self, const index_config *settings)
{
    uv_mutex_lock(&self->lock);
    if (index_config_digest(&self->settings) != index_config_digest(settings)) {
        self->reconfigured = true;
        add_pending(self, SLICE(""), true);
    }
    index_config_free(&self->settings);
    index_config_copy(&self->settings, settings);
    uv_mutex_unlock(&self->lock);
    background_wake(self->background);
}

void workspace_copy_settings(workspace *self, index_config *out)
{
    uv_mutex_lock(&self->lock);
    index_config_copy(out, &self->settings);
    uv_mutex_unlock(&self->lock);
}

bool workspace_admits(workspace *self, const char *path)
{
    index_config settings;
    change_set scope = {0};
    scan_result found;
    workspace_copy_settings(self, &settings);
    change_set_add(&scope, slice_of(path), false);
    scan_once(&found, self->root, &settings, &scope, scan_wants_any);
    bool admits = found.files.len;
    scan_result_free(&found);
    change_set_free(&scope);
    index_config_free(&settings);
    return admits;
}

cg_status workspace_confine(workspace *self, char **out, const char *path, cg_error *err)
{
    uv_mutex_lock(&self->lock);
    cg_status status = root_confine_source(out, self->root, &self->settings, path, err);
    uv_mutex_unlock(&self->lock);
    return status;
}

/* With the lock. False once `cancelled` is true. */
static bool wait_for_update(workspace *self, const atomic_bool *cancelled)
{
    if (!cancelled)
        uv_cond_wait(&self->update_ended, &self->lock);
    else if (!*cancelled)
        (void)uv_cond_timedwait(&self->update_ended, &self->lock, CANCEL_POLL_MS * NS_PER_MS);
    return !cancelled || !*cancelled;
}

bool update_lock_take(workspace *self, const atomic_bool *cancelled)
{
    uv_mutex_lock(&self->lock);
    while (self->updating && wait_for_update(self, cancelled))
        continue;
    bool is_ours = !self->updating;
    self->updating = true;
    uv_mutex_unlock(&self->lock);
    return is_ours;
}

void update_lock_release(workspace *self)
{
    uv_mutex_lock(&self->lock);
    self->updating = false;
    uv_cond_broadcast(&self->update_ended);
    uv_mutex_unlock(&self->lock);
}

bool workspace_await_index(workspace *self, bool wait, const atomic_bool *cancelled)
{
    if (!self->background)
        return true;
    uv_mutex_lock(&self->lock);
    if (!self->index_wanted)
        background_wake(self->background);
    self->index_wanted = true;
    while (wait && !self->index_tried && wait_for_update(self, cancelled))
        continue;
    bool ended = self->index_tried;
    uv_mutex_unlock(&self->lock);
    return ended;
}

/* Tells whether the save found that the graph must be built again. */
static bool index_once(workspace *self, cg_status *status, cg_error *err)
{
    workspace_note_change(self, "");
    update_lock_take(self, NULL);
    *status = workspace_update(self, false, err);
    update_lock_release(self);
    workspace_save(self);

    uv_mutex_lock(&self->lock);
    bool needs_rebuild = self->needs_rebuild;
    uv_mutex_unlock(&self->lock);
    return *status == CG_OK && needs_rebuild;
}

cg_status workspace_index(workspace *self, cg_error *err)
{
    cg_status status;
    if (index_once(self, &status, err))
        index_once(self, &status, err);
    return status;
}
