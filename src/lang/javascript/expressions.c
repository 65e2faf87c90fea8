/* expressions.c: values and calls. */
#include "lang/javascript/javascript.h"

const node *js_unwrap(const node *n)
{
    while (node_is(n, N_parenthesized_expression, N_non_null_expression, N_as_expression,
                   N_satisfies_expression, N_type_assertion))
        n = n->kind == N_type_assertion ? node_next_named(node_first_named(n))
                                        : node_first_named(n);
    return n;
}

bool js_is_path(const node *n)
{
    while (node_kind(n) == N_member_expression)
        n = node_first(n);
    return node_is(n, N_identifier, N_shorthand_property_identifier);
}

bool js_is_member(const lowering *lx, const node *n, const char *object, const char *property)
{
    return node_kind(n) == N_member_expression && text_is(lx, node_first(n), object) &&
           text_is(lx, node_field(n, F_property), property);
}

op_id js_name(lowering *lx, const node *name, name_role role)
{
    op_id id = emit_name(lx, name, role);
    const decl *scope = current_decl(lx);
    /* A plain name never means a member, not even in a field's initialiser. */
    if (id && (scope->kind == DECL_CLASS || scope->kind == DECL_EXTENSION))
        op_at(lx, id)->a = scope->parent;
    return id;
}

/* `this` or `super`. An arrow function has the receiver of the function around it. */
static op_id lower_receiver(lowering *lx, op_kind kind, const node *keyword)
{
    decl_id owner = js_state_of(lx)->receiver;
    if (!owner)
        return 0;
    if (decl_at(lx, owner)->kind == DECL_PARAM)
        return emit_local(lx, owner, ROLE_READ);
    op_id id = emit_receiver(lx, kind, keyword, ROLE_READ);
    op_at(lx, id)->a = owner;
    return id;
}

op_id js_this(lowering *lx, const node *keyword)
{
    return lower_receiver(lx, OP_SELF, keyword);
}

op_id js_element_of(lowering *lx, op_id iterable)
{
    op_id iterator = emit_via(lx, iterable, "[Symbol.iterator]", VIA_MEMBER_OR_SELF);
    return emit_via(lx, iterator, "$element", VIA_MEMBER);
}

op_id js_awaited(lowering *lx, op_id promise)
{
    return emit_via(lx, promise, "$awaited", VIA_MEMBER_OR_SELF);
}

static op_id array_element(lowering *lx, const node *n)
{
    op_id value = js_expression(lx, n);
    return n->kind == N_spread_element ? js_element_of(lx, value) : value;
}

static op_id awaited_element(lowering *lx, const node *n)
{
    return js_awaited(lx, js_expression(lx, n));
}

/* Whether `n` is an array literal with no spread or hole, so that each element's position is
 * known. */
static bool is_fixed_array(const node *n)
{
    if (node_kind(n) != N_array || !node_first_named(n) || node_child(n, N_spread_element))
        return false;
    bool after_element = false;
    each_child(part, n) {
        if (part->kind == T_COMMA && !after_element)
            return false;
        after_element = part->named;
    }
    return true;
}

op_id js_tuple(lowering *lx, const node *n)
{
    return is_fixed_array(n) ? emit(lx, OP_TUPLE, 0, n->start, 0, lower_each(lx, n, js_expression))
                             : js_expression(lx, n);
}

static op_id lower_member(lowering *lx, const node *n)
{
    if (js_is_member(lx, n, "module", "exports") && !js_find_in_scope(lx, SLICE("module")))
        return js_own_module(lx);
    op_id object = js_expression(lx, node_field(n, F_object));
    const node *property = node_field(n, F_property);
    if (text_is(lx, property, "prototype"))
        return emit_on(lx, OP_CAST, 0, object, object);
    if (text_is(lx, property, "constructor"))
        return emit_on(lx, OP_TYPEOF, 0, object, 0);
    return emit_member(lx, object, property, ROLE_READ);
}

const node *js_symbol_key(lowering *lx, const node *subscript, node *brackets)
{
    const node *index = node_field(subscript, F_index);
    if (node_kind(subscript) != N_subscript_expression || node_kind(index) != N_identifier)
        return NULL;
    decl_id id = js_find_in_scope(lx, text_of(lx, index));
    decl_flags flags = decl_at(lx, id)->flags;
    if (!id || flags & DECL_LOCAL ||
        !(flags & DECL_CONSTANT || decl_at(lx, id)->kind == DECL_IMPORT))
        return NULL;
    *brackets = (node){.start = index->start - 1, .end = subscript->end, .size = 1};
    return brackets;
}

void js_quote_keys(lowering *lx, op_id object, const node *keys)
{
    if (node_kind(keys) == N_string)
        emit_quoted_member(lx, object, unquoted(lx, keys));
    else if (node_is(keys, N_literal_type, N_union_type))
        each_named(key, keys)
            js_quote_keys(lx, object, key);
}

