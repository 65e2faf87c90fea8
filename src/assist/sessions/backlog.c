#include "assist/sessions/backlog.h"

#include "assist/sessions/memory.h"
#include "assist/sessions/sql.h"
#include "assist/sessions/texts.h"

int64_t backlog_size(session_store *store)
{
    return memory_backlog(store) + sql_do(store, "SELECT count(*) FROM unindexed", "");
}

/* The store is not locked while this waits for the index. */
static void anchor_memories(session_store *store, workspace *base)
{
    session_begin(store, SESSION_READ);
    bool is_needed = memory_backlog(store);
    view *v;
    if (session_finish(store, NULL) != CG_OK || !is_needed ||
        view_open(&v, base, NULL, NULL) != CG_OK)
        return;
    session_begin(store, SESSION_WRITE);
    memory_anchor_backlog(store, v);
    if (view_is_outdated(v))
        session_refuse(store, CG_ECANCELLED, "a file changed meanwhile");
    session_finish(store, NULL);
    view_close(v);
}

void backlog_work_off(void *context)
{
    services *owner = context;
    workspace *base = owner->base;
    config settings;
    services_copy_settings(owner, &settings);
    session_store *store = session_store_open(&settings, workspace_root(base));
    anchor_memories(store, base);
    texts_catch_up(store, NULL);
    session_store_close(store);
    config_free(&settings);
}

cg_status session_finish_for(session_store *store, const requester *who, const view *current,
                             cg_error *err)
{
    if (must_stop(who->cancelled) || (current && view_is_outdated(current)))
        session_refuse(store, CG_ECANCELLED, "cancelled");
    bool has_backlog = backlog_size(store);
    cg_status status = session_finish(store, err);
    if (status == CG_OK && has_backlog)
        job_queue_add(who->project->jobs, &who->project->backlog, 0);
    return status;
}
