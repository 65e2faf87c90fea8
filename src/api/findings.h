/* findings.h: taint findings and flows in a result, as protocol/common.json defines them. */
#pragma once

#include "analysis/taint/findings.h"
#include "api/method.h"

/* Fills an empty set with the findings of the request's view: those of one file, unless it is 0. */
void request_findings(request *rq, file_id only, finding_set *out);

typedef enum {
    FLOW_WITH_TEXT,
    FLOW_PLACES_ONLY, /* for a revision whose lines may be in no file on disk */
} flow_detail;

/* Writes a "finding" into the open array. */
void write_finding(request *rq, const finding *found, flow_detail detail);

/* Writes `findingCount`, and as `findings` the most severe few. They are those of a file, or of the
 * project if `within.file` is 0; of one symbol in the file unless `within.decl` is 0. */
void write_findings_within(request *rq, symbol within);
void show_findings_within(page *out, json_object *result);

/* Writes `parameter`, `total`, `offset` and `destinations`: where the parameter of `function` that
 * the request's `parameter` names goes. */
cg_status write_destinations(request *rq, symbol function);
void show_destinations(page *out, json_object *result);

/* Its place and message, and below them its flow. */
void show_finding(page *out, json_object *written);
