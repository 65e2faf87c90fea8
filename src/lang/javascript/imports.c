/* imports.c: what a file imports and exports, as an ES module or in CommonJS.
 *
 * An export that renames something is an import that only importers see. */
#include "lang/javascript/javascript.h"
#include "lang/javascript/modules.h"

static op_id module_named(lowering *lx, const node *string)
{
    js_state_of(lx)->is_module = true;
    slice specifier = unquoted(lx, string);
    return specifier.len ? emit_import(lx, specifier, string->start + 1, false) : 0;
}

/* Records a required package, whose `exports` may give `require` other files than `import`. */
static void note_required(lowering *lx, const node *string)
{
    slice specifier = unquoted(lx, string);
    if (!slice_starts_with(specifier, "."))
        add_metadata(lx, JS_META_REQUIRED, specifier);
}

op_id js_own_module(lowering *lx)
{
    return hidden(lx, emit_import(lx, SLICE(JS_OWN_MODULE), 0, false));
}

static const node *loaded_specifier(const lowering *lx, const node *call)
{
    const node *callee = node_first(call);
    if (node_kind(call) != N_call_expression ||
        (node_kind(callee) != N_import && !text_is(lx, callee, "require")))
        return NULL;
    const node *string = node_first_named(node_field(call, F_arguments));
    bool is_constant =
        node_kind(string) == N_string ||
        (node_kind(string) == N_template_string && !node_child(string, N_template_substitution));
    return is_constant ? string : NULL;
}

op_id js_loaded_module(lowering *lx, const node *call)
{
    const node *string = loaded_specifier(lx, call);
    if (string && node_kind(node_first(call)) != N_import)
        note_required(lx, string);
    return string ? module_named(lx, string) : 0;
}

bool js_is_required(const lowering *lx, const node *n)
{
    while (node_kind(n) == N_member_expression)
        n = node_first(n);
    bool is_awaited = node_kind(n) == N_await_expression;
    if (is_awaited)
        n = node_first_named(n);
    return loaded_specifier(lx, n) && is_awaited == (node_kind(node_first(n)) == N_import);
}

op_id js_import_target(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_member_expression:
    case N_nested_identifier:
        return emit_member(lx, js_import_target(lx, node_first(n)), node_field(n, F_property),
                           ROLE_IMPORT);
    case N_await_expression:
        return js_import_target(lx, node_first_named(n));
    case N_call_expression:
        return js_loaded_module(lx, n);
    default:
        return emit_name(lx, n, ROLE_IMPORT);
    }
}

static void declare_import(lowering *lx, const node *name, op_id target, decl_flags flags)
{
    decl_spec spec = spec_of(lx, DECL_IMPORT, name, name, flags | DECL_HOISTED);
    if (node_kind(name) == N_string)
        spec.name = unquoted(lx, name);
    if (name)
        declare_typed(lx, spec, target);
}

/* Declares the `a` and `b as c` between braces: members of `module`, or if it is 0, of this
 * file. */
static void declare_specifiers(lowering *lx, const node *list, op_id module, decl_flags flags)
{
    each_named(specifier, list) {
        const node *name = node_field(specifier, F_name), *alias = node_field(specifier, F_alias);
        slice text = node_kind(name) == N_string ? unquoted(lx, name) : text_of(lx, name);
        if (!module)
            js_note_usage(lx, text, JS_IS_EXPORTED);
        op_id target = module ? emit_member_at(lx, module, text, node_start(name), ROLE_IMPORT)
                              : emit_name(lx, name, ROLE_IMPORT);
        declare_import(lx, alias ? alias : name, target, flags);
    }
}

void js_import(lowering *lx, const node *n)
{
    const node *required = node_child(n, N_import_require_clause);
    op_id first = builder_next_op(lx->out);
    op_id module = module_named(lx, node_field(required ? required : n, F_source));
    if (!module)
        return;
    if (required)
        note_required(lx, node_field(required, F_source));
    declare_import(lx, node_first_named(required), module, 0);
    each_named(part, node_child(n, N_import_clause)) {
        if (part->kind == N_named_imports)
            declare_specifiers(lx, part, module, 0);
        else if (part->kind == N_namespace_import)
            declare_import(lx, node_first_named(part), module, 0);
        else if (part->kind == N_identifier)
            declare_import(lx, part,
                           emit_member_at(lx, module, SLICE("default"), part->start, ROLE_IMPORT),
                           0);
    }
    if (text_is(lx, node_next(node_first(n)), "type") &&
        node_kind(node_next(node_first(n))) != N_import_clause)
        mark_ops(lx, first, OP_TYPE_ONLY);
}

void js_import_alias(lowering *lx, const node *n, decl_flags flags)
{
    const node *name = node_first_named(n);
    declare_import(lx, name, js_import_target(lx, node_next_named(name)), flags);
}

