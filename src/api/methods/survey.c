/* survey.c: the methods hotspots and routes. */
#include "api/methods/survey.h"
#include "api/blind_spots.h"

#include "analysis/navigate/calls.h"
#include "analysis/navigate/present.h"
#include "analysis/structure/roles.h"
#include "analysis/web/routes.h"
#include "base/map.h"
#include "base/path.h"

static void write_hotspots(request *rq, const hotspot_vec *all, window shown)
{
    jw_array(rq->out, "hotspots");
    for (uint32_t i = shown.start; i < MIN(shown.end, all->len) && !request_is_cancelled(rq); i++) {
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

void write_entry_points(request *rq, const u32_vec *files)
{
    window shown = param_window(rq, UINT32_MAX);
    uint32_t count = 0;
    jw_array(rq->out, "entryPoints");
    vec_each(file, files)
        for (symbol s = {*file, 0}; s.decl < graph_facts(rq->graph, *file)->decl_count; s.decl++)
            if (symbol_is_entry(rq->graph, s) && window_holds(shown, count++))
                write_symbol(rq, NULL, s);
    jw_end_array(rq->out);
    jw_int(rq->out, "entryPointCount", count);
}

static void write_route(request *rq, const route_table *table, uint32_t index)
{
    const route *served = &table->routes.items[index];
    jw_object(rq->out, NULL);
    jw_string(rq->out, "method", served->method);
    jw_string(rq->out, "route", served->path);
    jw_string(rq->out, "framework", served->framework);
    write_place(rq, served->file, served->at);
    if (served->handler.file && graph_decl(rq->graph, served->handler)->name)
        write_symbol(rq, "handler", served->handler);
    jw_array(rq->out, "clients");
    vec_each(each, &served->clients) {
        const client_call *call = &table->calls.items[*each];
        jw_object(rq->out, NULL);
        jw_string(rq->out, "library", call->library);
        jw_string(rq->out, "url", call->url);
        write_place(rq, call->caller.file, call->at);
        jw_end_object(rq->out);
    }
    jw_end_array(rq->out);
    jw_end_object(rq->out);
}

/* Appends the indexes of the routes that are declared in the files. */
static const route_table *select_routes(request *rq, const u32_vec *files, u32_vec *out)
{
    const route_table *table = routes_of(rq->graph, rq->client->cancelled);
    blind_spots_add_routes(&rq->unseen, table);
    map wanted = {0};
    vec_each(file, files)
        map_add(&wanted, *file);
    for (uint32_t i = 0; table && i < table->routes.len; i++)
        if (map_get(&wanted, table->routes.items[i].file))
            vec_push(out, i);
    map_free(&wanted);
    return table;
}

static void write_routes(request *rq, const route_table *table, const u32_vec *chosen, window shown)
{
    jw_array(rq->out, "routes");
    for (uint32_t i = shown.start; i < MIN(shown.end, chosen->len); i++)
        write_route(rq, table, chosen->items[i]);
    jw_end_array(rq->out);
}

void write_top_routes(request *rq, const u32_vec *files)
{
    u32_vec chosen = {0};
    const route_table *table = select_routes(rq, files, &chosen);
    write_routes(rq, table, &chosen, param_window(rq, chosen.len));
    jw_int(rq->out, "routeCount", chosen.len);
    vec_free(&chosen);
}

static void show_hotspots(page *out, json_object *hotspots)
{
    if (item_count(hotspots))
        page_heading(out, "Hotspots (cognitive, cyclomatic, callers)");
    each_item(function, hotspots) {
        page_cell(out, STYLE_NUMBER, "%d", member_int(function, "cognitive"));
        page_cell(out, STYLE_NUMBER, "%d", member_int(function, "cyclomatic"));
        page_cell(out, STYLE_NUMBER, "%d", member_int(function, "callers"));
        show_symbol_cells(out, function);
        page_end_row(out);
    }
}

static void show_routes(page *out, json_object *routes, int total)
{
    if (total)
        page_heading(out, "Routes (%d)", total);
    each_item(served, routes) {
        json_object *handler = member(served, "handler");
        page_cell(out, STYLE_PLAIN, "%s", member_text(served, "method"));
        page_cell(out, STYLE_PLAIN, "%s", member_text(served, "route"));
        page_cell(out, STYLE_NAME, "%s", handler ? member_text(handler, "qualifiedName") : "-");
        show_place_cell(out, served);
        page_end_row(out);
        each_item(client, member(served, "clients")) {
            page_cell(out, STYLE_PLAIN, "%s", "");
            page_cell(out, STYLE_FAINT, "  called by");
            page_cell(out, STYLE_FAINT, "%s", member_text(client, "library"));
            show_place_cell(out, client);
            page_end_row(out);
        }
    }
}

void show_survey(page *out, json_object *result)
{
    show_hotspots(out, member(result, "hotspots"));
    if (member_int(result, "entryPointCount"))
        page_heading(out, "Entry points (%d)", member_int(result, "entryPointCount"));
    each_item(entry, member(result, "entryPoints")) {
        show_symbol_cells(out, entry);
        page_end_row(out);
    }
    show_routes(out, member(result, "routes"), member_int(result, "routeCount"));
}

cg_status run_on_files(request *rq, void (*write)(request *rq, const u32_vec *files))
{
    const char *scope;
    cg_status status = param_scope(rq, "path", &scope);
    if (status != CG_OK)
        return status;
    u32_vec files = {0};
    own_files(rq->view, scope, &files);
    write(rq, &files);
    write_gaps(rq);
    vec_free(&files);
    return request_is_cancelled(rq) ? cg_fail(rq->err, CG_ECANCELLED, "cancelled") : CG_OK;
}

static void show_end(page *out, json_object *result, const char *key, const char *if_none)
{
    if (!member_int(result, "total"))
        page_write(out, STYLE_PLAIN, "%s\n", if_none);
    show_window(out, result, key);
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
    return run_on_files(rq, write_all_hotspots);
}

static void render_hotspots(page *out, json_object *result)
{
    show_hotspots(out, member(result, "hotspots"));
    show_end(out, result, "hotspots", "No function branches.");
    show_gaps(out, result);
}

METHOD(hotspots, NEEDS_GRAPH, run_hotspots, render_hotspots);

static void write_all_routes(request *rq, const u32_vec *files)
{
    u32_vec chosen = {0};
    const route_table *table = select_routes(rq, files, &chosen);
    write_routes(rq, table, &chosen, write_window(rq, chosen.len));
    jw_int(rq->out, "elsewhere", table ? table->routes.len - chosen.len : 0);
    jw_int(rq->out, "capped", table ? table->capped : 0);
    vec_free(&chosen);
}

static cg_status run_routes(request *rq)
{
    const char *scope;
    cg_status status = run_on_files(rq, write_all_routes);
    if (status == CG_OK && param_scope(rq, "path", &scope) == CG_OK)
        write_blind_spots(rq, scope, BLIND_ALL);
    return status;
}

static void render_routes(page *out, json_object *result)
{
    show_routes(out, member(result, "routes"), member_int(result, "total"));
    show_end(out, result, "routes", "No routes of a known framework.");
    if (member_int(result, "elsewhere"))
        page_write(out, STYLE_FAINT, "%d more in tests, generated files or other paths.\n",
                   member_int(result, "elsewhere"));
    show_blind_spots(out, result);
}

METHOD(routes, NEEDS_GRAPH, run_routes, render_routes);
