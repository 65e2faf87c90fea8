/* declarations.c: what a name becomes when it is given a value, and declaration statements. */
#include "lang/javascript/javascript.h"

/* A longer initialiser is left out of a variable's signature. */
enum {
    MAX_SHOWN_VALUE = 80
};

void js_note_usage(lowering *lx, slice name, js_usage usage)
{
    *map_slot(&js_state_of(lx)->usages, builder_intern(lx->out, name)) |= usage;
}

bool js_has_usage(lowering *lx, slice name, js_usage usage)
{
    const map *usages = &js_state_of(lx)->usages;
    return usages->len && map_get(usages, builder_intern(lx->out, name)) & usage;
}

decl_id js_find_in_scope(lowering *lx, slice name)
{
    decl_id id = builder_find(lx->out, PLACE_BLOCK, name);
    for (decl_id in = current_id(lx); !id; in = decl_at(lx, in)->parent) {
        if (!decl_is_class(decl_at(lx, in)))
            id = builder_find_member(lx->out, in, name);
        if (!in)
            break;
    }
    decl_id earlier = map_get(&js_state_of(lx)->shadowed, id);
    return earlier ? earlier : id;
}

js_site js_site_of(lowering *lx, decl_kind kind, const node *name, const node *whole,
                   decl_flags flags)
{
    js_site site = {.spec = spec_of(lx, kind, name, whole, flags | DECL_HOISTED),
                    .doc = js_doc_before(lx, node_start(whole))};
    if (node_kind(name) == N_string) {
        site.spec.name = unquoted(lx, name);
        site.spec.at++;
    } else if (node_kind(name) == N_computed_property_name) {
        js_expression(lx, name);
    }
    if (js_doc_tag(&site.doc, TAG_PRIVATE))
        site.spec.flags &= ~DECL_PUBLIC;
    if (js_doc_tag(&site.doc, TAG_OVERRIDE))
        site.spec.flags |= DECL_OVERRIDE;
    site.spec.type = js_doc_type_of(lx, &site.doc, TAG_TYPE);
    return site;
}

decl_id js_declare(lowering *lx, const js_site *site, decl_kind kind, const node *body)
{
    decl_spec spec = site->spec;
    if (kind != spec.kind) {
        spec.kind = kind;
        spec.type = 0;
        spec.flags &= ~(DECL_CONSTANT | DECL_HIDDEN);
    }
    decl_id id = builder_declare(lx->out, &spec);
    const decl *d = decl_at(lx, id);
    if (!(d->flags & DECL_HIDDEN) && !(d->flags & DECL_LOCAL && decl_holds_value(d)))
        describe(lx, id, body);
    if (site->decorators)
        detail_at(lx, id)->decorators = site->decorators;
    return id;
}

/* The variable that a second `var x` merely assigns to, or 0. */
static decl_id redeclared(lowering *lx, const decl_spec *spec)
{
    decl_id id = spec->place == PLACE_FUNCTION ? builder_find(lx->out, spec->place, spec->name) : 0;
    return decl_holds_value(decl_at(lx, id)) ? id : 0;
}

/* In TypeScript an initialiser fixes the type, whatever is assigned later or a base declares. */
static bool keeps_first_type(lowering *lx, const decl_spec *spec, const node *value)
{
    if (js_state_of(lx)->has_jsdoc || node_is(value, N_array, N_object))
        return false;
    return spec->kind == DECL_FIELD ? !spec->parent : !(spec->flags & DECL_CONSTANT);
}

static decl_id bind_value(lowering *lx, const js_site *site, const node *value)
{
    /* `let x = null` assigns nothing here, so that closures see the values that come later. */
    bool is_null = node_is(value, N_null, N_undefined);
    op_id initial = is_null ? 0 : js_expression(lx, value);
    decl_id id = redeclared(lx, &site->spec);
    if (id) {
        emit_assign(lx, emit_name_at(lx, site->spec.name, site->spec.at, ROLE_WRITE), initial);
        return id;
    }
    bool is_long = value && value->end - value->start > MAX_SHOWN_VALUE;
    id = js_declare(lx, site, site->spec.kind, is_long ? value : NULL);
    if (initial && !site->spec.type && keeps_first_type(lx, &site->spec, value))
        set_type(lx, id, emit_on(lx, OP_TYPEOF, 0, initial, 0));
    return initialise(lx, id, initial);
}

