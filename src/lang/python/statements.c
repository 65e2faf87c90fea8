/* statements.c: control flow, and the dispatch of all other statements. */
#include "lang/python/python.h"

void python_lower_errors(lowering *lx, const node *whole)
{
    if (!lx->tree->first_error)
        return;
    for (const node *n = whole; n < whole + whole->size; n++)
        if (n->is_error)
            python_expression(lx, n);
}

op_id python_block(lowering *lx, const node *block)
{
    each_named(statement, block) {
        python_statement(lx, statement);
        python_lower_errors(lx, statement);
    }
    return 0;
}

static bool is_type_test(lowering *lx, const node *test, bool holds)
{
    (void)holds;
    return test->kind == N_call && map_get(&python_of(lx)->instance_tests, (uintptr_t)test);
}

/* Narrows `x` by `isinstance(x, C)`, whose arguments are lowered already. */
static bool narrow(lowering *lx, const node *test, bool holds)
{
    if (!is_type_test(lx, test, holds))
        return false;
    list_id arguments = op_at(lx, map_get(&python_of(lx)->instance_tests, (uintptr_t)test))->b;
    op_id type = python_any_of(lx, list_nth(lx, arguments, 1));
    op_id variable = emit_copy(lx, list_nth(lx, arguments, 0));
    return emit_on(lx, OP_NARROW, holds ? NARROW_TO : NARROW_EXCEPT, variable, type);
}

static bool is_main_guard(lowering *lx, const node *condition)
{
    slice text = text_of(lx, condition);
    return !current_id(lx) && slice_contains(text, "__name__") && slice_contains(text, "==") &&
           slice_contains(text, "__main__");
}

static op_id lower_consequence(lowering *lx, const node *clause)
{
    op_id first = builder_next_op(lx->out);
    python_block(lx, node_field(clause, F_consequence));
    if (text_is(lx, python_last_name(node_field(clause, F_condition)), "TYPE_CHECKING"))
        mark_ops(lx, first, OP_TYPE_ONLY);
    else if (is_main_guard(lx, node_field(clause, F_condition)))
        mark_ops(lx, first, OP_SCRIPT);
    return 0;
}

static op_id lower_for_or_while(lowering *lx, const node *n)
{
    if (n->kind == N_while_statement) {
        lower_loop(lx, &python_control, n, node_field(n, F_condition), NULL);
    } else {
        op_id iterable = python_expression(lx, node_field(n, F_right));
        open_loop(lx, 0, n);
        python_assign(lx, node_field(n, F_left),
                      python_element_of(lx, iterable, python_is_async(n)));
        python_block(lx, node_field(n, F_body));
        close_branch(lx, n);
    }

    /* A loop's `else` is optional, since a `break` skips it. */
    const node *otherwise = node_field(n, F_alternative);
    if (!otherwise)
        return 0;
    open_optional(lx, 0, otherwise);
    python_block(lx, node_field(otherwise, F_body));
    return close_branch(lx, otherwise);
}

/* Splits `value as target`; without `as`, *target is NULL. */
static const node *split_alias(const node *n, const node **target)
{
    while (node_kind(n) == N_parenthesized_expression)
        n = node_first_named(n);
    *target = node_kind(n) == N_as_pattern ? node_field(n, F_alias) : NULL;
    return *target ? node_first(n) : n;
}

static op_id lower_handler(lowering *lx, const node *clause)
{
    op_id caught = 0;
    const node *target = NULL, *alias = node_field(clause, F_alias);
    each_field(written, clause, F_value)
        caught = python_expression(lx, split_alias(written, &target));
    if (target || alias)
        python_assign(lx, alias ? alias : target,
                      emit_on(lx, OP_CAST, 0, 0, python_any_of(lx, caught)));
    return python_block(lx, node_child(clause, N_block));
}

const control_rules python_control = {
    .expression = python_expression,
    .statement = python_statement,
    .consequence = lower_consequence,
    .handler = lower_handler,
    .is_type_test = is_type_test,
    .narrow = narrow,
    .truth_members = python_truth,
    .elif_kind = N_elif_clause,
    .function_scoped = true,
    .logic_gives_operand = true,
};

/* Lowers an `if` or a `try`, counted in `branches` so that its definitions are conditional. */
static op_id lower_conditional(lowering *lx, const node *n)
{
    python_of(lx)->scope.branches++;
    if (n->kind == N_if_statement)
        lower_if(lx, &python_control, n);
    else
        lower_try(lx, &python_control, n, N_except_clause, N_finally_clause);
    python_of(lx)->scope.branches--;
    return 0;
}

static void lower_with(lowering *lx, const node *n)
{
    each_named(item, node_child(n, N_with_clause)) {
        const node *target;
        op_id manager = python_expression(lx, split_alias(node_first_named(item), &target));
        bool is_async = python_is_async(n);
        op_id value = emit_via(lx, manager, is_async ? "__aenter__" : "__enter__", VIA_MEMBER);
        imply_member_call(lx, manager, is_async ? "__aexit__" : "__exit__");
        if (target)
            python_assign(lx, target, is_async ? python_awaited(lx, value) : value);
    }
    python_block(lx, node_field(n, F_body));
}

static void lower_expressions(lowering *lx, const node *statement)
{
    each_named(part, statement)
        if (part->kind != N_string || node_child(part, N_interpolation))
            python_statement(lx, part);
}

static void lower_assert(lowering *lx, const node *n)
{
    const node *condition = node_first_named(n);
    op_id tested = python_expression(lx, condition);
    imply_member_call(lx, tested, python_truth);
    python_expression(lx, node_next_named(condition));
    emit_guard(lx, GUARD_ASSERTED, tested, 0);
    assume(lx, &python_control, condition, true);
}

static void lower_deletion(lowering *lx, const node *target)
{
    if (node_kind(target) != N_subscript) {
        python_expression(lx, target);
        return;
    }
    imply_member_call(lx, python_expression(lx, node_field(target, F_value)), "__delitem__");
    lower_each_field(lx, target, F_subscript, python_expression);
}

op_id python_statement(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_expression_statement:
        lower_expressions(lx, n);
        break;
    case N_block:
        return python_block(lx, n);
    case N_function_definition:
    case N_class_definition:
        python_definition(lx, n, n);
        break;
    case N_decorated_definition:
        if (!node_field(n, F_definition))
            return python_expression(lx, n);
        python_definition(lx, node_field(n, F_definition), n);
        break;
    case N_if_statement:
    case N_try_statement:
        return lower_conditional(lx, n);
    case N_for_statement:
    case N_while_statement:
        return lower_for_or_while(lx, n);
    case N_with_statement:
        lower_with(lx, n);
        break;
    case N_match_statement:
        return python_match(lx, n);
    case N_return_statement:
        return lower_exit(lx, &python_control, OP_RETURN, n);
    case N_raise_statement:
        return lower_exit(lx, &python_control, OP_THROW, n);
    case N_break_statement:
    case N_continue_statement:
        return emit_jump(lx, n);
    case N_assert_statement:
        lower_assert(lx, n);
        break;
    case N_delete_statement:
        lower_deletion(lx, node_first_named(n));
        break;
    case N_import_statement:
        python_import(lx, n);
        break;
    case N_import_from_statement:
        python_import_from(lx, n);
        break;
    case N_global_statement:
    case N_nonlocal_statement:
        python_declare_outer(lx, n);
        break;
    case N_type_alias_statement:
        python_type_statement(lx, n);
        break;
    case N_future_import_statement:
    case N_pass_statement:
        break;
    default:
        return python_expression(lx, n);
    }
    return 0;
}
