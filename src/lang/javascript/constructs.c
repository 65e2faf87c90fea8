/* constructs.c: which syntax counts towards complexity. */
#include "lang/javascript/javascript.h"

/* A function expression is a function of its own once something gives it a name. */
static bool is_named(const node *function, const node *parent)
{
    switch (parent->kind) {
    case N_variable_declarator:
    case N_pair:
    case N_field_definition:
    case N_public_field_definition:
    case N_assignment_expression:
        return true;
    default:
        return node_field(function, F_name);
    }
}

static construct construct_of(const node *n, const node *parent)
{
    switch (n->kind) {
    case N_if_statement:
        return parent->kind == N_else_clause ? CONSTRUCT_ELSE_IF : CONSTRUCT_IF;
    case N_ternary_expression:
        return CONSTRUCT_IF;
    case N_else_clause:
        return node_child(n, N_if_statement) ? CONSTRUCT_NONE : CONSTRUCT_ELSE;
    case N_for_statement:
    case N_for_in_statement:
    case N_while_statement:
    case N_do_statement:
        return CONSTRUCT_LOOP;
    case N_switch_statement:
        return CONSTRUCT_SWITCH;
    case N_switch_case:
        return CONSTRUCT_CASE;
    case N_catch_clause:
        return CONSTRUCT_CATCH;
    case T_AND:
    case T_AND_ASSIGN:
        return CONSTRUCT_AND;
    case T_OR:
    case T_OR_ASSIGN:
    case T_COALESCE:
    case T_COALESCE_ASSIGN:
        return CONSTRUCT_OR;
    case N_binary_expression:
        return js_operator(n) == T_AND || js_operator(n) == T_OR || js_operator(n) == T_COALESCE
                   ? CONSTRUCT_LOGICAL
                   : CONSTRUCT_NONE;
    case N_parenthesized_expression:
        return CONSTRUCT_LOGICAL;
    case N_break_statement:
    case N_continue_statement:
        return node_field(n, F_label) ? CONSTRUCT_JUMP : CONSTRUCT_NONE;
    case N_arrow_function:
    case N_function_expression:
    case N_generator_function:
        return is_named(n, parent) ? CONSTRUCT_FUNCTION : CONSTRUCT_LAMBDA;
    case N_function_declaration:
    case N_generator_function_declaration:
    case N_method_definition:
        return CONSTRUCT_FUNCTION;
    default:
        return CONSTRUCT_NONE;
    }
}

static bool is_head(const node *n, const node *parent)
{
    if (parent->kind == N_for_statement || parent->kind == N_for_in_statement ||
        parent->kind == N_switch_statement)
        return n->field != F_body;
    return n->field == F_condition;
}

int js_classify(const node *n, const node *parent)
{
    return (int)construct_of(n, parent) | (is_head(n, parent) ? CONSTRUCT_HEAD : 0);
}
