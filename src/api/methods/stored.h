/* stored.h: what the methods on the session store share. */
#pragma once

#include "api/method.h"
#include "assist/sessions/store.h"

/* The steps of one transaction. They fail by session_refuse(). */
typedef void stored_steps(request *rq, session_store *store);

/* Nothing is kept if the call is cancelled or its view is outdated, so it bears repeating. Any
 * backlog, which may be that of a killed process, is then worked off in the background. */
cg_status with_store(request *rq, session_intent intent, stored_steps *steps);

#define STORED_METHOD(name, needs, intent, steps, render) \
    static cg_status run_##name(request *rq)              \
    {                                                     \
        return with_store(rq, intent, steps);             \
    }                                                     \
    METHOD(name, needs, run_##name, render)

session_store *request_store(request *rq);

static inline const char *param_session(request *rq)
{
    return member_text(rq->params, "sessionId");
}

/* Writes the members of a `fusedSearch` result for the parameter `query`. */
cg_status write_candidates(request *rq);
void show_candidates(page *out, json_object *result);

/* Shows the `warning` of a memory, if it has one. */
void show_memory_warning(page *out, json_object *memory);
void show_jobs(page *out, json_object *result);
