/* context.h: context sessions: who owns one, who may read it, and what has happened to it.
 *
 * All of these are steps of a transaction (store.h). A session is named by its id. */
#pragma once

#include "assist/sessions/memory.h"

typedef enum {
    NEED_READ = 0,
    NEED_OWNER = 1 << 0,
    NEED_ACTIVE = 1 << 1,
    NEED_WRITE = NEED_OWNER | NEED_ACTIVE,
} context_need;

typedef enum {
    CONTEXT_ACTIVE,
    CONTEXT_CLOSED,
    CONTEXT_ARCHIVED,
    CONTEXT_UNARCHIVED, /* Only for context_list(): either of the first two. */
} context_state;

extern const char *const context_state_names[CONTEXT_UNARCHIVED];

typedef struct {
    const char *id, *title, *owner, *created_at, *updated_at;
    const char *host_session, *handoff_to; /* Either may be NULL. */
    context_state state;
    bool is_owned; /* By the actor, who can otherwise only read it. */
} context_session;

typedef VEC(context_session) context_session_vec;

typedef struct {
    const char *user; /* "*" is everyone. */
    bool is_handoff;
} context_share_entry;

typedef struct {
    const char *at, *actor, *action, *detail; /* The last may be NULL. */
} context_event;

typedef struct {
    VEC(context_share_entry) shares;
    VEC(context_event) events;
} context_history;

typedef struct {
    const char *uri, *note; /* The note may be NULL. */
} used_context;

/* What someone needs to resume a session. */
typedef struct {
    context_session session;
    bool is_reconnected; /* context_open() found it, and did not create it. */
    uint32_t used, uncommitted, memories, pending_edits;
    VEC(used_context) recent_context;
    memory_summary_vec recent_memories;
} context_status;

/* The user who acts: the configured one, else git's, else the system's. */
const char *context_actor(session_store *self);

/* Refuses unless the session exists and the actor may do what `need` says. */
void context_require(session_store *self, const char *id, context_need need);

/* Adds to the audit trail. `detail` may be NULL. */
void context_log(session_store *self, const char *id, const char *action, const char *detail);

const char *context_create(session_store *self, const char *host_session, const char *title);
void context_close(session_store *self, const char *id);
void context_archive(session_store *self, const char *id);

/* An empty `user` is everyone. */
void context_share(session_store *self, const char *id, const char *user);
void context_offer(session_store *self, const char *id, const char *user);
void context_answer_offer(session_store *self, const char *id, bool accept);

/* An empty `user` revokes every share. */
void context_revoke(session_store *self, const char *id, const char *user);

/* The session is zeroed unless the actor may read it. */
context_session context_get(session_store *self, const char *id);
context_history context_history_of(session_store *self, const char *id);
context_status context_status_of(session_store *self, const view *v, const char *id);

/* Reconnects to the session `id`; if that is empty, to the latest active one of the host session
 * that the actor may read; and if there is none, creates one. */
context_status context_open(session_store *self, const view *v, const char *id,
                            const char *host_session, const char *title);

/* A page of the sessions that the actor may read, the latest first. *total counts all of them. */
context_session_vec context_list(session_store *self, context_state state, int64_t limit,
                                 int64_t offset, int64_t *total);
