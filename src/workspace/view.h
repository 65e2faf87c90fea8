/* view.h: one consistent revision of a workspace, for the length of a request.
 *
 * A view reflects every file written, and every text given to its overlay, before it was opened.
 * It never changes, and holds up nothing while it is open. Any thread may read it. */
#pragma once

#include <stdatomic.h>

#include "graph/query.h"
#include "workspace/overlay.h"

typedef struct view view;

typedef struct {
    overlay *buffers; /* Optional. */

    /* Optional. Once it is true, a wait for an index ends with CG_ECANCELLED. */
    const atomic_bool *cancelled;

    /* While the first index runs, give a graph of the open documents alone instead of waiting. */
    bool accept_partial;
} view_options;

/* Waits for any index that is running. `options` may be NULL. Fails if the root has gone or been
 * replaced, or passes maxFiles or indexTimeoutMs. */
cg_status view_open(view **out, workspace *base, const view_options *options, cg_error *err);

/* Accepts NULL. */
void view_close(view *self);

/* Borrowed, as is any graph derived from it: neither may be used once the workspace is gone. */
const graph *view_graph(const view *self);

/* The same revision without the overlay. Empty in a partial view. */
const graph *view_disk_graph(const view *self);
workspace *view_workspace(const view *self);
bool view_is_partial(const view *self);

/* The very bytes that the file's facts were made from, valid until the view closes. They are read
 * on first use; if the file has changed since, the pointer is NULL and the view is outdated. */
slice view_text(const view *self, file_id file);

/* view_text() as a source. */
text_source view_texts(const view *self);

/* The view's graph with other texts at some paths. A NULL pointer removes a file, and so does a
 * text that would not be indexed. Nothing is stored. The caller releases it. */
typedef struct {
    const char *path;
    slice text;
} file_draft;

graph *view_with_drafts(const view *self, const file_draft *drafts, uint32_t count);

/* Appends the source files in which `word` may stand as a whole. What it learns of a file's words
 * is kept until the file is linked again. `cancelled` is optional. */
void view_files_with_word(const view *self, slice word, const atomic_bool *cancelled, u32_vec *out);

/* Whether something could not be read as this revision had it: a file's text, or a damaged part of
 * the store. What was computed may then be incomplete, and a new view will do better. */
bool view_is_outdated(const view *self);
