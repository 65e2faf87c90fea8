/* record.h: what the session store keeps of a conversation from one event to the next, and the
 * codec of its JSON. What cannot be loaded is empty, and a failure to save is ignored. */
#pragma once

#include "assist/sessions/store.h"
#include "assist/workflow/advice.h"

/* Each string may be NULL. */
typedef struct {
    const char *session;     /* The id of the linked context session. */
    const char *edits_owner; /* The host session that opened that. */
    const char *summary;     /* The description of the project that the model was given. */
    u64_vec told;            /* The hashes of is_news(), the oldest first. */

    bool knows_workflow; /* Whether the next two say what the model last heard. */
    workflow_state state;
    commit_id head;
} conversation_record;

conversation_record conversation_record_load(arena *pool, session_store *store, const char *key);

/* Writes nothing if `record` equals `stored`. */
void conversation_record_save(session_store *store, const char *key,
                              const conversation_record *record, const conversation_record *stored);

/* The id of the session that a conversation in this root linked last, or NULL. */
const char *latest_session_load(arena *pool, session_store *store, const char *root);
void latest_session_save(arena *pool, session_store *store, const char *root, const char *id);
