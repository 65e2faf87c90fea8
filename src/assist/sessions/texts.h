/* texts.h: full-text search over docs, memories and ingested sources.
 *
 * A text is safe once it is put, and is cut into passages and indexed later: in the background
 * (backlog.h), or else by the next search that needs it. Except where said, these are steps of a
 * transaction (store.h). */
#pragma once

#include "assist/sessions/resource.h"
#include "assist/sessions/store.h"

enum {
    TEXTS_MAX_LINE_BYTES = 2000
};

typedef struct {
    resource where;
    uint32_t line;
    const char *excerpt;
} passage;

/* Adds or replaces a memory's or source's text. Longer lines are broken, so that all of it can be
 * read and no passage is huge. A source loses what looks like a secret: the result counts that. */
size_t texts_put(session_store *self, resource r, slice body);

/* Appends the text of a stored resource, if there is one. `out` may be NULL. */
bool texts_read(session_store *self, strbuf *out, resource r);

/* Appends the names in a stored folder, the newest first. */
void texts_list(session_store *self, resource_folder folder, string_vec *out);

/* Makes the stored docs equal to the worktree's. Writes `skippedDocs`, how many cannot be read, and
 * `skipped`, the first of them with their causes. */
void texts_sync_docs(session_store *self, workspace *base, strbuf *out);

/* How many texts await indexing. */
int64_t texts_backlog(session_store *self);

/* Writes `jobs`: how far each source that takes several batches has been indexed, or just the one
 * with that id. */
void texts_write_jobs(session_store *self, strbuf *out, const char *source_id);

/* Outside a transaction: indexes that source, or with NULL every text. Each batch is a transaction,
 * so other writers get their turn and a kill loses one batch at most. A failure leaves the rest. */
void texts_catch_up(session_store *self, const char *source_id);

/* Calls `take` with the passages that have any word of `query`, the best first, until it returns
 * false. With a `source_id` it searches all of that; with NULL, the best passage of each doc and
 * memory. The passage lasts as long as the store. */
void texts_search(session_store *self, const char *query, const char *source_id,
                  bool (*take)(void *context, passage found), void *context);
