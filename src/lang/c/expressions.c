/* expressions.c: lowers expressions and initialiser lists. */
#include "lang/c/lowering.h"

enum {
    MAX_CONSTANT_NODES = 64
};

/* Literals. */

static op_id lower_number(lowering *lx, const node *n)
{
    slice text = text_of(lx, n);
    bool is_hex = slice_contains(text, "0x") || slice_contains(text, "0X");
    bool is_float = false, is_long = false, is_unsigned = false;
    for (size_t i = 0; i < text.len; i++) {
        int letter = text.ptr[i] | ' ';
        is_float |= letter == '.' || letter == (is_hex ? 'p' : 'e');
        is_long |= letter == 'l';
        is_unsigned |= letter == 'u';
    }
    op_id type = 0;
    if (is_float && (slice_ends_with(text, "f") || slice_ends_with(text, "F")))
        type = shared_builtin(lx, SLICE("float"));
    else if (!is_float && (is_long || is_unsigned))
        type = c_integer_type(lx, is_long ? "unsigned_long" : "unsigned_int", is_unsigned);
    return emit_typed_const(lx, is_float ? LITERAL_FLOAT : LITERAL_INT, text, n->start, type);
}

static op_id lower_string(lowering *lx, const node *n)
{
    c_state *state = state_of(lx);
    if (!state->string_type)
        state->string_type = emit_on(lx, OP_POINTER, 0, shared_builtin(lx, SLICE("char")), 0);
    slice content = n->kind == N_raw_string_literal
                        ? text_of(lx, node_child(n, N_raw_string_content))
                        : slice_cut(lx->text, node_span(node_first(n)).end, n->end - 1);
    return emit_typed_const(lx, LITERAL_STRING, content, n->start, state->string_type);
}

/* Adjacent strings, as in `"a" "b"`, are lowered as the first of them. */
static op_id lower_strings(lowering *lx, const node *n)
{
    each_named(part, n)
        if (part->kind != N_identifier)
            return lower_string(lx, part);
    return 0;
}

/* Initialisers. */

/* Whether an initialiser is made of literals alone. False for a large one, which is not
 * searched. */
static bool is_constant(const node *n)
{
    if (n->size > MAX_CONSTANT_NODES)
        return false;
    for (const node *end = n + n->size; n < end; n++)
        if (node_is(n, N_identifier, N_lambda_expression))
            return false;
    return true;
}

static op_id lower_designators(lowering *lx, op_id object, const node *pair)
{
    each_field(designator, pair, F_designator) {
        if (designator->kind == N_field_designator)
            object = emit_member(lx, object, node_first_named(designator), ROLE_WRITE);
        else if (designator->kind == N_field_identifier)
            object = emit_member(lx, object, designator, ROLE_WRITE);
        else
            object = emit(lx, OP_INDEX, 0, designator->start, object,
                          c_lower_expression(lx, designator));
    }
    return object;
}

op_id c_lower_initializer(lowering *lx, op_id object, const node *list)
{
    uint32_t mark = list_open(lx), count = 0;
    bool is_in_order = object != 0; /* Positions are unknown after a designator. */
    each_named(element, list) {
        bool is_pair = element->kind == N_initializer_pair;
        const node *value = is_pair ? node_field(element, F_value) : element;
        uint32_t nth = count++;
        is_in_order &= !is_pair;
        op_id target = is_pair ? lower_designators(lx, object, element) : 0;
        if (!value || is_constant(value))
            continue;
        if (is_in_order)
            target = emit_nth(lx, object, nth);
        op_id lowered = value->kind == N_initializer_list ? c_lower_initializer(lx, target, value)
                                                          : c_lower_expression(lx, value);
        if (target && value->kind != N_initializer_list)
            emit_assign(lx, target, lowered);
        list_add(lx, lowered);
    }
    list_id values = list_close(lx, mark);
    return values ? emit_mix(lx, list, MIX_OPAQUE, values) : 0;
}

/* `(struct point){1, 2}` fills fields, and `Point{1, 2}` is a call. */
static op_id lower_compound_literal(lowering *lx, const node *n)
{
    const node *written = node_field(n, F_type), *list = node_field(n, F_value);
    op_id type = c_lower_type(lx, written);
    if (!node_is(written, N_type_descriptor, N_primitive_type) &&
        !node_child(list, N_initializer_pair))
        return emit_call(lx, type, lower_each(lx, list, c_lower_expression), CALL_NEW);
    op_id object = emit(lx, OP_CAST, 0, n->start, 0, type);
    op_id value = c_lower_initializer(lx, object, list);
    return value ? emit(lx, OP_CAST, 0, n->start, value, type) : object;
}

/* Calls. */

static bool is_dereference(const node *n)
{
    return node_kind(n) == N_pointer_expression && node_kind(node_first(n)) == T_STAR;
}

static bool is_named_cast(const lowering *lx, const node *callee)
{
    return node_kind(callee) == N_template_function &&
           slice_among(text_of(lx, node_field(callee, F_name)),
                       "static_cast dynamic_cast const_cast reinterpret_cast");
}

