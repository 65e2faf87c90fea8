/* modules.c: finds a module's file, a file's parent and crate, and other crates. */
#include "lang/rust/modules.h"

#include "lang/rust/rust.h"

#define LIBRARY_ROOT LIBRARY_FOLDER "/rust"
#define STANDARD_LIBRARY LIBRARY_ROOT "/std.rs"

static const module_ref unknown = {MODULE_UNKNOWN, 0, NULL};

slice rust_key(arena *pool, const char *topic, slice name)
{
    return FORMAT_SLICE(pool, "rust %s %.*s", topic, SLICE_ARGS(name));
}

slice rust_unraw(slice name)
{
    return slice_starts_with(name, "r#") ? slice_cut(name, 2, name.len) : name;
}

slice rust_module_name(slice path)
{
    slice name = path_name(path);
    return slice_is(name, "mod.rs") ? path_name(path_folder(path)) : path_without_extension(name);
}

static module_ref module_of(file_id file)
{
    return file ? (module_ref){MODULE_FILE, file, NULL} : unknown;
}

const char *rust_entry(project *p, file_id file, const char *topic, slice name)
{
    return project_metadata(p, file, rust_key(p->pool, topic, name).ptr, 0);
}

/* Manifests. */

file_id rust_manifest_of(project *p, file_id file)
{
    return project_nearest(p, project_folder_of(p, file), "Cargo.toml");
}

slice rust_installed_folder(project *p, file_id file)
{
    bool is_installed = path_is_installed(p->path(p, file).ptr);
    return is_installed ? project_folder_of(p, rust_manifest_of(p, file)) : SLICE("");
}

bool rust_may_share_crate(project *p, file_id other, slice installed_folder)
{
    slice path = p->path(p, other);
    return installed_folder.len ? path_is_within(path, installed_folder)
                                : !path_is_installed(path.ptr);
}

bool rust_has_build_script(project *p, file_id file)
{
    file_id manifest = rust_manifest_of(p, file);
    return manifest && project_file_in(p, project_folder_of(p, manifest), "build.rs");
}

file_id rust_library_of(project *p, file_id manifest)
{
    const char *path = project_metadata(p, manifest, CARGO_LIB_PATH, 0);
    return manifest ? project_file_in(p, project_folder_of(p, manifest), path ? path : "src/lib.rs")
                    : 0;
}

/* Whether Cargo would compile `file` as a crate of its own. */
static bool is_crate_root(project *p, file_id file)
{
    slice path = p->path(p, file);
    if (slice_among(path_name(path), "lib.rs main.rs"))
        return true;
    file_id manifest = rust_manifest_of(p, file);
    if (!manifest)
        return false;

    slice package = project_folder_of(p, manifest);
    slice relative = slice_cut(path, package.len + (package.len > 0), path.len);
    if (slice_is(relative, "build.rs") || file == rust_library_of(p, manifest) ||
        slice_among(path_folder(relative), "src/bin tests examples benches"))
        return true;
    const char *target;
    for (uint32_t i = 0; (target = project_metadata(p, manifest, CARGO_TARGET, i)); i++)
        if (file == project_file_in(p, package, target))
            return true;
    return false;
}

/* The manifest that `name = { path = "../a" }` or its like in `manifest` points at, or 0. */
static file_id manifest_at(project *p, file_id manifest, const char *topic, slice name)
{
    const char *folder = rust_entry(p, manifest, topic, name);
    return folder ? project_file_in(p, project_folder_of(p, manifest),
                                    arena_format(p->pool, "%s/Cargo.toml", folder))
                  : 0;
}

/* The manifest that the nearest workspace at or above `manifest` has for `name`, or 0. */
static file_id manifest_above(project *p, file_id manifest, const char *topic, slice name)
{
    for (; manifest; manifest = project_next_above(p, manifest)) {
        file_id found = manifest_at(p, manifest, topic, name);
        if (found || project_metadata(p, manifest, CARGO_WORKSPACE, 0))
            return found;
    }
    return 0;
}

static file_id manifest_of_neighbour(project *p, file_id manifest, slice package)
{
    bool has_any = manifest && p->has_folder(p, SLICE(".."));
    each_of(other, has_any ? p->files_named(p, SLICE("Cargo.toml")) : (file_list){0})
        if (project_are_neighbours(p, manifest, *other) &&
            project_has_metadata(p, *other, CARGO_PACKAGE, package))
            return *other;
    return 0;
}

static file_id manifest_of_dependency(project *p, file_id manifest, slice name)
{
    file_id found = rust_entry(p, manifest, CARGO_INHERITED, name)
                        ? manifest_above(p, manifest, CARGO_SHARED, name)
                        : manifest_at(p, manifest, CARGO_PATH, name);
    if (found)
        return found;
    const char *package = rust_entry(p, manifest, CARGO_RENAMED, name);
    name = package ? slice_of(package) : name;
    found = manifest_above(p, manifest, CARGO_PATCH, name);
    return found ? found : manifest_of_neighbour(p, manifest, name);
}

