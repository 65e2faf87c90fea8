/* remote.h: where a branch pulls from and pushes to, by git's settings. Private to vcs/. */
#pragma once

#include "vcs/worktree.h"

#define BRANCHES "refs/heads/"

/* The references are those that a fetch keeps, such as "refs/remotes/origin/main", and need not
 * exist. Each string is NULL where there is no such thing. */
typedef struct {
    const char *upstream;
    const char *push_remote;
    const char *pushed;    /* What a push of the branch moves. */
    bool needs_no_refspec; /* A bare `git push` does that. */
} remote_route;

remote_route remote_route_of(const worktree *tree, const char *branch, arena *pool);
