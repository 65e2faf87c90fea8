/* backlog.h: the work that a transaction leaves for later: anchoring memories and indexing texts.
 *
 * The transaction that causes the work also lists it in the store, so after a kill any process
 * takes it up. Answers do not depend on how far it has come. */
#pragma once

#include "assist/services.h"
#include "assist/sessions/store.h"

/* A step of a transaction: how many memories and texts await work. */
int64_t backlog_size(session_store *store);

/* As session_finish(), and then schedules the project's backlog job if there is work for it. It
 * rolls back if the request is cancelled or `current`, which may be NULL, is outdated, so that the
 * request can be repeated. */
cg_status session_finish_for(session_store *store, const requester *who, const view *current,
                             cg_error *err);

/* The backlog job; `context` is the workspace. After a failure the backlog stays in the store. */
void backlog_work_off(void *context);
