#include "api/results.h"

/* The project's own code comes first, then the code that serves tests. */
static void write_dependents(request *rq, const impact *found)
{
    window part = write_window(rq, found->dependents.len - found->tests);
    uint32_t index = 0;
    in_array(rq->out, "dependents")
        for (int serves_tests = false; serves_tests <= true; serves_tests++)
            vec_each(each, &found->dependents)
                if (!each->is_test && each->is_test_code == serves_tests &&
                    window_holds(part, index++))
                    write_dependent(rq, each);
}

static void write_counts(request *rq, symbol s, const impact *found)
{
    u32_vec counts = {0};
    vec_each(each, &found->dependents) {
        if (!counts.len || each->distance > counts.len)
            vec_push(&counts, 0);
        vec_last(&counts)++;
    }
    in_array(rq->out, "byDistance")
        vec_each(count, &counts)
            jw_int(rq->out, NULL, *count);
    vec_free(&counts);

    call_set calls = {0};
    linked_calls_to(rq->graph, s, &calls);
    jw_int(rq->out, "unresolved", calls.unresolved);
    jw_int(rq->out, "files", found->files);
    jw_bool(rq->out, "goesDeeper", found->goes_deeper);
    call_set_free(&calls);
}

static cg_status write_impact(request *rq, symbol s)
{
    impact found = {0};
    impact_of(rq->graph, &s, 1, param_int(rq, "depth"), rq->who.cancelled, &found);
    jw_int(rq->out, "depth", param_int(rq, "depth"));
    write_counts(rq, s, &found);
    write_dependents(rq, &found);
    write_reached(rq, s, &found);
    write_mentions_of(rq, s);
    write_gaps(rq);
    impact_free(&found);
    return CG_OK;
}

static void show_summary(page *out, json_object *result)
{
    int all = 0;
    each_item(count, member(result, "byDistance"))
        all += json_object_get_int(count);
    if (all) {
        page_write(out, STYLE_PLAIN, "%d dependent%s", all, plural(all));
        show(out, STYLE_PLAIN, result, " in {files file}; by distance:");
    } else {
        page_write(out, STYLE_PLAIN, "Nothing is known to depend on it");
    }
    each_item(count, member(result, "byDistance"))
        page_write(out, STYLE_PLAIN, "%s %d", count_index > 1 ? "," : "",
                   json_object_get_int(count));
    show(out, STYLE_PLAIN, result, "{if goesDeeper}, and more past depth {depth}");
    show(out, STYLE_PLAIN, member(result, "tests"), "{if total}; {total test} to run");
    if (member_int(result, "unresolved") || !all)
        show(out, STYLE_PLAIN, result, "; {unresolved unresolved call} of that name");
    show_mention_count(out, result);
    page_write(out, STYLE_PLAIN, "\n");
}

static void render(page *out, json_object *result)
{
    show_subject(out, result);
    show_summary(out, result);
    each_item(found, member(result, "dependents")) {
        bool is_module = member_is(member(found, "symbol"), "kind", "module");
        bool is_inferred = member_is(found, "confidence", "inferred");
        show_row(out, found, {STYLE_NUMBER, "{distance}"}, PLACE_COLUMN,
                 {STYLE_NAME, is_module ? "(top level)" : "{symbol.qualifiedName}"},
                 {STYLE_FAINT, member(found, "via") ? "{use} {on.name}, via {via}"
                               : is_inferred        ? "{use} {on.name}, inferred"
                                                    : "{use} {on.name}"});
    }
    show_window(out, result, "dependents");
    show_reached(out, result);
    show_gaps(out, result);
    show_mentions_of(out, result);
}

METHOD_VIA(impact, NEEDS_GRAPH, run_on_symbol, write_impact, render);
