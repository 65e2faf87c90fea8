/* paths.c: paths, `use` trees, and declarations of modules that have their own files. modules.h
 * describes the specifiers and entries that are written here. */
#include "base/strbuf.h"
#include "lang/rust/modules.h"
#include "lang/rust/rust.h"

/* The inline module that holds `id` or is it; 0 for the file. */
static decl_id module_around(const lowering *lx, decl_id id)
{
    while (id && decl_at(lx, id)->kind != DECL_NAMESPACE)
        id = decl_at(lx, id)->parent;
    return id;
}

/* The module `levels` above the current one. */
static op_id module_above(lowering *lx, uint32_t levels, uint32_t at)
{
    decl_id module = module_around(lx, current_id(lx));
    for (; module && levels; levels--)
        module = module_around(lx, decl_at(lx, module)->parent);
    if (module)
        return emit_local(lx, module, ROLE_QUALIFIER);
    const char *specifier = levels ? arena_format(lx->pool, RUST_SUPER "%u", levels) : RUST_SELF;
    return hidden(lx, emit_import(lx, slice_of(specifier), at, false));
}

/* How often `super` occurs in a path that ends in it. */
static uint32_t count_supers(const node *n)
{
    uint32_t count = 0;
    for (; node_kind(n) == N_scoped_identifier; n = node_field(n, F_path))
        count++;
    return count + (node_kind(n) == N_super);
}

op_id rust_crate_root(lowering *lx, const node *keyword)
{
    return hidden(lx, emit_import(lx, SLICE(RUST_CRATE), keyword->start, false));
}

/* The text of a name, less the `!` that is part of a macro's after rust_prepare(). */
static slice name_of(const lowering *lx, const node *name)
{
    slice text = text_of(lx, name);
    return slice_cut(text, 0, text.len - rust_was_macro(lx, name));
}

/* `Self::Item` in an impl that defines Item, which other impls of the type may define too; else
 * 0. */
static op_id own_associated_type(lowering *lx, const node *name, name_role role)
{
    decl_id impl = rust_state_of(lx)->impl;
    decl_id found = impl ? builder_find_member(lx->out, impl, text_of(lx, name)) : 0;
    if (!found || decl_at(lx, found)->kind != DECL_ALIAS)
        return 0;
    return emit(lx, OP_LOCAL, role, name->start, found, 0);
}

static op_id lower_scoped(lowering *lx, const node *n, name_role role)
{
    const node *path = node_field(n, F_path), *name = node_field(n, F_name);
    if (node_kind(name) == N_super)
        return module_above(lx, count_supers(n), name->start);
    if (!path)
        return rust_lower_path(lx, name, role);
    op_id own = text_is(lx, path, "Self") ? own_associated_type(lx, name, role) : 0;
    if (own)
        return own;
    op_id qualifier = rust_lower_path(lx, path, ROLE_QUALIFIER);
    return emit_member_at(lx, qualifier, name_of(lx, name), node_start(name), role);
}

/* `<T>` is T. `<T as Trait>` has the members of T, or of the trait when T is unknown. */
static op_id lower_bracketed(lowering *lx, const node *inner)
{
    if (node_kind(inner) != N_qualified_type)
        return rust_lower_type(lx, inner);
    op_id type = rust_lower_type(lx, node_field(inner, F_type));
    op_id trait = rust_lower_type(lx, node_field(inner, F_alias));
    return type ? type : trait;
}

op_id rust_lower_path(lowering *lx, const node *n, name_role role)
{
    switch (node_kind(n)) {
    case N_identifier:
    case N_type_identifier:
    case N_primitive_type:
        if (text_is(lx, n, "Self"))
            return emit_receiver(lx, OP_SELF, n, role == ROLE_READ ? ROLE_TYPE : role);
        return text_is(lx, n, "_") ? 0 : emit_name_at(lx, name_of(lx, n), n->start, role);
    case N_scoped_identifier:
    case N_scoped_type_identifier:
        return lower_scoped(lx, n, role);
    case N_generic_type:
    case N_generic_type_with_turbofish:
        return rust_apply(lx, rust_lower_path(lx, node_field(n, F_type), role),
                          node_field(n, F_type_arguments));
    case N_bracketed_type:
        return lower_bracketed(lx, node_first_named(n));
    case N_crate:
        return rust_crate_root(lx, n);
    case N_self:
    case N_super:
        return module_above(lx, n->kind == N_super, n->start);
    default:
        return 0;
    }
}

