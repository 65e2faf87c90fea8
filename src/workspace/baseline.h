/* baseline.h: the project as it was: the graph of a commit, or of what is staged.
 *
 * Such an edition is the disk's graph with the differing files swapped, so it shares all the rest.
 * It never changes, and any thread may read it. Making one needs WORKER_STACK_BYTES. */
#pragma once

#include "vcs/history.h"
#include "workspace/view.h"

typedef struct edition edition;

history *workspace_history(workspace *self);

/* That of `commit`, or of the staging area if it is NULL. The view must not be partial. */
cg_status edition_open(edition **out, const view *current, const commit_id *commit, cg_error *err);

/* Accepts NULL. It must not outlive the view's workspace. */
void edition_release(edition *self);
const graph *edition_graph(const edition *self);

/* The files that it holds and its graph lacks, because they could not be read or parsed. */
typedef VEC(skipped_file) skipped_vec;

const skipped_vec *edition_skipped(const edition *self);

/* The edition to compare with a later state, in place of `self`. A file that either has skipped is
 * as the later one has it, so that it looks neither added nor deleted. `later` is NULL for the
 * view's worktree. The caller releases the result. */
edition *edition_align(edition *self, edition *later, const view *current);

/* Replaces the content of `out` with the very bytes that the file's facts were made from. False if
 * they cannot be had. */
bool edition_text(const edition *self, const view *current, file_id file, strbuf *out);

/* What edits are judged against: HEAD or, where there is none to read, the graph that the workspace
 * saw first. The caller releases it. NULL for a partial view. */
const graph *baseline_graph(const view *current);
