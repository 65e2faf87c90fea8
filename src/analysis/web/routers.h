/* routers.h: which routers lie under which, and so the prefixes of a route's path.
 *
 * A router is known by where it comes from: the call that made it, or else the parameter, field,
 * function or class that it is. A group that a router makes is that router with a longer path. One
 * that nothing mounts lies under its module. A client's base URL is found the same way.
 *
 * Private to analysis/web/. */
#pragma once

#include "analysis/web/reader.h"

typedef struct {
    uint64_t id;        /* 0 is none. */
    op_ref maker;       /* The call of the function that made it, if that is known. */
    const char *own;    /* The prefix that it was made with... */
    const char *path;   /* ...and that of the groups under it. */
    const char *method; /* Of the routes on it that give none; or NULL. */
    bool is_known;      /* A rule says that it is a router. */
    bool is_part;       /* It serves nothing until it is mounted. */
    bool trims;
} router;

static inline router router_at(op_ref at)
{
    return (router){op_key(at), .own = "", .path = ""};
}

static inline router router_in(symbol holder)
{
    return (router){symbol_number(holder) | 1u << 31, .own = "", .path = ""};
}

router router_of(web_reader *reader, web_value v);

/* The router that a call works on: its receiver's, or one of its own. */
router router_under(web_reader *reader, const web_call *call);

typedef struct {
    router parent; /* Its path ends in the mount's. */
    op_ref maker;  /* Of the router that is mounted. */
    bool replaces;
} mount;

/* A zeroed one is empty. */
typedef struct {
    VEC(mount) mounts;
    multimap mounts_of; /* Per router: the indexes of its mounts. */
    map prefixes;       /* Per router: one that a later call gave it. */
} router_tree;

void routers_mount(router_tree *self, router child, mount where);

static inline bool routers_is_mounted(const router_tree *self, router child)
{
    return map_get(&self->mounts_of.firsts, child.id);
}

enum {
    MAX_PREFIXES = 32
};

typedef struct {
    const char *items[MAX_PREFIXES];
    uint32_t len;
    bool is_capped;
} prefix_list;

/* The whole paths of a router: one for each way to it from a root. */
prefix_list routers_paths(const router_tree *self, arena *pool, router of);
void routers_free(router_tree *self);
