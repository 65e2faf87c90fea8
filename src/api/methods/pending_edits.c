/* pending_edits.c: the methods impactRecord, impactStatus and projectImpact. */

#include "api/methods/methods.h"

enum {
    REVIEW_LIMIT = 20 /* The default of the method review. */
};

#define param_host(rq) param_text(rq, "hostSessionId")

static void list_pending(request *rq, session_store *store)
{
    pending_edit_vec edits = pending_edits_list(store, param_host(rq));
    window part = write_window(rq, edits.len);
    uint32_t expired = 0;
    vec_each(edit, &edits)
        expired += edit->is_expired;
    jw_int(rq->out, "pending", edits.len - expired);
    jw_int(rq->out, "expired", expired);
    write_each_in(each, rq->out, "paths", &edits, part) {
        jw_string(rq->out, "path", each->path);
        jw_string(rq->out, "state", each->is_expired ? "expired" : "pending");
        jw_string(rq->out, "recordedAt", each->recorded_at);
    }
}

static void record_edits(request *rq, session_store *store)
{
    each_item(path, member(rq->params, "paths"))
        pending_edits_add(store, param_host(rq), json_object_get_string(path));
    list_pending(rq, store);
}

/* Unsaved buffers are left out, since it is the disk's content that is cleared afterwards. */
static cg_status write_edits_review(request *rq, pending_edit_vec edits)
{
    uint32_t limit = rq->limit, offset = rq->offset;
    rq->limit = REVIEW_LIMIT;
    rq->offset = 0;
    rq->who.buffers = NULL;
    view_loop loop = {.who = &rq->who, .err = rq->err};
    for (size_t start = rq->out->len; request_next_view(rq, &loop, start);) {
        review_target target = review_target_of_edits(&rq->who, rq->view, edits);
        if (target.paths.len)
            in_object(rq->out, "review")
                loop.status = review_write(rq, &target);
    }
    rq->limit = limit;
    rq->offset = offset;
    return unless_cancelled(rq, loop.status);
}

/* The store is not locked during the review, so edits go on being recorded. */
static cg_status run_project_impact(request *rq)
{
    session_store *store = request_store(rq);
    session_begin(store, SESSION_READ);
    pending_edit_vec edits = pending_edits_list(store, param_host(rq));
    cg_status status = session_finish(store, rq->err);
    pending_edits_note_contents(store, &edits);
    if (status == CG_OK && edits.len)
        status = write_edits_review(rq, edits);
    if (status != CG_OK)
        return status;

    session_begin(store, SESSION_WRITE);
    jw_int(rq->out, "cleared", pending_edits_clear(store, param_host(rq), edits));
    in_object(rq->out, "remaining")
        list_pending(rq, store);
    return session_finish(store, rq->err);
}

static void show_pending(page *out, json_object *result)
{
    show_heading(out, result, "{pending} pending, {expired} expired without a review");
    show_table(out, member(result, "paths"), {STYLE_PLACE, "{path}"}, {STYLE_PLAIN, "{state}"},
               {STYLE_FAINT, "{recordedAt}"});
    show_window(out, result, "paths");
}

static void show_project_impact(page *out, json_object *result)
{
    if (member(result, "review"))
        review_render(out, member(result, "review"));
    show_heading(out, result, "Paths reviewed and cleared: {cleared}");
    if (member_int(member(result, "remaining"), "total"))
        show_pending(out, member(result, "remaining"));
}

METHOD(projectImpact, NEEDS_NOTHING, run_project_impact, show_project_impact);
METHOD_VIA(impactRecord, NEEDS_NOTHING, writing_store, record_edits, show_pending);
METHOD_VIA(impactStatus, NEEDS_NOTHING, reading_store, list_pending, show_pending);
