/* routes.h: what a project serves: HTTP routes, RPC methods and socket events.
 *
 *   rules.c     what the files of frameworks say     reader.h    what a call is given
 *   routes.c    reads the sites, and makes the table routers.c   the prefixes of a path
 *   classes.c   routes that classes serve            files.c     routes that paths spell
 *   requests.c  the clients, which most answers do without */
#pragma once

#include "analysis/web/rules.h"
#include "graph/query.h"

/* The method of a route that takes all, or of a request whose own is not known. */
#define HTTP_ANY "ANY"

typedef struct {
    const framework *framework;
    route_kind kind;
    const char *method; /* In capitals. */
    const char *path;   /* With its routers' prefixes. "{}" is a part that is not constant. */
    const char *name;   /* NULL unless one is given. */
    file_id file;       /* Where it is declared... */
    uint32_t at;        /* ...as an offset. */

    /* A function, perhaps anonymous, or a class. File 0 if it is not known in the project. */
    symbol handler;
} route;

typedef VEC(route) route_vec;

typedef struct {
    route_vec routes; /* Sorted by file path and place. */
    route_vec sent; /* Those that the methods of a client declare. Each `handler` sends its own. */
    map entries;    /* Per function that a framework calls otherwise: its rule. */
    u32_vec entry_files;
    u64_vec mounts; /* Where each prefix is given: a file in the high half, an offset in the low. */
    uint32_t capped;    /* Routes that are mounted in more places than are listed. */
    uint32_t cut_short; /* Lists, chains and wrappers that were not read to their end. */
    uint32_t unspelled; /* Routes that are left out, as nothing of their path is constant. */
    arena pool;
} route_table;

/* Borrowed from the graph. NULL if it was cancelled; `cancelled` may be NULL. */
const route_table *routes_of(const graph *g, const atomic_bool *cancelled);

/* Whether a framework starts there, as at a task or a command. */
bool routes_enter(const route_table *self, symbol s);

/* Whether `s` is the route's handler, or a member of the class that is. */
bool route_is_handled_by(const graph *g, const route *served, symbol s);

/* Whether the route's handler is written in place, and so is no symbol that edges start in. */
static inline bool route_is_inline(const graph *g, const route *served)
{
    return served->handler.decl && !graph_decl(g, served->handler)->name;
}

/* Whether an op lies in the route's handler, which an edge's `from` omits if it is anonymous. */
bool route_holds(const graph *g, const route *served, file_id file, op_id id);

/* The inline handler that holds an op of the symbol `named`, else `named` itself. */
symbol inline_handler_at(const graph *g, const route_table *web, symbol named, op_id id);

/* Whether a class that handles a route gives requests to its member of that name. */
bool route_method_is_named(slice name);
