/* cargo.c: Cargo.toml as a language whose facts are the metadata that modules.h lists. */
#include "base/hash.h"
#include "base/map.h"
#include "lang/common/toml.h"
#include "lang/rust/modules.h"

extern const ecosystem rust_ecosystem;

static slice crate_name(lowering *lx, slice package)
{
    return replace_char(lx->pool, package, '-', '_');
}

static void set_about(lowering *lx, const char *topic, slice package, slice value)
{
    add_metadata(lx, rust_key(lx->pool, topic, crate_name(lx, package)).ptr, value);
}

/* `target` is the key under which it is listed, as in `cfg(unix)`, or empty. */
static void read_dependency(lowering *lx, slice target, slice name, slice property, slice value)
{
    bool has_condition = slice_starts_with(target, "cfg(");
    set_about(lx, CARGO_DEPENDENCY, name,
              has_condition ? replace_char(lx->pool, target, '\\', ' ') : SLICE(""));
    if (!property.len || slice_is(property, "version"))
        set_about(lx, CARGO_REQUIREMENT, name, value);
    else if (slice_is(property, "path"))
        set_about(lx, CARGO_PATH, name, value);
    else if (slice_is(property, "workspace"))
        set_about(lx, CARGO_INHERITED, name, value);
    else if (slice_is(property, "package"))
        set_about(lx, CARGO_RENAMED, name, crate_name(lx, value));
}

static void read_entry(lowering *lx, const toml_entry *entry)
{
    const slice *keys = entry->keys + (slice_is(entry->keys[0], "target") ? 2 : 0);
    slice value = entry->value;
    if (toml_is_at(entry, "workspace.members workspace.resolver"))
        add_metadata(lx, CARGO_WORKSPACE, keys[1]);
    else if (slice_ends_with(keys[0], "dependencies"))
        read_dependency(lx, keys == entry->keys ? SLICE("") : entry->keys[1], keys[1], keys[2],
                        value);
    else if (toml_is_at(entry, "workspace.dependencies.*.path"))
        set_about(lx, CARGO_SHARED, keys[2], value);
    else if (toml_is_at(entry, "patch.*.*.path"))
        set_about(lx, CARGO_PATCH, keys[2], value);
    else if (toml_is_at(entry, "features.*"))
        map_put_pointer(lx->state, hash_text(keys[1]), entry->array);
    else if (toml_is_at(entry, "package.name"))
        add_metadata(lx, CARGO_PACKAGE, crate_name(lx, value));
    else if (toml_is_at(entry, "package.edition package.edition.workspace"))
        add_metadata(lx, CARGO_EDITION, value);
    else if (toml_is_at(entry, "package.publish") && slice_is(value, "false"))
        add_metadata(lx, CARGO_UNPUBLISHED, value);
    else if (toml_is_at(entry, "package.version"))
        add_metadata(lx, CARGO_VERSION, value);
    else if (toml_is_at(entry, "lib.proc-macro lib.proc_macro") && slice_is(value, "true"))
        add_metadata(lx, CARGO_PROCEDURAL, value);
    else if (toml_is_at(entry, "lib.path"))
        add_metadata(lx, CARGO_LIB_PATH, value);
    else if (toml_is_at(entry, "package.build *.path"))
        add_metadata(lx, CARGO_TARGET, value);
    if (toml_is_at(entry, "package.name"))
        add_metadata(lx, CARGO_WRITTEN_NAME, value);
    if (toml_is_at(entry, "lib.name")) {
        add_metadata(lx, CARGO_LIB_NAME, value);
        add_metadata(lx, META_PROVIDES, rust_key(lx->pool, CARGO_LIB_NAME, value));
    }
}

/* Adds the features that `default` turns on. `lists` has each feature's array, and is emptied. */
static void set_default_features(lowering *lx, map *lists)
{
    VEC(slice) pending = {0};
    if (map_get(lists, hash_text(SLICE("default"))))
        vec_push(&pending, SLICE("default"));
    while (pending.len) {
        /* "dependency/feature" turns on an optional dependency, which is a feature too. */
        slice entry = vec_pop(&pending), name = {0};
        slice_next(&entry, '/', &name);
        add_metadata(lx, rust_key(lx->pool, CARGO_FEATURE, name).ptr, name);
        const node *list = map_get_pointer(lists, hash_text(name));
        map_put(lists, hash_text(name), 0);
        each_named(other, list)
            vec_push(&pending, toml_text(lx, other));
    }
    vec_free(&pending);
}

static void lower_manifest(lowering *lx, const node *root)
{
    map features = {0};
    lx->state = &features;
    toml_walk(lx, root, read_entry);
    set_default_features(lx, &features);
    lx->state = NULL;
    map_free(&features);
}

const language language_cargo = {
    .name = "cargo",
    .ecosystem = &rust_ecosystem,
    .is_manifest = true,
    .file_names = "Cargo.toml",
    .grammar = tree_sitter_toml,
    .vocabulary = &toml_vocabulary,
    .lower = lower_manifest,
};
