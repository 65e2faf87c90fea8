/* tracer.h: gets a commit's review trace, and has a live workspace's made in the background.
 *
 * A tracer is a thread that follows HEAD. When HEAD or its upstream moves, it has the workspace's
 * listeners told, and reviews the new commit. */
#pragma once

#include "api/workflow/trace.h"

/* Borrows the workspace until tracer_stop(), which no call that uses it may overlap. */
void tracer_start(workspace *base);
void tracer_stop(workspace *base);
bool tracer_is_running(const workspace *base);

/* What to do about a trace that is not stored. A tracer is set to make it in any case. */
typedef enum {
    TRACE_IF_READY,
    TRACE_SOON,   /* Without a tracer no one else would make it, so then make it now. */
    TRACE_NOW,    /* Wait for it. */
    TRACE_AFRESH, /* The same, even if it is stored. */
} trace_demand;

/* Has the tracer, if there is one, make it in its turn. */
void trace_order(const reviewer *who, const commit_id *commit);

/* *out is NULL while it is pending; the caller puts it. A failure means that the commit cannot be
 * reviewed. A store that cannot be used is none. */
cg_status trace_get(json_object **out, const reviewer *who, const commit_id *commit,
                    trace_demand demand, cg_error *err);
