/* agent.c: the methods by which an agent's host reports the events of a conversation. Each gives
 * `text` for the model, rendered from the parts that assist/agent chooses. */
#include "api/methods/workflow.h"
#include "api/stored.h"
#include "assist/agent/events.h"

typedef struct {
    conversation chat; /* First, so that render_parts() can find the rest. */
    request *rq;
    page text;
} reply;

/* The method that gives each kind of answer, the parameter for the part's text, and any `limit`. */
static const struct answer {
    const method *method;
    const char *key;
    int limit;
} answers[] = {
    [ANSWER_ACTIVE_SESSIONS] = {&method_contextListSessions, "state", 8},
    [ANSWER_AUDIT] = {&method_audit, "path", 3},
    [ANSWER_EXPLAIN] = {&method_explain, "symbol", 0},
    [ANSWER_FILE_TO_EDIT] = {&method_fileContext, "file", 12},
    [ANSWER_FILE_TO_READ] = {&method_fileContext, "file", 12},
    [ANSWER_IMPACT] = {&method_impact, "symbol", 0},
    [ANSWER_OVERVIEW] = {&method_overview, NULL, 0},
    [ANSWER_PENDING_EDITS] = {&method_impactStatus, "hostSessionId", 8},
    [ANSWER_PROJECT_MAP] = {&method_projectLoad, "query", 0},
    [ANSWER_REVIEW_AGAINST] = {&method_review, "base", 8},
    [ANSWER_REVIEW_EDITS] = {&method_projectImpact, "hostSessionId", 0},
    [ANSWER_REVIEW_PATH] = {&method_review, "paths", 8},
    [ANSWER_REVIEW_RANGE] = {&method_review, "range", 8},
    [ANSWER_REVIEW_STAGED] = {&method_review, "staged", 8},
    [ANSWER_SEARCH] = {&method_fusedSearch, "query", 0},
    [ANSWER_STARTER_DOCS] = {&method_projectInitialize, NULL, 0},
    [ANSWER_STATUS] = {&method_status, NULL, 8},
    [ANSWER_SYNC] = {&method_sync, NULL, 0},
};

static json_object *value_for(const reply_part *part)
{
    if (part->kind == ANSWER_REVIEW_STAGED)
        return json_object_new_boolean(true);
    if (part->kind != ANSWER_REVIEW_PATH)
        return json_object_new_string(part->text);
    json_object *paths = json_object_new_array();
    json_object_array_add(paths, json_object_new_string(part->text));
    return paths;
}

/* The answer is only shown: nothing is decided by it. */
static void show_answer(reply *self, const reply_part *part)
{
    const struct answer *wanted = &answers[part->kind];
    json_object *params = json_object_new_object();
    if (wanted->key && *part->text)
        json_object_object_add(params, wanted->key, value_for(part));
    if (wanted->limit)
        json_object_object_add(params, "limit", json_object_new_int(wanted->limit));
    strbuf json = {0};
    cg_error cause;
    if (api_call(&json, self->rq->client, wanted->method, params, &cause) == CG_OK) {
        json_object *result = result_parse(strbuf_slice(&json));
        if (part->kind == ANSWER_FILE_TO_READ)
            json_object_object_del(result, "warnings");
        wanted->method->render(&self->text, result);
        json_object_put(result);
    } else {
        page_heading(&self->text, "`%s` failed: %s", wanted->method->name, cause.message);
    }
    strbuf_free(&json);
    json_object_put(params);
}

/* Renderers read JSON, so the part is written as its method's result would be. */
static void show_as_result(reply *self, const reply_part *part, const method *like)
{
    strbuf json = {0};
    request draft = {.out = &json};
    jw_object(&json, NULL);
    if (part->kind == PART_WORKFLOW)
        write_advice(&draft, part->advice);
    else if (part->kind == PART_COMMIT_REVIEW)
        write_commit_review(&draft, &part->advice->head, part->review, part->advice);
    else
        write_opened_session(&draft, part->session);
    jw_end_object(&json);
    json_object *result = result_parse(strbuf_slice(&json));
    like->render(&self->text, result);
    json_object_put(result);
    arena_free(&draft.pool);
    strbuf_free(&json);
}