static bool library_is_named(project *p, file_id manifest, slice name)
{
    const char *own = project_metadata(p, manifest, CARGO_LIB_NAME, 0);
    own = own ? own : project_metadata(p, manifest, CARGO_PACKAGE, 0);
    return own && slice_is(name, own);
}

static module_ref external(project *p, slice name)
{
    return (module_ref){MODULE_EXTERNAL, 0, arena_strdup(p->pool, name)};
}

/* A crate outside the project. library.txt describes a few that are as common as the standard
 * ones. */
static module_ref outside_crate(project *p, slice name)
{
    const char *path = arena_format(p->pool, LIBRARY_ROOT "/crates/%.*s.rs", SLICE_ARGS(name));
    file_id described = p->file(p, slice_of(path));
    return described ? module_of(described) : external(p, name);
}

module_ref rust_crate_named(project *p, file_id from, slice name)
{
    if (slice_among(name, "std core alloc"))
        return module_of(p->file(p, SLICE(STANDARD_LIBRARY)));
    file_list installed = p->installed(p, from, name);
    if (installed.len)
        return module_of(installed.items[0]);
    file_id manifest = rust_manifest_of(p, from);
    if (rust_entry(p, manifest, CARGO_DEPENDENCY, name)) {
        file_id root = rust_library_of(p, manifest_of_dependency(p, manifest, name));
        return root ? module_of(root) : outside_crate(p, name);
    }
    if (library_is_named(p, manifest, name))
        return module_of(rust_library_of(p, manifest));

    /* A package may give its library another name than its own: `[lib] name = "other"`. */
    file_list renamed = p->providers(p, rust_key(p->pool, CARGO_LIB_NAME, name));
    for (uint32_t i = 0; i < renamed.len && manifest; i++) {
        const char *package = project_metadata(p, renamed.items[i], CARGO_PACKAGE, 0);
        if (package && manifest_of_dependency(p, manifest, slice_of(package)) == renamed.items[i])
            return module_of(rust_library_of(p, renamed.items[i]));
    }
    return unknown;
}

/* The module tree. */

/* A declaration `mod name;`, from its specifier. */
typedef struct {
    slice inline_modules; /* As in "::a::b", or empty. */
    slice name, path;
} declaration;

/* "::a::b" gives "::a". */
static slice without_last(slice inner)
{
    const char *colon = slice_find_last(inner, ':');
    return slice_cut(inner, 0, colon && colon > inner.ptr ? colon - inner.ptr - 1 : 0);
}

static slice last_of(slice inner)
{
    return slice_cut(inner, without_last(inner).len + strlen(MODULE_INNER), inner.len);
}

static module_ref module_within(project *p, file_id file, slice inner)
{
    return (module_ref){MODULE_FILE, file, inner.len ? arena_strdup(p->pool, inner) : NULL};
}

static declaration parse_declaration(slice specifier)
{
    slice path = slice_cut(specifier, strlen(RUST_MOD), specifier.len), inner = {0};
    slice_next(&path, '=', &inner);
    return (declaration){without_last(inner), last_of(inner), path};
}

static file_id declared_under(project *p, slice folder, declaration d)
{
    for (slice part; slice_next(&d.inline_modules, ':', &part);) {
        const char *inner = path_join(p->pool, folder, rust_unraw(part));
        folder = inner ? slice_of(inner) : folder;
    }
    if (d.path.len)
        return project_file_in(p, folder, arena_strdup(p->pool, d.path));
    slice name = rust_unraw(d.name);
    file_id file = project_file_in(p, folder, arena_format(p->pool, "%.*s.rs", SLICE_ARGS(name)));
    return file
               ? file
               : project_file_in(p, folder, arena_format(p->pool, "%.*s/mod.rs", SLICE_ARGS(name)));
}

/* `mod c;` in a/b.rs is a/b/c.rs, or a/c.rs if b.rs is a crate's root or was named by a path
 * attribute. In code that compiles, only one of the two places can hold the file. */
static file_id declared_file(project *p, file_id parent, declaration d)
{
    slice path = p->path(p, parent);
    bool is_beside = slice_among(path_name(path), "mod.rs lib.rs main.rs") ||
                     (d.path.len && !d.inline_modules.len);
    file_id file = is_beside ? 0 : declared_under(p, path_without_extension(path), d);
    file = file ? file : declared_under(p, path_folder(path), d);
    return file == parent ? 0 : file;
}

/* The module in which `candidate` declares `file`, if it does. */
static module_ref declaring_module(project *p, file_id candidate, file_id file)
{
    slice path = p->path(p, file), name = rust_module_name(path);
    bool is_above = path_is_within(path, project_folder_of(p, candidate));
    const char *key = rust_key(p->pool, RUST_META_MOD, name).ptr, *specifier;
    for (uint32_t i = 0; (specifier = project_metadata(p, candidate, key, i)); i++) {
        declaration d = parse_declaration(slice_of(specifier));
        if ((is_above || d.path.len) && declared_file(p, candidate, d) == file)
            return module_within(p, candidate, d.inline_modules);
    }
    return unknown;
}

