/* edition.h: the project in one state: a commit, the staging area or the worktree.
 *
 * An edition's graph is the disk's with the differing files swapped, so it shares all the rest. It
 * never changes, and any thread may read it. Making one needs WORKER_STACK_BYTES and a view that is
 * not partial. It holds the files that its `settings` choose; NULL stands for the workspace's. */
#pragma once

#include "vcs/history.h"
#include "workspace/view.h"

typedef struct edition edition;

/* That of `commit`, or of the staging area if it is NULL. See also edition_open(). */
cg_status edition_make(edition **out, const view *current, const commit_id *commit,
                       const config *settings, cg_error *err);

/* With the view's unsaved buffers. */
edition *edition_of_worktree(const view *current, const config *settings);

/* Each accepts NULL. An edition must not outlive the view's workspace. */
edition *edition_share(edition *self);
void edition_release(edition *self);

const graph *edition_graph(const edition *self);

/* What git has recorded: files of every kind. Empty for the worktree. */
const blob_listing *edition_files(const edition *self);

/* A file that an edition holds and its graph lacks, because it could not be read or parsed. */
typedef struct {
    const char *path, *cause;
    bool is_missing; /* From the clone, so nothing is known of its content. */
} edition_gap;

typedef VEC(edition_gap) edition_gap_vec;

const edition_gap_vec *edition_gaps(const edition *self);

/* NULL if the file is none of them. */
const edition_gap *edition_gap_at(const edition *self, const char *path);

/* Replaces two editions that are to be compared. A file on disk may differ from its blob and yet be
 * unchanged for git: it passes through a filter, or is marked skip-worktree. Such a file is made
 * equal in both if git has one blob for it, and is else taken from git on both sides. If a filter
 * has yet to see it, it is missing from `before`. */
void editions_reconcile(edition **before, edition **after, bool after_is_worktree,
                        const view *current, const config *settings);

/* The edition to compare with a later one, in place of `self`. A file that is missing from `self`,
 * or that `later` has skipped, is as `later` has it, so that it looks neither added nor deleted.
 * The caller releases the result. */
edition *edition_align(edition *self, edition *later, const view *current);

/* Replaces the content of `out` with the very bytes that the file's facts were made from. False if
 * they cannot be had. */
bool edition_text(const edition *self, const view *current, file_id file, strbuf *out);
