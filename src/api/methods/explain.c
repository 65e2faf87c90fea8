#include "api/methods/methods.h"

enum {
    MAX_SOURCE_LINES = 80
};

static cg_status write_explanation(request *rq, symbol s)
{
    explanation known;
    if (!explain(&known, &rq->who, rq->view, s))
        return CG_OK;
    window lines = subject_lines(rq->graph, s);
    write_source(rq, "source", s.file, lines.start, MIN(lines.end, lines.start + MAX_SOURCE_LINES));
    in_object(rq->out, "metrics")
        write_metrics_members(rq, s, &known.profile);
    write_site_list(rq, "callers", &known.callers.sites, END_CALLER);
    write_site_list(rq, "callees", &known.callees.sites, END_CALLEE);
    write_reached(rq, s, &known.reach);
    write_risks(rq, "risks", known.risks);
    write_findings_within(rq, s);
    write_gaps(rq);
    write_workflow(rq, REVIEW_IF_READY);
    explanation_free(&known);
    return CG_OK;
}

static void show_metrics(page *out, json_object *metrics)
{
    strbuf marks = {0};
    add_marks(&marks, metrics);
    show(out, STYLE_PLAIN, metrics, "{lines line}, ");
    if (member(metrics, "cyclomatic"))
        show(out, STYLE_PLAIN, metrics,
             "cyclomatic {cyclomatic}, cognitive {cognitive}, nesting {nesting}, ");
    page_write(out, STYLE_PLAIN, "fan-in %d, fan-out %d%s%s\n\n", member_int(metrics, "fanIn"),
               member_int(metrics, "fanOut"), marks.len ? "; " : "", strbuf_text(&marks));
    strbuf_free(&marks);
}

static void show_neighbours(page *out, json_object *list, const char *title, const char *place)
{
    show_list_heading(out, title, list);
    show_table(out, member(list, "items"), {STYLE_PLACE, place},
               {STYLE_NAME, "{symbol.qualifiedName}"});
    show_window(out, list, "items");
}

static void render(page *out, json_object *result)
{
    json_object *code = member(result, "source");
    show_subject(out, result);
    show_metrics(out, member(result, "metrics"));
    show_source(out, code);
    int next = member_int(code, "firstLine") + item_count(member(code, "lines")),
        last = member_int(member(result, "symbol"), "endLine");
    if (next <= last)
        page_write(out, STYLE_FAINT, "It goes on to line %d; node gives the rest at offset %d.\n",
                   last, next);
    show_heading(out, result, "{if risks}Risks");
    show_table(out, member(result, "risks"), {STYLE_WARNING, "It {message}."});
    show_findings_within(out, result);
    show_neighbours(out, member(result, "callers"), "Callers", "{path}:{line}");
    show_neighbours(out, member(result, "callees"), "Callees", "{symbol.path}:{symbol.line}");
    show_reached(out, result);
    show_gaps(out, result);
    show_workflow(out, result);
}

METHOD_VIA(explain, NEEDS_GRAPH, run_on_symbol, write_explanation, render);
