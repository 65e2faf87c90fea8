/* workflow.h: the results of the methods workflow and reviewTrace, for other methods to include. */
#pragma once

#include "api/method.h"
#include "assist/workflow/advice.h"

/* Finds the state, and writes its brief form as `workflow`. No transaction may be open. */
void write_workflow(request *rq, review_urgency urgency);
void show_workflow(page *out, json_object *result);

/* Each writes the members of its method's result. `reviewed` is NULL while it is pending. */
void write_advice(request *rq, const workflow_advice *advice);
void write_commit_review(request *rq, const commit_id *commit, const commit_review *reviewed,
                         const workflow_advice *advice);
