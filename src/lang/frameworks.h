/* frameworks.h: how web frameworks declare routes and how HTTP clients are called, as tables.
 *
 * Callees are patterns for their dotted names: see graph/origin.h. An argument is given as
 * space-separated alternatives, each a position from 0, "last" or a keyword; "1.method" is the
 * field `method` of the object that is argument 1. */
#pragma once

#include "base/slice.h"
#include <stddef.h>

typedef enum {
    WEB_ROUTE, /* Serves `path` on its receiver, with `target` or the function that it decorates. */
    WEB_METHOD, /* Stands in a route's `target`, and gives the handler of one HTTP method. */
    WEB_GROUP,  /* Makes a router or client under `path`, or decorates a class whose routes are. */
    WEB_MOUNT,  /* Puts the router in `target` under `path` on its receiver. */
    WEB_NESTED, /* Stands in a route's `target`, which is then the routes or module in its own. */
    WEB_SAME,   /* Returns its receiver. */
    WEB_CLIENT, /* Sends a request to `path`. */
    WEB_FORMAT, /* Builds text from the format in `path`, or else its receiver. */
} web_role;

typedef struct {
    web_role role;
    const char *owners; /* Patterns for all but the callee's last name. NULL for a global. */
    const char *names;  /* The last names, space-separated. */
    const char *path, *target;
    const char *name;   /* The argument by which code can ask for the route's URL. */
    const char *method; /* The argument that names one HTTP method or several. */

    /* Used without that argument. If NULL: the method that the last name starts with, else any. */
    const char *default_method;
    bool replaces_prefix; /* A mount's path takes the place of its router's own. */
    bool joins_receiver;  /* A group lies under the router that makes it. */
    bool is_listed;       /* A route goes on no receiver: it is a value, put in a list of routes. */
} web_rule;

typedef struct framework {
    const char *name;      /* NULL ends a list of frameworks. */
    const char *modules;   /* The import specifiers or free names that show it in use in a file. */
    const web_rule *rules; /* The first that fits is taken. One with no names ends them. */
} framework;

/* What an ecosystem's frameworks agree on. Any member may be NULL. */
typedef struct {
    const char *handler_methods; /* Of a class that handles a route: those that get requests. */
    /* Whether a segment of a route's path takes all the segments after it too. */
    bool (*takes_rest)(slice segment);
    /* Whether a route's path lets only digits or the like into the parameter of that name. */
    bool (*constrains)(const char *path, const char *parameter);
} route_conventions;

/* The rules of a framework that has none yet. A file that imports it, or a module under it, gets a
 * META_PROVIDES of its label, so that answers can say what they do not understand. */
extern const web_rule unknown_framework[];
#define FRAMEWORK_LABEL "framework:%s"

struct lowering;
void frameworks_label_unknown(struct lowering *lx);

extern const framework go_frameworks[], java_frameworks[], javascript_frameworks[],
    python_frameworks[], rust_frameworks[];
