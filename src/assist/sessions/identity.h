/* identity.h: what tells one repository from another, wherever it is. Private to sessions/.
 *
 * Nothing is written into a repository to mark it. A folder without git counts as one. */
#pragma once

#include "base/vec.h"
#include "vcs/worktree.h"

/* A repository as it is on disk. */
typedef struct {
    const char *path; /* Its main worktree, else git's own folder. */
    worktree git;     /* All NULL outside git. */
    uint64_t id;      /* Of git's folder, or else of `path`: see identity_of_folder(). */
    int64_t born_at;  /* That folder's, in nanoseconds since 1970. 0 if it is unknown. */
} identity;

/* What a repository shares with a copy or a new clone of it. A zeroed one is empty. */
typedef struct {
    uint64_t remote; /* A hash of origin's URL, since that may hold a password. 0 for none. */
    string_vec commits;
    u64_vec entries; /* A hash of the name and time of each entry of `path`. */
} evidence;

/* The identity of the repository around `root`. The strings go in `pool`. */
identity identity_of(arena *pool, const char *root);

/* A number that a folder keeps through a move within its file system, and that no later folder
 * gets. 0 if there is no such folder. */
uint64_t identity_of_folder(const char *path);

/* A cheap hash that changes whenever the evidence should be gathered again. */
uint64_t identity_stamp(const identity *self);

void evidence_gather(evidence *out, const identity *of);
void evidence_free(evidence *self);

/* Whether the repository has that remote, one of those commits, or half of those entries. `own` is
 * its present evidence. */
bool evidence_matches(const evidence *recorded, const identity *candidate, const evidence *own);
