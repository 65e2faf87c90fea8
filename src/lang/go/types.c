/* types.c: Go's type expressions and type declarations. */
#include "lang/go/lowering.h"

const node *go_bare_type(const node *type)
{
    while (node_is(type, N_pointer_type, N_parenthesized_type))
        type = node_first_named(type);
    return type;
}

/* Lists a type for each parameter, so `a, b T` gives two. */
static list_id lower_parameter_types(lowering *lx, const node *list)
{
    uint32_t mark = list_open(lx);
    each_named(group, list) {
        op_id type = go_lower_type(lx, node_field(group, F_type));
        const node *name = node_field(group, F_name);
        do
            list_add(lx, type);
        while ((name = node_next_in_field(name)));
    }
    return list_close(lx, mark);
}

op_id go_lower_result_type(lowering *lx, const node *result)
{
    if (node_kind(result) != N_parameter_list)
        return go_lower_type(lx, result);
    return emit_if_several(lx, OP_TUPLE, lower_parameter_types(lx, result));
}

/* Whether it is `func(yield func(...) bool)`, the form of function that `range` accepts. */
static bool is_iterator(const lowering *lx, const node *function)
{
    const node *parameter = node_first_named(node_field(function, F_parameters));
    const node *yield = node_field(parameter, F_type);
    return node_kind(yield) == N_function_type && !node_next_named(parameter) &&
           !node_field(function, F_result) && text_is(lx, node_field(yield, F_result), "bool");
}

static op_id lower_function_type(lowering *lx, const node *n)
{
    list_id parameters = lower_parameter_types(lx, node_field(n, F_parameters));
    if (is_iterator(lx, n)) {
        list_id yielded = op_at(lx, list_nth(lx, parameters, 0))->b;
        return emit_on(lx, OP_APPLY, 0, emit_builtin(lx, "_iterator"), yielded);
    }
    op_id result = go_lower_result_type(lx, node_field(n, F_result));
    return emit(lx, OP_SIGNATURE, 0, n->start, result, parameters);
}

static op_id lower_map_type(lowering *lx, const node *n)
{
    op_id key = go_lower_type(lx, node_field(n, F_key));
    op_id value = go_lower_type(lx, node_field(n, F_value));
    return emit_apply(lx, emit_builtin(lx, "_map"), LIST(lx, key, value));
}

/* The last name in `*pkg.T[A]`, which names the field that embeds that type. */
static const node *embedded_name(const node *type)
{
    type = go_bare_type(type);
    if (node_kind(type) == N_generic_type)
        type = node_field(type, F_type);
    return node_kind(type) == N_qualified_type ? node_field(type, F_name) : type;
}

static void declare_field(lowering *lx, const node *name, const node *whole, op_id type)
{
    if (!name || go_is_blank(lx, name))
        return;
    decl_id id = declare(lx, DECL_FIELD, name, whole, go_visibility(lx, name));
    describe(lx, set_type(lx, id, type), NULL);
}

/* These two declare the members of the current type, and add its bases to the open list. */

static void lower_fields(lowering *lx, const node *list)
{
    each_named(field, list) {
        const node *written = node_field(field, F_type);
        op_id type = go_lower_type(lx, written);
        each_field(name, field, F_name)
            declare_field(lx, name, field, type);

        /* A tag may limit the field's values, or give its default. It is a constant that nothing
         * uses. */
        const node *tag = node_last_named(field);
        if (tag != written &&
            word_fits(text_of(lx, tag), "*binding:* *validate:* *default:* *Default:*"))
            emit_const(lx, LITERAL_STRING, text_of(lx, tag), tag->start);
        if (type && !node_field(field, F_name)) {
            declare_field(lx, embedded_name(written), field, type);
            list_add(lx, with_role(lx, type, ROLE_EXTENDS));
        }
    }
}

static void lower_interface_elements(lowering *lx, const node *interface)
{
    each_named(element, interface) {
        const node *name = node_field(element, F_name);
        if (element->kind == N_method_elem)
            go_lower_callable(
                lx,
                declare(lx, DECL_METHOD, name, element, go_visibility(lx, name) | DECL_ABSTRACT),
                element);
        else if (element->kind == N_type_elem)
            list_add(lx, with_role(lx, go_lower_type(lx, element), ROLE_EXTENDS));
    }
}

