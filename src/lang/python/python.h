/* python.h: what the files of the Python lowering share.
 *
 * Python has no declarations: the first binding of a name in a module, class or function stands as
 * one, and later bindings are writes to it. */
#pragma once

#include "base/map.h"
#include "lang/common/control_flow.h"
#include "lang/python/nodes.h"

/* What changes on entering a definition and is put back on leaving it. */
typedef struct {
    decl_id visible_class;   /* The class whose members plain names see here, or 0. */
    decl_id generic;         /* The definition whose header this is: it binds free TypeVars. */
    decl_id receiver;        /* The `self` of the method around, or 0. */
    uint32_t branches;       /* The `if` and `try` statements around, within the definition. */
    uint32_t comprehensions; /* The comprehensions around, within the definition. */
    bool holds_tests;        /* This is a class with "Test" in its name or a base's. */
    bool yields;
} python_scope;

typedef struct {
    python_scope scope;
    map bindings;       /* A python_key() to the declaration that has the name there. */
    map type_params;    /* A python_key() to the parameter that stands for that TypeVar there. */
    map type_variables; /* The names that a TypeVar() call is assigned to. */
    map instance_tests; /* The node of each isinstance() call to its op. */
    map lowered_errors; /* The error nodes that are done. */
    map exports;        /* The names in `__all__`. */
    bool lists_exports, computes_exports;
    VEC(const node *) globals; /* The names in `global` statements. */
} python_state;

static inline python_state *python_of(const lowering *lx)
{
    return lx->state;
}

static inline uint64_t python_key(lowering *lx, decl_id owner, slice name)
{
    return (uint64_t)owner << 32 | builder_intern(lx->out, name);
}

/* prepare.c */

cg_status python_prepare(char *text, size_t len, cg_error *err);

/* names.c */

decl_id python_declare(lowering *lx, decl_kind kind, const node *name, const node *whole,
                       decl_flags flags);

/* Whether the current definition has bound the name, or called it `global` or `nonlocal`. */
bool python_is_bound(lowering *lx, const node *name);

/* Declares the variable that an assignment to `name` makes; 0 if it writes to an existing one. */
decl_id python_new_variable(lowering *lx, const node *name, const node *whole);

/* The current definition's own declaration of the name, or 0. */
decl_id python_binding(lowering *lx, const node *name);
op_id python_name_at(lowering *lx, slice name, uint32_t at, name_role role);
op_id python_name(lowering *lx, const node *name, name_role role);

/* The name that `name` was imported under: "Optional" after `import Optional as Opt`. Empty if the
 * file defines it. Sets *module, if given, to the specifier that it comes from. */
slice python_original_name(lowering *lx, slice name, slice *module);

/* The last identifier of `a.b`, `a.b[c]` or `a.b(c)`; else NULL. */
const node *python_last_name(const node *n);
void python_declare_outer(lowering *lx, const node *statement);
void python_list_exports(lowering *lx, const node *names);
void python_finish_names(lowering *lx);

/* imports.c */

void python_import(lowering *lx, const node *statement);
void python_import_from(lowering *lx, const node *statement);

/* definitions.c */

/* `whole` is the definition with its decorators. */
void python_definition(lowering *lx, const node *definition, const node *whole);

/* With a `name`, the lambda is a function of that name and `whole` is the assignment. */
decl_id python_lambda(lowering *lx, const node *lambda, const node *name, const node *whole);

/* Takes `statement` as the doc of `id`, if it is a lone string. */
void python_docstring(lowering *lx, decl_id id, const node *statement);

/* dataclasses.c */

/* Marks the current class and its fields, once lowered, if they make a constructor. */
void python_generate_constructor(lowering *lx, const node *definition, const node *whole);

/* mocks.c */

/* If the call replaces something that a string names, makes that name a reference. */
void python_patch(lowering *lx, const node *call, list_id arguments);

/* types.c */

op_id python_type(lowering *lx, const node *annotation);
/* The prelude's generic type `builtin`, with `argument` as its type argument unless that is 0. */
op_id python_generic_of(lowering *lx, const char *builtin, op_id argument);

/* Declares the parameters in `[T: Bound, U]` as the current definition's. */
void python_type_parameters(lowering *lx, const node *list);

/* Gives the current class the TypeVars in the brackets of `Generic[...]`, in their order. */
void python_bind_type_variables(lowering *lx, const node *subscript);

/* The type that a class, or a tuple of classes, stands for in `except` and isinstance(). */
op_id python_any_of(lowering *lx, op_id classes);

/* aliases.c */

void python_type_statement(lowering *lx, const node *statement);

/* Lowers an assignment if it makes a type: an alias, a TypeVar or a NewType. */
bool python_assigns_type(lowering *lx, const node *assignment);

/* assignments.c */

op_id python_assignment(lowering *lx, const node *assignment);
op_id python_augmented_assignment(lowering *lx, const node *assignment);
void python_assign(lowering *lx, const node *target, op_id value);

/* Assigns to new variables of the innermost block, as the `for` of a comprehension does. */
void python_assign_in_block(lowering *lx, const node *target, op_id value);

/* patterns.c */

op_id python_match(lowering *lx, const node *statement);

/* Whether a `case` clause takes whatever is left. */
bool python_is_default_case(const node *clause);

/* expressions.c, calls.c and statements.c */

extern const control_rules python_control;

op_id python_expression(lowering *lx, const node *n);
op_id python_element_of(lowering *lx, op_id iterable, bool is_async);
op_id python_awaited(lowering *lx, op_id awaitable);

/* What lies between a string's quotes. */
span python_string_content(const node *string);
op_id python_call(lowering *lx, const node *call);

/* The value of a keyword argument; NULL if there is none, or `call` is no call. */
const node *python_keyword_value(const lowering *lx, const node *call, const char *keyword);

/* Lowers a statement, or an expression whose value it then returns: broken code mixes the two. */
op_id python_statement(lowering *lx, const node *n);
op_id python_block(lowering *lx, const node *block);

/* Lowers the error nodes in `whole` that have not been lowered yet. */
void python_lower_errors(lowering *lx, const node *whole);

static inline bool python_is_async(const node *n)
{
    return node_kind(node_first(n)) == T_ASYNC;
}

/* Whether `n` is `*a`. The text decides, since the grammar may bind the star of `*a.b()` to `a`. */
static inline bool python_is_starred(const lowering *lx, const node *n)
{
    return slice_starts_with(text_of(lx, n), "*");
}

/* operators.c */

/* The special methods that test an object, and that turn it into text. */
extern const char python_truth[], python_text[];

/* Those that a built-in function calls on its argument, or NULL. */
const char *python_special_methods_of(slice builtin);

op_id python_operation(lowering *lx, const node *n);
op_id python_test(lowering *lx, const node *n); /* A comparison, or `not`. */
void python_imply_update(lowering *lx, op_id target, slice sign);

/* tests.c */

decl_flags python_test_flags(lowering *lx, const node *definition, const node *whole);
decl_flags python_test_class_flags(lowering *lx, const node *definition);

extern const language language_python;
