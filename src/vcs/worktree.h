/* worktree.h: where a git worktree keeps its data.
 *
 * This reads the layout itself, so it works for repositories that libgit2 cannot open, and does not
 * pay for starting libgit2. */
#pragma once

#include "base/arena.h"

/* Each is absolute, with symlinks resolved. */
typedef struct {
    const char *top;
    const char *git_dir;    /* This worktree's HEAD and index. */
    const char *common_dir; /* What all worktrees share; it identifies the repository. */
} worktree;

/* Whether `folder`, a resolved path, is the top of a worktree. The strings go in `pool`. */
bool worktree_at(worktree *out, arena *pool, const char *folder);

/* The innermost worktree at or above `folder`. */
bool worktree_around(worktree *out, arena *pool, const char *folder);

/* A folder of the worktree as the start of git's paths: "" for the top, else "a/b/". */
const char *worktree_prefix(const worktree *self, arena *pool, const char *folder);
