/* server.h: the state of one LSP connection, and the notifications that change it.
 *
 * Only the connection's handler thread touches it, except where a field says otherwise.
 * That thread waits for nothing: a request is answered on a side thread, from a request context. */
#pragma once

#include <uv.h>

#include "base/map.h"
#include "base/refcount.h"
#include "server/lsp/lsp.h"
#include "workspace/view.h"

typedef struct lsp_server lsp_server;
typedef struct progress_report progress_report;

typedef struct {
    lsp_server *server;
    char *root; /* As the client spells it, perhaps through a symlink. */
    config settings;
    uint64_t settings_stamp; /* Of the project's file, when they were loaded. */
    workspace *base;
    overlay *buffers;
    map documents; /* The open ones, by the hash of their path. */

    workspace_listener listener;
    bool listening;
} lsp_folder;

/* A document as a folder has it whose graph holds the document's own as a neighbour. */
typedef struct {
    lsp_folder *folder;
    char *path;
} document_visit;

typedef struct {
    refcount owners;

    /* These never change, so any owner may read them. */
    char *uri;
    char *name; /* What all spellings of the URI share: see uri_to_name(). */
    char *language_id;

    int64_t version;
    strbuf text;

    lsp_folder *folder; /* NULL if it is in none. */
    char *path;         /* Relative to that. */
    VEC(document_visit) visits;

    bool touched; /* It has changed since a push of its diagnostics was last started. */

    /* These change under the server's lock. */
    atomic_uint pushes; /* How many were started or called off. Only the last may publish. */
    uint64_t published; /* The hash of the diagnostics that the client has; 0 if it awaits some. */

    uv_mutex_t lock;     /* Guards the rest, which is for any owner. */
    graph *alone;        /* Of this document alone, made if no folder can answer for it... */
    uint64_t alone_hash; /* ...and the hash of the text that it has. */
} lsp_document;

typedef struct {
    column_unit columns;
    bool markdown, symbol_trees, progress, configuration, pulls_diagnostics;
    bool refreshes_lenses, refreshes_hints, refreshes_diagnostics;
    bool prepares_renames;
    bool renames_files;                   /* An edit may hold that operation. */
    bool shows_callers;                   /* It implements the command that a lens names. */
    uint32_t outline_kinds, search_kinds; /* A bit for each SymbolKind that it knows there. */
    bool hears_changes;                   /* It wants the notification codegraph/changed. */
} client_capabilities;

struct lsp_server {
    rpc *connection;
    registry *workspaces;
    enum {
        STAGE_NEW,
        STAGE_SERVING,
        STAGE_SHUT_DOWN,
    } stage;
    bool exited_early;
    int client_process;         /* See client_process.h. */
    bool initialized;           /* The client has said so, and now takes requests. */
    client_capabilities client; /* Constant once there are folders, so any thread may read it. */

    /* The editor's layers of the settings, in order. Each may be NULL. */
    json_object *initial_settings, *later_settings;
    caller who;
    config settings;         /* For documents in no folder. */
    uint64_t settings_stamp; /* Of the user's file, when they were loaded. */

    bool rootless;          /* The client started without a folder. */
    string_vec given_roots; /* The folders that the client has named, as it spells them. */
    VEC(lsp_folder *) folders;
    VEC(lsp_document *) documents;
    map documents_by_name;

    uint64_t refresh_at, push_at; /* By uv_hrtime(); 0 if none is due. */

    /* For any thread. */
    atomic_bool disk_changed;
    uv_mutex_t lock; /* Guards the rest. */
    map warned;      /* The hashes of the warnings shown. */
    VEC(progress_report) reports;
    uint32_t reports_made;
};

typedef cg_status notification_handler(lsp_server *self, json_object *params, cg_error *err);

/* dispatch.c */
rpc_handler lsp_dispatch;

/* Sends the result, of which an empty one is null, or the error that `status` stands for. */
void lsp_answer(const rpc_call *call, cg_status status, slice result, const cg_error *err);

