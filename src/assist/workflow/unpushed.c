/* unpushed.c: whether a commit below HEAD that is still to be pushed has left an error.
 *
 * Each such commit is reviewed. For one with an error, the change from its parent to HEAD is
 * reviewed too, since any commit between may have mended it. */
#include "assist/workflow/records.h"
#include "assist/workflow/status.h"

/* NULL after a failure. */
static const review_verdict *review_up_to_head(workflow_status *self, const commit_review *first)
{
    review_sides sides = {.before.commit = first->verdict.before,
                          .after.commit = self->position.head};
    const review_verdict *verdict = NULL;
    if (review_sides_open(&sides, self->current, self->who->settings, &self->unpushed.failure) ==
        CG_OK) {
        review found;
        review_request asked = review_request_of(&sides, NULL, self->who->cancelled);
        review_make(&found, &asked);
        verdict =
            verdict_of(self->pool, &found, &sides, found.delta.files.len ? &first->verdict : NULL);
        review_free(&found);
    }
    review_sides_close(&sides);
    return verdict;
}

static void check_errors_remain(workflow_status *self, const commit_review *first)
{
    const char *key = arena_format(self->pool, "%s..%s", commit_id_text(&first->commit, self->pool),
                                   commit_review_key(self->who, &self->position.head));
    const review_verdict *verdict = verdict_load(self->who, RECORD_UNPUSHED_REVIEW, key);
    if (!verdict) {
        verdict = review_up_to_head(self, first);
        self->unpushed.is_pending =
            must_stop(self->who->cancelled) || view_is_outdated(self->current);
        if (!verdict || self->unpushed.is_pending)
            return;
        verdict_store(self->who, RECORD_UNPUSHED_REVIEW, key, verdict);
    }
    vec_each(problem, &verdict->problems)
        if (verdict_introduced(verdict, problem))
            self->unpushed.verdict = verdict;
}

static void check_commit(workflow_status *self, const commit_id *commit)
{
    const commit_review *reviewed;
    cg_error cause;
    cg_status status = commit_review_get(&reviewed, self->who, commit, self->urgency, &cause);
    self->unpushed.commit = *commit;
    if (status != CG_OK && status != CG_ECANCELLED)
        self->unpushed.failure = cause;
    else if (!reviewed)
        self->unpushed.is_pending = true;
    else if (reviewed->verdict.errors)
        check_errors_remain(self, reviewed);
}

void workflow_check_unpushed(workflow_status *self)
{
    const divergence *gap = &self->from_remote;
    for (size_t i = MIN(gap->unpushed, MAX_LISTED_COMMITS); i-- && !self->unpushed.verdict;) {
        if (git_oid_equal(&gap->latest[i], &self->position.head))
            continue;
        if (self->unpushed.is_pending)
            commit_review_enqueue(self->who, &gap->latest[i]);
        else
            check_commit(self, &gap->latest[i]);
    }
}
