/* classes.c: lowers classes, interfaces, enums and records, with their implicit members. */
#include "base/hash.h"
#include "base/map.h"
#include "lang/java/java.h"

static decl_kind kind_of(const node *n)
{
    if (node_is(n, N_interface_declaration, N_annotation_type_declaration))
        return DECL_INTERFACE;
    return n->kind == N_enum_declaration ? DECL_ENUM : DECL_CLASS;
}

static void push_bases(lowering *lx, const node *types, name_role role)
{
    each_named(type, types)
        list_add(lx, with_role(lx, java_type(lx, type), role));
}

/* The superclass comes first, since its methods win over those of interfaces. */
static void lower_bases(lowering *lx, decl_id id, const node *n)
{
    uint32_t mark = list_open(lx);
    if (n->kind == N_enum_declaration)
        list_add(lx, java_generic(lx, "Enum", emit_decl(lx, id)));
    if (n->kind == N_record_declaration)
        list_add(lx, shared_builtin(lx, SLICE("Record")));
    each_named(clause, n) {
        if (clause->kind == N_superclass)
            push_bases(lx, clause, ROLE_EXTENDS);
        else if (clause->kind == N_extends_interfaces)
            push_bases(lx, node_first_named(clause), ROLE_EXTENDS);
        else if (clause->kind == N_super_interfaces)
            push_bases(lx, node_first_named(clause), ROLE_IMPLEMENTS);
        else if (clause->kind == N_permits)
            java_statements(lx, clause);
    }
    set_bases(lx, id, list_close(lx, mark));
}

/* Declares something that is not written, at the name of the declaration that implies it. */
static decl_id declare_implicit(lowering *lx, decl_id cause, decl_spec spec)
{
    const decl *written = decl_at(lx, cause);
    slice name = builder_string(lx->out, written->name);
    spec.at = written->at;
    spec.extent = (span){written->at, written->at + name.len};
    spec.flags |= DECL_HIDDEN;
    if (!spec.name.len)
        spec.name = text_in(lx, spec.extent);
    return builder_declare(lx->out, &spec);
}

static void declare_enum_methods(lowering *lx, decl_id id)
{
    decl_spec method = {.kind = DECL_METHOD, .flags = DECL_STATIC, .name = SLICE("valueOf")};
    method.type = emit_decl(lx, id);
    builder_enter(lx->out, declare_implicit(lx, id, method));
    op_id string = shared_builtin(lx, SLICE("String"));
    declare_implicit(lx, id,
                     (decl_spec){.kind = DECL_PARAM, .name = SLICE("name"), .type = string});
    builder_leave(lx->out);

    method.name = SLICE("values");
    method.type = java_generic(lx, JAVA_ARRAY, method.type);
    declare_implicit(lx, id, method);
}

/* Records. */

/* The components are the record's fields, and it has no other that is not static. */
static bool is_component(lowering *lx, decl_id id)
{
    const decl *d = decl_at(lx, id);
    return d->kind == DECL_FIELD && !(d->flags & DECL_STATIC);
}

#define each_component(id, lx, record) \
    each_declared(id, lx, record)      \
        if (is_component(lx, id))

static bool have_same_types(const lowering *lx, const node *parameters, const node *components)
{
    const node *a = node_first_named(parameters), *b = node_first_named(components);
    while (a && b &&
           slice_equals(text_of(lx, node_field(a, F_type)), text_of(lx, node_field(b, F_type)))) {
        a = node_next_named(a);
        b = node_next_named(b);
    }
    return !a && !b;
}

static bool writes_canonical_constructor(const lowering *lx, const node *record)
{
    const node *components = node_field(record, F_parameters);
    each_named(member, node_field(record, F_body))
        if (member->kind == N_constructor_declaration &&
            have_same_types(lx, node_field(member, F_parameters), components))
            return true;
    return false;
}