static void export_all(lowering *lx, op_id module, const node *whole)
{
    decl_spec spec = spec_of(lx, DECL_IMPORT, NULL, whole, DECL_EXPORT_ONLY);
    spec.place = PLACE_MODULE;
    declare_wildcard(lx, spec, module);
}

/* `name` is where the export is named; `spelling`, if given, stands in for its text. */
static js_site export_site(lowering *lx, const node *name, const char *spelling, const node *whole)
{
    js_site site = js_site_of(lx, DECL_VARIABLE, name, whole, DECL_EXPORT_ONLY | DECL_CONSTANT);
    site.spec.place = PLACE_MODULE;
    if (spelling)
        site.spec.name = slice_of(spelling);
    return site;
}

static void export_declared(lowering *lx, const js_site *site, decl_id id)
{
    decl_at(lx, id)->flags |= DECL_PUBLIC;
    js_bind_import(lx, site, emit_local(lx, id, ROLE_IMPORT));
}

static decl_id export_value(lowering *lx, js_site *site, const node *value)
{
    if (!js_is_path(value) || js_is_member(lx, value, "module", "exports"))
        return js_bind(lx, site, value);
    js_note_usage(lx, text_of(lx, value), JS_IS_EXPORTED);
    js_bind_import(lx, site, js_import_target(lx, value));
    return 0;
}

/* A default export or a module's value keeps the name that it was written with, if any. */
static void export_whole(lowering *lx, js_site *site, const node *value, const node *whole)
{
    const node *name = node_field(js_unwrap(value), F_name);
    if (!name) {
        export_value(lx, site, value);
        return;
    }
    js_site named = {spec_of(lx, DECL_VARIABLE, name, whole, DECL_HOISTED), site->doc, 0};
    export_declared(lx, site, js_bind(lx, &named, value));
}

/* `module.exports = { a, b() {} }` exports each entry. */
static void export_entries(lowering *lx, const node *object)
{
    each_named(entry, object) {
        const node *key = js_entry_key(entry), *spread = node_first_named(entry);
        if (!key) {
            if (js_is_path(spread) || js_is_required(lx, spread))
                export_all(lx, js_import_target(lx, spread), entry);
            else
                js_expression(lx, entry);
            continue;
        }
        js_site site = export_site(lx, key, NULL, entry);
        if (node_child(entry, T_GET))
            site.spec.flags |= DECL_PROPERTY;
        if (entry->kind == N_method_definition)
            js_function(lx, &site, DECL_FUNCTION, entry);
        else
            export_value(lx, &site, js_entry_value(entry));
    }
}

/* Whether `object` is a literal with no `this` in it. One with `this` is exported as one value. */
static bool is_plain_object(const node *object)
{
    if (node_kind(object) != N_object)
        return false;
    for (const node *n = object; n < object + object->size; n++)
        if (n->kind == N_this)
            return false;
    return true;
}

static void export_default(lowering *lx, const node *n, const node *keyword)
{
    const node *declaration = node_field(n, F_declaration);
    js_site site = export_site(lx, keyword, keyword->kind == T_EQUALS ? JS_MODULE_VALUE : NULL, n);
    if (!js_declaration(lx, declaration, n, 0)) {
        site.decorators = js_decorators(lx, node_first(n));
        export_whole(lx, &site, node_next_named(keyword), n);
        return;
    }
    const node *name = node_field(declaration, F_name);
    js_note_usage(lx, text_of(lx, name), JS_IS_EXPORTED);
    js_bind_import(lx, &site, hidden(lx, emit_name(lx, name, ROLE_IMPORT)));
}

void js_export(lowering *lx, const node *n)
{
    js_state_of(lx)->is_module = true;
    const node *keyword = node_child(n, T_DEFAULT), *source = node_field(n, F_source);
    if (keyword || (keyword = node_child(n, T_EQUALS))) {
        export_default(lx, n, keyword);
        return;
    }
    if (js_declaration(lx, node_field(n, F_declaration), n, DECL_EXPORTED))
        return;
    op_id module = source ? module_named(lx, source) : 0;
    const node *whole_module = node_child(n, N_namespace_export);
    if (whole_module)
        declare_import(lx, whole_module + whole_module->size - 1, module, DECL_EXPORT_ONLY);
    else if (node_child(n, T_STAR))
        export_all(lx, module, n);
    else
        declare_specifiers(lx, node_child(n, N_export_clause), module, DECL_EXPORT_ONLY);
}

/* Whether `exports` or `module` is the real one. As a parameter it is so only in an anonymous
 * outermost function, the wrapper of a file that also runs in a browser: `(function (exports)
 * {...})`. */
