/* pending_edits.h: the paths that a host session has edited in this worktree and not yet reviewed.
 * An edit expires after a day.
 *
 * These are steps of a transaction (store.h). */
#pragma once

#include "assist/sessions/store.h"

typedef struct {
    const char *path, *recorded_at;
    bool is_expired;
    uint64_t content; /* Set by pending_edits_note_contents(): a hash, or 0 if it cannot be read. */
} pending_edit;

typedef VEC(pending_edit) pending_edit_vec;

/* Refuses a path that is the root or lies outside it. */
void pending_edits_add(session_store *self, const char *host_session, const char *given);

/* The unexpired ones come first, and each group is sorted by path. */
pending_edit_vec pending_edits_list(session_store *self, const char *host_session);

/* Drops the expired ones, and sets the `content` of the rest. It needs no transaction. */
void pending_edits_note_contents(session_store *self, pending_edit_vec *edits);

/* Removes those of `reviewed` whose files still have that content, and counts them. */
uint32_t pending_edits_clear(session_store *self, const char *host_session,
                             pending_edit_vec reviewed);
