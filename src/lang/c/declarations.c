/* declarations.c: lowers variables, namespaces, templates and `using`, and dispatches the rest. */
#include "lang/c/lowering.h"

decl_id c_declare(lowering *lx, decl_kind kind, const node *name, c_site site, const node *body)
{
    name = c_last_name(name);
    decl_spec spec = spec_of(lx, kind, name, site.whole, site.flags);
    spec.name = c_name_text(lx, name);
    const decl *parent = current_decl(lx);
    if (kind == DECL_VARIABLE && decl_is_callable(parent))
        return builder_declare(lx->out, &spec);

    /* In C, a nested struct or enum has file scope. So has a function that a block declares. */
    bool is_type = kind == DECL_STRUCT || kind == DECL_ENUM;
    if ((is_type && !state_of(lx)->is_cpp && decl_is_class(parent) &&
         !(parent->flags & DECL_LOCAL) && (name || kind == DECL_ENUM)) ||
        (kind == DECL_FUNCTION && site.flags & DECL_PROTOTYPE && decl_is_callable(parent)))
        spec.place = PLACE_MODULE;
    spec.flags |= state_of(lx)->member_flags;
    if (spec.flags & DECL_INTERNAL || decl_is_callable(parent))
        spec.flags &= ~DECL_PUBLIC;
    if (c_group_at(lx, spec.at))
        spec.flags |= DECL_CONDITIONAL;
    spec.extent.start = c_start_with_macros(lx, spec.extent.start);
    decl_id id = builder_declare(lx->out, &spec);
    describe(lx, id, body);
    return id;
}

void c_declare_template_parameters(lowering *lx, const node *list)
{
    each_named(entry, list) {
        const node *parameter = entry->kind == N_template_template_parameter_declaration
                                    ? node_next_named(node_first_named(entry))
                                    : entry;
        const node *name = node_field(parameter, F_type)
                               ? c_read_declarator(node_field(parameter, F_declarator)).name
                               : node_child(parameter, N_type_identifier);
        op_id default_value = c_lower_type(lx, node_field(parameter, F_default_type));
        op_id base = c_lower_type(lx, node_field(parameter, F_type));
        op_id of_value = c_declared_type(lx, base, node_field(parameter, F_declarator), NULL);
        c_lower_expression(lx, node_field(parameter, F_default_value));
        decl_flags flags = slice_contains(text_of(lx, entry), "...") ? DECL_VARIADIC
                           : node_child(parameter, T_ASSIGN)         ? DECL_OPTIONAL
                                                                     : 0;
        decl_id id = set_type(lx, declare(lx, DECL_TYPE_PARAM, name, entry, flags), default_value);
        if (base) /* The type of a parameter that takes a value is its bound. */
            set_bases(lx, id, LIST(lx, of_value));
    }
}

bool c_enter_qualifier(lowering *lx, const node *name, c_site *site)
{
    const node *scope = NULL;
    bool is_generic = false;
    for (const node *n = name; node_kind(n) == N_qualified_identifier; n = node_field(n, F_name)) {
        scope = node_field(n, F_scope);
        is_generic |= node_kind(scope) == N_template_type;
    }
    if (!scope)
        return false;

    decl_id extension = declare(lx, DECL_EXTENSION, c_last_name(scope), site->whole, DECL_HIDDEN);
    op_id target = is_generic ? 0 : c_lower_qualifier(lx, &name);
    builder_enter(lx->out, extension);
    if (is_generic) {
        /* In `template <class T> void A<T>::f()`, the first or only header is the class's. */
        if (site->template)
            c_declare_template_parameters(lx, node_field(site->whole, F_parameters));
        if (site->template == site->whole)
            site->template = NULL;
        target = c_lower_qualifier(lx, &name);
    }
    set_type(lx, extension, target);
    return true;
}

/* Variables. */