/* `a[key]()` and `this[key]` may name the member `[key]`. Elsewhere a key is likelier an index. */
static op_id lower_subscript(lowering *lx, const node *n, bool is_called)
{
    const node *owner = node_field(n, F_object);
    op_id object = js_expression(lx, owner), index = js_expression(lx, node_field(n, F_index));
    node brackets;
    if ((is_called || node_kind(owner) == N_this) && js_symbol_key(lx, n, &brackets))
        return emit_member(lx, object, &brackets, ROLE_READ);
    js_quote_keys(lx, object, node_field(n, F_index));
    return emit(lx, OP_INDEX, 0, n->start, object, index);
}

static list_id arguments_of(lowering *lx, const node *call)
{
    const node *arguments = node_field(call, F_arguments), *test = js_test_body(lx, call);
    if (node_kind(arguments) == N_template_string)
        return LIST(lx, js_expression(lx, arguments));
    uint32_t mark = list_open(lx);
    each_named(argument, arguments) {
        op_id value = argument == test ? js_test(lx, call, test) : js_expression(lx, argument);
        if (argument->kind == N_spread_element)
            value = emit(lx, OP_ARGUMENT, ARGUMENT_SPREAD, argument->start, value, 0);
        list_add(lx, value);
    }
    return list_close(lx, mark);
}

/* After `list.push(x)`, a local that started as `[]` is known to hold such values. */
static void grow_array(lowering *lx, const node *function, list_id elements)
{
    const node *list = node_field(function, F_object);
    if (node_kind(list) != N_identifier || !text_is(lx, node_field(function, F_property), "push") ||
        !js_has_usage(lx, text_of(lx, list), JS_STARTS_EMPTY))
        return;
    op_id added = emit_collection(lx, "Array", elements);
    op_id before = hidden(lx, js_name(lx, list, ROLE_READ));
    op_id after = emit_mix(lx, list, MIX_EITHER, LIST(lx, added, before));
    emit_assign(lx, hidden(lx, js_name(lx, list, ROLE_WRITE)), after);
}

static op_id lower_call(lowering *lx, const node *n)
{
    const node *function = node_field(n, n->kind == N_new_expression ? F_constructor : F_function);
    op_id module = js_loaded_module(lx, n);
    if (module)
        return node_kind(function) == N_import ? emit_collection(lx, "Promise", LIST(lx, module))
                                               : module;

    /* `Promise.all([a, b])` gives a tuple of the results, which library.txt cannot express. */
    const node *first = node_first_named(node_field(n, F_arguments));
    if (is_fixed_array(first) && js_is_member(lx, function, "Promise", "all") &&
        !js_find_in_scope(lx, SLICE("Promise"))) {
        op_id results = emit_on(lx, OP_TUPLE, 0, 0, lower_each(lx, first, awaited_element));
        return emit_collection(lx, "Promise", LIST(lx, results));
    }

    /* The TypeScript grammar reads `await f<T>()` as a call of `await f`. */
    bool is_awaited = node_kind(function) == N_await_expression;
    if (is_awaited)
        function = node_first_named(function);
    op_id callee = node_kind(function) == N_subscript_expression
                       ? lower_subscript(lx, function, true)
                       : js_expression(lx, function);
    const op *cast = op_at(lx, callee);
    if (cast->kind == OP_CAST && cast->a)
        callee = cast->a; /* `(f as T)()` still calls f. */
    callee = js_with_type_arguments(lx, callee, n);
    list_id arguments = arguments_of(lx, n);
    op_id result =
        emit_call(lx, callee, arguments, n->kind == N_new_expression ? CALL_NEW : CALL_PLAIN);
    grow_array(lx, function, arguments);
    return is_awaited ? js_awaited(lx, result) : result;
}

static op_id lower_template_string(lowering *lx, const node *n)
{
    if (!node_child(n, N_template_substitution))
        return emit_const(lx, LITERAL_STRING, unquoted(lx, n), n->start);
    uint32_t mark = list_open(lx);
    each_named(part, n)
        list_add(lx, part->kind == N_template_substitution
                         ? js_expression(lx, node_first_named(part))
                         : emit_const(lx, LITERAL_STRING, text_of(lx, part), part->start));
    list_id parts = list_close(lx, mark);
    for (uint32_t i = 0; i < list_items(lx, parts).len; i++)
        imply_member_call(lx, list_nth(lx, parts, i), "toString");
    return emit_mix(lx, n, MIX_TEXT, parts);
}

/* Arithmetic turns any operand into a number, so the result carries none of their text. */
static op_id lower_operation(lowering *lx, const node *n)
{
    if (is_short_circuit(lx, n))
        return lower_short_circuit(lx, &js_control, n);
    list_id operands = lower_each(lx, n, js_expression);
    mix_kind kind = mix_of_operator(lx, node_field(n, F_operator));
    if (kind == MIX_TEST || (kind == MIX_ADD && n->kind == N_binary_expression))
        return as_written_test(lx, emit_mix(lx, n, kind, operands), n);
    return emit_const(lx, js_operator(n) == T_TYPEOF ? LITERAL_STRING : LITERAL_INT, (slice){0},
                      n->start);
}

