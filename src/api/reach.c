/* reach.c: what an impact reaches. */
#include "analysis/tests/selection.h"
#include "api/results.h"

enum {
    MAX_DEPENDENT_FILES = 10
};

void write_dependent(request *rq, const dependent *found)
{
    jw_object(rq->out, NULL);
    write_symbol(rq, "symbol", found->symbol);
    jw_int(rq->out, "distance", found->distance);
    write_symbol(rq, "on", found->on);
    jw_string(rq->out, "use", found->dispatch ? "dispatch" : ref_kind_name(found->edge.ref->kind));
    if (found->via)
        jw_string(rq->out, "via", ref_via_name(found->via));
    write_use_place(rq, found->edge);
    jw_string(rq->out, "confidence", confidence_name(found->confidence));
    jw_end_object(rq->out);
}

static void write_entries(request *rq, const impact *found)
{
    window part = write_window(rq, found->entries);
    uint32_t index = 0;
    in_array(rq->out, "items")
        vec_each(each, &found->dependents)
            if (each->is_entry && window_holds(part, index++))
                write_dependent(rq, each);
}

static void write_test(request *rq, const test_selection *chosen, const chosen_test *test)
{
    test_hop_vec path = {0};
    confidence weakest = test_path(chosen, test, &path);
    write_symbol(rq, "symbol", test->test);
    jw_int(rq->out, "distance", path.len);
    write_symbol(rq, "on", path.items->to);
    jw_string(rq->out, "use", path.items->use);
    write_place(rq, path.items->file, path.items->at);
    jw_string(rq->out, "confidence", confidence_name(weakest));
    vec_free(&path);
}

/* A test that is asked about is no dependent of itself. */
static void write_tests(request *rq, symbol s)
{
    test_subjects changed = {rq->graph};
    test_selection chosen = {0};
    impact_subjects(rq->graph, s, &changed.symbols);
    tests_select(&changed, rq->who.cancelled, &chosen);
    vec_keep(test, &chosen.tests, !test->has_no_path);
    write_page(test, rq, "items", &chosen.tests)
        write_test(rq, &chosen, test);
    test_selection_free(&chosen);
    subjects_free(&changed);
}

void write_reached(request *rq, symbol s, const impact *found)
{
    note_cut_flow(rq, found->lacks_flow);
    in_object(rq->out, "tests")
        write_tests(rq, s);
    in_object(rq->out, "entryPoints")
        write_entries(rq, found);
    in_object(rq->out, "routes")
        write_page(each, rq, "items", &found->routes) {
            jw_string(rq->out, "method", each->route->method);
            jw_string(rq->out, "route", each->route->path);
            write_place(rq, each->route->file, each->route->at);
            jw_int(rq->out, "distance", each->distance);
        }
}

void write_dependent_files(request *rq, file_id file)
{
    impact found = {0};
    direct_impact_of(rq->graph, (symbol){file, 0}, rq->who.cancelled, &found);
    uint32_t total = 0;
    jw_object(rq->out, "dependents");
    in_array(rq->out, "files")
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
    jw_int(rq->out, "total", total);
    jw_end_object(rq->out);
    impact_free(&found);
}

/* A module is shown by the place of its use alone, since its name would repeat the path. */
static void show_marked(page *out, json_object *list, const char *title)
{
    show_list_heading(out, title, list);
    each_item(found, member(list, "items")) {
        if (member_is(member(found, "symbol"), "kind", "module"))
            show_row(out, found, {STYLE_NUMBER, "{distance}"}, PLACE_COLUMN);
        else
            show_row(out, found, {STYLE_NUMBER, "{distance}"},
                     {STYLE_PLACE, "{symbol.path}:{symbol.line}"},
                     {STYLE_NAME, "{symbol.qualifiedName}"});
    }
    show_window(out, list, "items");
}

void show_reached(page *out, json_object *result)
{
    show_marked(out, member(result, "entryPoints"), "Entry points");
    json_object *routes = member(result, "routes");
    show_heading(out, routes, "Routes ({?total})");
    show_table(out, member(routes, "items"), {STYLE_NUMBER, "{distance}"}, PLACE_COLUMN,
               {STYLE_NAME, "{method} {route}"});
    show_window(out, routes, "items");
    show_marked(out, member(result, "tests"), "Tests");
}

void show_dependent_files(page *out, json_object *result)
{
    json_object *dependents = member(result, "dependents");
    if (dependents)
        show_heading(out, dependents, "Used by {total other file}");
    show_each(out, NULL, STYLE_PLACE, member(dependents, "files"), "  {}\n");
    show_more(out, member_int(dependents, "total"), member(dependents, "files"));
}
