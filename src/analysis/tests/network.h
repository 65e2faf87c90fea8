/* network.h: the steps of all files, joined, and the tests for which each term holds. Private to
 * analysis/tests/.
 *
 * The tests of one file count as one, and so do neighbouring files where there are more than a set
 * has room for. All are followed at once, a bit each.
 *
 * A call that gives a top-level variable its value runs for every test that loads the module, but
 * only a reader of the variable gets what it makes. So such calls are followed apart from any test,
 * under a bit of their own. */
#pragma once

#include "analysis/tests/steps.h"

enum {
    SET_WORDS = 4,
    BIT_OF_LOADING = 0,
    BIT_OF_KNOWN = 1, /* For any test, by steps that are no guesses. */
    FIRST_GROUP_BIT = 2,
};

typedef struct {
    uint64_t words[SET_WORDS];
} test_set;

/* A step, whose terms are the network's nodes. */
typedef struct {
    term_id from, to, gate;
    file_id file; /* With `at`; 0 if it is written nowhere. */
    uint32_t at;
    uint8_t kind, confidence;
} network_link;

typedef struct {
    symbol test;
    term_id root;
    uint32_t bit;
    bool is_real; /* False for a class that turns out to inherit no tests. */
} network_test;

typedef struct network {
    map nodes;               /* By the key of their term. */
    symbol_vec symbols;      /* Per node: the declaration that runs, if it stands for that. */
    test_set *sets;          /* Per node. */
    VEC(network_link) links; /* Those that hold for some test, in order of `to`. */
    uint32_t *first_links;   /* Per node, and one more: where the links to it start. */
    VEC(network_test) tests; /* By path and place. */
} network;

/* Borrowed from the graph. NULL if it was cancelled; `cancelled` may be NULL. */
const network *network_of(const graph *g, const atomic_bool *cancelled);

/* Gives each node its set, drops the links that hold for no test, and sorts the rest. */
void network_spread(network *net, term_id always, const atomic_bool *cancelled);

static inline bool set_has(const test_set *set, uint32_t bit)
{
    return set->words[bit / 64] >> bit % 64 & 1;
}

static inline void set_add(test_set *set, uint32_t bit)
{
    set->words[bit / 64] |= (uint64_t)1 << bit % 64;
}

/* True if `set` has grown. */
static inline bool set_add_all(test_set *set, const test_set *more)
{
    uint64_t added = 0;
    for (int i = 0; i < SET_WORDS; i++) {
        added |= more->words[i] & ~set->words[i];
        set->words[i] |= more->words[i];
    }
    return added;
}

static inline bool sets_meet(const test_set *a, const test_set *b)
{
    uint64_t shared = 0;
    for (int i = 0; i < SET_WORDS; i++)
        shared |= a->words[i] & b->words[i];
    return shared;
}
