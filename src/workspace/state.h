/* state.h: the inside of a workspace. Private to workspace/.
 *
 * One thread at a time has the turn, which is the right to update. It is a flag rather than a mutex
 * so that waiting for it can be cancelled, and so that the status can be read during an index.
 *
 * Locks are taken in this order: an overlay's build lock, save_lock, the turn, lock, the watcher's.
 * listeners_lock is taken with neither of the last two. */
#pragma once

#include <uv.h>

#include "base/refcount.h"
#include "lang/extract.h"
#include "store/quarantine.h"
#include "store/store.h"
#include "workspace/catalog.h"
#include "workspace/docs.h"
#include "workspace/scan.h"
#include "workspace/view.h"

#define MS_AS_NS UINT64_C(1000000)

typedef struct background background;
typedef struct baseline baseline;

typedef struct {
    _Atomic uint64_t read, parsed, reused, restored, relinked, scans, saved;
} work_meters;

struct workspace {
    refcount owners;

    /* These do not change after opening. */
    char *root, *cache_folder;
    int root_fd; /* Held so that no other folder can get the root's inode. */
    arena pool;
    worktree git;
    store *store;
    quarantine *quarantine;
    watcher *watcher; /* NULL unless it is live, like the next. */
    background *background;
    baseline *baseline;

    atomic_bool closing, gone;
    work_meters work;
    _Atomic uint64_t doc_changes; /* Counts whatever may have changed the list of docs. */
    _Atomic(extractor *) spare_extractor;

    uv_mutex_t lock; /* Guards this group. */
    uv_cond_t turn_ended;
    bool turn_taken;
    bool index_wanted, index_tried;
    config settings;
    bool reconfigured, project_file_changed;
    bool distrusted; /* The store has lost what the graph or the snapshot needs. */
    change_set pending;
    change_set pending_unread;           /* These wait for the next update, and call for none. */
    uint64_t pending_since, last_change; /* In uv_hrtime(). */
    uint64_t saved_version, tried_version;
    bool save_wanted;
    bool in_git;
    const absent_list *absent; /* A share of that of `rules`. */
    doc_list docs;
    uint64_t docs_version; /* 1 + doc_changes when they were listed. */
    char *index_problem, *store_problem, *git_problem;

    /* Changed with both the turn and the lock, so either is enough to read them. */
    graph *graph; /* NULL until one is needed. */
    catalog files;
    unread_list *unread;
    uint64_t version; /* Of the catalog. */
    bool indexed;     /* Whether an update has succeeded. */

    /* These go with the turn. */
    config active; /* The settings, as the update has them. */
    selection rules;
    bool loaded;      /* Whether the store has been asked for a snapshot. */
    snapshot dormant; /* While `graph` is NULL, its `linked` stands for it. */

    uv_mutex_t save_lock;

    uv_mutex_t listeners_lock; /* Guards this group. */
    VEC(const workspace_listener *) listeners;
    bool announced; /* Progress is being told. */
    index_phase told_phase;
    uint32_t told_percent;
};

/* workspace.c */

/* With the lock. `text` is copied, and may be NULL. */
void set_problem(char **problem, const char *text);

/* With the lock: moves the watcher's events to `pending`. */
void workspace_drain(workspace *self);

/* False if `cancelled`, which is optional, became true first. */
bool turn_take(workspace *self, const atomic_bool *cancelled);
void turn_end(workspace *self);

/* Has a live workspace start its first index. If `wait`, returns once that has ended or been
 * cancelled. True if it has ended, or if there is no thread to run it. */
bool workspace_await_index(workspace *self, bool wait, const atomic_bool *cancelled);

/* update.c */

/* With the turn: makes the catalog equal to the disk, and the graph too if there is one. Without
 * `need_graph`, a snapshot that is still right stays dormant. */
cg_status workspace_update(workspace *self, bool need_graph, cg_error *err);

/* persist.c */

/* With the turn: fills the catalog and `dormant` from the store. */
void workspace_load(workspace *self);

/* Without the turn. Does nothing if the snapshot is up to date. */
void workspace_save(workspace *self);

/* background.c */

/* Sets self->background. */
cg_status background_start(workspace *self, cg_error *err);

/* Both accept NULL. Stopping needs `closing` to be set. */
void background_wake(background *self);
void background_stop(background *self);

/* baseline.c */

baseline *baseline_new(const char *root);
void baseline_free(baseline *self);

/* To be told each graph of the disk. It keeps the first. */
void baseline_notice(baseline *self, const graph *disk);

/* Drops its graphs, once they may differ from the disk's for other reasons than edits. */
void baseline_forget(baseline *self);

/* Drops only those of commits, once git may read their files in another way. */
void baseline_forget_project_states(baseline *self);

/* listeners.c */

/* INDEX_SCANNING opens a report and INDEX_DONE closes it; outside one, nothing is told. */
void tell_progress(workspace *self, index_phase phase, uint32_t done, uint32_t total);
void tell_reconfigure(workspace *self);

/* overlay.c */

/* The disk's graph, brought up to date, and the same under the overlay, which may be NULL. If
 * `partial`, an empty graph stands for the disk's. The caller releases both. */
typedef struct {
    graph *disk, *merged;
} graph_pair;

cg_status overlay_graphs(graph_pair *out, overlay *self, workspace *base, bool partial,
                         const atomic_bool *cancelled, cg_error *err);