/* forward.c: false if the request is for no codegraph/ method. */
bool lsp_forward(lsp_server *self, rpc_call *call);

/* lifecycle.c */
notification_handler lsp_initialized, lsp_exit;

/* settings.c */
notification_handler lsp_did_change_configuration, lsp_take_configuration;

/* The part of a client's settings that is ours, retained; NULL if there is none. */
json_object *settings_section(json_object *settings);
void settings_request(lsp_server *self);

/* Initialises *out from every layer, and shows their problems. `root` may be NULL. */
void settings_load(lsp_server *self, const char *root, config *out);

/* Initialises the folder's settings. */
void settings_load_folder(lsp_folder *folder);

void settings_reload(lsp_server *self);

/* Loads the settings again if one of their files or a root has changed. */
void settings_follow_files(lsp_server *self);

/* The settings for the whole connection: those of the first folder, if there is one. */
const config *settings_of_client(const lsp_server *self);

/* Whether this server, and no other, is to navigate the language. */
bool settings_navigate(const config *of_client, const language *lang);

/* folders.c */
notification_handler lsp_did_change_folders, lsp_did_change_watched_files;

/* Notes the folder of a URI or absolute path, or shows why it cannot be one. */
void folder_add(lsp_server *self, const char *uri);

/* Opens the folders that were noted, and has each see the others. */
void folders_open(lsp_server *self);
void folders_place_documents(lsp_server *self);
void folder_free(lsp_folder *folder);

/* Has the folder follow its settings, and its root if that has been replaced. */
void folder_renew(lsp_folder *folder);

/* The innermost folder that holds the file, or NULL. The caller frees *path. */
lsp_folder *folder_holding(lsp_server *self, const char *name, char **path);

/* As folder_holding(), after adding the file's git worktree if the client may use it, and no
 * folder's graph has the file.
 */
lsp_folder *folder_adopting(lsp_server *self, const char *name, char **path);

/* Visits the "uri" of each item of `list`, which may be anything. */
void each_uri(lsp_server *self, json_object *list,
              void (*visit)(lsp_server *self, const char *uri));

/* documents.c */
notification_handler lsp_did_open, lsp_did_change, lsp_did_save, lsp_did_close;

lsp_document *document_named(lsp_server *self, const char *name);

/* Takes the document out of its folder, and drops the server's reference to it. */
void document_close(lsp_document *document);
void document_release(lsp_document *document);

/* Puts the document in the folder that now holds it. */
void document_place(lsp_server *self, lsp_document *document);

/* For any owner: a graph of one version of it, which the caller releases. That holds it under
 * document_lone_path(), unless it is no source file or is skipped. */
graph *document_alone(lsp_document *document, slice text, const config *settings);
slice document_lone_path(const lsp_document *document);

/* events.c: what the server says unasked. */
void events_listen(lsp_folder *folder);
void events_unlisten(lsp_folder *folder);
void events_wake(void *server);

/* Say that a document, or anything that others' answers depend on, has changed. */
void events_document_touched(lsp_server *self, lsp_document *document);
void events_answers_changed(lsp_server *self);

/* For any thread. A warning is shown once, however often it comes. The log takes anything. */
void events_warn(lsp_server *self, const char *format, ...) CG_PRINTF(2, 3);
void events_inform(lsp_server *self, const char *text);
void events_warn_unindexed(lsp_server *self, const cg_error *cause);
void events_log(lsp_server *self, const char *subject, const char *problem);

/* progress.c */

/* A workspace_listener's `progress`, whose context is a folder. */
void progress_note(void *context, index_phase phase, uint32_t done, uint32_t total);
void progress_take_answer(lsp_server *self, const rpc_call *answer);
void progress_free(lsp_server *self);

/* diagnostics.c: for clients that do not pull them. */
void diagnostics_push(lsp_server *self, lsp_document *document);
void diagnostics_withdraw(lsp_server *self, lsp_document *document);
