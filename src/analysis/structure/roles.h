/* roles.h: what a file or symbol is to its project: a test, an entry point or generated. */
#pragma once

#include "graph/query.h"

/* Whether the file holds tests, by its ecosystem's conventions for paths. */
bool file_is_test(const graph *g, file_id file);

/* The file of the project that it was compiled from, as `a.ts` for `a.js`, or 0. That
 * lies beside it, or under `src` if it lies in a folder for output. */
file_id file_compiled_from(const graph *g, file_id file);

/* Whether the file is minified, vendored, or marked as generated in `text`, which may be empty. */
bool file_is_generated(const graph *g, file_id file, slice text);

/* Whether a runner would collect it: no fixture, hook or benchmark. A file of tests that has none
 * that we know may itself be one, as a script or through its main function. */
bool symbol_is_test(const graph *g, symbol s);

/* Whether a runner would collect the tests of a class, which a mixin only lends to others. */
bool class_is_collected(const graph *g, symbol class);

/* Whether a class is plainly one of tests and has none written, so that a base must make them. */
bool class_gets_tests(const graph *g, symbol class);

/* Whether it is a test, lies in one, or lies in a file of tests. */
bool symbol_is_test_code(const graph *g, symbol s);

/* Whether it has the name of its language's main function. */
bool symbol_is_main(const graph *g, symbol s);

/* Whether a program starts there: a `main`, or a module that is run as a script. */
bool symbol_is_entry(const graph *g, symbol s);
