#include "api/agent/conversation.h"

#include <inttypes.h>

#include "api/methods/stored.h"

#define RECORD_CONVERSATION "conversation"     /* By root and host session. */
#define RECORD_LATEST_SESSION "latest-session" /* By root. */

enum {
    KEPT_CONVERSATIONS = 1000,
    MAX_TOLD = 200,
};

static json_object *keep_answer(conversation *self, const strbuf *json)
{
    json_object *answer = json_tokener_parse(strbuf_text(json));
    json_object_array_add(self->answers, answer);
    return answer;
}

static json_object *load_record(conversation *self, const char *kind, const char *key)
{
    strbuf json = {0};
    session_store *store = request_store(self->rq);
    record_get(&json, NULL, store, kind, key, &self->problem);
    session_store_close(store);
    json_object *record = keep_answer(self, &json);
    strbuf_free(&json);
    return record;
}

static void save_record(conversation *self, const char *kind, const char *key, json_object *record)
{
    session_store *store = request_store(self->rq);
    slice json = slice_of(json_object_to_json_string(record));
    if (record_put(store, kind, key, json, &self->problem) == CG_OK)
        record_trim(store, kind, KEPT_CONVERSATIONS, &self->problem);
    session_store_close(store);
}

static const char *host_session(const conversation *self)
{
    return member_text(self->rq->params, "hostSessionId");
}

cg_status converse(request *rq, event_handler *handle)
{
    conversation self = {.rq = rq, .answers = json_object_new_array()};
    const char *key =
        arena_format(&rq->pool, "%s\n%s", workspace_root(rq->base), host_session(&self));
    json_object *stored = load_record(&self, RECORD_CONVERSATION, key);
    self.memory = stored ? json_object_get(stored) : json_object_new_object();
    uint64_t before = hash_text(slice_of(json_object_to_json_string(self.memory)));

    handle(&self);

    /* The model will not read what a cancelled call says, so that must not count as told. */
    bool is_cancelled = request_is_cancelled(rq);
    if (!is_cancelled && before != hash_text(slice_of(json_object_to_json_string(self.memory))))
        save_record(&self, RECORD_CONVERSATION, key, self.memory);
    strbuf text = {0};
    page_finish(&self.text, &text, member_int(rq->params, "maxChars"));
    jw_slice(rq->out, "text", slice_trim(strbuf_slice(&text)));
    strbuf_free(&text);
    json_object_put(self.memory);
    json_object_put(self.answers);
    return is_cancelled ? cg_fail(rq->err, CG_ECANCELLED, "cancelled") : CG_OK;
}

void show_text(page *out, json_object *result)
{
    if (*member_text(result, "text"))
        page_write(out, STYLE_PLAIN, "%s\n", member_text(result, "text"));
}

json_object *ask(conversation *self, const method *which, const argument *arguments)
{
    json_object *params = json_object_new_object();
    for (const argument *each = arguments; each && each->key; each++)
        json_object_object_add(params, each->key, each->value);
    strbuf result = {0};
    api_call(&result, self->rq->client, which, params, &self->problem);
    json_object *answer = keep_answer(self, &result);
    strbuf_free(&result);
    json_object_put(params);
    return answer;
}

json_object *quote(conversation *self, const method *which, const argument *arguments)
{
    json_object *answer = ask(self, which, arguments);
    if (answer)
        which->render(&self->text, answer);
    else
        page_heading(&self->text, "`%s` failed: %s", which->name, self->problem.message);
    return answer;
}

void remember(conversation *self, const char *key, const char *text)
{
    json_object_object_add(self->memory, key, json_object_new_string(text));
}

bool is_news(conversation *self, const char *subject)
{
    const char *digest = arena_format(&self->rq->pool, "%" PRIx64, hash_text(slice_of(subject)));
    if (!member(self->memory, "told"))
        json_object_object_add(self->memory, "told", json_object_new_array());
    json_object *told = member(self->memory, "told");
    each_item(each, told)
        if (strcmp(json_object_get_string(each), digest) == 0)
            return false;
    if (item_count(told) == MAX_TOLD)
        json_object_array_del_idx(told, 0, 1);
    json_object_array_add(told, json_object_new_string(digest));
    return true;
}

void forget_what_was_told(conversation *self)
{
    json_object_object_del(self->memory, "told");
    json_object_object_del(self->memory, "summary");
}

static json_object *open_and_link(conversation *self, argument which)
{
    json_object *status = ask(self, &method_contextOpenSession, ARGUMENTS(which));
    if (!status)
        return NULL;
    json_object *session = member(status, "session");
    remember(self, "session", member_text(session, "id"));
    remember(self, "impactOwner", member_text(session, "hostSessionId"));
    if (strcmp(latest_session(self), member_text(session, "id")) != 0)
        save_record(self, RECORD_LATEST_SESSION, workspace_root(self->rq->base),
                    member(session, "id"));
    return status;
}

json_object *link_session(conversation *self, const char *id)
{
    return open_and_link(self, text_argument("sessionId", id));
}

json_object *linked_session(conversation *self)
{
    const char *id = member_text(self->memory, "session");
    json_object *status = *id ? link_session(self, id) : NULL;
    return status ? status
                  : open_and_link(self, text_argument("hostSessionId", host_session(self)));
}

const char *latest_session(conversation *self)
{
    json_object *id = load_record(self, RECORD_LATEST_SESSION, workspace_root(self->rq->base));
    return id ? json_object_get_string(id) : "";
}

const char *impact_owner(conversation *self)
{
    const char *owner = member_text(self->memory, "impactOwner");
    return *owner ? owner : host_session(self);
}

json_object *follow_workflow(conversation *self)
{
    json_object *workflow = ask(self, &method_workflow, NULL);
    remember(self, "state", member_text(workflow, "state"));
    remember(self, "head", member_text(workflow, "head"));
    return workflow;
}

void tell_state(conversation *self)
{
    page_heading(&self->text, "%s", member_text(follow_workflow(self), "summary"));
}

void tell_guidance(conversation *self)
{
    method_workflow.render(&self->text, follow_workflow(self));
}
