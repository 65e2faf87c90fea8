/* routers.h: which routers lie under which, and so the prefixes of a route's path.
 *
 * A router is known by where it comes from: the call that made it, or else the parameter, field or
 * class that holds it. A route with no receiver is its own router, and lies under its module unless
 * it is mounted itself. A client's base URL is found the same way. */
#pragma once

#include "analysis/web/reader.h"

typedef uint64_t router_id; /* 0 is none. */

/* A zeroed one is empty. */
typedef struct {
    VEC(struct mount {
        router_id parent;
        const char *prefix;
        bool replaces_prefix;
        uint32_t next; /* 1 + the index of its router's next mount. */
    }) mounts;
    map first_mounts; /* Per router: as `next`. */
    map prefixes;     /* Per router: its own. */
    map seen;
} router_tree;

enum {
    MAX_PREFIXES = 32
};

typedef struct {
    const char *items[MAX_PREFIXES];
    uint32_t len;
    bool is_capped;
} prefix_list;

static inline router_id router_at(op_ref at)
{
    return (uint64_t)at.file << 32 | at.op;
}

static inline router_id router_in(symbol holder)
{
    return symbol_number(holder) | 1u << 31;
}

/* The router that a value is. Notes its own prefix and the groups that it was made from. */
router_id routers_find(router_tree *self, web_reader *reader, op_ref value);

/* The router that a call's route goes on. */
router_id routers_receiver(router_tree *self, web_reader *reader, const web_call *call);

/* Mounts what `value` stands for: a router, a list of routes, a module or the name of one. */
void routers_mount(router_tree *self, web_reader *reader, op_ref value, struct mount where);

/* The whole paths of a route: one for each way from a root to the router, ending in `path`. */
prefix_list routers_paths(const router_tree *self, arena *pool, router_id router, const char *path);
void routers_free(router_tree *self);
