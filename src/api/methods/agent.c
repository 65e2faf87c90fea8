/* agent.c: the methods by which an agent's host reports the events of a conversation. Each gives
 * `text` for the model, rendered from the parts that assist/agent chooses. */
#include "api/methods/methods.h"
#include "assist/agent/events.h"

typedef struct {
    conversation chat; /* First, so that a pointer to it is one to the reply. */
    request *rq;
    page text;
} reply;

#define RQ(chat) (((reply *)(chat))->rq)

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
        json_object *result = json_parse(strbuf_slice(&json));
        if (part->kind == ANSWER_FILE_TO_READ)
            json_object_object_del(result, "warnings");
        method_render(&self->text, wanted->method, result);
        json_object_put(result);
    } else {
        page_heading(&self->text, "`%s` failed: %s", wanted->method->name, cause.message);
    }
    strbuf_free(&json);
    json_object_put(params);
}

/* Renderers read JSON, so the part is written as its method's result would be. */
static void show_as_result(reply *self, const reply_part *part)
{
    static const method *const methods[] = {[PART_WORKFLOW] = &method_workflow,
                                            [PART_COMMIT_REVIEW] = &method_reviewTrace,
                                            [PART_SESSION] = &method_contextOpenSession};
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
    json_object *result = json_parse(strbuf_slice(&json));
    methods[part->kind]->render(&self->text, result);
    json_object_put(result);
    arena_free(&draft.pool);
    strbuf_free(&json);
}

static void show_cells(page *out, const reply_part *row)
{
    for (size_t i = 0; i < COUNT_OF(row->cells) && row->cells[i]; i++)
        page_cell(out, STYLE_PLAIN, "%s", row->cells[i]);
    page_end_row(out);
}

static const char *render_parts(conversation *chat)
{
    reply *self = (reply *)chat;
    vec_each(part, &chat->parts) {
        if (part->kind == PART_HEADING)
            page_heading(&self->text, "%s", part->text);
        else if (part->kind == PART_TEXT)
            page_write(&self->text, STYLE_PLAIN, "%s", part->text);
        else if (part->kind == PART_ROW)
            show_cells(&self->text, part);
        else
            (part->kind <= PART_SESSION ? show_as_result : show_answer)(self, part);
    }
    return page_text(&self->text);
}

static cg_status run_event(request *rq, void (*handle)(conversation *chat))
{
    reply self = {{&rq->who, param_text(rq, "hostSessionId"), request_store(rq), &rq->pool,
                   .render = render_parts},
                  .rq = rq};
    conversation_load(&self.chat);
    handle(&self.chat);
    conversation_flush(&self.chat);

    /* The model will not read the reply to a cancelled call, so that must not count as told. */
    if (!must_stop(rq->who.cancelled))
        conversation_save(&self.chat);
    strbuf text = {0};
    page_finish(&self.text, &text, param_int(rq, "maxChars"));
    jw_optional(rq->out, "sessionId", self.chat.session_id);
    jw_slice(rq->out, "text", slice_trim(strbuf_slice(&text)));
    strbuf_free(&text);
    return unless_cancelled(rq, CG_OK);
}

static void show_text(page *out, json_object *result)
{
    show(out, STYLE_PLAIN, result, "{?text}\n");
}

static void on_message(conversation *chat)
{
    intent outcome = agent_read_message(chat, param_text(RQ(chat), "text"));
    jw_bool(RQ(chat)->out, "edits", outcome.edits);
    jw_bool(RQ(chat)->out, "asksState", outcome.asks_state);
    jw_texts(RQ(chat)->out, "files", outcome.paths);
    jw_optional(RQ(chat)->out, "skill", outcome.skill);
}

static void on_edit(conversation *chat)
{
    agent_check_edit(chat, param_texts(RQ(chat), "paths"));
}

static void on_shell(conversation *chat)
{
    shell_run run = {param_text(RQ(chat), "command"), param_text(RQ(chat), "output"),
                     param_int(RQ(chat), "exitCode") != 0, param_int(RQ(chat), "waitMs")};
    shell_outcome outcome = agent_follow_shell(chat, &run);
    jw_string(RQ(chat)->out, "kind", shell_kind_names[outcome.kind]);
    jw_bool(RQ(chat)->out, "testsFailed", outcome.tests_failed);
    jw_optional(RQ(chat)->out, "source", outcome.source);
}

static void on_command(conversation *chat)
{
    agent_run_command(chat, param_text(RQ(chat), "name"), param_text(RQ(chat), "arguments"));
}

METHOD_VIA(agentSummary, NEEDS_NOTHING, run_event, agent_summarise, show_text);
METHOD_VIA(agentMessage, NEEDS_NOTHING, run_event, on_message, show_text);
METHOD_VIA(agentEdit, NEEDS_NOTHING, run_event, on_edit, show_text);
METHOD_VIA(agentShell, NEEDS_NOTHING, run_event, on_shell, show_text);
METHOD_VIA(agentCommand, NEEDS_NOTHING, run_event, on_command, show_text);
METHOD_VIA(agentCompaction, NEEDS_NOTHING, run_event, agent_prepare_compaction, show_text);
