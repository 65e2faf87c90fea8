/* types.c: lowers names, written types and declarators. */
#include "lang/c/lowering.h"

/* Names. */

static bool has_arguments(const node *name)
{
    return node_is(name, N_template_type, N_template_function, N_template_method);
}

const node *c_last_name(const node *name)
{
    while (node_is(name, N_dependent_name, N_qualified_identifier) || has_arguments(name))
        name = name->kind == N_dependent_name ? node_first_named(name)
                                              : node_skip_tokens(node_field(name, F_name));
    return name;
}

slice c_name_text(lowering *lx, const node *name)
{
    slice text = text_of(lx, name);
    int kind = node_kind(name);
    const node *parameters = kind == N_operator_cast ? c_read_declarator(name).function : NULL;
    if (parameters)
        text.len = parameters->start - name->start;
    else if (kind != N_operator_name && kind != N_destructor_name)
        return text;

    char *joined = arena_alloc(lx->pool, text.len + 1);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        bool is_space = (unsigned char)text.ptr[i] <= ' ';
        if (!is_space)
            joined[len++] = text.ptr[i];
        else if (len && char_is_word_or_dollar(joined[len - 1]) && i + 1 < text.len &&
                 char_is_word_or_dollar(text.ptr[i + 1]))
            joined[len++] = ' ';
    }
    return (slice){joined, len};
}

/* Lowers one part of a name: as a member of `object` if `is_member`, else as a plain name. */
static op_id lower_part(lowering *lx, op_id object, bool is_member, const node *part,
                        name_role role)
{
    if (node_kind(part) == N_dependent_name)
        part = node_first_named(part);
    if (node_kind(part) == N_decltype)
        return c_lower_type(lx, part);
    const node *name = c_last_name(part);
    slice text = c_name_text(lx, name);
    op_id id = is_member ? emit_member_at(lx, object, text, node_start(name), role)
                         : emit_name_at(lx, text, node_start(name), role);
    if (!has_arguments(part))
        return id;
    return emit_apply(lx, id, lower_each(lx, node_field(part, F_arguments), c_lower_expression));
}

op_id c_lower_qualifier(lowering *lx, const node **name)
{
    op_id scope = 0;
    for (bool is_first = true; node_kind(*name) == N_qualified_identifier; is_first = false) {
        const node *part = node_field(*name, F_scope);
        scope = part ? lower_part(lx, scope, !is_first, part, ROLE_QUALIFIER)
                     : hidden(lx, emit_import(lx, SLICE("::"), (*name)->start, false));
        *name = node_skip_tokens(node_field(*name, F_name));
    }
    return scope;
}

op_id c_lower_name(lowering *lx, const node *name, name_role role)
{
    bool is_qualified = node_kind(name) == N_qualified_identifier;
    op_id scope = c_lower_qualifier(lx, &name);
    return lower_part(lx, scope, is_qualified, name, role);
}

op_id c_lower_member(lowering *lx, op_id object, const node *name, name_role role)
{
    if (node_kind(name) == N_qualified_identifier)
        return c_lower_name(lx, name, role); /* `p->Base::f` is the base's, whatever `p` is. */
    return lower_part(lx, object, true, name, role);
}

/* Declarators. */

/* The declarator that this one wraps; `n` itself if it is a name. */
static const node *inner_declarator(const node *n)
{
    switch (n->kind) {
    case N_init_declarator:
    case N_pointer_declarator:
    case N_abstract_pointer_declarator:
    case N_array_declarator:
    case N_abstract_array_declarator:
    case N_function_declarator:
    case N_abstract_function_declarator:
        return node_field(n, F_declarator);
    case N_reference_declarator:
    case N_abstract_reference_declarator:
    case N_parenthesized_declarator:
    case N_abstract_parenthesized_declarator:
    case N_attributed_declarator:
    case N_variadic_declarator:
        n = node_first_named(n);
        return node_kind(n) == N_ms_call_modifier ? node_next_named(n) : n;
    default:
        return n;
    }
}

static bool adds_pointer(const node *n)
{
    return node_is(n, N_pointer_declarator, N_abstract_pointer_declarator, N_array_declarator,
                   N_abstract_array_declarator);
}

static bool adds_parameters(const node *n)
{
    return node_is(n, N_function_declarator, N_abstract_function_declarator);
}