op_id rust_lower_spelled_path(lowering *lx, slice text, name_role role)
{
    slice rest = text, name;
    op_id path = 0;
    for (uint32_t supers = 0; slice_next(&rest, ':', &name);) {
        slice arguments = name;
        if (slice_contains(name, "<") && slice_next(&arguments, '<', &name))
            rest.len = 0;
        if (!name.len)
            continue;
        uint32_t at = offset_of(lx, name);
        node word = {.start = at, .end = at + name.len, .size = 1};
        name_role own = rest.len ? ROLE_QUALIFIER : role;
        if (slice_is(name, "crate"))
            path = rust_crate_root(lx, &word);
        else if (slice_among(name, "self super"))
            path = module_above(lx, supers += slice_is(name, "super"), at);
        else if (slice_is(name, "Self"))
            path = emit_receiver(lx, OP_SELF, &word, own);
        else
            path = path ? emit_member(lx, path, &word, own) : emit_name(lx, &word, own);
    }
    return path;
}

/* The names from the top of the file down to `id`, each after MODULE_INNER. */
static const char *inner_name(lowering *lx, decl_id id)
{
    strbuf path = {0};
    for (int depth = 0; id && depth < RUST_MAX_MODULE_DEPTH; depth++) {
        const decl *d = decl_at(lx, id);
        strbuf_splice(&path, 0, 0, builder_string(lx->out, d->name));
        strbuf_splice(&path, 0, 0, SLICE(MODULE_INNER));
        id = module_around(lx, d->parent);
    }
    const char *name = arena_strdup(lx->pool, strbuf_slice(&path));
    strbuf_free(&path);
    return name;
}

/* Adds an entry about `name`, and makes the file findable by its key. */
static void provide(lowering *lx, const char *topic, slice name, const char *value)
{
    slice key = rust_key(lx->pool, topic, name);
    builder_add_metadata(lx->out, key, slice_of(value));
    builder_add_metadata(lx->out, SLICE(META_PROVIDES), key);
}

static void provide_macro(lowering *lx, const char *topic, decl_id id)
{
    const decl *d = decl_at(lx, id);
    if (d->name && !(d->flags & DECL_LOCAL))
        provide(lx, topic, slice_of(arena_strdup(lx->pool, decl_name(lx, id))), inner_name(lx, id));
}

void rust_provide_macro(lowering *lx, decl_id id)
{
    provide_macro(lx, RUST_META_MACRO, id);
    if (!rust_state_of(lx)->hides_macros)
        provide_macro(lx, RUST_META_MACRO_TEXT, id);
    if (decl_at(lx, id)->flags & DECL_PUBLIC)
        provide_macro(lx, RUST_META_MACRO_PATH, id);
}

static void note_macro_use(lowering *lx, const char *specifier, const rust_attributes *attrs)
{
    if (attrs->uses_macros)
        add_metadata(lx, RUST_META_MACRO_USE,
                     FORMAT_SLICE(lx->pool, "%s\n%.*s", specifier, SLICE_ARGS(attrs->condition)));
}

/* What the leaves of one `use` tree share. */
typedef struct {
    decl_flags flags;
    slice condition;
    const node *prefix; /* The path before the innermost list, or NULL... */
    op_id module;       /* ...and what it names. */
} use_context;

const node *rust_last_segment(const node *path)
{
    return node_kind(path) == N_scoped_identifier ? node_field(path, F_name) : path;
}

