
#include "analysis/web/requests.h"
#include "api/methods/methods.h"

/* Returns the number of the routes that are declared in `files`. `page_of` is param_window() or
 * write_window(). `requests` is NULL after a cancellation. */
static uint32_t write_routes(request *rq, const request_table *requests, const u32_vec *files,
                             window (*page_of)(request *, uint32_t))
{
    const route_table *table = requests ? requests->web : NULL;
    blind_spots_add_routes(&rq->unseen, table);
    map wanted = {0};
    vec_each(file, files)
        map_add(&wanted, *file);
    u32_vec chosen = {0};
    for (uint32_t i = 0; table && i < table->routes.len; i++)
        if (map_get(&wanted, table->routes.items[i].file))
            pool_push(&rq->pool, &chosen, i);
    map_free(&wanted);

    write_each_in(number, rq->out, "routes", &chosen, page_of(rq, chosen.len)) {
        const route *served = &table->routes.items[*number];
        jw_string(rq->out, "kind", route_kind_name(served->kind));
        jw_string(rq->out, "method", served->method);
        jw_string(rq->out, "route", served->path);
        jw_string(rq->out, "framework", served->framework->name);
        write_place(rq, served->file, served->at);
        if (served->handler.file && graph_decl(rq->graph, served->handler)->name)
            write_symbol(rq, "handler", served->handler);
        write_each(index, rq->out, "clients", &requests->clients[*number]) {
            const client_call *call = &requests->calls.items[*index];
            jw_string(rq->out, "library", call->library);
            jw_string(rq->out, "url", call->url);
            write_place(rq, call->caller.file, call->at);
        }
    }
    return chosen.len;
}

void write_top_routes(request *rq, const u32_vec *files)
{
    const request_table *requests = requests_of(rq->graph, rq->who.cancelled);
    jw_int(rq->out, "routeCount", write_routes(rq, requests, files, param_window));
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
    const request_table *requests = requests_of(rq->graph, rq->who.cancelled);
    const route_table *table = requests ? requests->web : NULL;
    uint32_t chosen = write_routes(rq, requests, files, write_window);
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

/* Ignoring a bad row of a framework's file would hide routes, so the method refuses to run. */
static cg_status run(request *rq)
{
    cg_status status = request_check_frameworks(rq);
    return status == CG_OK ? run_on_own_files(rq, write_all_routes) : status;
}

METHOD(routes, NEEDS_GRAPH, run, render_routes);
