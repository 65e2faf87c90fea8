/* interpreter.h: the state of the one pass over a file's ops that makes its summary.
 *
 *   summary.c  the pass, and values        places.c  variables, their versions, and branches
 *   writes.c   assignments                 checks.c  what a condition makes safe
 *   effects.c  what rows say a call does   calls.c   what is passed to the project's functions
 *   limits.c   fields that can hold no attack
 *
 * Private to analysis/taint/. */
#pragma once

#include "analysis/taint/summary.h"
#include "analysis/taint/text.h"
#include "base/multimap.h"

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
    decl_id method;         /* The innermost one that has a receiver. */
    bool in_arm, in_catch, has_jumped, exhaustive, is_body;
    branch_kind kind;
    op_id opener;
    uint32_t arm_at;            /* Where the current arm starts. */
    u32_vec conditions;         /* Of its arms so far. */
    node_id thrown;             /* What the body of a `try` throws. */
    VEC(place_version) carried; /* What jumps to its end left, or all that a `try` body made. */
} flow_frame;

typedef struct {
    const graph *g;
    const matcher *m;
    const facts *f;
    flow_summary *out;
    span here;           /* The last name that was written. */
    u32_vec values;      /* Per op: the node that holds its value. */
    VEC(uint8_t) shapes; /* Per node: of text_shape. */
    VEC(bool) is_used;   /* Per op: whether anything looks at its value. */
    map argvs;     /* The places, or else ops, whose first element is the name of the program. */
    map states;    /* The places that hold the state of the request. */
    multimap rows; /* Per call or read: the rows that checks look at. */
    map given;     /* Per version, and per op that reads it: the op that was assigned. */
    map guarded;   /* Per first op of a value that runs under a condition: its OP_GUARD. */
    map guards;    /* Per value: its OP_GUARD. */
    map schemas;   /* Per op that is one: the number of its limits. */
    VEC(field_mark) limited; /* What limits the declaration around it, and so has no label. */

    map versions; /* Per place: its current one. */
    map epochs;   /* Per place: the last version that replaced it whole, and so its members. */
    VEC(place_version) captured; /* What the open closures gave to variables around them. */
    VEC(place_version) undo;     /* What the open arms replaced. */
    VEC(place_version) outcomes; /* What the finished arms of open branches left. */
    VEC(struct place_read {
        place_version of;
        node_id node;
    }) reads;
    VEC(flow_frame) frames; /* The first is the file's. */
} interpreter;

typedef struct {
    op_id id, callee, receiver;
    op_list arguments;
    const ref *edge; /* To the project's function, or NULL. */
} call_parts;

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

static inline flow_frame *frame_of(const interpreter *in)
{
    return &vec_last(&in->frames);
}

/* summary.c */

node_id add_node(interpreter *in);
void add_link(interpreter *in, node_id from, flow_link link);
void add_move(interpreter *in, node_id from, node_id to, link_move move, field_label label);

static inline void add_flow(interpreter *in, node_id from, node_id to)
{
    add_move(in, from, to, MOVE_WHOLE, 0);
}

void add_source(interpreter *in, node_id target, const row *from, decl_id handler, op_id name);

/* `name` is the op that places and names it, or 0. */
void add_sink(interpreter *in, op_id value, match sink, taint_bits needs, op_id name);

/* The node from which data leaves a function in that way. */
node_id exit_node(interpreter *in, decl_id function, uint8_t exit);

/* Where what is thrown here comes to. */
node_id thrown_node(interpreter *in);

void clear_if_harmless(interpreter *in, node_id target, op_id type);

/* Links a part of a string to the whole, after its earlier parts. */
void join_text(interpreter *in, node_id whole, op_id part);

/* places.c */

place_key place_of(const interpreter *in, op_id id);
place_key member_place(const interpreter *in, place_key object, uint64_t name);

/* That of the current method's receiver, or 0. */
place_key receiver_place(const interpreter *in);

