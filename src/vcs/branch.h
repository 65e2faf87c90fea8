/* branch.h: where HEAD is, and what is left to commit and to push. These fail as those of
 * history.h do, and put their strings in `pool`. */
#pragma once

#include "vcs/history.h"

/* Each string is NULL where there is no such thing. */
typedef struct {
    commit_id head;
    const char *branch;    /* NULL if HEAD is detached. */
    const char *upstream;  /* "origin/main", if the branch tracks one that exists. */
    const char *operation; /* One that git has begun and not ended: "merge", "rebase". */
    commit_id upstream_tip;

    const char *push_remote;
    commit_id pushed_tip;       /* Of the branch that a push moves; zero if there is none yet. */
    bool pushes_upstream;       /* That branch is the upstream. */
    bool push_needs_no_refspec; /* A bare `git push` moves it. */
} head_position;

/* Reads a few small files, so it may be polled. The functions below need it to have succeeded. */
cg_status history_position(history *self, head_position *out, arena *pool, cg_error *err);

/* Equal for equal positions. */
uint64_t head_position_digest(const head_position *self);

enum {
    MAX_COUNTED_COMMITS = 1000,
    MAX_LISTED_COMMITS = 50,
};

typedef struct {
    size_t unpushed; /* What the upstream lacks; if a push goes elsewhere, what all remotes do. */
    size_t unpulled;
    commit_id latest[MAX_LISTED_COMMITS]; /* Of the unpushed, the newest first. */
} divergence;

/* All zero where there is nothing to push to, as for a detached HEAD. */
divergence history_divergence(history *self, const head_position *from);

/* Counts the tracked files of the whole worktree that differ from HEAD, staged or on disk. It looks
 * at the status of each, so it is the slow one here. */
cg_status history_count_modified(history *self, size_t *out, cg_error *err);
