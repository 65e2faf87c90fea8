/* store.h: one repository's index on disk: blobs named by their content, which all of its
 * worktrees share, and a snapshot for each worktree.
 *
 * It is a cache. A damaged file is emptied, and what cannot be read is simply missing. Any thread
 * may call these, and any number of processes may share the file. */
#pragma once

#include "store/snapshot.h"

typedef struct store store;

/* The worktree that a snapshot belongs to. */
typedef struct {
    const char *repository; /* Git's common folder; without git, the root. */
    const char *root;
    const char *git_dir; /* The snapshot goes when this or the root does; without git, the root. */
    const char *subfolder; /* The root within its worktree. */
} store_owner;

typedef struct {
    blob_kind kind;
    content_key key;
    slice bytes;
} blob;

typedef VEC(blob) blob_vec;

/* Opening touches no file yet. The strings of `owner` are borrowed until store_close(). */
store *store_open(const char *cache_folder, const store_owner *owner);

/* The store that all projects share. It holds the facts of their dependencies and nothing else, and
 * `own` reads those from it. It must be closed after `own`. */
store *store_open_shared(const char *cache_folder, store *own);
void store_close(store *self);
const char *store_path(const store *self);

/* Valid until store_close(). */
blob_reader *store_reader(store *self);

/* While this is on, reads share one lock of the file, which keeps other processes from writing. */
void store_batch_reads(store *self, bool on);
bool store_is_empty(store *self);

/* One transaction. Blobs that are there already stay as they are. */
cg_status store_write(store *self, const blob *blobs, uint32_t count, cg_error *err);

typedef enum {
    SNAPSHOT_NONE,
    SNAPSHOT_OWN,
    SNAPSHOT_BORROWED, /* The latest of another worktree. */
} snapshot_source;

snapshot_source store_load(store *self, snapshot *out);

/* Replaces the owner's snapshot with `record`, which encodes the files in `listed`, having written
 * whichever of their blobs are missing. CG_ECORRUPT if one is missing and `linked`, which may be
 * NULL, cannot supply it. */
cg_status store_save(store *self, slice record, const snapshot *listed, const graph *linked,
                     cg_error *err);

/* Keeps the file within a few times the size of its snapshots' blobs. If `drop_vanished`, first
 * drops the snapshots of worktrees that are gone. */
void store_tidy(store *self, bool drop_vanished);
