/* statements.c: lowers blocks and control flow. */
#include "lang/c/lowering.h"

op_id c_lower_items(lowering *lx, const node *parent)
{
    op_id last = 0;
    each_named(item, parent) {
        c_lower_unparsed(lx, item->start);
        if (item->kind == N_expression_statement)
            last = c_lower_expression(lx, node_first_named(item));
        else
            c_lower_statement(lx, item);
    }
    c_lower_unparsed(lx, node_span(parent).end);
    return last;
}

static op_id lower_switch(lowering *lx, const node *n)
{
    switch_state cases = open_switch(lx, c_lower_expression(lx, node_field(n, F_condition)), n);
    each_named(child, node_field(n, F_body)) {
        if (child->kind == N_case_statement)
            open_case(lx, &cases, child, !node_field(child, F_value),
                      case_falls_through(lx, child));
        c_lower_statement(lx, child);
    }
    return close_switch(lx, &cases, n);
}

/* For an array, which is lowered as a pointer, `begin` gives the element and `*` does nothing. */
static op_id lower_range_loop(lowering *lx, const node *n)
{
    op_id range = c_lower_expression(lx, node_field(n, F_right));
    op_id iterator = emit_via(lx, range, "begin", VIA_MEMBER);
    open_loop(lx, 0, n);
    c_declare_bound(lx, n, emit_via(lx, iterator, "operator*", VIA_MEMBER_OR_SELF));
    c_lower_statement(lx, node_field(n, F_body));
    return close_branch(lx, n);
}

static op_id lower_handler(lowering *lx, const node *clause)
{
    if (clause->kind != N_catch_clause)
        return c_lower_items(lx, clause);
    c_declare_bound(lx, node_first_named(node_field(clause, F_parameters)), 0);
    return c_lower_items(lx, node_field(clause, F_body));
}

const control_rules c_control = {c_lower_expression, c_lower_statement, .handler = lower_handler};

/* Lowers a statement whose header may declare variables. */
static op_id lower_with_header(lowering *lx, const node *n)
{
    c_lower_statement(lx, node_field(n, F_initializer));
    switch (n->kind) {
    case N_if_statement:
        return lower_if(lx, &c_control, n);
    case N_switch_statement:
        return lower_switch(lx, n);
    case N_for_range_loop:
        return lower_range_loop(lx, n);
    default:
        return lower_loop(lx, &c_control, n, node_field(n, F_condition), node_field(n, F_update));
    }
}

op_id c_lower_statement(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_compound_statement:
        return lower_in_block(lx, n, c_lower_items);
    case N_if_statement:
    case N_switch_statement:
    case N_while_statement:
    case N_for_statement:
    case N_for_range_loop:
        return lower_in_block(lx, n, lower_with_header);
    case N_do_statement:
        return lower_do_while(lx, &c_control, n);
    case N_try_statement:
        return lower_try(lx, &c_control, n, N_catch_clause, N_seh_finally_clause);
    case N_seh_try_statement:
        return lower_try(lx, &c_control, n, N_seh_except_clause, N_seh_finally_clause);
    case N_case_statement:
    case N_expression_statement:
    case N_labeled_statement:
    case N_init_statement:
    case N_field_initializer_list:
        return c_lower_items(lx, n);
    case N_number_literal: /* The label of a case. */
        return 0;
    case N_return_statement:
    case N_co_return_statement:
        return lower_exit(lx, &c_control, OP_RETURN, n);
    case N_throw_statement:
        return lower_exit(lx, &c_control, OP_THROW, n);
    case N_break_statement:
        return lower_break(lx, n);
    case N_continue_statement:
    case N_goto_statement:
        return emit_jump(lx, n);
    default:
        return n && n->is_error ? c_lower_items(lx, n) : c_lower_expression(lx, n);
    }
}