/* Whether `const a = {...}` is declared as an object with methods, and not as plain data. */
static bool is_singleton(lowering *lx, const js_site *site, const node *value)
{
    if (site->spec.type || site->spec.kind != DECL_VARIABLE)
        return false;
    bool is_literal = node_kind(value) == N_object;
    if (is_literal || (node_kind(value) == N_call_expression &&
                       js_is_member(lx, node_first(value), "Object", "create")))
        if (js_has_usage(lx, site->spec.name, JS_GETS_METHODS))
            return true;
    if (!is_literal || js_state_of(lx)->function_depth)
        return false;
    each_named(entry, value)
        if (entry->kind == N_method_definition || js_is_function(node_field(entry, F_value)))
            return true;
    return false;
}

/* The type that the outermost assertion around a value gives it, or 0. */
static op_id asserted_type(lowering *lx, const node *value)
{
    if (node_is(value, N_as_expression, N_satisfies_expression))
        return js_type(lx, node_next_named(node_first_named(value)));
    js_doc doc = js_doc_before(lx, value->start);
    return js_doc_type_of(lx, &doc, TAG_TYPE);
}

static decl_id bind_function(lowering *lx, js_site *site, const node *value)
{
    const node *function = js_unwrap(value);
    if (!site->spec.type && value != function)
        site->spec.type = asserted_type(lx, value);
    if (!site->doc.count)
        site->doc = js_doc_before(lx, function->start);
    return site->spec.kind == DECL_FIELD ? js_function(lx, site, DECL_METHOD, function)
                                         : js_named_function(lx, site, function);
}

decl_id js_bind_import(lowering *lx, const js_site *site, op_id target)
{
    decl_spec spec = site->spec;
    spec.kind = DECL_IMPORT;
    decl_id earlier = spec.flags & DECL_EXPORT_ONLY ? js_find_in_scope(lx, spec.name) : 0;
    decl_id id = declare_typed(lx, spec, target);
    if (earlier)
        map_put(&js_state_of(lx)->shadowed, id, earlier);
    return id;
}

decl_id js_bind(lowering *lx, js_site *site, const node *value)
{
    if (node_kind(value) == N_assignment_expression &&
        js_is_export_target(lx, node_field(value, F_left))) {
        decl_id id = js_bind(lx, site, node_field(value, F_right));
        js_export_assignment(lx, value, value, id);
        return id;
    }
    const node *inner = js_unwrap(value);
    if (js_is_function(inner))
        return bind_function(lx, site, value);
    if (node_kind(inner) == N_class)
        return js_class(lx, site, inner);
    if (is_singleton(lx, site, value))
        return js_object(lx, site, value);
    if (site->spec.kind != DECL_VARIABLE || site->spec.type)
        return bind_value(lx, site, value);
    if (js_is_required(lx, value))
        return js_bind_import(lx, site, js_import_target(lx, value));
    if (!js_state_of(lx)->function_depth && js_is_exports_object(lx, value)) {
        js_note_usage(lx, site->spec.name, JS_NAMES_EXPORTS);
        return js_bind_import(lx, site, js_own_module(lx));
    }
    if (node_kind(value) == N_array && !node_first_named(value) && js_state_of(lx)->function_depth)
        js_note_usage(lx, site->spec.name, JS_STARTS_EMPTY);
    return bind_value(lx, site, value);
}

static void bind_leaf(lowering *lx, const node *name, op_id value, const decl_spec *like)
{
    decl_spec spec = like ? spec_of(lx, like->kind, name, name, like->flags) : (decl_spec){0};
    spec.place = like ? like->place : PLACE_BLOCK;
    if (!like || redeclared(lx, &spec))
        emit_assign(lx, emit_name(lx, name, ROLE_WRITE), value);
    else if (like->kind == DECL_IMPORT)
        declare_typed(lx, spec, with_role(lx, value, ROLE_IMPORT));
    else
        initialise(lx, builder_declare(lx->out, &spec), value);
}

static op_id keyed_part(lowering *lx, op_id object, const node *key)
{
    js_quote_keys(lx, object, key);
    if (node_is(key, N_computed_property_name, N_string, N_number))
        return emit(lx, OP_INDEX, 0, key->start, object, js_expression(lx, key));
    return emit_member(lx, object, key, ROLE_READ);
}

