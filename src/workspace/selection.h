/* selection.h: the rules from outside a tree that say which of its files belong to the project:
 * git's index and ignore files, and our own include and exclude. The .gitignore files inside the
 * tree are the scan's to read. Git's rules match absolute paths, and ours relative ones. */
#pragma once

#include "vcs/ignore.h"
#include "workspace/absent.h"

typedef struct {
    const char *path;
    uint64_t stamp;
} selection_input;

/* A folder of the project with git's rules of its own: the root, a submodule, a nested repository,
 * or a neighbour, which lies outside the root. */
typedef struct {
    const char *root;   /* Absolute. */
    const char *prefix; /* The same, from the project's root: "", "ui" or "../library". */
    bool is_submodule, is_neighbour;
    worktree git;      /* All NULL if git's rules do not apply. */
    bool root_ignored; /* So only tracked files count. */
    tracked_set tracked;
    const ignore_rules *ignored;
} mount;

/* A zeroed selection may be freed. */
typedef struct {
    VEC(mount *) mounts;         /* The root's comes first. The scan adds those that it finds. */
    VEC(const char *) unmounted; /* The prefixes of the neighbours that are not there. */
    const absent_list *absent;
    const ignore_rules *include, *exclude;
    const char *problem; /* Why tracked files are not known; else NULL. */

    uint64_t digest;          /* Equal digests select equal files, under equal settings. */
    uint64_t settings_digest; /* Of git's settings and private attributes. */
    VEC(selection_input) inputs;
    arena pool;
} selection;

/* `former` is optional. Its mounts that are still there are loaded too, so the digests compare. */
void selection_load(selection *out, const char *root, const index_config *settings,
                    const selection *former);

/* The mount for the top of a worktree that lies in `outer`, which is made if it is new. */
const mount *selection_mount(selection *self, const mount *outer, const char *top);

/* The innermost mount that holds an absolute path, or NULL. */
const mount *selection_mount_around(const selection *self, slice absolute);
bool selection_has_neighbours(const selection *self);

/* Whether a file that it was read from may have changed. */
bool selection_is_outdated(const selection *self);
void selection_free(selection *self);

tracked_kind mount_tracks(const mount *self, slice absolute);

/* Adds the rules in the file at `path`, if there is one, over `outer`; see ignore_parse(). */
const ignore_rules *selection_read_rules(arena *pool, const char *path, size_t base,
                                         const ignore_rules *outer, uint64_t *digest);