/* `make_unique<T>(a)` and `rows.emplace_back(a)` pass their arguments to a constructor. */
static void imply_construction(lowering *lx, op_id call)
{
    op made = *op_at(lx, call), callee = *op_at(lx, made.a);
    op named = callee.kind == OP_APPLY ? *op_at(lx, callee.a) : callee;
    slice name =
        builder_string(lx->out, named.kind == OP_NAME || named.kind == OP_MEMBER ? named.b : 0);
    op_id type = 0;
    if (callee.kind == OP_APPLY && slice_among(name, "make_unique make_shared make_optional"))
        type = list_nth(lx, callee.b, 0);
    else if (named.kind == OP_MEMBER && slice_among(name, "emplace_back emplace_front emplace"))
        type = emit_on(lx, OP_TYPEOF, 0, call, 0);
    if (type)
        imply_call(lx, type, made.b, CALL_NEW, named.at);
}

static op_id lower_call(lowering *lx, const node *n)
{
    const node *callee = node_field(n, F_function), *arguments = node_field(n, F_arguments);
    bool is_cast = is_named_cast(lx, callee);
    if (is_cast || node_kind(callee) == N_primitive_type) {
        op_id type =
            c_lower_type(lx, is_cast ? node_first_named(node_field(callee, F_arguments)) : callee);
        return emit(lx, OP_CAST, 0, n->start, c_lower_expression(lx, arguments), type);
    }
    while (node_kind(callee) == N_parenthesized_expression)
        callee = node_first_named(callee);
    if (is_dereference(callee) && !state_of(lx)->is_cpp)
        callee = node_field(callee, F_argument);
    op_id function = node_kind(callee) == N_identifier ? c_lower_callee(lx, callee)
                                                       : c_lower_expression(lx, callee);
    state_of(lx)->open_calls++;
    list_id lowered = lower_each(lx, arguments, c_lower_expression);
    state_of(lx)->open_calls--;
    op_id call = emit_call(lx, function, lowered, CALL_PLAIN);
    if (state_of(lx)->is_cpp)
        imply_construction(lx, call);
    return call;
}

static op_id lower_new(lowering *lx, const node *n)
{
    const node *written = node_field(n, F_type), *arguments = node_field(n, F_arguments);
    const node *length = node_field(n, F_declarator);
    c_lower_expression(lx, node_field(n, F_placement));
    op_id type = c_lower_type(lx, written), object;
    if (length || node_is(written, N_primitive_type, N_sized_type_specifier)) {
        c_lower_expression(lx, length);
        object = emit(lx, OP_CAST, 0, n->start, c_lower_expression(lx, arguments), type);
    } else {
        object = emit_call(lx, type, lower_each(lx, arguments, c_lower_expression), CALL_NEW);
    }
    return emit_on(lx, OP_POINTER, 0, object, 0);
}

/* Operators. */

static const char *operator_name(lowering *lx, const node *sign)
{
    return arena_format(lx->pool, "operator%.*s", SLICE_ARGS(text_of(lx, sign)));
}

static op_id lower_field(lowering *lx, const node *n)
{
    op_id object = c_lower_expression(lx, node_field(n, F_argument));
    if (state_of(lx)->is_cpp && node_child(n, T_ARROW))
        object = emit_via(lx, object, "operator->", VIA_MEMBER_OR_SELF);
    return c_lower_member(lx, object, node_field(n, F_field), ROLE_READ);
}

static op_id lower_subscript(lowering *lx, const node *n)
{
    op_id object = c_lower_expression(lx, node_field(n, F_argument));
    const node *index = node_field(n, F_index);
    op_id key = c_lower_expression(lx, index ? index : node_field(n, F_indices));
    /* A constant index is dropped, since the resolver would take it for a field's position. */
    if (op_at(lx, key)->kind == OP_CONST)
        key = 0;
    return emit_on(lx, OP_INDEX, 0, object, key);
}

static op_id lower_pointer(lowering *lx, const node *n)
{
    op_id operand = c_lower_expression(lx, node_field(n, F_argument));
    if (is_dereference(n))
        return emit_via(lx, operand, "operator*", VIA_MEMBER_OR_SELF);
    return emit_on(lx, OP_POINTER, 0, operand, 0);
}

static op_id lower_operation(lowering *lx, const node *n)
{
    if (is_short_circuit(lx, n))
        return lower_short_circuit(lx, &c_control, n);
    list_id operands = lower_each(lx, n, c_lower_expression);
    const node *sign = node_field(n, F_operator);
    const char *method = state_of(lx)->is_cpp ? operator_name(lx, sign) : NULL;
    return as_written_test(
        lx, emit_operation(lx, mix_of_operator(lx, sign), n->start, operands, method), n);
}

static op_id lower_assignment(lowering *lx, const node *n)
{
    op_id value = c_lower_expression(lx, node_field(n, F_right));
    op_id target = c_lower_expression(lx, node_field(n, F_left));
    if (state_of(lx)->is_cpp)
        imply_member_call(lx, target, operator_name(lx, node_field(n, F_operator)));
    if (node_kind(node_field(n, F_operator)) == T_ASSIGN)
        return emit_assign(lx, target, value);
    return emit_compound_assignment(lx, target, MIX_ADD, value);
}