static void destructure_object(lowering *lx, const node *pattern, op_id value,
                               const decl_spec *like)
{
    each_named(entry, pattern) {
        if (entry->kind == N_rest_pattern) {
            js_destructure(lx, entry, value, like);
            continue;
        }
        const node *key = entry->size > 1 ? node_first(entry) : entry;
        js_destructure(lx, entry->kind == N_pair_pattern ? node_field(entry, F_value) : entry,
                       keyed_part(lx, value, key), like);
    }
}

static void destructure_array(lowering *lx, const node *pattern, op_id value, const decl_spec *like)
{
    uint32_t nth = 0;
    each_child(entry, pattern) {
        nth += entry->kind == T_COMMA;
        if (entry->named)
            js_destructure(lx, entry,
                           entry->kind == N_rest_pattern ? value : emit_nth(lx, value, nth), like);
    }
}

void js_destructure(lowering *lx, const node *pattern, op_id value, const decl_spec *like)
{
    if (!pattern)
        return;
    switch (pattern->kind) {
    case N_identifier:
    case N_shorthand_property_identifier_pattern:
        bind_leaf(lx, pattern, value, like);
        break;
    case N_object_pattern:
        destructure_object(lx, pattern, value, like);
        break;
    case N_array_pattern:
        destructure_array(lx, pattern, value, like);
        break;
    case N_assignment_pattern:
    case N_object_assignment_pattern: {
        op_id default_value = js_expression(lx, node_field(pattern, F_right));
        if (!like || like->kind != DECL_IMPORT)
            value = emit_on(lx, OP_MIX, MIX_EITHER, 0, LIST(lx, value, default_value));
        js_destructure(lx, node_field(pattern, F_left), value, like);
        break;
    }
    case N_rest_pattern:
        js_destructure(lx, node_first_named(pattern), value, like);
        break;
    default:
        emit_assign(lx, js_expression(lx, pattern), value);
    }
}

decl_spec js_variable_spec(const node *keyword, decl_flags flags)
{
    return (decl_spec){
        .kind = DECL_VARIABLE,
        .flags = flags | DECL_HOISTED | (node_kind(keyword) == T_CONST ? DECL_CONSTANT : 0),
        .place = node_kind(keyword) == T_VAR ? PLACE_FUNCTION : PLACE_BLOCK,
    };
}

static void lower_declarator(lowering *lx, const node *n, const node *whole, decl_spec like)
{
    const node *name = node_field(n, F_name), *value = node_field(n, F_value);
    js_site site = js_site_of(lx, DECL_VARIABLE, name, whole, like.flags);
    site.spec.place = like.place;
    if (node_field(n, F_type))
        site.spec.type = js_type(lx, node_field(n, F_type));
    if (node_kind(name) == N_identifier) {
        js_bind(lx, &site, value);
        return;
    }
    bool imports = node_kind(name) == N_object_pattern && js_is_required(lx, value);
    op_id source = imports ? js_import_target(lx, value) : js_tuple(lx, value);
    if (imports)
        like.kind = DECL_IMPORT;
    else if (site.spec.type)
        source = emit_on(lx, OP_CAST, 0, source, site.spec.type);
    js_destructure(lx, name, source, &like);
}

static void lower_variables(lowering *lx, const node *n, const node *whole, decl_flags flags)
{
    decl_spec like = js_variable_spec(node_first(n), flags);
    each_named(child, n) {
        if (child->kind != N_variable_declarator) {
            js_expression(lx, child);
            continue;
        }
        /* The first declarator's extent includes the keyword, so it gets the comment above. */
        node extent = {.start = whole ? whole->start : child->start, .end = child->end, .size = 1};
        lower_declarator(lx, child, &extent, like);
        whole = NULL;
    }
}

static void lower_enumeration(lowering *lx, const js_site *site, const node *body)
{
    builder_enter(lx->out, js_declare(lx, site, DECL_ENUM, body));
    each_named(entry, body) {
        bool has_value = entry->kind == N_enum_assignment;
        js_site variant = js_site_of(
            lx, DECL_VARIANT, has_value ? node_field(entry, F_name) : entry, entry, DECL_PUBLIC);
        js_declare(lx, &variant, DECL_VARIANT, NULL);
        js_expression(lx, node_field(entry, F_value));
    }
    builder_leave(lx->out);
}

