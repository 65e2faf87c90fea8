/* lowering.h: what the parts of the Go lowering share.
 *
 * Pointers are erased: `*T` is T, and `&x` and `*x` are x. Selectors look through them, and no
 * name resolves differently for one. */
#pragma once

#include "base/map.h"
#include "lang/common/control_flow.h"
#include "lang/go/nodes.h"

/* The members that library.txt gives to whatever `range` and indexing accept. */
#define GO_KEY "_key"
#define GO_VALUE "_value"

/* The generic type in library.txt that stands for slices and arrays. */
#define GO_SLICE "_slice"

/* The variable of a type switch, within a clause that gives it one type. */
typedef struct go_narrowing {
    decl_id variable;
    op_id type;
    const struct go_narrowing *outer;
} go_narrowing;

typedef struct {
    bool is_program;     /* The package is `main`, which nothing imports. */
    bool is_constrained; /* The file has a build constraint. */
    map extensions;      /* The extension for each receiver type, by the hash of its text. */
    const node *results; /* The named results of the function being lowered, or NULL. */
    const go_narrowing *narrowings;
} go_state;

static inline go_state *go_state_of(const lowering *lx)
{
    return lx->state;
}

static inline bool go_is_blank(const lowering *lx, const node *name)
{
    return name && name->end - name->start == 1 && lx->text.ptr[name->start] == '_';
}

/* declarations.c */

void go_lower_file(lowering *lx, const node *root);
void go_lower_import(lowering *lx, const node *n);
void go_lower_function(lowering *lx, const node *n);
void go_lower_method(lowering *lx, const node *n);

/* Lowers the signature and body of `function`, which is declared as `id`. */
void go_lower_callable(lowering *lx, decl_id id, const node *function);

/* Lowers a function literal. With a `name`, it is the function that `whole` declares. */
decl_id go_lower_closure(lowering *lx, const node *literal, const node *name, const node *whole);

/* The flags that follow from a name's case and from where it is about to be declared. */
decl_flags go_visibility(const lowering *lx, const node *name);

/* Calls `lower` on each spec of a `var`, `const` or `type` declaration. `whole` is the spec, or
 * the declaration if it has no parentheses. */
typedef void go_spec_lowerer(lowering *lx, const node *spec, const node *whole, void *context);
void go_each_spec(lowering *lx, const node *declaration, go_spec_lowerer *lower, void *context);

/* types.c */

op_id go_lower_type(lowering *lx, const node *n);

/* The result of a function type: one type or a tuple. */
op_id go_lower_result_type(lowering *lx, const node *result);
void go_lower_type_parameters(lowering *lx, const node *list);
void go_lower_type_declaration(lowering *lx, const node *n);

/* The type under any pointers and parentheses. */
const node *go_bare_type(const node *type);

/* variables.c */

/* The type of `value`; 0 for a literal, whose type depends on its use. */
op_id go_type_of(lowering *lx, op_id value);

void go_lower_variables(lowering *lx, const node *declaration);

/* An assignment, a `:=`, or the receive of a `select` case. */
op_id go_lower_assignment(lowering *lx, const node *n);

/* `target += operand`, `target++` and their like. */
op_id go_lower_update(lowering *lx, const node *target, mix_kind kind, op_id operand);

/* Gives `value` to one name or expression on the left of `statement`, by `:=` or `=`. */
void go_bind(lowering *lx, const node *statement, const node *target, op_id value);
decl_id go_declare_variable(lowering *lx, const node *name, const node *whole, op_id value);
void go_narrow(lowering *lx, const go_narrowing *narrowing);

/* statements.c */

/* Lowers a statement, or any other node, since broken code puts anything anywhere. */
op_id go_lower_statement(lowering *lx, const node *n);

/* Lowers the children of `n` in the current scope. */
op_id go_lower_statements(lowering *lx, const node *n);

/* expressions.c */

op_id go_lower_expression(lowering *lx, const node *n);
