/* functions.c: lowers functions, methods, lambdas and the bodies that follow macros like `TEST`. */
#include "lang/c/lowering.h"

enum {
    MAX_TITLE = 100
};

bool c_has_no_parameters(const lowering *lx, const node *list)
{
    const node *first = node_first_named(list);
    return !first || (first->size == 2 && !node_next_named(first) && text_is(lx, first, "void"));
}

static void declare_parameter(lowering *lx, const node *n, bool is_old_style)
{
    const node *type = node_field(n, F_type), *declarator = node_field(n, F_declarator);
    const node *name = c_read_declarator(declarator).name;
    if (is_old_style && n->kind == N_identifier)
        name = n;
    if (is_old_style && !declarator && node_kind(type) == N_type_identifier) {
        name = type;
        type = NULL;
    }
    decl_flags flags = n->kind == N_optional_parameter_declaration ? DECL_OPTIONAL : 0;
    if (node_is(n, N_variadic_parameter_declaration, N_variadic_parameter, T_ELLIPSIS))
        flags = DECL_VARIADIC;
    if (node_child(node_child(n, N_type_qualifier), T_CONST))
        flags |= DECL_CONSTANT;
    if (node_child(declarator, T_AND))
        flags |= DECL_TAKES_TEMPORARY;

    op_id declared = c_declared_type(lx, c_lower_type(lx, type), declarator, NULL);
    op_id default_value = c_lower_expression(lx, node_field(n, F_default_value));
    decl_id id = declare(lx, DECL_PARAM, name, n, flags);
    initialise(lx, set_type(lx, id, flags & DECL_VARIADIC ? 0 : declared), default_value);
}

/* In a C definition, a parameter of one word is a name and not a type: `f(a, b) { ... }`. */
static void declare_parameters(lowering *lx, const node *function, bool is_defined)
{
    const node *list = node_field(function, F_parameters);
    if (c_has_no_parameters(lx, list) && !node_child(list, T_ELLIPSIS))
        return;
    each_child(parameter, list)
        if ((parameter->named && !parameter->is_error) || parameter->kind == T_ELLIPSIS)
            declare_parameter(lx, parameter, is_defined && !state_of(lx)->is_cpp);
}

/* Whether `name` in `A() : name(x)` is a base and not a field. Bases come first. If the class is
 * not in this file, a capital initial is taken to mean a base. */
static bool initialises_base(lowering *lx, decl_id class, const node *name, bool follows_field)
{
    if (node_kind(name) != N_field_identifier)
        return true;
    slice text = text_of(lx, name);
    decl_id member = builder_find_member(lx->out, class, text);
    if (follows_field || (member && decl_at(lx, member)->kind == DECL_FIELD))
        return false;
    return is_capitalised(text) && !slice_ends_with(text, "_");
}

static void lower_member_initializers(lowering *lx, decl_id class, const node *list)
{
    bool follows_field = false;
    each_named(initializer, list) {
        const node *name = node_first_named(initializer), *arguments = node_next_named(name);
        if (!name)
            continue;
        if (initialises_base(lx, class, name, follows_field)) {
            op_id base = c_lower_name(lx, name, ROLE_CALL);
            emit_call(lx, base, lower_each(lx, arguments, c_lower_expression), CALL_NEW);
            continue;
        }
        follows_field = true;
        op_id value = c_lower_expression(lx, arguments);
        op_id self = hidden(lx, emit_receiver(lx, OP_SELF, NULL, ROLE_READ));
        emit_assign(lx, emit_member(lx, self, name, ROLE_WRITE), value);
    }
}

static void lower_body(lowering *lx, decl_id id, const node *definition, const node *body)
{
    if (node_kind(body) == N_compound_statement)
        c_lower_items(lx, body);
    else
        c_lower_statement(lx, body);
    if (body)
        measure(lx, id, definition);
}

/* The text of `TEST(suite, name)` on one line. It is read from the file, as the parser saw
 * `TEST(_)`. */
static slice macro_title(lowering *lx, const node *macro, const node *body, token *first_argument)
{
    lexer head = {slice_cut(lx->text, 0, body->start), macro->end, state_of(lx)->is_cpp, true};
    c_next_token(&head);
    *first_argument = c_next_token(&head);
    slice title = slice_trim(slice_cut(lx->text, macro->start, body->start));
    if (title.len <= MAX_TITLE && !memchr(title.ptr, '\n', title.len) &&
        !memchr(title.ptr, '\r', title.len))
        return title;

    char *joined = arena_alloc(lx->pool, MAX_TITLE + 1);
    size_t len = 0;
    for (size_t i = 0; i < title.len && len < MAX_TITLE; i++) {
        bool is_space = (unsigned char)title.ptr[i] <= ' ';
        if (!is_space || joined[len - 1] != ' ')
            joined[len++] = is_space ? ' ' : title.ptr[i];
    }
    return (slice){joined, len};
}

