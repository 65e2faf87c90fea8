/* statements.c: lowers statements and patterns, and dispatches declarations. */
#include "lang/java/java.h"

op_id java_statements(lowering *lx, const node *parent)
{
    lower_children(lx, parent, java_statement);
    return 0;
}

/* Patterns. */

static void lower_record_pattern(lowering *lx, const node *n, op_id subject)
{
    op_id record = emit_on(lx, OP_CAST, 0, subject, java_type(lx, node_first_named(n)));
    uint32_t nth = 0;
    each_named(component, node_child(n, N_record_pattern_body))
        java_pattern(lx, component, emit_nth(lx, record, nth++));
}

void java_pattern(lowering *lx, const node *n, op_id subject)
{
    const node *first = node_first_named(n);
    switch (node_kind(n)) {
    case N_pattern:
        java_pattern(lx, first, subject);
        break;
    case N_record_pattern:
        lower_record_pattern(lx, n, subject);
        break;
    case N_type_pattern:
    case N_record_pattern_component:
        java_bind(lx, node_next_named(first), java_type(lx, first), subject);
        break;
    default:
        break;
    }
}

/* `x instanceof T t` declares `t` only in the branch where the test is true (`holds`). */
static bool declares_pattern_variables(lowering *lx, const node *test, bool holds)
{
    (void)lx;
    return holds && test->kind == N_instanceof_expression &&
           (node_field(test, F_name) || node_field(test, F_pattern));
}

/* Loops and handlers. */

static op_id lower_for(lowering *lx, const node *n)
{
    each_field(init, n, F_init)
        java_statement(lx, init);
    return lower_loop(lx, &java_control, n, node_field(n, F_condition), node_field(n, F_update));
}

static op_id lower_for_each(lowering *lx, const node *n)
{
    op_id items = java_expression(lx, node_field(n, F_value));
    op_id item = emit_via(lx, emit_via(lx, items, "iterator", VIA_MEMBER), "next", VIA_MEMBER);
    open_loop(lx, 0, n);
    initialise(lx, java_variable(lx, DECL_VARIABLE, n), item);
    java_statement(lx, node_field(n, F_body));
    return close_branch(lx, n);
}

static op_id lower_resource(lowering *lx, const node *n)
{
    if (!node_field(n, F_name))
        return java_statements(lx, n);
    decl_id id = java_variable(lx, DECL_VARIABLE, n);
    initialise(lx, id, java_expression(lx, node_field(n, F_value)));
    imply_member_call(lx, emit_local(lx, id, ROLE_READ), "close");
    return 0;
}

static op_id lower_handler(lowering *lx, const node *n)
{
    const node *parameter = node_child(n, N_catch_formal_parameter);
    list_id types = lower_each(lx, node_child(parameter, N_catch_type), java_type);
    java_bind(lx, node_field(parameter, F_name), emit_if_several(lx, OP_UNION, types), 0);
    return java_statements(lx, node_field(n, F_body));
}

const control_rules java_control = {java_expression, java_statement, .handler = lower_handler,
                                    .declares = declares_pattern_variables};

/* Switches. */

/* `case RED` names a constant of the subject's enum, or else one in scope. */
static void lower_constant(lowering *lx, const node *name, op_id subject)
{
    if (emit_member(lx, subject, name, ROLE_READ))
        op_at(lx, emit_name(lx, name, ROLE_READ))->flags |= OP_FALLBACK;
}

static void lower_label(lowering *lx, const node *n, op_id subject)
{
    each_named(part, n) {
        if (part->kind == N_pattern)
            java_pattern(lx, part, subject);
        else if (part->kind == N_identifier)
            lower_constant(lx, part, subject);
        else
            java_expression(lx, part);
    }
}

static bool is_default(const node *arm)
{
    each_named(label, arm)
        if (label->kind == N_switch_label && node_child(label, T_DEFAULT))
            return true;
    return false;
}

