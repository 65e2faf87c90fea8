/* rewrite.h: changes several files of the worktree as one step.
 *
 * Each new text is written beside its file first, and then takes the file's place, so no file is
 * ever half written. A journal outside the worktree lets a later call finish a step that a kill or
 * a power cut has interrupted. Paths are relative to the root. */
#pragma once

#include "workspace/workspace.h"

typedef struct {
    const char *path;
    slice text, new_text;
} file_rewrite;

/* Of a file or a folder. */
typedef struct {
    const char *from, *to;
} path_move;

typedef struct {
    const file_rewrite *files;
    uint32_t file_count;
    const path_move *moves; /* They are made after the files are written. */
    uint32_t move_count;
} worktree_change;

/* CG_EREFUSED, and nothing has changed, if a file is not the `text` that was read, if a move would
 * replace something, or if a path leaves the root or lies in a dependency. Nor has anything changed
 * after another failure, unless the message says so. */
cg_status workspace_rewrite(workspace *self, const worktree_change *change, cg_error *err);

/* Whether a move may be made. It is one of the checks of workspace_rewrite(). */
cg_status workspace_check_move(workspace *self, path_move move, cg_error *err);

/* Whether an earlier change was interrupted, and so may be half made. */
bool workspace_has_unfinished_rewrite(workspace *self);

/* Finishes that change if it had begun to replace files and none has been edited since; else only
 * removes what it left. Sets *is_finished in the first case. */
cg_status workspace_recover_rewrite(workspace *self, bool *is_finished, cg_error *err);
