/* baseline.h: the project as it was. A workspace keeps the editions of the last few commits that
 * were asked for. */
#pragma once

#include "workspace/edition.h"

history *workspace_history(workspace *self);

/* As edition_make(), but that of a commit may be one that was kept. */
cg_status edition_open(edition **out, const view *current, const commit_id *commit,
                       const config *settings, cg_error *err);

/* What edits are judged against: HEAD or, where there is none to read, the graph that the workspace
 * saw first. The caller releases it. NULL for a partial view. */
const graph *baseline_graph(const view *current);
