/* listing.h: the worktree's files of every kind, as git would record them if all were added. */
#pragma once

#include "vcs/history.h"
#include "workspace/changes.h"
#include "workspace/workspace.h"

/* Fills an empty listing with those in `scope`, whatever `include` and `exclude` say. It borrows
 * paths from `base`, the listing that it is to be compared with. A file that `base` lacks has a
 * blob of zeros, unless it may be one that has moved. */
void worktree_list(blob_listing *out, workspace *owner, const blob_listing *base,
                   const change_set *scope);
