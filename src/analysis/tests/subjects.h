/* subjects.h: what has changed, in the terms by which tests are chosen. */
#pragma once

#include "graph/query.h"
#include "workspace/view.h"

/* All the tests in and under a folder: of one ecosystem, unless that is NULL. */
typedef struct {
    slice folder;
    const ecosystem *rules;
} test_folder;

/* A zeroed one is empty. */
typedef struct {
    symbol_vec symbols;           /* Each for itself: a module for its top-level code. */
    VEC(const char *) data_files; /* Those that a test may name. */
    VEC(test_folder) folders;
    bool has_template;          /* One that a framework may find by convention. */
    VEC(const char *) unplaced; /* Files that may matter, and to which nothing leads. */
    arena pool;
} test_subjects;

/* Adds the tests under a manifest or the settings of a runner. False for any other file. */
bool subjects_add_configuration(test_subjects *self, const graph *g, const char *path);

/* Adds a file that is no source in `g`. `current` is where other templates may name it. */
void subjects_add_file(test_subjects *self, const graph *g, const view *current, const char *path,
                       const atomic_bool *cancelled);

/* Adds what used a symbol that `before` has and `after` has not. */
void subjects_add_removed(test_subjects *self, const graph *before, symbol removed,
                          const graph *after);
void subjects_free(test_subjects *self);
