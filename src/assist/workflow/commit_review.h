/* commit_review.h: a commit's review against its first parent, summarised in a few sentences. */
#pragma once

#include "assist/services.h"
#include "assist/workflow/verdict.h"

/* The members are described in protocol/reviewTrace.json. */
typedef struct {
    commit_id commit;
    const char *subject;
    bool is_merge;
    risk_level risk;
    const char *what_changed, *next_action, *next_command;
    text_vec changes, why_it_matters, recommendations;
    review_verdict verdict;
} commit_review;

/* Accepts NULL. */
static inline const review_verdict *commit_verdict(const commit_review *self)
{
    return self ? &self->verdict : NULL;
}

/* *out is NULL after a failure. Needs WORKER_STACK_BYTES. */
cg_status commit_review_make(const commit_review **out, const requester *who,
                             const commit_id *commit, cg_error *err);
