/* records.h: verdicts and commit reviews in the session store, and the codec of their JSON.
 *
 * Loading gives NULL unless a record of this POLICY_VERSION can be read. Storing drops the oldest
 * records of the kind, and tells the workspace's listeners. */
#pragma once

#include "assist/workflow/commit_review.h"

#define RECORD_CHANGES_REVIEW "changes-review"   /* A verdict: see changes.h. */
#define RECORD_UNPUSHED_REVIEW "unpushed-review" /* A verdict: see unpushed.c. */

/* Fails, after a short wait, if the session store is busy or unusable. The other functions do not
 * say why they failed. */
cg_status records_check_store(const requester *who, cg_error *err);

const review_verdict *verdict_load(const requester *who, const char *kind, const char *key);

/* Storing a verdict again does nothing, since the request may come from a listener that was told of
 * the first, which would loop. */
void verdict_store(const requester *who, const char *kind, const char *key,
                   const review_verdict *verdict);

/* The key of a commit's review. A root below the worktree's top sees only part of a commit, so it
 * has keys of its own. */
const char *commit_review_key(const requester *who, const commit_id *commit);
const commit_review *commit_review_load(const requester *who, const commit_id *commit);
bool commit_review_store(const requester *who, const commit_review *reviewed);

/* Writes the record's members into the open object. They are released: codegraph://reviews/ID and
 * the method reviewTrace show them as they are. */
void commit_review_encode(strbuf *out, arena *pool, const commit_review *reviewed);
const commit_review *commit_review_copy(arena *pool, const commit_review *reviewed);

/* The id that a record gives the problem. */
const char *problem_id(arena *pool, const review_problem *problem);
