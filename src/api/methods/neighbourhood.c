/* neighbourhood.c: the method neighbourhood. */
#include "analysis/navigate/neighbourhood.h"

#include "analysis/navigate/present.h"
#include "analysis/structure/roles.h"
#include "api/subject.h"
#include "api/symbols.h"

static void write_node(request *rq, const neighbour *near)
{
    symbol s = near->symbol;
    const facts *file = graph_facts(rq->graph, s.file);
    jw_object(rq->out, NULL);
    write_symbol_members(rq, s);
    jw_int(rq->out, "distance", near->distance);
    jw_int(rq->out, "moreDependents", near->more_dependents);
    jw_int(rq->out, "moreCallees", near->more_callees);
    jw_bool(rq->out, "test", symbol_is_test_code(rq->graph, s));
    if (decl_is_measured(file, s.decl))
        jw_string(rq->out, "complexity", rating_name(rating_of(facts_detail(file, s.decl))));
    jw_end_object(rq->out);
}

static void write_edge(request *rq, const neighbour_link *link)
{
    jw_object(rq->out, NULL);
    jw_int(rq->out, "from", link->from);
    jw_int(rq->out, "to", link->to);
    jw_string(rq->out, "use", link->dispatch ? "dispatch" : ref_kind_name(link->use.ref->kind));
    write_use_place(rq, link->use);
    jw_string(rq->out, "confidence", confidence_name(link->confidence));
    jw_end_object(rq->out);
}

static cg_status run(request *rq)
{
    neighbourhood_query query = {
        .depth = param_int(rq, "depth"), .width = rq->limit, .cancelled = rq->who.cancelled};
    cg_status status = param_symbol(rq, "symbol", &query.centre);
    if (status != CG_OK || !query.centre.file)
        return status;
    neighbourhood found = {0};
    neighbourhood_of(rq->graph, &query, &found);
    write_subject(rq, query.centre);
    jw_array(rq->out, "nodes");
    vec_each(near, &found.nodes)
        write_node(rq, near);
    jw_end_array(rq->out);
    jw_array(rq->out, "edges");
    vec_each(link, &found.links)
        write_edge(rq, link);
    jw_end_array(rq->out);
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
    if (show_ambiguous(out, result))
        return;
    json_object *nodes = member(result, "nodes");
    show_subject(out, result);
    if (!item_count(member(result, "edges")))
        page_write(out, STYLE_PLAIN, "Nothing is known to depend on it, or to be called by it.\n");
    each_item(edge, member(result, "edges")) {
        page_cell(out, STYLE_NAME, "%s", name_of_end(nodes, edge, "from"));
        show_cell(out, STYLE_FAINT, edge, "{use}");
        page_cell(out, STYLE_NAME, "%s", name_of_end(nodes, edge, "to"));
        show_cell(out, STYLE_PLACE, edge, "{path}:{line}");
        page_end_row(out);
    }
    each_item(near, nodes) {
        show(out, STYLE_FAINT, near, "{qualifiedName} has {?moreDependents more dependent}.\n");
        show(out, STYLE_FAINT, near, "{qualifiedName} has {?moreCallees more callee}.\n");
    }
    show_gaps(out, result);
}

METHOD(neighbourhood, NEEDS_GRAPH, run, render);
