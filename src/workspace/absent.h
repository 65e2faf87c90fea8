/* absent.h: the files that a sparse checkout leaves off the disk.
 *
 * They are read from git, so that the answers are those of a full checkout. A file that is on the
 * disk after all is taken from there. */
#pragma once

#include "base/refcount.h"
#include "config/config.h"
#include "vcs/tracked.h"

#define ABSENT_CAUSE "outside the sparse checkout, and "

typedef struct {
    const char *path; /* Relative to the root. */
    git_oid blob;
    uint32_t mode;
} absent_file;

/* An immutable list. */
typedef struct {
    refcount owners;
    VEC(absent_file) files; /* Those that `include` and `exclude` admit. */
    map places;             /* A path's hash to 1 more than its index. */
    bool are_too_many;      /* With them the project would pass maxFiles, so none is read. */
    arena pool;
} absent_list;

/* `prefix` is the root within the worktree: "" or "a/b/". If no file is absent, the result is NULL,
 * which the functions below take as an empty list. */
absent_list *absent_list_new(const tracked_set *tracked, const char *prefix,
                             const index_config *settings);
const absent_file *absent_list_find(const absent_list *self, slice path);
const absent_list *absent_list_share(const absent_list *self);
void absent_list_release(const absent_list *self);

/* Whether a file was skipped as one that cannot be had from git. `cause` may be NULL. */
static inline bool cause_is_absence(const char *cause)
{
    return cause && slice_starts_with(slice_of(cause), ABSENT_CAUSE);
}

/* A stamp for an absent file, made from its blob. */
uint64_t absent_stamp(const git_oid *id);

/* As file_read(), for a path relative to the root, and from git if the file is an absent one. Then
 * a failure is never CG_ENOTFOUND. */
struct workspace;
cg_status workspace_read(struct workspace *self, const char *path, size_t max_bytes, strbuf *out,
                         cg_error *err);
