#include "analysis/search/explore.h"

#include "api/results.h"

static cg_status run(request *rq)
{
    search_query query = {slice_of(param_text(rq, "query")), .cancelled = rq->who.cancelled};
    exploration found = {0};
    explore(&rq->who.project->search, rq->view, &query, param_int(rq, "maxFiles"), &found);
    jw_slice(rq->out, "query", query.text);
    jw_int(rq->out, "matches", found.matches);
    write_each(item, rq->out, "symbols", &found.symbols) {
        uint32_t omitted = item->whole.end - item->whole.first;
        write_symbol_members(rq, item->symbol);
        jw_bool(rq->out, "bridge", item->is_bridge);
        in_array(rq->out, "excerpts")
            vec_each(range, &item->shown) {
                write_source(rq, NULL, item->symbol.file, range->first, range->end);
                omitted -= MIN(omitted, range->end - range->first);
            }
        jw_int(rq->out, "omittedLines", omitted);
    }
    write_each(site, rq->out, "calls", &found.calls) {
        jw_string(rq->out, "from", present_full_name(&rq->pool, rq->graph, call_site_caller(site)));
        jw_string(rq->out, "to", present_full_name(&rq->pool, rq->graph, site->callee));
        write_use_place(rq, site->use);
        jw_string(rq->out, "confidence", confidence_name(site->confidence));
        jw_bool(rq->out, "dispatch", site->dispatch);
    }
    in_array(rq->out, "others")
        vec_each(other, &found.others)
            write_symbol(rq, NULL, *other);
    write_gaps(rq);
    exploration_free(&found);
    return CG_OK;
}

static void show_explored(page *out, json_object *item)
{
    page_heading(out, "%s  %s:%d  %s%s", member_text(item, "qualifiedName"),
                 member_text(item, "path"), member_int(item, "line"), member_text(item, "kind"),
                 member_bool(item, "bridge") ? ", links the others" : "");
    each_item(excerpt, member(item, "excerpts"))
        show_source(out, excerpt);
    show(out, STYLE_FAINT, item, "... {?omittedLines line} not shown; `node` gives them all\n");
}

static void render(page *out, json_object *result)
{
    show_heading(out, result, "{?symbols symbol} for {query}");
    if (!item_count(member(result, "symbols")))
        show(out, STYLE_PLAIN, result, "Nothing matches {query}. Try other words.\n");
    show_heading(out, result, "{if calls}Calls between them");
    each_item(call, member(result, "calls"))
        show_row(out, call, {STYLE_NAME, "{from}"}, {STYLE_NAME, "-> {to}"}, PLACE_COLUMN,
                 {STYLE_FAINT,
                  member_bool(call, "dispatch") ? "{confidence}, by dispatch" : "{confidence}"});
    each_item(item, member(result, "symbols"))
        show_explored(out, item);
    show_heading(out, result, "{if others}Next best of {matches} matches");
    show_table(out, member(result, "others"), NAME_COLUMN, PLACE_COLUMN);
    show_gaps(out, result);
}

METHOD(explore, NEEDS_GRAPH, run, render);
