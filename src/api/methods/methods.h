/* methods.h: the parts of one method's result that other methods include, by the defining file. */
#pragma once

#include "analysis/structure/hotspots.h"
#include "analysis/structure/structure.h"
#include "api/results.h"
#include "assist/sessions/context.h"
#include "assist/workflow/changes.h"
#include "assist/workflow/status.h"

/* architecture.c: writes the lists that the request's `aspects` ask for; by default, all. */
void write_structure(request *rq, const structure *s);

/* architecture_diagram.c: writes the diagrams that the request's `aspects` ask for. */
void write_diagrams(request *rq, const structure *s);

/* hotspots.c, routes.c and overview.c: each writes a page of its list, and the count of all. */
void write_top_hotspots(request *rq, const u32_vec *files);
void write_top_routes(request *rq, const u32_vec *files);
void write_entry_points(request *rq, const u32_vec *files);
void show_hotspots(page *out, json_object *hotspots);
void show_routes(page *out, json_object *routes, int total);
void show_project_lists(page *out, json_object *result);

/* retrieval.c: the result of fusedSearch. */
cg_status write_candidates(request *rq);
void show_candidates(page *out, json_object *result);

/* review.c and review_text.c: reviews `target`, and writes all of the result. */
cg_status review_write(request *rq, const review_target *target);

/* The change that `base`, `range`, `staged` and `paths` name. */
cg_status param_review_target(request *rq, review_target *out);
void review_render(page *out, json_object *result);

/* sessions.c: the result of contextOpenSession, without its `workflow`. */
void write_opened_session(request *rq, const context_status *status);

/* workflow.c: finds the state, and writes its brief form as `workflow`. */
void write_workflow(request *rq, review_urgency urgency);
void show_workflow(page *out, json_object *result);

/* The results of workflow and reviewTrace. `reviewed` is NULL while it is pending. */
void write_advice(request *rq, const workflow_advice *advice);
void write_commit_review(request *rq, const commit_id *commit, const commit_review *reviewed,
                         const workflow_advice *advice);
