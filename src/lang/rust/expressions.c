/* expressions.c: literals, operators, calls and whatever else is evaluated without branching. */
#include "lang/rust/rust.h"

slice rust_string_content(const lowering *lx, const node *literal)
{
    slice text = text_of(lx, literal);
    const char *open = memchr(text.ptr, '"', text.len), *close = slice_find_last(text, '"');
    return open < close ? (slice){open + 1, close - open - 1} : SLICE("");
}

op_id rust_element_of(lowering *lx, op_id iterable)
{
    imply_member_call(lx, iterable, "next"); /* An iterator's `into_iter` is the library's. */
    op_id iterator = emit_via(lx, iterable, "into_iter", VIA_MEMBER_OR_SELF);
    return emit_via(lx, emit_via(lx, iterator, "next", VIA_MEMBER), "unwrap", VIA_MEMBER);
}

static op_id lower_string(lowering *lx, const node *n)
{
    bool is_bytes = slice_starts_with(text_of(lx, n), "b");
    op_id type = is_bytes ? emit_generic(lx, "slice", emit_builtin(lx, "u8")) : 0;
    return emit_typed_const(lx, LITERAL_STRING, rust_string_content(lx, n), n->start, type);
}

/* A suffix, as in `1u8` or `2f32`, gives the type. */
static op_id lower_number(lowering *lx, const node *n, literal_kind kind)
{
    slice text = text_of(lx, n);
    const char *suffixes = slice_starts_with(text, "0x") ? "iu" : "iuf";
    size_t digits = 0;
    while (digits < text.len && !strchr(suffixes, text.ptr[digits]))
        digits++;
    string_id suffix = builder_intern(lx->out, slice_cut(text, digits, text.len));
    op_id type = suffix ? hidden(lx, emit(lx, OP_BUILTIN, ROLE_TYPE, n->start, 0, suffix)) : 0;
    return emit_typed_const(lx, kind, slice_cut(text, 0, digits), n->start, type);
}

/* The operands of `n`, less its attributes and an array's length. */
static list_id lower_operands(lowering *lx, const node *n)
{
    uint32_t mark = list_open(lx);
    each_named(operand, n) {
        if (operand->kind == N_attribute_item)
            continue;
        op_id value = rust_lower_expression(lx, operand);
        if (operand->field != F_length)
            list_add(lx, value);
    }
    return list_close(lx, mark);
}

static op_id lower_collection(lowering *lx, const node *n, const char *builtin)
{
    return emit_collection(lx, builtin, lower_operands(lx, n));
}

static const word_pair operators[] = {
    {"+", "add"},
    {"-", "sub"},
    {"*", "mul"},
    {"/", "div"},
    {"%", "rem"},
    {"!", "not"},
    {"&", "bitand"},
    {"|", "bitor"},
    {"^", "bitxor"},
    {"<<", "shl"},
    {">>", "shr"},
    {"==", "eq"},
    {"!=", "ne eq"},
    {"<", "lt partial_cmp"},
    {">", "gt partial_cmp"},
    {"<=", "le partial_cmp"},
    {">=", "ge partial_cmp"},
    {0},
};

static op_id lower_operation(lowering *lx, const node *n, const node *sign)
{
    if (is_short_circuit(lx, n))
        return lower_short_circuit(lx, &rust_control, n);
    bool negates = n->kind == N_unary_expression && text_is(lx, sign, "-");
    const char *method = negates ? "neg" : translate_word(operators, text_of(lx, sign));

    /* `!` is bitwise too, so its result need not be a boolean. */
    mix_kind kind = n->kind == N_unary_expression ? MIX_ARITHMETIC : mix_of_operator(lx, sign);
    return as_written_test(lx, emit_operation(lx, kind, n->start, lower_operands(lx, n), method),
                           n);
}

/* References are erased, so `*x` on a plain name, which mostly undoes one, is just `x`. If that is
 * a smart pointer after all, member lookup goes through it anyway. */