/* Lowers `TEST_F(Fixture, name) { ... }` as a function named by that text, since only the macro
 * knows its real name. In C++ the first argument may be a class that the body is a method of. */
static void lower_macro_function(lowering *lx, const node *n, const node *macro, const node *body)
{
    token first;
    slice title = macro_title(lx, macro, body, &first);
    bool has_fixture = state_of(lx)->is_cpp && first.kind == TOKEN_WORD && !in_class(lx) &&
                       slice_contains(title, ",");
    bool is_test = slice_contains(text_of(lx, macro), "TEST");
    emit_name(lx, macro, ROLE_MACRO);
    if (has_fixture) {
        decl_spec fixture = spec_of(lx, DECL_EXTENSION, NULL, n, DECL_HIDDEN | DECL_INTERNAL);
        fixture.name = token_text(lx->text, first);
        fixture.type = hidden(lx, emit_name_at(lx, fixture.name, first.start, ROLE_TYPE));
        builder_enter(lx->out, builder_declare(lx->out, &fixture));
    }
    decl_spec spec = spec_of(lx, has_fixture ? DECL_METHOD : DECL_FUNCTION, macro, n,
                             DECL_INTERNAL | (is_test ? DECL_TEST | DECL_TEST_CASE : DECL_ENTRY));
    spec.name = title;
    decl_id id = builder_declare(lx->out, &spec);
    describe(lx, id, body);
    builder_enter(lx->out, id);
    lower_body(lx, id, n, body);
    builder_leave(lx->out);
    if (has_fixture)
        builder_leave(lx->out);
}

static bool is_constructor(lowering *lx, const node *name)
{
    const decl *owner = current_decl(lx);
    slice class = builder_string(lx->out, owner->name), own = text_of(lx, c_last_name(name));
    const char *arguments = memchr(class.ptr, '<', class.len);
    class.len = arguments ? (size_t)(arguments - class.ptr) : class.len;
    return (decl_is_class(owner) || owner->kind == DECL_EXTENSION) && slice_equals(class, own);
}

/* The macro that a definition starts with in place of a type and a name, or NULL. */
static const node *defining_macro(lowering *lx, const node *n, c_declarator declarator)
{
    const node *type = node_field(n, F_type);
    if (!node_field(n, F_body))
        return NULL;
    if (!declarator.function)
        return node_kind(type) == N_type_identifier ? type : NULL;
    bool is_macro =
        !type && node_kind(declarator.name) == N_identifier && !is_constructor(lx, declarator.name);
    return is_macro ? declarator.name : NULL;
}

/* Whether the text before a function's name has an attribute like
 * `__attribute__((constructor))`. */
static bool is_kept_by_attribute(slice head)
{
    lexer words = {.text = head};
    for (token t; (t = c_next_token(&words)).kind != TOKEN_END;)
        if (slice_among(token_text(head, t), "constructor destructor used __constructor__ "
                                             "__destructor__ __used__ __used") &&
            (head.ptr[t.start] == '_' || slice_contains(head, "((") || slice_contains(head, "[[")))
            return true;
    return false;
}

/* Whether the function is called with no name written: a destructor, an operator, `main`. */
static bool is_called_implicitly(lowering *lx, decl_kind kind, c_declarator declarator, c_site site)
{
    if (node_is(c_last_name(declarator.name), N_destructor_name, N_operator_name, N_operator_cast))
        return true;
    if (kind == DECL_CONSTRUCTOR)
        return !node_next_named(node_first_named(node_field(declarator.function, F_parameters)));
    if (!current_id(lx) &&
        slice_among(text_of(lx, declarator.name), "main wmain WinMain wWinMain DllMain"))
        return true;
    slice head =
        slice_cut(lx->text, c_start_with_macros(lx, site.whole->start), declarator.name->start);
    return is_kept_by_attribute(slice_cut(head, 0, MAX_TITLE));
}

static decl_flags flags_of_function(const node *n, c_declarator declarator)
{
    decl_flags flags = node_kind(n) == N_function_definition ? 0 : DECL_PROTOTYPE;
    if (node_child(n, N_pure_virtual_clause) ||
        node_kind(node_field(n, F_default_value)) == N_number_literal)
        flags = DECL_ABSTRACT | DECL_PROTOTYPE; /* It may still have a body elsewhere. */
    each_named(child, declarator.function) {
        if (child->kind == N_virtual_specifier)
            flags |= DECL_OVERRIDE;
        else if (child->kind == N_type_qualifier && node_child(child, T_CONST))
            flags |= DECL_CONSTANT;
    }
    return flags;
}

