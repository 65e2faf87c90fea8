/* erase.h: deleting what a user stored, so that no byte of it stays in the file.
 *
 * These are steps of a transaction (store.h). A memory or a session is its owner's to delete. */
#pragma once

#include "assist/sessions/store.h"

void erase_source(session_store *self, const char *id);
void erase_memory(session_store *self, const char *id);

/* Gives the number of memories that went with it. */
int64_t erase_session(session_store *self, const char *id);
