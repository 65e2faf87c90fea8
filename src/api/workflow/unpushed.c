/* unpushed.c: see unpushed.h. */
#include "api/workflow/unpushed.h"

#define RECORD_UNPUSHED "unpushed-review"

typedef struct {
    const reviewer *who;
    const view *current;
    const commit_id *head;
    unpushed_errors found;
} inquiry;

/* NULL after a failure. */
static json_object *review_since(inquiry *self, const commit_id *parent, json_object *trace)
{
    const reviewer *who = self->who;
    review_sides sides = {.before.commit = *parent, .after.commit = *self->head};
    json_object *verdict = NULL;
    if (review_sides_open(&sides, self->current, who->settings, &self->found.failure) == CG_OK) {
        review found;
        review_request asked = review_request_of(&sides, NULL, who->cancelled);
        review_make(&found, &asked);
        verdict = verdict_of(&found, &sides, found.delta.files.len ? trace : NULL);
        review_free(&found);
    }
    review_sides_close(&sides);
    return verdict;
}

static json_object *verdict_since(inquiry *self, const commit_id *commit, json_object *trace)
{
    const reviewer *who = self->who;
    arena pool = {0};
    char *head_key = trace_key(who, self->head);
    const char *key = arena_format(&pool, "%s..%s", commit_id_text(commit, &pool), head_key);
    json_object *verdict = verdict_load(who, RECORD_UNPUSHED, key);
    commit_note about;
    if (!verdict && history_describe(workspace_history(who->base), commit, &about, &pool,
                                     &self->found.failure) == CG_OK) {
        verdict = review_since(self, &about.parent, trace);
        self->found.is_pending =
            (who->cancelled && *who->cancelled) || view_is_outdated(self->current);
        if (verdict && !self->found.is_pending)
            verdict_store(who, RECORD_UNPUSHED, key, verdict);
    }
    free(head_key);
    arena_free(&pool);
    return verdict;
}

static bool has_own_problem(json_object *verdict)
{
    each_item(problem, member(verdict, "problems"))
        if (verdict_has_brought(verdict, problem))
            return true;
    return false;
}

static void check_commit(inquiry *self, const commit_id *commit, trace_demand demand)
{
    json_object *trace;
    cg_error cause;
    cg_status status = trace_get(&trace, self->who, commit, demand, &cause);
    self->found.commit = *commit;
    if (status != CG_OK && status != CG_ECANCELLED) {
        self->found.failure = cause;
    } else if (!trace) {
        self->found.is_pending = true;
    } else if (!member_bool(trace, "green")) {
        json_object *verdict = verdict_since(self, commit, trace);
        if (!self->found.is_pending && has_own_problem(verdict))
            self->found.verdict = json_object_get(verdict);
        json_object_put(verdict);
    }
    json_object_put(trace);
}

unpushed_errors unpushed_errors_of(const reviewer *who, const view *current, const commit_id *head,
                                   const divergence *gap, trace_demand demand)
{
    inquiry self = {.who = who, .current = current, .head = head};
    for (size_t i = MIN(gap->unpushed, MAX_LISTED_COMMITS); i-- && !self.found.verdict;) {
        const commit_id *commit = &gap->latest[i];
        if (git_oid_equal(commit, head))
            continue;
        if (self.found.is_pending)
            trace_order(who, commit);
        else
            check_commit(&self, commit, demand);
    }
    return self.found;
}
