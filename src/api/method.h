/* method.h: what a method is made of.
 *
 * To add one: describe it in protocol/NAME.json, define it with METHOD() in a file of methods/, and
 * add NAME to METHODS in methods/local.mk. Dispatch, help and tool lists follow from that.
 */
#pragma once

#include "analysis/structure/blind_spots.h"
#include "api/api.h"
#include "api/show.h"
#include "assist/services.h"
#include "assist/sessions/store.h"

typedef struct {
    const api_client *client;
    requester who;       /* Its project is the one that `projectPath` names, else the client's. */
    workspace *base;     /* That project's. */
    json_object *params; /* Checked, with defaults filled in. */
    uint32_t limit, offset; /* Those parameters; 0 if absent. */
    const view *view;       /* NULL, like the next, unless the method needs the graph. */
    const graph *graph;
    const char *scope;    /* The parameter `path`, once the method has checked it. */
    session_store *store; /* NULL until request_store(). */
    strbuf *out;          /* The result's object is open: write its members. */
    arena pool;           /* Lasts as long as the call. */
    u32_vec shown;        /* The files in which the result names a place, with repeats. */
    blind_spots unseen;   /* Code that reaches a limit adds it: see write_blind_spots(). */
    cg_error *err;
} request;

typedef enum {
    NEEDS_NOTHING,

    /* A fresh view. If it turns out to be outdated, the method is run again on a new one, so
     * whatever else it does must be safe to repeat. */
    NEEDS_GRAPH,
} method_needs;

struct method {
    const char *name;
    const char *description;        /* The text of its file in protocol/. */
    _Atomic(json_object *) *parsed; /* That text, once it has been needed. It never changes. */
    method_needs needs;
    cg_status (*run)(request *rq);
    void (*render)(page *out, json_object *result);
};

#define METHOD(name, needs, run, render)         \
    extern const char protocol_##name[];         \
    static _Atomic(json_object *) parsed_##name; \
    const method method_##name = {#name, protocol_##name, &parsed_##name, needs, run, render}

/* A method that runs as runner(rq, step), for the runners of params.h and results.h. */
#define METHOD_VIA(name, needs, runner, step, render) \
    static cg_status run_##name(request *rq)          \
    {                                                 \
        return runner(rq, step);                      \
    }                                                 \
    METHOD(name, needs, run_##name, render)

/* Renders a result of the method, or the candidates of one that is `ambiguous`. */
void method_render(page *out, const method *self, json_object *result);

/* The description that all threads share: read it, and neither change it nor take references. */
json_object *method_description(const method *self);

/* As view_loop_next(), and makes the view the request's. It takes back what was written of the
 * result past `start`. */
bool request_next_view(request *rq, view_loop *loop, size_t start);

/* The project's session store, which is closed when the call ends. */
session_store *request_store(request *rq);

void request_finish(request *rq);

/* CG_ECANCELLED if the call has been cancelled and `status` is CG_OK; else `status`. */
cg_status unless_cancelled(const request *rq, cg_status status);
