/* constructs.c: which syntax counts towards complexity. */
#include "lang/javascript/javascript.h"

/* A function expression is a function of its own once something gives it a name. */
static bool is_named(const node *function, const node *parent)
{
    return node_is(parent, N_variable_declarator, N_pair, N_field_definition,
                   N_public_field_definition, N_assignment_expression) ||
           node_field(function, F_name);
}

/* The kinds of node that are one construct wherever they stand. */
static const uint8_t constructs[] = {
    [N_ternary_expression] = CONSTRUCT_IF,
    [N_for_statement] = CONSTRUCT_LOOP,
    [N_for_in_statement] = CONSTRUCT_LOOP,
    [N_while_statement] = CONSTRUCT_LOOP,
    [N_do_statement] = CONSTRUCT_LOOP,
    [N_switch_statement] = CONSTRUCT_SWITCH,
    [N_switch_case] = CONSTRUCT_CASE,
    [N_catch_clause] = CONSTRUCT_CATCH,
    [T_AND] = CONSTRUCT_AND,
    [T_AND_ASSIGN] = CONSTRUCT_AND,
    [T_OR] = CONSTRUCT_OR,
    [T_OR_ASSIGN] = CONSTRUCT_OR,
    [T_COALESCE] = CONSTRUCT_OR,
    [T_COALESCE_ASSIGN] = CONSTRUCT_OR,
    [N_parenthesized_expression] = CONSTRUCT_LOGICAL,
    [N_function_declaration] = CONSTRUCT_FUNCTION,
    [N_generator_function_declaration] = CONSTRUCT_FUNCTION,
    [N_method_definition] = CONSTRUCT_FUNCTION,
};

static construct construct_of(const node *n, const node *parent)
{
    switch (n->kind) {
    case N_if_statement:
        return parent->kind == N_else_clause ? CONSTRUCT_ELSE_IF : CONSTRUCT_IF;
    case N_else_clause:
        return node_child(n, N_if_statement) ? CONSTRUCT_NONE : CONSTRUCT_ELSE;
    case N_binary_expression:
        return node_is(node_field(n, F_operator), T_AND, T_OR, T_COALESCE) ? CONSTRUCT_LOGICAL
                                                                           : CONSTRUCT_NONE;
    case N_break_statement:
    case N_continue_statement:
        return node_field(n, F_label) ? CONSTRUCT_JUMP : CONSTRUCT_NONE;
    case N_arrow_function:
    case N_function_expression:
    case N_generator_function:
        return is_named(n, parent) ? CONSTRUCT_FUNCTION : CONSTRUCT_LAMBDA;
    default:
        return BY_KIND(constructs, n);
    }
}

int js_classify(const node *n, const node *parent)
{
    bool has_header = node_is(parent, N_for_statement, N_for_in_statement, N_switch_statement);
    bool is_head = has_header ? n->field != F_body : n->field == F_condition;
    return (int)construct_of(n, parent) | (is_head ? CONSTRUCT_HEAD : 0);
}
