#include "assist/agent/record.h"

#include <inttypes.h>

#include "assist/codec.h"

#define RECORD_CONVERSATION "conversation"     /* By root and host session. */
#define RECORD_LATEST_SESSION "latest-session" /* By root. */

enum {
    MAX_RECORDS = 1000,
    MAX_TOLD = 200,
};

static const char *optional_member(arena *pool, json_object *record, const char *key)
{
    return *member_text(record, key) ? member_copy(pool, record, key) : NULL;
}

conversation_record conversation_record_load(arena *pool, session_store *store, const char *key)
{
    json_object *json = record_parse(store, RECORD_CONVERSATION, key);
    conversation_record record = {
        .session = optional_member(pool, json, "session"),
        .edits_owner = optional_member(pool, json, "impactOwner"),
        .summary = optional_member(pool, json, "summary"),
        .state = INDEX_OF(member_text(json, "state"), workflow_state_names),
        .head = member_commit(json, "head"),
    };
    record.knows_workflow = record.state != STATE_COUNT;
    text_vec told = member_texts(pool, json, "told");
    vec_each(digits, &told)
        pool_push(pool, &record.told, strtoull(*digits, NULL, 16));
    json_object_put(json);
    return record;
}

static slice encode(arena *pool, const conversation_record *record)
{
    strbuf out = {0};
    jw_object(&out, NULL);
    jw_optional(&out, "session", record->session);
    jw_optional(&out, "impactOwner", record->edits_owner);
    jw_optional(&out, "summary", record->summary);
    if (record->knows_workflow) {
        jw_string(&out, "state", workflow_state_names[record->state]);
        jw_string(&out, "head",
                  git_oid_is_zero(&record->head) ? "" : commit_id_text(&record->head, pool));
    }
    jw_array(&out, "told");
    for (uint32_t i = record->told.len - MIN(record->told.len, MAX_TOLD); i < record->told.len; i++)
        jw_string(&out, NULL, arena_format(pool, "%" PRIx64, record->told.items[i]));
    jw_end_array(&out);
    jw_end_object(&out);
    return slice_of(pool_take(pool, &out));
}

void conversation_record_save(session_store *store, const char *key,
                              const conversation_record *record, const conversation_record *stored)
{
    arena pool = {0};
    slice json = encode(&pool, record);
    if (!slice_equals(json, encode(&pool, stored)))
        record_put(store, RECORD_CONVERSATION, key, json, MAX_RECORDS, NULL);
    arena_free(&pool);
}

const char *latest_session_load(arena *pool, session_store *store, const char *root)
{
    json_object *json = record_parse(store, RECORD_LATEST_SESSION, root);
    const char *id = json ? arena_strdup(pool, slice_of(json_object_get_string(json))) : NULL;
    json_object_put(json);
    return id;
}

void latest_session_save(arena *pool, session_store *store, const char *root, const char *id)
{
    const char *known = latest_session_load(pool, store, root);
    if (known && strcmp(known, id) == 0)
        return;
    strbuf json = {0};
    jw_string(&json, NULL, id);
    record_put(store, RECORD_LATEST_SESSION, root, strbuf_slice(&json), MAX_RECORDS, NULL);
    strbuf_free(&json);
}
