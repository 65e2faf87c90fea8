/* stored.h: what the methods on the session store share. */
#pragma once

#include "api/params.h"
#include "assist/retrieval/fusion.h"
#include "assist/sessions/context.h"

/* The steps of one transaction. They fail by session_refuse(). */
typedef void stored_steps(request *rq, session_store *store);

/* Runs them, and ends with session_finish_for(). */
cg_status with_store(request *rq, session_intent intent, stored_steps *steps);

#define STORED_METHOD(name, needs, intent, steps, render) \
    static cg_status run_##name(request *rq)              \
    {                                                     \
        return with_store(rq, intent, steps);             \
    }                                                     \
    METHOD(name, needs, run_##name, render)

#define param_session(rq) param_text(rq, "sessionId")

/* Each writes into the open object. */
void write_uri(request *rq, resource r);
void write_memory_state(strbuf *out, memory_state state);
void write_jobs(strbuf *out, source_progress_vec sources);

void show_memory_warning(page *out, json_object *memory);
void show_jobs(page *out, json_object *result);

/* sessions.c: the result of contextOpenSession, without its `workflow`. */
void write_opened_session(request *rq, const context_status *status);

/* retrieval.c: the result of fusedSearch. */
cg_status write_candidates(request *rq);
void show_candidates(page *out, json_object *result);
