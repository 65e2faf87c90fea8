/* explore.c: codegraph/explore. */
#include "analysis/search/explore.h"

#include "analysis/navigate/present.h"
#include "api/symbols.h"

static void write_explored(request *rq, const explored *item)
{
    uint32_t omitted = item->whole.end - item->whole.first;
    jw_object(rq->out, NULL);
    write_symbol_members(rq, item->symbol);
    jw_bool(rq->out, "bridge", item->is_bridge);
    jw_array(rq->out, "excerpts");
    vec_each(range, &item->shown) {
        write_source(rq, NULL, item->symbol.file, range->first, range->end);
        omitted -= MIN(omitted, range->end - range->first);
    }
    jw_end_array(rq->out);
    jw_int(rq->out, "omittedLines", omitted);
    jw_end_object(rq->out);
}

static void write_name(request *rq, const char *key, symbol s)
{
    strbuf name = {0};
    present_qualified_name(&name, rq->graph, s);
    jw_slice(rq->out, key, strbuf_slice(&name));
    strbuf_free(&name);
}

static void write_call(request *rq, const call_site *site)
{
    const facts *file = graph_facts(rq->graph, site->use.file);
    jw_object(rq->out, NULL);
    write_name(rq, "from", call_site_caller(site));
    write_name(rq, "to", site->callee);
    write_place(rq, site->use.file, ref_span(file, site->use.ref).start);
    jw_string(rq->out, "confidence", confidence_name(site->confidence));
    jw_bool(rq->out, "dispatch", site->dispatch);
    jw_end_object(rq->out);
}

static cg_status run(request *rq)
{
    slice question = slice_of(member_text(rq->params, "query"));
    exploration found = {0};
    explore(rq->view, question, member_int(rq->params, "maxFiles"), rq->client->cancelled, &found);
    jw_slice(rq->out, "query", question);
    jw_int(rq->out, "matches", found.matches);
    jw_array(rq->out, "symbols");
    vec_each(item, &found.symbols)
        write_explored(rq, item);
    jw_end_array(rq->out);
    jw_array(rq->out, "calls");
    vec_each(site, &found.calls)
        write_call(rq, site);
    jw_end_array(rq->out);
    jw_array(rq->out, "others");
    vec_each(other, &found.others)
        write_symbol(rq, NULL, *other);
    jw_end_array(rq->out);
    write_gaps(rq);
    exploration_free(&found);
    return CG_OK;
}

static void show_calls(page *out, json_object *calls)
{
    if (item_count(calls))
        page_heading(out, "Calls between them");
    each_item(call, calls) {
        page_cell(out, STYLE_NAME, "%s", member_text(call, "from"));
        page_cell(out, STYLE_NAME, "-> %s", member_text(call, "to"));
        show_place_cell(out, call);
        page_cell(out, STYLE_FAINT, "%s%s", member_text(call, "confidence"),
                  member_bool(call, "dispatch") ? ", by dispatch" : "");
        page_end_row(out);
    }
}

static void show_explored(page *out, json_object *item)
{
    int omitted = member_int(item, "omittedLines");
    page_heading(out, "%s  %s:%d  %s%s", member_text(item, "qualifiedName"),
                 member_text(item, "path"), member_int(item, "line"), member_text(item, "kind"),
                 member_bool(item, "bridge") ? ", links the others" : "");
    each_item(excerpt, member(item, "excerpts"))
        show_source(out, excerpt);
    if (omitted)
        page_write(out, STYLE_FAINT, "... %d line%s not shown; `node` gives them all\n", omitted,
                   plural(omitted));
}

static void render(page *out, json_object *result)
{
    json_object *symbols = member(result, "symbols"), *others = member(result, "others");
    if (item_count(symbols))
        page_heading(out, "%zu symbol%s for %s", item_count(symbols), plural(item_count(symbols)),
                     member_text(result, "query"));
    else
        page_write(out, STYLE_PLAIN, "Nothing matches %s. Try other words.\n",
                   member_text(result, "query"));
    show_calls(out, member(result, "calls"));
    each_item(item, symbols)
        show_explored(out, item);
    if (item_count(others))
        page_heading(out, "Next best of %d matches", member_int(result, "matches"));
    each_item(other, others) {
        show_symbol_cells(out, other);
        page_end_row(out);
    }
    show_gaps(out, result);
}

METHOD(explore, NEEDS_GRAPH, run, render);