static void lower_case(lowering *lx, const node *arm, op_id subject, bool gives_value)
{
    each_named(part, arm) {
        if (part->kind == N_switch_label)
            lower_label(lx, part, subject);
        else if (gives_value && arm->kind == N_switch_rule && part->kind == N_expression_statement)
            list_add(lx, java_expression(lx, node_first_named(part)));
        else
            java_statement(lx, part);
    }
}

/* All `case A:` arms share one scope; each `case A ->` arm has its own. */
static op_id lower_switch(lowering *lx, const node *n, bool gives_value)
{
    op_id subject = java_expression(lx, node_field(n, F_condition));
    switch_state cases = open_switch(lx, subject, n);
    builder_open_block(lx->out);
    each_named(arm, node_field(n, F_body)) {
        bool has_arrow = arm->kind == N_switch_rule;
        open_case(lx, &cases, arm, is_default(arm), !has_arrow && case_falls_through(lx, arm));
        lower_case(lx, arm, subject, gives_value);
        if (has_arrow) {
            builder_close_block(lx->out);
            builder_open_block(lx->out);
        }
    }
    builder_close_block(lx->out);
    return close_switch(lx, &cases, n);
}

op_id java_switch_value(lowering *lx, const node *n)
{
    uint32_t mark = list_open(lx);
    java_state_of(lx)->open_switches++;
    lower_switch(lx, n, true);
    java_state_of(lx)->open_switches--;
    return emit_mix(lx, n, MIX_EITHER, list_close(lx, mark));
}

/* Adds the value to the list that java_switch_value() opened. No other list has been opened since,
 * because only statements lie between a `yield` and its switch. */
static void lower_yield(lowering *lx, const node *n)
{
    op_id value = java_expression(lx, node_first_named(n));
    if (java_state_of(lx)->open_switches)
        list_add(lx, value);
}

op_id java_statement(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_package_declaration:
        java_package(lx, n);
        break;
    case N_import_declaration:
        java_import(lx, n);
        break;
    case N_module_declaration:
        java_module(lx, n);
        break;
    case N_class_declaration:
    case N_interface_declaration:
    case N_enum_declaration:
    case N_record_declaration:
    case N_annotation_type_declaration:
        java_class(lx, n);
        break;
    case N_enum_constant:
        java_enum_constant(lx, n);
        break;
    case N_method_declaration:
    case N_constructor_declaration:
    case N_compact_constructor_declaration:
    case N_annotation_type_element_declaration:
        java_method(lx, n);
        break;
    case N_field_declaration:
    case N_constant_declaration:
    case N_local_variable_declaration:
        java_variables(lx, n);
        break;
    case N_formal_parameter: /* Left over from a method that did not parse. */
        java_variable(lx, DECL_VARIABLE, n);
        break;
    case N_block:
        return lower_in_block(lx, n, java_statements);
    case N_if_statement:
        return lower_if(lx, &java_control, n);
    case N_while_statement:
        return lower_loop(lx, &java_control, n, node_field(n, F_condition), NULL);
    case N_for_statement:
        return lower_in_block(lx, n, lower_for);
    case N_do_statement:
        return lower_do_while(lx, &java_control, n);
    case N_enhanced_for_statement:
        return lower_in_block(lx, n, lower_for_each);
    case N_try_statement:
    case N_try_with_resources_statement:
        return lower_try(lx, &java_control, n, N_catch_clause, N_finally_clause);
    case N_resource:
        return lower_resource(lx, n);
    case N_switch_expression:
        return lower_switch(lx, n, false);
    case N_labeled_statement:
        return java_statement(lx, node_next_named(node_first_named(n)));
    case N_yield_statement:
        lower_yield(lx, n);
        break;
    case N_return_statement:
        return lower_exit(lx, &java_control, OP_RETURN, n);
    case N_throw_statement:
        return lower_exit(lx, &java_control, OP_THROW, n);
    case N_break_statement:
        return lower_break(lx, n);
    case N_continue_statement:
        return emit_jump(lx, n);
    default:
        return java_expression(lx, n);
    }
    return 0;
}
