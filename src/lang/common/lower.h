/* lower.h: what every lowering is written with: the builder, in terms of syntax nodes.
 *
 * A missing node or operand is NULL or 0, and gives an op or a name that resolves to nothing. C
 * leaves the order of a call's arguments open, so lower two operands in two statements. */
#pragma once

#include "lang/common/spelling.h"
#include "lang/language.h"

enum {
    LOWER_MAX_LITERAL = 200, /* Bytes kept of a string constant: enough for a route or a URL. */
    LOWER_MAX_SHARED_BUILTINS = 16,
};

struct lowering {
    builder *out;
    const language *lang;
    const syntax *tree;
    slice text;     /* The file as it is. */
    slice prepared; /* What the parser saw. Offsets are the same in both. */
    arena *pool;    /* Lasts until the file is lowered. */
    void *state;    /* The language's own. */

    /* Private to lower.c and control_flow.c, and zero at the start. */
    op_id shared_builtins[LOWER_MAX_SHARED_BUILTINS];
    uint32_t branch_depth; /* The number of open branches. */
    uint32_t case_depth;   /* The branch_depth of the innermost switch case's statements, or 0. */
};

/* Text. */

static inline slice text_in(const lowering *lx, span where)
{
    return slice_cut(lx->text, where.start, where.end);
}

static inline slice text_of(const lowering *lx, const node *n)
{
    return text_in(lx, node_span(n));
}

static inline bool text_is(const lowering *lx, const node *n, const char *word)
{
    return slice_is(text_of(lx, n), word);
}

/* The text of a literal without its first and last byte. */
static inline slice unquoted(const lowering *lx, const node *literal)
{
    return slice_cut(text_of(lx, literal), 1, text_of(lx, literal).len - 1);
}

/* Where `part`, a slice of the file's text, starts. */
static inline uint32_t offset_of(const lowering *lx, slice part)
{
    return part.ptr - lx->text.ptr;
}

static inline void add_metadata(lowering *lx, const char *key, slice value)
{
    builder_add_metadata(lx->out, slice_of(key), value);
}

/* What has been built so far. A pointer is valid until something is added. */

#define op_at(lx, id) builder_op((lx)->out, id)
#define decl_at(lx, id) builder_decl((lx)->out, id)
#define detail_at(lx, id) builder_detail((lx)->out, id)
#define current_id(lx) builder_current((lx)->out)
#define current_decl(lx) decl_at(lx, current_id(lx))
#define in_class(lx) decl_is_class(current_decl(lx))
#define in_function(lx) decl_is_callable(current_decl(lx))
#define decl_name(lx, id) builder_string((lx)->out, decl_at(lx, id)->name)
#define intern_node(lx, n) builder_intern((lx)->out, text_of(lx, n))

#define each_declared(id, lx, parent) \
    for (decl_id id = decl_at(lx, parent)->child; id; id = decl_at(lx, id)->sibling)

/* Declarations. */

/* Declares in the innermost scope. With no `name` it is anonymous, and placed at `whole`. */
decl_id declare(lowering *lx, decl_kind kind, const node *name, const node *whole,
                decl_flags flags);

/* What declare() would declare, for a caller that sets more before builder_declare(). */
decl_spec spec_of(const lowering *lx, decl_kind kind, const node *name, const node *whole,
                  decl_flags flags);

/* The spec of a declaration that has no node: `name` is a slice of the file's text. */
decl_spec spec_at(const lowering *lx, decl_kind kind, slice name, decl_flags flags);

/* Declares `spec` with that type, which for an import is its target. */
decl_id declare_typed(lowering *lx, decl_spec spec, op_id type);

/* Declares a variable and assigns `value` to it. The type and the value may be 0. */
decl_id declare_variable(lowering *lx, const node *name, const node *whole, op_id type,
                         op_id value);

/* Declares an import of all that `module` offers. */
decl_id declare_wildcard(lowering *lx, decl_spec spec, op_id module);

/* Each of these three returns `id`. initialise() assigns `value`, unless it is 0, where `id` is
 * declared; the name there is no reference. */
decl_id set_type(lowering *lx, decl_id id, op_id type);
decl_id set_bases(lowering *lx, decl_id id, list_id bases);
decl_id initialise(lowering *lx, decl_id id, op_id value);

/* The run of comments on lines of their own that ends on the line above `offset`; else empty. */
span comments_above(const lowering *lx, uint32_t offset);

/* Takes the comments above the declaration as its doc, and ends its signature at `body`. */
void describe(lowering *lx, decl_id id, const node *body);

/* Sets the complexity figures of `id` from the syntax of `function`. */
void measure(lowering *lx, decl_id id, const node *function);

/* Ops. */

static inline op_id emit(lowering *lx, op_kind kind, int sub, uint32_t at, uint32_t a, uint32_t b)
{
    return builder_emit(lx->out, (op){.kind = kind, .sub = sub, .at = at, .a = a, .b = b});
}

/* An OP_MIX with no written type, placed at `n`. */
#define emit_mix(lx, n, kind, operands) emit(lx, OP_MIX, kind, (n)->start, 0, operands)

/* Emits an op of two ops, or of an op and a list, placed where its first operand is. */
op_id emit_on(lowering *lx, op_kind kind, int sub, op_id a, uint32_t b);

/* A hidden copy of an op, for a name that is written once and used twice, as in `x += 1`. */
op_id emit_copy(lowering *lx, op_id id);

