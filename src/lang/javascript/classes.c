/* classes.c: lowers classes, interfaces and the members of object literals. */
#include "lang/javascript/javascript.h"

static const decl_flags modifier_flags[] = {
    [T_STATIC] = DECL_STATIC,
    [T_STATIC_GET] = DECL_STATIC | DECL_PROPERTY,
    [T_GET] = DECL_PROPERTY,
    [T_SET] = DECL_PROPERTY,
    [T_READONLY] = DECL_CONSTANT,
    [T_ABSTRACT] = DECL_ABSTRACT,
    [N_override_modifier] = DECL_OVERRIDE,
};

static bool is_called_by_runtime(slice name)
{
    return slice_starts_with(name, "[Symbol.") || slice_among(name, "toString toJSON valueOf");
}

decl_flags js_member_flags(const lowering *lx, const node *member, const node *name)
{
    bool is_private = node_kind(name) == N_private_property_identifier;
    decl_flags flags = is_called_by_runtime(text_of(lx, name)) ? DECL_ENTRY : 0;
    for (const node *n = node_first(member); n && n != name; n = node_next(n)) {
        flags |= BY_KIND(modifier_flags, n);
        is_private |= n->kind == N_accessibility_modifier && text_is(lx, n, "private");
    }
    if (member && node_kind(node_next(name)) == T_QUESTION)
        flags |= DECL_OPTIONAL;
    return flags | (is_private ? DECL_PRIVATE : DECL_PUBLIC);
}

/* `first` is where the member starts: TypeScript puts a method's decorators before it. */
static js_site member_site(lowering *lx, decl_kind kind, const node *first, const node *member)
{
    const node *name = node_field(member, member->kind == N_field_definition ? F_property : F_name);
    node whole = {.start = first->start, .end = member->end, .size = 1};
    js_site site = js_site_of(lx, kind, name, &whole, js_member_flags(lx, member, name));
    site.decorators = js_decorators(lx, first == member ? node_first(member) : first);
    return site;
}

static void lower_method(lowering *lx, const node *first, const node *n, bool is_class)
{
    js_site site = member_site(lx, DECL_FIELD, first, n);
    if (n->kind == N_method_signature && is_class)
        site.spec.flags |= js_state_of(lx)->is_ambient ? 0 : DECL_PROTOTYPE;
    else if (n->kind != N_method_definition)
        site.spec.flags |= DECL_ABSTRACT;
    bool constructs = is_class && slice_is(site.spec.name, "constructor");
    js_function(lx, &site, constructs ? DECL_CONSTRUCTOR : DECL_METHOD, n);
}

static void lower_field(lowering *lx, const node *first, const node *n)
{
    js_site site = member_site(lx, DECL_FIELD, first, n);
    if (node_field(n, F_type))
        site.spec.type = js_type(lx, node_field(n, F_type));
    if (current_decl(lx)->flags & DECL_HIDDEN)
        site.spec.flags |= DECL_HIDDEN;
    js_bind(lx, &site, node_field(n, F_value));
}

static void lower_call_signature(lowering *lx, const node *n)
{
    js_site site = {.spec = spec_of(lx, DECL_METHOD, NULL, n, DECL_HIDDEN | DECL_ABSTRACT)};
    site.spec.name = SLICE(JS_CALL_MEMBER);
    js_function(lx, &site, DECL_METHOD, n);
}

static void lower_index_signature(lowering *lx, const node *n)
{
    js_type(lx, node_field(n, F_index_type));
    js_type(lx, node_field(node_child(n, N_mapped_type_clause), F_type));
    decl_spec spec = spec_of(lx, DECL_FIELD, NULL, n, DECL_HIDDEN);
    spec.name = SLICE(JS_INDEX_MEMBER);
    declare_typed(lx, spec, js_type(lx, node_field(n, F_type)));
}

static void lower_members(lowering *lx, const node *body, bool is_class)
{
    const node *first = NULL;
    each_named(n, body) {
        first = first ? first : n;
        switch (n->kind) {
        case N_decorator:
            continue;
        case N_method_definition:
        case N_method_signature:
        case N_abstract_method_signature:
            lower_method(lx, first, n, is_class);
            break;
        case N_field_definition:
        case N_public_field_definition:
        case N_property_signature:
            lower_field(lx, first, n);
            break;
        case N_call_signature:
        case N_construct_signature:
            lower_call_signature(lx, n);
            break;
        case N_index_signature:
            lower_index_signature(lx, n);
            break;
        case N_class_static_block:
            js_statements(lx, n);
            break;
        default:
            if (n->is_error)
                lower_members(lx, n, is_class);
            else
                js_statement(lx, n);
        }
        first = NULL;
    }
}

