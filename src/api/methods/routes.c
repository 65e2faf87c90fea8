/* routes.c: the method routes. */
#include "analysis/web/routes.h"

#include "api/blind_spots.h"
#include "api/methods/project_lists.h"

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
    const route_table *table = routes_of(rq->graph, rq->who.cancelled);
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

void show_routes(page *out, json_object *routes, int total)
{
    if (total)
        page_heading(out, "Routes (%d)", total);
    each_item(served, routes) {
        show_row(out, served, {STYLE_PLAIN, "{method}"}, {STYLE_PLAIN, "{route}"},
                 {STYLE_NAME, member(served, "handler") ? "{handler.qualifiedName}" : "-"},
                 PLACE_COLUMN);
        show_table(out, member(served, "clients"), {STYLE_PLAIN, ""}, {STYLE_FAINT, "  called by"},
                   {STYLE_FAINT, "{library}"}, PLACE_COLUMN);
    }
}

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
    cg_status status = run_on_own_files(rq, write_all_routes);
    if (status == CG_OK && param_scope(rq, "path", &scope) == CG_OK)
        write_blind_spots(rq, scope, BLIND_ALL);
    return status;
}

static void render_routes(page *out, json_object *result)
{
    show_routes(out, member(result, "routes"), member_int(result, "total"));
    if (!member_int(result, "total"))
        page_write(out, STYLE_PLAIN, "No routes of a known framework.\n");
    show_window(out, result, "routes");
    show(out, STYLE_FAINT, result, "{?elsewhere} more in tests, generated files or other paths.\n");
    show_blind_spots(out, result);
}

METHOD(routes, NEEDS_GRAPH, run_routes, render_routes);
