/* advice.h: the workflow status put into words, with what to do next. */
#pragma once

#include "assist/workflow/status.h"

/* The members are described in protocol/workflow.json. */
typedef struct {
    workflow_state state;
    const char *reason, *command, *summary;
    const char *primary_issue; /* NULL if nothing is in the way. */
    text_vec steps, blockers, still_blocked, warnings, improved;
    const char *branch; /* NULL if HEAD is detached. */
    commit_id head;
} workflow_advice;

/* Takes the arguments of workflow_status_find(). The result lives in `pool`. */
const workflow_advice *workflow_advise(arena *pool, const requester *who, const view *current,
                                       review_urgency urgency);
