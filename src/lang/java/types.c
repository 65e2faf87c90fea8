/* types.c: lowers written types and type parameters. */
#include "lang/java/java.h"

op_id java_generic(lowering *lx, const char *builtin, op_id argument)
{
    op_id generic = shared_builtin(lx, slice_of(builtin));
    return emit_apply(lx, generic, LIST(lx, argument));
}

op_id java_array_of(lowering *lx, op_id element, const node *dimensions)
{
    each_child(part, dimensions)
        if (part->kind == T_BRACKET)
            element = java_generic(lx, JAVA_ARRAY, element);
    return element;
}

op_id java_apply(lowering *lx, op_id generic, const node *arguments)
{
    return emit_apply(lx, generic, lower_each(lx, arguments, java_type));
}

static op_id lower_qualified(lowering *lx, const node *n)
{
    const node *scope = node_first_named(n),
               *name = node_next_named(scope) ? node_last_named(n) : NULL;
    op_id qualifier = with_role(lx, java_type(lx, scope), ROLE_QUALIFIER);
    return emit_member(lx, qualifier, name, ROLE_TYPE);
}

/* The type that follows any annotations. `? extends T` and `? super T` are both lowered as T. */
static op_id lower_last_type(lowering *lx, const node *n)
{
    op_id type = 0;
    each_named(part, n)
        if (node_is(part, N_annotation, N_marker_annotation))
            java_annotation(lx, part);
        else
            type = java_type(lx, part);
    return type;
}

op_id java_type(lowering *lx, const node *n)
{
    if (node_is(n, N_type_identifier, N_scoped_type_identifier) && lombok_infers_type(lx, n))
        return 0;
    switch (node_kind(n)) {
    case N_type_identifier:
    case N_identifier:
        return text_is(lx, n, "var") ? 0 : emit_name(lx, n, ROLE_TYPE);
    case N_scoped_type_identifier:
    case N_scoped_identifier:
    case N_field_access:
        return lower_qualified(lx, n);
    case N_generic_type:
        return java_apply(lx, java_type(lx, node_first_named(n)), node_child(n, N_type_arguments));
    case N_array_type:
        return java_array_of(lx, java_type(lx, node_field(n, F_element)),
                             node_field(n, F_dimensions));
    case N_void_type:
    case N_boolean_type:
    case N_integral_type:
    case N_floating_point_type:
        return shared_builtin(lx, text_of(lx, n));
    default:
        return lower_last_type(lx, n);
    }
}

void java_type_parameters(lowering *lx, const node *parameters)
{
    each_named(parameter, parameters) {
        /* Hoisted, because a bound may name a later parameter. */
        const node *name = node_child(parameter, N_type_identifier);
        decl_id id = declare(lx, DECL_TYPE_PARAM, name, parameter, DECL_HOISTED);
        set_bases(lx, id, lower_each(lx, node_child(parameter, N_type_bound), java_type));
    }
}
