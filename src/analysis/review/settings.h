/* settings.h: the settings that a change is judged by, and what it does to them.
 *
 * The project's file is read from the base, so that a change cannot loosen its own review. */
#pragma once

#include "workspace/project_state.h"

typedef struct {
    const config_key *key;
    const char *before, *after; /* The values, as JSON. */
} setting_change;

typedef struct {
    config judging;
    VEC(setting_change) changes; /* Those of the project's file. */
    arena pool;
} review_settings;

/* `loaded` has the project's file as it is on disk. `before` is NULL where there is no base, as for
 * the first commit, and `after` is NULL for the worktree. */
void review_settings_find(review_settings *out, const view *current, const config *loaded,
                          const project_state *before, const project_state *after);

/* Accepts a zeroed one. */
void review_settings_free(review_settings *self);
