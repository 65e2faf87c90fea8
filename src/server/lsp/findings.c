/* findings.c: taint findings, as diagnostics and in hovers. */
#include "analysis/taint/findings.h"
#include "analysis/navigate/locate.h"
#include "server/lsp/diagnostics.h"

static slice text_for_request(const void *self, file_id file)
{
    return request_text(self, file);
}

static void find_within(const lsp_request *self, symbol s, finding_set *out)
{
    finding_options options = {&self->settings->security_rules, s.file, self->cancelled,
                               {text_for_request, self},        s.decl, .is_hurried = true};
    if (self->settings->index_mode != INDEX_FAST)
        findings_of(self->graph, &options, out);
}

static void report(lsp_request *self, const finding *one, span where, char *text)
{
    static const severity levels[] = {[FINDING_ERROR] = SEVERITY_ERROR,
                                      [FINDING_WARNING] = SEVERITY_WARNING,
                                      [FINDING_NOTE] = SEVERITY_INFORMATION};
    diagnostic_open(self, where, levels[one->severity], one->rule->id, text);
    for (uint32_t i = 0; i < one->flow_len; i++)
        diagnostic_relate(self, one->flow[i].file, one->flow[i].where,
                          !i                      ? "The data enters here"
                          : i + 1 < one->flow_len ? "It passes here"
                                                  : "It is used here");
    diagnostic_close(self);
}

/* A finding is marked at its source too, unless that is in the function of its sink. */
static void report_sources(lsp_request *self)
{
    const graph *g = self->graph;
    finding_options options = {&self->settings->security_rules, .cancelled = self->cancelled,
                               .texts = {text_for_request, self}, .from = self->file,
                               .is_hurried = true};
    finding_set found = {0};
    if (self->settings->index_mode != INDEX_FAST)
        findings_of(g, &options, &found);
    vec_each(one, &found.list)
        if (one->sink.file != self->file ||
            locate_enclosing(g, self->file, one->flow->where.start).decl != one->function)
            report(self, one, one->flow->where,
                   cg_format("%s: this reaches %s at %s:%u. %s", one->rule->title, one->rule->sink,
                             graph_path(g, one->sink.file), flow_step_line(g, one->sink),
                             one->rule->advice));
    finding_set_free(&found);
}

void report_findings(lsp_request *self)
{
    finding_set found = {0};
    find_within(self, (symbol){self->file, 0}, &found);
    vec_each(one, &found.list)
        report(self, one, one->sink.where, cg_strdup(one->message));
    finding_set_free(&found);
    report_sources(self);
}

void describe_findings(markup *out, const lsp_request *self, symbol function)
{
    finding_set found = {0};
    find_within(self, function, &found);
    vec_each(one, &found.list) {
        if (one->function != function.decl)
            continue;
        markup_paragraph(out);
        markup_strong(out, one->rule->title);
        strbuf_printf(&out->text, " (CWE-%d, %s) on line %u. %s", one->rule->cwe,
                      finding_severity_name(one->severity), flow_step_line(self->graph, one->sink),
                      one->rule->advice);
    }
    finding_set_free(&found);
}
