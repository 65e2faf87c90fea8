/* roles.h: what a symbol is to its project: a test, an entry point, in use or dead. */
#pragma once

#include <stdatomic.h>

#include "graph/query.h"

/* By its family's conventions for paths. */
bool file_is_test(const graph *g, file_id file);

/* Whether the project also has the source that it was compiled from, as `a.ts` for `a.js`. That
 * lies beside it, or under `src` if it lies in a folder for output. */
bool file_is_compiled(const graph *g, file_id file);

/* Whether it is minified, vendored or marked as generated. `text` may be empty, and then marks are
 * not seen. */
bool file_is_generated(const graph *g, file_id file, slice text);

/* Whether a test runner calls it. */
bool symbol_is_test(const graph *g, symbol s);

/* Whether it is a test, lies in one, or lies in a file of tests. */
bool symbol_is_test_code(const graph *g, symbol s);

/* Whether a program starts there: a `main`, or a module that is run as a script. */
bool symbol_is_entry(const graph *g, symbol s);

typedef enum {
    USAGE_LIVE,    /* Live code uses it, or it is of a kind that is not judged, such as a field. */
    USAGE_SPARED,  /* Nothing in the project uses it, but something outside may. */
    USAGE_UNKNOWN, /* No edge reaches it, but something that the graph cannot follow might. */
    USAGE_DEAD,
} usage_verdict;

typedef enum {
    REASON_USED,

    /* Spared. */
    REASON_TEST,
    REASON_ENTRY,
    REASON_DECORATED,
    REASON_OVERRIDE,
    REASON_CALLBACK,
    REASON_PUBLIC,

    /* Unknown. */
    REASON_NAME_USED,
    REASON_NAME_IN_STRING,
    REASON_FOREIGN_BASE,
    REASON_VARIANT,
    REASON_EXPANSION,
    REASON_RELATIVE,
    REASON_GLOBAL,
    REASON_SYNTAX_ERROR,
    REASON_UNKNOWN_USER,

    /* Dead. */
    REASON_DEAD_USER,
    REASON_UNUSED,
    REASON_COUNT,
} usage_reason;

typedef struct usage_table usage_table;

/* Borrowed from the graph. NULL if it was cancelled; `cancelled` may be NULL. */
const usage_table *usage_of(const graph *g, const atomic_bool *cancelled);
usage_reason usage_reason_of(const usage_table *self, symbol s);

/* Appends the symbols with that verdict; of those that are spared, only the public ones. A member
 * of a type that is listed goes with it. Returns how many it found: none if `usage` is NULL. */
uint32_t usage_select_unused(const graph *g, const usage_table *usage, const u32_vec *files,
                             usage_verdict wanted, symbol_vec *out);

/* A phrase for people. */
const char *usage_reason_text(usage_reason reason);

static inline usage_verdict usage_verdict_for(usage_reason reason)
{
    return reason >= REASON_DEAD_USER   ? USAGE_DEAD
           : reason >= REASON_NAME_USED ? USAGE_UNKNOWN
           : reason >= REASON_TEST      ? USAGE_SPARED
                                        : USAGE_LIVE;
}

static inline usage_verdict usage_verdict_of(const usage_table *self, symbol s)
{
    return usage_verdict_for(usage_reason_of(self, s));
}