static op_id lower_regex(lowering *lx, const node *n)
{
    op_id pattern = emit_const(lx, LITERAL_STRING, text_of(lx, node_first_named(n)), n->start);
    op_id type = emit_builtin(lx, "RegExp");
    return emit(lx, OP_MIX, MIX_OPAQUE, n->start, type, LIST(lx, pattern));
}

static op_id lower_yield(lowering *lx, const node *n)
{
    op_id value = js_expression(lx, node_first_named(n));
    return emit_yield(lx, n, "Generator", node_child(n, T_STAR) ? js_element_of(lx, value) : value);
}

static op_id cast(lowering *lx, op_id value, op_id type, const node *n)
{
    return type ? emit(lx, OP_CAST, 0, n->start, value, type) : value;
}

static op_id lower_type_assertion(lowering *lx, const node *n)
{
    const node *first = node_first_named(n), *second = node_next_named(first);
    bool is_prefix = n->kind == N_type_assertion;
    if (!second) /* `as const` names no type. */
        return js_tuple(lx, first);
    op_id value = js_expression(lx, is_prefix ? second : first);
    op_id asserted = cast(lx, value, js_type(lx, is_prefix ? first : second), n);
    if (n->kind != N_satisfies_expression || asserted == value)
        return asserted;
    hidden(lx, asserted); /* `satisfies` checks the value against the type, and keeps its own. */
    return value;
}

static op_id lower_parenthesized(lowering *lx, const node *n)
{
    op_id value = js_expression(lx, node_first_named(n));
    js_doc doc = js_doc_before(lx, n->start);
    return cast(lx, value, js_doc_type_of(lx, &doc, TAG_TYPE), n);
}

/* The grammar reads `a + b!.c` as `(a + b)!.c`. The assertion is really of the last operand. */
static op_id lower_non_null(lowering *lx, const node *n)
{
    const node *operand = node_first_named(n);
    for (; node_is(operand, N_unary_expression, N_binary_expression);
         operand = node_last_named(operand))
        js_expression(lx, node_field(operand, F_left));
    return js_expression(lx, operand);
}

op_id js_expression(lowering *lx, const node *n)
{
    if (!n || n->is_literal)
        return n ? lower_literal(lx, n) : 0;
    switch (n->kind) {
    case N_identifier:
    case N_shorthand_property_identifier:
        return js_name(lx, n, ROLE_READ);
    case N_this:
        return js_this(lx, n);
    case N_super:
        return lower_receiver(lx, OP_SUPER, n);
    case N_member_expression:
        return lower_member(lx, n);
    case N_subscript_expression:
        return lower_subscript(lx, n, false);
    case N_call_expression:
    case N_new_expression:
        return lower_call(lx, n);
    case N_instantiation_expression:
        return js_with_type_arguments(lx, js_expression(lx, node_first_named(n)), n);
    case N_template_string:
        return lower_template_string(lx, n);
    case N_regex:
        return lower_regex(lx, n);
    case N_array:
        return emit_collection(lx, "Array", lower_each(lx, n, array_element));
    case N_object:
        return js_object_literal(lx, n);
    case N_arrow_function:
    case N_function_expression:
    case N_generator_function:
        return js_closure(lx, n, n);
    case N_class:
        return js_class_expression(lx, n);
    case N_assignment_expression:
    case N_augmented_assignment_expression:
        return js_assignment(lx, n);
    case N_update_expression:
        with_role(lx, js_expression(lx, node_field(n, F_argument)), ROLE_WRITE);
        return emit_const(lx, LITERAL_INT, (slice){0}, n->start);
    case N_binary_expression:
    case N_unary_expression:
        return lower_operation(lx, n);
    case N_ternary_expression:
        return lower_ternary(lx, &js_control, node_field(n, F_condition),
                             node_field(n, F_consequence), node_field(n, F_alternative));
    case N_await_expression:
        return js_awaited(lx, js_expression(lx, node_first_named(n)));
    case N_yield_expression:
        return lower_yield(lx, n);
    case N_as_expression:
    case N_satisfies_expression:
    case N_type_assertion:
        return lower_type_assertion(lx, n);
    case N_parenthesized_expression:
        return lower_parenthesized(lx, n);
    case N_non_null_expression:
        return lower_non_null(lx, n);
    case N_jsx_element:
    case N_jsx_self_closing_element:
        return js_element(lx, n);
    default:
        if (n->is_error) /* Broken code may hold statements anywhere. */
            return js_statements(lx, n);
        return js_declaration(lx, n, n, 0) ? 0 : lower_children(lx, n, js_expression);
    }
}
