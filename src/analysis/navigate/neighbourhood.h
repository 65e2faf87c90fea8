/* neighbourhood.h: a small graph around one symbol, for drawing: what depends on it, as impact.h
 * defines that, and what it calls. Guesses are never followed. */
#pragma once

#include <stdatomic.h>

#include "graph/query.h"

typedef struct {
    symbol symbol;
    int32_t distance; /* Negative for what depends on the centre, positive for what it calls. */

    /* How many of its own, on the side away from the centre, the graph leaves out. */
    uint32_t more_dependents, more_callees;
} neighbour;

typedef struct {
    uint32_t from, to; /* Indexes of nodes: the user, and the used. */
    use use;           /* The first place. */
    confidence confidence;
    bool dispatch;
} neighbour_link;

/* A zeroed one is empty. */
typedef struct {
    VEC(neighbour) nodes;      /* The centre, then the nearest first. */
    VEC(neighbour_link) links; /* One for a pair of nodes and a direction. */
} neighbourhood;

typedef struct {
    symbol centre;
    uint32_t depth;
    uint32_t width;               /* The most nodes at one distance on one side. */
    const atomic_bool *cancelled; /* Optional. */
} neighbourhood_query;

/* Fills an empty `out`. */
void neighbourhood_of(const graph *g, const neighbourhood_query *query, neighbourhood *out);
void neighbourhood_free(neighbourhood *self);
