#include "analysis/structure/hotspots.h"
#include "api/results.h"

enum {
    MAX_MATCHES = 30,
    FEW_MATCHES = 12, /* Up to this many are shown with their signatures. */
};

/* Paths. */

cg_status param_path(request *rq, const char *key, const char **out)
{
    return lookup_path(LOOKUP(rq), param_text(rq, key), out);
}

cg_status param_scope(request *rq, const char *key, const char **out)
{
    cg_status status = param_path(rq, key, out);
    if (status != CG_OK || !**out || holds_sources(rq->graph, *out) ||
        lookup_skip_cause(LOOKUP(rq), *out))
        return status;
    return cg_fail(rq->err, CG_ENOTFOUND, "`%s`: no indexed file lies at or under %s", key, *out);
}

cg_status param_file(request *rq, const char *key, file_id *out)
{
    *out = 0;
    return *param_text(rq, key) ? lookup_file(LOOKUP(rq), param_text(rq, key), out) : CG_OK;
}

cg_status run_on_own_files(request *rq, void (*write)(request *rq, const u32_vec *files))
{
    cg_status status = param_scope(rq, "path", &rq->scope);
    if (status != CG_OK)
        return status;
    u32_vec files = {0};
    own_files(rq->view, rq->scope, &files);
    write(rq, &files);
    vec_free(&files);
    return CG_OK;
}

bool param_selects(const request *rq, const char *key, const char *name, bool by_default)
{
    each_item(each, member(rq->params, key))
        if (strcmp(json_object_get_string(each), name) == 0)
            return true;
    return by_default && !item_count(member(rq->params, key));
}

/* Symbols. */

/* Ranks an ambiguous match, the likeliest lowest: the project's own code comes before tests and
 * generated files, and then a top-level name before a member. */
static uint64_t rank_of_match(const graph *g, symbol s)
{
    bool is_secondary = file_is_test(g, s.file) || file_is_generated(g, s.file, SLICE(""));
    return 2 * is_secondary + (graph_decl(g, s)->parent != 0);
}

static void write_ambiguous(request *rq, const char *key, const symbol_vec *matches)
{
    u64_vec ranked = {0};
    for (uint32_t i = 0; i < matches->len; i++)
        vec_push(&ranked, rank_of_match(rq->graph, matches->items[i]) << 32 | i);
    u64_vec_sort_unique(&ranked);

    jw_object(rq->out, "ambiguous");
    jw_string(rq->out, "parameter", key);
    jw_string(rq->out, "given", param_text(rq, key));
    jw_int(rq->out, "total", matches->len);
    write_each_in(rank, rq->out, "matches", &ranked, (window){0, MAX_MATCHES}) {
        write_symbol_members(rq, matches->items[(uint32_t)*rank]);
        write_signature(rq, matches->items[(uint32_t)*rank]);
    }
    jw_end_object(rq->out);
    vec_free(&ranked);
}

cg_status param_symbol(request *rq, const char *key, symbol *out)
{
    *out = (symbol){0};
    const char *typed = param_text(rq, key);
    bool is_narrowed = strcmp(key, "symbol") == 0;
    uint32_t line = is_narrowed ? param_int(rq, "line") : 0;
    file_id file = 0;
    cg_status status = is_narrowed ? param_file(rq, "file", &file) : CG_OK;
    if (status != CG_OK)
        return status;
    if (!*typed && !file)
        return cg_fail(rq->err, CG_EINVAL, "`%s`%s is required", key,
                       is_narrowed ? " or `file`" : "");

    symbol_vec matches = {0};
    status = lookup_symbols(LOOKUP(rq), typed, file, line, &matches);
    if (matches.len == 1)
        *out = matches.items[0];
    else if (matches.len)
        write_ambiguous(rq, key, &matches);
    vec_free(&matches);
    return status;
}

cg_status run_on_symbol(request *rq, cg_status (*write)(request *rq, symbol s))
{
    symbol s;
    cg_status status = param_symbol(rq, "symbol", &s);
    if (status != CG_OK || !s.file)
        return status;
    in_object(rq->out, "symbol")
        write_definition_members(rq, s);
    return write(rq, s);
}

void show_ambiguous(page *out, json_object *ambiguous)
{
    json_object *matches = member(ambiguous, "matches");
    int total = member_int(ambiguous, "total");
    page_heading(out, "%d symbols are named %s", total, member_text(ambiguous, "given"));
    show_table(out, matches, NAME_COLUMN, PLACE_COLUMN,
               {STYLE_FAINT, total <= FEW_MATCHES ? "{signature}" : "{kind}"});
    show_more(out, total, matches);
    show(out, STYLE_PLAIN, ambiguous,
         "Ask again with a qualified name or a path:line as `{parameter}`.\n");
}

/* Pages. */

window param_window(request *rq, uint32_t total)
{
    uint32_t start = MIN(rq->offset, total);
    return (window){start, rq->limit ? start + MIN(rq->limit, total - start) : total};
}

window write_window(request *rq, uint32_t total)
{
    jw_int(rq->out, "total", total);
    jw_int(rq->out, "offset", rq->offset);
    return param_window(rq, total);
}
