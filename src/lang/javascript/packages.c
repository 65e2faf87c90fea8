/* packages.c: the packages of the project, and what their `exports` and `imports` lead to. */

#include "base/hash.h"
#include "base/text.h"
#include "lang/javascript/search.h"

slice js_split_package(arena *pool, slice specifier, slice *subpath)
{
    slice rest = specifier, part = specifier;
    if (slice_starts_with(specifier, "@"))
        slice_next(&rest, '/', &part);
    slice_next(&rest, '/', &part);
    *subpath = slice_of(rest.len ? arena_format(pool, "./%.*s", SLICE_ARGS(rest)) : ".");
    return slice_cut(specifier, 0, part.ptr + part.len - specifier.ptr);
}

file_list js_providers_of(project *p, slice name)
{
    return p->providers(p, FORMAT_SLICE(p->pool, JS_PROVIDES_PREFIX "%.*s", SLICE_ARGS(name)));
}

static bool is_package(project *p, file_id file)
{
    return slice_is(path_name(p->path(p, file)), "package.json");
}

static file_id package_over(project *p, file_id file)
{
    return project_nearest(p, project_folder_of(p, file), "package.json");
}

static const char *entry_about(project *p, file_id package, const char *topic, slice name)
{
    return project_metadata(p, package, arena_format(p->pool, "%s%.*s", topic, SLICE_ARGS(name)),
                            0);
}

/* Whether the manifest `user` takes the package in `folder` from the project. */
static bool links_to(project *p, file_id user, slice name, slice folder)
{
    const char *value;
    for (uint32_t i = 0; (value = project_metadata(p, user, JS_META_WORKSPACE, i)); i++) {
        const char *glob = path_join(p->pool, project_folder_of(p, user), slice_of(value));
        if (glob && wildcard_matches(glob, arena_strdup(p->pool, folder)))
            return true;
    }
    return project_has_metadata(p, user, JS_META_LINKED, name);
}

/* Whether an import from `from` may mean `package`. Its name alone is not enough: a test fixture
 * may be named "react". It must hold the importer, lie beside a package that does, be linked by
 * one, or be a neighbour's. */
static bool may_import(project *p, file_id from, file_id package, slice name)
{
    slice folder = project_folder_of(p, package);
    if (project_are_neighbours(p, from, package) &&
        !path_is_under(p->path(p, package), "test tests fixtures __fixtures__ __mocks__"))
        return true;
    for (file_id user = package_over(p, from); user; user = project_next_above(p, user)) {
        slice home = project_folder_of(p, user);
        if (user == package || (home.len && slice_equals(path_folder(home), path_folder(folder))) ||
            links_to(p, user, name, folder))
            return true;
    }
    return false;
}

const char *js_find_package(project *p, file_id from, slice specifier, slice *subpath)
{
    slice name = js_split_package(p->pool, specifier, subpath);
    for (file_id user = package_over(p, from); user; user = project_next_above(p, user)) {
        const char *written = entry_about(p, user, JS_DEPENDENCY_FOLDER, name);
        const char *folder =
            written ? path_join(p->pool, project_folder_of(p, user), slice_of(written)) : NULL;
        if (folder && p->has_folder(p, slice_of(folder)))
            return folder;
        const char *real_name = entry_about(p, user, JS_DEPENDENCY_NAME, name);
        if (real_name) {
            name = slice_of(real_name);
            break;
        }
    }
    each_of(item, js_providers_of(p, name))
        if (is_package(p, *item) && may_import(p, from, *item, name))
            return arena_strdup(p->pool, project_folder_of(p, *item));
    return NULL;
}

bool js_condition_holds(const js_request *r, slice condition)
{
    if (slice_among(condition, "import require"))
        return slice_is(condition, "require") ==
               (r->is_required || js_compiles_to_commonjs(r->p, r->from));
    if (slice_among(condition, "node node-addons module-sync") && !js_is_for_bundler(r->p, r->from))
        return true;
    return slice_is(condition, "default") || js_is_custom_condition(r, condition);
}

/* Whether Node, or the bundler, would take the target. */
static bool applies(const js_request *r, js_target target)
{
    for (slice condition; slice_next(&target.conditions, ' ', &condition);)
        if (!js_condition_holds(r, condition))
            return false;
    return true;
}

/* The index of the first target that applies, or their number if none does. */
static uint32_t taken_target(const js_request *r, js_targets targets)
{
    uint32_t taken = 0;
    while (taken < targets.len && !applies(r, targets.items[taken]))
        taken++;
    return taken;
}

/* A hash of a target's conditions, such as "browser", less those like "import" that give its
 * format. */
static uint64_t variant_of(js_target target)
{
    uint64_t variant = 0;
    for (slice condition; slice_next(&target.conditions, ' ', &condition);)
        if (!slice_among(condition, "default import require module module-sync types source") &&
            !slice_ends_with(condition, "/source"))
            variant ^= hash_text(condition);
    return variant;
}

static file_id target_file(const js_request *r, slice folder, js_target target)
{
    return slice_starts_with(target.path, ".") ? js_built_or_source(r, folder, target.path) : 0;
}

static bool is_code(project *p, file_id file)
{
    return file && !js_is_declaration_file(p->path(p, file));
}

/* The file of the target that applies. If that is built from no known source, the same code in
 * another format is used, such as `require` for `import`, and only failing that a declaration
 * file. */
