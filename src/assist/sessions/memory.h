/* memory.h: what a session used, and the memories that its commits make of that.
 *
 * A memory's *anchors* are the resources that it rests on, each with a fingerprint. It needs review
 * once a fingerprint no longer matches. These are steps of a transaction (store.h). */
#pragma once

#include "assist/sessions/resource.h"
#include "assist/sessions/store.h"

typedef enum {
    MEMORY_CURRENT,
    MEMORY_NEEDS_REVIEW,
    MEMORY_DEPRECATED,
} memory_status;

typedef struct {
    memory_status status;
    const char *warning; /* NULL if it is current. Lasts as long as the store. */
} memory_state;

void memory_record_use(session_store *self, const view *v, const char *session, const char *uri,
                       const char *note);

/* Makes a memory of `notes` and of all that was used since the last commit, and gives its id. It
 * needs no graph: what was edited since its use is left for memory_anchor_backlog(). If the session
 * has committed the same before, it gives that memory and clears *is_new. */
const char *memory_commit(session_store *self, const char *session, const char *notes,
                          bool *is_new);

/* How many memories await memory_anchor_backlog(). */
int64_t memory_backlog(session_store *self);

/* Anchors those memories to the code as it was at their commit. */
void memory_anchor_backlog(session_store *self, const view *v);

/* Stores the text by which the memory is read and found. */
void memory_publish(session_store *self, const char *id);

/* Refuses unless the memory is the actor's, and adds `action` to the audit trail. */
void memory_begin_change(session_store *self, const char *id, const char *action);

/* Anchors the memory to the code as it is, and takes back any deprecation. */
void memory_confirm(session_store *self, const view *v, const char *id);
void memory_deprecate(session_store *self, const char *id);

memory_state memory_state_of(session_store *self, const view *v, const char *id);

typedef struct {
    const char *id, *excerpt;
    memory_state state;
} memory_summary;

typedef VEC(memory_summary) memory_summary_vec;

/* A session's last few memories, the newest first. */
memory_summary_vec memory_list_recent(session_store *self, const view *v, const char *session);