static decl_flags flags_of_specifiers(const lowering *lx, const node *n)
{
    decl_flags flags = 0;
    each_named(child, n) {
        if (child->kind == N_explicit_function_specifier)
            flags |= DECL_EXPLICIT;
        if (!node_is(child, N_storage_class_specifier, N_type_qualifier))
            continue;
        int word = node_kind(node_first(child));
        if (word == T_STATIC)
            flags |= in_class(lx) ? DECL_STATIC : DECL_INTERNAL;
        else if (word == T_EXTERN)
            flags |= DECL_PROTOTYPE;
        else if (word == T_CONST || word == T_CONSTEXPR)
            flags |= DECL_CONSTANT;
    }
    return flags;
}

static void declare_bindings(lowering *lx, const node *names, op_id value)
{
    uint32_t nth = 0;
    each_named(name, names)
        declare_variable(lx, name, name, 0, emit_nth(lx, value, nth++));
}

void c_declare_bound(lowering *lx, const node *whole, op_id value)
{
    const node *declarator = node_field(whole, F_declarator);
    op_id type = c_declared_type(lx, c_lower_type(lx, node_field(whole, F_type)), declarator, NULL);
    const node *name = c_read_declarator(declarator).name;
    if (node_kind(name) == N_structured_binding_declarator)
        declare_bindings(lx, name, value);
    else if (name)
        declare_variable(lx, name, name, type, value);
}

/* Whether `T x(a)` or `T x{a}` calls a constructor, as opposed to listing elements or fields. */
static bool is_constructed(const lowering *lx, const node *declarator, const node *value)
{
    bool is_list = node_kind(value) == N_initializer_list && !node_child(declarator, T_ASSIGN) &&
                   !node_child(value, N_initializer_pair);
    return state_of(lx)->is_cpp && (is_list || node_kind(value) == N_argument_list) &&
           node_kind(node_field(declarator, F_declarator)) == N_identifier;
}

/* Lowers `T x(a)` as a call of T. The type's own op is hidden, so that T is one reference. */
static op_id construct_in_place(lowering *lx, op_id type, const node *arguments)
{
    op_id name = op_at(lx, type)->kind == OP_APPLY ? op_at(lx, type)->a : type;
    op_id callee = builder_emit(lx->out, *op_at(lx, name));
    hidden(lx, name);
    return emit_call(lx, callee, lower_each(lx, arguments, c_lower_expression), CALL_NEW);
}

static const node *value_of(const node *declarator)
{
    if (declarator->kind == N_init_declarator)
        return node_field(declarator, F_value);
    const node *next = node_next_named(declarator);
    return next && (next->field == F_default_value || next->field == F_value) ? next : NULL;
}

static void lower_variable(lowering *lx, const node *written, const node *declarator, op_id base,
                           c_site site)
{
    const node *name = c_read_declarator(declarator).name, *value = value_of(declarator);
    if (node_kind(name) == N_structured_binding_declarator) {
        declare_bindings(lx, name, c_lower_expression(lx, value));
        return;
    }
    bool is_member = c_enter_qualifier(lx, name, &site);
    op_id type = c_declared_type(lx, base, declarator, NULL);
    /* `const T *p` is no constant. Only a local keeps the flag, to choose the `const` overloads. */
    if (op_at(lx, type)->kind == OP_POINTER && !in_function(lx))
        site.flags &= ~DECL_CONSTANT;
    if (value)
        site.flags &= ~DECL_PROTOTYPE;
    decl_kind kind = is_member || in_class(lx) ? DECL_FIELD : DECL_VARIABLE;
    site.flags |= is_member ? DECL_STATIC : 0;
    bool has_long_value = node_is(value, N_initializer_list, N_lambda_expression);
    decl_id id = set_type(lx, c_declare(lx, kind, name, site, has_long_value ? value : NULL), type);

    /* A global's initialiser is lowered inside it, so that the edges start at the global. */
    bool is_entered = value && value->size > 1 && !(decl_at(lx, id)->flags & DECL_LOCAL);
    if (is_entered)
        builder_enter(lx->out, id);
    op_id initial = 0;
    if (base && node_is(written, N_type_identifier, N_qualified_identifier, N_template_type) &&
        is_constructed(lx, declarator, value))
        initial = construct_in_place(lx, base, value);
    else if (node_kind(value) == N_initializer_list && type)
        initial = c_lower_initializer(lx, emit_local(lx, id, ROLE_READ), value);
    else if (value)
        initial = c_lower_expression(lx, value);
    else if (state_of(lx)->is_cpp && in_function(lx) && type == base &&
             node_is(written, N_type_identifier, N_qualified_identifier, N_template_type))
        initial = imply_call(lx, base, 0, CALL_NEW, node_start(name));
    if (is_entered) {
        c_lower_unparsed(lx, value->end);
        builder_leave(lx->out);
    }
    initialise(lx, id, initial);
    if (is_member)
        builder_leave(lx->out);
}