static file_id best_target(const js_request *r, slice folder, js_targets targets)
{
    uint32_t taken = taken_target(r, targets);
    bool is_taken = taken < targets.len;
    file_id best = is_taken ? target_file(r, folder, targets.items[taken]) : 0;
    for (uint32_t i = 0; i < targets.len && !is_code(r->p, best); i++) {
        file_id file = target_file(r, folder, targets.items[i]);
        bool is_same =
            !is_taken || variant_of(targets.items[i]) == variant_of(targets.items[taken]);
        if (is_code(r->p, file) ? is_same : !best)
            best = file;
    }
    return best;
}

file_id js_package_module(const js_request *r, slice specifier)
{
    slice subpath;
    const char *found = js_find_package(r->p, r->from, specifier, &subpath);
    if (!found)
        return 0;
    slice folder = slice_of(found);
    file_id package = project_file_in(r->p, folder, "package.json");
    file_id file = best_target(r, folder, js_mapped(r->p, package, JS_MAPPING_EXPORTS, subpath));
    if (file)
        return file;
    if (slice_is(subpath, "."))
        return js_main_file(r, folder);
    file = js_relative_module(r, folder, subpath);
    return file ? file : js_built_or_source(r, folder, subpath);
}

file_id js_private_import(const js_request *r, slice *specifier)
{
    file_id package = package_over(r->p, r->from);
    js_targets targets = js_mapped(r->p, package, JS_MAPPING_IMPORTS, *specifier);
    uint32_t taken = taken_target(r, targets);
    if (taken < targets.len && !slice_starts_with(targets.items[taken].path, ".")) {
        *specifier = targets.items[taken].path;
        return 0;
    }
    return package ? best_target(r, project_folder_of(r->p, package), targets) : 0;
}

file_id js_ambient_module(project *p, slice specifier)
{
    each_of(item, js_providers_of(p, specifier))
        if (!is_package(p, *item))
            return *item;
    return 0;
}

/* The path in a manifest entry that names one of its main files or `exports`, or NULL. */
static const char *entry_path(const facts *manifest, uint32_t index)
{
    slice key = facts_string(manifest, manifest->metadata[index].key),
          value = facts_string(manifest, manifest->metadata[index].value), conditions;
    if (slice_starts_with(key, JS_MAPPING_EXPORTS))
        return slice_next(&value, JS_CONDITIONS_END, &conditions) && value.len ? value.ptr : NULL;
    return slice_is(key, JS_META_MAIN) ? value.ptr : NULL;
}

/* Whether one of the manifest's `exports`, or of its main files, is `file`. A star stands for any
 * file. */
static bool is_entry_file(project *p, file_id package, file_id file)
{
    const facts *manifest = p->metadata(p, package);
    for (uint32_t i = 0; i < manifest->metadata_count; i++) {
        const char *path = entry_path(manifest, i);
        if (path && (strchr(path, '*') ||
                     js_built_or_source(&(js_request){p, file}, project_folder_of(p, package),
                                        slice_of(path)) == file))
            return true;
    }
    return false;
}

bool js_is_private(project *p, file_id file)
{
    file_id package = package_over(p, file);
    return project_metadata(p, package, JS_META_PRIVATE, 0) && !is_entry_file(p, package, file) &&
           !slice_contains(path_name(p->path(p, file)), ".d.");
}

/* The declaration file among the manifest's entries under `key`. */
static file_id declarations_under(const js_request *r, file_id package, uint32_t key)
{
    const facts *manifest = r->p->metadata(r->p, package);
    file_id file = 0;
    for (uint32_t i = 0; i < manifest->metadata_count && !file; i++) {
        const char *path = manifest->metadata[i].key == key ? entry_path(manifest, i) : NULL;
        if (path)
            file = js_built_or_source(r, project_folder_of(r->p, package), slice_of(path));
    }
    return file;
}

/* A cheap test of whether `entry` may be built from `path`: a package may have hundreds of
 * exports. */
static bool may_lead_to(const char *entry, slice path)
{
    slice name = path_name(path), stem = name;
    slice_next(&name, '.', &stem);
    return slice_is(stem, "index") || !stem.len || slice_find(slice_of(entry), stem);
}

file_id js_declarations_of(project *p, file_id file)
{
    js_request code = {p, file}, types = {p, file, .wants_types = true};
    slice path = p->path(p, file);
    if (js_is_typescript(path))
        return 0;
    file_id found = js_relative_module(&types, SLICE(""), path);
    file_id package = found ? 0 : package_over(p, file);
    const facts *manifest = package ? p->metadata(p, package) : NULL;
    for (uint32_t i = 0; manifest && i < manifest->metadata_count && !found; i++) {
        const char *entry = entry_path(manifest, i);
        if (entry && may_lead_to(entry, path) &&
            js_built_or_source(&code, project_folder_of(p, package), slice_of(entry)) == file)
            found = declarations_under(&types, package, manifest->metadata[i].key);
    }
    return found;
}

/* Node's own modules, and those that a test runner brings. */
static const char provided_modules[] = JS_NODE_MODULES " test bun:* @jest/* @vitest/* expect";

bool js_is_undeclared(project *p, file_id from, slice specifier)
{
    slice rest = specifier, part = specifier;
    for (int parts = slice_starts_with(specifier, "@") ? 2 : 1; parts--;)
        slice_next(&rest, '/', &part);
    slice package = slice_cut(specifier, 0, part.ptr + part.len - specifier.ptr);
    file_id manifest = project_nearest(p, project_folder_of(p, from), "package.json");
    if (!manifest || char_is_among(specifier.ptr[0], "./~#") ||
        slice_starts_with(specifier, "@/") || word_fits(package, provided_modules))
        return false;
    for (; manifest; manifest = project_next_above(p, manifest))
        if (project_has_metadata(p, manifest, JS_META_NEEDS, package))
            return false;
    return true;
}
