/* status.h: the workflow state, the facts that decide it, and what to do next. */
#pragma once

#include "assist/workflow/review_queue.h"
#include "vcs/branch.h"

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
    const requester *who;
    arena *pool;         /* The requester's. */
    const view *current; /* Only while the status is being found. NULL if the index is behind. */
    review_urgency urgency;

    workflow_state state;
    const char *lag; /* Why the index is behind. */

    bool in_git;
    head_position position;
    const review_verdict *of_head;

    uint32_t changed_sources;         /* Since HEAD. */
    const review_verdict *of_changes; /* NULL unless they are reviewed. */
    size_t modified_files;            /* Of any kind. Counted only before a push. */
    divergence from_remote;

    /* Of the commits below HEAD that are still to be pushed. Checked only before a push. */
    struct {
        commit_id commit;
        bool is_pending;               /* `commit` has no review yet. */
        const review_verdict *verdict; /* From its parent to HEAD, if its error remains. */
        cg_error failure;              /* Why some commit cannot be reviewed; else empty. */
    } unpushed;

    text_vec blockers, warnings; /* What kept a fact from being known, or stored. */
} workflow_status;

/* Never fails. If `current` is NULL it opens a view, unless that would be slow and `urgency` allows
 * no wait. No transaction of the session store may be open. */
void workflow_status_find(workflow_status *out, const requester *who, const view *current,
                          review_urgency urgency);

/* unpushed.c: fills `unpushed` from the commits that `from_remote` lists, the oldest first. */
void workflow_check_unpushed(workflow_status *self);

/* advice.c: the status in words. The members are described in protocol/workflow.json. */
typedef struct {
    workflow_state state;
    const char *reason, *command, *summary;
    const char *primary_issue; /* NULL if nothing is in the way. */
    text_vec steps, blockers, still_blocked, warnings, improved;
    const char *branch; /* NULL if HEAD is detached. */
    commit_id head;
} workflow_advice;

/* Takes the arguments of workflow_status_find(). */
const workflow_advice *workflow_advise(const requester *who, const view *current,
                                       review_urgency urgency);
