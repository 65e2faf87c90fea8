/* overlay.h: one client's open documents, laid over a workspace for that client alone.
 *
 * A buffer is unsaved if its latest text differed from the disk's when it arrived, and has not been
 * saved since. Only unsaved buffers hide the disk: a newer file overrides any other.
 *
 * Any thread may call these. None parses or waits for an index: the next view does the work, once
 * for however many edits came before it. Paths are relative to the workspace's root. */
#pragma once

#include "workspace/workspace.h"

typedef struct overlay overlay;

overlay *overlay_new(workspace *base);

/* Another overlay, with the documents as they are now, whatever becomes of them in this one. The
 * two share what is parsed and linked for either, so this is cheap. */
overlay *overlay_clone(overlay *self);

/* Views that were opened on it stay valid. No call on it may be running. */
void overlay_free(overlay *self);

/* Frees the overlay, and returns one with the same documents over another workspace of the same
 * root. */
overlay *overlay_move(overlay *self, workspace *base);

/* Whether a document that arrived now with this text would count as saved. */
bool text_is_on_disk(const char *absolute, slice text);

/* Whether a path in the root is a dependency's, which no editor brings into the project. */
bool document_is_installed(const workspace *base, const graph *g, const char *path);

/* Opens a document or replaces its whole text, which is copied. A file that the workspace would not
 * index, being ignored or not on disk yet, is in this client's graph for as long as it is open. */
void overlay_set_text(overlay *self, const char *path, slice text);

/* The client has written the document: the disk overrides it again, and the snapshot is saved. */
void overlay_save(overlay *self, const char *path);
void overlay_close(overlay *self, const char *path);