static op_id lower_unary(lowering *lx, const node *n)
{
    const node *operand = node_first_named(n);
    if (node_kind(node_first(n)) != T_STAR)
        return lower_operation(lx, n, node_first(n));
    op_id value = rust_lower_expression(lx, operand);
    if (node_is(operand, N_identifier, N_self))
        return value;
    return emit_via(lx, value, "deref", VIA_MEMBER_OR_SELF);
}

static op_id lower_assignment(lowering *lx, const node *n)
{
    op_id value = rust_lower_expression(lx, node_field(n, F_right));
    op_id target = rust_lower_expression(lx, node_field(n, F_left));
    if (n->kind != N_compound_assignment_expr) {
        emit_assign(lx, target, value);
        return 0;
    }
    const node *sign = node_field(n, F_operator);
    const char *method =
        translate_word(operators, slice_cut(text_of(lx, sign), 0, text_of(lx, sign).len - 1));
    if (method)
        imply_member_call(lx, target, arena_format(lx->pool, "%s_assign", method));
    emit_compound_assignment(lx, target, mix_of_operator(lx, sign), value);
    return 0;
}

/* `None` says nothing of what an Option holds, so as a null it yields to any other branch. */
static op_id lower_name(lowering *lx, const node *n)
{
    op_id value = rust_lower_path(lx, n, ROLE_READ);
    return text_is(lx, n, "None") ? emit_const(lx, LITERAL_NULL, SLICE("None"), n->start) : value;
}

static op_id lower_field(lowering *lx, const node *n)
{
    const node *field = node_field(n, F_field);
    op_id object = rust_lower_expression(lx, node_field(n, F_value));
    if (node_kind(field) != N_integer_literal)
        return emit_member(lx, object, field, ROLE_READ);
    return emit_on(lx, OP_INDEX, 0, object, rust_lower_expression(lx, field));
}

static op_id lower_index(lowering *lx, const node *n)
{
    const node *first = node_first_named(n), *second = node_next_named(first);
    op_id object = rust_lower_expression(lx, first);
    op_id index = rust_lower_expression(lx, second);
    if (node_kind(second) == N_range_expression)
        return emit_via(lx, object, "__range", VIA_MEMBER_OR_SELF);

    /* The index is wrapped, since the resolver would take a bare constant for a field's
     * position. */
    if (op_at(lx, index)->kind == OP_CONST)
        index = emit_on(lx, OP_MIX, MIX_ARITHMETIC, 0, LIST(lx, index));
    return emit_on(lx, OP_INDEX, 0, object, index);
}

/* Whether the method may only turn one pinned view of a value into another. Pins that a macro made
 * are erased, so `x.project()` is `x` itself, unless its type declares that method. */
static bool may_only_repin(const lowering *lx, const node *function)
{
    return node_kind(function) == N_field_expression &&
           slice_among(text_of(lx, node_field(function, F_field)), "as_mut project project_ref");
}

static op_id lower_call(lowering *lx, const node *n)
{
    const node *function = node_field(n, F_function);
    if (rust_was_macro(lx, function))
        return rust_lower_invocation(lx, n);

    /* In `collect::<Vec<_>>()` the argument is the result, and the iterator fills its hole. */
    const node *generic = node_kind(function) == N_generic_function ? node_first(function) : NULL;
    bool collects = text_is(lx, node_field(generic, F_field), "collect");
    op_id callee = rust_lower_expression(lx, collects ? generic : function);
    list_id arguments = lower_operands(lx, node_field(n, F_arguments));
    op_id call = emit_call(lx, callee, arguments, CALL_PLAIN);
    if (!arguments && may_only_repin(lx, function)) {
        op method = *op_at(lx, callee);
        return emit_on(lx, OP_VIA, VIA_MEMBER_OR_SELF, method.a, method.b);
    }
    if (!collects)
        return call;
    const node *result = node_first_named(node_field(function, F_type_arguments));
    return emit_on(lx, OP_CAST, 0, call, rust_lower_type(lx, result));
}

