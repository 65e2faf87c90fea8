/* types.c: TypeScript's written types. Computed ones come down to the types that they are made
 * from, since only the members that a value may have matter here. */
#include "lang/javascript/javascript.h"

bool js_keyword_type(lowering *lx, slice name, op_id *out)
{
    static const struct {
        const char *keyword, *class;
    } primitives[] = {
        {"string", "String"}, {"number", "Number"}, {"boolean", "Boolean"}, {"true", "Boolean"},
        {"false", "Boolean"}, {"bigint", "Number"}, {"symbol", "Symbol"},
    };
    *out = 0;
    if (!name.len || name.ptr[0] < 'a')
        return slice_is(name, "Object");
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (slice_is(name, primitives[i].keyword))
            return (*out = emit_builtin(lx, primitives[i].class));
    if (slice_among(name, "void undefined null never"))
        return (*out = emit_const(lx, LITERAL_NULL, (slice){0}, js_offset_of(lx, name)));
    return slice_among(name, "any unknown object const");
}

static op_id builtin_of(lowering *lx, const char *name, op_id argument)
{
    op_id generic = emit_builtin(lx, name);
    return emit_on(lx, OP_APPLY, 0, generic, list_of(lx, &argument, 1));
}

op_id js_array_of(lowering *lx, op_id element)
{
    return builtin_of(lx, "Array", element);
}

op_id js_predicate_of(lowering *lx, op_id proven)
{
    return builtin_of(lx, "$Predicate", proven);
}

op_id js_proven_by(lowering *lx, op_id outcome)
{
    return emit_on(lx, OP_TYPEOF, 0, emit_via(lx, outcome, "$proven", VIA_MEMBER), 0);
}

static op_id value_of(lowering *lx, op_id type)
{
    return emit(lx, OP_CAST, 0, builder_op(lx->out, type)->at, 0, type);
}

static op_id type_of(lowering *lx, op_id value)
{
    return value ? emit_on(lx, OP_TYPEOF, 0, value, 0) : 0;
}

op_id js_apply(lowering *lx, slice name, op_id generic, list_id arguments)
{
    if (!generic || !arguments)
        return generic;
    op_id first = builder_list(lx->out, arguments).items[0];
    if (slice_is(name, "ReturnType") || slice_is(name, "InstanceType"))
        return type_of(lx, hidden(lx, emit_call(lx, value_of(lx, first), 0, CALL_PLAIN)));
    if (slice_is(name, "Awaited"))
        return type_of(lx, js_awaited(lx, value_of(lx, first)));

    /* React's types are seldom installed where we read, and components are mostly typed by them. */
    if (slice_starts_with(name, "React."))
        name = slice_cut(name, strlen("React."), name.len);
    if (slice_among(name, "FC FunctionComponent ComponentType"))
        return emit_on(lx, OP_SIGNATURE, 0, 0, list_of(lx, &first, 1));
    if (slice_is(name, "PropsWithChildren"))
        return emit_on(lx, OP_UNION, 0, 0, LIST(lx, first, generic));
    return emit_on(lx, OP_APPLY, 0, generic, arguments);
}

op_id js_lookup_type(lowering *lx, op_id type, op_id key)
{
    return type_of(lx, emit_on(lx, OP_INDEX, 0, value_of(lx, type), key));
}

op_id js_close_union(lowering *lx, uint32_t mark)
{
    list_id id = builder_list_close(lx->out, mark);
    op_list types = builder_list(lx->out, id);
    if (types.len < 2)
        return types.len ? types.items[0] : 0;
    return emit_on(lx, OP_UNION, 0, 0, id);
}

op_id js_with_type_arguments(lowering *lx, op_id generic, const node *owner)
{
    list_id arguments = lower_each(lx, node_field(owner, F_type_arguments), js_type);
    return arguments ? emit_on(lx, OP_APPLY, 0, generic, arguments) : generic;
}

void js_type_parameters(lowering *lx, const node *owner, const js_doc *doc)
{
    js_doc_type_parameters(lx, doc);
    each_named(parameter, node_field(owner, F_type_parameters)) {
        decl_id id =
            declare(lx, DECL_TYPE_PARAM, node_field(parameter, F_name), parameter, DECL_HOISTED);
        op_id bound = js_type(lx, node_field(parameter, F_constraint));
        if (bound)
            builder_detail(lx->out, id)->bases = list_of(lx, &bound, 1);
        set_type(lx, id, js_type(lx, node_field(parameter, F_value)));
    }
}

static void push_alternatives(lowering *lx, const node *n)
{
    if (n->kind != N_union_type && n->kind != N_intersection_type) {
        builder_list_push(lx->out, js_type(lx, n));
        return;
    }
    each_named(child, n)
        push_alternatives(lx, child);
}

