#include "analysis/search/search.h"

#include <math.h>

#include "api/results.h"

/* "type" is also the name of an alias's kind, and here means every kind of type. */
static uint32_t kinds_named(const char *name)
{
    uint32_t kinds = 0;
    for (decl_kind kind = 0; kind < DECL_KIND_COUNT; kind++)
        if (strcmp(name, decl_kind_name(kind)) == 0 ||
            (strcmp(name, "type") == 0 && decl_is_type(&(decl){.kind = kind})))
            kinds |= 1U << kind;
    return kinds;
}

static cg_status run(request *rq)
{
    search_query query = {
        .text = slice_of(param_text(rq, "query")),
        .kinds = kinds_named(param_text(rq, "kind")),
        .cancelled = rq->who.cancelled,
    };
    search_hit_vec hits = {0};
    jw_slice(rq->out, "query", query.text);
    search_symbols(&rq->who.project->search, rq->view, &query, &hits);
    write_page(each, rq, "symbols", &hits) {
        write_symbol_members(rq, each->symbol);
        write_signature(rq, each->symbol);
        jw_double(rq->out, "score", round(each->score * 100.0) / 100);
        jw_bool(rq->out, "test", each->is_test);
    }
    write_gaps(rq);
    vec_free(&hits);
    return CG_OK;
}

static void render(page *out, json_object *result)
{
    int total = member_int(result, "total");
    page_heading(out, "%d match%s for %s", total, total == 1 ? "" : "es",
                 member_text(result, "query"));
    each_item(hit, member(result, "symbols"))
        show_row(out, hit, NAME_COLUMN, PLACE_COLUMN,
                 {STYLE_FAINT, member_bool(hit, "test")        ? "{kind}, test"
                               : member_bool(hit, "generated") ? "{kind}, generated"
                                                               : "{kind}"},
                 {STYLE_PLAIN, "{signature}"});
    if (!total)
        page_write(out, STYLE_PLAIN, "Try fewer or other words.\n");
    show_window(out, result, "symbols");
    show_gaps(out, result);
}

METHOD(search, NEEDS_GRAPH, run, render);
