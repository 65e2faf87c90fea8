#include "api/results.h"
#include "api/sarif.h"

/* The parameter is a rule's id, or a CWE with or without "CWE-". If absent, *out stays NULL. */
static cg_status param_rule(request *rq, const taint_rule **out)
{
    const char *wanted = param_text(rq, "rule");
    const char *number =
                   wanted + (slice_is_any_case(slice_cut(slice_of(wanted), 0, 4), "CWE-") ? 4 : 0),
               *ids = "";
    for (const taint_rule *rule = taint_rules; rule < taint_rules + TAINT_RULE_COUNT; rule++) {
        if (strcmp(wanted, rule->id) == 0 ||
            strcmp(number, arena_format(&rq->pool, "%d", rule->cwe)) == 0)
            *out = rule;
        ids = arena_format(&rq->pool, "%s%s%s", ids, *ids ? ", " : "", rule->id);
    }
    return *out || !*wanted ? CG_OK
                            : cg_fail(rq->err, CG_EINVAL,
                                      "there is no rule \"%.80s\"; the rules are %s", wanted, ids);
}

/* Ignoring a bad row would hide findings, so the method refuses to run. */
static cg_status check_project_rules(request *rq)
{
    cg_error why;
    vec_each(text, &rq->who.settings->security_rules) {
        table_row given;
        if (row_read(&given, &rq->pool, slice_of(*text), &why) != CG_OK ||
            taint_check_row(&given, &why) != CG_OK)
            return cg_fail(rq->err, CG_EREFUSED, "securityRules has a bad row, \"%.200s\": %s",
                           *text, why.message);
    }
    return request_check_frameworks(rq);
}

static void keep_wanted(request *rq, finding_set *found, const taint_rule *rule, const char *scope)
{
    finding_severity least = FINDING_ERROR;
    while (least < FINDING_NOTE &&
           strcmp(finding_severity_name(least), param_text(rq, "severity")) != 0)
        least++;
    vec_keep(one, &found->list,
             one->severity <= least && (!rule || one->rule == rule) &&
                 path_is_within(slice_of(graph_path(rq->graph, one->sink.file)), slice_of(scope)));
}

static void write_sarif(request *rq, const finding_set *found)
{
    finding_options read = finding_options_for(&rq->who, rq->view);
    sarif_log log = {.rq = rq, .graph = rq->graph, .texts = read.texts};
    vec_each(one, &found->list)
        sarif_add_finding(&log, one);
    sarif_finish(&log);
}

static cg_status run(request *rq)
{
    const taint_rule *rule = NULL;
    const char *scope = "";
    file_id only = 0;
    cg_status status = param_rule(rq, &rule);
    if (status == CG_OK)
        status = check_project_rules(rq);
    if (status == CG_OK)
        status = param_file(rq, "file", &only);
    if (status == CG_OK)
        status = param_scope(rq, "path", &scope);
    if (status != CG_OK)
        return status;

    finding_set found = {0};
    request_findings(rq, (symbol){only}, &found);
    keep_wanted(rq, &found, rule, scope);
    finding_vec sorted = findings_by_severity(&rq->pool, &found);
    write_page(one, rq, "findings", &sorted)
        write_finding_members(rq, one, FLOW_WITH_TEXT);
    jw_int(rq->out, "suppressed", found.suppressed.len);
    jw_int(rq->out, "cutShort", found.cut_short);
    write_blind_spots(rq, only ? graph_path(rq->graph, only) : scope, BLIND_ALL);
    if (param_bool(rq, "sarif"))
        write_sarif(rq, &found);
    write_gaps(rq);
    finding_set_free(&found);
    return CG_OK;
}

static void render(page *out, json_object *result)
{
    show_heading(out, result, "{?total finding}");
    if (!member_int(result, "total"))
        page_write(out, STYLE_GOOD, "No findings.\n");
    each_item(found, member(result, "findings")) {
        page_write(out, STYLE_PLAIN, "\n");
        show_finding(out, found);
    }
    show_window(out, result, "findings");
    show(out, STYLE_FAINT, result, "{?suppressed} suppressed by comments.\n");
    show_blind_spots(out, result);
}

METHOD(findings, NEEDS_GRAPH, run, render);
