/* params.h: the parameters that methods share, as protocol/common.json defines them. `key` names
 * the parameter. */
#pragma once

#include "api/method.h"
#include "graph/query.h"

/* Sets *out to a file's or folder's path relative to the root: "" for the root, or if the parameter
 * is absent. It may be given so, absolutely or from "~", and need not exist. Lasts as the call. */
cg_status param_path(request *rq, const char *key, const char **out);

/* Whether some source file is at or under `path`. */
bool holds_sources(const graph *g, const char *path);

/* As param_path(), but fails unless some indexed or skipped file lies there. */
cg_status param_scope(request *rq, const char *key, const char **out);

/* Sets *out to an indexed file, or to 0 if the parameter is absent. The last parts of a path do if
 * only one file has them. The failure for a skipped file says why it was skipped. */
cg_status param_file(request *rq, const char *key, file_id *out);

/* Sets *out to the symbol that the parameter names (see analysis/navigate/naming.h), or that it
 * places as "path:line"; a path alone is its module. If `key` is "symbol", `file` and `line` narrow
 * it.
 *
 * No match is CG_ENOTFOUND, with near misses. Several are CG_OK with file 0 in *out, and have been
 * written as the result's `ambiguous`: write no more, and start the renderer with show_ambiguous().
 */
cg_status param_symbol(request *rq, const char *key, symbol *out);

/* False if the result has no `ambiguous`. */
bool show_ambiguous(page *out, json_object *result);

/* The items from `start` up to `end`. */
typedef struct {
    uint32_t start, end;
} window;

static inline bool window_holds(window part, uint32_t index)
{
    return index >= part.start && index < part.end;
}

/* The part of a list that `offset` and `limit` ask for. */
window param_window(const request *rq, uint32_t total);

/* The same, and writes `total` and `offset`. */
window write_window(request *rq, uint32_t total);

/* For a result's further lists: opens an object with `total`, `offset` and the array `items`. */
window write_list(request *rq, const char *key, uint32_t total);
void write_list_end(request *rq);

/* Says how to get the rest, if the array `key` of `result` is not all of the list. */
void show_window(page *out, json_object *result, const char *key);
