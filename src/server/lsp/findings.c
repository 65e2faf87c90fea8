/* findings.c: taint findings, as diagnostics and in hovers. */
#include "analysis/taint/findings.h"
#include "server/lsp/diagnostics.h"

static slice text_for_request(const void *self, file_id file)
{
    return request_text(self, file);
}

static void find_within(const lsp_request *self, symbol s, finding_set *out)
{
    finding_options options = {
        &self->settings->security_rules, s.file, self->cancelled, {text_for_request, self}, s.decl};
    if (self->settings->index_mode != INDEX_FAST)
        findings_of(self->graph, &options, out);
}

void report_findings(lsp_request *self)
{
    static const severity levels[] = {[FINDING_ERROR] = SEVERITY_ERROR,
                                      [FINDING_WARNING] = SEVERITY_WARNING,
                                      [FINDING_NOTE] = SEVERITY_INFORMATION};
    finding_set found = {0};
    find_within(self, (symbol){self->file, 0}, &found);
    vec_each(one, &found.list) {
        diagnostic_open(self, one->sink.where, levels[one->severity], one->rule->id,
                        cg_strdup(one->message));
        for (uint32_t i = 0; i < one->flow_len; i++)
            diagnostic_relate(self, one->flow[i].file, one->flow[i].where,
                              !i                      ? "The data enters here"
                              : i + 1 < one->flow_len ? "It passes here"
                                                      : "It is used here");
        diagnostic_close(self);
    }
    finding_set_free(&found);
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
