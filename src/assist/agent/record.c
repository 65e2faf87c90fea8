/* record.c: the JSON of a conversation's records in the session store. */
#include <inttypes.h>

#include "assist/agent/conversation.h"
#include "assist/codec.h"

#define RECORD_CONVERSATION "conversation"     /* By root and host session. */
#define RECORD_LATEST_SESSION "latest-session" /* By root. */

enum {
    MAX_RECORDS = 1000,
    MAX_TOLD = 200,
};

static const char *record_key(const conversation *self)
{
    return arena_format(self->pool, "%s\n%s", workspace_root(self->who->base), self->host_session);
}

static const char *optional_member(arena *pool, json_object *record, const char *key)
{
    return *member_text(record, key) ? member_copy(pool, record, key) : NULL;
}

void conversation_load(conversation *self)
{
    json_object *json = record_parse(self->store, RECORD_CONVERSATION, record_key(self));
    conversation_record record = {
        .session = optional_member(self->pool, json, "session"),
        .edits_owner = optional_member(self->pool, json, "impactOwner"),
        .summary = optional_member(self->pool, json, "summary"),
        .state = INDEX_OF(member_text(json, "state"), workflow_state_names),
        .head = member_commit(json, "head"),
    };
    text_vec told = member_texts(self->pool, json, "told");
    vec_each(digits, &told)
        pool_push(self->pool, &record.told, strtoull(*digits, NULL, 16));
    json_object_put(json);
    self->record = self->stored = record;
}

static slice encode(arena *pool, const conversation_record *record)
{
    strbuf out = {0};
    jw_object(&out, NULL);
    jw_optional(&out, "session", record->session);
    jw_optional(&out, "impactOwner", record->edits_owner);
    jw_optional(&out, "summary", record->summary);
    if (record->state != STATE_COUNT) {
        jw_string(&out, "state", workflow_state_names[record->state]);
        jw_string(&out, "head",
                  git_oid_is_zero(&record->head) ? "" : commit_id_text(&record->head, pool));
    }
    in_array(&out, "told")
        for (uint32_t i = record->told.len - MIN(record->told.len, MAX_TOLD); i < record->told.len;
             i++)
            jw_string(&out, NULL, arena_format(pool, "%" PRIx64, record->told.items[i]));
    jw_end_object(&out);
    return slice_of(pool_take(pool, &out));
}

void conversation_save(conversation *self)
{
    slice json = encode(self->pool, &self->record);
    if (!slice_equals(json, encode(self->pool, &self->stored)))
        record_put(self->store, RECORD_CONVERSATION, record_key(self), json, MAX_RECORDS, NULL);
}

const char *latest_session_load(conversation *self)
{
    json_object *json =
        record_parse(self->store, RECORD_LATEST_SESSION, workspace_root(self->who->base));
    const char *id = json ? arena_strdup(self->pool, slice_of(json_object_get_string(json))) : NULL;
    json_object_put(json);
    return id;
}

void latest_session_save(conversation *self, const char *id)
{
    const char *known = latest_session_load(self), *root = workspace_root(self->who->base);
    strbuf json = {0};
    jw_string(&json, NULL, id);
    if (!known || strcmp(known, id) != 0)
        record_put(self->store, RECORD_LATEST_SESSION, root, strbuf_slice(&json), MAX_RECORDS,
                   NULL);
    strbuf_free(&json);
}