static bool is_default_call(const lowering *lx, const node *n)
{
    return node_kind(n) == N_call_expression &&
           text_is(lx, node_field(n, F_function), "Default::default");
}

op_id rust_lower_expected(lowering *lx, const node *n, op_id type)
{
    if (!type || !is_default_call(lx, n))
        return rust_lower_expression(lx, n);
    const node *name = node_field(node_field(n, F_function), F_name);
    return emit_call(lx, emit_member(lx, type, name, ROLE_CALL), 0, CALL_PLAIN);
}

/* Lowers `n` where a value of the same type as `place` is expected. */
static op_id lower_for_place(lowering *lx, const node *n, op_id place)
{
    op_id type = is_default_call(lx, n) ? emit_on(lx, OP_TYPEOF, 0, place, 0) : 0;
    return rust_lower_expected(lx, n, type);
}

/* `shape` is an instance of the struct or variant, through which the name refers to its field. */
static op_id lower_initializer(lowering *lx, const node *n, op_id shape)
{
    if (n->kind == N_base_field_initializer)
        return emit_on(lx, OP_ARGUMENT, ARGUMENT_SPREAD_KEYWORDS,
                       lower_for_place(lx, node_first_named(n), shape), 0);
    if (!node_is(n, N_field_initializer, N_shorthand_field_initializer))
        return rust_lower_expression(lx, n);

    bool is_short = n->kind == N_shorthand_field_initializer;
    const node *name = is_short ? node_child(n, N_identifier) : node_field(n, F_field);
    op_id field = emit_member(lx, shape, name, ROLE_WRITE);
    op_id value = lower_for_place(lx, is_short ? name : node_field(n, F_value), field);
    return emit_on(lx, OP_ARGUMENT, ARGUMENT_KEYWORD, value, intern_node(lx, name));
}

static op_id lower_struct(lowering *lx, const node *n)
{
    op_id type = rust_lower_path(lx, node_field(n, F_name), ROLE_TYPE);
    op_id shape = emit(lx, OP_CAST, 0, n->start, 0, type);
    uint32_t mark = list_open(lx);
    each_named(initializer, node_field(n, F_body))
        list_add(lx, lower_initializer(lx, initializer, shape));
    return emit_on(lx, OP_CALL, CALL_NEW, type, list_close(lx, mark));
}

static op_id lower_cast(lowering *lx, const node *n)
{
    op_id value = rust_lower_expression(lx, node_field(n, F_value));
    op_id type = rust_lower_type(lx, node_field(n, F_type));
    return type ? emit(lx, OP_CAST, 0, n->start, value, type) : value;
}

static op_id lower_let_condition(lowering *lx, const node *n)
{
    op_id value = rust_lower_expression(lx, node_field(n, F_value));
    rust_bind(lx, node_field(n, F_pattern), value);
    slice pattern = text_of(lx, node_field(n, F_pattern));
    bool wants_none = slice_starts_with(pattern, "Err") || slice_starts_with(pattern, "None");
    return as_test(lx, emit_mix(lx, n, MIX_TEST, LIST(lx, value)),
                   wants_none ? TEST_NOT : TEST_TRUTH);
}

/* `value?` turns its error into the function's own by `From::from`. */
static op_id lower_try_operator(lowering *lx, const node *n)
{
    op_id value = rust_lower_expression(lx, node_first_named(n));
    op_id result = in_function(lx) ? current_decl(lx)->type : 0;
    if (value && result) {
        op_id returned = emit_on(lx, OP_CAST, 0, 0, result);
        if (current_decl(lx)->flags & DECL_ASYNC)
            returned = emit_via(lx, returned, "__await", VIA_MEMBER_OR_SELF);
        op_id wanted =
            emit_on(lx, OP_TYPEOF, 0, emit_via(lx, returned, "unwrap_err", VIA_MEMBER), 0);
        op_id from = hidden(lx, emit_member_at(lx, wanted, SLICE("from"), n->end - 1, ROLE_CALL));
        op_id error = emit_via(lx, value, "unwrap_err", VIA_MEMBER);
        imply_call(lx, from, LIST(lx, error), CALL_PLAIN, n->end - 1);
    }
    return emit_via(lx, value, "unwrap", VIA_MEMBER);
}

