/* checkout.h: an open repository, seen from one folder of its worktree. Private to vcs/.
 *
 * It is for one thread at a time. Paths are relative to that folder, the root. */
#pragma once

#include <git2/types.h>

#include "vcs/blobs.h"

typedef struct checkout {
    git_repository *repository;
    worktree tree;
    const char *prefix;       /* The root within the worktree: "" or "a/b/". */
    const char *staging_file; /* NULL for the usual one. */
} checkout;

/* Fails as repository_open() does. The strings go in `pool`; the caller frees the repository. */
cg_status checkout_open(checkout *out, arena *pool, const char *root, cg_error *err);

/* The short name of HEAD's branch. NULL if HEAD is detached. */
const char *checkout_branch(const checkout *self, arena *pool);
bool checkout_is_shallow(const checkout *self);

/* Returns libgit2's code. *out is NULL if the commit lacks the root's folder. */
int checkout_root_tree(const checkout *self, const commit_id *id, git_tree **out);

/* As history_list(). */
cg_status checkout_list(const checkout *self, const commit_id *commit, blob_listing *out,
                        cg_error *err);

/* As history_list_tracked(). */
cg_status checkout_list_tracked(const checkout *self, blob_listing *out, cg_error *err);

/* As history_read(). */
cg_status checkout_read(const checkout *self, const stored_blob *file, bool as_checked_out,
                        strbuf *out, cg_error *err);
