/* stored.h: a graph as blobs, each named by a key, and back.
 *
 * A file is three blobs: its facts, its edges, and a summary of what it offers and what it looked
 * up. Restoring reads only the summaries and links nothing; the rest is fetched when first needed.
 * Equal keys mean equal blobs, so snapshots share them. Only their own build reads them. */
#pragma once

#include "graph/graph.h"

typedef enum {
    BLOB_FACTS, /* Its key is the source's. */
    BLOB_EDGES,
    BLOB_SUMMARY,
    BLOB_KIND_COUNT,
} blob_kind;

/* Manifests and library tables are files too: a snapshot holds every id that has a path. */
typedef struct {
    file_id id;
    const char *path;
    content_key keys[BLOB_KIND_COUNT];
} stored_file;

/* Where blobs come from. It must outlive the restored graph and all that descend from it. */
typedef struct blob_reader {
    /* A malloc'd copy, or NULL if it is missing or damaged. Called on any thread. */
    void *(*read)(struct blob_reader *self, blob_kind kind, content_key key, size_t *size);
} blob_reader;

stored_file graph_stored_file(const graph *self, file_id file);
slice graph_blob(const graph *self, file_id file, blob_kind kind);

/* CG_ECORRUPT if a summary is missing or damaged, or the files do not fit together. */
cg_status graph_restore(graph **out, const stored_file *files, uint32_t count, blob_reader *reader,
                        const graph_options *options, cg_error *err);

/* Whether a later read has failed, in this revision or any that shares its loader. The file then
 * reads as empty, so whatever was computed since is wrong: build a new graph from the sources. */
bool graph_is_damaged(const graph *self);
