/* decl_diffs.h: what a change has done to the declarations that other code can name.
 *
 * Declarations are matched by their kind and qualified name, so overloads share one diff, and a
 * body's edits give none. Imports and the members of unnamed types count too. */
#pragma once

#include "analysis/review/files.h"
#include "base/multimap.h"

typedef enum {
    DIFF_KEPT, /* It has its name and file, and is hidden or reshaped. */
    DIFF_REMOVED,
    DIFF_RENAMED, /* One that looks the same, under a new name, stands in its place. */
    DIFF_MOVED,   /* One of its name is new elsewhere. */
} decl_diff_kind;

typedef struct {
    decl_diff_kind kind;
    symbol before, after; /* `after` is none if it was removed. */
    bool is_hidden;       /* Fewer places may name it. */
    bool is_reshaped;     /* Its parameters have changed. */
} decl_diff;

/* A zeroed one is empty. */
typedef struct {
    VEC(decl_diff) list;
    symbol_vec added; /* In the graph after. */
    map by_symbol;    /* To 1 + an index of `list`. */
    multimap by_name; /* From a name's hash to indexes of `list`. */
} decl_diff_table;

/* Fills an empty table. A file with a new syntax error counts as unchanged. */
void decl_diffs_of(const graph_delta *delta, decl_diff_table *out);
void decl_diff_table_free(decl_diff_table *self);

/* NULL if nothing has happened to it. A file that is gone has the decl_diff of its module. */
const decl_diff *decl_diff_of(const decl_diff_table *self, symbol before);

/* The latest diff of a declaration with that name, or NULL. */
const decl_diff *decl_diff_named(const decl_diff_table *self, uint64_t name);
