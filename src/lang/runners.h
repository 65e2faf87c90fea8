/* runners.h: the command lines of test runners. They are written, and never run. */
#pragma once

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "base/pool_vec.h"
#include "facts/facts.h"

/* The project's files, of any kind. */
typedef struct {
    arena *pool;
    /* The text of a file, in the pool; NULL if it cannot be read. */
    const char *(*read)(void *context, const char *path);
    void *context;
} runner_files;

typedef struct {
    slice path; /* From the runner's folder. */
    const facts *file;
    decl_id test;

    /* The outermost declaration around the test, or the test itself, all of whose tests are to run.
     * 0 is the file. */
    decl_id whole;
} picked_test;

typedef VEC(const char *) word_vec;

/* How much a command may run beside the chosen tests, in order to be short. */
typedef enum {
    PLAN_TESTS,
    PLAN_FILES, /* Each `whole` is the file. */
    PLAN_ALL,   /* As that, and the command must not grow with the number of files. */
} plan_breadth;

typedef struct {
    const runner_files *files;
    slice folder;
    VEC(picked_test) tests; /* By path and place; at least one. */
    plan_breadth breadth;
    VEC(word_vec) commands; /* In the pool. */
} test_plan;

typedef struct {
    const char *name;
    void (*write)(test_plan *plan);
} test_runner;

/* The runner of a file of tests, or NULL; and the folder that it is started in. */
typedef const test_runner *test_runner_finder(const runner_files *files, slice path, slice *folder);

/* For runners. */

/* The text of the file of that name in `folder`, or NULL. */
const char *runner_read(const runner_files *files, slice folder, slice name);

/* Sets *folder to the nearest, from it upwards, that has a file of one of the space-separated
 * names, and gives that file's text. If there is none, it gives NULL and leaves *folder. */
const char *runner_find(const runner_files *files, slice *folder, const char *names);

/* Starts a command with the space-separated words, and adds one to the last command. */
void plan_start(test_plan *self, const char *words);
void plan_add(test_plan *self, const char *word);

/* Adds a word unless the last command has it. */
void plan_add_once(test_plan *self, const char *word);

/* The outermost folder of a path, or "." if it has none. */
slice plan_top_folder(slice path);

/* A path as an argument, which cannot be taken for an option. */
const char *plan_path(const test_plan *self, slice path);

/* The names of a declaration and of those around it, the outermost first. */
const char *plan_name(const test_plan *self, const facts *file, decl_id id, const char *separator);

/* Whether a test is the first of its `whole`. */
static inline bool plan_starts_whole(const test_plan *self, const picked_test *each)
{
    return each == self->tests.items || each[-1].path.ptr != each->path.ptr ||
           each[-1].whole != each->whole;
}
