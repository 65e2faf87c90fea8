/* revision.h: the commits that a user names; see gitrevisions(7). Private to vcs/. */
#pragma once

#include "vcs/checkout.h"

/* As history_head(), history_resolve() and history_range(). */
cg_status revision_head(const checkout *self, commit_id *out, cg_error *err);
cg_status revision_resolve(const checkout *self, slice revision, commit_id *out, cg_error *err);
cg_status revision_range(const checkout *self, const char *range, commit_id *from, commit_id *to,
                         cg_error *err);

/* Zero for a root commit. The clone may lack the parent. */
cg_status revision_first_parent(const checkout *self, const commit_id *child, commit_id *out,
                                cg_error *err);
