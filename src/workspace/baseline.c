#include "workspace/baseline.h"

#include "workspace/filter.h"
#include "workspace/internal.h"

enum {
    KEPT_PROJECT_STATES = 3 /* HEAD, and the two ends of a range. */
};

typedef struct {
    project_state *state;
    commit_id commit;
    uint64_t filter; /* The digest of its settings, and of the mounts. */
} kept_project_state;

struct baseline {
    history *history;
    uv_mutex_t lock; /* Guards the rest. No other lock is taken under it. */
    const graph *first;
    kept_project_state kept[KEPT_PROJECT_STATES]; /* The last used comes first. */
    commit_id unreadable;                         /* A HEAD that gave no project state. */
};

baseline *baseline_new(const char *root)
{
    baseline *self = cg_calloc(1, sizeof *self);
    self->history = history_new(root);
    uv_mutex_init(&self->lock);
    return self;
}

void baseline_forget_project_states(baseline *self)
{
    uv_mutex_lock(&self->lock);
    for (size_t i = 0; i < KEPT_PROJECT_STATES; i++) {
        project_state_release(self->kept[i].state);
        self->kept[i].state = NULL;
    }
    uv_mutex_unlock(&self->lock);
}

void baseline_forget(baseline *self)
{
    baseline_forget_project_states(self);
    uv_mutex_lock(&self->lock);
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

/* With the lock. Moves `used` to the front, over the one at `place`, and returns a new reference to
 * it. */
static project_state *promote(baseline *self, kept_project_state used, size_t place)
{
    for (size_t i = place; i; i--)
        self->kept[i] = self->kept[i - 1];
    self->kept[0] = used;
    return project_state_share(used.state);
}

static project_state *recall(baseline *self, const commit_id *commit, uint64_t filter)
{
    project_state *found = NULL;
    uv_mutex_lock(&self->lock);
    for (size_t i = 0; i < KEPT_PROJECT_STATES && !found; i++) {
        kept_project_state each = self->kept[i];
        if (each.state && each.filter == filter && git_oid_equal(&each.commit, commit))
            found = promote(self, each, i);
    }
    uv_mutex_unlock(&self->lock);
    return found;
}

static void keep(baseline *self, kept_project_state made)
{
    uv_mutex_lock(&self->lock);
    project_state *oldest = self->kept[KEPT_PROJECT_STATES - 1].state;
    promote(self, made, KEPT_PROJECT_STATES - 1);
    uv_mutex_unlock(&self->lock);
    project_state_release(oldest);
}

cg_status project_state_open(project_state **out, const view *current, const commit_id *commit,
                             const index_config *settings, cg_error *err)
{
    workspace *base = view_workspace(current);
    uv_mutex_lock(&base->lock);
    uint64_t filter = filter_digest(settings ? settings : &base->settings);
    uv_mutex_unlock(&base->lock);

    baseline *self = base->baseline;
    filter = hash_mix(filter, history_mounts_digest(self->history));
    *out = commit ? recall(self, commit, filter) : NULL;
    if (*out)
        return CG_OK;
    cg_status status = project_state_make(out, current, commit, settings, err);
    if (status == CG_OK && commit)
        keep(self, (kept_project_state){*out, *commit, filter});
    return status;
}

/* HEAD's state, or NULL if there is no commit to read. A failure is remembered, since each
 * keystroke asks. */
static project_state *project_state_of_head(baseline *self, const view *current)
{
    commit_id head;
    if (history_head(self->history, &head, NULL) != CG_OK || git_oid_is_zero(&head))
        return NULL;
    uv_mutex_lock(&self->lock);
    bool has_failed = git_oid_equal(&self->unreadable, &head);
    uv_mutex_unlock(&self->lock);

    project_state *found = NULL;
    if (!has_failed && project_state_open(&found, current, &head, NULL, NULL) != CG_OK) {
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
    project_state *head = project_state_of_head(self, current);
    if (head) {
        project_state *stored = head, *now = project_state_of_worktree(current, NULL);
        head = project_state_align(stored, now, current);
        project_state_release(stored);
        project_state_release(now);
    }
    uv_mutex_lock(&self->lock);
    const graph *chosen = head ? project_state_graph(head) : self->first;
    if (chosen)
        graph_retain(chosen);
    uv_mutex_unlock(&self->lock);
    project_state_release(head);
    return chosen;
}
