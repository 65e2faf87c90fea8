/* params.h: the parameters that methods share, as protocol/common.json defines them. `key` names
 * the parameter. */
#pragma once

#include "analysis/search/lookup.h"
#include "api/method.h"

/* An absent parameter reads as "", 0 or false. */
#define param_text(rq, key) member_text((rq)->params, key)
#define param_int(rq, key) member_int((rq)->params, key)
#define param_bool(rq, key) member_bool((rq)->params, key)
#define param_texts(rq, key) member_texts(&(rq)->pool, (rq)->params, key)
#define param_session(rq) param_text(rq, "sessionId")

/* NULL if the parameter is absent or empty. */
#define param_optional(rq, key) (*param_text(rq, key) ? param_text(rq, key) : NULL)

#define LOOKUP(rq) (&(lookup){(rq)->base, (rq)->graph, &(rq)->pool, (rq)->err})

/* As lookup_path(). An absent parameter gives "". */
cg_status param_path(request *rq, const char *key, const char **out);

/* As param_path(), but fails unless some indexed or skipped file lies there. */
cg_status param_scope(request *rq, const char *key, const char **out);

/* As lookup_file(). An absent parameter gives 0. */
cg_status param_file(request *rq, const char *key, file_id *out);

/* As lookup_symbols(). If `key` is "symbol", the parameters `file` and `line` narrow it.
 *
 * Several matches give CG_OK with file 0 in *out, and have been written as the result's
 * `ambiguous`: write no more. */
cg_status param_symbol(request *rq, const char *key, symbol *out);
void show_ambiguous(page *out, json_object *ambiguous);

/* Whether the array `key` has `name`; if it is absent or empty, `by_default`. */
bool param_selects(const request *rq, const char *key, const char *name, bool by_default);

/* Runners for METHOD_VIA(). The first gives `write` the project's own files under `path`. The
 * second writes the `symbol` that the parameters name, and gives it that. */
cg_status run_on_own_files(request *rq, void (*write)(request *rq, const u32_vec *files));
cg_status run_on_symbol(request *rq, cg_status (*write)(request *rq, symbol s));

static inline bool window_holds(window part, uint32_t index)
{
    return index >= part.start && index < part.end;
}

/* The part of a list that `offset` and `limit` ask for. */
window param_window(request *rq, uint32_t total);

/* The same, and writes `total` and `offset`. */
window write_window(request *rq, uint32_t total);

/* As write_each(), for that part of the vector. */
#define write_page(item, rq, key, v) \
    write_each_in(item, (rq)->out, key, v, write_window(rq, (v)->len))
