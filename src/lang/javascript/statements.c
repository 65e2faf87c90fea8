/* statements.c: control flow, and what conditions say of their operands. */
#include "lang/javascript/javascript.h"

/* The `x` of `x instanceof C` or `isC(x)`, with the `C` or `isC` in *guard; else NULL. Any call
 * might be of a type predicate, but only those named like one are worth asking about. */
static const node *tested_name(const lowering *lx, const node *test, const node **guard)
{
    const node *subject = NULL;
    if (test->kind == N_binary_expression && js_operator(test) == T_INSTANCEOF) {
        subject = node_field(test, F_left);
        *guard = node_field(test, F_right);
    } else if (test->kind == N_call_expression) {
        *guard = node_field(test, F_function);
        const node *name =
            node_kind(*guard) == N_identifier ? *guard : node_field(*guard, F_property);
        if (slice_starts_with(text_of(lx, name), "is"))
            subject = node_first_named(node_field(test, F_arguments));
    }
    return node_kind(subject) == N_identifier && js_is_path(*guard) ? subject : NULL;
}

static bool is_type_test(lowering *lx, const node *test, bool holds)
{
    (void)holds;
    const node *guard = NULL;
    return tested_name(lx, test, &guard);
}

static bool narrow(lowering *lx, const node *test, bool holds)
{
    const node *guard = NULL, *subject = tested_name(lx, test, &guard);
    if (!subject)
        return false;
    op_id local = js_name(lx, subject, ROLE_READ), type = js_expression(lx, guard);
    for (op_id id = local; id <= type; id++)
        hidden(lx, id);
    if (test->kind == N_call_expression) {
        op_id predicate = hidden(lx, emit_call(lx, type, 0, CALL_PLAIN));
        type = emit_on(lx, OP_TYPEOF, 0, emit_via(lx, predicate, "$proven", VIA_MEMBER), 0);
    }
    return emit_on(lx, OP_NARROW, holds ? NARROW_TO : NARROW_EXCEPT, local, type);
}

static op_id lower_handler(lowering *lx, const node *clause)
{
    decl_spec like = js_variable_spec(NULL, 0);
    js_destructure(lx, node_field(clause, F_parameter), 0, &like);
    return js_statement(lx, node_field(clause, F_body));
}

const control_rules js_control = {
    .expression = js_expression,
    .statement = js_statement,
    .handler = lower_handler,
    .is_type_test = is_type_test,
    .narrow = narrow,
    .logic_gives_operand = true,
    .merges_narrowing = true,
};

static op_id lower_for(lowering *lx, const node *n)
{
    js_statement(lx, node_field(n, F_initializer));
    return lower_loop(lx, &js_control, n, node_field(n, F_condition), node_field(n, F_increment));
}

static op_id lower_for_each(lowering *lx, const node *n)
{
    op_id subject = js_expression(lx, node_field(n, F_right));
    const node *keyword = node_field(n, F_kind);
    builder_open_block(lx->out);
    open_loop(lx, 0, n);
    op_id item = js_operator(n) == T_IN ? emit_mix(lx, n, MIX_TEXT, LIST(lx, subject))
                                        : js_element_of(lx, subject);
    if (node_child(n, T_AWAIT))
        item = js_awaited(lx, item);
    decl_spec like = js_variable_spec(keyword, 0);
    js_destructure(lx, node_field(n, F_left), item, keyword ? &like : NULL);
    js_statement(lx, node_field(n, F_body));
    builder_close_block(lx->out);
    return close_branch(lx, n);
}

static op_id lower_switch(lowering *lx, const node *n)
{
    switch_state cases = open_switch(lx, js_expression(lx, node_field(n, F_value)), n);
    builder_open_block(lx->out);
    each_named(clause, node_field(n, F_body)) {
        open_case(lx, &cases, clause, clause->kind == N_switch_default,
                  case_falls_through(lx, clause));
        js_statements(lx, clause);
    }
    builder_close_block(lx->out);
    return close_switch(lx, &cases, n);
}

op_id js_statement(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_expression_statement:
        js_expression_statement(lx, n);
        return 0;
    case N_statement_block:
        return lower_in_block(lx, n, js_statements);
    case N_if_statement:
        return lower_if(lx, &js_control, n);
    case N_for_statement:
    case N_while_statement:
        return lower_in_block(lx, n, lower_for);
    case N_do_statement:
        return lower_do_while(lx, &js_control, n);
    case N_for_in_statement:
        return lower_for_each(lx, n);
    case N_switch_statement:
        return lower_switch(lx, n);
    case N_try_statement:
        return lower_try(lx, &js_control, n, N_catch_clause, N_finally_clause);
    case N_return_statement:
        return lower_exit(lx, &js_control, OP_RETURN, n);
    case N_throw_statement:
        return lower_exit(lx, &js_control, OP_THROW, n);
    case N_break_statement:
        return lower_break(lx, n);
    case N_continue_statement:
        return emit_jump(lx, n);
    case N_import_statement:
        js_import(lx, n);
        return 0;
    case N_export_statement:
        js_export(lx, n);
        return 0;
    case N_labeled_statement:
    case N_with_statement:
        return js_statements(lx, n);
    default:
        return js_expression(lx, n);
    }
}

op_id js_statements(lowering *lx, const node *parent)
{
    lower_children(lx, parent, js_statement);
    return 0;
}
