/* nodes.h: one vocabulary for the C and C++ grammars, the second of which extends the first. */
#pragma once

#include "lang/common/syntax.h"

/* clang-format off */
#define C_KINDS(NODE, TOKEN, LITERAL, EFFECT) \
    /* Declarations. */ \
    NODE(declaration) NODE(field_declaration) NODE(function_definition) NODE(type_definition) \
    NODE(alias_declaration) NODE(using_declaration) NODE(friend_declaration) \
    NODE(template_declaration) NODE(template_instantiation) NODE(concept_definition) \
    NODE(namespace_definition) NODE(namespace_alias_definition) NODE(nested_namespace_specifier) \
    NODE(linkage_specification) NODE(declaration_list) NODE(access_specifier) NODE(enumerator) \
    NODE(base_class_clause) NODE(storage_class_specifier) NODE(type_qualifier) \
    NODE(virtual_specifier) NODE(explicit_function_specifier) NODE(pure_virtual_clause) \
    NODE(field_initializer_list) NODE(trailing_return_type) NODE(bitfield_clause) \
    NODE(optional_parameter_declaration) NODE(variadic_parameter) \
    NODE(variadic_parameter_declaration) NODE(template_template_parameter_declaration) \
    /* Declarators. */ \
    NODE(init_declarator) NODE(attributed_declarator) NODE(variadic_declarator) \
    NODE(pointer_declarator) NODE(abstract_pointer_declarator) NODE(array_declarator) \
    NODE(abstract_array_declarator) NODE(function_declarator) NODE(abstract_function_declarator) \
    NODE(reference_declarator) NODE(abstract_reference_declarator) NODE(parenthesized_declarator) \
    NODE(abstract_parenthesized_declarator) NODE(structured_binding_declarator) \
    NODE(ms_call_modifier) \
    /* Names. */ \
    NODE(identifier) NODE(field_identifier) NODE(type_identifier) NODE(qualified_identifier) \
    NODE(dependent_name) NODE(destructor_name) NODE(operator_name) NODE(operator_cast) \
    NODE(template_type) NODE(template_function) NODE(template_method) \
    /* Types. */ \
    NODE(struct_specifier) NODE(union_specifier) NODE(class_specifier) NODE(enum_specifier) \
    NODE(primitive_type) NODE(sized_type_specifier) NODE(type_descriptor) NODE(dependent_type) \
    NODE(decltype) NODE(macro_type_specifier) \
    /* Statements. */ \
    NODE(compound_statement) NODE(expression_statement) NODE(if_statement) NODE(else_clause) \
    NODE(switch_statement) NODE(case_statement) NODE(while_statement) NODE(do_statement) \
    NODE(for_statement) NODE(for_range_loop) NODE(condition_clause) NODE(init_statement) \
    NODE(return_statement) NODE(co_return_statement) NODE(throw_statement) NODE(break_statement) \
    NODE(continue_statement) NODE(goto_statement) NODE(labeled_statement) NODE(try_statement) \
    NODE(catch_clause) NODE(seh_try_statement) NODE(seh_except_clause) NODE(seh_finally_clause) \
    /* Expressions. */ \
    NODE(call_expression) NODE(argument_list) NODE(field_expression) NODE(subscript_expression) \
    NODE(pointer_expression) NODE(unary_expression) NODE(binary_expression) \
    EFFECT(update_expression) EFFECT(assignment_expression) NODE(conditional_expression) \
    NODE(comma_expression) NODE(parenthesized_expression) NODE(cast_expression) \
    NODE(sizeof_expression) NODE(alignof_expression) NODE(offsetof_expression) \
    NODE(delete_expression) \
    NODE(new_expression) NODE(lambda_expression) NODE(lambda_capture_initializer) \
    NODE(compound_literal_expression) NODE(parameter_pack_expansion) NODE(initializer_list) \
    NODE(initializer_pair) NODE(field_designator) NODE(number_literal) LITERAL(char_literal, CHAR) \
    NODE(string_literal) NODE(raw_string_literal) NODE(raw_string_content) \
    NODE(concatenated_string) NODE(this) TOKEN(INLINE, "inline") TOKEN(STATIC, "static") \
    TOKEN(EXTERN, "extern") TOKEN(CONST, "const") TOKEN(CONSTEXPR, "constexpr") \
    TOKEN(CLASS, "class") TOKEN(STRUCT, "struct") TOKEN(NAMESPACE, "namespace") \
    TOKEN(ENUM, "enum") TOKEN(PRIVATE, "private") TOKEN(UNSIGNED, "unsigned") TOKEN(LONG, "long") \
    TOKEN(SHORT, "short") TOKEN(ELLIPSIS, "...") TOKEN(ARROW, "->") TOKEN(ASSIGN, "=") \
    TOKEN(STAR, "*") TOKEN(AND, "&&") TOKEN(AND_WORD, "and") TOKEN(OR, "||") TOKEN(OR_WORD, "or") \
    LITERAL(null, NULL) LITERAL(true, BOOL) LITERAL(false, BOOL)

#define C_FIELDS(FIELD) \
    FIELD(argument) FIELD(arguments) FIELD(captures) FIELD(declarator) FIELD(default_type) \
    FIELD(default_value) FIELD(designator) FIELD(field) FIELD(function) FIELD(index) \
    FIELD(indices) FIELD(initializer) FIELD(left) FIELD(member) FIELD(name) FIELD(parameters) \
    FIELD(placement) FIELD(right) FIELD(scope) FIELD(size) FIELD(template_parameters) FIELD(type) \
    FIELD(update) FIELD(value)
/* clang-format on */

SYNTAX_ENUMS(C_KINDS, C_FIELDS);
