/* impact.h: the paths that a host session has edited in this worktree and not yet reviewed.
 *
 * These are steps of a transaction (store.h). */
#pragma once

#include "assist/sessions/store.h"

void impact_record(session_store *self, const char *host_session, const char *path);

/* Writes the totals, and a part of the list, into the open object. */
void impact_write(session_store *self, strbuf *out, const char *host_session, int64_t limit,
                  int64_t offset);

/* Appends the paths that are pending, and not expired. */
void impact_list(session_store *self, const char *host_session, string_vec *out);
void impact_clear(session_store *self, const char *host_session, const char *path);
