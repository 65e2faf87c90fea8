/* verdict.h: a review's outcome: its errors, and what became of the errors of earlier reviews.
 *
 * All analysis happens when a review is made, so finding the state mostly just reads records. */
#pragma once

#include "analysis/review/sides.h"
#include "base/pool_vec.h"

enum {
    /* Raise it when a state or a record changes its meaning: older records are then made again. */
    POLICY_VERSION = 2,
    SHORT_ID = 10, /* The digits of an abbreviated commit id. */
};

typedef enum {
    PROBLEM_BROKEN_USES,
    PROBLEM_FINDING,
} problem_kind;

/* An error that is followed from review to review. */
typedef struct {
    problem_kind kind;
    uint64_t fingerprint; /* With the kind, it identifies the problem when lines move. */
    const char *message;
    const char *mended; /* What to say once it is gone. */
    commit_id since;    /* The last commit without it; zero for the empty tree. */
} review_problem;

typedef VEC(review_problem) problem_vec;

typedef struct {
    commit_id before; /* What the change was compared with. */
    uint32_t errors, warnings;
    problem_vec problems; /* Its own, then the earlier ones that remain. */
    text_vec improved;
} review_verdict;

/* The result lives in `pool`. `earlier` is the verdict on the commit before, or NULL. */
review_verdict *verdict_of(arena *pool, const review *found, const review_sides *sides,
                           const review_verdict *earlier);

/* Whether the reviewed change introduced the problem. `self` may be NULL. */
static inline bool verdict_introduced(const review_verdict *self, const review_problem *problem)
{
    return self && git_oid_equal(&problem->since, &self->before);
}
