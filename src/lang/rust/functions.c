/* functions.c: functions, methods and closures, with their parameters. */
#include "lang/rust/rust.h"

/* A parameter that is a pattern, like `(a, b): (A, B)`, is unnamed, and the pattern binds its
 * parts. */
static void declare_parameter(lowering *lx, const node *n, const node *pattern, op_id type)
{
    const node *name = rust_plain_binding(lx, pattern);
    decl_flags flags = node_kind(name) == N_self ? DECL_RECEIVER : 0;
    decl_id id = set_type(lx, declare(lx, DECL_PARAM, name, n, flags), type);
    if (!name && pattern && pattern->named)
        rust_bind(lx, pattern, emit_local(lx, id, ROLE_READ));
}

static void lower_parameters(lowering *lx, const node *parameters)
{
    each_child(n, parameters) {
        if (n->kind == N_self_parameter)
            declare_parameter(lx, n, node_child(n, N_self), 0);
        else if (n->kind == N_parameter)
            declare_parameter(lx, n, node_field(n, F_pattern),
                              rust_lower_type(lx, node_field(n, F_type)));
        else if (n->kind == N_variadic_parameter)
            declare(lx, DECL_PARAM, NULL, n, DECL_VARIADIC);
        else if ((n->named && n->kind != N_attribute_item) || n->kind == T_UNDERSCORE)
            declare_parameter(lx, n, n, 0);
    }
}

static void lower_body(lowering *lx, const node *body)
{
    rust_state *state = rust_state_of(lx), outer = *state;
    *state = (rust_state){.impl = outer.impl};
    each_named(statement, node_kind(body) == N_block ? body : NULL)
        state->result = statement;
    op_id value = rust_lower_expression(lx, body);
    if (value)
        emit_on(lx, OP_RETURN, 0, value, 0);
    *state = outer;
}

/* The call that runs first in `a.b(c).d()?`, or NULL. */
static const node *first_call(const node *n)
{
    const node *call = NULL;
    for (; node_is(n, N_call_expression, N_field_expression, N_try_expression, N_await_expression,
                   N_expression_statement);
         n = node_first_named(n))
        call = n->kind == N_call_expression ? n : call;
    return call;
}

static bool passes_parameters_on(const lowering *lx, const node *function, const node *call)
{
    const node *argument = node_first_named(node_field(call, F_arguments));
    if (node_kind(argument) == N_self)
        argument = node_next_named(argument);
    each_named(parameter, node_field(function, F_parameters)) {
        const node *name = node_field(parameter, F_pattern);
        if (!name || name->kind == N_self)
            continue;
        if (!slice_equals(text_of(lx, name), text_of(lx, argument)))
            return false;
        argument = node_next_named(argument);
    }
    return !argument;
}

/* Whether a trait's method starts with `self.name(..)` or `Type::name(..)`, by its own name and
 * with its own arguments. That would recurse forever, so it must mean an inherent method of that
 * name. */
static bool forwards_to_namesake(const lowering *lx, const node *n)
{
    const node *call = first_call(node_first_named(node_field(n, F_body)));
    const node *object = node_first_named(node_field(call, F_function));
    slice type = builder_string(lx->out, current_decl(lx)->name);
    return object &&
           slice_equals(text_of(lx, node_next_named(object)), text_of(lx, node_field(n, F_name))) &&
           (slice_among(text_of(lx, object), "self Self") ||
            slice_equals(text_of(lx, object), type)) &&
           passes_parameters_on(lx, n, call);
}

static decl_flags function_flags(const lowering *lx, const node *n, decl_kind owner)
{
    const node *first = node_first_named(node_field(n, F_parameters));
    while (node_kind(first) == N_attribute_item)
        first = node_next_named(first);
    bool has_self =
        node_kind(first) == N_self_parameter || node_kind(node_field(first, F_pattern)) == N_self;

    decl_flags flags = node_child(node_child(n, N_function_modifiers), T_ASYNC) ? DECL_ASYNC : 0;
    if ((owner == DECL_EXTENSION || owner == DECL_INTERFACE) && !has_self)
        flags |= DECL_STATIC;
    if (owner == DECL_INTERFACE && n->kind == N_function_signature_item)
        flags |= DECL_ABSTRACT;
    if (owner == DECL_EXTENSION && rust_state_of(lx)->in_owned_impl && forwards_to_namesake(lx, n))
        flags |= DECL_EXPLICIT;
    if (owner == DECL_MODULE && text_is(lx, node_field(n, F_name), "main"))
        flags |= DECL_ENTRY;
    return flags;
}

void rust_lower_function(lowering *lx, const node *n, const rust_attributes *attrs)
{
    decl_kind owner = current_decl(lx)->kind;
    bool is_method = owner == DECL_EXTENSION || owner == DECL_INTERFACE;
    decl_id id = rust_declare(lx, is_method ? DECL_METHOD : DECL_FUNCTION, n, attrs);
    decl_flags flags = function_flags(lx, n, owner);
    decl_at(lx, id)->flags |= flags;

    builder_enter(lx->out, id);
    rust_lower_generics(lx, n);
    lower_parameters(lx, node_field(n, F_parameters));
    op_id result = rust_lower_type(lx, node_field(n, F_return_type));
    result = result ? result : emit_builtin(lx, "unit");
    set_type(lx, id, flags & DECL_ASYNC ? emit_generic(lx, "__Future", result) : result);
    const node *body = node_field(n, F_body);
    if (body) {
        lower_body(lx, body);
        measure(lx, id, n);
    }
    rust_lower_derived_uses(lx, attrs);
    builder_leave(lx->out);
}

op_id rust_lower_closure(lowering *lx, const node *n)
{
    decl_id id = declare(lx, DECL_FUNCTION, NULL, n, node_child(n, T_ASYNC) ? DECL_ASYNC : 0);
    measure(lx, id, n);
    builder_enter(lx->out, id);
    lower_parameters(lx, node_field(n, F_parameters));
    set_type(lx, id, rust_lower_type(lx, node_field(n, F_return_type)));
    lower_body(lx, node_field(n, F_body));
    builder_leave(lx->out);
    return emit_decl(lx, id);
}
