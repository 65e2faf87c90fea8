/* memory.h: what a session used, and the memories that its commits make of that.
 *
 * These are steps of a transaction (store.h). */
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

/* Keeps `notes` and all that was used since the last commit, and takes no graph: what was edited
 * since its use is left for memory_settle() to anchor. Gives the memory's id. If the session has
 * committed just that before, gives that memory and clears *is_new. */
const char *memory_commit(session_store *self, const char *session, const char *notes,
                          bool *is_new);

/* How many memories await memory_settle(). */
int64_t memory_backlog(session_store *self);

/* Anchors them to the code as it was at their commit. */
void memory_settle(session_store *self, const view *v);

/* Stores the text by which the memory is read and found. */
void memory_publish(session_store *self, const char *id);

/* Refuses unless the memory is the actor's, and adds `action` to the audit trail. */
void memory_begin_upkeep(session_store *self, const char *id, const char *action);

/* Anchors it anew to the code as it is, and takes back any deprecation. */
void memory_confirm(session_store *self, const view *v, const char *id);
void memory_deprecate(session_store *self, const char *id);

memory_state memory_state_of(session_store *self, const view *v, const char *id);

/* These write members of the open object. */
void memory_write_state(strbuf *out, memory_state state);
void memory_write_recent(session_store *self, strbuf *out, const view *v, const char *session);