/* A class or enum that stands by itself, with no declarator. */
static void lower_lone_type(lowering *lx, const node *type, c_site site)
{
    if (!node_field(type, F_body)) {
        c_lower_forward_declaration(lx, type, site);
        return;
    }
    site.flags = node_field(type, F_name) ? 0 : DECL_TRANSPARENT;
    c_lower_tagged(lx, type, site, NULL);
}

static void lower_declarators(lowering *lx, const node *n, c_site site)
{
    const node *type = node_field(n, F_type), *first = node_field(n, F_declarator);
    if (!first && c_is_tagged(type)) {
        lower_lone_type(lx, type, site);
        return;
    }
    site.flags = flags_of_specifiers(lx, n);
    bool may_be_function = state_of(lx)->is_cpp || n->kind != N_field_declaration;
    bool is_one_function = may_be_function && first && c_read_declarator(first).function &&
                           !node_next_in_field(first) && !node_field(type, F_body);
    if (is_one_function || n->kind == N_function_definition) {
        c_lower_function(lx, n, first, 0, site);
        return;
    }
    op_id base = c_lower_type(lx, type);
    each_named(child, n) {
        if (child->kind == N_bitfield_clause || child->is_error)
            c_lower_expression(lx, child);
        if (child->field != F_declarator)
            continue;
        c_declarator declarator = c_read_declarator(child);
        if (may_be_function && declarator.function)
            c_lower_function(lx, NULL, child, base, site);
        else if (declarator.name)
            lower_variable(lx, type, child, base, site);
    }
}

/* Namespaces and aliases. */

/* Enters each namespace of `a::b::c`, and gives their number. */
static uint32_t enter_namespaces(lowering *lx, const node *name, const node *whole)
{
    if (node_kind(name) == N_nested_namespace_specifier) {
        uint32_t count = 0;
        each_named(part, name)
            count += enter_namespaces(lx, part, whole);
        return count;
    }
    c_site site = {.whole = whole};
    if (!name || node_child(whole, T_INLINE))
        site.flags = DECL_TRANSPARENT | (name ? 0 : DECL_INTERNAL);
    builder_enter(lx->out, c_declare(lx, DECL_NAMESPACE, name, site, node_field(whole, F_body)));
    return 1;
}

static void lower_namespace(lowering *lx, const node *n)
{
    const node *name = node_field(n, F_name);
    decl_flags outer_flags = state_of(lx)->member_flags;
    uint32_t entered = enter_namespaces(lx, name, n);
    if (!name)
        state_of(lx)->member_flags = DECL_INTERNAL;
    c_lower_items(lx, node_field(n, F_body));
    state_of(lx)->member_flags = outer_flags;
    while (entered--)
        builder_leave(lx->out);
}

static op_id lower_namespace_path(lowering *lx, op_id outer, const node *path)
{
    if (node_kind(path) != N_nested_namespace_specifier)
        return outer ? emit_member(lx, outer, path, ROLE_IMPORT) : emit_name(lx, path, ROLE_IMPORT);
    each_named(part, path)
        outer = lower_namespace_path(lx, outer, part);
    return outer;
}

