/* expressions.c: every expression but calls, operators and assignments. Iteration and `await` go
 * through the special methods that Python itself calls, so a project's classes take part like the
 * library's. */
#include "lang/python/python.h"

op_id python_awaited(lowering *lx, op_id awaitable)
{
    op_id steps = emit_via(lx, awaitable, "__await__", VIA_MEMBER_OR_SELF);
    return emit_via(lx, steps, "__result__", VIA_MEMBER_OR_SELF);
}

op_id python_element_of(lowering *lx, op_id iterable, bool is_async)
{
    op_id iterator = emit_via(lx, iterable, is_async ? "__aiter__" : "__iter__", VIA_MEMBER);
    op_id next = emit_via(lx, iterator, is_async ? "__anext__" : "__next__", VIA_MEMBER);
    return is_async ? python_awaited(lx, next) : next;
}

/* Strings. */

span python_string_content(const node *string)
{
    const node *opening = node_first(string), *content = node_next(opening);
    if (node_kind(content) == N_string_content)
        return node_span(content);
    return (span){node_span(opening).end, node_span(opening).end};
}

/* Adds the pieces of an f-string, or of adjacent strings, to the open list. */
static void push_pieces(lowering *lx, const node *n)
{
    each_named(part, n) {
        if (part->field == F_expression) {
            op_id value = python_expression(lx, part);
            bool is_repr = text_is(lx, node_next(part), "!r");
            imply_member_call(lx, value, is_repr ? "__repr__" : python_text);
            list_add(lx, value);
        } else if (part->kind == N_string_content) {
            list_add(lx, emit_const(lx, LITERAL_STRING, text_of(lx, part), part->start));
        } else {
            push_pieces(lx, part);
        }
    }
}

static op_id lower_string(lowering *lx, const node *n)
{
    if (n->kind == N_string && !node_child(n, N_interpolation))
        return emit_const(lx, LITERAL_STRING, text_in(lx, python_string_content(n)), n->start);
    uint32_t mark = list_open(lx);
    push_pieces(lx, n);
    return emit_mix(lx, n, MIX_TEXT, list_close(lx, mark));
}

/* Collections. A dictionary counts as a collection of its values. */

static op_id lower_element(lowering *lx, const node *n)
{
    if (node_kind(n) == N_pair) {
        python_expression(lx, node_field(n, F_key));
        return python_expression(lx, node_field(n, F_value));
    }
    op_id value = python_expression(lx, n);
    if (node_kind(n) == N_dictionary_splat)
        return emit_via(lx, value, "__getitem__", VIA_MEMBER);
    return python_is_starred(lx, n) ? python_element_of(lx, value, false) : value;
}

static op_id lower_tuple(lowering *lx, const node *n)
{
    list_id elements = lower_each(lx, n, lower_element);
    each_named(element, n)
        if (python_is_starred(lx, element))
            return emit_collection(lx, "tuple", elements);
    return emit(lx, OP_TUPLE, 0, n->start, 0, elements);
}

static void lower_clause(lowering *lx, const node *clause)
{
    if (clause->kind == N_for_in_clause) {
        op_id iterable = python_expression(lx, node_field(clause, F_right));
        python_assign_in_block(lx, node_field(clause, F_left),
                               python_element_of(lx, iterable, python_is_async(clause)));
    } else if (clause->kind == N_if_clause) {
        python_expression(lx, node_first_named(clause));
        assume(lx, &python_control, node_first_named(clause), true);
    } else if (clause->field != F_body) {
        python_statement(lx, clause);
    }
}

static op_id lower_comprehension(lowering *lx, const node *n, const char *type)
{
    python_of(lx)->scope.comprehensions++;
    builder_open_block(lx->out);
    open_loop(lx, 0, n);
    each_named(clause, n)
        lower_clause(lx, clause);
    op_id element = lower_element(lx, node_field(n, F_body));
    close_branch(lx, n);
    builder_close_block(lx->out);
    python_of(lx)->scope.comprehensions--;
    return emit_collection(lx, type, LIST(lx, element));
}

