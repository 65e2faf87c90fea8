/* reach.c: what an impact reaches, written and shown. */
#include "api/reach.h"

#include "analysis/structure/roles.h"
#include "api/symbols.h"

enum {
    MAX_DEPENDENT_FILES = 10
};

void write_dependent(request *rq, const dependent *found)
{
    const ref *edge = found->edge.ref;
    jw_object(rq->out, NULL);
    write_symbol(rq, "symbol", found->symbol);
    jw_int(rq->out, "distance", found->distance);
    write_symbol(rq, "on", found->on);
    jw_string(rq->out, "use", found->dispatch ? "dispatch" : ref_kind_name(edge->kind));
    write_place(rq, found->edge.file,
                ref_span(graph_facts(rq->graph, found->edge.file), edge).start);
    jw_string(rq->out, "confidence", confidence_name(found->confidence));
    jw_end_object(rq->out);
}

static void write_marked(request *rq, const char *key, const impact *found, bool wants_tests)
{
    window part = write_list(rq, key, wants_tests ? found->tests : found->entries);
    uint32_t index = 0;
    vec_each(each, &found->dependents) {
        if (!(wants_tests ? each->is_test : each->is_entry))
            continue;
        if (window_holds(part, index++))
            write_dependent(rq, each);
    }
    write_list_end(rq);
}

void write_reached(request *rq, const impact *found)
{
    write_marked(rq, "tests", found, true);
    write_marked(rq, "entryPoints", found, false);
    window part = write_list(rq, "routes", found->routes.len);
    for (uint32_t i = part.start; i < part.end; i++) {
        const route *served = found->routes.items[i].route;
        jw_object(rq->out, NULL);
        jw_string(rq->out, "method", served->method);
        jw_string(rq->out, "route", served->path);
        write_place(rq, served->file, served->at);
        jw_int(rq->out, "distance", found->routes.items[i].distance);
        jw_end_object(rq->out);
    }
    write_list_end(rq);
}

void write_dependent_files(request *rq, file_id file)
{
    impact found = {0};
    impact_of(rq->graph, &(symbol){file, 0}, 1, 1, rq->client->cancelled, &found);
    uint32_t total = 0;
    jw_object(rq->out, "dependents");
    jw_array(rq->out, "files");
    for (int wants_tests = false; wants_tests <= true; wants_tests++) {
        file_id last = file;
        vec_each(each, &found.dependents) {
            file_id user = each->symbol.file;
            if (user == last || user == file || file_is_test(rq->graph, user) != wants_tests)
                continue;
            last = user;
            if (total++ < MAX_DEPENDENT_FILES)
                jw_string(rq->out, NULL, graph_path(rq->graph, user));
        }
    }
    jw_end_array(rq->out);
    jw_int(rq->out, "total", total);
    jw_end_object(rq->out);
    impact_free(&found);
}

/* A module is shown by the place of its use, which its name would only repeat. */
static void show_marked(page *out, json_object *list, const char *title)
{
    if (member_int(list, "total"))
        page_heading(out, "%s (%d)", title, member_int(list, "total"));
    each_item(found, member(list, "items")) {
        json_object *user = member(found, "symbol");
        bool is_module = strcmp(member_text(user, "kind"), "module") == 0;
        page_cell(out, STYLE_NUMBER, "%d", member_int(found, "distance"));
        show_place_cell(out, is_module ? found : user);
        page_cell(out, STYLE_NAME, "%s", is_module ? "" : member_text(user, "qualifiedName"));
        page_end_row(out);
    }
    show_window(out, list, "items");
}

void show_reached(page *out, json_object *result)
{
    show_marked(out, member(result, "entryPoints"), "Entry points");
    json_object *routes = member(result, "routes");
    if (member_int(routes, "total"))
        page_heading(out, "Routes (%d)", member_int(routes, "total"));
    each_item(served, member(routes, "items")) {
        page_cell(out, STYLE_NUMBER, "%d", member_int(served, "distance"));
        show_place_cell(out, served);
        page_cell(out, STYLE_NAME, "%s %s", member_text(served, "method"),
                  member_text(served, "route"));
        page_end_row(out);
    }
    show_window(out, routes, "items");
    show_marked(out, member(result, "tests"), "Tests");
}

void show_dependent_files(page *out, json_object *result)
{
    json_object *dependents = member(result, "dependents");
    int total = member_int(dependents, "total");
    if (dependents)
        page_heading(out, "Used by %d other file%s", total, plural(total));
    each_item(path, member(dependents, "files"))
        page_write(out, STYLE_PLACE, "  %s\n", json_object_get_string(path));
    show_more(out, total, member(dependents, "files"));
}
