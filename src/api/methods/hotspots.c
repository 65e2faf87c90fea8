/* hotspots.c: the method hotspots. */
#include "analysis/navigate/calls.h"
#include "api/methods/project_lists.h"

static void write_hotspots(request *rq, const hotspot_vec *all, window shown)
{
    jw_array(rq->out, "hotspots");
    for (uint32_t i = shown.start; i < MIN(shown.end, all->len) && !is_cancelled(&rq->who); i++) {
        symbol s = all->items[i].function;
        call_set callers = {0};
        if (decl_is_symbol(graph_decl(rq->graph, s)))
            calls_to(rq->graph, s, &callers);
        jw_object(rq->out, NULL);
        write_symbol_members(rq, s);
        jw_int(rq->out, "cyclomatic", all->items[i].detail->cyclomatic);
        jw_int(rq->out, "cognitive", all->items[i].detail->cognitive);
        jw_int(rq->out, "lines", decl_line_count(graph_facts(rq->graph, s.file), s.decl));
        jw_int(rq->out, "callers", callers.symbols);
        jw_end_object(rq->out);
        call_set_free(&callers);
    }
    jw_end_array(rq->out);
}

void write_top_hotspots(request *rq, const u32_vec *files)
{
    hotspot_vec all = {0};
    hotspots_find(rq->graph, files, &all);
    write_hotspots(rq, &all, param_window(rq, all.len));
    jw_int(rq->out, "hotspotCount", all.len);
    vec_free(&all);
}

static void write_all_hotspots(request *rq, const u32_vec *files)
{
    hotspot_vec all = {0};
    hotspots_find(rq->graph, files, &all);
    write_hotspots(rq, &all, write_window(rq, all.len));
    vec_free(&all);
}

static cg_status run_hotspots(request *rq)
{
    return run_on_own_files(rq, write_all_hotspots);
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

METHOD(hotspots, NEEDS_GRAPH, run_hotspots, render_hotspots);
