/* blind_spots.h: what a project holds that its graph does not show, so that an answer which claims
 * an absence can say what it could not see. */
#pragma once

#include "analysis/taint/findings.h"
#include "analysis/web/routes.h"
#include "workspace/view.h"

/* In the order in which they are listed. */
typedef enum {
    BLIND_SKIPPED,
    BLIND_ABSENT,
    BLIND_SUBMODULE,
    BLIND_REPOSITORY,
    BLIND_LINK,
    BLIND_LANGUAGE,
    BLIND_PARTLY_PARSED,
    BLIND_FRAMEWORK,
    BLIND_UNSEARCHED_FILE, /* For mentions. */
    BLIND_LIMIT,
    BLIND_KIND_COUNT,
} blind_kind;

/* Sets of kinds, with a bit for each. */
enum {
    BLIND_ALL = (1 << BLIND_KIND_COUNT) - 1,

    /* Whose changes the project's own repository does not record. */
    BLIND_NESTED = 1 << BLIND_SUBMODULE | 1 << BLIND_REPOSITORY,

    /* Where not even a search for mentions looks. */
    BLIND_OUT_OF_REACH = BLIND_NESTED | 1 << BLIND_ABSENT | 1 << BLIND_LINK,
};

enum {
    BLIND_MAX_PATHS = 5
};

/* An extension, a framework, or what a limit has left undone. */
typedef struct {
    const char *name;
    uint32_t count;
} blind_name;

/* All of one kind. */
typedef struct {
    uint32_t count;        /* Of files or folders; for limits, of the times that one was reached. */
    VEC(blind_name) names; /* The commonest first. */
    struct blind_path {
        const char *path;
        uint32_t nearness;
    } paths[BLIND_MAX_PATHS]; /* The nearest first, then in the order found. */
    uint32_t path_count;
} blind_spot;

/* A zeroed one is empty. */
typedef struct {
    blind_spot kinds[BLIND_KIND_COUNT];
    map near;
    arena pool;
} blind_spots;

/* Makes a later blind_spots_find() name first what lies at or near `path`. */
void blind_spots_prefer(blind_spots *self, slice path);

/* Adds those of `kinds` in or around `scope`. `g` is the view's graph, or derives from it. */
void blind_spots_find(blind_spots *self, const view *current, const graph *g, slice scope,
                      unsigned kinds);

/* Adds `count`, which may be 0, of a kind. `name` and `path` are optional, and copied. */
void blind_spots_add(blind_spots *self, blind_kind kind, const char *name, const char *path,
                     uint32_t count);

/* These add the limits that an analysis has reached. `table` may be NULL. */
void blind_spots_add_taint(blind_spots *self, const finding_set *found);
void blind_spots_add_routes(blind_spots *self, const route_table *table);

/* Leaves it empty. */
void blind_spots_free(blind_spots *self);

/* Fills an empty `out`, by path. Manifests count, since an error in one can unlink a package. */
void files_partly_parsed(const graph *g, slice scope, u32_vec *out);
