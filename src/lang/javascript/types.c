/* types.c: TypeScript's written types. Computed ones are lowered as the types that they are made
 * from, since only the members that a value may have matter here. */
#include "lang/javascript/javascript.h"

bool js_keyword_type(lowering *lx, slice name, op_id *out)
{
    static const word_pair primitives[] = {
        {"string", "String"}, {"number", "Number"}, {"boolean", "Boolean"}, {"true", "Boolean"},
        {"false", "Boolean"}, {"bigint", "Number"}, {"symbol", "Symbol"},   {0},
    };
    *out = 0;
    if (!name.len || name.ptr[0] < 'a')
        return slice_is(name, "Object");
    const char *class = translate_word(primitives, name);
    if (class)
        return (*out = emit_builtin(lx, class));
    if (slice_among(name, "void undefined null never"))
        return (*out = emit_const(lx, LITERAL_NULL, (slice){0}, offset_of(lx, name)));
    return slice_among(name, "any unknown object const");
}

static op_id value_of(lowering *lx, op_id type)
{
    return emit(lx, OP_CAST, 0, op_at(lx, type)->at, 0, type);
}

static op_id type_of(lowering *lx, op_id value)
{
    return value ? emit_on(lx, OP_TYPEOF, 0, value, 0) : 0;
}

op_id js_apply(lowering *lx, slice name, op_id generic, list_id arguments)
{
    if (!generic || !arguments)
        return generic;
    op_id first = list_nth(lx, arguments, 0);
    if (slice_is(name, "ReturnType") || slice_is(name, "InstanceType"))
        return type_of(lx, hidden(lx, emit_call(lx, value_of(lx, first), 0, CALL_PLAIN)));
    if (slice_is(name, "Awaited"))
        return type_of(lx, js_awaited(lx, value_of(lx, first)));

    /* React's types are seldom indexed and type most components, so `FC<P>` is read as `(P) =>
     * ?`. */
    if (slice_starts_with(name, "React."))
        name = slice_cut(name, strlen("React."), name.len);
    if (slice_among(name, "FC FunctionComponent ComponentType"))
        return emit_on(lx, OP_SIGNATURE, 0, 0, LIST(lx, first));
    if (slice_is(name, "PropsWithChildren"))
        return emit_on(lx, OP_UNION, 0, 0, LIST(lx, first, generic));
    return emit_on(lx, OP_APPLY, 0, generic, arguments);
}

op_id js_lookup_type(lowering *lx, op_id type, op_id key)
{
    return type_of(lx, emit_on(lx, OP_INDEX, 0, value_of(lx, type), key));
}

op_id js_with_type_arguments(lowering *lx, op_id generic, const node *owner)
{
    return emit_apply(lx, generic, lower_each(lx, node_field(owner, F_type_arguments), js_type));
}

void js_type_parameters(lowering *lx, const node *owner, const js_doc *doc)
{
    js_doc_type_parameters(lx, doc);
    each_named(parameter, node_field(owner, F_type_parameters)) {
        decl_id id =
            declare(lx, DECL_TYPE_PARAM, node_field(parameter, F_name), parameter, DECL_HOISTED);
        op_id bound = js_type(lx, node_field(parameter, F_constraint));
        set_bases(lx, id, bound ? LIST(lx, bound) : 0);
        set_type(lx, id, js_type(lx, node_field(parameter, F_value)));
    }
}

static void push_alternatives(lowering *lx, const node *n)
{
    each_named(child, n) {
        if (node_is(child, N_union_type, N_intersection_type))
            push_alternatives(lx, child);
        else
            list_add(lx, js_type(lx, child));
    }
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

static op_id lower_signature(lowering *lx, const node *n)
{
    uint32_t mark = list_open(lx);
    each_named(parameter, node_field(n, F_parameters)) {
        op_id type = js_type(lx, parameter);
        if (node_kind(node_field(parameter, F_pattern)) != N_this)
            list_add(lx, type);
    }
    list_id parameters = list_close(lx, mark);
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

static op_id lower_lookup(lowering *lx, const node *n)
{
    const node *object = node_first_named(n), *key = node_next_named(object);
    op_id type = js_type(lx, object);
    if (type && node_is(key, N_literal_type, N_union_type))
        js_quote_keys(lx, value_of(lx, type), key);
    if (node_kind(key) == N_literal_type)
        return js_lookup_type(lx, type, js_expression(lx, node_first(key)));
    js_type(lx, key);
    return js_lookup_type(lx, type, 0);
}

static op_id lower_conditional(lowering *lx, const node *n)
{
    js_type(lx, node_field(n, F_left));
    js_type(lx, node_field(n, F_right));
    op_id first = js_type(lx, node_field(n, F_consequence));
    op_id second = js_type(lx, node_field(n, F_alternative));
    return emit_on(lx, OP_UNION, UNION_OUTCOMES, 0, LIST(lx, first, second));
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
        if (list_nth(lx, arguments, 0) && slice_among(text_of(lx, name), "Pick Omit"))
            js_quote_keys(lx, value_of(lx, list_nth(lx, arguments, 0)),
                          node_last_named(node_field(n, F_type_arguments)));
        return js_apply(lx, text_of(lx, name), type, arguments);
    }
    case N_array_type:
        return emit_generic(lx, "Array", lower_children(lx, n, js_type));
    case N_tuple_type:
        return emit(lx, OP_TUPLE, 0, n->start, 0, lower_each(lx, n, js_type));
    case N_union_type:
    case N_intersection_type: {
        uint32_t mark = list_open(lx);
        push_alternatives(lx, n);
        return emit_if_several(lx, OP_UNION, list_close(lx, mark));
    }
    case N_function_type:
    case N_constructor_type:
        return lower_signature(lx, n);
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
        return lower_lookup(lx, n);
    case N_conditional_type:
        return lower_conditional(lx, n);
    case N_index_type_query:
    case N_template_literal_type:
        lower_children(lx, n, js_type);
        return emit_builtin(lx, "String");
    case N_type_predicate:
        return emit_generic(lx, JS_PREDICATE, lower_children(lx, n, js_type));
    case N_infer_type:
        return 0;
    default:
        return lower_children(lx, n, js_type);
    }
}
