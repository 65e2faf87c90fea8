/* requests.h: the requests that a project sends, and the routes of its own that they reach. */
#pragma once

#include "analysis/web/routes.h"
#include "graph/neighbours.h"

typedef struct {
    const char *library;
    route_kind kind;
    const char *method;
    const char *url; /* As a route's path is, and with any base. */
    symbol caller;   /* The innermost symbol around it, else the module. */
    uint32_t at;     /* The call that gives its URL, which may be that of a helper. */
    op_id op;
    u32_vec routes; /* The indexes of those that fit it best. */
} client_call;

typedef struct {
    const route_table *web;
    VEC(client_call) calls; /* Those that reach a route, sorted by file path and place. */
    u32_vec *clients;       /* Per route: the indexes of the calls that reach it. */
    uint32_t route_count;
    arena pool;
} request_table;

/* Borrowed from the graph. NULL if it was cancelled; `cancelled` may be NULL. */
const request_table *requests_of(const graph *g, const atomic_bool *cancelled);

/* Gives a hop from the sender of each request to the handlers of the routes that it fits. The
 * context is a request_table, and the `detail` of each hop is a route. */
hop_source request_hops;
