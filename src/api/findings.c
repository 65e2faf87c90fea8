/* findings.c: taint findings and flows. */
#include "analysis/taint/destinations.h"
#include "api/results.h"

enum {
    MAX_BRIEF_FINDINGS = 5 /* In the answer of a method that is not about findings. */
};

void request_findings(request *rq, symbol within, finding_set *out)
{
    finding_options options = finding_options_for(&rq->who, rq->view);
    options.only = within.file;
    options.wanted = within.decl;
    findings_of(rq->graph, &options, out);
    blind_spots_add_taint(&rq->unseen, out);
}

static void write_flow(request *rq, const flow_step *flow, uint32_t len, flow_detail detail)
{
    VEC(const flow_step) steps = {flow, len, len};
    write_each(step, rq->out, "flow", &steps) {
        write_place(rq, step->file, step->where.start);
        if (detail == FLOW_WITH_TEXT)
            write_line_text(rq, "text", step->file, step->where.start);
    }
}

void write_finding_members(request *rq, const finding *found, flow_detail detail)
{
    jw_string(rq->out, "rule", found->rule->id);
    jw_int(rq->out, "cwe", found->rule->cwe);
    jw_string(rq->out, "severity", finding_severity_name(found->severity));
    write_place(rq, found->sink.file, found->sink.where.start);
    jw_string(rq->out, "message", found->message);
    write_flow(rq, found->flow, found->flow_len, detail);
}

static void show_flow(page *out, json_object *written)
{
    show_table(out, member(written, "flow"), PLACE_COLUMN, {STYLE_FAINT, "{text}"});
}

void show_finding(page *out, json_object *written)
{
    show(out, STYLE_PLACE, written, "{path}:{line}");
    show(out, member_is(written, "severity", "error") ? STYLE_BAD : STYLE_WARNING, written,
         " {severity}");
    show(out, STYLE_FAINT, written, " {rule} (CWE-{cwe})\n");
    show(out, STYLE_PLAIN, written, "  {message}\n");
    show_flow(out, written);
}

void write_findings_within(request *rq, symbol within)
{
    finding_set found = {0};
    request_findings(rq, within, &found);
    span extent = within.decl ? graph_decl(rq->graph, within)->extent : (span){0, UINT32_MAX};
    finding_vec all = findings_by_severity(&rq->pool, &found);
    vec_keep(one, &all,
             one->sink.where.start >= extent.start && one->sink.where.start < extent.end);
    write_each_in(one, rq->out, "findings", &all, (window){0, MAX_BRIEF_FINDINGS})
        write_finding_members(rq, one, FLOW_WITH_TEXT);
    jw_int(rq->out, "findingCount", all.len);
    finding_set_free(&found);
}

void show_findings_within(page *out, json_object *result)
{
    show_heading(out, result, "Security findings ({?findingCount})");
    each_item(found, member(result, "findings")) {
        show_cell(out, STYLE_PLACE, found, "{path}:{line}");
        show_cell(out, STYLE_WARNING, found, "{severity}");
        show_cell(out, STYLE_NAME, found, "{rule}");
        show_row(out, json_object_array_get_idx(member(found, "flow"), 0),
                 {STYLE_FAINT, "from {path}:{line}"});
    }
    show_more(out, member_int(result, "findingCount"), member(result, "findings"));
}

static cg_status find_parameter(request *rq, symbol function, symbol *out)
{
    const facts *f = graph_facts(rq->graph, function.file);
    const char *wanted = param_text(rq, "parameter"), *names = "";
    each_member(id, f, function.decl) {
        if (f->decls[id].kind != DECL_PARAM || f->decls[id].flags & DECL_RECEIVER)
            continue;
        *out = (symbol){function.file, id};
        if (slice_is(graph_name(rq->graph, *out), wanted))
            return CG_OK;
        names = arena_format(&rq->pool, "%s%s%s", names, *names ? ", " : "",
                             graph_name(rq->graph, *out).ptr);
    }
    return cg_fail(rq->err, CG_ENOTFOUND, "%s has no parameter \"%.80s\"; it has %s",
                   graph_name(rq->graph, function).ptr, wanted, *names ? names : "none");
}

cg_status write_destinations(request *rq, symbol function)
{
    static const char *const kinds[] = {"argument", "store", "result", "sink"};
    symbol parameter = {0};
    cg_status status = find_parameter(rq, function, &parameter);
    if (status != CG_OK)
        return status;
    finding_options options = finding_options_for(&rq->who, rq->view);
    destination_set found = {0};
    destinations_of(rq->graph, parameter, &options, &found);

    jw_slice(rq->out, "parameter", graph_name(rq->graph, parameter));
    write_page(one, rq, "destinations", &found.list) {
        jw_string(rq->out, "kind", kinds[one->kind]);
        jw_string(rq->out, "name", one->name);
        write_flow(rq, one->flow, one->flow_len, FLOW_WITH_TEXT);
    }
    destination_set_free(&found);
    return CG_OK;
}

void show_destinations(page *out, json_object *result)
{
    show_heading(out, result, "{parameter} goes to {total place}");
    each_item(one, member(result, "destinations")) {
        show(out, STYLE_NAME, one, "{name}");
        show(out, STYLE_FAINT, one, " ({kind})\n");
        show_flow(out, one);
    }
    show_window(out, result, "destinations");
}

static cg_status check_row(const table_row *given, cg_error *err)
{
    cg_status status = web_check_row(given, err);
    return status == CG_ENOTFOUND ? taint_check_row(given, err) : status;
}

cg_status request_check_frameworks(request *rq)
{
    cg_status status = frameworks_check(graph_own_frameworks(rq->graph), check_row, rq->err);
    return status == CG_OK ? CG_OK : CG_EREFUSED;
}