c_declarator c_read_declarator(const node *n)
{
    const node *function = NULL;
    for (const node *inner; n && (inner = inner_declarator(n)) != n; n = inner) {
        if (adds_parameters(n))
            function = n;
        else if (adds_pointer(n) || n->kind == N_reference_declarator)
            function = NULL;
    }
    if (node_kind(c_last_name(n)) == N_operator_cast)
        function = c_read_declarator(node_field(c_last_name(n), F_declarator)).function;
    return (c_declarator){n, function};
}

static op_id lower_parameter_type(lowering *lx, const node *parameter)
{
    op_id base = c_lower_type(lx, node_field(parameter, F_type));
    return c_declared_type(lx, base, node_field(parameter, F_declarator), NULL);
}

op_id c_declared_type(lowering *lx, op_id type, const node *n, const node *stop)
{
    for (const node *inner; n && n != stop && (inner = inner_declarator(n)) != n; n = inner) {
        if (adds_parameters(n)) {
            const node *list = node_field(n, F_parameters);
            list_id types =
                c_has_no_parameters(lx, list) ? 0 : lower_each(lx, list, lower_parameter_type);
            type = emit(lx, OP_SIGNATURE, SIGNATURE_BARE, n->start, type, types);
        } else if (adds_pointer(n)) {
            const node *size = node_field(n, F_size);
            if (node_kind(size) != N_number_literal)
                c_lower_expression(lx, size);
            /* A pointer to a function is called as the function is. */
            bool is_function =
                op_at(lx, type)->kind == OP_SIGNATURE && n->kind != N_array_declarator;
            if (is_function)
                op_at(lx, type)->sub = SIGNATURE_VALUE;
            else if (type)
                type = emit_on(lx, OP_POINTER, 0, type, 0);
        }
    }
    return type;
}

/* Types. */

op_id c_integer_type(lowering *lx, const char *unsigned_name, bool is_unsigned)
{
    return shared_builtin(lx, slice_of(unsigned_name + (is_unsigned ? 0 : strlen("unsigned_"))));
}

/* The grammars take the standard typedefs for primitive types too. */
static op_id lower_primitive(lowering *lx, const node *n)
{
    static const struct {
        const char *type, *typedefs;
    } types[] = {
        {"unsigned_long", "size_t uint64_t uintptr_t"},
        {"long", "int64_t ssize_t ptrdiff_t intptr_t"},
        {"unsigned_int", "uint32_t char32_t"},
        {"int", "int32_t"},
        {"unsigned_short", "uint16_t char16_t"},
        {"short", "int16_t"},
        {"unsigned_char", "uint8_t"},
        {"char", "int8_t char8_t"},
    };
    slice word = text_of(lx, n);
    if (!slice_ends_with(word, "_t"))
        return shared_builtin(lx, word);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (slice_among(word, types[i].typedefs))
            return shared_builtin(lx, slice_of(types[i].type));
    return 0;
}

static op_id lower_sized(lowering *lx, const node *n)
{
    const node *base = node_field(n, F_type);
    if (text_is(lx, base, "double"))
        return lower_primitive(lx, base);
    const char *type = text_is(lx, base, "char") ? "unsigned_char"
                       : node_child(n, T_SHORT)  ? "unsigned_short"
                       : node_child(n, T_LONG)   ? "unsigned_long"
                                                 : "unsigned_int";
    return c_integer_type(lx, type, node_child(n, T_UNSIGNED));
}

op_id c_lower_type(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_primitive_type:
        return lower_primitive(lx, n);
    case N_sized_type_specifier:
        return lower_sized(lx, n);
    case N_type_identifier:
        return emit_name(lx, n, ROLE_TYPE);
    case N_qualified_identifier:
    case N_template_type:
        return c_lower_name(lx, n, ROLE_TYPE);
    case N_struct_specifier:
    case N_union_specifier:
    case N_class_specifier:
    case N_enum_specifier:
        return c_lower_tagged(lx, n, (c_site){.whole = n}, NULL);
    case N_type_descriptor:
        return lower_parameter_type(lx, n);
    case N_dependent_type:
    case N_trailing_return_type:
        return c_lower_type(lx, node_first_named(n));
    case N_decltype:
        return emit_on(lx, OP_TYPEOF, 0, c_lower_expression(lx, node_first_named(n)), 0);
    case N_macro_type_specifier:
        emit_name(lx, node_field(n, F_name), ROLE_READ);
        c_lower_type(lx, node_field(n, F_type));
        return 0;
    default:
        return 0;
    }
}
