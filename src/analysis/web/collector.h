/* collector.h: the routes of a revision while they are gathered. Private to analysis/web/. */
#pragma once

#include "analysis/web/routers.h"
#include "analysis/web/routes.h"

typedef struct {
    route found; /* Without its path, which is that of `on`. */
    router on;
    uint32_t flags; /* Of its rule. */
} local_route;

/* A prefix of all the routes that a framework serves in a folder. */
typedef struct {
    const web_rule *rule;
    slice folder;
    const char *path;
    text_vec exceptions;
} application;

typedef struct {
    web_reader reader;
    router_tree routers;
    VEC(local_route) routes;
    VEC(local_route) members; /* Those that decorate methods, until their classes are known. */
    map decorated;            /* The handlers of `members`. */
    VEC(struct class_group {
        const char *path; /* NULL if the decorator gives none. */
        bool sends;
    }) groups;
    multimap groups_of;  /* Per class: the indexes of its groups. */
    symbol_vec locators; /* The methods that have a path and no route. */
    VEC(application) applications;
    route_table *table;
} collector;

/* routes.c */

/* Adds a route under `path`, for each of the methods. */
void collect_route(collector *c, local_route model, const char *path, method_list methods);

/* classes.c */

/* Notes the decorator of a class or of a method as a group. */
void collect_group(collector *c, const web_call *call);

/* Adds the routes that a class serves by the framework's members. `given` may limit their methods.
 * False if there are none. */
bool collect_members(collector *c, local_route model, method_list given);

/* Adds a route for each method of an object that was passed as `declared`. */
void collect_service(collector *c, local_route model, web_value declared);

/* Puts each of `members` under every class that serves it. */
void place_members(collector *c);

/* files.c */

void collect_file(collector *c, file_id file);

/* Gives the call's router to what each file under a folder exports. False if none is new. */
bool add_folder_scopes(web_reader *reader, const web_call *call);