/* Declares a new type with the structure of `type`. `spec` is NULL if it has no name. */
static decl_id define_type(lowering *lx, const node *spec, const node *whole, const node *type)
{
    const node *name = node_field(spec, F_name),
               *fields = node_child(type, N_field_declaration_list);
    bool is_interface = node_kind(type) == N_interface_type;
    decl_kind kind = is_interface ? DECL_INTERFACE : fields ? DECL_STRUCT : DECL_CLASS;
    decl_flags flags = go_visibility(lx, name) | (is_interface ? DECL_STRUCTURAL : 0);
    decl_id id = declare(lx, kind, name, whole, flags);
    describe(lx, id, is_interface ? node_child(type, T_OPEN_BRACE) : fields);

    builder_enter(lx->out, id);
    go_lower_type_parameters(lx, node_field(spec, F_type_parameters));
    uint32_t mark = list_open(lx);
    if (is_interface)
        lower_interface_elements(lx, type);
    else if (fields)
        lower_fields(lx, fields);
    else
        list_add(lx, go_lower_type(lx, type));
    set_bases(lx, id, list_close(lx, mark));
    builder_leave(lx->out);
    return id;
}

static op_id lower_unnamed_type(lowering *lx, const node *n, const node *members)
{
    if (!node_first_named(members))
        return emit_builtin(lx, "any");
    return emit_decl(lx, define_type(lx, NULL, n, n));
}

op_id go_lower_type(lowering *lx, const node *n)
{
    n = go_bare_type(n);
    switch (node_kind(n)) {
    case N_type_identifier:
        return emit_name(lx, n, ROLE_TYPE);
    case N_qualified_type:
        return emit_member(lx, emit_name(lx, node_field(n, F_package), ROLE_QUALIFIER),
                           node_field(n, F_name), ROLE_TYPE);
    case N_generic_type: {
        op_id generic = go_lower_type(lx, node_field(n, F_type));
        list_id arguments = lower_each(lx, node_field(n, F_type_arguments), go_lower_type);
        return emit_on(lx, OP_APPLY, 0, generic, arguments);
    }
    case N_array_type:
    case N_slice_type:
    case N_implicit_length_array_type:
        go_lower_expression(lx, node_field(n, F_length));
        return emit_generic(lx, GO_SLICE, go_lower_type(lx, node_field(n, F_element)));
    case N_map_type:
        return lower_map_type(lx, n);
    case N_channel_type:
        return emit_generic(lx, "_channel", go_lower_type(lx, node_field(n, F_value)));
    case N_function_type:
        return lower_function_type(lx, n);
    case N_struct_type:
        return lower_unnamed_type(lx, n, node_child(n, N_field_declaration_list));
    case N_interface_type:
        return lower_unnamed_type(lx, n, n);
    case N_negated_type:
    case N_type_elem:
    case N_type_constraint:
        return emit_if_several(lx, OP_UNION, lower_each(lx, n, go_lower_type));
    default:
        return 0;
    }
}

/* All parameters are declared first, since a constraint may name a later one: `[S ~[]E, E any]`. */
void go_lower_type_parameters(lowering *lx, const node *list)
{
    decl_id next = 0;
    each_named(group, list) {
        each_field(name, group, F_name) {
            decl_id id = declare(lx, DECL_TYPE_PARAM, name, group, 0);
            next = next ? next : id;
        }
    }
    each_named(group, list) {
        list_id bounds = LIST(lx, go_lower_type(lx, node_field(group, F_type)));
        each_field(name, group, F_name)
            set_bases(lx, next++, bounds);
    }
}

static void lower_type_spec(lowering *lx, const node *spec, const node *whole, void *context)
{
    (void)context;
    const node *name = node_field(spec, F_name), *type = node_field(spec, F_type);
    if (spec->kind != N_type_alias) {
        define_type(lx, spec, whole, go_bare_type(type));
        return;
    }
    decl_id id = declare(lx, DECL_ALIAS, name, whole, go_visibility(lx, name));
    describe(lx, id, NULL);
    builder_enter(lx->out, id);
    go_lower_type_parameters(lx, node_field(spec, F_type_parameters));
    set_type(lx, id, go_lower_type(lx, type));
    builder_leave(lx->out);
}

void go_lower_type_declaration(lowering *lx, const node *n)
{
    go_each_spec(lx, n, lower_type_spec, NULL);
}
