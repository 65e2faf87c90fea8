/* subject.c: definitions, metrics and risks. */
#include "api/subject.h"

#include "analysis/navigate/present.h"
#include "api/symbols.h"

/* A function with so many callers in other files is hard to change. */
enum {
    MANY_CALLERS = 5
};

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

void write_subject(request *rq, symbol s)
{
    jw_object(rq->out, "symbol");
    write_definition_members(rq, s);
    jw_end_object(rq->out);
}

static const char *route_name(request *rq, const route *served)
{
    return arena_format(&rq->pool, "%s %s", served->method, served->path);
}

void write_metrics_members(request *rq, symbol s, const profile *known)
{
    const facts *file = graph_facts(rq->graph, s.file);
    const decl_detail *detail = facts_detail(file, s.decl);
    jw_int(rq->out, "lines", decl_line_count(file, s.decl));
    if (decl_is_measured(file, s.decl)) {
        jw_int(rq->out, "cyclomatic", detail->cyclomatic);
        jw_int(rq->out, "cognitive", detail->cognitive);
        jw_int(rq->out, "nesting", detail->nesting);
    }
    jw_int(rq->out, "fanIn", known->fan_in);
    jw_int(rq->out, "fanOut", known->fan_out);
    jw_bool(rq->out, "entry", known->is_entry);
    jw_bool(rq->out, "test", known->is_test);
    jw_bool(rq->out, "dead", usage_verdict_for(known->usage) == USAGE_DEAD);
    if (known->route)
        jw_string(rq->out, "route", route_name(rq, known->route));
}

void write_risk(request *rq, symbol s, const char *kind, const char *message)
{
    jw_object(rq->out, NULL);
    jw_string(rq->out, "kind", kind);
    jw_string(rq->out, "message", message);
    write_symbol(rq, "symbol", s);
    jw_end_object(rq->out);
}

static void write_complexity_risk(request *rq, symbol s)
{
    const config *settings = rq->client->settings;
    const facts *file = graph_facts(rq->graph, s.file);
    const decl_detail *detail = facts_detail(file, s.decl);
    if (decl_is_measured(file, s.decl) && (detail->cognitive > settings->cognitive_threshold ||
                                           detail->cyclomatic > settings->cyclomatic_threshold))
        write_risk(rq, s, "complex",
                   arena_format(&rq->pool, "is complex: cyclomatic %u, cognitive %u",
                                detail->cyclomatic, detail->cognitive));
}

void write_risks(request *rq, symbol s, const profile *known)
{
    arena *pool = &rq->pool;
    write_complexity_risk(rq, s);
    if (known->outside_callers >= MANY_CALLERS)
        write_risk(rq, s, "widelyUsed",
                   arena_format(pool, "has %u callers in %u other file%s", known->outside_callers,
                                known->outside_files, plural(known->outside_files)));
    if (known->overriders)
        write_risk(rq, s, "overridden",
                   arena_format(pool, "has %u override%s that must keep to its signature",
                                known->overriders, plural(known->overriders)));
    if (known->route)
        write_risk(rq, s, "route", arena_format(pool, "serves %s", route_name(rq, known->route)));
    if (usage_verdict_for(known->usage) == USAGE_DEAD)
        write_risk(rq, s, "dead",
                   arena_format(pool, "is dead: %s", usage_reason_text(known->usage)));
}

void show_subject(page *out, json_object *result)
{
    json_object *subject = member(result, "symbol");
    if (strcmp(member_text(subject, "kind"), "module") == 0) {
        page_write(out, STYLE_PLACE, "%s", member_text(subject, "path"));
    } else {
        page_write(out, STYLE_PLAIN, "%s ", member_text(subject, "kind"));
        page_write(out, STYLE_NAME, "%s", member_text(subject, "qualifiedName"));
        page_write(out, STYLE_PLACE, "  %s:%d", member_text(subject, "path"),
                   member_int(subject, "line"));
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
