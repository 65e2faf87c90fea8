/* move.h: moves files and folders, and mends what imports them. Needs WORKER_STACK_BYTES. */
#pragma once

#include "analysis/refactor/plan.h"

/* Fills an empty plan, and verifies it: plan_verdict() then says whether it may be carried out.
 * No path of `moves` may lie in another. They come first among the plan's, which may have more. */
cg_status move_plan(plan *out, const path_move *moves, uint32_t count, cg_error *err);
