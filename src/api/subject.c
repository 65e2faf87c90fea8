/* subject.c: the symbol that an answer is about. */
#include "api/results.h"

window subject_lines(const graph *g, symbol s)
{
    const facts *file = graph_facts(g, s.file);
    const line_map *lines = &file->lines;
    span whole = s.decl ? file->decls[s.decl].extent : (span){0, lines->text_len},
         doc = facts_detail(file, s.decl)->doc;
    if (whole.end <= (s.decl ? whole.start : lines_start(lines, 0)))
        return (window){0, 0};
    uint32_t start = doc.end > doc.start ? MIN(doc.start, whole.start) : whole.start;
    return (window){lines_line_of(lines, start), lines_line_of(lines, whole.end - 1) + 1};
}

void write_definition_members(request *rq, symbol s)
{
    write_symbol_members(rq, s);
    jw_int(rq->out, "endLine", MAX(subject_lines(rq->graph, s).end, 1));
    write_signature(rq, s);
}

void write_metrics_members(request *rq, symbol s, const profile *known)
{
    const facts *file = graph_facts(rq->graph, s.file);
    const decl_detail *detail = facts_detail(file, s.decl);
    jw_int(rq->out, "lines", decl_line_count(file, s.decl));
    if (decl_is_measured(file, s.decl) && !graph_is_library(rq->graph, s.file)) {
        jw_int(rq->out, "cyclomatic", detail->cyclomatic);
        jw_int(rq->out, "cognitive", detail->cognitive);
        jw_int(rq->out, "nesting", detail->nesting);
    }
    jw_int(rq->out, "fanIn", known->fan_in);
    jw_int(rq->out, "fanOut", known->fan_out);
    jw_bool(rq->out, "entry", known->is_entry);
    jw_bool(rq->out, "test", known->is_test);
    jw_bool(rq->out, "dead", usage_status_for(known->usage) == USAGE_DEAD);
    if (known->route)
        jw_string(rq->out, "route",
                  arena_format(&rq->pool, "%s %s", known->route->method, known->route->path));
}

void write_risks(request *rq, const char *key, edit_risk_vec risks)
{
    write_each(risk, rq->out, key, &risks) {
        jw_string(rq->out, "kind", risk->kind);
        jw_string(rq->out, "message", risk->message);
        write_symbol(rq, "symbol", risk->symbol);
    }
}

void show_subject(page *out, json_object *result)
{
    json_object *subject = member(result, "symbol");
    if (member_is(subject, "kind", "module")) {
        show(out, STYLE_PLACE, subject, "{path}");
    } else {
        show(out, STYLE_PLAIN, subject,
             member_bool(subject, "generated") ? "generated {kind} " : "{kind} ");
        show(out, STYLE_NAME, subject, "{qualifiedName}");
        show(out, STYLE_PLACE, subject, "  {path}:{line}");
    }
    page_write(out, STYLE_PLAIN, "\n");
}

void add_marks(strbuf *out, json_object *metrics)
{
    static const char *const marks[] = {"entry", "test", "dead"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (member_bool(metrics, marks[i]))
            strbuf_printf(out, "%s%s", out->len ? ", " : "", marks[i]);
    if (member(metrics, "route"))
        strbuf_printf(out, "%s%s", out->len ? ", " : "", member_text(metrics, "route"));
}
