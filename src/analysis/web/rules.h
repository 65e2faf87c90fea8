/* rules.h: the rows of framework files that describe routes and requests.
 *
 * A place is where in a call a value stands, such as "0.url,0"; see
 * docs/reference/framework-files.md. Here its alternatives are space-separated, and NULL is none.
 */
#pragma once

#include "graph/derived.h"

typedef enum {
    WEB_ROUTE,    /* Serves `path` with `handler`, or with the function that it decorates. */
    WEB_GROUP,    /* Gives a router or client under `path`, or puts what it decorates there. */
    WEB_MOUNT,    /* Puts `target` under `path`. */
    WEB_PREFIX,   /* Puts all the routes of an application, or of one router, under `path`. */
    WEB_REQUEST,  /* Sends a request to `path`. */
    WEB_ENTRY,    /* Has the framework call `handler`, or what it decorates. */
    WEB_SAME,     /* Gives `target`, or else its receiver. */
    WEB_FORMAT,   /* Fills the format in `path` with the later arguments. */
    WEB_SETTINGS, /* An object whose members are the variables of certain files. */

    /* The names of these rows are no callees. */
    WEB_MEMBER, /* Methods that serve a route on a class that handles one. */
    WEB_FILE,   /* Files that serve the route that their path spells. */
} web_role;

#define WEB(role) (1u << WEB_##role)

typedef enum {
    ROUTE_HTTP,
    ROUTE_RPC,
    ROUTE_EVENT,
} route_kind;

/* In the order of their names in rules.c. */
typedef enum {
    WEB_LISTED = 1 << 0,    /* It goes on no receiver: it is a value, put where it is wanted. */
    WEB_PART = 1 << 1,      /* It serves nothing until it is mounted. */
    WEB_REPLACES = 1 << 2,  /* A mount's path takes the place of its router's own. */
    WEB_ROUTERS = 1 << 3,   /* A mount fits only if its target is a router. */
    WEB_FIELDS = 1 << 4,    /* A mount puts each field of its target under the field's name. */
    WEB_MEMBERS = 1 << 5,   /* A class serves by the framework's WEB_MEMBER rows. */
    WEB_SERVICE = 1 << 6,   /* An object serves each of its methods under its name. */
    WEB_GENERATED = 1 << 7, /* It counts only where another file leads to it. */
    WEB_SENDS = 1 << 8,     /* The routes of the class are requests. */
    WEB_TRIMS = 1 << 9,     /* The router's paths have no closing slash. */
    WEB_DOTTED = 1 << 10,   /* Dots join the parts of the path. */
    WEB_OWN = 1 << 11,      /* A prefix is its receiver's alone. */
    WEB_READ = 1 << 12,     /* The name is read, and not called. */
    WEB_JOINS = 1 << 13,    /* The arguments are the parts of a path. */
    WEB_HELPER = 1 << 14,   /* An entry gets a request's data, and starts nothing. */
    WEB_ONLY = 1 << 15, /* With WEB_MEMBERS: nothing else serves, not even a class without any. */
    WEB_FOREIGN = 1 << 16, /* It fits no function of the project. */
} web_flag;

typedef struct {
    const framework *owner;
    web_role role;
    route_kind kind;
    uint32_t flags;
    text_vec names;

    const char *path, *method, *name, *version, *except, *member; /* Places of texts. */
    const char *handler, *target, *on, *gives, *folder;           /* Places of values. */
    const char *required, *forbidden;                             /* Each PLACE, or PLACE=TEXT. */

    const char *before, *after; /* Text around the path. */
    const char *default_method; /* If NULL: the one that the callee's name starts with, else any. */
    const char *inherits;       /* Outside bases that have the member. */
    const char *setting;        /* The key, in a file of settings, of a prefix. */
    const char *files, *under;
} web_rule;

/* It never changes, and lasts as long as the process. */
typedef struct web_table {
    const frameworks *all;
    VEC(web_rule *) rules, file_rules;
    pattern_index patterns;
    map modules; /* What shows one of their frameworks in use, by hash. */
    arena pool;
    struct web_table *next;
} web_table;

const web_table *web_table_of(const frameworks *all);
row_checker web_check_row;

const char *route_kind_name(route_kind kind);
