/* rename.h: gives a symbol, and all that is tied to it, another name. Here a symbol may also be a
 * local variable, a parameter or an import. These need WORKER_STACK_BYTES. */
#pragma once

#include "analysis/refactor/plan.h"

/* CG_EREFUSED, with the reason, for a symbol that no new name would do for. */
cg_status rename_check_symbol(const graph *g, symbol s, cg_error *err);

/* Fills an empty plan, and verifies it: plan_verdict() then says whether it may be carried out.
 * Fails as rename_check_symbol() does, and with CG_EINVAL for a name that is not valid. */
cg_status rename_plan(plan *out, symbol s, slice new_name, cg_error *err);

/* Only adds the edits, and what speaks against them, to a plan that moves the symbol's file. */
cg_status rename_add_edits(plan *out, symbol s, slice new_name, cg_error *err);

/* The top-level type that the file must be named for; else none. */
symbol rename_type_of_file(const graph *g, file_id file);