/* The edge of a bare name that means a field of the receiver, or NULL. */
const ref *implied_field(const interpreter *in, op_id id);

/* Links the place's current version to `node`, and returns whether there is one. */
bool read_place(interpreter *in, place_key key, node_id reader);

/* Whether the current function has itself given the place its value. */
bool is_own_place(const interpreter *in, place_key key);

/* Each returns the new version, which has `value`. The second makes the place's members new too. */
node_id add_version(interpreter *in, place_key key, node_id value);
node_id replace_place(interpreter *in, place_key key, node_id value);

/* Notes a value that is given to a variable, in case that is one of a function around this. */
void capture(interpreter *in, op_id variable, node_id value);

/* These make a branch that no op spells. Each arm is undone at its end, and then they are joined.
 * No arm outlasts one that is dropped. */
void open_arms(interpreter *in, op_id opener);
void next_arm(interpreter *in, bool is_last);
void close_arms(interpreter *in);
void drop_arms(interpreter *in);

/* For the ops that open, close or leave an arm. */
void follow_control(interpreter *in, op_id id);

/* writes.c */

void interpret_assignment(interpreter *in, op_id id);

/* Adds data to the object that an op is, or lies in: `a` in `a.trim()`, `&a[i]` or `a << b`. */
void write_into(interpreter *in, op_id object, node_id added, field_label label);
void write_into_receiver(interpreter *in, node_id added, field_label label);

/* The place among its function's parameters that a variable's writes are seen at, or -1. */
int followed_place(const interpreter *in, decl_id id);

/* checks.c */

/* Makes safe, in the current arm, what is so if the op has that outcome. */
void assume_outcome(interpreter *in, op_id id, outcome result);

/* Makes safe what is so once a call has returned at all. */
void assume_after_call(interpreter *in, const call_parts *c);

/* What an op names is safe under those rules from here on. */
void trust(interpreter *in, op_id id, taint_bits rules);

/* Notes what the function's parameters are known to be when it returns `value`, which may be 0. */
void note_exit(interpreter *in, op_id value);

/* The rules that a row's regular expression makes a value safe under, given that outcome. */
taint_bits rules_of_pattern(const interpreter *in, const call_parts *c, const row *r, bool matches);

/* effects.c */

call_parts parts_of_call(const interpreter *in, op_id id);
void interpret_call(interpreter *in, op_id id);

/* For a mix whose operator may be overloaded, as a stream's is: a call of that member. */
void interpret_operator(interpreter *in, op_id id);

/* Whether the row is about the call's `nth` argument. */
bool is_chosen(const facts *f, const row *r, op_list arguments, uint32_t nth);

/* The argument that says how the row applies, or 0. */
op_id operand_of(const facts *f, const call_parts *c, const row *r);

/* calls.c */

void link_call(interpreter *in, const call_parts *c);

/* For a call that no row and no edge explains. */
void link_unknown_call(interpreter *in, const call_parts *c);

/* For a library's call of the function that it is given. */
void link_handover(interpreter *in, const call_parts *c, const row *r);

/* `maps` is the row that makes a closure's result the call's, or NULL. */
void link_closures(interpreter *in, const call_parts *c, const row *maps);

/* The parameter of the call's target that an argument fills, or -1. */
int parameter_filled(const interpreter *in, const call_parts *c, uint32_t nth);

/* limits.c */

/* Notes a `limit` row's call, name or tag. */
void note_limit(interpreter *in, const call_parts *c, const row *r);
void note_tag(interpreter *in, op_id id);

/* Gives a class its limits, or takes the sources off a function's parameters that have one. */
void close_declaration(interpreter *in, decl_id id);
void read_schema(interpreter *in, const call_parts *c);

/* Puts the call's result under the limits of any schema or class that the call is made with. */
void apply_schemas(interpreter *in, const call_parts *c);

/* The parameter or field of the innermost declaration that is written around an offset, or 0. */
decl_id described_at(const interpreter *in, uint32_t offset);