op_id emit_name(lowering *lx, const node *name, name_role role);
op_id emit_name_at(lowering *lx, slice name, uint32_t at, name_role role);
op_id emit_member(lowering *lx, op_id object, const node *name, name_role role);
op_id emit_member_at(lowering *lx, op_id object, slice name, uint32_t at, name_role role);

/* Says that a string names a member, as in `a["b"]`: no use of it, but one more place of its name.
 * `name` is a slice of the file's text. */
void emit_quoted_member(lowering *lx, op_id object, slice name);

/* `kind` is OP_SELF or OP_SUPER. Called, either means a constructor. */
op_id emit_receiver(lowering *lx, op_kind kind, const node *keyword, name_role role);
op_id emit_builtin(lowering *lx, const char *name);

/* A builtin whose one op serves all its uses in the file. It suits types as common as `int`. */
op_id shared_builtin(lowering *lx, slice name);

/* A hidden use of a declaration of this file, whatever is in scope. */
op_id emit_local(lowering *lx, decl_id id, name_role role);
op_id emit_decl(lowering *lx, decl_id id);
op_id emit_import(lowering *lx, slice specifier, uint32_t at, inclusion textual);

/* `text` is a string's content without its quotes, or a number or boolean as written. A `type` of 0
 * is the ecosystem's usual one for that kind of literal. */
op_id emit_typed_const(lowering *lx, literal_kind kind, slice text, uint32_t at, op_id type);
#define emit_const(lx, kind, text, at) emit_typed_const(lx, kind, text, at, 0)

/* Lowers a node that the vocabulary lists as a LITERAL. */
op_id lower_literal(lowering *lx, const node *n);

/* A value of the prelude's generic type `builtin` that holds `elements`. */
op_id emit_collection(lowering *lx, const char *builtin, list_id elements);

/* Element `nth` of a tuple, or field `nth` of a struct. */
op_id emit_nth(lowering *lx, op_id object, uint32_t nth);
op_id emit_via(lowering *lx, op_id object, const char *member, via_kind kind);

/* Says that one of the space-separated members runs, unless the object is plainly a library's. */
void imply_member_call(lowering *lx, op_id object, const char *members);

/* A call that other syntax makes, placed at `at`. No name in `callee` may be a reference. */
op_id imply_call(lowering *lx, op_id callee, list_id arguments, call_kind kind, uint32_t at);

/* What an operator computes, by its spelling: MIX_ADD, MIX_TEST, or else MIX_ARITHMETIC. */
mix_kind mix_of_operator(const lowering *lx, const node *sign);

/* An OP_MIX for an operator that the first operand's class may overload as `method`, or NULL. */
op_id emit_operation(lowering *lx, mix_kind kind, uint32_t at, list_id operands,
                     const char *method);

/* Whether the op is a string constant or an interpolation. */
bool is_text(lowering *lx, op_id id);

/* These give the callee and the target their roles. */
op_id emit_call(lowering *lx, op_id callee, list_id arguments, call_kind kind);
op_id emit_assign(lowering *lx, op_id target, op_id value);

/* `generic` with those type arguments, or alone if there are none. */
op_id emit_apply(lowering *lx, op_id generic, list_id arguments);

/* The prelude's generic type `builtin` with one type argument. */
op_id emit_generic(lowering *lx, const char *builtin, op_id argument);

/* An OP_UNION or OP_TUPLE, as `kind` says, of several items; the only one itself; or 0 for none. */
op_id emit_if_several(lowering *lx, op_kind kind, list_id items);

/* Sets the role of the name that `id` ends in, under any type arguments. Returns `id`. */
op_id with_role(lowering *lx, op_id id, name_role role);

/* Marks an op as not written in the source, so that it is no reference. Returns `id`. */
op_id hidden(lowering *lx, op_id id);

/* Gives the ops from `first` on a flag. */
void mark_ops(lowering *lx, op_id first, op_flag flag);

/* Lists. They nest: list_open() gives a mark, and list_close() takes all that was added since. */

#define list_open(lx) builder_list_mark((lx)->out)
#define list_add(lx, item) builder_list_push((lx)->out, item)
#define list_close(lx, mark) builder_list_close((lx)->out, mark)
#define list_items(lx, list) builder_list((lx)->out, list)
#define LIST(lx, ...) list_of(lx, (op_id[]){__VA_ARGS__}, COUNT_OF(((op_id[]){__VA_ARGS__})))

list_id list_of(lowering *lx, const op_id *items, uint32_t count);

/* Adds `item` to the open list, unless it is 0. */
void list_add_known(lowering *lx, op_id item);
void list_add_all(lowering *lx, list_id items);

/* 0 if the list is shorter. */
op_id list_nth(lowering *lx, list_id list, uint32_t nth);

/* Walks. */

/* Returns the node's value, or 0 if it has none. */
typedef op_id node_lowerer(lowering *lx, const node *n);

/* Lowers each named child of `parent`, or each child in that field, and lists their values. */
list_id lower_each(lowering *lx, const node *parent, node_lowerer *lower);
list_id lower_each_field(lowering *lx, const node *parent, int field, node_lowerer *lower);

/* Each lowers every named child of `parent`, and returns the value of the first or of the last. */
op_id lower_first(lowering *lx, const node *parent, node_lowerer *lower);
op_id lower_children(lowering *lx, const node *parent, node_lowerer *lower);

/* Lowers `n` in a block of its own, so that what it declares is out of scope after it. */
op_id lower_in_block(lowering *lx, const node *n, node_lowerer *lower);
