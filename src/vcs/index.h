/* index.h: git's index, of version 2, 3 or 4; see gitformat-index(5).
 *
 * libgit2 cannot read split, sparse, unhashed or SHA-256 indexes. */
#pragma once

#include <git2/types.h>

#include "base/error.h"
#include "vcs/gitconfig.h"
#include "vcs/object_id.h"

/* Whether a git_filemode_t is that of a regular file, executable or not. */
static inline bool git_mode_is_file(uint32_t mode)
{
    return mode >> 12 == GIT_FILEMODE_BLOB >> 12;
}

/* How git last saw a file on disk, with numbers cut to 32 bits as in the index. */
typedef struct {
    uint32_t size, inode;
    uint64_t modified_ns, changed_ns;
} file_status;

typedef struct {
    slice path;    /* Relative to the top, and followed by a NUL. */
    git_oid id;    /* Of no use in a SHA-256 repository. */
    uint32_t mode; /* GIT_FILEMODE_TREE only for a folder whose tree cannot be read. */
    file_status status;
    bool is_conflict;      /* One of several entries for its path. */
    bool skips_worktree;   /* As one outside a sparse checkout does. */
    bool assume_unchanged; /* By `git update-index`. */
    bool intent_to_add;
} index_entry;

typedef struct {
    void (*visit)(void *context, const index_entry *entry);
    void *context;
} index_visitor;

/* Visits each entry of the index at `path`, in no order. A folder of a sparse index is replaced by
 * its files. A missing index is empty. Entries may have been visited before a failure. */
cg_status index_read(const char *path, const worktree *tree, const gitconfig *settings,
                     index_visitor visitor, cg_error *err);
