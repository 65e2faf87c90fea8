/* repository.h: the way in to libgit2, which is started only when something needs it.
 *
 * libgit2 serves objects and references. It is never shown the worktree or the index, of which it
 * knows too few forms. */
#pragma once

#include <git2.h>

#include "base/error.h"
#include "vcs/worktree.h"

/* Opens the repository around `root`, for one thread at a time; free it with git_repository_free().
 * CG_ENOTFOUND outside git; CG_EIO, with the reason, for one that libgit2 cannot read or that git
 * would not trust. */
cg_status repository_open(git_repository **out, const char *root, cg_error *err);

/* Sets the message to `what` and libgit2's last error on this thread, and yields CG_EIO. */
cg_status repository_fail(cg_error *err, const char *what);

/* The value of one git setting such as "user.name", or NULL. See gitconfig.h for more. */
const char *repository_setting(const worktree *tree, arena *pool, const char *name);
