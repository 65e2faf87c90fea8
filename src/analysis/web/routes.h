/* routes.h: the HTTP routes that a project serves, and the requests that it sends to them.
 *
 * The frameworks are the tables of lang/frameworks.h. */
#pragma once

#include "graph/neighbours.h"

/* The method of a route that takes all, or of a request whose own is not known. */
#define HTTP_ANY "ANY"

typedef struct {
    const char *framework;
    const char *method; /* In capitals. */
    const char *path;   /* With its routers' prefixes. "{}" is a part that is not constant. */
    const char *name;   /* NULL unless one is given. */
    file_id file;       /* Where it is declared... */
    uint32_t at;        /* ...as an offset. */

    /* A function, perhaps anonymous, or a class. File 0 if it is not known in the project. */
    symbol handler;
    u32_vec clients; /* The indexes of the calls that have it among their `routes`. */
} route;

typedef struct {
    const char *library;
    const char *method;
    const char *url; /* As a route's path is, and with any base. */
    symbol caller;   /* The innermost symbol around it, else the module. */
    uint32_t at;
    op_id op;
    u32_vec routes; /* The indexes of those that fit it best. */
} client_call;

/* Both are sorted by file path and place. */
typedef struct {
    VEC(route) routes;
    VEC(client_call) calls;
    u64_vec mounts; /* Where each prefix is given: a file in the high half, an offset in the low. */
    uint32_t capped;    /* Routes that are mounted in more places than are listed. */
    uint32_t cut_short; /* Lists, chains and wrappers that were not read to their end. */
    arena pool;
} route_table;

/* Borrowed from the graph. NULL if it was cancelled; `cancelled` may be NULL. */
const route_table *routes_of(const graph *g, const atomic_bool *cancelled);

/* Whether `s` is the route's handler, or a member of the class that is. */
bool route_is_handled_by(const graph *g, const route *served, symbol s);

/* Whether the route's handler is written in place, and so is no symbol that edges start in. */
static inline bool route_is_inline(const graph *g, const route *served)
{
    return served->handler.decl && !graph_decl(g, served->handler)->name;
}

/* Whether an op lies in the route's handler, which an edge's `from` omits if it is anonymous. */
bool route_holds(const graph *g, const route *served, file_id file, op_id id);

/* Gives a hop from the sender of each request to the handlers of the routes that it fits. The
 * context is a route_table, and the `detail` of each hop is a route. */
hop_source request_hops;

/* The inline handler that holds an op of the symbol `named`, else `named` itself. */
symbol inline_handler_at(const graph *g, const route_table *web, symbol named, op_id id);