static void lower_namespace_alias(lowering *lx, const node *n)
{
    const node *name = node_field(n, F_name);
    op_id target = lower_namespace_path(lx, 0, node_next_named(name));
    set_type(lx, declare(lx, DECL_IMPORT, name, n, DECL_INTERNAL), target);
}

static void lower_using(lowering *lx, const node *n)
{
    const node *path = node_first_named(n);
    decl_spec spec = spec_of(lx, DECL_IMPORT, c_last_name(path), n, 0);
    spec.name = c_name_text(lx, c_last_name(path));
    spec.type = c_lower_name(lx, path, ROLE_IMPORT);
    if (node_child(n, T_NAMESPACE) || node_child(n, T_ENUM)) {
        spec.name = SLICE("*");
        spec.flags = DECL_WILDCARD;
    }
    if (!in_class(lx))
        spec.flags |= DECL_INTERNAL;

    /* `using Base::Base` brings in constructors, and must not hide the name of the base. */
    const op *last = op_at(lx, spec.type), *scope = op_at(lx, last->a);
    if (last->kind == OP_MEMBER && scope->kind == OP_APPLY)
        scope = op_at(lx, scope->a);
    if (last->kind != OP_MEMBER || !op_has_role(scope) || scope->b != last->b)
        builder_declare(lx->out, &spec);
}

static void lower_alias(lowering *lx, const node *n, c_site site)
{
    decl_id id = c_declare(lx, DECL_ALIAS, node_field(n, F_name), site, NULL);
    builder_enter(lx->out, id);
    c_declare_template_parameters(lx, node_field(site.template, F_parameters));
    set_type(lx, id, n->kind == N_concept_definition ? 0 : c_lower_type(lx, node_field(n, F_type)));
    builder_leave(lx->out);
}

/* A friend is no member, but one that is defined in the class is kept there to see its members. */
static void lower_friend(lowering *lx, const node *n, c_site site)
{
    const node *friend = node_first_named(n);
    site.flags = DECL_STATIC | DECL_ENTRY;
    if (node_kind(friend) == N_function_definition)
        c_lower_function(lx, friend, node_field(friend, F_declarator), 0, site);
    else if (!site.template)
        c_lower_type(lx, friend);
}

static bool lower_at(lowering *lx, const node *n, c_site site)
{
    switch (n->kind) {
    case N_declaration:
    case N_field_declaration:
    case N_function_definition:
        lower_declarators(lx, n, site);
        return true;
    case N_struct_specifier:
    case N_union_specifier:
    case N_class_specifier:
    case N_enum_specifier:
        lower_lone_type(lx, n, site);
        return true;
    case N_type_definition:
        c_lower_typedef(lx, n);
        return true;
    case N_alias_declaration:
    case N_concept_definition:
        lower_alias(lx, n, site);
        return true;
    case N_template_declaration:
        site.template = n;
        each_named(child, n)
            lower_at(lx, child, site);
        return true;
    case N_friend_declaration:
        lower_friend(lx, n, site);
        return true;
    case N_namespace_definition:
        lower_namespace(lx, n);
        return true;
    case N_namespace_alias_definition:
        lower_namespace_alias(lx, n);
        return true;
    case N_using_declaration:
        lower_using(lx, n);
        return true;
    case N_linkage_specification:
        return !node_field(n, F_body) || lower_at(lx, node_field(n, F_body), site);
    case N_declaration_list:
        c_lower_items(lx, n);
        return true;
    case N_access_specifier:
        state_of(lx)->member_flags =
            !node_child(n, T_PRIVATE) && current_decl(lx)->flags & DECL_PUBLIC ? DECL_PUBLIC : 0;
        return true;
    default:
        return n->kind == N_template_instantiation;
    }
}

bool c_lower_declaration(lowering *lx, const node *n)
{
    return lower_at(lx, n, (c_site){.whole = n});
}
