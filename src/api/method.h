/* method.h: what a method is made of.
 *
 * To add one: describe it in protocol/NAME.json, define it with METHOD() in a file of methods/, and
 * add NAME to METHODS in a local.mk. Dispatch, checks, help and tool lists follow from that. */
#pragma once

#include "analysis/structure/blind_spots.h"
#include "api/api.h"
#include "api/json.h"
#include "api/page.h"
#include "base/json_writer.h"
#include "workspace/view.h"

typedef struct {
    const api_client *client;
    json_object *params; /* Checked, with defaults filled in. */
    workspace *base;     /* The one that `projectPath` names, else the client's. */
    const view *view;    /* NULL, like the next, unless the method needs the graph. */
    const graph *graph;
    strbuf *out;        /* The result's object is open: write its members. */
    arena pool;         /* Lasts as long as the call. */
    u32_vec shown;      /* The files in which the result names a place, with repeats. */
    blind_spots unseen; /* Whoever reaches a limit adds it: see api/blind_spots.h. */
    cg_error *err;
} request;

typedef enum {
    NEEDS_NOTHING,

    /* A fresh view. If it turns out to be outdated, the method is run again on a new one, so
     * whatever else it does must bear repeating. */
    NEEDS_GRAPH,
} method_needs;

struct method {
    const char *name;
    const char *description; /* The text of its file in protocol/. */
    method_needs needs;
    cg_status (*run)(request *rq);
    void (*render)(page *out, json_object *result);
};

#define METHOD(camel_name, needs, run, render) \
    extern const char protocol_##camel_name[]; \
    const method method_##camel_name = {#camel_name, protocol_##camel_name, needs, run, render}

static inline bool request_is_cancelled(const request *rq)
{
    return rq->client->cancelled && *rq->client->cancelled;
}
