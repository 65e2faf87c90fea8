/* trace.h: the review trace: a commit's review against its first parent, told in a few lines.
 * Its members are those of protocol/reviewTrace.json. */
#pragma once

#include "api/workflow/verdict.h"

/* Fails at once if there can be none, as for the oldest commit of a shallow clone. */
cg_status trace_check(const reviewer *who, const commit_id *commit, cg_error *err);

/* The caller puts *out. Needs WORKER_STACK_BYTES. */
cg_status trace_make(json_object **out, const reviewer *who, const commit_id *commit,
                     cg_error *err);

/* What names the commit among this root's records. The caller frees it. */
char *trace_key(const reviewer *who, const commit_id *commit);

/* As verdict_load() and verdict_store(). */
json_object *trace_load(const reviewer *who, const commit_id *commit);
bool trace_store(const reviewer *who, const commit_id *commit, json_object *trace);
