/* tree.h: reading, browsing and adding to the codegraph:// tree.
 *
 * These are steps of a transaction (sessions/store.h), but the first two need a store only for a
 * stored resource, so that the rest of the tree works when the store does not. */
#pragma once

#include "assist/sessions/resource.h"
#include "assist/sessions/store.h"

typedef VEC(resource) resource_vec;

/* Appends the resource's text, and gives its first line; 0 if there is no such resource. */
uint32_t tree_read(strbuf *out, session_store *store, const view *v, resource r);

/* The entries of a folder, in `pool`. */
resource_vec tree_browse(arena *pool, session_store *store, const view *v, resource folder);

/* Records that the session used what `typed` names: a URI, a path or a symbol. Gives the URI, in
 * `pool`, or refuses. */
const char *tree_record_use(arena *pool, session_store *store, const view *v, const char *session,
                            const char *typed, const char *note);

/* Reads a file of the project that is to be ingested, and refuses one that holds credentials. */
void tree_read_source_file(strbuf *out, session_store *store, const char *root, const char *name);
