/* members.c: lowers methods, constructors, lambdas, fields, parameters and local variables. */
#include "lang/java/java.h"

/* The methods that the virtual machine and serialisation call by name. */
static const char runtime_methods[] = "main premain agentmain finalize readObject writeObject "
                                      "readObjectNoData readResolve writeReplace";

/* The declared name, or NULL for `_`. */
static const node *name_of(const node *n)
{
    const node *name = node_field(n, F_name);
    return node_kind(name) == N_identifier ? name : NULL;
}

static op_id spread_type(lowering *lx, const node *n)
{
    const node *type = node_first_named(n);
    if (node_kind(type) == N_modifiers)
        type = node_next_named(type);
    return java_generic(lx, JAVA_ARRAY, java_type(lx, type));
}

const node *java_declarator(const node *parameter)
{
    return parameter->kind == N_spread_parameter ? node_child(parameter, N_variable_declarator)
                                                 : parameter;
}

decl_id java_variable(lowering *lx, decl_kind kind, const node *n)
{
    java_modifiers modifiers = java_modifiers_of(lx, n);
    bool is_spread = n->kind == N_spread_parameter;
    const node *declarator = java_declarator(n);
    op_id type = is_spread ? spread_type(lx, n) : java_type(lx, node_field(n, F_type));
    type = java_array_of(lx, type, node_field(declarator, F_dimensions));
    modifiers.flags |= is_spread ? DECL_VARIADIC : 0;
    return set_type(lx, java_declare(lx, kind, name_of(declarator), n, modifiers), type);
}

void java_bind(lowering *lx, const node *name, op_id type, op_id value)
{
    if (node_kind(name) == N_identifier)
        declare_variable(lx, name, name, type, value);
}

void java_variables(lowering *lx, const node *n)
{
    bool is_field = n->kind != N_local_variable_declaration;
    java_modifiers modifiers = java_modifiers_of(lx, n);
    if (n->kind == N_constant_declaration)
        modifiers.flags |= DECL_STATIC | DECL_CONSTANT;
    op_id type = java_type(lx, node_field(n, F_type));
    const node *first = node_field(n, F_declarator);
    bool is_alone = !node_next_named(first);
    span doc = is_field ? comments_above(lx, n->start) : (span){0};

    each_named(declarator, n) {
        if (declarator->is_error)
            java_statements(lx, declarator);
        if (declarator->field != F_declarator)
            continue;
        decl_id id = java_declare(lx, is_field ? DECL_FIELD : DECL_VARIABLE, name_of(declarator),
                                  is_alone ? n : declarator, modifiers);
        set_type(lx, id, java_array_of(lx, type, node_field(declarator, F_dimensions)));
        if (is_field) {
            decl_detail *detail = detail_at(lx, id);
            detail->doc = doc;
            detail->signature_end = node_start(node_child(declarator, T_ASSIGN));
        }
        initialise(lx, id, java_expression(lx, node_field(declarator, F_value)));
    }
}

static void lower_parameters(lowering *lx, const node *parameters)
{
    each_named(parameter, parameters) {
        if (node_is(parameter, N_formal_parameter, N_spread_parameter))
            java_variable(lx, DECL_PARAM, parameter);
        else if (parameter->kind == N_identifier)
            declare(lx, DECL_PARAM, parameter, parameter, 0);
    }
}

/* JUnit 3 runs the methods of a TestCase by their names. */
static bool is_named_test(const lowering *lx, const node *n, slice name)
{
    slice class = builder_string(lx->out, current_decl(lx)->name);
    return (slice_starts_with(name, "test") || slice_among(name, "setUp tearDown")) &&
           slice_contains(class, "Test") && node_kind(node_field(n, F_type)) == N_void_type &&
           !node_first_named(node_field(n, F_parameters));
}

/* TestNG takes each public method of a class that is annotated `@Test`. */
static bool is_in_test_class(const lowering *lx, const node *n)
{
    if (node_kind(node_field(n, F_type)) != N_void_type)
        return false;
    op_list annotations = list_items(lx, detail_at(lx, current_id(lx))->decorators);
    vec_each(each, &annotations) {
        const op *o = op_at(lx, op_at(lx, *each)->kind == OP_CALL ? op_at(lx, *each)->a : *each);
        if (o->kind == OP_NAME && slice_is(builder_string(lx->out, o->b), "Test"))
            return true;
    }
    return false;
}

static decl_flags implied_flags(const lowering *lx, const node *n, java_modifiers written)
{
    slice name = text_of(lx, node_field(n, F_name));
    decl_flags flags = slice_among(name, runtime_methods) ? DECL_ENTRY : 0;
    if (written.flags & DECL_PUBLIC && is_named_test(lx, n, name))
        flags |= DECL_TEST | (slice_starts_with(name, "test") ? DECL_TEST_CASE : DECL_TEST_HOOK);
    if (written.flags & DECL_PUBLIC && !(written.flags & DECL_TEST) && is_in_test_class(lx, n))
        flags |= DECL_TEST | DECL_TEST_CASE;
    if (current_decl(lx)->kind == DECL_INTERFACE && !node_field(n, F_body) && !written.is_default &&
        !(written.flags & DECL_STATIC))
        flags |= DECL_ABSTRACT;

    /* A method outside any class belongs to its file's unnamed one. */
    return current_decl(lx)->kind == DECL_MODULE ? flags | DECL_INTERNAL : flags;
}

static decl_kind callable_kind(const lowering *lx, const node *n)
{
    if (!in_class(lx))
        return DECL_FUNCTION;
    return node_field(n, F_type) ? DECL_METHOD : DECL_CONSTRUCTOR;
}

void java_method(lowering *lx, const node *n)
{
    const node *body = node_field(n, F_body);
    java_modifiers modifiers = java_modifiers_of(lx, n);
    modifiers.flags |= implied_flags(lx, n, modifiers);
    decl_id id = java_declare(lx, callable_kind(lx, n), node_field(n, F_name), n, modifiers);
    describe(lx, id, body);
    if (body)
        measure(lx, id, n);

    builder_enter(lx->out, id);
    java_type_parameters(lx, node_field(n, F_type_parameters));
    op_id result = java_type(lx, node_field(n, F_type));
    set_type(lx, id, java_array_of(lx, result, node_field(n, F_dimensions)));
    lower_parameters(lx, node_field(n, F_parameters));
    java_statements(lx, node_child(n, N_throws));
    java_expression(lx, node_field(n, F_value));
    java_statements(lx, body);
    builder_leave(lx->out);
}

op_id java_lambda(lowering *lx, const node *n)
{
    const node *parameters = node_field(n, F_parameters), *body = node_field(n, F_body);
    decl_id id = declare(lx, DECL_FUNCTION, NULL, n, 0);
    measure(lx, id, n);
    builder_enter(lx->out, id);
    if (node_kind(parameters) == N_identifier)
        declare(lx, DECL_PARAM, parameters, parameters, 0);
    else
        lower_parameters(lx, parameters);

    if (node_kind(body) == N_block)
        java_statements(lx, body);
    else
        emit(lx, OP_RETURN, 0, node_start(body), java_expression(lx, body), 0);
    builder_leave(lx->out);
    return emit_decl(lx, id);
}
