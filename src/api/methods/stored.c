#include "api/methods/stored.h"

#include "assist/sessions/backlog.h"

session_store *request_store(request *rq)
{
    return session_store_open(rq->client->settings, workspace_root(rq->base));
}

cg_status with_store(request *rq, session_intent intent, stored_steps *steps)
{
    session_store *store = request_store(rq);
    session_begin(store, intent);
    steps(rq, store);
    if (request_is_cancelled(rq) || (rq->view && view_is_outdated(rq->view)))
        session_refuse(store, CG_ECANCELLED, "cancelled");
    bool has_backlog = backlog_size(store);
    cg_status status = session_finish(store, rq->err);
    if (status == CG_OK && has_backlog)
        backlog_start(rq->base, rq->client->settings);
    session_store_close(store);
    return status;
}

void show_memory_warning(page *out, json_object *memory)
{
    if (member(memory, "warning"))
        page_write(out, STYLE_WARNING, "  Warning: %s\n", member_text(memory, "warning"));
}

void show_jobs(page *out, json_object *result)
{
    each_item(job, member(result, "jobs"))
        page_write(out, STYLE_FAINT, "A job is indexing %s: %d of %d bytes.\n",
                   member_text(job, "source"), member_int(job, "indexedBytes"),
                   member_int(job, "bytes"));
}
