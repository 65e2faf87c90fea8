/* backlog.h: the work that a call leaves for later: anchoring memories and indexing texts.
 *
 * It is listed in the store, by the transaction that causes it, so after a kill any process takes
 * it up. Answers do not depend on how far it has come. */
#pragma once

#include "assist/sessions/store.h"
#include "workspace/workspace.h"

/* A step of a transaction: how many memories and texts await work. */
int64_t backlog_size(session_store *store);

/* Works it off on a thread, which the process waits for as it exits. */
void backlog_start(workspace *base, const config *settings);
