/* stored.c: what the methods on the session store share. */
#include "api/results.h"

static cg_status with_store(request *rq, session_intent intent, stored_steps *steps)
{
    session_begin(request_store(rq), intent);
    steps(rq, rq->store);
    return session_finish_for(rq->store, &rq->who, rq->view, rq->err);
}

cg_status reading_store(request *rq, stored_steps *steps)
{
    return with_store(rq, SESSION_READ, steps);
}

cg_status writing_store(request *rq, stored_steps *steps)
{
    return with_store(rq, SESSION_WRITE, steps);
}

void write_uri(request *rq, resource r)
{
    jw_string(rq->out, "uri", resource_uri(&rq->pool, r));
}

void write_memory_state(strbuf *out, memory_state state)
{
    static const char *const names[] = {"current", "needs_review", "deprecated"};
    jw_string(out, "status", names[state.status]);
    jw_optional(out, "warning", state.warning);
}

void write_jobs(strbuf *out, source_progress_vec sources)
{
    write_each(each, out, "jobs", &sources) {
        jw_string(out, "source", each->source);
        jw_int(out, "bytes", each->bytes);
        jw_int(out, "indexedBytes", each->indexed_bytes);
    }
}

void show_memory_warning(page *out, json_object *memory)
{
    show(out, STYLE_WARNING, memory, "  Warning: {?warning}\n");
}

void show_jobs(page *out, json_object *result)
{
    show_each(out, NULL, STYLE_FAINT, member(result, "jobs"),
              "A job is indexing {source}: {indexedBytes} of {bytes} bytes.\n");
}