/* `@extends {Base<T>}` repeats the clause to give it type arguments. */
static op_id lower_superclass(lowering *lx, const node *clause, const js_doc *doc)
{
    bool is_typed = clause->kind == N_extends_clause;
    op_id base = js_expression(lx, is_typed ? node_field(clause, F_value) : clause);
    op documented = *op_at(lx, js_doc_type_of(lx, doc, TAG_EXTENDS));
    if (documented.kind == OP_APPLY)
        return emit_on(lx, OP_APPLY, 0, base, documented.b);
    return is_typed ? js_with_type_arguments(lx, base, clause) : base;
}

static list_id lower_heritage(lowering *lx, const node *class, const js_doc *doc)
{
    uint32_t mark = list_open(lx);
    each_named(clause, node_child(class, N_class_heritage)) {
        if (clause->kind != N_implements_clause)
            list_add_known(lx, with_role(lx, lower_superclass(lx, clause, doc), ROLE_EXTENDS));
        else
            each_named(type, clause)
                list_add_known(lx, with_role(lx, js_type(lx, type), ROLE_IMPLEMENTS));
    }
    for (uint32_t i = 0; i < doc->count; i++)
        if (doc->tags[i].kind == TAG_IMPLEMENTS)
            list_add_known(lx, with_role(lx, js_doc_type(lx, doc->tags[i].type), ROLE_IMPLEMENTS));
    return list_close(lx, mark);
}

decl_id js_class(lowering *lx, const js_site *site, const node *n)
{
    js_site own = *site;
    if (!own.decorators)
        own.decorators = js_decorators(lx, node_first(n));
    if (n->kind == N_abstract_class_declaration)
        own.spec.flags |= DECL_ABSTRACT;
    const node *body = node_field(n, F_body);
    js_state *state = js_state_of(lx);
    decl_id id = js_declare(lx, &own, DECL_CLASS, body), outer_receiver = state->receiver;

    builder_open_block(lx->out);
    if (n->kind == N_class)
        js_declare_inner_name(lx, n, site, id);
    builder_enter(lx->out, id);
    js_type_parameters(lx, n, &site->doc);
    set_bases(lx, id, lower_heritage(lx, n, &site->doc));
    state->receiver = id;
    lower_members(lx, body, true);
    state->receiver = outer_receiver;
    builder_leave(lx->out);
    builder_close_block(lx->out);
    js_export_component(lx, id);
    return id;
}

op_id js_class_expression(lowering *lx, const node *n)
{
    js_site site = js_site_of(lx, DECL_VARIABLE, node_field(n, F_name), n, 0);
    builder_open_block(lx->out);
    decl_id id = js_class(lx, &site, n);
    builder_close_block(lx->out);
    return emit_decl(lx, id);
}

decl_id js_interface(lowering *lx, const js_site *site, const node *n, const node *body)
{
    decl_id id = js_declare(lx, site, DECL_INTERFACE, body);
    builder_enter(lx->out, id);
    js_type_parameters(lx, n, &site->doc);
    uint32_t mark = list_open(lx);
    each_named(type, node_child(n, N_extends_type_clause))
        list_add_known(lx, with_role(lx, js_type(lx, type), ROLE_EXTENDS));
    set_bases(lx, id, list_close(lx, mark));
    lower_members(lx, body, false);
    builder_leave(lx->out);
    return id;
}

void js_object_member(lowering *lx, const node *entry, decl_id parent)
{
    const node *key = js_entry_key(entry);
    if (!key) {
        js_expression(lx, entry);
        return;
    }
    decl_flags flags = js_member_flags(lx, entry, key) | (decl_at(lx, parent)->flags & DECL_HIDDEN);
    js_site site = js_site_of(lx, DECL_FIELD, key, entry, flags);
    site.spec.parent = parent;
    if (entry->kind == N_method_definition)
        js_function(lx, &site, DECL_METHOD, entry);
    else
        js_bind(lx, &site, js_entry_value(entry));
}

/* The object is never entered, as its values are computed by the code around it. The `a` of
 * `{...a}` or `Object.create(a)` becomes its base, so that it has a's members. */
decl_id js_object(lowering *lx, const js_site *site, const node *n)
{
    decl_id id = js_declare(lx, site, DECL_OBJECT, n);
    bool is_literal = n->kind == N_object;
    uint32_t mark = list_open(lx);
    each_named(entry, is_literal ? n : node_field(n, F_arguments)) {
        if (is_literal && entry->kind != N_spread_element)
            js_object_member(lx, entry, id);
        else
            list_add(lx, emit_on(lx, OP_TYPEOF, 0, js_expression(lx, entry), 0));
    }
    return set_bases(lx, id, list_close(lx, mark));
}