static void show_part(reply *self, const reply_part *part)
{
    switch (part->kind) {
    case PART_HEADING:
        page_heading(&self->text, "%s", part->text);
        break;
    case PART_TEXT:
        page_write(&self->text, STYLE_PLAIN, "%s", part->text);
        break;
    case PART_ROW:
        for (size_t i = 0; i < COUNT_OF(part->cells) && part->cells[i]; i++)
            page_cell(&self->text, STYLE_PLAIN, "%s", part->cells[i]);
        page_end_row(&self->text);
        break;
    case PART_WORKFLOW:
        show_as_result(self, part, &method_workflow);
        break;
    case PART_COMMIT_REVIEW:
        show_as_result(self, part, &method_reviewTrace);
        break;
    case PART_SESSION:
        show_as_result(self, part, &method_contextOpenSession);
        break;
    default:
        show_answer(self, part);
    }
}

static const char *render_parts(conversation *chat)
{
    reply *self = (reply *)chat;
    vec_each(part, &chat->parts)
        show_part(self, part);
    return page_text(&self->text);
}

static cg_status run_event(request *rq, void (*handle)(request *rq, conversation *chat))
{
    reply self = {{&rq->who, param_text(rq, "hostSessionId"), request_store(rq), &rq->pool,
                   .render = render_parts},
                  .rq = rq};
    conversation_begin(&self.chat);
    handle(rq, &self.chat);
    conversation_end(&self.chat);

    strbuf text = {0};
    page_finish(&self.text, &text, param_int(rq, "maxChars"));
    jw_optional(rq->out, "sessionId", self.chat.session_id);
    jw_slice(rq->out, "text", slice_trim(strbuf_slice(&text)));
    strbuf_free(&text);
    return is_cancelled(&rq->who) ? cg_fail(rq->err, CG_ECANCELLED, "cancelled") : CG_OK;
}

static void show_text(page *out, json_object *result)
{
    show(out, STYLE_PLAIN, result, "{?text}\n");
}

/* Defines a method, whose body follows and has `rq` and `chat`. */
#define EVENT_METHOD(name)                                  \
    static void on_##name(request *rq, conversation *chat); \
    static cg_status run_##name(request *rq)                \
    {                                                       \
        return run_event(rq, on_##name);                    \
    }                                                       \
    METHOD(name, NEEDS_NOTHING, run_##name, show_text);     \
    static void on_##name(__attribute__((unused)) request *rq, conversation *chat)

EVENT_METHOD(agentSummary)
{
    agent_summarise(chat);
}

EVENT_METHOD(agentMessage)
{
    message_outcome outcome = agent_read_message(chat, param_text(rq, "text"));
    jw_bool(rq->out, "edits", outcome.edits);
    jw_bool(rq->out, "asksState", outcome.asks_state);
    jw_texts(rq->out, "files", outcome.files);
    jw_optional(rq->out, "skill", outcome.skill);
}

EVENT_METHOD(agentEdit)
{
    agent_check_edit(chat, param_texts(rq, "paths"));
}

EVENT_METHOD(agentShell)
{
    shell_run run = {param_text(rq, "command"), param_text(rq, "output"),
                     param_int(rq, "exitCode") != 0, param_int(rq, "waitMs")};
    shell_outcome outcome = agent_follow_shell(chat, &run);
    jw_string(rq->out, "kind", shell_kind_name(outcome.kind));
    jw_bool(rq->out, "testsFailed", outcome.tests_failed);
    jw_optional(rq->out, "source", outcome.source);
}

EVENT_METHOD(agentCommand)
{
    agent_run_command(chat, param_text(rq, "name"), param_text(rq, "arguments"));
}

EVENT_METHOD(agentCompaction)
{
    agent_prepare_compaction(chat);
}
