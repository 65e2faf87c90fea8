/* lowering.h: what the parts of the C and C++ lowering share.
 *
 * References and `const` leave no trace in a type, and an array is a pointer. */
#pragma once

#include "base/map.h"
#include "lang/c/lexer.h"
#include "lang/c/nodes.h"
#include "lang/common/control_flow.h"

/* From an `#if` that is no include guard to its `#endif`. */
typedef struct {
    span extent;
    bool has_alternative;
} c_group;

/* From `offset` on, `group` is the innermost open one. */
typedef struct {
    uint32_t offset, group;
} c_group_mark;

typedef struct {
    bool is_cpp;
    decl_flags member_flags; /* The flags from the access specifier or unnamed namespace around. */
    op_id string_type;

    VEC(c_group) groups;           /* In order. Group 0 is the file. */
    VEC(c_group_mark) group_marks; /* In order. */
    map fallbacks;                 /* By name, the group of each fallback: see c_lower_callee(). */
    uint32_t open_calls;           /* How many argument lists lie around the node at hand. */
    VEC(token) unparsed;    /* The tokens that the parser did not see as written, in order. */
    uint32_t next_unparsed; /* The first that is not lowered yet. */
} c_state;

static inline c_state *state_of(const lowering *lx)
{
    return lx->state;
}

/* The syntax around a declaration, and the flags that it gives. */
typedef struct {
    const node *whole;    /* With any `template` headers. */
    const node *template; /* The innermost template declaration around it, or NULL. */
    decl_flags flags;     /* From its specifiers. */
} c_site;

/* unparsed.c */

/* Lowers every directive, and lists the other tokens that the rewrite took out. */
void c_lower_directives(lowering *lx);

/* Lowers the listed tokens that precede `offset`, as far as that is possible without a tree. */
void c_lower_unparsed(lowering *lx, uint32_t offset);

/* The start of a declaration at `offset`, counting the macros that the rewrite blanked before
 * it. */
uint32_t c_start_with_macros(const lowering *lx, uint32_t offset);

/* The innermost group that contains `offset`. */
uint32_t c_group_at(const lowering *lx, uint32_t offset);

/* types.c */

/* A declarator, taken apart. */
typedef struct {
    const node *name;     /* Perhaps qualified; NULL if there is none. */
    const node *function; /* If it declares a function, the part that holds the parameters. */
} c_declarator;

c_declarator c_read_declarator(const node *n);

/* Applies the pointers, arrays and parameters of the declarator `n` to `type`, up to its part
 * `stop`. */
op_id c_declared_type(lowering *lx, op_id type, const node *n, const node *stop);
op_id c_lower_type(lowering *lx, const node *n);

/* The prelude's type `unsigned_name`, such as "unsigned_long", or its signed counterpart. */
op_id c_integer_type(lowering *lx, const char *unsigned_name, bool is_unsigned);

/* Lowers any kind of name, qualified or with template arguments. */
op_id c_lower_name(lowering *lx, const node *name, name_role role);

/* Lowers such a name as a member of `object`. */
op_id c_lower_member(lowering *lx, op_id object, const node *name, name_role role);

/* The `c` of `a::b::c<d>`. */
const node *c_last_name(const node *name);

/* The name as it is looked up: `operator ==` is "operator==". */
slice c_name_text(lowering *lx, const node *name);

/* Lowers all but the last part of a qualified name, and leaves *name at that part. */
op_id c_lower_qualifier(lowering *lx, const node **name);

/* declarations.c */

/* Lowers a declaration. False if the node is none. */
bool c_lower_declaration(lowering *lx, const node *n);

/* Declares in the current scope, with the flags, extent and doc that the site gives. */
decl_id c_declare(lowering *lx, decl_kind kind, const node *name, c_site site, const node *body);

/* Enters an extension of the `A` in `void A::f()`. False, doing nothing, if `name` is
 * unqualified. */
bool c_enter_qualifier(lowering *lx, const node *name, c_site *site);
void c_declare_template_parameters(lowering *lx, const node *list);

/* Declares the variable or variables of one declarator; `value` may be 0. */
void c_declare_bound(lowering *lx, const node *whole, op_id value);

/* classes.c */

static inline bool c_is_tagged(const node *type)
{
    return node_is(type, N_struct_specifier, N_union_specifier, N_class_specifier,
                   N_enum_specifier);
}

/* Lowers a `struct`, `union`, `class` or `enum`, with a body or not, and returns the type. An
 * unnamed one takes the name `alias`, if that is given. */
op_id c_lower_tagged(lowering *lx, const node *n, c_site site, const node *alias);
void c_lower_typedef(lowering *lx, const node *n);
void c_lower_forward_declaration(lowering *lx, const node *specifier, c_site site);

/* functions.c */

/* `n` is a definition or declaration. Its type is lowered here unless `base` gives it. */
void c_lower_function(lowering *lx, const node *n, const node *declarator, op_id base, c_site site);
op_id c_lower_lambda(lowering *lx, const node *n);

/* The callee of a call by a plain name. */
op_id c_lower_callee(lowering *lx, const node *name);

/* Whether a parameter list is `()` or `(void)`. */
bool c_has_no_parameters(const lowering *lx, const node *list);

/* statements.c */

extern const control_rules c_control;

op_id c_lower_statement(lowering *lx, const node *n);

/* Lowers the declarations and statements in `parent`. Returns the last expression's value. */
op_id c_lower_items(lowering *lx, const node *parent);

/* expressions.c */

op_id c_lower_expression(lowering *lx, const node *n);

/* Assigns what a list in braces holds to the fields or elements of `object`. Gives its value. */
op_id c_lower_initializer(lowering *lx, op_id object, const node *list);
