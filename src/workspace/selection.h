/* selection.h: the rules from outside a tree that say which of its files belong to the project:
 * git's index and ignore files, and our own include and exclude. The .gitignore files inside the
 * tree are the scan's to read. All rules match absolute paths. */
#pragma once

#include "vcs/ignore.h"
#include "workspace/absent.h"

typedef struct {
    const char *path;
    uint64_t stamp;
} selection_input;

/* A zeroed selection may be freed. */
typedef struct {
    worktree git;      /* All NULL if git's rules do not apply. */
    bool root_ignored; /* So only tracked files count. */
    tracked_set tracked;
    const absent_list *absent;
    const ignore_rules *ignored, *include, *exclude;
    const char *problem; /* Why tracked files are not known; else NULL. */

    uint64_t digest;          /* Equal digests select equal files, under equal settings. */
    uint64_t settings_digest; /* Of git's settings and private attributes. */
    VEC(selection_input) inputs;
    arena pool;
} selection;

void selection_load(selection *out, const char *root, const index_config *settings);

/* Whether a file that it was read from may have changed. */
bool selection_is_outdated(const selection *self);
tracked_kind selection_tracks(const selection *self, slice absolute);
void selection_free(selection *self);

/* Adds the rules in the file at `path`, if there is one, over `outer`; see ignore_parse(). */
const ignore_rules *selection_read_rules(arena *pool, const char *path, size_t base,
                                         const ignore_rules *outer, uint64_t *digest);