/* Records a static function that only one branch of an `#if` defines, and nothing else declares. */
static void note_fallback(lowering *lx, decl_id id, bool has_namesake)
{
    c_state *state = state_of(lx);
    const decl *function = decl_at(lx, id);
    if (state->is_cpp || !(function->flags & DECL_INTERNAL))
        return;
    uint32_t group = c_group_at(lx, function->at);
    if (has_namesake || function->flags & DECL_PROTOTYPE ||
        state->groups.items[group].has_alternative)
        group = 0;
    if (group || state->fallbacks.len)
        map_put(&state->fallbacks, function->name, group);
}

/* A call outside the `#if` of such a fallback must usually reach another function, so its target is
 * unknown. A call among arguments is exempt, since a macro may drop it.
 *
 *   #ifndef HAVE_STRNLEN static size_t strnlen(...) { ... } #endif   ...   strnlen(s, n) */
op_id c_lower_callee(lowering *lx, const node *name)
{
    c_state *state = state_of(lx);
    op_id callee = emit_name(lx, name, ROLE_CALL);
    uint32_t own = state->open_calls ? 0 : map_get(&state->fallbacks, op_at(lx, callee)->b);
    uint32_t around = own ? c_group_at(lx, name->start) : 0;
    if (around < own &&
        state->groups.items[around].extent.end > state->groups.items[own].extent.end) {
        op *unknown = op_at(lx, callee);
        unknown->kind = OP_MEMBER;
        unknown->a = 0;
    }
    return callee;
}

static op_id lower_result(lowering *lx, const node *n, const node *declarator, op_id base)
{
    c_declarator parts = c_read_declarator(declarator);
    const node *trailing = node_child(parts.function, N_trailing_return_type);
    const node *name = c_last_name(parts.name);
    if (trailing)
        return c_lower_type(lx, trailing);
    if (node_kind(name) == N_operator_cast) {
        n = name;
        declarator = node_field(name, F_declarator);
    }
    if (n)
        base = c_lower_type(lx, node_field(n, F_type));
    return c_declared_type(lx, base, declarator, parts.function);
}

void c_lower_function(lowering *lx, const node *n, const node *declarator, op_id base, c_site site)
{
    c_declarator parts = c_read_declarator(declarator);
    const node *body = node_field(n, F_body), *macro = defining_macro(lx, n, parts);
    if (macro) {
        lower_macro_function(lx, n, macro, body);
        return;
    }
    if (!parts.name || !parts.function) {
        c_lower_statement(lx, body);
        return;
    }
    body = body ? body : node_child(n, N_try_statement);
    const node *initializers = node_child(n, N_field_initializer_list);
    bool is_qualified = c_enter_qualifier(lx, parts.name, &site);
    decl_id owner = current_id(lx);
    decl_kind kind = is_constructor(lx, parts.name) ? DECL_CONSTRUCTOR
                     : is_qualified || in_class(lx) ? DECL_METHOD
                                                    : DECL_FUNCTION;
    site.flags &= ~(DECL_CONSTANT | DECL_PROTOTYPE);
    site.flags |= flags_of_function(n, parts);
    site.flags |= is_called_implicitly(lx, kind, parts, site) ? DECL_ENTRY : 0;
    decl_id earlier = builder_find(lx->out, PLACE_FUNCTION, text_of(lx, parts.name));
    if (!state_of(lx)->is_cpp && decl_is_callable(decl_at(lx, earlier)))
        site.flags |= decl_at(lx, earlier)->flags & DECL_INTERNAL; /* As its prototype says. */
    decl_id id = c_declare(lx, kind, parts.name, site, initializers ? initializers : body);
    note_fallback(lx, id, earlier);

    builder_enter(lx->out, id);
    c_declare_template_parameters(lx, node_field(site.template, F_parameters));
    declare_parameters(lx, parts.function, body);
    set_type(lx, id, lower_result(lx, n, declarator, base));
    lower_member_initializers(lx, owner, initializers);
    c_lower_unparsed(lx, body ? body->start : declarator->end);
    lower_body(lx, id, n, body);
    builder_leave(lx->out);
    if (is_qualified)
        builder_leave(lx->out);
}

op_id c_lower_lambda(lowering *lx, const node *n)
{
    const node *declarator = node_field(n, F_declarator), *body = node_field(n, F_body);
    decl_id id = declare(lx, DECL_FUNCTION, NULL, n, 0);
    measure(lx, id, n);
    builder_enter(lx->out, id);
    each_named(capture, node_field(n, F_captures)) {
        bool is_new = capture->kind == N_lambda_capture_initializer;
        op_id value = c_lower_expression(lx, is_new ? node_field(capture, F_right) : capture);
        if (is_new)
            declare_variable(lx, node_field(capture, F_left), capture, 0, value);
    }
    c_declare_template_parameters(lx, node_field(n, F_template_parameters));
    declare_parameters(lx, declarator, true);
    set_type(lx, id, c_lower_type(lx, node_child(declarator, N_trailing_return_type)));
    c_lower_items(lx, body);
    builder_leave(lx->out);
    return emit_decl(lx, id);
}
