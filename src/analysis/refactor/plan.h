/* plan.h: the edits and moves of one refactoring, and what speaks against them. */
#pragma once

#include "base/pool_vec.h"
#include "workspace/rewrite.h"
#include "workspace/view.h"

typedef struct {
    file_id file;
    span where;
    slice text;
} text_edit;

typedef struct {
    const text_edit *items;
    uint32_t len;
} edit_list;

/* Something to say about a place. */
typedef struct {
    const char *path;
    uint32_t line, column; /* From 1; the column is in code points. */
    const char *reason;
} remark;

typedef VEC(remark) remark_vec;

/* A file of the graph that is edited or moved. */
typedef struct {
    file_id file;
    const char *path, *new_path;
    slice text, new_text;
    edit_list edits; /* In order of place. */
} planned_file;

/* Set the first three members, and zero the rest. All that it holds lives in `pool`. */
typedef struct {
    const view *view;
    const atomic_bool *cancelled; /* Optional. */
    bool may_leave_root;          /* It may edit the files of neighbours. */

    arena pool;
    VEC(text_edit) edits;
    VEC(path_move) moves;
    remark_vec conflicts; /* Each shows that the code would break. */
    remark_vec doubts;    /* Each is a place that may need an edit, and gets none. */
    remark_vec mentions;  /* Places that are no code or probably another's, and are left alone. */
    uint32_t unlisted_mentions;
    slice new_name; /* Of a rename: that asked for, with any sigil or capital that it must have. */

    /* Set by plan_finish(). */
    bool is_finished;
    VEC(planned_file) files; /* Sorted by path. */
    map file_indexes;
} plan;

static inline const graph *plan_graph(const plan *self)
{
    return view_graph(self->view);
}

/* Copies `text`. An edit of a file that may not be written becomes a doubt. */
void plan_edit(plan *self, file_id file, span where, slice text);

/* Adds a remark to one of the plan's lists. */
void plan_remark(plan *self, remark_vec *list, file_id file, uint32_t offset, const char *format,
                 ...) CG_PRINTF(5, 6);

/* Lists the mentions of a word in the files that are not indexed. One that should be, and is in
 * that ecosystem, is a doubt. */
void plan_seek_unread(plan *self, slice word, const ecosystem *rules);

/* Where a file or folder will be. */
slice plan_new_path(plan *self, slice path);

/* Lists the files, with their new texts. No edit or move may be added afterwards. */
void plan_finish(plan *self);

/* NULL for a file that stays as it is. */
const planned_file *plan_file(const plan *self, file_id file);

/* The view's graph as it will be. The caller releases it. */
graph *plan_apply(const plan *self);

/* Sorts the remarks. CG_EREFUSED, with the first places, if there is a conflict, or else a doubt.
 * With `how_to_force` NULL, doubts are no obstacle; else it ends their message. */
cg_status plan_verdict(plan *self, const char *how_to_force, cg_error *err);
void plan_free(plan *self);
