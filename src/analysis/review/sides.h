/* sides.h: the two ends of a review, each a graph with the texts that it was made from. */
#pragma once

#include "analysis/review/review.h"
#include "workspace/baseline.h"

/* With only `current` set, it is the worktree as that view has it. */
typedef struct {
    const view *current;
    edition *stored; /* NULL for the worktree. */
    commit_id commit;
    bool is_staged;
    map texts; /* Per file, a slice in the pool. */
    arena pool;
} review_side;

/* Makes it that commit, or the staging area if `commit` is NULL. */
cg_status review_side_open(review_side *self, const commit_id *commit, cg_error *err);
void review_side_close(review_side *self);

/* A commit's id, "empty", "staged" or "worktree". */
const char *review_side_name(review_side *self);

/* For the whole change between them, once for each pair. It borrows all that it is given. A file
 * that either side could not read, which edition_skipped() names, is the same in both graphs. */
review_request review_request_of(review_side *before, review_side *after, const config *settings,
                                 const atomic_bool *cancelled);