static op_id lower_subscript(lowering *lx, const node *n)
{
    op_id object = python_expression(lx, node_field(n, F_value));
    list_id indexes = lower_each_field(lx, n, F_subscript, python_expression);

    /* A slice of a sequence, as in `a[1:]`, is a sequence of the same type. */
    if (list_items(lx, indexes).len == 1 && node_child(n, N_slice)) {
        imply_member_call(lx, object, "__getitem__");
        return emit_mix(lx, n, MIX_EITHER, LIST(lx, object));
    }
    return emit_on(lx, OP_INDEX, 0, object, emit_if_several(lx, OP_TUPLE, indexes));
}

/* The rest. */

static op_id lower_conditional(lowering *lx, const node *n)
{
    const node *then = node_first_named(n), *condition = node_next_named(then);
    return lower_ternary(lx, &python_control, condition, then, node_next_named(condition));
}

static op_id lower_yield(lowering *lx, const node *n)
{
    python_of(lx)->scope.yields = true;
    op_id value = python_expression(lx, node_first_named(n));
    if (node_child(n, T_FROM))
        value = python_element_of(lx, value, false);
    return emit_yield(lx, n, "Iterator", value);
}

/* Lowers `name := value`, and a `value as name` outside `with` and `except`. */
static op_id lower_binding(lowering *lx, const node *target, const node *written)
{
    op_id value = python_expression(lx, written);
    python_assign(lx, target, value);
    return value;
}

static op_id lower_attribute(lowering *lx, const node *n)
{
    op_id object = python_expression(lx, node_first(n));
    const node *name = node_field(n, F_attribute);
    if (text_is(lx, name, "__class__"))
        return emit_on(lx, OP_TYPEOF, 0, object, 0);
    return emit_member(lx, object, name, ROLE_READ);
}

op_id python_expression(lowering *lx, const node *n)
{
    if (!n || (n->is_error && !map_add(&python_of(lx)->lowered_errors, (uintptr_t)n)))
        return 0;
    switch (n->kind) {
    case N_identifier:
        return python_name(lx, n, ROLE_READ);
    case N_attribute:
        return lower_attribute(lx, n);
    case N_call:
        return python_call(lx, n);
    case N_subscript:
        return lower_subscript(lx, n);
    case N_string:
    case N_concatenated_string:
        return lower_string(lx, n);
    case N_tuple:
    case N_expression_list:
    case N_pattern_list:
        return lower_tuple(lx, n);
    case N_list:
        return emit_collection(lx, "list", lower_each(lx, n, lower_element));
    case N_set:
        return emit_collection(lx, "set", lower_each(lx, n, lower_element));
    case N_dictionary:
        return emit_collection(lx, "dict", lower_each(lx, n, lower_element));
    case N_list_comprehension:
        return lower_comprehension(lx, n, "list");
    case N_set_comprehension:
        return lower_comprehension(lx, n, "set");
    case N_dictionary_comprehension:
        return lower_comprehension(lx, n, "dict");
    case N_generator_expression:
        return lower_comprehension(lx, n, "Iterator");
    case N_binary_operator:
    case N_unary_operator:
        return python_operation(lx, n);
    case N_not_operator:
    case N_comparison_operator:
        return python_test(lx, n);
    case N_boolean_operator:
        return lower_short_circuit(lx, &python_control, n);
    case N_conditional_expression:
        return lower_conditional(lx, n);
    case N_await:
        return python_awaited(lx, python_expression(lx, node_first_named(n)));
    case N_yield:
        return lower_yield(lx, n);
    case N_lambda:
        return emit_decl(lx, python_lambda(lx, n, NULL, NULL));
    case N_assignment:
        return python_assignment(lx, n);
    case N_augmented_assignment:
        return python_augmented_assignment(lx, n);
    case N_named_expression:
        return lower_binding(lx, node_field(n, F_name), node_field(n, F_value));
    case N_as_pattern:
        return lower_binding(lx, node_field(n, F_alias), node_first(n));
    case N_keyword_argument:
        return python_expression(lx, node_field(n, F_value));
    default:
        break;
    }

    /* Parentheses and stars stand for what they hold; the rest is unknown or broken syntax. */
    const node *only = node_first_named(n);
    if (!only)
        return n->is_literal ? lower_literal(lx, n) : 0;
    if (!node_next_named(only))
        return python_statement(lx, only);
    return emit_mix(lx, n, MIX_OPAQUE, lower_each(lx, n, python_statement));
}
