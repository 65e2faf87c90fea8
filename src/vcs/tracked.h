/* tracked.h: which paths git's index holds. */
#pragma once

#include "base/map.h"
#include "vcs/index.h"

typedef enum {
    TRACKED_NOT,
    TRACKED_FILE,
    TRACKED_FOLDER, /* Something under it is tracked. */
    TRACKED_SUBMODULE,
} tracked_kind;

/* An entry that git does not expect on disk, as one outside a sparse checkout. */
typedef struct {
    const char *path;
    git_oid id;
    uint32_t mode; /* As in index_entry. */
} sparse_entry;

/* A zeroed set is empty. Paths are relative to the top of the worktree. */
typedef struct {
    map kinds;
    bool any_case; /* core.ignoreCase */
    VEC(sparse_entry) sparse;
    VEC(const char *) links;
    uint32_t count;  /* Of all entries. */
    uint64_t digest; /* Equal for equal sets. */
    arena pool;
} tracked_set;

/* A repository with no index yet tracks nothing. On failure *out is empty. */
cg_status tracked_load(tracked_set *out, const worktree *tree, const gitconfig *settings,
                       cg_error *err);
tracked_kind tracked_find(const tracked_set *self, slice path);
void tracked_free(tracked_set *self);
