/* trace.h: the call paths that lead out of a symbol, or into it. A step is a call, its dispatch to
 * an override, or a request that fits a route. Guesses are never followed. */
#pragma once

#include "analysis/web/routes.h"

typedef enum {
    TRACE_OUTBOUND, /* To callees. */
    TRACE_INBOUND,  /* To callers. */
} trace_direction;

typedef struct {
    symbol symbol;   /* Anonymous if it is a route's handler that is written in place. */
    uint32_t parent; /* The step before it. */
    uint32_t depth;
    file_id file; /* Where the call between the two is written... */
    uint32_t at;  /* ...as an offset. */
    confidence confidence;
    bool dispatch;
    ref_via via;
    const route *route;       /* NULL unless the call is a request. */
    bool is_repeat;           /* An earlier step has this symbol, and goes on from it. */
    bool is_cut;              /* It is at the greatest depth, and has calls of its own. */
    uint32_t child, children; /* The steps that go on from it are adjacent. */
} trace_step;

/* A tree in breadth-first order, whose step 0 is the start. A zeroed one is empty. */
typedef struct {
    VEC(trace_step) steps;
    u32_vec ends; /* The last step of each path. */
    bool is_cut;  /* Whether any step is. */
} trace;

typedef struct {
    symbol start;

    /* With goals, the paths are the shortest through each neighbour of any, shortest first; a class
     * stands for its members. With none, they are all of the tree's, depth first. */
    symbol_vec goals;
    trace_direction direction;
    uint32_t depth;
    const atomic_bool *cancelled; /* Optional. */
} trace_query;

/* The goal that a path has reached at `s`; file 0 if none. */
symbol trace_goal_at(const graph *g, const trace_query *query, symbol s);

/* Fills an empty `out`. */
void trace_calls(const graph *g, const trace_query *query, trace *out);
void trace_free(trace *self);

/* Where a path ends: at a call that is chosen at run time, or where a function is passed on. */
typedef struct {
    symbol caller;
    op_id op;            /* What is called, or passed. */
    uint32_t candidates; /* How many of the project's functions a call may run. */
    symbol lead;         /* One of those, or what is passed, if it is on the inbound trace. */
    bool is_value;
} open_end;

typedef VEC(open_end) open_end_vec;

/* Appends the open ends of two traces that should meet, either of which may be empty. Those with a
 * lead come first, and otherwise the nearest. */
void trace_open_ends(const graph *g, const trace *outbound, const trace *inbound,
                     open_end_vec *out);
