/* expressions.c: Go's expressions. */
#include "lang/go/lowering.h"

/* Calls. */

/* The grammar cannot tell `F[T](x)` from `table[i](x)`, and gives either form for both. So the
 * names in them are read as values, which finds a type too. */
static op_id lower_value_or_type(lowering *lx, const node *n)
{
    if (node_kind(n) == N_type_elem)
        n = node_first_named(n);
    n = go_bare_type(n);
    if (node_kind(n) == N_type_identifier)
        return emit_name(lx, n, ROLE_READ);
    if (node_kind(n) != N_qualified_type)
        return go_lower_expression(lx, n);
    op_id object = emit_name(lx, node_field(n, F_package), ROLE_READ);
    return emit_member(lx, object, node_field(n, F_name), ROLE_READ);
}

static const decl *find_declared(lowering *lx, decl_place place, const op *name)
{
    return decl_at(lx, builder_find(lx->out, place, builder_string(lx->out, name->b)));
}

/* Methods have no type parameters, so only a plain name or an imported one may be generic. */
static bool may_be_generic(lowering *lx, op_id id)
{
    const op *o = op_at(lx, id);
    if (o->kind == OP_NAME)
        return !decl_holds_value(find_declared(lx, PLACE_BLOCK, o)) &&
               !decl_holds_value(find_declared(lx, PLACE_FUNCTION, o)) &&
               !decl_holds_value(find_declared(lx, PLACE_MODULE, o));
    const op *object = o->kind == OP_MEMBER ? op_at(lx, o->a) : NULL;
    return object && object->kind == OP_NAME &&
           find_declared(lx, PLACE_MODULE, object)->kind == DECL_IMPORT;
}

/* What is called in `callee[inside](...)`. */
static op_id subscript(lowering *lx, op_id callee, list_id inside)
{
    op_list items = list_items(lx, inside);
    if (items.len == 1 &&
        (op_at(lx, items.items[0])->kind == OP_CONST || !may_be_generic(lx, callee)))
        return emit_on(lx, OP_INDEX, 0, callee, items.items[0]);
    return emit_on(lx, OP_APPLY, 0, callee, inside);
}

static op_id apply(lowering *lx, op_id callee, const node *arguments)
{
    return arguments ? subscript(lx, callee, lower_each(lx, arguments, lower_value_or_type))
                     : callee;
}

static op_id lower_instantiation(lowering *lx, const node *n)
{
    const node *generic = node_field(n, F_type);
    op_id function = lower_value_or_type(lx, generic);
    uint32_t mark = list_open(lx);
    for (const node *each = node_next_named(generic); each; each = node_next_named(each))
        list_add(lx, lower_value_or_type(lx, each));
    return emit_on(lx, OP_APPLY, 0, function, list_close(lx, mark));
}

static op_id lower_callee(lowering *lx, const node *n)
{
    if (node_kind(n) != N_index_expression)
        return go_lower_expression(lx, n);
    op_id operand = go_lower_expression(lx, node_field(n, F_operand));
    return subscript(lx, operand, LIST(lx, go_lower_expression(lx, node_field(n, F_index))));
}

/* `make(T)` and `new(T)` are lowered as calls with a value of type T, which library.txt returns. A
 * function that shadows one of them still gets its argument. */
static list_id lower_arguments(lowering *lx, const node *list, bool starts_with_type)
{
    uint32_t mark = list_open(lx);
    each_named(argument, list) {
        op_id value = lower_value_or_type(lx, argument);
        list_add(lx, starts_with_type ? emit_on(lx, OP_CAST, 0, value, value) : value);
        starts_with_type = false;
    }
    return list_close(lx, mark);
}

static op_id lower_call(lowering *lx, const node *n)
{
    const node *function = node_field(n, F_function);
    slice name = node_kind(function) == N_identifier ? text_of(lx, function) : SLICE("");
    op_id callee = apply(lx, lower_callee(lx, function), node_field(n, F_type_arguments));
    list_id arguments = lower_arguments(lx, node_field(n, F_arguments),
                                        slice_is(name, "make") || slice_is(name, "new"));
    op_id call = emit_call(lx, callee, arguments, CALL_PLAIN);
    if (arguments && slice_is(name, "panic"))
        emit(lx, OP_THROW, 0, n->start, list_nth(lx, arguments, 0), 0);
    return call;
}

/* A conversion or a type assertion. */
static op_id lower_cast(lowering *lx, const node *n)
{
    const node *written = node_field(n, F_type);
    op_id value = go_lower_expression(lx, node_field(n, F_operand));
    if (n->kind == N_type_assertion_expression || node_kind(written) != N_generic_type)
        return emit(lx, OP_CAST, 0, n->start, value, go_lower_type(lx, written));

    op_id generic = lower_value_or_type(lx, node_field(written, F_type));
    op_id callee = apply(lx, generic, node_field(written, F_type_arguments));
    return emit_call(lx, callee, LIST(lx, value), CALL_PLAIN);
}

/* Composite literals. */

/* A composite literal that is being lowered. Inner ones may leave their type out: `[]T{{1},
 * {2}}`. */
typedef struct {
    const node *written; /* Its type, as far as this expression shows it; else NULL. */
    op_id object;        /* A value of its type, or 0 until one is needed. */
    op_id type;
} composite;

