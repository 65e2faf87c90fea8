/* review_queue.h: getting a commit's review: from the store, from a background job, or at once.
 *
 * A live project has a review queue, which polls HEAD. When HEAD or its upstream moves, the queue
 * tells the workspace's listeners and reviews the new commit. */
#pragma once

#include "assist/workflow/commit_review.h"

typedef struct review_queue review_queue;

/* Sets the project's `reviews`. */
void review_queue_start(services *owner);

/* The project must be closing, which cancels the review that is under way. */
void review_queue_free(review_queue *self);

/* What to do about a review that is not stored. The first two add it to the queue, if any. */
typedef enum {
    REVIEW_IF_READY,
    REVIEW_SOON,   /* Without a queue nothing else would make it, so then make it at once. */
    REVIEW_NOW,    /* Wait for it. */
    REVIEW_AFRESH, /* Make it at once, even if it is stored. */
} review_urgency;

/* Adds the commit to the project's queue, if it has one. */
void commit_review_enqueue(const requester *who, const commit_id *commit);

/* *out is NULL while the review is pending. A failure means that the commit
 * cannot be reviewed; an unusable store is not one. */
cg_status commit_review_get(const commit_review **out, const requester *who,
                            const commit_id *commit, review_urgency urgency, cg_error *err);
