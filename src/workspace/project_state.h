/* project_state.h: the project in one state: a commit, the staging area or the worktree.
 *
 * A project state's graph is the disk's with the differing files swapped, so it shares all the
 * rest. It never changes, and any thread may read it. Making one needs WORKER_STACK_BYTES and a
 * view that is not partial. It holds the files that its `settings` choose; NULL stands for the
 * workspace's. */
#pragma once

#include "vcs/history.h"
#include "workspace/view.h"

typedef struct project_state project_state;

/* The state of `commit`, or of the staging area if it is NULL. See also project_state_open(). */
cg_status project_state_make(project_state **out, const view *current, const commit_id *commit,
                             const index_config *settings, cg_error *err);

/* The worktree's state, with the view's unsaved buffers. */
project_state *project_state_of_worktree(const view *current, const index_config *settings);

/* Each accepts NULL. A project state must not outlive the view's workspace. */
project_state *project_state_share(project_state *self);
void project_state_release(project_state *self);

const graph *project_state_graph(const project_state *self);

/* What git has recorded: files of every kind. Empty for the worktree. */
const blob_listing *project_state_files(const project_state *self);

/* A file that a project state holds and its graph lacks, because it could not be read or parsed. */
typedef struct {
    const char *path, *cause;
    bool is_missing; /* The clone lacks it, so nothing is known of its content. */
} project_state_gap;

typedef VEC(project_state_gap) project_state_gap_vec;

const project_state_gap_vec *project_state_gaps(const project_state *self);

/* NULL if the file is none of them. */
const project_state_gap *project_state_gap_at(const project_state *self, const char *path);

/* Replaces two project states that are to be compared. A file on disk may differ from its blob and
 * yet be unchanged for git: it passes through a filter, or is marked skip-worktree. Such a file is
 * made equal in both if git has one blob for it, and is else taken from git on both sides. If a
 * filter has yet to see it, it is missing from `before`. */
void project_states_reconcile(project_state **before, project_state **after, bool after_is_worktree,
                              const view *current, const index_config *settings);

/* False in a mount of which git cannot tell what it held in one of the two. */
bool project_states_compare_at(const project_state *a, const project_state *b, const char *path);

/* The project state to compare with a later one, in place of `self`. A file that is missing from
 * `self`, or that `later` has skipped, is as `later` has it, so that it looks neither added nor
 * deleted. The caller releases the result. */
project_state *project_state_align(project_state *self, project_state *later, const view *current);

/* Replaces the content of `out` with the very bytes that the file's facts were made from. False if
 * they cannot be had. */
bool project_state_text(const project_state *self, const view *current, file_id file, strbuf *out);
