/* store.h: one repository's session store: the user's own data, which all of its worktrees share.
 *
 * Unlike the index it cannot be rebuilt, so it is synced, migrated and never emptied. A file of a
 * newer version is refused untouched, and a damaged one is renamed. Any number of processes may use
 * the file; a handle is for one thread at a time.
 *
 * Work happens between session_begin() and session_finish(). After the first failure or refusal,
 * later steps do nothing, and session_finish() rolls back and reports it. The strings and lists
 * that a step returns last until the store is closed. */
#pragma once

#include "base/pool_vec.h"
#include "config/config.h"

typedef struct session_store session_store;

typedef enum {
    SESSION_READ,
    SESSION_WRITE,
} session_intent;

/* Finds the repository's store, which is cheap once it has one. If that fails, every transaction
 * does. Both arguments are borrowed until it is closed. */
session_store *session_store_open(const config *settings, const char *root);
void session_store_close(session_store *self);
const char *session_store_path(const session_store *self);

/* A number that identifies the root among the folders of all repositories. Like the store, it
 * survives a move. While the store is unknown, it is a hash of the root's path. */
uint64_t session_store_project_key(const session_store *self);

/* How long a transaction waits for other writers: half a minute, unless this is called. */
void session_store_set_timeout(session_store *self, int milliseconds);

/* The paths of the damaged files that were set aside. */
text_vec session_store_damaged_files(session_store *self);

/* Makes or migrates the file if need be, and waits for other writers. */
void session_begin(session_store *self, session_intent intent);
cg_status session_finish(session_store *self, cg_error *err);
bool session_failed(const session_store *self);

/* Between transactions: pauses for long enough that a waiting writer gets in. */
void session_yield(void);

/* Fails the transaction, unless it has failed already. */
void session_refuse(session_store *self, cg_status status, const char *format, ...) CG_PRINTF(3, 4);

/* Records: small JSON values under a kind and a key. Each call is a transaction of its own. */

/* A commit's review, by the commit's id. It is read as codegraph://reviews/ID. */
#define RECORD_COMMIT_REVIEW "review-trace"

/* Replaces any record with that kind and key, and keeps only the `keep` newest of the kind. */
cg_status record_put(session_store *self, const char *kind, const char *key, slice json,
                     uint32_t keep, cg_error *err);

/* Appends the value to `json`. CG_ENOTFOUND if there is none. */
cg_status record_get(strbuf *json, session_store *self, const char *kind, const char *key,
                     cg_error *err);
