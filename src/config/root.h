/* root.h: which folder is a project's root, and what a client that has one may reach.
 *
 * Roots are absolute, with symlinks resolved. The caller frees each *out. */
#pragma once

#include "config/config.h"

/* The innermost git worktree around `path`, a file or folder; without one, its folder. */
cg_status root_find(char **out, const char *path, cg_error *err);

/* `folder` itself as a root. CG_EREFUSED for a home folder or one above it. */
cg_status root_resolve(char **out, const char *folder, cg_error *err);

/* The root that a client of `root` means by `project_path`, which is absolute or relative to
 * `root`: that is `root` itself for a folder in it, unless a nested worktree holds the folder.
 * CG_EREFUSED unless it lies in `root`, a worktree of the same repository, or allowedProjectRoots.
 */
cg_status root_confine_project(char **out, const char *root, const char *project_path,
                               const config *settings, cg_error *err);

/* The path relative to `root` of a file or folder, given absolutely or relative to `root`. It need
 * not exist. CG_EREFUSED if, with symlinks resolved, it lies outside. */
cg_status root_confine_file(char **out, const char *root, const char *path, cg_error *err);

/* As root_confine_file(), for a path that may also be a neighbour's, and then starts with "..". */
cg_status root_confine_source(char **out, const char *root, const index_config *settings,
                              const char *path, cg_error *err);

/* Whether two roots may be in one graph: neither holds the other, and they are not two checkouts of
 * one repository. The second function also asks that `repositories` name the other. */
bool roots_are_apart(const char *root, const char *other);
bool root_is_neighbour(const char *root, const index_config *settings, const char *other);

/* Whether a resolved path lies in one of the folders. */
bool root_is_among(const char *path, const string_vec *folders);

/* For a path that the user gave to write to, which may lie anywhere. The links in the worktree of
 * `root` are whatever was committed, so it is CG_EREFUSED if `path` is one of them, or leaves the
 * worktree by one. */
cg_status root_check_output(const char *root, const char *path, cg_error *err);

/* Replaces the content of `out` with that of a file that root_confine_file() admits. */
cg_status root_read_file(strbuf *out, const char *root, const char *path, size_t max_bytes,
                         cg_error *err);
