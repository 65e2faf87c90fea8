/* nodes.h: one vocabulary for the JavaScript, TypeScript and TSX grammars. */
#pragma once

#include "lang/common/syntax.h"

/* clang-format off */
#define JS_KINDS(NODE, TOKEN, LITERAL, EFFECT) \
    NODE(abstract_class_declaration) NODE(abstract_method_signature) NODE(accessibility_modifier) \
    NODE(ambient_declaration) NODE(arguments) NODE(array) NODE(array_pattern) NODE(array_type) \
    NODE(arrow_function) NODE(as_expression) NODE(asserts) NODE(asserts_annotation) \
    EFFECT(assignment_expression) NODE(assignment_pattern) EFFECT(augmented_assignment_expression) \
    NODE(await_expression) NODE(binary_expression) NODE(break_statement) NODE(call_expression) \
    NODE(call_signature) NODE(catch_clause) NODE(class) NODE(class_declaration) \
    NODE(class_heritage) NODE(class_static_block) NODE(computed_property_name) \
    NODE(conditional_type) NODE(construct_signature) NODE(constructor_type) \
    NODE(continue_statement) NODE(decorator) NODE(do_statement) NODE(else_clause) \
    NODE(enum_assignment) NODE(enum_declaration) NODE(export_clause) NODE(export_statement) \
    NODE(expression_statement) NODE(extends_clause) NODE(extends_type_clause) LITERAL(false, BOOL) \
    NODE(finally_clause) NODE(field_definition) NODE(for_in_statement) NODE(for_statement) \
    NODE(function_declaration) NODE(function_expression) NODE(function_signature) \
    NODE(function_type) NODE(generator_function) NODE(generator_function_declaration) \
    NODE(generic_type) NODE(identifier) NODE(if_statement) NODE(implements_clause) NODE(import) \
    NODE(import_alias) NODE(import_clause) NODE(import_require_clause) NODE(import_statement) \
    NODE(index_signature) NODE(index_type_query) NODE(infer_type) NODE(instantiation_expression) \
    NODE(interface_declaration) NODE(internal_module) NODE(intersection_type) NODE(jsx_attribute) \
    NODE(jsx_element) NODE(jsx_expression) NODE(jsx_self_closing_element) NODE(labeled_statement) \
    NODE(lexical_declaration) NODE(literal_type) NODE(lookup_type) NODE(mapped_type_clause) \
    NODE(member_expression) NODE(method_definition) NODE(method_signature) NODE(module) \
    NODE(named_imports) NODE(namespace_export) NODE(namespace_import) NODE(nested_identifier) \
    NODE(nested_type_identifier) NODE(new_expression) NODE(non_null_expression) \
    LITERAL(null, NULL) LITERAL(number, INT) NODE(object) NODE(object_assignment_pattern) \
    NODE(object_pattern) NODE(object_type) NODE(optional_parameter) NODE(override_modifier) \
    NODE(pair) NODE(pair_pattern) NODE(parenthesized_expression) NODE(predefined_type) \
    NODE(private_property_identifier) NODE(property_signature) NODE(public_field_definition) \
    NODE(regex) NODE(required_parameter) NODE(rest_pattern) NODE(return_statement) \
    NODE(satisfies_expression) NODE(sequence_expression) NODE(shorthand_property_identifier) \
    NODE(shorthand_property_identifier_pattern) NODE(spread_element) NODE(statement_block) \
    LITERAL(string, STRING) NODE(subscript_expression) NODE(super) NODE(switch_case) \
    NODE(switch_default) NODE(switch_statement) NODE(template_literal_type) NODE(template_string) \
    NODE(template_substitution) NODE(ternary_expression) NODE(this) NODE(this_type) \
    NODE(throw_statement) LITERAL(true, BOOL) NODE(try_statement) NODE(tuple_type) \
    NODE(type_alias_declaration) NODE(type_assertion) NODE(type_identifier) NODE(type_predicate) \
    NODE(type_query) NODE(unary_expression) LITERAL(undefined, NULL) NODE(union_type) \
    NODE(update_expression) NODE(using_declaration) NODE(variable_declaration) \
    NODE(variable_declarator) NODE(while_statement) NODE(with_statement) NODE(yield_expression) \
    TOKEN(ABSTRACT, "abstract") TOKEN(AND, "&&") TOKEN(AND_ASSIGN, "&&=") TOKEN(ASYNC, "async") \
    TOKEN(AWAIT, "await") TOKEN(COALESCE, "??") TOKEN(COALESCE_ASSIGN, "?\?=") TOKEN(COMMA, ",") \
    TOKEN(CONST, "const") TOKEN(DEFAULT, "default") TOKEN(EQUALS, "=") TOKEN(GET, "get") \
    TOKEN(IN, "in") TOKEN(INSTANCEOF, "instanceof") TOKEN(OR, "||") TOKEN(OR_ASSIGN, "||=") \
    TOKEN(PLUS_ASSIGN, "+=") TOKEN(READONLY, "readonly") TOKEN(QUESTION, "?") TOKEN(SET, "set") \
    TOKEN(STAR, "*") TOKEN(STATIC, "static") TOKEN(STATIC_GET, "static get") \
    TOKEN(TYPEOF, "typeof") TOKEN(VAR, "var")

#define JS_FIELDS(FIELD) \
    FIELD(alias) FIELD(argument) FIELD(arguments) FIELD(attribute) FIELD(close_tag) FIELD(constraint) \
    FIELD(constructor) FIELD(declaration) FIELD(function) FIELD(increment) FIELD(index) \
    FIELD(index_type) FIELD(initializer) FIELD(key) FIELD(kind) FIELD(label) FIELD(left) \
    FIELD(name) FIELD(object) FIELD(open_tag) FIELD(parameter) FIELD(parameters) FIELD(pattern) \
    FIELD(property) FIELD(return_type) FIELD(right) FIELD(source) FIELD(type) \
    FIELD(type_arguments) FIELD(type_parameters) FIELD(value)
/* clang-format on */

SYNTAX_ENUMS(JS_KINDS, JS_FIELDS);
