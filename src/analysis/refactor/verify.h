/* verify.h: whether a plan keeps what every name means. Needs WORKER_STACK_BYTES. */
#pragma once

#include "analysis/refactor/plan.h"

typedef enum {
    EDITS_RENAME, /* What is edited must mean what it did, too. */
    EDITS_IMPORT, /* What is edited only leads the way, and may lead another. */
} edit_purpose;

/* Compares the graph that plan_apply() gave with the plan's own. A name that comes to mean
 * something else is a conflict, and one that is left without a meaning is a doubt. */
void plan_verify(plan *self, const graph *after, edit_purpose purpose);

/* Where an offset of a file's new text is in the old. Within an edit, that is the edit's start. */
uint32_t planned_old_offset(const planned_file *file, uint32_t offset);

/* Whether an edit replaces that offset of the old text. `file` may be NULL. */
bool planned_is_edited(const planned_file *file, uint32_t offset);

/* The declaration of `after` that `s` has become; else none. */
symbol planned_symbol(const plan *self, const graph *after, symbol s);
