/* nodes.h: the node kinds and fields of the Python grammar that the lowering tells apart. */
#pragma once

#include "lang/common/syntax.h"

/* clang-format off */
#define PYTHON_KINDS(NODE, TOKEN, LITERAL, EFFECT) \
    NODE(aliased_import) NODE(argument_list) NODE(as_pattern) NODE(as_pattern_target) \
    NODE(assert_statement) NODE(assignment) NODE(attribute) NODE(augmented_assignment) NODE(await) \
    NODE(binary_operator) NODE(block) NODE(boolean_operator) NODE(break_statement) NODE(call) \
    NODE(case_clause) NODE(case_pattern) NODE(class_definition) NODE(class_pattern) \
    NODE(comparison_operator) NODE(concatenated_string) NODE(conditional_expression) \
    NODE(continue_statement) NODE(decorated_definition) NODE(decorator) NODE(default_parameter) \
    NODE(delete_statement) \
    NODE(dict_pattern) NODE(dictionary) NODE(dictionary_comprehension) NODE(dictionary_splat) \
    NODE(dictionary_splat_pattern) NODE(dotted_name) NODE(elif_clause) NODE(ellipsis) \
    NODE(else_clause) NODE(except_clause) NODE(expression_list) NODE(expression_statement) \
    LITERAL(false, BOOL) NODE(finally_clause) LITERAL(float, FLOAT) NODE(for_in_clause) \
    NODE(for_statement) NODE(function_definition) NODE(future_import_statement) \
    NODE(generator_expression) NODE(generic_type) NODE(global_statement) NODE(identifier) \
    NODE(if_clause) NODE(if_statement) NODE(import_from_statement) NODE(import_statement) \
    LITERAL(integer, INT) NODE(interpolation) NODE(keyword_argument) NODE(keyword_pattern) \
    NODE(keyword_separator) NODE(lambda) NODE(list) NODE(list_comprehension) NODE(list_pattern) \
    NODE(list_splat) NODE(list_splat_pattern) NODE(match_statement) EFFECT(named_expression) \
    LITERAL(none, NULL) NODE(nonlocal_statement) NODE(not_operator) NODE(pair) \
    NODE(parenthesized_expression) NODE(pass_statement) NODE(pattern_list) NODE(raise_statement) \
    NODE(return_statement) NODE(set) NODE(set_comprehension) NODE(slice) NODE(splat_pattern) \
    NODE(string) NODE(string_content) NODE(subscript) LITERAL(true, BOOL) NODE(try_statement) \
    NODE(tuple) NODE(tuple_pattern) NODE(type_alias_statement) NODE(type_parameter) \
    NODE(typed_default_parameter) NODE(typed_parameter) NODE(unary_operator) NODE(union_pattern) \
    NODE(while_statement) NODE(wildcard_import) NODE(with_clause) NODE(with_statement) NODE(yield) \
    TOKEN(AND, "and") TOKEN(OR, "or") TOKEN(ASYNC, "async") TOKEN(FROM, "from") TOKEN(BAR, "|") \
    TOKEN(COLON, ":") TOKEN(COMMA, ",") TOKEN(UNDERSCORE, "_")

#define PYTHON_FIELDS(FIELD) \
    FIELD(alias) FIELD(arguments) FIELD(attribute) FIELD(definition) FIELD(expression) \
    FIELD(function) FIELD(guard) FIELD(key) FIELD(left) FIELD(module_name) FIELD(name) \
    FIELD(parameters) FIELD(return_type) FIELD(right) FIELD(subject) FIELD(subscript) \
    FIELD(superclasses) FIELD(type) FIELD(type_parameters) FIELD(value)
/* clang-format on */

SYNTAX_ENUMS(PYTHON_KINDS, PYTHON_FIELDS);
