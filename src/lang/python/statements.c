/* statements.c: control flow, and the dispatch of all other statements. */
#include "lang/python/python.h"

void python_salvage(lowering *lx, const node *whole)
{
    if (!lx->tree->first_error)
        return;
    for (const node *n = whole; n < whole + whole->size; n++)
        if (n->is_error)
            python_expression(lx, n);
}

void python_block(lowering *lx, const node *block)
{
    each_named(statement, block) {
        python_statement(lx, statement);
        python_salvage(lx, statement);
    }
}

/* The part of an `if` or `elif` after its condition. Adds to `failed` what later arms may assume.
 */
static void lower_guarded(lowering *lx, const node *clause, python_proofs *failed)
{
    const node *condition = node_field(clause, F_condition);
    python_assume(lx, condition, true);
    python_prove(lx, condition, false, failed);
    op_id first = builder_next_op(lx->out);
    python_block(lx, node_field(clause, F_consequence));
    if (text_is(lx, python_last_name(condition), "TYPE_CHECKING"))
        mark_type_only(lx, first);
}

static void lower_if(lowering *lx, const node *n)
{
    python_proofs failed = {0};
    bool has_else = false;
    python_of(lx)->scope.branches++;
    open_branch(lx, BRANCH_IF, python_expression(lx, node_field(n, F_condition)), n);
    open_arm(lx, ARM_CASE, n);
    lower_guarded(lx, n, &failed);

    each_field(clause, n, F_alternative) {
        has_else = clause->kind == N_else_clause;
        open_arm(lx, has_else ? ARM_OTHERWISE : ARM_CASE, clause);
        python_narrow(lx, &failed);
        python_expression(lx, node_field(clause, F_condition));
        if (has_else)
            python_block(lx, node_field(clause, F_body));
        else
            lower_guarded(lx, clause, &failed);
    }
    if (!has_else && failed.len) {
        open_arm(lx, ARM_OTHERWISE, n);
        python_narrow(lx, &failed);
    }
    close_branch(lx, n);
    python_of(lx)->scope.branches--;
}

static void lower_loop(lowering *lx, const node *n)
{
    const node *condition = node_field(n, F_condition);
    op_id iterable = python_expression(lx, node_field(n, F_right));
    open_branch(lx, BRANCH_LOOP, python_expression(lx, condition), n);
    open_arm(lx, ARM_CASE, n);
    python_assume(lx, condition, true);
    python_assign(lx, node_field(n, F_left), python_element_of(lx, iterable, python_is_async(n)));
    python_block(lx, node_field(n, F_body));
    close_branch(lx, n);

    /* A `break` skips the `else`, so it is one path of two. */
    const node *otherwise = node_field(n, F_alternative);
    if (otherwise) {
        open_branch(lx, BRANCH_IF, 0, otherwise);
        open_arm(lx, ARM_CASE, otherwise);
        python_block(lx, node_field(otherwise, F_body));
        close_branch(lx, otherwise);
    }
}

/* Splits `value as target`; without `as`, *target is NULL. */
static const node *split_alias(const node *n, const node **target)
{
    while (node_kind(n) == N_parenthesized_expression)
        n = node_first_named(n);
    *target = node_kind(n) == N_as_pattern ? node_field(n, F_alias) : NULL;
    return *target ? node_first(n) : n;
}

static void lower_handler(lowering *lx, const node *clause)
{
    open_arm(lx, ARM_CATCH, clause);
    op_id caught = 0;
    each_field(written, clause, F_value) {
        const node *target;
        caught = python_expression(lx, split_alias(written, &target));
        if (target)
            python_assign(lx, target, emit_on(lx, OP_CAST, 0, 0, python_any_of(lx, caught)));
    }
    const node *target = node_field(clause, F_alias);
    if (target)
        python_assign(lx, target, emit_on(lx, OP_CAST, 0, 0, python_any_of(lx, caught)));
    python_block(lx, node_child(clause, N_block));
}

static void lower_try(lowering *lx, const node *n)
{
    python_of(lx)->scope.branches++;
    open_branch(lx, BRANCH_TRY, 0, n);
    open_arm(lx, ARM_OTHERWISE, n);
    python_block(lx, node_field(n, F_body));
    python_block(lx, node_field(node_child(n, N_else_clause), F_body));
    each_named(clause, n)
        if (clause->kind == N_except_clause)
            lower_handler(lx, clause);
    close_branch(lx, n);
    python_of(lx)->scope.branches--;
    python_block(lx, node_child(node_child(n, N_finally_clause), N_block));
}

static void lower_with(lowering *lx, const node *n)
{
    each_named(item, node_child(n, N_with_clause)) {
        const node *target;
        op_id manager = python_expression(lx, split_alias(node_first_named(item), &target));
        if (!target)
            continue;
        bool is_async = python_is_async(n);
        op_id value = emit_via(lx, manager, is_async ? "__aenter__" : "__enter__", VIA_MEMBER);
        python_assign(lx, target, is_async ? python_awaited(lx, value) : value);
    }
    python_block(lx, node_field(n, F_body));
}

static void lower_exit(lowering *lx, op_kind kind, const node *n)
{
    const node *first = node_first_named(n);
    op_id value = python_expression(lx, first);
    for (const node *more = first; (more = node_next_named(more));)
        python_statement(lx, more);
    emit(lx, kind, 0, n->start, value, 0);
}

static void lower_expressions(lowering *lx, const node *statement)
{
    each_named(part, statement)
        if (part->kind != N_string || node_child(part, N_interpolation))
            python_statement(lx, part);
}

op_id python_statement(lowering *lx, const node *n)
{
    switch (n->kind) {
    case N_expression_statement:
        lower_expressions(lx, n);
        break;
    case N_block:
        python_block(lx, n);
        break;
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
        lower_if(lx, n);
        break;
    case N_for_statement:
    case N_while_statement:
        lower_loop(lx, n);
        break;
    case N_try_statement:
        lower_try(lx, n);
        break;
    case N_with_statement:
        lower_with(lx, n);
        break;
    case N_match_statement:
        python_match(lx, n);
        break;
    case N_return_statement:
        lower_exit(lx, OP_RETURN, n);
        break;
    case N_raise_statement:
        lower_exit(lx, OP_THROW, n);
        break;
    case N_break_statement:
    case N_continue_statement:
        emit(lx, OP_JUMP, 0, n->start, 0, 0);
        break;
    case N_assert_statement:
        lower_expressions(lx, n);
        python_assume(lx, node_first_named(n), true);
        break;
    case N_import_statement:
        python_import(lx, n);
        break;
    case N_import_from_statement:
        python_import_from(lx, n);
        break;
    case N_global_statement:
    case N_nonlocal_statement:
        python_share_names(lx, n);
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
