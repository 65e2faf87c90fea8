/* review.h: the parts of the method review: review.c reads its parameters, review_result.c writes
 * the result, and review_text.c renders that. */
#pragma once

#include "api/method.h"
#include "assist/workflow/changes.h"

/* Reviews `target`, and writes all the members of the result. */
cg_status review_write(request *rq, const review_target *target);

/* Writes those that describe `found`. */
void review_write_report(request *rq, const review *found, const review_request *asked);
void review_render(page *out, json_object *result);
