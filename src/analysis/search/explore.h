/* explore.h: for a question, the few symbols that answer it, the calls between them, and which of
 * their lines to show. */
#pragma once

#include "analysis/navigate/calls.h"
#include "analysis/search/search.h"

/* Lines counted from 0; `end` is excluded. */
typedef struct {
    uint32_t first, end;
} line_range;

typedef struct {
    symbol symbol;
    bool is_bridge; /* Not a match: one match calls it, and it calls another. */
    line_range whole;
    VEC(line_range) shown; /* In order. All of it, unless that would be too long. */
} explored;

/* A zeroed one is empty. */
typedef struct {
    VEC(explored) symbols; /* The best first. */
    call_site_vec calls;   /* One call for each caller and callee among them. */
    symbol_vec others;     /* The next best matches. */
    uint32_t matches;      /* How many there are in all. */
} exploration;

/* Fills the empty `out` with symbols from at most `max_files` files. */
void explore(search_cache *cache, const view *v, const search_query *query, uint32_t max_files,
             exploration *out);
void exploration_free(exploration *self);
