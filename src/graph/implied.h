/* implied.h: the edges that linking finds where no name of their target is written.
 *
 * They are kept apart from the written ones, so that what works on names, as references and broken
 * uses do, never meets them. Each has a `via`, and is one of these:
 *
 *   kind                 via        target   op
 *   REF_CALL             IMPLICIT   yes      what makes the call
 *   REF_CALL             FIXTURE    yes      the OP_ENTER of the function that asks for it
 *   REF_CALL             MACRO      yes      the invocation
 *   REF_CALL             EVENT      channel  the call that sends
 *   REF_VALUE            EVENT      channel  the call that takes a listener, or its OP_ENTER
 *   REF_READ, REF_WRITE  RECEIVER   name     a member of an object whose type is not known
 *   REF_READ             NAME       name     a member that a string names; see name_pattern
 *
 * The last four are open: they have a key in the place of a target, and flow/ joins them. */
#pragma once

#include "graph/query.h"

/* A file's implied edges, sorted by op: all, or those of the ops from `first` to `last`. */
ref_list graph_implied_refs(const graph *self, file_id file);
ref_list graph_implied_between(const graph *self, file_id file, op_id first, op_id last);

void graph_implied_uses(const graph *self, symbol target, use_vec *out);

/* The open edges with that key. */
void graph_open_uses(const graph *self, uint32_t key, use_vec *out);

static inline uint32_t open_key_of_name(uint64_t name_hash)
{
    return name_hash >> 32;
}

enum {
    OPEN_KEY_OF_PATTERNS = 1 /* For every name that is only partly constant. */
};

/* A call of a member that an op makes without naming it. */
typedef struct {
    op_id object;  /* 0 if the op makes none. */
    slice members; /* Space-separated. The first that the object has runs. */
} implicit_call;

implicit_call implicit_call_of(const facts *f, const semantics *rules, op_id id);

/* A member that an op names by a string: `getattr(node, "visit_" + kind)`, `handlers[kind]`. */
typedef struct {
    op_id object; /* 0 if the op names none. */
    slice prefix, suffix;
    bool is_whole; /* The prefix is all of the name. */
} name_pattern;

name_pattern name_pattern_of(const facts *f, const ecosystem *rules, op_id id);
bool name_pattern_fits(const name_pattern *self, slice name);
