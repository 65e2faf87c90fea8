/* history.h: commits, the staging area, and the files that they hold under one folder.
 *
 * The repository is opened on first use, and again if it is replaced. Any thread may call these;
 * a lock serialises them. Each fails with CG_ENOTFOUND outside git, and with CG_EIO and the reason
 * where the repository cannot be read. */
#pragma once

#include "vcs/blobs.h"
#include "vcs/tree_diff.h"

typedef struct history history;

const char *commit_id_text(const commit_id *id, arena *pool);

history *history_new(const char *root);
void history_free(history *self);

/* Before any other use: takes the staging area from `path`, which is borrowed and may be NULL. */
void history_set_staging_file(history *self, const char *path);

/* Another repository in the project. The listings below have its files too: a submodule's as of the
 * commit that they record for it, and any other's as of its own HEAD. */
typedef struct {
    const char *root, *prefix; /* Absolute, and from the project's root. */
    bool is_submodule, has_history;
} history_mount;

typedef struct {
    history *history; /* It and the prefix last as long as the root's. */
    const char *prefix;
    bool is_submodule, has_history;
} mounted_history;

typedef VEC(mounted_history) mounted_history_vec;

void history_set_mounts(history *self, const history_mount *mounts, uint32_t count);
void history_mounts(history *self, mounted_history_vec *out);

/* While it stays the same, so does the listing of any one commit. */
uint64_t history_mounts_digest(history *self);

cg_status history_head(history *self, commit_id *out, cg_error *err);

/* The commit that a revision such as "main" or "HEAD~2" names. CG_ENOTFOUND if there is none.
 * For a plain folder of repositories "HEAD" is zero, whose listing has theirs. */
cg_status history_resolve(history *self, const char *revision, commit_id *out, cg_error *err);

/* The ends of "A..B", of "A...B" from their merge base, or of "A" from its first parent. */
cg_status history_range(history *self, const char *range, commit_id *from, commit_id *to,
                        cg_error *err);

/* Fills an empty `out` with what *commit changed against its first parent, and makes *commit that
 * parent. The oldest commit there is, as in a shallow clone, changes nothing and leads to zero. */
cg_status history_step_back(history *self, commit_id *commit, tree_diff *out, cg_error *err);

typedef struct {
    commit_id parent; /* The first. */
    bool is_merge;
    const char *subject; /* In the pool. */
} commit_note;

/* Fails if that parent is missing, too. */
cg_status history_describe(history *self, const commit_id *id, commit_note *out, arena *pool,
                           cg_error *err);

/* For the rest of vcs/: locks the repository, once some call here has succeeded. */
const struct checkout *history_lock(history *self);
void history_unlock(history *self);

/* Fills an empty listing with the files of `commit`, or with the staged ones if that is NULL. */
cg_status history_list(history *self, const commit_id *commit, blob_listing *out, cg_error *err);

/* As history_list(), with every path of the index. One in conflict, or only meant to be added, has
 * a blob of zeros. */
cg_status history_list_tracked(history *self, blob_listing *out, cg_error *err);

/* Gives `file` the blob and mode that `git add` would, without writing the blob. `info` is from
 * file_lstat(). The blob is zero if it cannot be known: the file is unreadable, or a filter has yet
 * to see it. */
void history_hash(history *self, stored_blob *file, const file_info *info);

/* Replaces the content of `out`: with the bytes as stored, or as a checkout would write them.
 * CG_ENOTFOUND if the clone lacks the blob, which is never fetched. The message has no path. */
cg_status history_read(history *self, const stored_blob *file, bool as_checked_out, strbuf *out,
                       cg_error *err);
