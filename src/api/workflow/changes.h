/* changes.h: whether the uncommitted changes have been reviewed as they now stand.
 *
 * A review is recorded under a digest of HEAD and of the content of the files that differ from it.
 * So any edit outdates it, undoing the edit brings it back, and it matters not whether the content
 * was on disk, staged or in a buffer. */
#pragma once

#include "api/workflow/trace.h"

/* `trace` is that of `head`, or NULL. Gives the verdict, which the caller puts, or NULL. */
json_object *changes_verdict(const reviewer *who, const commit_id *head, json_object *trace,
                             const graph_delta *changes);

/* Records a finished review against HEAD, unless it has left out a changed file. */
void changes_note_review(const reviewer *who, review_sides *sides, json_object *trace,
                         const review *found);