/* The likely parent, by its path, of a file that no `mod` names yet or that a macro declares. */
static file_id presumed_parent(project *p, file_id file)
{
    slice path = p->path(p, file), folder = path_folder(path);
    if (slice_is(path_name(path), "mod.rs"))
        folder = path_folder(folder);
    const char *beside = arena_format(p->pool, "../%.*s.rs", SLICE_ARGS(path_name(folder)));
    const char *candidates[] = {"mod.rs", beside, "lib.rs", "main.rs"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        file_id parent = project_file_in(p, folder, candidates[i]);
        if (parent && parent != file)
            return parent;
    }
    return 0;
}

module_ref rust_parent_of_file(project *p, file_id file)
{
    slice name = rust_module_name(p->path(p, file)), package = rust_installed_folder(p, file);
    each_of(candidate, p->providers(p, rust_key(p->pool, RUST_META_MOD, name))) {
        module_ref parent = rust_may_share_crate(p, *candidate, package)
                                ? declaring_module(p, *candidate, file)
                                : unknown;
        if (parent.file)
            return parent;
    }
    return is_crate_root(p, file) ? unknown : module_of(presumed_parent(p, file));
}

static module_ref parent_of(project *p, module_ref module)
{
    if (!module.name)
        return rust_parent_of_file(p, module.file);
    return module_within(p, module.file, without_last(slice_of(module.name)));
}

file_id rust_root_of(project *p, file_id file)
{
    for (int depth = 0; depth < RUST_MAX_MODULE_DEPTH; depth++) {
        module_ref parent = rust_parent_of_file(p, file);
        if (!parent.file)
            break;
        file = parent.file;
    }
    return file;
}

bool rust_is_private(project *p, file_id file)
{
    file_id manifest = rust_manifest_of(p, file), root = rust_root_of(p, file);
    if (!manifest || !is_crate_root(p, root))
        return false;
    file_id library = rust_library_of(p, manifest);
    if (project_metadata(p, manifest, CARGO_UNPUBLISHED, 0) || !library)
        return true;

    /* A program beside the library may declare the same modules. */
    return root != library && (root == file || !slice_equals(project_folder_of(p, root),
                                                             project_folder_of(p, library)));
}

module_ref rust_resolve_import(project *p, file_id from, slice specifier)
{
    if (slice_starts_with(specifier, RUST_MOD))
        return module_of(declared_file(p, from, parse_declaration(specifier)));
    if (slice_is(specifier, RUST_CRATE))
        return module_of(rust_root_of(p, from));
    if (slice_starts_with(specifier, RUST_EXTERN)) {
        slice name = slice_cut(specifier, strlen(RUST_EXTERN), specifier.len);
        module_ref crate = rust_crate_named(p, from, name);
        return crate.kind == MODULE_UNKNOWN ? external(p, name) : crate;
    }

    module_ref module = module_of(from);
    if (slice_starts_with(specifier, RUST_SUPER)) {
        const char *count = arena_strdup(p->pool, specifier) + strlen(RUST_SUPER);
        for (long levels = strtol(count, NULL, 10); levels > 0 && module.file; levels--)
            module = parent_of(p, module);
    }
    return module;
}

/* A `#[macro_export]` macro is `crate::name`, in whichever module it is written. */
module_ref rust_resolve_submodule(project *p, module_ref parent, slice name)
{
    if (parent.kind != MODULE_FILE)
        return unknown;
    slice path = p->path(p, parent.file);
    if (path_is_within(path, SLICE(LIBRARY_ROOT))) {
        slice crate = path_without_extension(path_name(path));
        return external(p, FORMAT_SLICE(p->pool, "%.*s.%.*s", SLICE_ARGS(crate), SLICE_ARGS(name)));
    }
    if (!is_crate_root(p, parent.file))
        return unknown;
    module_ref exported = rust_macro_by_path(p, parent.file, (slice){0}, name);
    return exported.file ? exported : rust_macro_named(p, parent.file, name);
}

/* In the 2015 edition, `use a::b` starts at the crate's root and not at the current module. */
static module_ref module_of_root(project *p, file_id from, slice name)
{
    file_id manifest = rust_manifest_of(p, from);
    const char *edition = project_metadata(p, manifest, CARGO_EDITION, 0);
    if (!manifest || (edition && strcmp(edition, "2015") != 0) ||
        !p->providers(p, rust_key(p->pool, RUST_META_MOD, name)).len)
        return unknown;
    return module_of(declared_file(p, rust_root_of(p, from), (declaration){.name = name}));
}

module_ref rust_resolve_free_name(project *p, file_id from, slice name)
{
    if (is_capitalised(name))
        return unknown;
    module_ref found = rust_crate_named(p, from, name);
    if (found.kind == MODULE_UNKNOWN)
        found = module_of_root(p, from, name);
    return found.kind == MODULE_UNKNOWN ? rust_macro_named(p, from, name) : found;
}
