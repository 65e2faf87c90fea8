/* subjects.h: what has changed, in the terms by which tests are chosen. */
#pragma once

#include "graph/query.h"
#include "workspace/view.h"

/* All the tests in and under a folder: of one ecosystem, unless that is NULL. */
typedef struct {
    slice folder;
    const ecosystem *rules;
} test_folder;

/* Set `graph` and zero the rest. */
typedef struct {
    const graph *graph;
    symbol_vec symbols;           /* Each for itself: a module for its top-level code. */
    VEC(const char *) data_files; /* Those that a test may name. */
    VEC(test_folder) folders;
    symbol_vec former_tests;
    bool has_template;          /* One that a framework may find by convention. */
    VEC(const char *) unplaced; /* Files that may matter, and to which nothing leads. */
    arena pool;
} test_subjects;

/* Adds a file that is no source of the graph. `current` is where other templates may name it. */
void subjects_add_file(test_subjects *self, const view *current, const char *path,
                       const atomic_bool *cancelled);

/* Adds a symbol, and what its value or place gives a value to: the constants that follow it. */
void subjects_add_symbol(test_subjects *self, symbol s);

/* Adds the tests that reached `former` in its graph, an earlier one. A change may take away
 * the very thing that led there, such as a decorator or a route. */
void subjects_add_former(test_subjects *self, test_subjects *former, const atomic_bool *cancelled);
void subjects_free(test_subjects *self);
