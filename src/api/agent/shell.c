/* shell.c: the method agentShell: guidance after a command that the model ran. */
#include <inttypes.h>
#include <uv.h>

#include "api/agent/conversation.h"
#include "api/agent/shell_line.h"
#include "workspace/redact.h"

enum {
    LONG_OUTPUT_BYTES = 30000,
    TRACE_POLL_MS = 50,
    NS_PER_MS = 1000000,
};

static void keep_long_output(conversation *self, slice output)
{
    request *rq = self->rq;
    if (output.len <= LONG_OUTPUT_BYTES)
        return;
    const char *id = arena_format(&rq->pool, "output-%016" PRIx64, hash_text(output));
    if (!ask(self, &method_ingest,
             ARGUMENTS(text_argument("source", id), text_argument("text", output.ptr))))
        return;
    jw_string(rq->out, "source", id);
    page_heading(&self->text,
                 "The output is kept as the source %s: search it with context_fetch and `source`.",
                 id);
}

static void tell_trace(conversation *self)
{
    uint64_t deadline = uv_hrtime() / NS_PER_MS + member_int(self->rq->params, "waitMs");
    json_object *trace;
    for (;; uv_sleep(TRACE_POLL_MS)) {
        trace = ask(self, &method_reviewTrace, ARGUMENTS({"wait", json_object_new_boolean(false)}));
        if (strcmp(member_text(trace, "status"), "pending") != 0 ||
            uv_hrtime() / NS_PER_MS >= deadline)
            break;
    }
    if (!trace) {
        tell_guidance(self);
        return;
    }
    method_reviewTrace.render(&self->text, trace);
    remember(self, "state", member_text(member(trace, "workflow"), "state"));
}

static const char *recall(conversation *self, const char *key)
{
    return arena_strdup(&self->rq->pool, slice_of(member_text(self->memory, key)));
}

static void guide(conversation *self, shell_kind kind, bool has_failed)
{
    bool knows_head = member(self->memory, "head");
    const char *old_head = recall(self, "head"), *old_state = recall(self, "state");
    json_object *workflow = follow_workflow(self);

    /* `git commit && false` has committed and `git commit || true` may not have. */
    bool has_moved =
        knows_head ? strcmp(old_head, member_text(workflow, "head")) != 0 : !has_failed;
    if (kind == SHELL_COMMIT && has_moved)
        tell_trace(self);
    else if (kind != SHELL_OTHER)
        method_workflow.render(&self->text, workflow);
    else if (strcmp(old_state, member_text(workflow, "state")) != 0)
        page_heading(&self->text, "%s", member_text(workflow, "summary"));
}

static void report_command(conversation *self)
{
    json_object *params = self->rq->params;
    unsigned kinds = shell_line_kinds(slice_of(member_text(params, "command")));
    shell_kind kind = SHELL_COMMIT;
    while (!(kinds >> kind & 1))
        kind--;

    /* Colours would hide a failure, and the store is no place for a secret. */
    strbuf output = {0};
    redact_append(&output, slice_of(member_text(params, "output")), SIZE_MAX);
    bool has_failed = member_int(params, "exitCode") != 0;
    bool tests_failed = kinds >> SHELL_TEST & 1 && ((has_failed && kind == SHELL_TEST) ||
                                                    output_reports_failure(strbuf_slice(&output)));
    jw_string(self->rq->out, "kind", shell_kind_name(kind));
    jw_bool(self->rq->out, "testsFailed", tests_failed);

    keep_long_output(self, strbuf_slice(&output));
    strbuf_free(&output);
    if (tests_failed)
        page_heading(&self->text, "Tests failed. Mend that first, whatever the workflow state is.");
    guide(self, kind, has_failed);
}

EVENT_METHOD(agentShell, report_command);
