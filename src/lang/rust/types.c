/* types.c: written types, generic parameters and their bounds. */
#include "lang/rust/rust.h"

/* A parameter keeps this many bounds. Further ones are lowered as references only. */
enum {
    MAX_BOUNDS = 16
};

static op_id lower_type_argument(lowering *lx, const node *n)
{
    if (n->kind != N_type_binding)
        return rust_lower_type(lx, n);
    op_id type = rust_lower_type(lx, node_field(n, F_type));
    return emit_on(lx, OP_ARGUMENT, ARGUMENT_KEYWORD, type, intern_node(lx, node_field(n, F_name)));
}

op_id rust_apply(lowering *lx, op_id generic, const node *arguments)
{
    uint32_t mark = list_open(lx);
    each_named(argument, arguments)
        if (argument->kind != N_lifetime)
            list_add(lx, lower_type_argument(lx, argument));
    list_id list = list_close(lx, mark);
    return generic ? emit_apply(lx, generic, list) : 0;
}

bool rust_has_hole(const lowering *lx, const node *type)
{
    for (const node *n = type; type && n < type + type->size; n++)
        if (n->kind == N_type_identifier && text_is(lx, n, "_"))
            return true;
    return false;
}

/* Adds each trait of `A + B + 'c` to the open list, except marker traits, which have no members. */
static void push_traits(lowering *lx, const node *sum, name_role role)
{
    each_named(part, sum) {
        if (part->kind == N_bounded_type) {
            push_traits(lx, part, role);
            continue;
        }
        op_id trait = with_role(lx, rust_lower_type(lx, part), role);
        if (trait && !slice_among(text_of(lx, part), "Send Sync Sized Unpin Copy"))
            list_add(lx, trait);
    }
}

static op_id lower_sum(lowering *lx, const node *n)
{
    uint32_t mark = list_open(lx);
    push_traits(lx, n, ROLE_TYPE);
    return emit_if_several(lx, OP_UNION, list_close(lx, mark));
}

static op_id lower_parameter_type(lowering *lx, const node *n)
{
    return rust_lower_type(lx, n->kind == N_parameter ? node_field(n, F_type) : n);
}

/* Lowers `fn(A) -> B` or `Fn(A) -> B`. */
static op_id lower_signature(lowering *lx, const node *n)
{
    if (rust_was_macro(lx, node_field(n, F_trait)))
        return 0;
    list_id parameters = lower_each(lx, node_field(n, F_parameters), lower_parameter_type);
    op_id result = rust_lower_type(lx, node_field(n, F_return_type));
    return emit(lx, OP_SIGNATURE, 0, n->start, result, parameters);
}

static op_id lower_tuple_type(lowering *lx, const node *n)
{
    const node *first = node_first_named(n), *after = node_next(first);
    if (after && after->is_last)
        return rust_lower_type(lx, first); /* Mere parentheses. */
    return emit(lx, OP_TUPLE, 0, n->start, 0, lower_each(lx, n, rust_lower_type));
}

op_id rust_lower_type(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_primitive_type:
        return hidden(lx, emit(lx, OP_BUILTIN, ROLE_TYPE, n->start, 0, intern_node(lx, n)));
    case N_reference_type:
    case N_higher_ranked_trait_bound:
        return rust_lower_type(lx, node_field(n, F_type));
    case N_pointer_type:
        return emit_generic(lx, "pointer", rust_lower_type(lx, node_field(n, F_type)));
    case N_abstract_type:
    case N_dynamic_type:
        return rust_lower_type(lx, node_field(n, F_trait));
    case N_array_type:
        rust_lower_expression(lx, node_field(n, F_length));
        return emit_generic(lx, "slice", rust_lower_type(lx, node_field(n, F_element)));
    case N_bounded_type:
    case N_trait_bounds:
        return lower_sum(lx, n);
    case N_function_type:
        return lower_signature(lx, n);
    case N_tuple_type:
        return lower_tuple_type(lx, n);
    case N_macro_invocation:
        rust_lower_invocation(lx, n);
        return 0;
    default:
        return rust_lower_path(lx, n, ROLE_TYPE);
    }
}

void rust_add_bounds(lowering *lx, decl_id id, const node *bounds, name_role role)
{
    if (!bounds)
        return;
    list_id earlier = detail_at(lx, id)->bases;
    if (list_items(lx, earlier).len >= MAX_BOUNDS) {
        rust_lower_type(lx, bounds);
        return;
    }
    uint32_t mark = list_open(lx);
    list_add_all(lx, earlier);
    push_traits(lx, bounds, role);
    set_bases(lx, id, list_close(lx, mark));
}

/* The parameter of the current item that has that name, else of the impl or trait around it. */
static decl_id parameter_named(lowering *lx, slice name)
{
    decl_id item = current_id(lx), outer = decl_at(lx, item)->parent;
    decl_id found = builder_find_member(lx->out, item, name);
    if (!found)
        found = builder_find_member(lx->out, outer, name);
    return decl_at(lx, found)->kind == DECL_TYPE_PARAM ? found : 0;
}

static void lower_predicate(lowering *lx, const node *predicate)
{
    const node *left = node_field(predicate, F_left), *bounds = node_field(predicate, F_bounds);
    rust_lower_type(lx, left);
    if (node_kind(left) == N_higher_ranked_trait_bound)
        left = node_field(left, F_type);
    decl_id bounded =
        node_kind(left) == N_type_identifier ? parameter_named(lx, text_of(lx, left)) : 0;
    if (bounded)
        rust_add_bounds(lx, bounded, bounds, ROLE_TYPE);
    else
        rust_lower_type(lx, bounds);
}

static void declare_type_parameters(lowering *lx, const node *list)
{
    each_named(n, list) {
        if (!node_is(n, N_type_parameter, N_const_parameter, N_associated_type))
            continue;
        /* An associated type is named only through `Self`, so `type Error: Error` is no cycle. */
        decl_flags flags = DECL_HOISTED | (n->kind == N_associated_type ? DECL_EXPORT_ONLY : 0);
        decl_id id = declare(lx, DECL_TYPE_PARAM, node_field(n, F_name), n, flags);
        rust_add_bounds(lx, id, node_field(n, F_bounds), ROLE_TYPE);
        set_type(lx, id, rust_lower_type(lx, node_field(n, F_default_type)));
    }
}

/* A trait's associated types are further parameters, which each impl or bound gives by name. */
void rust_lower_generics(lowering *lx, const node *item)
{
    declare_type_parameters(lx, node_field(item, F_type_parameters));
    if (item->kind == N_trait_item)
        declare_type_parameters(lx, node_field(item, F_body));
    each_named(predicate, node_child(item, N_where_clause))
        lower_predicate(lx, predicate);
}