static op_id lower_use_path(lowering *lx, const use_context *use, const node *n, name_role role)
{
    if (!use->prefix)
        return rust_lower_path(lx, n, role);
    if (!n || n->kind == N_self)
        return use->module;
    op_id module = n->kind == N_scoped_identifier
                       ? lower_use_path(lx, use, node_field(n, F_path), ROLE_QUALIFIER)
                       : use->module;
    return emit_member(lx, module, rust_last_segment(n), role);
}

static void lower_use_leaf(lowering *lx, const use_context *use, const node *leaf)
{
    const node *path = leaf->kind == N_use_as_clause ? node_field(leaf, F_path) : leaf;
    const node *name =
        leaf->kind == N_use_as_clause ? node_field(leaf, F_alias) : rust_last_segment(path);
    decl_spec spec = spec_of(lx, DECL_IMPORT, name, leaf, use->flags);
    spec.type = lower_use_path(lx, use, path, ROLE_IMPORT);
    if (node_kind(name) == N_self)
        spec.name = text_of(lx, rust_last_segment(use->prefix));
    decl_id named = use->prefix ? 0 : builder_find(lx->out, PLACE_BLOCK, text_of(lx, path));
    if (decl_at(lx, named)->kind == DECL_MACRO)
        provide_macro(lx, RUST_META_MACRO_PATH, named);
    if (spec.type && !slice_is(spec.name, "_"))
        rust_set_condition(lx, builder_declare(lx->out, &spec), use->condition);
}

static void lower_use_tree(lowering *lx, const use_context *use, const node *n)
{
    if (n->kind == N_use_list) {
        each_named(child, n)
            lower_use_tree(lx, use, child);
    } else if (n->kind == N_scoped_use_list) {
        use_context inner = {use->flags, use->condition, node_field(n, F_path), 0};
        inner.module = lower_use_path(lx, use, inner.prefix, ROLE_QUALIFIER);
        each_named(child, node_field(n, F_list))
            lower_use_tree(lx, &inner, child);
    } else if (n->kind == N_use_wildcard) {
        op_id module = lower_use_path(lx, use, node_first_named(n), ROLE_QUALIFIER);
        decl_id id = declare_wildcard(lx, spec_of(lx, DECL_IMPORT, NULL, n, use->flags), module);
        rust_set_condition(lx, id, use->condition);
    } else {
        lower_use_leaf(lx, use, n);
    }
}

void rust_lower_use(lowering *lx, const node *n, const rust_attributes *attrs)
{
    use_context use = {.flags = rust_item_flags(lx, n, attrs), .condition = attrs->condition};
    each_field(tree, n, F_argument)
        lower_use_tree(lx, &use, tree);
}

void rust_lower_extern_crate(lowering *lx, const node *n, const rust_attributes *attrs)
{
    const node *name = node_field(n, F_name), *alias = node_field(n, F_alias);
    if (!name)
        return;
    const char *specifier =
        arena_format(lx->pool, RUST_EXTERN "%.*s", SLICE_ARGS(text_of(lx, name)));
    op_id root = text_is(lx, name, "self")
                     ? rust_crate_root(lx, name)
                     : emit_import(lx, slice_of(specifier), name->start, false);
    set_type(lx, declare(lx, DECL_IMPORT, alias ? alias : name, n, rust_item_flags(lx, n, attrs)),
             root);
    note_macro_use(lx, specifier, attrs);
}

void rust_lower_file_module(lowering *lx, const node *n, const rust_attributes *attrs)
{
    const node *name = node_field(n, F_name);
    if (!name)
        return;
    decl_id id = rust_declare(lx, DECL_IMPORT, n, attrs);
    const char *specifier = arena_format(lx->pool, RUST_MOD "%s%s%.*s", inner_name(lx, id),
                                         attrs->path.len ? "=" : "", SLICE_ARGS(attrs->path));
    set_type(lx, id, emit_import(lx, slice_of(specifier), name->start, false));
    provide(lx, RUST_META_MOD,
            attrs->path.len ? rust_module_name(attrs->path) : rust_unraw(text_of(lx, name)),
            specifier);
    note_macro_use(lx, specifier, attrs);
}
