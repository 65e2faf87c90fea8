/* nodes.h: the node kinds and fields of tree-sitter-java that the lowering tells apart. */
#pragma once

#include "lang/common/syntax.h"

/* clang-format off */
#define JAVA_KINDS(NODE, TOKEN, LITERAL, EFFECT) \
    NODE(annotation) NODE(annotation_type_declaration) NODE(annotation_type_element_declaration) \
    NODE(array_access) NODE(array_creation_expression) NODE(array_initializer) NODE(array_type) \
    EFFECT(assignment_expression) NODE(asterisk) NODE(binary_expression) \
    NODE(binary_integer_literal) NODE(block) NODE(boolean_type) NODE(break_statement) \
    NODE(cast_expression) NODE(catch_clause) NODE(catch_formal_parameter) NODE(catch_type) \
    LITERAL(character_literal, CHAR) NODE(class_body) NODE(class_declaration) NODE(class_literal) \
    NODE(compact_constructor_declaration) NODE(constant_declaration) NODE(constructor_declaration) \
    NODE(continue_statement) NODE(decimal_floating_point_literal) NODE(decimal_integer_literal) \
    NODE(do_statement) NODE(element_value_array_initializer) NODE(element_value_pair) \
    NODE(enhanced_for_statement) NODE(enum_body_declarations) NODE(enum_constant) \
    NODE(enum_declaration) TOKEN(TRANSIENT, "transient") \
    NODE(explicit_constructor_invocation) NODE(exports_module_directive) \
    NODE(opens_module_directive) TOKEN(OPEN, "open") NODE(expression_statement) \
    NODE(extends_interfaces) LITERAL(false, BOOL) NODE(field_access) NODE(field_declaration) \
    NODE(finally_clause) NODE(floating_point_type) NODE(for_statement) NODE(formal_parameter) \
    NODE(generic_type) NODE(guard) NODE(hex_floating_point_literal) NODE(hex_integer_literal) \
    NODE(identifier) NODE(if_statement) NODE(import_declaration) NODE(instanceof_expression) \
    NODE(integral_type) NODE(interface_declaration) NODE(labeled_statement) \
    NODE(lambda_expression) NODE(local_variable_declaration) NODE(marker_annotation) \
    NODE(method_declaration) NODE(method_invocation) NODE(method_reference) NODE(modifiers) \
    NODE(module_declaration) LITERAL(null_literal, NULL) NODE(object_creation_expression) \
    NODE(octal_integer_literal) NODE(package_declaration) NODE(parenthesized_expression) \
    NODE(pattern) NODE(permits) NODE(provides_module_directive) NODE(record_declaration) \
    NODE(record_pattern) NODE(record_pattern_body) NODE(record_pattern_component) NODE(resource) \
    NODE(return_statement) NODE(scoped_identifier) NODE(scoped_type_identifier) \
    NODE(spread_parameter) NODE(string_literal) NODE(super) NODE(super_interfaces) \
    NODE(superclass) NODE(switch_expression) NODE(switch_label) NODE(switch_rule) \
    NODE(ternary_expression) NODE(this) NODE(throw_statement) NODE(throws) LITERAL(true, BOOL) \
    NODE(try_statement) NODE(try_with_resources_statement) NODE(type_arguments) NODE(type_bound) \
    NODE(type_identifier) NODE(type_pattern) NODE(unary_expression) NODE(update_expression) \
    NODE(uses_module_directive) NODE(variable_declarator) NODE(void_type) NODE(while_statement) \
    NODE(yield_statement) TOKEN(ABSTRACT, "abstract") TOKEN(CASE, "case") \
    TOKEN(DEFAULT, "default") TOKEN(ELSE, "else") TOKEN(FINAL, "final") TOKEN(PRIVATE, "private") \
    TOKEN(PROTECTED, "protected") TOKEN(PUBLIC, "public") TOKEN(STATIC, "static") TOKEN(AND, "&&") \
    TOKEN(OR, "||") TOKEN(ASSIGN, "=") TOKEN(BRACKET, "[")

#define JAVA_FIELDS(FIELD) \
    FIELD(arguments) FIELD(array) FIELD(constructor) FIELD(declarator) FIELD(dimensions) \
    FIELD(element) FIELD(field) FIELD(index) FIELD(init) FIELD(key) FIELD(left) FIELD(name) \
    FIELD(object) FIELD(operand) FIELD(parameters) FIELD(pattern) FIELD(right) FIELD(scope) \
    FIELD(type) FIELD(type_arguments) FIELD(type_parameters) FIELD(update) FIELD(value)
/* clang-format on */

SYNTAX_ENUMS(JAVA_KINDS, JAVA_FIELDS);
