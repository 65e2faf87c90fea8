/* selection.h: the tests during which something may run.
 *
 * The answer is meant to be safe: a test is left out only if nothing that it can call, construct,
 * import or name leads there. steps.h has the rules. No test is run. */
#pragma once

#include "analysis/tests/subjects.h"

/* One symbol's lead to the next. */
typedef struct {
    symbol to;       /* File 0 if it is a data file. */
    const char *use; /* In a word: "call", "fixture", "request". */
    file_id file;
    uint32_t at;
} test_hop;

typedef struct {
    symbol test; /* A class stands for the tests that it inherits, and a module for its code. */
    bool has_no_path; /* It is among the subjects or in their folders, or reached them only before.
                       */
    uint32_t place;   /* In `all`. */
    uint32_t root;    /* Private. */
} chosen_test;

/* A zeroed one is empty. */
typedef struct {
    const graph *graph;
    VEC(chosen_test) tests; /* The likeliest first. */
    symbol_vec all;         /* The project's tests, by path and place. */

    /* Private. */
    const struct network *network;
    uint32_t *onward;
} test_selection;

typedef VEC(test_hop) test_hop_vec;

/* Fills an empty `out`, which borrows the graph. `cancelled` may be NULL. */
void tests_select(const test_subjects *changed, const atomic_bool *cancelled, test_selection *out);
void test_selection_free(test_selection *self);

/* Appends the hops from a chosen test to what has changed, and gives the weakest confidence. */
confidence test_path(const test_selection *self, const chosen_test *test, test_hop_vec *out);

typedef enum {
    REACHED_BY_NO_TEST,
    REACHED_PERHAPS, /* Only by a guess, or while a module is loaded. */
    REACHED_BY_A_TEST,
} test_reach;

test_reach test_reach_of(const graph *g, symbol s, const atomic_bool *cancelled);

/* Whether it is a function outside the tests that no test reaches. */
bool symbol_lacks_test(const graph *g, symbol s, const atomic_bool *cancelled);
bool tests_exist(const graph *g, const atomic_bool *cancelled);

/* Whether a string in some test's reach has the name of a data file. */
bool tests_may_read(const graph *g, slice path, const atomic_bool *cancelled);