/* Whether an earlier declaration makes `type` the name of a map, slice or array. */
static bool names_collection(lowering *lx, const node *type)
{
    if (node_kind(type) != N_type_identifier)
        return false;
    decl_id id = builder_find(lx->out, PLACE_MODULE, text_of(lx, type));
    if (decl_at(lx, id)->kind != DECL_CLASS)
        return false;
    op_list bases = list_items(lx, detail_at(lx, id)->bases);
    const op *base = op_at(lx, bases.len ? bases.items[0] : 0);
    return base->kind == OP_APPLY && op_at(lx, base->a)->kind == OP_BUILTIN;
}

/* In `T{a: 1}` the key `a` is a field, unless the file shows that T is no struct. */
static bool keys_are_fields(lowering *lx, const node *type, const node *body)
{
    if (node_field(type, F_element) || node_kind(type) == N_map_type)
        return false;
    each_named(element, body)
        if (!element->is_error &&
            node_kind(node_first_named(node_field(element, F_key))) != N_identifier)
            return false;
    return !names_collection(lx, type);
}

static op_id object_of(lowering *lx, composite *literal)
{
    if (!literal->object)
        literal->object = emit(lx, OP_CAST, 0, node_start(literal->written), 0, literal->type);
    return literal->object;
}

static op_id lower_elements(lowering *lx, composite *literal, const node *body);

static op_id lower_element(lowering *lx, composite *outer, const node *element, bool is_key)
{
    const node *value =
        node_kind(element) == N_literal_element ? node_first_named(element) : element;
    if (node_kind(value) != N_literal_value)
        return go_lower_expression(lx, value);
    int field = node_kind(outer->written) != N_map_type ? F_element : is_key ? F_key : F_value;
    composite inner = {
        .written = go_bare_type(node_field(outer->written, field)),
        .object = emit_via(lx, object_of(lx, outer), is_key ? GO_KEY : GO_VALUE, VIA_MEMBER),
    };
    return lower_elements(lx, &inner, value);
}

static op_id lower_elements(lowering *lx, composite *literal, const node *body)
{
    bool has_fields = keys_are_fields(lx, literal->written, body);
    uint32_t mark = list_open(lx);
    each_named(element, body) {
        const node *key = element->kind == N_keyed_element ? node_field(element, F_key) : NULL;
        if (key && !has_fields)
            list_add(lx, lower_element(lx, literal, key, true));
        op_id value =
            lower_element(lx, literal, key ? node_field(element, F_value) : element, false);
        if (key && has_fields)
            emit_assign(lx, emit_member(lx, object_of(lx, literal), key, ROLE_WRITE), value);
        list_add(lx, value);
    }
    list_id parts = list_close(lx, mark);
    return emit(lx, OP_MIX, MIX_OPAQUE, node_start(body), literal->type, parts);
}

static op_id lower_composite(lowering *lx, const node *n)
{
    composite literal = {.written = node_field(n, F_type)};
    literal.type = go_lower_type(lx, literal.written);
    return lower_elements(lx, &literal, node_field(n, F_body));
}

/* Operators. */

/* A literal has no type of its own, so `2 * d` has the type of d. */
static op_id lower_operator(lowering *lx, const node *n)
{
    mix_kind kind = mix_of_operator(lx, node_field(n, F_operator));
    list_id list = lower_each(lx, n, go_lower_expression);
    op_list operands = list_items(lx, list);
    bool follows_literal =
        kind != MIX_TEST && operands.len == 2 && op_at(lx, operands.items[0])->kind == OP_CONST;
    op_id type = follows_literal ? go_type_of(lx, operands.items[1]) : 0;
    return as_written_test(lx, emit(lx, OP_MIX, kind, n->start, type, list), n);
}

static op_id lower_unary(lowering *lx, const node *n)
{
    const node *operand = node_field(n, F_operand);
    switch (node_kind(node_field(n, F_operator))) {
    case T_STAR:
    case T_AMPERSAND:
        return go_lower_expression(lx, operand);
    case T_ARROW:
        return emit_via(lx, go_lower_expression(lx, operand), GO_VALUE, VIA_MEMBER);
    default:
        return lower_operator(lx, n);
    }
}

static op_id lower_index(lowering *lx, const node *n)
{
    op_id object = go_lower_expression(lx, node_field(n, F_operand));
    return emit(lx, OP_INDEX, 0, n->start, object, go_lower_expression(lx, node_field(n, F_index)));
}

op_id go_lower_expression(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_identifier:
        return emit_name(lx, n, ROLE_READ);
    case N_selector_expression:
        return emit_member(lx, go_lower_expression(lx, node_field(n, F_operand)),
                           node_field(n, F_field), ROLE_READ);
    case N_call_expression:
        return lower_call(lx, n);
    case N_variadic_argument:
        return emit_on(lx, OP_ARGUMENT, ARGUMENT_SPREAD, lower_first(lx, n, go_lower_expression),
                       0);
    case N_type_instantiation_expression:
        return lower_instantiation(lx, n);
    case N_type_assertion_expression:
    case N_type_conversion_expression:
        return lower_cast(lx, n);
    case N_composite_literal:
        return lower_composite(lx, n);
    case N_func_literal:
        return emit_decl(lx, go_lower_closure(lx, n, NULL, n));
    case N_index_expression:
        return lower_index(lx, n);
    case N_parenthesized_expression:
    case N_slice_expression:
        return lower_first(lx, n, go_lower_expression);
    case N_unary_expression:
        return lower_unary(lx, n);
    case N_binary_expression:
        return lower_operator(lx, n);
    case N_OTHER:
        return go_lower_statements(lx, n);
    default:
        return n->is_literal ? lower_literal(lx, n) : go_lower_type(lx, n);
    }
}
