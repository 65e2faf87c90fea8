#include "analysis/navigate/neighbourhood.h"

#include "api/results.h"

static cg_status write_neighbourhood(request *rq, symbol centre)
{
    neighbourhood_query query = {.centre = centre,
                                 .depth = param_int(rq, "depth"),
                                 .width = rq->limit,
                                 .cancelled = rq->who.cancelled};
    neighbourhood found = {0};
    neighbourhood_of(rq->graph, &query, &found);
    write_each(near, rq->out, "nodes", &found.nodes) {
        symbol s = near->symbol;
        const facts *file = graph_facts(rq->graph, s.file);
        write_symbol_members(rq, s);
        jw_int(rq->out, "distance", near->distance);
        jw_int(rq->out, "moreDependents", near->more_dependents);
        jw_int(rq->out, "moreCallees", near->more_callees);
        jw_bool(rq->out, "test", symbol_is_test_code(rq->graph, s));
        if (decl_is_measured(file, s.decl) && !graph_is_library(rq->graph, s.file))
            jw_string(rq->out, "complexity", rating_name(rating_of(facts_detail(file, s.decl))));
    }
    write_each(link, rq->out, "edges", &found.links) {
        jw_int(rq->out, "from", link->from);
        jw_int(rq->out, "to", link->to);
        jw_string(rq->out, "use", link->dispatch ? "dispatch" : ref_kind_name(link->use.ref->kind));
        write_use_place(rq, link->use);
        jw_string(rq->out, "confidence", confidence_name(link->confidence));
    }
    write_gaps(rq);
    neighbourhood_free(&found);
    return CG_OK;
}

static const char *name_of_end(json_object *nodes, json_object *edge, const char *end)
{
    return member_text(json_object_array_get_idx(nodes, member_int(edge, end)), "qualifiedName");
}

static void render(page *out, json_object *result)
{
    json_object *nodes = member(result, "nodes");
    show_subject(out, result);
    if (!item_count(member(result, "edges")))
        page_write(out, STYLE_PLAIN, "Nothing is known to depend on it, or to be called by it.\n");
    each_item(edge, member(result, "edges")) {
        page_cell(out, STYLE_NAME, "%s", name_of_end(nodes, edge, "from"));
        show_cell(out, STYLE_FAINT, edge, "{use}");
        page_cell(out, STYLE_NAME, "%s", name_of_end(nodes, edge, "to"));
        show_row(out, edge, PLACE_COLUMN);
    }
    each_item(near, nodes) {
        show(out, STYLE_FAINT, near, "{qualifiedName} has {?moreDependents more dependent}.\n");
        show(out, STYLE_FAINT, near, "{qualifiedName} has {?moreCallees more callee}.\n");
    }
    show_gaps(out, result);
}

METHOD_VIA(neighbourhood, NEEDS_GRAPH, run_on_symbol, write_neighbourhood, render);
