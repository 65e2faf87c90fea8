/* context.h: context sessions: who owns one, who may read it, and what has happened to it.
 *
 * All of these are steps of a transaction (store.h). A session is named by its id. */
#pragma once

#include "assist/sessions/store.h"

typedef enum {
    NEED_READ = 0,
    NEED_OWNER = 1 << 0,
    NEED_ACTIVE = 1 << 1,
    NEED_WRITE = NEED_OWNER | NEED_ACTIVE,
} context_need;

/* The configured user, else git's, else the system's. */
const char *context_actor(session_store *self);

/* Refuses unless the session exists and the actor may do what `need` says. */
void context_require(session_store *self, const char *id, context_need need);

/* Adds to the audit trail. `detail` may be NULL. */
void context_log(session_store *self, const char *id, const char *action, const char *detail);

/* The latest active session of that host session which the actor may read, or NULL. */
const char *context_find(session_store *self, const char *host_session);
const char *context_create(session_store *self, const char *host_session, const char *title);
void context_close(session_store *self, const char *id);
void context_archive(session_store *self, const char *id);

/* An empty `user` is everyone. */
void context_share(session_store *self, const char *id, const char *user);
void context_offer(session_store *self, const char *id, const char *user);
void context_answer_offer(session_store *self, const char *id, bool accept);

/* An empty `user` revokes every share. */
void context_revoke(session_store *self, const char *id, const char *user);

/* These write members of the open object. An empty `state` is any but "archived". */
void context_write(session_store *self, strbuf *out, const char *id);
void context_write_history(session_store *self, strbuf *out, const char *id);
void context_write_resume(session_store *self, strbuf *out, const char *id);
void context_write_list(session_store *self, strbuf *out, const char *state, int64_t limit,
                        int64_t offset);
