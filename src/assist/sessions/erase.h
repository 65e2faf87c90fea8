/* erase.h: deleting what a user stored, so that no byte of it stays in the file.
 *
 * It is a step of a transaction (store.h). Only the owner may delete a memory or a session. */
#pragma once

#include "assist/sessions/store.h"

/* `target` is the URI of a source or a memory, or a session's id. Counts the memories erased. */
int64_t erase(session_store *self, const char *target);
