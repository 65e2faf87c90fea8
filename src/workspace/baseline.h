/* baseline.h: the project as it was. A workspace keeps the project states of the last few commits
 * that were asked for. */
#pragma once

#include "workspace/project_state.h"

history *workspace_history(workspace *self);

/* As project_state_make(), but that of a commit may be one that was kept. */
cg_status project_state_open(project_state **out, const view *current, const commit_id *commit,
                             const index_config *settings, cg_error *err);

/* What edits are judged against: HEAD or, where there is none to read, the graph that the workspace
 * saw first. The caller releases it. NULL for a partial view. */
const graph *baseline_graph(const view *current);
