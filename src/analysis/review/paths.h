/* paths.h: the files of every kind that differ between two project states. */
#pragma once

#include "analysis/review/changes.h"
#include "workspace/project_state.h"

enum {
    /* Past either, a file that was both moved and edited is listed as removed and added. */
    PATHS_MAX_COMPARED = 1000, /* Of the files that came, and of those that went. */
    PATHS_MAX_COMPARED_BYTES = 1 << 20,
};

typedef struct {
    const char *path;     /* Where it is, or else where it was. */
    const char *old_path; /* NULL unless it has moved. */
    change_kind change;   /* Not CHANGE_RENAMED. */
    file_pair ids;        /* 0 where a graph lacks it. */
    bool is_source;       /* In a graph, and no manifest. */
    const char *skipped;  /* Why this source file could not be judged; else NULL. */
} path_change;

/* A zeroed one is empty. */
typedef struct {
    VEC(path_change) list; /* Sorted by path. */
    uint32_t uncompared;   /* Files that may have moved, and were past a limit. */
    arena pool;
} path_changes;

typedef struct {
    const project_state *before, *after;
    const view *current;
    bool after_is_worktree;
    const string_vec *scope; /* Files and folders; all if it is empty. */
} paths_request;

/* Fills an empty `out`. */
void path_changes_of(path_changes *out, const paths_request *request);
void path_changes_free(path_changes *self);

/* Tells the delta which files have moved, in place of its guesses, and which are superseded. */
void path_changes_inform(const path_changes *self, graph_delta *delta);
