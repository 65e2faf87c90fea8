/* flow.h: the calls that show only once values are followed: of functions that are passed, stored
 * or named at run time, and of methods on objects whose type is not written.
 *
 * Nothing is solved for the whole program. What an op may be is worked out backwards, on demand,
 * from facts and edges; the places where a function may be called are sought forwards, and each is
 * then checked backwards. So a question costs what it touches, an edit invalidates nothing but its
 * file's index, and both directions agree.
 *
 * Every step uses up fuel, and answers are cached by the fuel that they had. An answer is therefore
 * a pure function of the revision, whatever was asked before, and no cycle needs a fixed point.
 * What lies beyond the fuel is missed, so these calls are never the proof of an absence. */
#pragma once

#include "graph/query.h"

enum {
    FLOW_MAX_WORK = 400000 /* The steps that one flow may take, over all its questions. */
};

/* It serves one thread, and needs WORKER_STACK_BYTES. */
typedef struct flow flow;

/* `cancelled` may be NULL. */
flow *flow_new(const graph *g, const atomic_bool *cancelled);

/* One that may take only so many steps. */
flow *flow_new_within(const graph *g, const atomic_bool *cancelled, uint32_t steps);
void flow_free(flow *self);

/* Whether it has run out of work, so that its later answers are incomplete. */
bool flow_is_spent(const flow *self);

typedef struct {
    use use; /* An implied edge, which lasts as long as the revision. */
    symbol target;
    bool is_passed; /* The target gets there as an argument, so only some callers lead to it. */
} flow_call;

typedef VEC(flow_call) flow_call_vec;

/* Each appends calls that have no edge, in an order that depends on paths and places alone. */
void flow_calls_to(flow *self, symbol function, flow_call_vec *out);
void flow_calls_at(flow *self, file_id file, op_id id, flow_call_vec *out);

/* Whether the op is an argument of a call that may call it or keep it to be called. */
bool flow_is_handed_over(flow *self, file_id file, op_id id);
