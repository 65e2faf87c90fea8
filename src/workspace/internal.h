/* internal.h: the inside of a workspace. Private to workspace/.
 *
 * The update lock lets one thread at a time update. It is a flag rather than a mutex, so that
 * waiting for it can be cancelled, and so that the status can be read during an index.
 *
 * Locks are taken in this order: an overlay's merger lock, save_lock, the update lock, lock, the
 * watcher's. listeners_lock is taken with neither of the last two. */
#pragma once

#include <uv.h>

#include "base/refcount.h"
#include "lang/extract.h"
#include "store/quarantine.h"
#include "store/store.h"
#include "system/clock.h"
#include "system/folder.h"
#include "workspace/docs.h"
#include "workspace/file_table.h"
#include "workspace/installation.h"
#include "workspace/scan.h"
#include "workspace/view.h"

typedef struct background background;
typedef struct baseline baseline;

typedef struct {
    _Atomic uint64_t read, parsed, reused, restored, relinked, scans, saved, dependencies_parsed;
} work_counters;

struct workspace {
    refcount owners;

    /* These do not change after opening. */
    char *root, *cache_folder;
    folder_handle *root_folder; /* Held so that no other folder can get the root's inode. */
    arena pool;
    worktree git;
    store *store, *shared_store;
    supplier supplier;
    installed_disk *installed;
    quarantine *quarantine;
    watcher *watcher; /* This and `background` are NULL unless the workspace is live. */
    background *background;
    baseline *baseline;

    atomic_bool closing, gone;
    work_counters work;
    _Atomic uint64_t doc_changes; /* Counts whatever may have changed the list of docs. */
    _Atomic(extractor *) spare_extractor;

    uv_mutex_t lock; /* Guards this group. */
    uv_cond_t update_ended;
    bool updating;
    bool index_wanted, index_tried;
    index_config settings;
    bool reconfigured, project_file_changed;
    bool needs_rebuild; /* The store has lost what the graph or the snapshot needs. */
    change_set pending;
    change_set pending_unread; /* Changes that wait for the next update, and cause none. */
    uint64_t pending_since, last_change; /* In uv_hrtime(). */
    uint64_t saved_version, tried_version;
    bool save_wanted;
    bool in_git;
    const absent_list *absent; /* A reference to `rules.absent`. */
    doc_list docs;
    uint64_t docs_version; /* 1 + doc_changes when they were listed. */
    char *index_problem, *store_problem, *git_problem;

    /* Changed with both the update lock and `lock`, so either is enough to read them. */
    graph *graph; /* NULL until one is needed. */
    file_table files;
    unread_list *unread;
    uint64_t version; /* Of the file table. */
    bool indexed;     /* Whether an update has succeeded. */

    /* The update lock guards these. */
    index_config active; /* The settings, as the update has them. */
    selection rules;
    bool loaded;         /* Whether the store has been asked for a snapshot. */
    snapshot unrestored; /* What was loaded from the store, while `graph` is NULL. */

    uv_mutex_t save_lock;
    _Atomic uint64_t shared_digest; /* Of the last snapshot that was saved in the shared store. */

    uv_mutex_t listeners_lock; /* Guards this group. */
    VEC(const workspace_listener *) listeners;
    bool is_reporting; /* Listeners are being told of progress. */
    index_phase notified_phase;
    uint32_t notified_percent;
};

/* workspace.c */

/* With the lock. `text` is copied, and may be NULL. */
void set_problem(char **problem, const char *text);

/* With the lock: moves the watcher's events to `pending`. */
void workspace_drain(workspace *self);

/* False if `cancelled`, which is optional, became true first. */
bool update_lock_take(workspace *self, const atomic_bool *cancelled);
void update_lock_release(workspace *self);

/* Has a live workspace start its first index. If `wait`, returns once that has ended or been
 * cancelled. True if it has ended, or if there is no thread to run it. */
bool workspace_await_index(workspace *self, bool wait, const atomic_bool *cancelled);

/* update.c */

/* With the update lock: makes the file table equal to the disk, and the graph too if there is one.
 * Without `need_graph`, a snapshot that is still right is not restored as a graph. */
cg_status workspace_update(workspace *self, bool need_graph, cg_error *err);

/* persist.c */

/* With the update lock: fills the file table and `unrestored` from the store. */
void workspace_load(workspace *self);

/* Without the update lock. Does nothing if the snapshot is up to date. */
void workspace_save(workspace *self);

/* supply.c */

/* Sets `supplier` and `installed`. */
void workspace_start_supplying(workspace *self, workspace_mode mode);

/* background.c */

/* Sets self->background. */
cg_status background_start(workspace *self, cg_error *err);

/* Both accept NULL. Stopping needs `closing` to be set. */
void background_wake(background *self);
void background_stop(background *self);

/* baseline.c */

baseline *baseline_new(const char *root);
void baseline_free(baseline *self);

/* Is called with each graph of the disk, and keeps the first. */
void baseline_notice(baseline *self, const graph *disk);

/* Drops its graphs, once they may differ from the disk's for other reasons than edits. */
void baseline_forget(baseline *self);

/* Drops only those of commits, once git may read their files in another way. */
void baseline_forget_project_states(baseline *self);

/* listeners.c */

/* INDEX_SCANNING opens a report and INDEX_DONE closes it; outside one, listeners hear nothing. */
void notify_progress(workspace *self, index_phase phase, uint32_t done, uint32_t total);
void notify_reconfigure(workspace *self);

/* overlay.c */

/* The disk's graph, brought up to date, and the same under the overlay, which may be NULL. If
 * `partial`, an empty graph stands for the disk's. The caller releases both. */
typedef struct {
    graph *disk, *merged;
} graph_pair;

cg_status overlay_graphs(graph_pair *out, overlay *self, workspace *base, bool partial,
                         const atomic_bool *cancelled, cg_error *err);
