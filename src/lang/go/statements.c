/* statements.c: Go's blocks and control flow. */
#include "lang/go/lowering.h"

op_id go_lower_statements(lowering *lx, const node *n)
{
    lower_children(lx, n, go_lower_statement);
    return 0;
}

static const control_rules go_control = {go_lower_expression, go_lower_statement};

static op_id lower_range_loop(lowering *lx, const node *n, const node *clause)
{
    const node *key = node_first_named(node_field(clause, F_left)), *value = node_next_named(key);
    op_id collection = go_lower_expression(lx, node_field(clause, F_right));
    open_loop(lx, collection, n);
    if (key && !go_is_blank(lx, key))
        go_bind(lx, clause, key, emit_via(lx, collection, GO_KEY, VIA_MEMBER_OR_SELF));
    if (value)
        go_bind(lx, clause, value, emit_via(lx, collection, GO_VALUE, VIA_MEMBER));
    go_lower_statement(lx, node_field(n, F_body));
    return close_branch(lx, n);
}

static op_id lower_for(lowering *lx, const node *n)
{
    const node *range = node_child(n, N_range_clause), *clause = node_child(n, N_for_clause);
    if (range)
        return lower_range_loop(lx, n, range);
    const node *condition = clause ? node_field(clause, F_condition) : node_first_named(n);
    go_lower_statement(lx, node_field(clause, F_initializer));
    return lower_loop(lx, &go_control, n, condition == node_field(n, F_body) ? NULL : condition,
                      node_field(clause, F_update));
}

/* In a case that lists just one type, the variable of a type switch has that type. */
static void lower_case(lowering *lx, const node *clause, decl_id variable)
{
    go_state *go = go_state_of(lx);
    go_narrowing narrowing = {variable, 0, go->narrowings};
    uint32_t count = 0;
    builder_open_block(lx->out);
    each_field(type, clause, F_type) {
        count += type->named;
        if (type->named && !text_is(lx, type, "nil"))
            narrowing.type = go_lower_type(lx, type);
    }
    if (variable && narrowing.type && count == 1) {
        go_narrow(lx, &narrowing);
        go->narrowings = &narrowing;
    }
    go_lower_statements(lx, node_field(clause, F_value));
    go_lower_statement(lx, node_field(clause, F_communication));
    go_lower_statements(lx, node_child(clause, N_statement_list));
    go->narrowings = narrowing.outer;
    builder_close_block(lx->out);
}

/* Either kind of `switch`, or a `select`. */
static op_id lower_switch(lowering *lx, const node *n)
{
    op_id subject = go_lower_expression(lx, node_field(n, F_value));
    const node *alias = node_first_named(node_field(n, F_alias));
    decl_id variable = alias ? go_declare_variable(lx, alias, alias, subject) : 0;

    switch_state cases = open_switch(lx, subject, n);
    each_named(clause, n) {
        if (clause->is_error) {
            go_lower_statement(lx, clause);
        } else if (clause->field == F_OTHER) {
            bool falls = node_child(node_child(clause, N_statement_list), N_fallthrough_statement);
            open_case(lx, &cases, clause, clause->kind == N_default_case, falls);
            lower_case(lx, clause, variable);
        }
    }
    return close_switch(lx, &cases, n);
}

/* Lowers a statement whose header may declare variables. */
static op_id lower_with_header(lowering *lx, const node *n)
{
    go_lower_statement(lx, node_field(n, F_initializer));
    if (n->kind == N_if_statement)
        return lower_if(lx, &go_control, n);
    return n->kind == N_for_statement ? lower_for(lx, n) : lower_switch(lx, n);
}

/* A bare `return` gives the named results. */
static void lower_return(lowering *lx, const node *n)
{
    const node *written = node_child(n, N_expression_list);
    uint32_t mark = list_open(lx);
    each_named(value, written)
        list_add(lx, go_lower_expression(lx, value));
    each_named(group, written ? NULL : go_state_of(lx)->results)
        each_field(name, group, F_name)
            list_add(lx, hidden(lx, emit_name_at(lx, text_of(lx, name), n->start, ROLE_READ)));
    emit(lx, OP_RETURN, 0, n->start, emit_if_several(lx, OP_TUPLE, list_close(lx, mark)), 0);
}

/* `ch <- v` is lowered as `ch[i] = v`, so that the channel holds the value. */
static void lower_send(lowering *lx, const node *n)
{
    op_id channel = go_lower_expression(lx, node_first_named(n));
    op_id value = go_lower_expression(lx, node_field(n, F_value));
    emit_assign(lx, emit_on(lx, OP_INDEX, 0, channel, 0), value);
}

op_id go_lower_statement(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_import_spec:
        go_lower_import(lx, n);
        break;
    case N_function_declaration:
        go_lower_function(lx, n);
        break;
    case N_method_declaration:
        go_lower_method(lx, n);
        break;
    case N_type_declaration:
        go_lower_type_declaration(lx, n);
        break;
    case N_var_declaration:
    case N_const_declaration:
        go_lower_variables(lx, n);
        break;
    case N_short_var_declaration:
        /* Only broken code has one outside a function, and it declares nothing for the package. */
        return current_id(lx) ? go_lower_assignment(lx, n)
                              : lower_in_block(lx, n, go_lower_assignment);
    case N_assignment_statement:
    case N_receive_statement:
        return go_lower_assignment(lx, n);
    case N_inc_statement:
    case N_dec_statement:
        return go_lower_update(lx, node_first_named(n), MIX_ARITHMETIC, 0);
    case N_send_statement:
        lower_send(lx, n);
        break;
    case N_block:
        return lower_in_block(lx, n, go_lower_statements);
    case N_if_statement:
    case N_for_statement:
    case N_expression_switch_statement:
    case N_type_switch_statement:
    case N_select_statement:
        return lower_in_block(lx, n, lower_with_header);
    case N_return_statement:
        lower_return(lx, n);
        break;
    case N_break_statement:
        return lower_break(lx, n);
    case N_continue_statement:
    case N_goto_statement:
        return emit_jump(lx, n);
    case N_OTHER:
    case N_statement_list:
    case N_expression_list:
    case N_literal_value:
    case N_literal_element:
    case N_keyed_element:
    case N_expression_case:
    case N_default_case:
        return go_lower_statements(lx, n);
    default:
        return go_lower_expression(lx, n);
    }
    return 0;
}
