#include "api/methods/methods.h"

/* Writes one page of hotspots; returns the total. `page_of` is param_window() or write_window(). */
static uint32_t write_hotspots(request *rq, const u32_vec *files,
                               window (*page_of)(request *, uint32_t))
{
    hotspot_vec all = {0};
    hotspots_find(rq->graph, files, &all);
    write_each_in(each, rq->out, "hotspots", &all, page_of(rq, all.len)) {
        symbol s = each->function;
        call_set callers = {0};
        if (decl_is_symbol(graph_decl(rq->graph, s)) && !must_stop(rq->who.cancelled))
            linked_calls_to(rq->graph, s, &callers);
        write_symbol_members(rq, s);
        jw_int(rq->out, "cyclomatic", each->detail->cyclomatic);
        jw_int(rq->out, "cognitive", each->detail->cognitive);
        jw_int(rq->out, "lines", decl_line_count(graph_facts(rq->graph, s.file), s.decl));
        jw_int(rq->out, "callers", callers.symbols);
        call_set_free(&callers);
    }
    free(all.items);
    return all.len;
}

void write_top_hotspots(request *rq, const u32_vec *files)
{
    jw_int(rq->out, "hotspotCount", write_hotspots(rq, files, param_window));
}

static void write_all_hotspots(request *rq, const u32_vec *files)
{
    write_hotspots(rq, files, write_window);
    write_gaps(rq);
}

void show_hotspots(page *out, json_object *hotspots)
{
    if (item_count(hotspots))
        page_heading(out, "Hotspots (cognitive, cyclomatic, callers)");
    show_table(out, hotspots, {STYLE_NUMBER, "{cognitive}"}, {STYLE_NUMBER, "{cyclomatic}"},
               {STYLE_NUMBER, "{callers}"}, NAME_COLUMN, PLACE_COLUMN);
}

static void render_hotspots(page *out, json_object *result)
{
    show_hotspots(out, member(result, "hotspots"));
    if (!member_int(result, "total"))
        page_write(out, STYLE_PLAIN, "No function branches.\n");
    show_window(out, result, "hotspots");
    show_gaps(out, result);
}

METHOD_VIA(hotspots, NEEDS_GRAPH, run_on_own_files, write_all_hotspots, render_hotspots);
