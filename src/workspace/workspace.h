/* workspace.h: the graph of one folder, kept equal to what is on disk.
 *
 * Any thread may call anything here. Queries go through a view (view.h), and a client's open
 * documents through an overlay (overlay.h). Opening a view and workspace_index() may parse and link
 * on the calling thread, so that thread needs WORKER_STACK_BYTES (system/thread.h).
 *
 * Paths are relative to the root, unless they are said to be absolute. */
#pragma once

#include "config/config.h"
#include "graph/graph.h"

typedef struct workspace workspace;

typedef enum {
    WORKSPACE_ONE_SHOT, /* For one command: no watcher and no thread, so each view rescans. */
    WORKSPACE_LIVE,     /* Watches the disk, and indexes and saves in the background. */
} workspace_mode;

/* Opening is quick: it reads no source file. `root` is any spelling of a folder, and `settings` is
 * copied. Refuses a missing folder, and a home folder or one above it. */
cg_status workspace_open(workspace **out, const char *root, const index_config *settings,
                         workspace_mode mode, cg_error *err);

/* Overlays and views hold references too. The last release stops any indexing, saves what is
 * unsaved and joins the background thread, so a listener must not make it. */
void workspace_retain(workspace *self);
void workspace_release(workspace *self);

/* The root is absolute, with symlinks resolved. */
const char *workspace_root(const workspace *self);

/* Whether the root has been removed or replaced. That is final: open a new workspace. */
bool workspace_is_gone(workspace *self);

/* Takes new settings, from the next view on. The store stays where it is. */
void workspace_configure(workspace *self, const index_config *settings);

/* Initialises *out with the latest settings that it was given. */
void workspace_copy_settings(workspace *self, index_config *out);

/* Whether a scan would come to the file, whatever its language. It needs no index. */
bool workspace_admits(workspace *self, const char *path);

/* root_confine_source(), under its settings. */
cg_status workspace_confine(workspace *self, char **out, const char *path, cg_error *err);

/* Brings the graph and its stored snapshot up to date. A store that cannot be written is no
 * failure: the status names it. */
cg_status workspace_index(workspace *self, cg_error *err);

/* Says that a file or folder may have changed, for file systems whose changes no watcher sees. */
void workspace_note_change(workspace *self, const char *path);

/* A source for text that is not on disk, such as a file's version in a commit, to pass to
 * graph_apply(). It keeps the text, and is parsed only if the store has not seen it.
 * CG_ENOTFOUND if such a file is not one that is indexed. `limit` is maxFileBytes. The caller
 * releases *out. */
cg_status workspace_source(source **out, workspace *self, const char *path, slice text,
                           uint32_t limit, cg_error *err);

/* Listeners. */

typedef enum {
    INDEX_SCANNING, /* Comes first, with a total of 0. */
    INDEX_PARSING,
    INDEX_LINKING,
    INDEX_DONE, /* Comes last, after a failure too. */
} index_phase;

/* The callbacks run on any thread, one at a time. They must be quick and must not call the
 * workspace: queue something instead. Each is optional. */
typedef struct {
    /* For the first index, and for later updates of many files; about once a percent. */
    void (*progress)(void *context, index_phase phase, uint32_t done, uint32_t total);

    /* The disk's graph has a new revision, or workspace_announce() was called. */
    void (*changed)(void *context);
    void *context;

    /* The project's configuration file has changed: load it, and call workspace_configure(). */
    void (*reconfigure)(void *context);
} workspace_listener;

/* Borrows `listener` until workspace_unlisten() returns. One that is added while an index runs is
 * told INDEX_SCANNING at once. */
void workspace_listen(workspace *self, const workspace_listener *listener);
void workspace_unlisten(workspace *self, const workspace_listener *listener);

/* Tells the listeners that answers have changed though no file has, as when HEAD moves. */
void workspace_announce(workspace *self);

/* Status. */

typedef enum {
    FRESHNESS_UNINDEXED, /* There is no graph yet, and no index is running. */
    FRESHNESS_INDEXING,
    FRESHNESS_BEHIND, /* Changes are known that the next view will take in. */
    FRESHNESS_CURRENT,
} freshness;

typedef struct {
    const char *path;
    const char *cause;
} skipped_file;

/* Totals since the workspace was opened, overlays included. */
typedef struct {
    uint64_t files_read;     /* From the disk, to be hashed. */
    uint64_t files_parsed;   /* Whose content was new. */
    uint64_t files_reused;   /* Whose facts the store had. */
    uint64_t files_restored; /* Taken, linked, from a snapshot. */
    uint64_t files_relinked;
    uint64_t scans; /* Of the whole tree. */
    uint64_t snapshots_saved;
    uint64_t dependencies_parsed; /* Their files count in none of the above. */
} work_counts;

/* Each problem is a sentence for people, or NULL. */
typedef struct {
    freshness freshness;
    uint32_t files;            /* Source files in the disk's graph. */
    VEC(skipped_file) skipped; /* Sorted by path. */
    work_counts work;

    const char *store_path; /* Absolute. */
    uint64_t store_bytes;
    bool saved; /* Whether the snapshot holds the disk's graph. */
    bool in_git;
    uint32_t watched_folders;
    uint32_t sparse_files; /* Source files outside a sparse checkout, read from git. */

    const char *index_problem; /* Why the last update failed. */
    const char *store_problem; /* Why answers come from memory alone. */
    const char *watch_problem; /* Why each view rescans. */
    const char *git_problem;   /* Why tracked files are not known. */
    arena pool;                /* Holds the strings. */
} workspace_status;

/* Never waits for an index and starts none: open a view first for the status of a fresh graph. */
void workspace_get_status(workspace *self, workspace_status *out);
void workspace_status_free(workspace_status *status);
const char *freshness_name(freshness state);
