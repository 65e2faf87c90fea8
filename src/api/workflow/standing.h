/* standing.h: the facts that decide the workflow state. */
#pragma once

#include "api/workflow/unpushed.h"

/* In the order in which they are tried. */
typedef enum {
    STATE_REFRESH_NEEDED,
    STATE_TRACE_PENDING,
    STATE_REVIEW_REQUIRED,
    STATE_CHANGES_PENDING_REVIEW,
    STATE_READY_TO_PUSH,
    STATE_READY_TO_CONTINUE,
} workflow_state;

typedef VEC(const char *) sentence_vec;

/* Whatever the state does not turn on may be left at zero. */
typedef struct {
    workflow_state state;
    const char *lag; /* Why the index is behind. */

    bool in_git;
    head_position position;
    json_object *trace; /* HEAD's. */

    uint32_t changed_sources; /* Since HEAD. */
    json_object *verdict;     /* On those changes, if they are reviewed. */
    size_t modified_files;    /* Of any kind. Counted only before a push. */
    divergence from_remote;
    unpushed_errors unpushed; /* Sought only before a push. */

    sentence_vec blockers, warnings; /* What kept a fact from being known, or stored. */
    arena pool;
} standing;

/* `current` is NULL if the index is behind, and `lag` then says why. It never fails. */
void standing_find(standing *out, const reviewer *who, const view *current, const char *lag,
                   trace_demand demand);
void standing_free(standing *self);
