/* lower.h: what every lowering is written with: the builder, in terms of syntax nodes.
 *
 * A missing node or operand is NULL or 0, and gives an op or a name that resolves to nothing. C
 * leaves the order of a call's arguments open, so lower two operands in two statements. */
#pragma once

#include "lang/language.h"

struct lowering {
    builder *out;
    const language *lang;
    const syntax *tree;
    slice text;     /* The file as it is. */
    slice prepared; /* What the parser saw. Offsets are the same in both. */
    arena *pool;    /* Lasts until the file is lowered. */
    void *state;    /* The language's own. */
};

/* String constants are kept up to this length: enough for a route, a key or a URL. */
enum {
    LOWER_MAX_LITERAL = 200
};

static inline slice text_of(const lowering *lx, const node *n)
{
    return slice_cut(lx->text, node_span(n).start, node_span(n).end);
}

static inline bool text_is(const lowering *lx, const node *n, const char *word)
{
    return slice_is(text_of(lx, n), word);
}

static inline void add_setting(lowering *lx, const char *key, slice value)
{
    builder_add_setting(lx->out, slice_of(key), value);
}

/* Declarations. */

/* In the innermost scope. With no `name` it is anonymous, and placed at the start of `whole`. */
decl_id declare(lowering *lx, decl_kind kind, const node *name, const node *whole, uint32_t flags);

/* The same, for a caller that will set more before builder_declare(). */
decl_spec spec_of(const lowering *lx, decl_kind kind, const node *name, const node *whole,
                  uint32_t flags);
void set_type(lowering *lx, decl_id id, op_id type);

/* The run of comments on lines of their own that ends on the line above `offset`; else empty. */
span comments_above(const lowering *lx, uint32_t offset);

/* Takes the comments above the declaration as its doc, and ends its signature at `body`. */
void describe(lowering *lx, decl_id id, const node *body);
void measure(lowering *lx, decl_id id, const node *function);

/* Assigns `value` where `id` is declared; the name there is no reference. Does nothing for 0. */
void initialise(lowering *lx, decl_id id, op_id value);

/* Ops. */

static inline op_id emit(lowering *lx, op_kind kind, int sub, uint32_t at, uint32_t a, uint32_t b)
{
    return builder_emit(lx->out, (op){.kind = kind, .sub = sub, .at = at, .a = a, .b = b});
}

/* An op of two ops, or of an op and a list, placed where its first operand is. */
op_id emit_on(lowering *lx, op_kind kind, int sub, op_id a, uint32_t b);

op_id emit_name(lowering *lx, const node *name, name_role role);
op_id emit_name_at(lowering *lx, slice name, uint32_t at, name_role role);
op_id emit_member(lowering *lx, op_id object, const node *name, name_role role);
op_id emit_member_at(lowering *lx, op_id object, slice name, uint32_t at, name_role role);

/* `kind` is OP_SELF or OP_SUPER. Called, either means a constructor. */
op_id emit_receiver(lowering *lx, op_kind kind, const node *keyword, name_role role);
op_id emit_builtin(lowering *lx, const char *name);

/* A hidden use of a declaration of this file, whatever is in scope. */
op_id emit_local(lowering *lx, decl_id id, name_role role);
op_id emit_decl(lowering *lx, decl_id id);
op_id emit_import(lowering *lx, slice specifier, uint32_t at, bool textual);

/* `text` is a string's content without its quotes, or a number or boolean as written. */
op_id emit_const(lowering *lx, literal_kind kind, slice text, uint32_t at);

/* Element `nth` of a tuple, or field `nth` of a struct. */
op_id emit_nth(lowering *lx, op_id object, uint32_t nth);
op_id emit_via(lowering *lx, op_id object, const char *member, via_kind kind);

/* An OP_MIX for an operator that the first operand's class may overload as `method`, if not NULL.
 */
op_id emit_operation(lowering *lx, mix_kind kind, uint32_t at, list_id operands,
                     const char *method);

/* These give the callee and the target their roles. */
op_id emit_call(lowering *lx, op_id callee, list_id arguments, call_kind kind);
op_id emit_assign(lowering *lx, op_id target, op_id value);

/* Sets the role of the name that `id` ends in, under any type arguments. Returns `id`. */
op_id with_role(lowering *lx, op_id id, name_role role);

/* Makes an op no reference. Returns `id`. */
op_id hidden(lowering *lx, op_id id);

/* Marks the ops from `first` on with OP_TYPE_ONLY. */
void mark_type_only(lowering *lx, op_id first);

/* Control: open_branch(), then open_arm() before each arm, then close_branch(). */
void open_branch(lowering *lx, branch_kind kind, op_id condition, const node *whole);
void open_arm(lowering *lx, arm_kind kind, const node *arm);
void close_branch(lowering *lx, const node *whole);

/* Lists. */

typedef op_id node_lowerer(lowering *lx, const node *n);

/* Lowers each named child of `parent`. */
list_id lower_each(lowering *lx, const node *parent, node_lowerer *lower);
list_id list_of(lowering *lx, const op_id *items, uint32_t count);

#define LIST(lx, ...) list_of(lx, (op_id[]){__VA_ARGS__}, COUNT_OF(((op_id[]){__VA_ARGS__})))
