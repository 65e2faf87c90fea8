/* nodes.h: the node kinds and fields of the Rust grammar that the lowering tells apart. */
#pragma once

#include "lang/common/syntax.h"

/* clang-format off */
#define RUST_KINDS(NODE, TOKEN, LITERAL, EFFECT) \
    /* Items. */ \
    NODE(associated_type) NODE(attribute_item) NODE(const_item) NODE(const_parameter) \
    NODE(empty_statement) NODE(enum_item) NODE(enum_variant) NODE(extern_crate_declaration) \
    NODE(field_declaration) NODE(foreign_mod_item) NODE(function_item) NODE(function_modifiers) \
    NODE(function_signature_item) NODE(impl_item) NODE(inner_attribute_item) \
    NODE(macro_definition) NODE(mod_item) NODE(parameter) NODE(self_parameter) NODE(static_item) \
    NODE(struct_item) NODE(trait_item) NODE(type_item) NODE(type_parameter) NODE(union_item) \
    NODE(use_declaration) NODE(variadic_parameter) NODE(visibility_modifier) NODE(where_clause) \
    NODE(mutable_specifier) \
    /* Paths. */ \
    NODE(bracketed_type) NODE(crate) NODE(identifier) NODE(metavariable) NODE(qualified_type) \
    NODE(scoped_identifier) NODE(scoped_type_identifier) NODE(scoped_use_list) NODE(self) \
    NODE(super) NODE(type_identifier) NODE(use_as_clause) NODE(use_list) NODE(use_wildcard) \
    /* Types. */ \
    NODE(abstract_type) NODE(array_type) NODE(bounded_type) NODE(dynamic_type) NODE(function_type) \
    NODE(generic_type) NODE(generic_type_with_turbofish) NODE(higher_ranked_trait_bound) \
    NODE(lifetime) NODE(pointer_type) NODE(primitive_type) NODE(reference_type) NODE(trait_bounds) \
    NODE(tuple_type) NODE(type_binding) \
    /* Patterns. */ \
    NODE(captured_pattern) NODE(field_pattern) NODE(match_pattern) NODE(or_pattern) \
    NODE(remaining_field_pattern) NODE(slice_pattern) NODE(struct_pattern) NODE(tuple_pattern) \
    NODE(tuple_struct_pattern) \
    /* Expressions. */ \
    NODE(array_expression) EFFECT(assignment_expression) NODE(await_expression) \
    NODE(base_field_initializer) NODE(binary_expression) LITERAL(boolean_literal, BOOL) \
    NODE(call_expression) NODE(char_literal) NODE(closure_expression) \
    EFFECT(compound_assignment_expr) NODE(field_expression) NODE(field_initializer) \
    NODE(float_literal) NODE(generic_function) NODE(index_expression) NODE(integer_literal) \
    NODE(macro_invocation) NODE(parenthesized_expression) NODE(range_expression) \
    NODE(raw_string_literal) NODE(reference_expression) NODE(shorthand_field_initializer) \
    NODE(string_literal) NODE(struct_expression) NODE(token_repetition) NODE(token_tree) \
    NODE(try_expression) NODE(tuple_expression) NODE(type_cast_expression) NODE(unary_expression) \
    /* Control. */ \
    NODE(async_block) NODE(block) EFFECT(break_expression) NODE(const_block) \
    EFFECT(continue_expression) NODE(else_clause) NODE(expression_statement) NODE(for_expression) \
    NODE(if_expression) NODE(label) NODE(let_chain) NODE(let_condition) NODE(let_declaration) \
    NODE(loop_expression) NODE(match_arm) NODE(match_expression) EFFECT(return_expression) \
    NODE(while_expression) \
    /* Tokens. */ \
    TOKEN(AND, "&&") TOKEN(OR, "||") TOKEN(LESS, "<") TOKEN(STAR, "*") TOKEN(BANG, "!") \
    TOKEN(QUESTION, "?") TOKEN(DOT, ".") TOKEN(PATH, "::") TOKEN(COLON, ":") TOKEN(SEMICOLON, ";") \
    TOKEN(ASSIGN, "=") TOKEN(QUOTE, "'") TOKEN(UNDERSCORE, "_") TOKEN(PARENTHESIS, "(") \
    TOKEN(ASYNC, "async") TOKEN(AWAIT, "await") TOKEN(DEFAULT, "default") TOKEN(ENUM, "enum") \
    TOKEN(FN, "fn") TOKEN(IF, "if") TOKEN(LET, "let") TOKEN(MOD, "mod") TOKEN(STRUCT, "struct") \
    TOKEN(ARROW, "=>") TOKEN(BAR, "|") TOKEN(INCLUSIVE, "..=")

#define RUST_FIELDS(FIELD) \
    FIELD(alias) FIELD(argument) FIELD(arguments) FIELD(bounds) FIELD(default_type) FIELD(element) \
    FIELD(field) FIELD(function) FIELD(left) FIELD(length) FIELD(list) FIELD(name) \
    FIELD(parameters) FIELD(path) FIELD(pattern) FIELD(return_type) FIELD(right) FIELD(trait) \
    FIELD(type) FIELD(type_arguments) FIELD(type_parameters) FIELD(value)
/* clang-format on */

SYNTAX_ENUMS(RUST_KINDS, RUST_FIELDS);