op_id rust_lower_expression(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_self:
        return emit_name(lx, n, ROLE_READ);
    case N_identifier:
        return lower_name(lx, n);
    case N_scoped_identifier:
        return rust_lower_path(lx, n, ROLE_READ);
    case N_generic_function:
        return rust_apply(lx, rust_lower_expression(lx, node_field(n, F_function)),
                          node_field(n, F_type_arguments));
    case N_string_literal:
    case N_raw_string_literal:
        return lower_string(lx, n);
    case N_integer_literal:
        return lower_number(lx, n, LITERAL_INT);
    case N_float_literal:
        return lower_number(lx, n, LITERAL_FLOAT);
    case N_boolean_literal:
        return lower_literal(lx, n);
    case N_char_literal:
        return emit_typed_const(lx, LITERAL_CHAR, SLICE(""), n->start,
                                lx->text.ptr[n->start] == 'b' ? emit_builtin(lx, "u8") : 0);
    case N_call_expression:
        if (n == rust_state_of(lx)->result && current_decl(lx)->type && is_default_call(lx, n))
            return rust_lower_expected(lx, n, current_decl(lx)->type);
        return lower_call(lx, n);
    case N_macro_invocation:
        return rust_lower_invocation(lx, n);
    case N_field_expression:
        return lower_field(lx, n);
    case N_index_expression:
        return lower_index(lx, n);
    case N_struct_expression:
        return lower_struct(lx, n);
    case N_closure_expression:
        return rust_lower_closure(lx, n);
    case N_reference_expression:
        return rust_lower_expression(lx, node_field(n, F_value));
    case N_parenthesized_expression:
        return rust_lower_expression(lx, node_first_named(n));
    case N_try_expression:
        return lower_try_operator(lx, n);
    case N_await_expression:
        return emit_via(lx, rust_lower_expression(lx, node_first_named(n)), "__await", VIA_MEMBER);
    case N_unary_expression:
        return lower_unary(lx, n);
    case N_binary_expression:
        return lower_operation(lx, n, node_field(n, F_operator));
    case N_let_chain:
        return lower_short_circuit(lx, &rust_control, n);
    case N_array_expression:
        return lower_collection(lx, n, "slice");
    case N_range_expression:
        return lower_collection(lx, n, node_child(n, T_INCLUSIVE) ? "RangeInclusive" : "Range");
    case N_async_block:
        return lower_collection(lx, n, "__Future");
    case N_tuple_expression:
        return emit(lx, OP_TUPLE, 0, n->start, 0, lower_operands(lx, n));
    case N_type_cast_expression:
        return lower_cast(lx, n);
    case N_assignment_expression:
    case N_compound_assignment_expr:
        return lower_assignment(lx, n);
    case N_let_condition:
        return lower_let_condition(lx, n);
    case N_block:
        return lower_in_block(lx, n, rust_lower_contents);
    case N_if_expression:
        return lower_if(lx, &rust_control, n);
    case N_match_expression:
        return rust_lower_match(lx, n);
    case N_for_expression:
    case N_while_expression:
    case N_loop_expression:
        return rust_lower_loop(lx, n);
    case N_return_expression:
        return lower_exit(lx, &rust_control, OP_RETURN, n);
    case N_break_expression:
    case N_continue_expression:
        return rust_lower_jump(lx, n);
    case N_label:
    case N_lifetime:
        return 0;
    default:
        return rust_lower_contents(lx, n);
    }
}
