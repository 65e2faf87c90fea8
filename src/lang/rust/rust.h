/* rust.h: what the parts of the Rust lowering share.
 *
 * A reference type is lowered as the type that it points at, so borrowing leaves no trace. Syntax
 * such as `for`, `?` and `.await` goes through members that library.txt declares. */
#pragma once

#include "lang/common/control_flow.h"
#include "lang/rust/nodes.h"

typedef struct {
    decl_flags inherited;     /* The flags that an item takes from what surrounds it. */
    decl_id impl;             /* The innermost impl, or 0. */
    decl_id loop_value;       /* What a `break` assigns to, or 0. */
    const node *alternatives; /* The outermost or-pattern being bound, or NULL. */
    const node *result;       /* The expression that ends the function's body, or NULL. */
    bool in_owned_impl;       /* In a trait's impl for a type that is no reference. */
    bool in_thread_local;     /* In `thread_local!`, where a static is a LocalKey. */
    bool hides_macros;        /* In an inline module that has no `#[macro_use]`. */
    bool in_matches;          /* Among the tokens of a macro that takes a pattern. */
} rust_state;

static inline rust_state *rust_state_of(const lowering *lx)
{
    return lx->state;
}

/* prepare.c */

cg_status rust_prepare(char *text, size_t len, cg_error *err);

/* expand.c */

/* The only argument of an invocation that has been expanded. */
#define RUST_EXPANDED "__expanded"

macro_expander rust_expand_macros;

/* attributes.c */

/* The attributes before an item, field or variant. Zeroed, there are none. */
typedef struct {
    const node *first; /* The others are its next siblings. */
    decl_flags flags;  /* The declaration flags that they imply. */
    slice condition;   /* The predicates of its `cfg` attributes, with commas between. */
    slice path;        /* From `#[path = "..."]`. */
    bool uses_macros;  /* `#[macro_use]` */
} rust_attributes;

#define each_attribute(item, attrs)                                              \
    for (const node *item = (attrs)->first; node_kind(item) == N_attribute_item; \
         item = node_next_named(item))

/* Adds `n` to *self if it is an attribute, and says whether it was. */
bool rust_take_attribute(const lowering *lx, rust_attributes *self, const node *n);

/* Declares `item` by its name, with its flags, doc, signature and attributes. */
decl_id rust_declare(lowering *lx, decl_kind kind, const node *item, const rust_attributes *attrs);

/* Lowers the names in attributes that generated code may use, as in `#[serde(default = "f")]`. */
void rust_lower_derived_uses(lowering *lx, const rust_attributes *attrs);
list_id rust_lower_decorators(lowering *lx, const rust_attributes *attrs);
void rust_set_condition(lowering *lx, decl_id id, slice condition);
decl_flags rust_item_flags(const lowering *lx, const node *item, const rust_attributes *attrs);

/* items.c */

/* Lowers the items and statements in `parent`. Gives the value of its last expression. */
op_id rust_lower_contents(lowering *lx, const node *parent);

/* functions.c */

void rust_lower_function(lowering *lx, const node *n, const rust_attributes *attrs);
op_id rust_lower_closure(lowering *lx, const node *n);

/* paths.c */

op_id rust_lower_path(lowering *lx, const node *n, name_role role);

/* The `c` of `a::b::c`. */
const node *rust_last_segment(const node *path);

/* Lowers the path that a part of the file's text spells, up to its first type arguments. */
op_id rust_lower_spelled_path(lowering *lx, slice text, name_role role);
op_id rust_crate_root(lowering *lx, const node *keyword);
void rust_lower_use(lowering *lx, const node *n, const rust_attributes *attrs);
void rust_lower_extern_crate(lowering *lx, const node *n, const rust_attributes *attrs);
void rust_lower_file_module(lowering *lx, const node *n, const rust_attributes *attrs);

/* Lets module rules find the macro `id` from other files. */
void rust_provide_macro(lowering *lx, decl_id id);

/* types.c */

op_id rust_lower_type(lowering *lx, const node *n);

/* `generic` with the type arguments in `arguments`, if it has any. */
op_id rust_apply(lowering *lx, op_id generic, const node *arguments);

/* Whether part of the type is written `_`. */
bool rust_has_hole(const lowering *lx, const node *type);

/* Declares the generic parameters of `item`, which has been entered, with its `where` clause. */
void rust_lower_generics(lowering *lx, const node *item);

/* Adds the traits in `bounds` to the bases of `id`. */
void rust_add_bounds(lowering *lx, decl_id id, const node *bounds, name_role role);

/* patterns.c */

/* Declares the variables of `pattern` and gives each its part of `value`. */
void rust_bind(lowering *lx, const node *pattern, op_id value);

/* The name that `pattern` binds the whole value to, or NULL if it does more than that. */
const node *rust_plain_binding(const lowering *lx, const node *pattern);

/* expressions.c */

op_id rust_lower_expression(lowering *lx, const node *n);

/* Lowers `n` where a `type` is expected, which tells whose `Default::default()` is meant. */
op_id rust_lower_expected(lowering *lx, const node *n, op_id type);

/* The text of a string literal, without its quotes. */
slice rust_string_content(const lowering *lx, const node *literal);

/* What a `for` loop over `iterable` yields. */
op_id rust_element_of(lowering *lx, op_id iterable);

/* control.c */

extern const control_rules rust_control;
op_id rust_lower_match(lowering *lx, const node *n);
op_id rust_lower_loop(lowering *lx, const node *n);
op_id rust_lower_jump(lowering *lx, const node *n);
void rust_lower_let(lowering *lx, const node *n);

/* macros.c */

/* Whether the macro of that name makes text or code of its tokens, and so runs none of them. */
bool rust_macro_quotes(slice name);

/* Whether `callee` is the name of a macro whose invocation rust_prepare() made a call. */
static inline bool rust_was_macro(const lowering *lx, const node *callee)
{
    return callee && callee->end && lx->text.ptr[callee->end - 1] == '!';
}

static inline bool rust_was_expanded(const lowering *lx, const node *invocation)
{
    return slice_ends_with(text_of(lx, invocation), "(" RUST_EXPANDED ")");
}

/* Lowers such a call, or an invocation that was left as it is. */
op_id rust_lower_invocation(lowering *lx, const node *n);

/* Lowers the paths and chains of calls in `first` and the tokens after it. */
list_id rust_lower_tokens(lowering *lx, const node *first);

/* tests.c */

/* A macro that stands for items and is not expanded may make tests. The module of tests around it,
 * or else the file, is then a test that stands for them. */
void rust_note_macro_item(lowering *lx, slice macro);

/* Declares one hidden test for all the examples in the file's doc comments, if it has any. */
void rust_lower_doctests(lowering *lx);

/* generated.c */

/* Lowers `n` if it is a macro's invocation that spells out a function, and says whether it was. */
bool rust_lower_generated_function(lowering *lx, const node *n, const rust_attributes *attrs);

/* Declares the names that `#[project = Name]` gives to the pinned views of the type `id`. */
void rust_declare_projections(lowering *lx, decl_id id, const rust_attributes *attrs);

extern const language language_rust;
