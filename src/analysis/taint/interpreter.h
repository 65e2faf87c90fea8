/* interpreter.h: the state of the one pass over a file's ops that makes its summary.
 *
 *   summary.c  the pass, and values        places.c  variables and their versions
 *   effects.c  what a call does            text.c    what joined constants say of a string */
#pragma once

#include "analysis/taint/summary.h"

/* Names a variable, or a path of members from one. 0 if an op is neither. */
typedef uint64_t place_key;

typedef struct {
    place_key key;
    node_id version;
} place_version;

typedef struct {
    uint32_t undo_mark, outcome_mark, read_mark;
    node_id first_node; /* Versions from this one on were made inside. */
    uint32_t live_arms;
    decl_id function;       /* The innermost one... */
    node_id function_start; /* ...and its first_node. */
    bool in_arm, in_catch, has_jumped, exhaustive, is_body;
    branch_kind kind;
    VEC(place_version) carried; /* What jumps to its end left, or all that a `try` body made. */
} flow_frame;

/* What the constant parts of a string show. */
typedef enum {
    SHAPE_SQL = 1 << 0,
    SHAPE_MARKUP = 1 << 1,
    SHAPE_LOCATION = 1 << 2,
    SHAPE_PAST_HOST = 1 << 3, /* As a URL, what follows it cannot choose the host. */
} text_shape;

typedef struct {
    const graph *g;
    const matcher *m;
    const facts *f;
    flow_summary *out;
    span here;           /* The last name that was written. */
    u32_vec values;      /* Per op: the node that holds its value. */
    VEC(uint8_t) shapes; /* Per node: of text_shape. */
    map argvs;           /* The ops whose first element is the name of the program. */
    map stored;          /* The ops whose value a field of the project has taken. */

    map versions; /* Per place: its current one. */
    map epochs;   /* Per place: the last version that replaced it whole, and so its members. */
    VEC(place_version) undo;     /* What the open arms replaced. */
    VEC(place_version) outcomes; /* What the finished arms of open branches left. */
    VEC(struct place_read {
        place_version of;
        node_id node;
    }) reads;
    VEC(flow_frame) frames; /* The first is the file's. */
} interpreter;

/* summary.c */

node_id add_node(interpreter *in);
void add_link(interpreter *in, node_id from, flow_link link);
void add_flow(interpreter *in, node_id from, node_id to);
void add_source(interpreter *in, node_id target, const row *from, decl_id handler, op_id name);

/* `name` is the op that places and names it, or 0. */
void add_sink(interpreter *in, op_id value, match sink, taint_bits needs, op_id name);

void clear_if_harmless(interpreter *in, node_id target, op_id type);

static inline const ref *edge_at(const interpreter *in, op_id id, ref_kind kind)
{
    return graph_ref_at(in->g, in->m->file, id, kind);
}

static inline node_id value_of(const interpreter *in, op_id id)
{
    return in->values.items[id];
}

static inline flow_node *node_at(const interpreter *in, node_id id)
{
    return &in->out->nodes.items[id];
}

/* places.c */

place_key place_of(const interpreter *in, op_id id);
place_key member_place(const interpreter *in, place_key object, uint64_t name);

/* Links the place's current version to `node`, and returns whether there is one. */
bool read_place(interpreter *in, place_key key, node_id reader);

/* Whether the current function has itself given the place its value. */
bool is_own_place(const interpreter *in, place_key key);

/* Each returns the new version. The second keeps what the op held, and takes the variable behind a
 * call or an element; it returns 0 if there is none. */
node_id replace_place(interpreter *in, place_key key, node_id value);
node_id amend_place(interpreter *in, op_id id, node_id added);

/* From here on, what the op names is safe under those rules. */
void trust_place(interpreter *in, op_id id, taint_bits rules);

/* For the ops that open, close or leave an arm. */
void follow_control(interpreter *in, const op *o);

/* effects.c */

void interpret_call(interpreter *in, op_id id);

/* For a mix whose operator may be overloaded, as a stream's is: a call of that member. */
void interpret_operator(interpreter *in, op_id id);

/* text.c */

uint8_t shape_of_text(slice text);

/* What data becomes once it is joined with text of that shape. */
taint_bits bits_of_shape(uint8_t shape);

/* The text of a constant string, or else empty. */
slice constant_text(const facts *f, op_id id);

/* Links a part of a string to the whole, after its earlier parts. */
void join_text(interpreter *in, node_id whole, op_id part);
