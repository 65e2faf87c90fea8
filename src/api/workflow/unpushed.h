/* unpushed.h: whether a commit below HEAD that is still to be pushed has left an error.
 *
 * Each such commit is traced. For one that is not green, the change from its parent to HEAD is
 * reviewed too, since any commit between may have mended it. */
#pragma once

#include "api/workflow/tracer.h"
#include "vcs/branch.h"

/* A zeroed one has found nothing. */
typedef struct {
    bool is_pending;      /* `commit` has no trace yet. */
    json_object *verdict; /* On the change from the parent of `commit`, if an error stands. */
    commit_id commit;
    cg_error failure; /* Why some commit cannot be reviewed; else empty. */
} unpushed_errors;

/* Looks at the commits that `gap` lists. The caller puts the verdict. */
unpushed_errors unpushed_errors_of(const reviewer *who, const view *current, const commit_id *head,
                                   const divergence *gap, trace_demand demand);
