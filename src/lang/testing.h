/* testing.h: how an ecosystem's tests are found and run.
 *
 * Any member may be left out. Lists are space-separated patterns for word_fits(). */
#pragma once

#include "lang/project.h"
#include "lang/runners.h"

typedef struct {
    test_runner_finder *runner_of;
    const char *configuration; /* Files besides the manifests that bear on all tests under them. */
    const char *helper_files;  /* Without their extension: those whose functions are no tests. */

    bool tests_anywhere; /* A DECL_TEST_CASE counts outside the files of tests too. */
    bool marks_classes;  /* Only the tests of a class that is a DECL_TEST_CASE are collected. */

    /* A file of tests in which we know none is one itself: by its main function, or by its path. */
    bool runs_programs;
    bool (*is_script)(slice path);

    /* The name of the files whose fixtures and hooks serve all tests in and under their folder. */
    const char *shared_file;
    const char *setup_files; /* Without their extension: those that serve all tests. */

    /* Generic classes of the prelude, in order, that a runner takes off a fixture's result. */
    const char *fixture_wrappers;

    /* Whether no manifest accounts for an external module, so that it may be a neighbour in a
     * workspace, and import the project in turn. */
    bool (*is_undeclared)(project *p, file_id from, slice specifier);

    /* A test that imports such a module, or has such a name or string, may start our programs. */
    const char *spawning_modules, *spawning_names;
} testing_rules;