static void lower_type_alias(lowering *lx, const js_site *site, const node *n)
{
    const node *value = node_field(n, F_value);
    if (node_kind(value) == N_object_type) {
        js_interface(lx, site, n, value);
        return;
    }
    decl_id id = js_declare(lx, site, DECL_ALIAS, NULL);
    builder_enter(lx->out, id);
    js_type_parameters(lx, n, &site->doc);
    set_type(lx, id, js_type(lx, value));
    builder_leave(lx->out);
}

/* Enters `A.B.C` one name at a time, and gives their number. */
static uint32_t enter_namespaces(lowering *lx, const node *name, const node *whole,
                                 const node *body, decl_flags flags)
{
    uint32_t outer = 0;
    if (node_field(name, F_property)) {
        outer = enter_namespaces(lx, node_field(name, F_object), whole, body, flags);
        name = node_field(name, F_property);
        flags = DECL_EXPORTED;
    }
    js_site site = js_site_of(lx, DECL_NAMESPACE, name, whole, flags);
    builder_enter(lx->out, js_declare(lx, &site, DECL_NAMESPACE, body));
    return outer + 1;
}

/* In a script, `declare module "m"` is the module of that name; in a module it only adds to one. */
static void lower_namespace_declaration(lowering *lx, const node *n, const node *whole,
                                        decl_flags flags)
{
    const node *name = node_field(n, F_name), *body = node_field(n, F_body);
    js_state *state = js_state_of(lx);
    bool was_module = state->is_module;
    if (node_kind(name) == N_string && !was_module && body) {
        js_ambient_module_body(lx, unquoted(lx, name), body);
    } else {
        uint32_t entered = enter_namespaces(lx, name, whole, body, flags);
        js_statements(lx, body);
        while (entered--)
            builder_leave(lx->out);
    }
    state->is_module = was_module;
}

static void lower_ambient(lowering *lx, const node *n, const node *whole, decl_flags flags)
{
    js_state *state = js_state_of(lx);
    bool was_ambient = state->is_ambient;
    state->is_ambient = true;
    each_named(child, n)
        if (!js_declaration(lx, child, whole, flags))
            js_statements(lx, child);
    state->is_ambient = was_ambient;
}

static void lower_named_declaration(lowering *lx, const node *n, const node *whole,
                                    decl_flags flags)
{
    js_site site = js_site_of(lx, DECL_VARIABLE, node_field(n, F_name), whole, flags);
    switch (n->kind) {
    case N_class_declaration:
    case N_abstract_class_declaration:
        if (whole != n)
            site.decorators = js_decorators(lx, node_first(whole));
        js_class(lx, &site, n);
        break;
    case N_interface_declaration:
        /* An ambient interface may add to one that is declared outside the project. */
        site.spec.flags |= js_state_of(lx)->is_ambient ? DECL_OVERRIDE : 0;
        js_interface(lx, &site, n, node_field(n, F_body));
        break;
    case N_enum_declaration:
        lower_enumeration(lx, &site, node_field(n, F_body));
        break;
    case N_type_alias_declaration:
        lower_type_alias(lx, &site, n);
        break;
    default:
        js_named_function(lx, &site, n);
    }
}

bool js_declaration(lowering *lx, const node *n, const node *whole, decl_flags flags)
{
    if (js_state_of(lx)->is_ambient)
        flags |= DECL_EXPORTED;
    switch (node_kind(n)) {
    case N_lexical_declaration:
    case N_variable_declaration:
    case N_using_declaration:
        lower_variables(lx, n, whole, flags);
        return true;
    case N_function_declaration:
    case N_generator_function_declaration:
    case N_function_signature:
    case N_class_declaration:
    case N_abstract_class_declaration:
    case N_interface_declaration:
    case N_enum_declaration:
    case N_type_alias_declaration:
        lower_named_declaration(lx, n, whole, flags);
        return true;
    case N_internal_module:
    case N_module:
        lower_namespace_declaration(lx, n, whole, flags);
        return true;
    case N_ambient_declaration:
        lower_ambient(lx, n, whole, flags);
        return true;
    case N_import_alias:
        js_import_alias(lx, n, flags);
        return true;
    default:
        return false;
    }
}
