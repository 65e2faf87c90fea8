/* status.h: the workflow state, and the facts that decide it. */
#pragma once

#include "assist/workflow/unpushed.h"

/* In the order in which they are tried. */
typedef enum {
    STATE_REFRESH_NEEDED,
    STATE_COMMIT_REVIEW_PENDING,
    STATE_REVIEW_REQUIRED,
    STATE_CHANGES_PENDING_REVIEW,
    STATE_READY_TO_PUSH,
    STATE_READY_TO_CONTINUE,
    STATE_COUNT,
} workflow_state;

extern const char *const workflow_state_names[STATE_COUNT];

/* A fact that the state does not depend on may be left at zero. */
typedef struct {
    arena *pool; /* Holds all that the members point to. */
    workflow_state state;
    const char *lag; /* Why the index is behind. */

    bool in_git;
    head_position position;
    const review_verdict *of_head;

    uint32_t changed_sources;         /* Since HEAD. */
    const review_verdict *of_changes; /* NULL unless they are reviewed. */
    size_t modified_files;            /* Of any kind. Counted only before a push. */
    divergence from_remote;
    unpushed_errors unpushed; /* Sought only before a push. */

    text_vec blockers, warnings; /* What kept a fact from being known, or stored. */
} workflow_status;

/* Never fails. If `current` is NULL it opens a view, unless that would be slow and `urgency` allows
 * no wait. No transaction of the session store may be open. */
void workflow_status_find(workflow_status *out, arena *pool, const requester *who,
                          const view *current, review_urgency urgency);
