/* explain.c: the method explain. */
#include "analysis/navigate/present.h"
#include "api/findings.h"
#include "api/methods/workflow.h"
#include "api/reach.h"
#include "api/sites.h"
#include "api/subject.h"
#include "api/symbols.h"
#include "base/map.h"

enum {
    MAX_SOURCE_LINES = 80,
    TEST_DEPTH = 4,
};

/* Keeps the first call of each caller, or callee, as callers and callees give the rest. */
static void write_neighbours(request *rq, symbol s, call_end end)
{
    call_set calls = {0};
    (end == END_CALLER ? calls_to : calls_from)(rq->graph, s, &calls);
    map seen = {0};
    uint32_t kept = 0;
    vec_each(site, &calls.sites)
        if (map_add(&seen,
                    symbol_number(end == END_CALLER ? call_site_caller(site) : site->callee)))
            calls.sites.items[kept++] = *site;
    calls.sites.len = kept;
    put_tests_last(rq->graph, &calls.sites);
    write_site_list(rq, end == END_CALLER ? "callers" : "callees", &calls.sites, end);
    map_free(&seen);
    call_set_free(&calls);
}

/* These would drown a whole file's warnings, so only an answer about one symbol has them. */
static void write_lesser_risks(request *rq, symbol s, const profile *known, const impact *reach)
{
    arena *pool = &rq->pool;
    if (known->base.file) {
        strbuf base = {0};
        present_qualified_name(&base, rq->graph, known->base);
        write_risk(rq, s, "overrides",
                   arena_format(pool, "must keep to the signature of %s", strbuf_text(&base)));
        strbuf_free(&base);
    }
    if (known->unresolved || known->as_value)
        write_risk(rq, s, "dynamicUse",
                   arena_format(pool,
                                "may have other callers: %u unresolved call%s of its name, and %u "
                                "use%s as a value",
                                known->unresolved, plural(known->unresolved), known->as_value,
                                plural(known->as_value)));
    if (!reach->tests && !symbol_is_test_code(rq->graph, s))
        write_risk(rq, s, "untested",
                   arena_format(pool, "is reached by no test within %d steps", TEST_DEPTH));
}

static cg_status run(request *rq)
{
    symbol s;
    profile known;
    cg_status status = param_symbol(rq, "symbol", &s);
    if (status != CG_OK || !s.file)
        return status;
    usage *verdicts = usage_new(rq->graph, rq->view, rq->client->cancelled);
    bool is_known = profile_of(rq->graph, verdicts, s, rq->client->cancelled, &known);
    usage_free(verdicts);
    if (!is_known)
        return CG_OK;
    impact reach = {0};
    impact_of(rq->graph, &s, 1, TEST_DEPTH, rq->client->cancelled, &reach);

    write_subject(rq, s);
    window lines = subject_lines(rq->graph, s);
    write_source(rq, "source", s.file, lines.start, MIN(lines.end, lines.start + MAX_SOURCE_LINES));
    jw_object(rq->out, "metrics");
    write_metrics_members(rq, s, &known);
    jw_end_object(rq->out);
    write_neighbours(rq, s, END_CALLER);
    write_neighbours(rq, s, END_CALLEE);
    write_reached(rq, &reach);
    jw_array(rq->out, "risks");
    write_risks(rq, s, &known);
    write_lesser_risks(rq, s, &known, &reach);
    jw_end_array(rq->out);
    write_findings_within(rq, s);
    write_gaps(rq);
    write_workflow(rq, TRACE_IF_READY);
    impact_free(&reach);
    return CG_OK;
}

static void show_metrics(page *out, json_object *metrics)
{
    strbuf marks = {0};
    add_marks(&marks, metrics);
    page_write(out, STYLE_PLAIN, "%d line%s, ", member_int(metrics, "lines"),
               plural(member_int(metrics, "lines")));
    if (member(metrics, "cyclomatic"))
        page_write(out, STYLE_PLAIN, "cyclomatic %d, cognitive %d, nesting %d, ",
                   member_int(metrics, "cyclomatic"), member_int(metrics, "cognitive"),
                   member_int(metrics, "nesting"));
    page_write(out, STYLE_PLAIN, "fan-in %d, fan-out %d%s%s\n\n", member_int(metrics, "fanIn"),
               member_int(metrics, "fanOut"), marks.len ? "; " : "", strbuf_text(&marks));
    strbuf_free(&marks);
}

static void show_neighbours(page *out, json_object *list, call_end end)
{
    if (member_int(list, "total"))
        page_heading(out, "%s (%d)", end == END_CALLER ? "Callers" : "Callees",
                     member_int(list, "total"));
    each_item(site, member(list, "items")) {
        show_place_cell(out, end == END_CALLER ? site : member(site, "symbol"));
        page_cell(out, STYLE_NAME, "%s", member_text(member(site, "symbol"), "qualifiedName"));
        page_end_row(out);
    }
    show_window(out, list, "items");
}

static void render(page *out, json_object *result)
{
    if (show_ambiguous(out, result))
        return;
    json_object *code = member(result, "source");
    show_subject(out, result);
    show_metrics(out, member(result, "metrics"));
    show_source(out, code);
    int next = member_int(code, "firstLine") + item_count(member(code, "lines")),
        last = member_int(member(result, "symbol"), "endLine");
    if (next <= last)
        page_write(out, STYLE_FAINT, "It goes on to line %d; node gives the rest at offset %d.\n",
                   last, next);
    if (item_count(member(result, "risks")))
        page_heading(out, "Risks");
    each_item(risk, member(result, "risks")) {
        page_cell(out, STYLE_WARNING, "It %s.", member_text(risk, "message"));
        page_end_row(out);
    }
    show_findings_within(out, result);
    show_neighbours(out, member(result, "callers"), END_CALLER);
    show_neighbours(out, member(result, "callees"), END_CALLEE);
    show_reached(out, result);
    show_gaps(out, result);
    show_workflow(out, result);
}

METHOD(explain, NEEDS_GRAPH, run, render);