static op_id qualified_type(lowering *lx, const node *n, name_role role)
{
    const node *owner = node_first_named(n);
    if (!owner)
        return emit_name(lx, n, role);
    if (n->kind == N_call_expression)
        return js_loaded_module(lx, n);
    op_id qualifier = qualified_type(lx, owner, ROLE_QUALIFIER);
    return emit_member(lx, qualifier, node_next_named(owner), role);
}

static op_id signature(lowering *lx, const node *n)
{
    uint32_t mark = builder_list_mark(lx->out);
    each_named(parameter, node_field(n, F_parameters)) {
        op_id type = js_type(lx, parameter);
        if (node_kind(node_field(parameter, F_pattern)) != N_this)
            builder_list_push(lx->out, type);
    }
    list_id parameters = builder_list_close(lx->out, mark);
    op_id result = js_type(lx, node_field(n, n->kind == N_function_type ? F_return_type : F_type));
    return emit(lx, OP_SIGNATURE, 0, n->start, result, parameters);
}

static op_id literal_type(lowering *lx, const node *literal)
{
    op_id type;
    if (node_kind(literal) == N_string)
        return emit_builtin(lx, "String");
    return js_keyword_type(lx, text_of(lx, literal), &type) ? type : emit_builtin(lx, "Number");
}

static op_id lookup(lowering *lx, const node *n)
{
    const node *object = node_first_named(n), *key = node_next_named(object);
    op_id type = js_type(lx, object);
    if (node_kind(key) == N_literal_type)
        return js_lookup_type(lx, type, js_expression(lx, node_first(key)));
    js_type(lx, key);
    return js_lookup_type(lx, type, 0);
}

static op_id conditional(lowering *lx, const node *n)
{
    js_type(lx, node_field(n, F_left));
    js_type(lx, node_field(n, F_right));
    uint32_t mark = builder_list_mark(lx->out);
    builder_list_push(lx->out, js_type(lx, node_field(n, F_consequence)));
    builder_list_push(lx->out, js_type(lx, node_field(n, F_alternative)));
    return js_close_union(lx, mark);
}

/* The type of the last child. Most nodes that come here only wrap one. */
static op_id inner_type(lowering *lx, const node *n)
{
    op_id type = 0;
    each_named(child, n)
        type = js_type(lx, child);
    return type;
}

op_id js_type(lowering *lx, const node *n)
{
    op_id type;
    switch (node_kind(n)) {
    case N_type_identifier:
    case N_predefined_type:
        return js_keyword_type(lx, text_of(lx, n), &type) ? type : emit_name(lx, n, ROLE_TYPE);
    case N_nested_type_identifier:
    case N_member_expression:
    case N_call_expression:
        return qualified_type(lx, n, ROLE_TYPE);
    case N_generic_type: {
        const node *name = node_field(n, F_name);
        type = js_type(lx, name);
        list_id arguments = lower_each(lx, node_field(n, F_type_arguments), js_type);
        return js_apply(lx, text_of(lx, name), type, arguments);
    }
    case N_array_type:
        return js_array_of(lx, inner_type(lx, n));
    case N_tuple_type:
        return emit(lx, OP_TUPLE, 0, n->start, 0, lower_each(lx, n, js_type));
    case N_union_type:
    case N_intersection_type: {
        uint32_t mark = builder_list_mark(lx->out);
        push_alternatives(lx, n);
        return js_close_union(lx, mark);
    }
    case N_function_type:
    case N_constructor_type:
        return signature(lx, n);
    case N_required_parameter:
    case N_optional_parameter:
        return js_type(lx, node_field(n, F_type));
    case N_object_type: {
        js_site site = {.spec = spec_of(lx, DECL_INTERFACE, NULL, n, DECL_HIDDEN)};
        return emit_decl(lx, js_interface(lx, &site, NULL, n));
    }
    case N_this_type:
        return emit_receiver(lx, OP_SELF, n, ROLE_TYPE);
    case N_type_query:
        return type_of(lx, js_expression(lx, node_first_named(n)));
    case N_literal_type:
        return literal_type(lx, node_first(n));
    case N_lookup_type:
        return lookup(lx, n);
    case N_conditional_type:
        return conditional(lx, n);
    case N_index_type_query:
    case N_template_literal_type:
        inner_type(lx, n);
        return emit_builtin(lx, "String");
    case N_type_predicate:
        return js_predicate_of(lx, inner_type(lx, n));
    case N_infer_type:
        return 0;
    default:
        return inner_type(lx, n);
    }
}