static bool is_free(lowering *lx, const char *name)
{
    const decl *d = decl_at(lx, js_find_in_scope(lx, slice_of(name)));
    if (d->kind != DECL_PARAM)
        return d->kind == DECL_MODULE || !(d->flags & DECL_LOCAL);
    const decl *function = decl_at(lx, d->parent);
    return !function->name && !function->parent;
}

bool js_is_exports_object(lowering *lx, const node *n)
{
    if (node_kind(n) == N_identifier && js_has_usage(lx, text_of(lx, n), JS_NAMES_EXPORTS))
        return !js_state_of(lx)->function_depth;
    if (text_is(lx, n, "exports"))
        return js_state_of(lx)->function_depth <= 1 && is_free(lx, "exports");
    return js_is_member(lx, n, "module", "exports") && is_free(lx, "module");
}

bool js_is_export_target(lowering *lx, const node *target)
{
    return js_is_exports_object(lx, target) || (node_kind(target) == N_member_expression &&
                                                js_is_exports_object(lx, node_first(target)));
}

/* Compilers clear each export before they define it, with `exports.a = exports.b = void 0`. */
static bool is_placeholder(const lowering *lx, const node *value)
{
    while (node_kind(value) == N_assignment_expression)
        value = node_field(value, F_right);
    return node_kind(value) == N_undefined || text_is(lx, value, "void 0");
}

void js_export_assignment(lowering *lx, const node *assignment, const node *whole, decl_id declared)
{
    const node *target = node_field(assignment, F_left), *value = node_field(assignment, F_right);
    js_state_of(lx)->is_module = js_state_of(lx)->is_commonjs = true;
    if (is_placeholder(lx, value))
        return;
    if (node_kind(target) == N_identifier) { /* Assigning to `exports` itself exports nothing. */
        if (declared)
            return;
        if (node_kind(value) == N_assignment_expression &&
            js_is_export_target(lx, node_first(value)))
            js_export_assignment(lx, value, whole, 0);
        else
            js_expression(lx, value);
        return;
    }

    bool is_whole = js_is_exports_object(lx, target);
    js_site site = is_whole ? export_site(lx, target, JS_MODULE_VALUE, whole)
                            : export_site(lx, node_field(target, F_property), NULL, whole);
    while (is_whole && node_kind(value) == N_assignment_expression &&
           text_is(lx, node_first(value), "exports"))
        value = node_field(value, F_right);
    if (declared)
        export_declared(lx, &site, declared);
    else if (!is_whole)
        export_value(lx, &site, value);
    else if (is_plain_object(value) && !site.spec.type)
        export_entries(lx, value);
    else
        export_whole(lx, &site, value, whole);
}

/* Leaves DECL_PUBLIC only on what is exported, and on its public members. */
static void mark_public(lowering *lx, decl_id parent, bool is_reachable)
{
    each_declared(id, lx, parent) {
        decl *d = decl_at(lx, id);
        bool is_named = map_get(&js_state_of(lx)->usages, d->name) & JS_IS_EXPORTED;
        if (d->flags & (DECL_EXPORTED | DECL_EXPORT_ONLY) || d->kind == DECL_EXTENSION ||
            (!parent && is_named) || (decl_is_class(d) && !d->name))
            d->flags |= DECL_PUBLIC;
        if (!is_reachable || d->kind == DECL_IMPORT)
            d->flags &= ~DECL_PUBLIC;
        mark_public(lx, id, d->flags & DECL_PUBLIC && !decl_is_callable(d));
    }
}

/* A declaration file exports all its names, but `export { a as b }` takes the place of its own b.
 */
static void hide_displaced(lowering *lx)
{
    map renamed = {0};
    each_declared(id, lx, 0) {
        const decl *d = decl_at(lx, id);
        const op *target = op_at(lx, d->type);
        if (d->flags & DECL_EXPORT_ONLY && !(target->kind == OP_NAME && target->b == d->name))
            map_add(&renamed, d->name);
    }
    each_declared(id, lx, 0) {
        decl *d = decl_at(lx, id);
        if (!(d->flags & DECL_EXPORT_ONLY) && map_get(&renamed, d->name))
            d->flags &= ~DECL_EXPORTED;
    }
    map_free(&renamed);
}

void js_finish_exports(lowering *lx)
{
    decl_spec spec = {.kind = DECL_IMPORT, .flags = DECL_HIDDEN, .name = SLICE("exports")};
    if (js_state_of(lx)->is_commonjs && !builder_find(lx->out, PLACE_MODULE, spec.name))
        declare_typed(lx, spec, js_own_module(lx));
    mark_public(lx, 0, true);
    if (js_state_of(lx)->is_ambient && !js_state_of(lx)->provides_module)
        hide_displaced(lx);
}
