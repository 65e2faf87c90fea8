/* workspace.c: a workspace's life, its pending changes, and taking turns. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/path.h"
#include "config/root.h"
#include "workspace/state.h"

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

static workspace *workspace_new(char *root, int root_fd, const config *settings)
{
    workspace *self = cg_calloc(1, sizeof *self);
    self->root = root;
    self->root_fd = root_fd;
    self->cache_folder = config_cache_folder(settings);
    self->store = open_store(self);
    self->baseline = baseline_new(root);
    self->unread = unread_list_new();
    self->in_git = self->git.top != NULL;
    self->quarantine = quarantine_open(self->cache_folder, PARSER_HANG_MS);
    config_copy(&self->settings, settings);
    self->reconfigured = true;
    uv_mutex_init(&self->lock);
    uv_mutex_init(&self->save_lock);
    uv_mutex_init(&self->listeners_lock);
    uv_cond_init(&self->turn_ended);
    return self;
}

cg_status workspace_open(workspace **out, const char *root, const config *settings,
                         workspace_mode mode, cg_error *err)
{
    *out = NULL;
    char *resolved;
    cg_status status = root_resolve(&resolved, root, err);
    if (status != CG_OK)
        return status;
    int root_fd = open(resolved, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root_fd < 0) {
        status = cg_fail(err, CG_EINVAL, "%s: %s", root, strerror(errno));
        free(resolved);
        return status;
    }

    workspace *self = workspace_new(resolved, root_fd, settings);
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
    snapshot_free(&self->dormant);
    catalog_free(&self->files);
    unread_list_release(self->unread);
    doc_list_free(&self->docs);
    selection_free(&self->rules);
    absent_list_release(self->absent);
    change_set_free(&self->pending);
    change_set_free(&self->pending_unread);
    config_free(&self->settings);
    config_free(&self->active);
    vec_free(&self->listeners);
    free(self->index_problem);
    free(self->store_problem);
    free(self->git_problem);

    extractor_free(self->spare_extractor);
    watcher_free(self->watcher);
    quarantine_close(self->quarantine);
    store_close(self->store);
    close(self->root_fd);
    uv_cond_destroy(&self->turn_ended);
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
    struct stat held, named;
    if (fstat(self->root_fd, &held) != 0 || stat(self->root, &named) != 0 ||
        held.st_ino != named.st_ino || held.st_dev != named.st_dev)
        self->gone = true;
    return self->gone;
}

void set_problem(char **problem, const char *text)
{
    free(*problem);
    *problem = text ? cg_strdup(text) : NULL;
}

/* With the lock. */
static void add_pending(void *context, slice path, bool is_folder)
{
    workspace *self = context;
    bool was_empty = change_set_is_empty(&self->pending);
    if (slice_is(path, CONFIG_PROJECT_FILE)) {
        self->project_file_changed = true;
        is_folder = true; /* Or it would not count, being no source file. */
    }
    self->doc_changes += path_is_doc(path);
    if (!change_affects_graph(path, is_folder)) {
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
    add_pending(self, slice_of(path), !catalog_find(&self->files, path));
    uv_mutex_unlock(&self->lock);
    background_wake(self->background);
}

void workspace_configure(workspace *self, const config *settings)
{
    uv_mutex_lock(&self->lock);
    if (config_digest(&self->settings, REACH_GRAPH) != config_digest(settings, REACH_GRAPH)) {
        self->reconfigured = true;
        add_pending(self, SLICE(""), true);
    }
    config_free(&self->settings);
    config_copy(&self->settings, settings);
    uv_mutex_unlock(&self->lock);
    background_wake(self->background);
}

void workspace_copy_settings(workspace *self, config *out)
{
    uv_mutex_lock(&self->lock);
    config_copy(out, &self->settings);
    uv_mutex_unlock(&self->lock);
}

/* With the lock. False once `cancelled` is true. */
static bool wait_for_turn_to_end(workspace *self, const atomic_bool *cancelled)
{
    if (!cancelled)
        uv_cond_wait(&self->turn_ended, &self->lock);
    else if (!*cancelled)
        (void)uv_cond_timedwait(&self->turn_ended, &self->lock, CANCEL_POLL_MS * MS_AS_NS);
    return !cancelled || !*cancelled;
}

bool turn_take(workspace *self, const atomic_bool *cancelled)
{
    uv_mutex_lock(&self->lock);
    while (self->turn_taken && wait_for_turn_to_end(self, cancelled))
        continue;
    bool is_ours = !self->turn_taken;
    self->turn_taken = true;
    uv_mutex_unlock(&self->lock);
    return is_ours;
}

void turn_end(workspace *self)
{
    uv_mutex_lock(&self->lock);
    self->turn_taken = false;
    uv_cond_broadcast(&self->turn_ended);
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
    while (wait && !self->index_tried && wait_for_turn_to_end(self, cancelled))
        continue;
    bool ended = self->index_tried;
    uv_mutex_unlock(&self->lock);
    return ended;
}

/* Tells whether the save found that the graph must be built again. */
static bool index_once(workspace *self, cg_status *status, cg_error *err)
{
    workspace_note_change(self, "");
    turn_take(self, NULL);
    *status = workspace_update(self, false, err);
    turn_end(self);
    workspace_save(self);

    uv_mutex_lock(&self->lock);
    bool distrusted = self->distrusted;
    uv_mutex_unlock(&self->lock);
    return *status == CG_OK && distrusted;
}

cg_status workspace_index(workspace *self, cg_error *err)
{
    cg_status status;
    if (index_once(self, &status, err))
        index_once(self, &status, err);
    return status;
}
