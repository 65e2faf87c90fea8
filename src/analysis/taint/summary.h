/* summary.h: how data moves within one file.
 *
 * A summary is a small graph. Its nodes are the file's ops, then one for each declaration (what a
 * parameter is passed, or what a function returns), then the versions of variables. Links leave it
 * by a call, a return or a store, and name their target by key; data comes back in at the op of an
 * edge. So it rests on nothing that the file's own edges do not, and lasts as long as they do. */
#pragma once

#include "analysis/taint/names.h"

typedef uint32_t node_id;

typedef struct {
    span where;
    uint32_t first_link, first_arrival;
    taint_bits clears, adds;
} flow_node;

typedef enum {
    LINK_FLOW,     /* To `node`. */
    LINK_ARGUMENT, /* Into the parameter `nth` of the target, whose result is `node`. */
    LINK_STORE,    /* Into the target, a field or a variable outside any function. Its `node` is the
                      target's own, or if that is in another file the op that names it. */
    LINK_RETURN,   /* Out of the function `nth`. */
    LINK_SINK,     /* Into the sink `nth`. */
} link_kind;

typedef struct {
    uint8_t kind; /* A link_kind. */
    bool is_exact;
    uint32_t next, next_arrival; /* With the same `from`, and the same `node`. 0 ends a list. */
    node_id from, node;
    uint32_t nth;
    file_id target_file;
    uint32_t target_key;
} flow_link;

/* In both of these, a `handler` other than 0 must handle a route for them to count. */
typedef struct {
    node_id node;
    source_class from;
    decl_id handler;
    const char *name;
} flow_source;

typedef struct {
    node_id node; /* Gives its place. */
    taint_bits rules, needs;
    source_class only_from; /* Unless it is SOURCE_NONE. */
    decl_id handler;
    const char *name;
} flow_sink;

typedef struct {
    VEC(flow_node) nodes;
    VEC(flow_link) links;
    VEC(flow_source) sources;
    VEC(flow_sink) sinks;
    arena names;
} flow_summary;

/* `m` must have been started on the file. */
flow_summary *summary_new(const graph *g, const matcher *m);
void summary_free(void *summary);

#define WHOLE_FILE ((span){0, UINT32_MAX})

/* The rules that the summary has a sink under, in that part of the file. */
taint_bits summary_rules(const flow_summary *self, span within);

static inline node_id node_of_decl(const facts *f, decl_id id)
{
    return f->op_count + id;
}