/* The constructor takes the components as parameters, runs any compact body, and stores them. */
static void lower_canonical_constructor(lowering *lx, decl_id record, const node *compact)
{
    const node *body = node_field(compact, F_body);
    decl_id id = compact ? java_declare(lx, DECL_CONSTRUCTOR, node_field(compact, F_name), compact,
                                        java_modifiers_of(lx, compact))
                         : declare_implicit(lx, record, (decl_spec){.kind = DECL_CONSTRUCTOR});
    builder_enter(lx->out, id);
    each_component(field, lx, record) {
        decl d = *decl_at(lx, field);
        declare_implicit(lx, field,
                         (decl_spec){DECL_PARAM, d.flags & DECL_VARIADIC, .type = d.type});
    }
    decl_id parameter = decl_at(lx, id)->child;
    java_statements(lx, body);
    each_component(field, lx, record) {
        initialise(lx, field, emit_local(lx, parameter, ROLE_READ));
        parameter = decl_at(lx, parameter)->sibling;
    }
    builder_leave(lx->out);
    if (compact) {
        describe(lx, id, body);
        measure(lx, id, compact);
    }
}

static void declare_accessors(lowering *lx, decl_id record, const node *body)
{
    map written = {0};
    each_named(member, body)
        if (member->kind == N_method_declaration &&
            !node_first_named(node_field(member, F_parameters)))
            map_add(&written, hash_text(text_of(lx, node_field(member, F_name))));

    each_component(field, lx, record) {
        const decl *d = decl_at(lx, field);
        if (map_get(&written, hash_text(builder_string(lx->out, d->name))))
            continue;
        builder_enter(lx->out, declare_implicit(lx, field,
                                                (decl_spec){.kind = DECL_METHOD, .type = d->type}));
        emit_on(lx, OP_RETURN, 0, emit_local(lx, field, ROLE_READ), 0);
        builder_leave(lx->out);
    }
    map_free(&written);
}

static void lower_components(lowering *lx, decl_id record, const node *n)
{
    const node *body = node_field(n, F_body);
    decl_flags flags = DECL_CONSTANT | (decl_at(lx, record)->flags & DECL_PUBLIC);
    each_named(component, node_field(n, F_parameters)) {
        decl *field = decl_at(lx, java_variable(lx, DECL_FIELD, component));
        field->flags = (field->flags & ~DECL_PRIVATE) | flags;
    }
    declare_accessors(lx, record, body);
    const node *compact = node_child(body, N_compact_constructor_declaration);
    if (compact || !writes_canonical_constructor(lx, n))
        lower_canonical_constructor(lx, record, compact);
}

void java_class(lowering *lx, const node *n)
{
    const node *body = node_field(n, F_body);
    decl_id id = java_declare(lx, kind_of(n), node_field(n, F_name), n, java_modifiers_of(lx, n));
    describe(lx, id, body);
    builder_enter(lx->out, id);
    java_type_parameters(lx, node_field(n, F_type_parameters));
    lower_bases(lx, id, n);
    if (n->kind == N_enum_declaration)
        declare_enum_methods(lx, id);
    if (n->kind == N_record_declaration)
        lower_components(lx, id, n);
    vec_push(&java_state_of(lx)->open_classes, n);
    each_named(member, body)
        if (member->kind != N_compact_constructor_declaration || n->kind != N_record_declaration)
            java_statement(lx, member);
    lombok_declare_members(lx, n);
    java_state_of(lx)->open_classes.len--;
    builder_leave(lx->out);
}

op_id java_anonymous_class(lowering *lx, op_id base, const node *body)
{
    decl_id id = set_bases(lx, declare(lx, DECL_CLASS, NULL, body, 0), LIST(lx, base));
    builder_enter(lx->out, id);
    java_statements(lx, body);
    builder_leave(lx->out);
    return emit_decl(lx, id);
}

void java_enum_constant(lowering *lx, const node *n)
{
    const node *name = node_field(n, F_name), *body = node_field(n, F_body);
    java_modifiers modifiers = java_modifiers_of(lx, n);
    modifiers.flags |= DECL_PUBLIC | DECL_STATIC;
    describe(lx, java_declare(lx, DECL_VARIANT, name, n, modifiers), body);

    /* The constant calls a constructor of its enum, as `this(...)` would. */
    const node *arguments = node_field(n, F_arguments);
    if (arguments) {
        op_id constructor = emit_receiver(lx, OP_SELF, name, ROLE_CALL);
        emit_call(lx, constructor, lower_each(lx, arguments, java_expression), CALL_PLAIN);
    }
    if (body)
        java_anonymous_class(lx, emit_decl(lx, current_id(lx)), body);
}
