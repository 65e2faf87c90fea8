/* lookup.h: from a path or a name, as a user typed it, to the file or the symbols that it means. A
 * failure's message suggests what may have been meant. */
#pragma once

#include "graph/query.h"
#include "workspace/workspace.h"

typedef struct {
    workspace *base;
    const graph *graph;
    arena *pool; /* For the strings that are returned. */
    cg_error *err;
} lookup;

/* Sets *out to a file's or folder's path relative to the root, which is "" for the root. It may be
 * given so, absolutely or from "~", and need not exist. */
cg_status lookup_path(const lookup *self, const char *given, const char **out);

/* Whether some source file is at or under `path`. */
bool holds_sources(const graph *g, const char *path);

/* Why the first skipped file at or under `path` was skipped, or NULL. */
const char *lookup_skip_cause(const lookup *self, const char *path);

/* Why a path has neither an indexed nor a skipped file. */
const char *lookup_why_not_indexed(const lookup *self, const char *path);

/* Sets *out to an indexed file. The last parts of a path are enough if only one file has them. */
cg_status lookup_file(const lookup *self, const char *given, file_id *out);

/* Appends the symbols that `typed` names (see navigate/naming.h), or the one at "path:line"; a path
 * alone is its module. `file` and `line` narrow it unless they are 0, and place the symbol if
 * `typed` is empty. No match is CG_ENOTFOUND. */
cg_status lookup_symbols(const lookup *self, const char *typed, file_id file, uint32_t line,
                         symbol_vec *out);

/* The symbol that `typed` means, or file 0 if there is not exactly one. */
symbol lookup_only_symbol(const lookup *self, const char *typed);
