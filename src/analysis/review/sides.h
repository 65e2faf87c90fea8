/* sides.h: the two ends of a review, each a graph with the texts that it was made from. */
#pragma once

#include "analysis/review/review.h"
#include "workspace/baseline.h"

typedef enum {
    SIDE_COMMIT,
    SIDE_STAGED,
    SIDE_WORKTREE,
} side_kind;

/* Set `kind` and `commit`, and zero the rest. */
typedef struct {
    side_kind kind;
    commit_id commit;

    const view *current;
    project_state *state;
    map texts; /* Per file, a slice in the pool. */
    arena pool;
} review_side;

/* Set the two sides, of which the first is a commit, and zero the rest. */
typedef struct {
    review_side before, after;
    review_settings settings;
    path_changes files;
} review_sides;

/* Gives each side the files that the base's settings choose. A file that either could not read is
 * the same in both graphs. Close the sides whatever the outcome; they must not move until then. */
cg_status review_sides_open(review_sides *self, const view *current, const config *loaded,
                            cg_error *err);
void review_sides_close(review_sides *self);

/* The source files that differ. */
graph_delta review_sides_delta(const review_sides *self);

/* The request for the change within `paths`, or NULL for all. Call it once. It only borrows. */
review_request review_request_of(review_sides *self, const string_vec *paths,
                                 const atomic_bool *cancelled);

/* A commit's id, "empty", "staged" or "worktree". */
const char *review_side_name(review_side *self);
