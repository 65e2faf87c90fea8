/* walk.h: a breadth-first walk over neighbours.h. The caller decides which steps to take:
 *
 *   graph_walk walk = {.neighbours.query = {g, HOP_FORWARD, FOLLOW_CALLS, CONFIDENCE_INFERRED}};
 *   walk_add_root(&walk, start);
 *   for (walk_step next; walk_next(&walk, &next);)
 *       walk_add(&walk, next);
 *   walk_free(&walk);
 *
 * Roots may be added after the walk has run out of steps, and it then goes on from them. */
#pragma once

#include "graph/neighbours.h"

typedef struct {
    hop hop;               /* A root has only its symbol. */
    uint32_t parent;       /* The index of the step that it comes from. */
    uint32_t depth;        /* 0 for a root. */
    confidence confidence; /* The weakest on the way from the root. */
    bool is_leaf;          /* Set by the caller, so that the walk does not go on from it. */
} walk_step;

typedef struct {
    neighbour_iterator neighbours; /* Its status says whether the walk was cut short. */
    VEC(walk_step) steps;          /* The queue, which keeps the steps that are done. */
    uint32_t expanded;             /* How many of them have had their neighbours listed. */
    map numbers;                   /* From a symbol to 1 + the index of its step. */
} graph_walk;

/* Gives each hop out of each step, as the step that it would be. False at the end. */
static inline bool walk_next(graph_walk *self, walk_step *out)
{
    while (!neighbours_next(&self->neighbours, &out->hop)) {
        if (self->neighbours.status != HOPS_COMPLETE || self->expanded == self->steps.len)
            return false;
        const walk_step *from = &self->steps.items[self->expanded++];
        if (!from->is_leaf)
            neighbours_of(&self->neighbours, from->hop.symbol);
    }
    const walk_step *from = &self->steps.items[self->expanded - 1];
    *out = (walk_step){out->hop, self->expanded - 1, from->depth + 1,
                       MAX(from->confidence, out->hop.confidence)};
    return true;
}

/* Each queues a step, unless its symbol is none or has one already, and returns whether it did. */
bool walk_add(graph_walk *self, walk_step step);
bool walk_add_root(graph_walk *self, symbol s);

/* Queues another step for a symbol whose step is a leaf, so that the walk goes on from it. */
void walk_reopen(graph_walk *self, walk_step step);

/* NULL if the symbol has no step. Valid until the next one is added. */
walk_step *walk_find(const graph_walk *self, symbol s);

void walk_free(graph_walk *self);
