/* search.h: follows data from given nodes through the summaries of the files that it reaches.
 *
 * It goes breadth first, so each flow is a shortest one. Data that enters a callee does not leave
 * by its other callers: the call's result comes from a summary of that parameter alone. */
#pragma once

#include "analysis/taint/summary.h"
#include "graph/neighbours.h"

enum {
    MAX_FIELDS_PASSED = 2 /* Each may join two different objects. */
};

/* Some nodes, by node_key(), and their files. */
typedef struct {
    map nodes, files;
} flow_region;

/* Data at a node. Visits are numbered from 1. */
typedef struct {
    file_id file;
    node_id node;
    taint_bits bits;
    uint32_t previous; /* 0 at the start of a flow. */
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
    uint32_t done; /* The visits up to this one have been followed. */
    map seen, results, tables;
} flow_search;

#define TAINT_FRESH (TAINT_RULES | TAINT_UNLISTED | TAINT_EXACT)

void search_start(flow_search *self, const graph *g, const finding_options *options);
void search_free(flow_search *self);

/* Both are borrowed from the graph. */
const flow_summary *search_summary(flow_search *self, file_id file);
const taint_prefilter *search_prefilter(flow_search *self, file_id file);

/* Adds a visit, unless the data is harmless there or has been there already. */
void search_add(flow_search *self, flow_visit at);

/* Follows the visits that have been added, and those that they lead to. */
void search_run(flow_search *self);

/* Forgets the visits and exits. */
void search_reset(flow_search *self);

/* The steps up to a visit and then `last`, one a line. Sets *len. */
flow_step *search_flow(flow_search *self, uint32_t visit, flow_step last, arena *pool,
                       uint32_t *len);

/* What a LINK_ARGUMENT or LINK_STORE leads to. File 0 for any other. */
symbol search_target(const graph *g, const flow_link *link);

/* Fills the empty `out` with the nodes from which data might reach the sinks of one file. False if
 * there are too many for that to save time. */
bool upstream_of(flow_search *search, file_id file, flow_region *out);

static inline uint64_t node_key(file_id file, node_id id)
{
    return (uint64_t)file << 32 | id;
}

static inline bool search_admits(const flow_search *self, file_id file, node_id id)
{
    return !self->region || map_get(&self->region->nodes, node_key(file, id));
}
