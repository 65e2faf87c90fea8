/* params.h: the parameters that methods share, as protocol/common.json defines them. `key` names
 * the parameter. */
#pragma once

#include "api/method.h"
#include "graph/query.h"

/* As lookup_path() of analysis/search/lookup.h. An absent parameter gives "". */
cg_status param_path(request *rq, const char *key, const char **out);

/* As param_path(), but fails unless some indexed or skipped file lies there. */
cg_status param_scope(request *rq, const char *key, const char **out);

/* As lookup_file(). An absent parameter gives 0. */
cg_status param_file(request *rq, const char *key, file_id *out);

/* As lookup_symbols(). If `key` is "symbol", the parameters `file` and `line` narrow it.
 *
 * Several matches give CG_OK with file 0 in *out, and have been written as the result's
 * `ambiguous`: write no more, and start the renderer with show_ambiguous(). */
cg_status param_symbol(request *rq, const char *key, symbol *out);

/* Whether the array `key` has `name`; if it is absent or empty, `by_default`. */
bool param_selects(const request *rq, const char *key, const char *name, bool by_default);

/* Runs a method whose `write` gives the result's members for the project's own files in `path`. */
cg_status run_on_own_files(request *rq, void (*write)(request *rq, const u32_vec *files));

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
