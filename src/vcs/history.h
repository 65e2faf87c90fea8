/* history.h: commits, the staging area, and the files that they hold under one folder.
 *
 * The repository is opened on first use and stays open, since libgit2 1.5 leaks on each opening of
 * some. Any thread may call these; they take turns. Each fails with CG_ENOTFOUND outside git, and
 * with CG_EIO and the reason where libgit2 cannot read the repository. */
#pragma once

#include <git2/oid.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/map.h"
#include "base/strbuf.h"
#include "base/vec.h"
#include "vcs/tree_diff.h"
#include "vcs/worktree.h"

typedef struct history history;

/* All zero for the empty state before the first commit. */
typedef git_oid commit_id;

const char *commit_id_text(const commit_id *id, arena *pool);

history *history_new(const char *root);
void history_free(history *self);

/* Before any other use: takes the staging area from `path`, which is borrowed and may be NULL. */
void history_set_staging_file(history *self, const char *path);

cg_status history_head(history *self, commit_id *out, cg_error *err);

/* The commit that a revision such as "main" or "HEAD~2" names. CG_ENOTFOUND if there is none. */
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

/* For the rest of vcs/: a turn with the repository, once some call here has succeeded. */
git_repository *history_borrow(history *self);
void history_give_back(history *self);

typedef struct {
    const char *path; /* Relative to the root. */
    git_oid blob;
    uint32_t mode;  /* A git_filemode_t. That of a submodule has a commit for its blob. */
    bool is_sparse; /* Left out of a sparse checkout, so the disk says nothing of it. */

    /* How git last saw the file on disk with this content; all 0 if it has not. */
    uint32_t size, inode;
    struct timespec modified, changed;
} stored_blob;

/* False for a symbolic link and a submodule. */
static inline bool stored_blob_is_file(const stored_blob *self)
{
    return S_ISREG(self->mode);
}

/* A zeroed one is empty. */
typedef struct {
    VEC(stored_blob) blobs;
    map places; /* A path's hash to 1 more than its index. */
    arena pool;
} blob_listing;

/* Fills an empty listing with the files of `commit`, or with the staged ones if that is NULL. */
cg_status history_list(history *self, const commit_id *commit, blob_listing *out, cg_error *err);

/* Borrows the file's path. */
void blob_listing_add(blob_listing *self, stored_blob file);
const stored_blob *blob_listing_find(const blob_listing *self, const char *path);
void blob_listing_free(blob_listing *self);

/* Whether git vouches that the file with this status holds the blob. */
bool stored_blob_is_on_disk(const stored_blob *self, const struct stat *info);

/* Gives `file` the blob and mode that `git add` would, without writing the blob. `info` is from
 * lstat(). What cannot be read gets a blob of zeros. */
void history_hash(history *self, stored_blob *file, const struct stat *info);

/* Replaces the content of `out`: with the bytes as stored, or as a checkout would write them.
 * CG_ENOTFOUND if the clone lacks the blob, which is never fetched. The message has no path. */
cg_status history_read(history *self, const stored_blob *file, bool as_checked_out, strbuf *out,
                       cg_error *err);
