/* search.h: symbols by name, by the parts of a name, or by plain words.
 *
 * A symbol's score is that of its words (ranking.h), scaled by what it is: one that the query names
 * comes first, code with branches comes before data, and tests come last. The best are
 * then weighed by the graph: by how much they are used, and by their links to each other. */
#pragma once

#include "analysis/search/search_index.h"

typedef struct {
    slice text;
    uint32_t kinds;               /* A bit for each decl_kind that is wanted; 0 for all. */
    const atomic_bool *cancelled; /* Optional. */
} search_query;

typedef struct {
    symbol symbol;
    float score;
    uint32_t order; /* Breaks ties, by path and place. */
    bool is_test;
    bool is_named; /* The query spells its name. */
} search_hit;

typedef VEC(search_hit) search_hit_vec;

/* Fills the empty `out` with every match, the best first. */
void search_symbols(search_cache *cache, const view *v, const search_query *query,
                    search_hit_vec *out);
