/* changes.h: the review of a change that a user names, and whether the uncommitted changes have
 * been reviewed as they are.
 *
 * A review of those is recorded under a digest of HEAD and of the content of the files that differ
 * from it. So any edit outdates it, undoing the edit brings it back, and it does not matter whether
 * the content was on disk, staged or in a buffer. */
#pragma once

#include "assist/sessions/pending_edits.h"
#include "assist/workflow/review_queue.h"

/* What to compare. A zeroed one is all of the worktree against HEAD. */
typedef struct {
    const char *base;  /* Optional: a revision in the place of HEAD. */
    const char *range; /* Optional: both sides, as history_range() takes them. */
    bool is_staged;
    text_vec paths;            /* Files and folders, as the user gave them. */
    bool allows_unknown_paths; /* A path that neither side has is then no failure. */
} review_target;

typedef struct {
    review_sides sides;
    string_vec paths;
    review_request asked;
    review found;
    bool is_made;
} change_review;

/* Finds the sides and the files that differ, which is cheap beside the review. Close *out whatever
 * the outcome; it must not move until then. */
cg_status change_review_open(change_review *out, const requester *who, const view *current,
                             const review_target *target, cg_error *err);

/* The worktree's change to those files, less any that was created and deleted again. */
review_target review_target_of_edits(const requester *who, const view *current,
                                     pending_edit_vec edits);

/* Fills `found`. Needs WORKER_STACK_BYTES. */
void change_review_make(change_review *self);
void change_review_close(change_review *self);

/* If the review is complete and against HEAD, gives true, and records it for the workflow unless it
 * has left out a changed file. */
bool change_review_record(change_review *self, const requester *who);

/* The recorded verdict on `changes`, or NULL. `of_head` is the verdict on `head`, or NULL. */
const review_verdict *changes_verdict(const requester *who, const commit_id *head,
                                      const review_verdict *of_head, const graph_delta *changes);
