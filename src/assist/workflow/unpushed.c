#include "assist/workflow/unpushed.h"

#include "assist/workflow/records.h"

typedef struct {
    arena *pool;
    const requester *who;
    const view *current;
    const commit_id *head;
    unpushed_errors found;
} checker;

/* Reviews the change from the parent of a commit to HEAD. NULL after a failure. */
static const review_verdict *review_up_to_head(checker *self, const commit_review *first)
{
    review_sides sides = {.before.commit = first->verdict.before, .after.commit = *self->head};
    const review_verdict *verdict = NULL;
    if (review_sides_open(&sides, self->current, self->who->settings, &self->found.failure) ==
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

static void check_errors_remain(checker *self, const commit_review *first)
{
    const char *key = arena_format(self->pool, "%s..%s", commit_id_text(&first->commit, self->pool),
                                   commit_review_key(self->pool, self->who, self->head));
    const review_verdict *verdict =
        verdict_load(self->pool, self->who, RECORD_UNPUSHED_REVIEW, key);
    if (!verdict) {
        verdict = review_up_to_head(self, first);
        self->found.is_pending = is_cancelled(self->who) || view_is_outdated(self->current);
        if (!verdict || self->found.is_pending)
            return;
        verdict_store(self->who, RECORD_UNPUSHED_REVIEW, key, verdict);
    }
    vec_each(problem, &verdict->problems)
        if (verdict_introduced(verdict, problem))
            self->found.verdict = verdict;
}

static void check_commit(checker *self, const commit_id *commit, review_urgency urgency)
{
    const commit_review *reviewed;
    cg_error cause;
    cg_status status = commit_review_get(&reviewed, self->pool, self->who, commit, urgency, &cause);
    self->found.commit = *commit;
    if (status != CG_OK && status != CG_ECANCELLED)
        self->found.failure = cause;
    else if (!reviewed)
        self->found.is_pending = true;
    else if (reviewed->verdict.errors)
        check_errors_remain(self, reviewed);
}

unpushed_errors unpushed_errors_of(arena *pool, const requester *who, const view *current,
                                   const commit_id *head, const divergence *gap,
                                   review_urgency urgency)
{
    checker self = {.pool = pool, .who = who, .current = current, .head = head};
    for (size_t i = MIN(gap->unpushed, MAX_LISTED_COMMITS); i-- && !self.found.verdict;) {
        const commit_id *commit = &gap->latest[i];
        if (git_oid_equal(commit, head))
            continue;
        if (self.found.is_pending)
            commit_review_enqueue(who, commit);
        else
            check_commit(&self, commit, urgency);
    }
    return self.found;
}
