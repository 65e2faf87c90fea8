/* unpushed.h: whether a commit below HEAD that is still to be pushed has left an error.
 *
 * Each such commit is reviewed. For one with an error, the change from its parent to HEAD is
 * reviewed too, since any commit between may have mended it. */
#pragma once

#include "assist/workflow/review_queue.h"
#include "vcs/branch.h"

/* A zeroed one has found nothing. */
typedef struct {
    commit_id commit;
    bool is_pending; /* `commit` has no review yet. */
    const review_verdict
        *verdict;     /* On the change from the parent of `commit`, if an error remains. */
    cg_error failure; /* Why some commit cannot be reviewed; else empty. */
} unpushed_errors;

/* Checks the commits that `gap` lists, the oldest first. The verdict lives in `pool`. */
unpushed_errors unpushed_errors_of(arena *pool, const requester *who, const view *current,
                                   const commit_id *head, const divergence *gap,
                                   review_urgency urgency);
