
#include "api/methods/methods.h"

/* Returns the number of the routes that are declared in `files`. `page_of` is param_window() or
 * write_window(). `table` is NULL after a cancellation. */
static uint32_t write_routes(request *rq, const route_table *table, const u32_vec *files,
                             window (*page_of)(request *, uint32_t))
{
    blind_spots_add_routes(&rq->unseen, table);
    map wanted = {0};
    vec_each(file, files)
        map_add(&wanted, *file);
    VEC(route) chosen = {0};
    for (uint32_t i = 0; table && i < table->routes.len; i++)
        if (map_get(&wanted, table->routes.items[i].file))
            pool_push(&rq->pool, &chosen, table->routes.items[i]);
    map_free(&wanted);

    write_each_in(served, rq->out, "routes", &chosen, page_of(rq, chosen.len)) {
        jw_string(rq->out, "method", served->method);
        jw_string(rq->out, "route", served->path);
        jw_string(rq->out, "framework", served->framework);
        write_place(rq, served->file, served->at);
        if (served->handler.file && graph_decl(rq->graph, served->handler)->name)
            write_symbol(rq, "handler", served->handler);
        write_each(index, rq->out, "clients", &served->clients) {
            const client_call *call = &table->calls.items[*index];
            jw_string(rq->out, "library", call->library);
            jw_string(rq->out, "url", call->url);
            write_place(rq, call->caller.file, call->at);
        }
    }
    return chosen.len;
}

void write_top_routes(request *rq, const u32_vec *files)
{
    const route_table *table = routes_of(rq->graph, rq->who.cancelled);
    jw_int(rq->out, "routeCount", write_routes(rq, table, files, param_window));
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
    const route_table *table = routes_of(rq->graph, rq->who.cancelled);
    uint32_t chosen = write_routes(rq, table, files, write_window);
    jw_int(rq->out, "elsewhere", table ? table->routes.len - chosen : 0);
    jw_int(rq->out, "capped", table ? table->capped : 0);
    write_gaps(rq);
    write_blind_spots(rq, rq->scope, BLIND_ALL);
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

METHOD_VIA(routes, NEEDS_GRAPH, run_on_own_files, write_all_routes, render_routes);
