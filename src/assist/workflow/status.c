#include "assist/workflow/status.h"

#include "assist/workflow/changes.h"
#include "assist/workflow/records.h"

enum {
    /* Long enough to load a stored index, so that only a real wait is reported. */
    INDEX_GRACE_MS = 1000,
    INDEX_POLL_MS = 10,
};

const char *const workflow_state_names[] = {"refresh_needed",  "trace_pending",
                                            "review_required", "changes_pending_review",
                                            "ready_to_push",   "ready_to_continue"};

/* Why opening a view would be slow, or would do what the user has turned off. Else NULL. */
static const char *lag_of(const requester *who)
{
    freshness state = freshness_of(who->base);
    for (int ms = 0; state == FRESHNESS_INDEXING && ms < INDEX_GRACE_MS; ms += INDEX_POLL_MS) {
        uv_sleep(INDEX_POLL_MS);
        state = freshness_of(who->base);
    }
    if (state == FRESHNESS_INDEXING)
        return "the index is being built";
    if (state == FRESHNESS_UNINDEXED && !who->settings->index.auto_index)
        return "there is no index yet, and autoIndex is off";
    if (state == FRESHNESS_BEHIND && !who->settings->index.auto_sync)
        return "files have changed since they were indexed, and autoSync is off";
    return NULL;
}

/* Gives NULL, and sets `lag`, if the index is behind. */
static view *open_view(workflow_status *self)
{
    self->lag =
        self->urgency < REVIEW_NOW && self->who->project->reviews ? lag_of(self->who) : NULL;
    view_options options = {.buffers = self->who->buffers, .cancelled = self->who->cancelled};
    view *opened = NULL;
    cg_error cause;
    if (!self->lag && view_open(&opened, self->who->base, &options, &cause) != CG_OK)
        self->lag = arena_strdup(self->pool, slice_of(cause.message));
    return opened;
}

static void check_stores(workflow_status *self)
{
    cg_error cause;
    if (records_check_store(self->who, &cause) != CG_OK)
        pool_push_format(self->pool, &self->blockers,
                         "The session store is busy or unusable, so no review is recorded: %s",
                         cause.message);
    workspace_status status;
    workspace_get_status(self->who->base, &status);
    if (status.store_problem)
        pool_push_format(self->pool, &self->blockers, "The index's store is busy or unusable: %s",
                         status.store_problem);
    workspace_status_free(&status);
}

/* False while the review is pending. A commit that cannot be reviewed only gives a warning, or it
 * would block the workflow for ever. */
static bool find_head_review(workflow_status *self)
{
    if (git_oid_is_zero(&self->position.head))
        return true;
    cg_error cause;
    const commit_review *reviewed;
    cg_status status =
        commit_review_get(&reviewed, self->who, &self->position.head, self->urgency, &cause);
    self->of_head = commit_verdict(reviewed);
    if (status == CG_OK || status == CG_ECANCELLED)
        return self->of_head;
    pool_push_format(self->pool, &self->warnings, "HEAD cannot be reviewed: %s", cause.message);
    return true;
}

static void find_changes(workflow_status *self)
{
    cg_error cause;
    review_sides sides = {.before.commit = self->position.head, .after.kind = SIDE_WORKTREE};
    if (review_sides_open(&sides, self->current, self->who->settings, &cause) == CG_OK) {
        graph_delta changes = review_sides_delta(&sides);
        self->changed_sources = changes.files.len;
        if (changes.files.len)
            self->of_changes =
                changes_verdict(self->who, &self->position.head, self->of_head, &changes);
        graph_delta_free(&changes);
    } else {
        pool_push_format(self->pool, &self->warnings, "Uncommitted changes are not known: %s",
                         cause.message);
    }
    review_sides_close(&sides);
}

static bool is_ready_to_push(workflow_status *self, history *commits)
{
    cg_error cause;
    if (self->changed_sources || self->position.operation)
        return false;
    self->from_remote = history_divergence(commits, &self->position);
    if (self->from_remote.unpushed &&
        history_count_modified(commits, &self->modified_files, &cause) != CG_OK)
        pool_push_format(self->pool, &self->warnings, "Only source files were checked: %s",
                         cause.message);
    return self->from_remote.unpushed && !self->modified_files;
}

static workflow_state decide_on_push(workflow_status *self)
{
    workflow_check_unpushed(self);
    if (*self->unpushed.failure.message)
        pool_push_format(self->pool, &self->warnings, "A commit to push cannot be reviewed: %s",
                         self->unpushed.failure.message);
    return self->unpushed.verdict      ? STATE_REVIEW_REQUIRED
           : self->unpushed.is_pending ? STATE_COMMIT_REVIEW_PENDING
                                       : STATE_READY_TO_PUSH;
}

static workflow_state decide(workflow_status *self)
{
    if (!self->current)
        return STATE_REFRESH_NEEDED;
    if (!self->in_git)
        return STATE_READY_TO_CONTINUE;
    if (!find_head_review(self))
        return STATE_COMMIT_REVIEW_PENDING;
    find_changes(self);
    if (self->of_head && self->of_head->errors)
        return STATE_REVIEW_REQUIRED;
    if (self->changed_sources && !self->of_changes)
        return STATE_CHANGES_PENDING_REVIEW;
    return is_ready_to_push(self, workspace_history(self->who->base)) ? decide_on_push(self)
                                                                      : STATE_READY_TO_CONTINUE;
}

void workflow_status_find(workflow_status *out, const requester *who, const view *current,
                          review_urgency urgency)
{
    *out = (workflow_status){who, who->pool, current, .urgency = urgency};
    view *opened = current ? NULL : open_view(out);
    out->current = current ? current : opened;
    cg_error cause;
    out->in_git =
        history_position(workspace_history(who->base), &out->position, out->pool, &cause) == CG_OK;
    if (out->in_git)
        check_stores(out);
    else
        pool_push_format(out->pool, &out->warnings, "Nothing can be reviewed: %s", cause.message);
    out->state = decide(out);
    view_close(opened);
}
