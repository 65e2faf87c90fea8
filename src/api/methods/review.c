/* review.c: the method review. */
#include "api/methods/review.h"

#include "api/methods/workflow.h"

cg_status review_write(request *rq, const review_target *target)
{
    change_review change;
    cg_status status = change_review_open(&change, &rq->who, rq->view, target, rq->err);
    if (status == CG_OK) {
        change_review_make(&change);
        jw_string(rq->out, "before", review_side_name(&change.sides.before));
        jw_string(rq->out, "after", review_side_name(&change.sides.after));
        review_write_report(rq, &change.found, &change.asked);

        /* Only a review that counts for the workflow is worth a wait for the review of HEAD. */
        bool counts = !param_bool(rq, "preview") && change_review_record(&change, &rq->who);
        write_workflow(rq, counts ? REVIEW_SOON : REVIEW_IF_READY);
    }
    change_review_close(&change);
    return status;
}

static cg_status run(request *rq)
{
    review_target target = {.base = param_optional(rq, "base"),
                            .range = param_optional(rq, "range"),
                            .is_staged = param_bool(rq, "staged"),
                            .paths = param_texts(rq, "paths")};
    if (target.range && (target.base || target.is_staged))
        return cg_fail(rq->err, CG_EINVAL,
                       "`range` names both sides: leave out `base` and `staged`");
    if (target.base && strstr(target.base, ".."))
        return cg_fail(rq->err, CG_EINVAL, "`base` takes one commit: give %s as `range`",
                       target.base);
    return review_write(rq, &target);
}

METHOD(review, NEEDS_GRAPH, run, review_render);
