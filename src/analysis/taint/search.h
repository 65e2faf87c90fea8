/* search.h: follows data from given nodes through the summaries of the files that it reaches.
 *
 * It goes breadth first, so each flow is a shortest one. Data that enters a callee does not leave
 * by its other callers: what the call gives back comes from a search of that parameter alone. */
#pragma once

#include "analysis/taint/summary.h"
#include "analysis/web/routes.h"
#include "graph/flow/flow.h"

enum {
    MAX_FIELDS_PASSED = 2, /* Shared ones, each of which may join two different objects. */

    /* For a hurried search: of data, and of following functions as values. */
    MAX_HURRIED_STEPS = 40000,
    MAX_HURRIED_FLOW_STEPS = 4000,
};

/* Some nodes, by node_key(), and their files. */
typedef struct {
    map nodes, files;
} flow_region;

/* Data at a node. Visits are numbered from 1. */
typedef struct {
    file_id file;
    node_id node;
    taint data;
    uint32_t previous; /* 0 at the start of a flow. */

    /* The function that put the data, as it came, into SQL. Many share one call that runs it. */
    symbol builder;
    bool is_shared; /* It has passed the state of a request, which has many fields. */
} flow_visit;

/* A visit that has left by a link other than a LINK_FLOW. */
typedef struct {
    uint32_t visit;
    const flow_link *link;
} flow_exit;

typedef struct {
    const graph *g;
    const finding_options *options;
    VEC(flow_visit) visits;
    VEC(flow_exit) exits;
    uint32_t cut_short, past_fields; /* As in finding_set. */
    bool follows_safe_data;          /* Sanitisers do not stop the data. */
    const flow_region *region;       /* If it is set, no other node is visited. */

    resolver *resolver;
    flow *values, *members; /* The many calls of unknown members have a budget of their own. */
    uint32_t steps;         /* Of a hurried search. */
    uint32_t done;          /* The visits up to this one have been followed. */
    map seen, counts, results, callees, tables, validators;
    limit_table limits;
    arena pool;
} flow_search;

#define TAINT_FRESH (TAINT_RULES | TAINT_UNLISTED | TAINT_EXACT)

/* search.c */

void search_start(flow_search *self, const graph *g, const finding_options *options);
void search_free(flow_search *self);

/* Both are borrowed from the graph. */
const flow_summary *search_summary(flow_search *self, file_id file);
const taint_prefilter *search_prefilter(flow_search *self, file_id file);

/* Whether the other file may use the state of a request that one has. */
bool search_may_share(flow_search *self, file_id file, file_id other);

/* The search's resolver, ready for a question about the file. */
resolver *search_resolver(flow_search *self, file_id file);

/* The data as it is at a node, and once it has passed a link of that file. */
taint search_arrive(const flow_search *self, const flow_summary *summary, node_id id, taint data);
taint search_move(flow_search *self, file_id file, const flow_link *link, taint data);

/* The data under the limits of a class and its ancestors, or of a schema. */
taint search_limit(flow_search *self, symbol owner, taint data);

/* Adds a visit, unless the data is harmless there or has been there already. */
void search_add(flow_search *self, flow_visit at);

/* Follows the visits that have been added, and those that they lead to. */
void search_run(flow_search *self);

/* Forgets the visits and exits. */
void search_reset(flow_search *self);

/* The steps up to a visit and then `last`, one a line. Sets *len. */
flow_step *search_flow(flow_search *self, uint32_t visit, flow_step last, arena *pool,
                       uint32_t *len);

/* What a link's target is. File 0 if it has none. */
symbol search_target(const graph *g, const flow_link *link);

/* callees.c */

typedef struct {
    symbol function;
    uint32_t nth; /* The parameter that is filled, or NTH_RECEIVER. */
    bool is_exact;
} flow_callee;

typedef VEC(flow_callee) callee_vec;

/* What a LINK_ARGUMENT or a LINK_CALLBACK of the file leads to. */
const callee_vec *search_callees(flow_search *self, file_id file, const flow_link *call);

/* 0 if the function has no such parameter. */
node_id parameter_node(const graph *g, symbol function, uint32_t nth);

typedef struct {
    node_id node;
    taint data;
} flow_arrival;

typedef VEC(flow_arrival) arrival_vec;

/* Appends where the data is in the file once a link that calls something has returned. */
void search_returns(flow_search *self, file_id file, const flow_link *call, taint data,
                    arrival_vec *out);

/* The calls of a function that have no edge. The caller frees them. */
flow_call_vec search_hidden_calls(flow_search *self, symbol function);
flow_call_vec search_calls_at(flow_search *self, file_id file, op_id call);

/* pages.c */

/* Each takes a visit's data into the slots that it fills: of a page, or of a method's statements.
 */
void enter_page(flow_search *self, uint32_t visit, slice name, taint data);
void enter_statements(flow_search *self, uint32_t visit, flow_callee callee, taint data);

/* validators.c */

/* The data of a request, under the limits that its route sets. */
taint search_validate(flow_search *self, const route *served, taint data);

/* upstream.c */

/* Fills the empty `out` with the nodes from which data might reach the sinks in a part of one file.
 * False if there are too many for that to save time; a hurried search gets the nearest then. */
bool upstream_of(flow_search *search, file_id file, span within, flow_region *out);

static inline uint64_t node_key(file_id file, node_id id)
{
    return (uint64_t)file << 32 | id;
}

static inline bool search_may_step(flow_search *self)
{
    return self->options->is_hurried ? self->steps++ < MAX_HURRIED_STEPS : true;
}

static inline bool search_admits(const flow_search *self, file_id file, node_id id)
{
    return !self->region || map_get(&self->region->nodes, node_key(file, id));
}

static inline taint taint_over(bool is_exact, taint data)
{
    data.bits &= ~(is_exact ? 0 : TAINT_EXACT);
    return data;
}
