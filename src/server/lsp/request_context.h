/* request_context.h: what a request needs of its connection, as that was when the request arrived.
 *
 * The handler thread copies it, and goes on with later messages. It shares nothing that those
 * change, so a side thread may wait for as long as it must, and still answer for that moment. */
#pragma once

#include "server/lsp/server.h"

typedef struct {
    char *root; /* As the client spells it. */
    config settings;
    workspace *base;
    overlay *buffers;
    map uris; /* Of the open documents, by the hash of their path. */
} folder_context;

typedef struct {
    lsp_server *server;     /* Only its fields for any thread may be used. */
    config client_settings; /* See settings_of_client(). */
    config lone_settings;   /* For a document in no folder. */
    VEC(folder_context) folders;

    /* The document that it is about, if any. With a path, that is in the first folder. */
    const char *path;
    const char *name;       /* As uri_to_name() gives it. Without a path, all folders are listed. */
    lsp_document *document; /* NULL if it is not open. */
    slice text;
    int64_t version;
    arena pool;
} request_context;

/* Each initialises *out. `folder` may be NULL. */
void request_context_of_folder(request_context *out, lsp_server *server, const lsp_folder *folder);
void request_context_of_all_folders(request_context *out, lsp_server *server);
void request_context_of_document(request_context *out, lsp_server *server, const char *uri);
void request_context_free(request_context *self);

/* A key for a work_queue: requests of one method about the same things wait for the same index. */
uint64_t request_context_queue_key(const request_context *self, const char *method);
