/* snapshot.h: what a request needs of its connection, as that was when the request arrived.
 *
 * The handler thread takes it, and goes on with later messages. It shares nothing that those
 * change, so a side thread may wait for as long as it must, and still answer for that moment. */
#pragma once

#include "server/lsp/server.h"

typedef struct {
    char *root; /* As the client spells it. */
    config settings;
    workspace *base;
    overlay *buffers;
    map uris; /* Of the open documents, by the hash of their path. */
} folder_snapshot;

typedef struct {
    lsp_server *server;     /* For what it allows to any thread. */
    config client_settings; /* See settings_of_client(). */
    config lone_settings;   /* For a document in no folder. */
    VEC(folder_snapshot) folders;

    /* The document that it is about, if any. With a path, that is in the first folder. */
    const char *path;
    lsp_document *document; /* NULL if it is not open. */
    slice text;
    int64_t version;
    arena pool;
} lsp_snapshot;

/* Each initialises *out. `folder` may be NULL. */
void snapshot_of_folder(lsp_snapshot *out, lsp_server *server, const lsp_folder *folder);
void snapshot_of_all_folders(lsp_snapshot *out, lsp_server *server);
void snapshot_of_document(lsp_snapshot *out, lsp_server *server, const char *uri);
void lsp_snapshot_free(lsp_snapshot *self);

/* For the key of a lane: requests of one method about the same things wait for the same index. */
uint64_t snapshot_lane_key(const lsp_snapshot *self, const char *method);