static op_id lower_update(lowering *lx, const node *n)
{
    op_id target = c_lower_expression(lx, node_field(n, F_argument));
    if (state_of(lx)->is_cpp)
        imply_member_call(lx, target, operator_name(lx, node_field(n, F_operator)));
    return op_has_role(op_at(lx, target)) ? emit_assign(lx, target, emit_copy(lx, target)) : target;
}

static op_id lower_cast(lowering *lx, const node *n)
{
    op_id type = c_lower_type(lx, node_field(n, F_type));
    return emit(lx, OP_CAST, 0, n->start, c_lower_expression(lx, node_field(n, F_value)), type);
}

/* `sizeof`, `alignof` and `offsetof` give a number that carries none of their operand's data. */
static op_id lower_size(lowering *lx, const node *n)
{
    const node *written = node_field(n, F_type);
    op_id type = c_lower_type(lx, written);
    if (written && written->size == 2)
        with_role(lx, type, ROLE_READ); /* In `sizeof(x)`, x may be a variable. */
    c_lower_expression(lx, node_field(n, F_value));
    if (n->kind == N_offsetof_expression)
        emit_member(lx, emit(lx, OP_CAST, 0, n->start, 0, type), node_field(n, F_member),
                    ROLE_READ);
    return emit(lx, OP_MIX, MIX_OPAQUE, n->start, shared_builtin(lx, SLICE("unsigned_long")), 0);
}

/* Unknown syntax has the value of its only child, or else a value made from all of them. */
static op_id lower_parts(lowering *lx, const node *n)
{
    const node *first = node_first_named(n);
    if (!node_next_named(first))
        return c_lower_expression(lx, first);
    list_id parts = lower_each(lx, n, c_lower_expression);
    return emit_mix(lx, n, MIX_OPAQUE, parts);
}

op_id c_lower_expression(lowering *lx, const node *n)
{
    if (!n)
        return 0;
    switch (n->kind) {
    case N_identifier:
        return emit_name(lx, n, ROLE_READ);
    case N_qualified_identifier:
    case N_template_function:
    case N_operator_name:
        return c_lower_name(lx, n, ROLE_READ);
    case N_this:
        return emit_on(lx, OP_POINTER, 0, emit_receiver(lx, OP_SELF, n, ROLE_READ), 0);
    case N_number_literal:
        /* The rewrite puts a 0 in the place of a macro's argument that is no expression. */
        return lx->text.ptr[n->start] == lx->prepared.ptr[n->start] ? lower_number(lx, n) : 0;
    case N_string_literal:
    case N_raw_string_literal:
        return lower_string(lx, n);
    case N_concatenated_string:
        return lower_strings(lx, n);
    case N_call_expression:
        return lower_call(lx, n);
    case N_new_expression:
        return lower_new(lx, n);
    case N_delete_expression:
        imply_member_call(lx, emit_via(lx, lower_parts(lx, n), "operator*", VIA_MEMBER_OR_SELF),
                          "~");
        return 0;
    case N_field_expression:
        return lower_field(lx, n);
    case N_subscript_expression:
        return lower_subscript(lx, n);
    case N_pointer_expression:
        return lower_pointer(lx, n);
    case N_unary_expression:
    case N_binary_expression:
        return lower_operation(lx, n);
    case N_assignment_expression:
        return lower_assignment(lx, n);
    case N_update_expression:
        return lower_update(lx, n);
    case N_conditional_expression:
        return lower_ternary(lx, &c_control, node_field(n, F_condition),
                             node_field(n, F_consequence), node_field(n, F_alternative));
    case N_condition_clause:
        c_lower_statement(lx, node_field(n, F_initializer));
        return c_lower_expression(lx, node_field(n, F_value));
    case N_comma_expression:
        c_lower_expression(lx, node_field(n, F_left));
        return c_lower_expression(lx, node_field(n, F_right));
    case N_cast_expression:
        return lower_cast(lx, n);
    case N_sizeof_expression:
    case N_alignof_expression:
    case N_offsetof_expression:
        return lower_size(lx, n);
    case N_compound_literal_expression:
        return lower_compound_literal(lx, n);
    case N_initializer_list:
        return c_lower_initializer(lx, 0, n);
    case N_lambda_expression:
        return c_lower_lambda(lx, n);
    case N_parameter_pack_expansion:
        return emit(lx, OP_ARGUMENT, ARGUMENT_SPREAD, n->start, lower_parts(lx, n), 0);
    case N_compound_statement:
        return c_lower_statement(lx, n);
    case N_type_descriptor:
    case N_type_identifier:
    case N_template_type:
        return c_lower_type(lx, n);
    default:
        return n->is_literal                ? lower_literal(lx, n)
               : c_lower_declaration(lx, n) ? 0
                                            : lower_parts(lx, n);
    }
}
