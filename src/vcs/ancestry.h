/* ancestry.h: where two lines of history meet. Private to vcs/. */
#pragma once

#include <git2/types.h>
#include <stdbool.h>

#include "vcs/object_id.h"

/* The newest common ancestor that is no ancestor of another. False if there is none. A commit that
 * the clone lacks ends its line. */
bool ancestry_merge_base(commit_id *out, git_repository *repository, const commit_id *one,
                         const commit_id *other);
