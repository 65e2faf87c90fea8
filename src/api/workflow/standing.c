/* standing.c: see standing.h. */
#include "api/workflow/standing.h"

#include "api/workflow/changes.h"

static void warn(standing *self, const char *lead, const cg_error *cause)
{
    vec_push(&self->warnings, arena_format(&self->pool, "%s%s", lead, cause->message));
}

static void check_stores(standing *self, const reviewer *who)
{
    cg_error cause;
    if (verdict_check_store(who, &cause) != CG_OK)
        vec_push(&self->blockers,
                 arena_format(&self->pool,
                              "The session store is busy or unusable, so no review is recorded: %s",
                              cause.message));

    workspace_status status;
    workspace_get_status(who->base, &status);
    if (status.store_problem)
        vec_push(&self->blockers,
                 arena_format(&self->pool, "The index's store is busy or unusable: %s",
                              status.store_problem));
    workspace_status_free(&status);
}

/* False while it is pending. A commit that cannot be reviewed must not hold the state for ever. */
static bool find_trace(standing *self, const reviewer *who, trace_demand demand)
{
    if (git_oid_is_zero(&self->position.head))
        return true;
    cg_error cause;
    cg_status status = trace_get(&self->trace, who, &self->position.head, demand, &cause);
    if (status == CG_OK || status == CG_ECANCELLED)
        return self->trace;
    warn(self, "HEAD cannot be reviewed: ", &cause);
    return true;
}

static void find_changes(standing *self, const reviewer *who, const view *current)
{
    cg_error cause;
    review_sides sides = {.before.commit = self->position.head, .after.kind = SIDE_WORKTREE};
    if (review_sides_open(&sides, current, who->settings, &cause) == CG_OK) {
        graph_delta changes = review_sides_delta(&sides);
        self->changed_sources = changes.files.len;
        if (changes.files.len)
            self->verdict = changes_verdict(who, &self->position.head, self->trace, &changes);
        graph_delta_free(&changes);
    } else {
        warn(self, "Uncommitted changes are not known: ", &cause);
    }
    review_sides_close(&sides);
}

static bool is_ready_to_push(standing *self, history *commits)
{
    cg_error cause;
    if (self->changed_sources || self->position.operation)
        return false;
    self->from_remote = history_divergence(commits, &self->position);
    if (self->from_remote.unpushed &&
        history_count_modified(commits, &self->modified_files, &cause) != CG_OK)
        warn(self, "Only source files were checked: ", &cause);
    return self->from_remote.unpushed && !self->modified_files;
}

static workflow_state decide_on_push(standing *self, const reviewer *who, const view *current,
                                     trace_demand demand)
{
    self->unpushed =
        unpushed_errors_of(who, current, &self->position.head, &self->from_remote, demand);
    if (*self->unpushed.failure.message)
        warn(self, "A commit to push cannot be reviewed: ", &self->unpushed.failure);
    return self->unpushed.verdict      ? STATE_REVIEW_REQUIRED
           : self->unpushed.is_pending ? STATE_TRACE_PENDING
                                       : STATE_READY_TO_PUSH;
}

static workflow_state decide(standing *self, const reviewer *who, const view *current,
                             trace_demand demand)
{
    if (!current)
        return STATE_REFRESH_NEEDED;
    if (!self->in_git)
        return STATE_READY_TO_CONTINUE;
    if (!find_trace(self, who, demand))
        return STATE_TRACE_PENDING;
    find_changes(self, who, current);
    if (self->trace && !member_bool(self->trace, "green"))
        return STATE_REVIEW_REQUIRED;
    if (self->changed_sources && !self->verdict)
        return STATE_CHANGES_PENDING_REVIEW;
    return is_ready_to_push(self, workspace_history(who->base))
               ? decide_on_push(self, who, current, demand)
               : STATE_READY_TO_CONTINUE;
}

void standing_find(standing *out, const reviewer *who, const view *current, const char *lag,
                   trace_demand demand)
{
    cg_error cause;
    *out = (standing){.lag = lag};
    out->in_git =
        history_position(workspace_history(who->base), &out->position, &out->pool, &cause) == CG_OK;
    if (out->in_git)
        check_stores(out, who);
    else
        warn(out, "Nothing can be reviewed: ", &cause);
    out->state = decide(out, who, current, demand);
}

void standing_free(standing *self)
{
    json_object_put(self->trace);
    json_object_put(self->verdict);
    json_object_put(self->unpushed.verdict);
    vec_free(&self->blockers);
    vec_free(&self->warnings);
    arena_free(&self->pool);
}
