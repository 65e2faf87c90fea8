/* impact.h: what depends on a set of symbols, and from how far.
 *
 * A symbol depends on what it calls, in any way that calls.h knows, and on what it reads, writes,
 * passes, names as a type or inherits from. A type that is asked about stands for its members, and
 * a module for all that it declares. Guesses are never followed. */
#pragma once

#include "analysis/web/routes.h"

typedef struct {
    symbol symbol;      /* A module stands for its top-level code. */
    uint32_t distance;  /* From 1. */
    symbol on;          /* What it depends on, one step nearer. */
    use edge;           /* Where it does so. */
    uint8_t confidence; /* The weakest on the way. */
    bool dispatch;      /* The edge leads to something that `on` overrides. */
    ref_via via;
    bool is_test;      /* Something that a runner collects. */
    bool is_test_code; /* That, or code that serves tests. */
    bool is_entry;     /* A program starts there. */
} dependent;

typedef struct {
    const route *route; /* Borrowed from the graph. */
    uint32_t distance;  /* Of its handler: 0 if that was asked about. */
} reached_route;

/* A zeroed one is empty. */
typedef struct {
    /* Sorted by distance, path and place. Each comes once, and none that was asked about does. */
    VEC(dependent) dependents;
    VEC(reached_route) routes;      /* In the order of the route table. */
    uint32_t files, tests, entries; /* How many the dependents have. */
    bool goes_deeper;               /* More lie beyond the depth. */
    bool lacks_flow;                /* Following values took more work than a question may. */
} impact;

/* Appends a symbol and all that it stands for. */
void impact_subjects(const graph *g, symbol s, symbol_vec *out);

/* Fills an empty `out`. A `depth` of 0 means any. `cancelled` may be NULL. */
void impact_of(const graph *g, const symbol *changed, uint32_t count, uint32_t depth,
               const atomic_bool *cancelled, impact *out);

/* The dependents at distance 1 that have an edge, which is cheap enough to ask of many symbols. */
void direct_impact_of(const graph *g, symbol changed, const atomic_bool *cancelled, impact *out);
void impact_free(impact *self);
