/* impact.c: the method impact. */
#include "analysis/navigate/calls.h"
#include "api/mentions.h"
#include "api/reach.h"
#include "api/subject.h"
#include "api/symbols.h"

/* The project's own code comes first, then the code that serves tests. */
static void write_dependents(request *rq, const impact *found)
{
    window part = write_window(rq, found->dependents.len - found->tests);
    uint32_t index = 0;
    jw_array(rq->out, "dependents");
    for (int serves_tests = false; serves_tests <= true; serves_tests++) {
        vec_each(each, &found->dependents) {
            if (each->is_test || each->is_test_code != serves_tests)
                continue;
            if (window_holds(part, index++))
                write_dependent(rq, each);
        }
    }
    jw_end_array(rq->out);
}

static void write_counts(request *rq, symbol s, const impact *found)
{
    u32_vec counts = {0};
    vec_each(each, &found->dependents) {
        if (!counts.len || each->distance > counts.len)
            vec_push(&counts, 0);
        vec_last(&counts)++;
    }
    jw_array(rq->out, "byDistance");
    vec_each(count, &counts)
        jw_int(rq->out, NULL, *count);
    jw_end_array(rq->out);
    vec_free(&counts);

    call_set calls = {0};
    calls_to(rq->graph, s, &calls);
    jw_int(rq->out, "unresolved", calls.unresolved);
    jw_int(rq->out, "files", found->files);
    jw_bool(rq->out, "goesDeeper", found->goes_deeper);
    call_set_free(&calls);
}

static cg_status run(request *rq)
{
    symbol s;
    cg_status status = param_symbol(rq, "symbol", &s);
    if (status != CG_OK || !s.file)
        return status;
    impact found = {0};
    impact_of(rq->graph, &s, 1, member_int(rq->params, "depth"), rq->client->cancelled, &found);
    write_subject(rq, s);
    jw_int(rq->out, "depth", member_int(rq->params, "depth"));
    write_counts(rq, s, &found);
    write_dependents(rq, &found);
    write_reached(rq, &found);
    write_mentions_of(rq, s);
    write_gaps(rq);
    impact_free(&found);
    return CG_OK;
}

static void show_summary(page *out, json_object *result)
{
    int tests = member_int(member(result, "tests"), "total"), files = member_int(result, "files"),
        all = member_int(result, "total") + tests, unresolved = member_int(result, "unresolved");
    if (all)
        page_write(out, STYLE_PLAIN,
                   "%d dependent%s in %d file%s, %d of them tests; by distance:", all, plural(all),
                   files, plural(files), tests);
    else
        page_write(out, STYLE_PLAIN, "Nothing is known to depend on it");
    each_item(count, member(result, "byDistance"))
        page_write(out, STYLE_PLAIN, "%s %d", count_index > 1 ? "," : "",
                   json_object_get_int(count));
    if (member_bool(result, "goesDeeper"))
        page_write(out, STYLE_PLAIN, ", and more past depth %d", member_int(result, "depth"));
    if (unresolved || !all)
        page_write(out, STYLE_PLAIN, "; %d unresolved call%s of that name", unresolved,
                   plural(unresolved));
    show_mention_count(out, result);
    page_write(out, STYLE_PLAIN, "\n");
}

static void show_dependent(page *out, json_object *found)
{
    json_object *user = member(found, "symbol");
    bool is_module = strcmp(member_text(user, "kind"), "module") == 0,
         is_inferred = strcmp(member_text(found, "confidence"), "inferred") == 0;
    page_cell(out, STYLE_NUMBER, "%d", member_int(found, "distance"));
    show_place_cell(out, found);
    page_cell(out, STYLE_NAME, "%s",
              is_module ? "(top level)" : member_text(user, "qualifiedName"));
    page_cell(out, STYLE_FAINT, "%s %s%s", member_text(found, "use"),
              member_text(member(found, "on"), "name"), is_inferred ? ", inferred" : "");
    page_end_row(out);
}

static void render(page *out, json_object *result)
{
    if (show_ambiguous(out, result))
        return;
    show_subject(out, result);
    show_summary(out, result);
    each_item(found, member(result, "dependents"))
        show_dependent(out, found);
    show_window(out, result, "dependents");
    show_reached(out, result);
    show_gaps(out, result);
    show_mentions_of(out, result);
}

METHOD(impact, NEEDS_GRAPH, run, render);
