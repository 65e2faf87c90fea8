/* nodes.h: the parts of tree-sitter-go that the lowering reads. */
#pragma once

#include "lang/common/syntax.h"

/* clang-format off */
#define GO_KINDS(NODE, TOKEN, LITERAL, EFFECT) \
    NODE(array_type) NODE(assignment_statement) NODE(binary_expression) NODE(blank_identifier) \
    NODE(block) NODE(break_statement) NODE(call_expression) NODE(channel_type) \
    NODE(communication_case) NODE(composite_literal) NODE(const_declaration) NODE(const_spec) \
    NODE(continue_statement) NODE(dec_statement) NODE(default_case) NODE(dot) \
    NODE(expression_case) NODE(expression_list) NODE(expression_switch_statement) \
    LITERAL(false, BOOL) NODE(fallthrough_statement) NODE(field_declaration) \
    NODE(field_declaration_list) LITERAL(float_literal, FLOAT) NODE(for_clause) \
    NODE(for_statement) NODE(func_literal) NODE(function_declaration) NODE(function_type) \
    NODE(generic_type) NODE(goto_statement) NODE(identifier) NODE(if_statement) \
    LITERAL(imaginary_literal, FLOAT) NODE(implicit_length_array_type) NODE(import_spec) \
    NODE(inc_statement) NODE(index_expression) LITERAL(int_literal, INT) NODE(interface_type) \
    LITERAL(interpreted_string_literal, STRING) LITERAL(iota, INT) NODE(keyed_element) \
    NODE(label_name) NODE(literal_element) NODE(literal_value) NODE(map_type) \
    NODE(method_declaration) NODE(method_elem) NODE(negated_type) LITERAL(nil, NULL) \
    NODE(package_clause) NODE(parameter_declaration) NODE(parameter_list) \
    NODE(parenthesized_expression) NODE(parenthesized_type) NODE(pointer_type) \
    NODE(qualified_type) NODE(range_clause) LITERAL(raw_string_literal, STRING) \
    NODE(receive_statement) NODE(return_statement) LITERAL(rune_literal, CHAR) \
    NODE(select_statement) NODE(selector_expression) NODE(send_statement) \
    NODE(short_var_declaration) NODE(slice_expression) NODE(slice_type) NODE(statement_list) \
    NODE(struct_type) LITERAL(true, BOOL) NODE(type_alias) NODE(type_assertion_expression) \
    NODE(type_case) NODE(type_constraint) NODE(type_conversion_expression) NODE(type_declaration) \
    NODE(type_elem) NODE(type_identifier) NODE(type_instantiation_expression) NODE(type_spec) \
    NODE(type_switch_statement) NODE(unary_expression) NODE(var_declaration) NODE(var_spec) \
    NODE(var_spec_list) NODE(variadic_argument) NODE(variadic_parameter_declaration) \
    TOKEN(AND, "&&") TOKEN(OR, "||") TOKEN(STAR, "*") TOKEN(AMPERSAND, "&") TOKEN(ARROW, "<-") \
    TOKEN(ASSIGN, "=") TOKEN(DEFINE, ":=") TOKEN(OPEN_PAREN, "(") TOKEN(OPEN_BRACE, "{") \
    TOKEN(ELSE, "else")

#define GO_FIELDS(FIELD) \
    FIELD(alias) FIELD(arguments) FIELD(communication) FIELD(element) FIELD(field) FIELD(function) \
    FIELD(index) FIELD(initializer) FIELD(key) FIELD(left) FIELD(length) FIELD(name) \
    FIELD(operand) FIELD(package) FIELD(parameters) FIELD(path) FIELD(receiver) FIELD(result) \
    FIELD(right) FIELD(type) FIELD(type_arguments) FIELD(type_parameters) FIELD(update) \
    FIELD(value)
/* clang-format on */

SYNTAX_ENUMS(GO_KINDS, GO_FIELDS);
