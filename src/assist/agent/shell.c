/* shell.c: guidance after a command that the model ran. */
#include <inttypes.h>

#include "assist/agent/events.h"
#include "assist/sessions/backlog.h"
#include "assist/sessions/texts.h"
#include "workspace/redact.h"

enum {
    LONG_OUTPUT_BYTES = 30000,
    REVIEW_POLL_MS = 50,
};

/* Gives the source's id, or NULL if the output is not kept. */
static const char *ingest_if_long(conversation *self, slice output)
{
    if (output.len <= LONG_OUTPUT_BYTES || output.len > TEXTS_MAX_SOURCE_BYTES)
        return NULL;
    const char *id = arena_format(self->pool, "output-%016" PRIx64, hash_text(output));
    session_begin(self->store, SESSION_WRITE);
    texts_put(self->store, (resource){FOLDER_SOURCES, id}, output);
    if (session_finish_for(self->store, self->who, NULL, NULL) != CG_OK)
        return NULL;
    add_heading(self,
                "The output is kept as the source %s: search it with context_fetch and `source`.",
                id);
    return id;
}

static void add_commit_review(conversation *self, commit_id head, uint32_t wait_ms)
{
    uint64_t deadline = uv_hrtime() + wait_ms * NS_PER_MS;
    const commit_review *reviewed = NULL;
    bool can_review = !git_oid_is_zero(&head);
    for (; can_review; uv_sleep(REVIEW_POLL_MS)) {
        can_review = commit_review_get(&reviewed, self->who, &head, REVIEW_SOON, NULL) == CG_OK;
        if (!can_review || reviewed || uv_hrtime() >= deadline || must_stop(self->who->cancelled))
            break;
    }
    const workflow_advice *advice = follow_workflow(self);
    add_part(self, can_review ? PART_COMMIT_REVIEW : PART_WORKFLOW, .advice = advice,
             .review = reviewed);
}

static void guide(conversation *self, shell_kind kind, const shell_run *run)
{
    conversation_record before = self->record;
    const workflow_advice *now = follow_workflow(self);

    /* HEAD says more than the exit status: `git commit && false` has committed, and
     * `git commit || true` may not have. */
    bool has_moved =
        before.state != STATE_COUNT ? !git_oid_equal(&before.head, &now->head) : !run->has_failed;
    if (kind == SHELL_COMMIT && has_moved)
        add_commit_review(self, now->head, run->wait_ms);
    else if (kind != SHELL_OTHER)
        add_part(self, PART_WORKFLOW, .advice = now);
    else if (before.state != now->state)
        add_heading(self, "%s", now->summary);
}

shell_outcome agent_follow_shell(conversation *self, const shell_run *run)
{
    unsigned kinds = shell_line_kinds(slice_of(run->line));
    shell_outcome outcome = {.kind = SHELL_COMMIT};
    while (!(kinds >> outcome.kind & 1))
        outcome.kind--;

    /* Redacting removes colour codes, which would hide a failure, and secrets, which must not be
     * stored. */
    strbuf output = {0};
    redact_append(&output, slice_of(run->output), SIZE_MAX);
    outcome.tests_failed =
        kinds >> SHELL_TEST & 1 && ((run->has_failed && outcome.kind == SHELL_TEST) ||
                                    output_reports_failure(strbuf_slice(&output)));
    outcome.source = ingest_if_long(self, strbuf_slice(&output));
    strbuf_free(&output);
    if (outcome.tests_failed)
        add_heading(self, "Tests failed. Mend that first, whatever the workflow state is.");
    guide(self, outcome.kind, run);
    return outcome;
}
