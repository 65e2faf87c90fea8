/* texts.h: full-text search over docs, memories and ingested sources.
 *
 * A text is stored when it is put, and is cut into passages and indexed later: in the background
 * (backlog.h), or else by the next search that needs it. Except where said, these are steps of a
 * transaction (store.h). */
#pragma once

#include "assist/sessions/resource.h"
#include "assist/sessions/store.h"

enum {
    TEXTS_MAX_LINE_BYTES = 2000,
    TEXTS_MAX_SOURCE_BYTES = 32 << 20,
};

typedef struct {
    resource where;
    uint32_t line;
    const char *excerpt;
} passage;

/* Adds or replaces a memory's or source's text. Lines over TEXTS_MAX_LINE_BYTES are broken, so that
 * all of it can be read and no passage is huge. A source is redacted: the result counts the
 * secrets. */
size_t texts_put(session_store *self, resource r, slice body);

/* Appends the text of a stored resource, if there is one. `out` may be NULL. */
bool texts_read(session_store *self, strbuf *out, resource r);

/* The names in a stored folder, the newest first. */
text_vec texts_list(session_store *self, resource_folder folder);

/* The docs that could not be read. */
typedef struct {
    uint32_t count;
    VEC(skipped_file) first; /* The first few. */
} skipped_docs;

/* Makes the stored docs equal to the worktree's. */
skipped_docs texts_sync_docs(session_store *self, workspace *base);

typedef struct {
    const char *source;
    int64_t bytes, indexed_bytes;
} source_progress;

typedef VEC(source_progress) source_progress_vec;

/* How far each source of several batches has been indexed; only `source_id`, if not NULL. */
source_progress_vec texts_progress(session_store *self, const char *source_id);

/* Outside a transaction: indexes that source, or with NULL every text. Each batch is a transaction,
 * so other writers get in between and a kill loses one batch at most. A failure leaves the rest. */
void texts_catch_up(session_store *self, const char *source_id);

/* Calls `take` with the passages that have any word of `query`, the best first, until it returns
 * false. With a `source_id` it searches all of that; with NULL, the best passage of each doc and
 * memory. The passage lasts as long as the store. */
void texts_search(session_store *self, const char *query, const char *source_id,
                  bool (*take)(void *context, passage found), void *context);
