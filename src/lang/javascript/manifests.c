/* manifests.c: reads package.json and tsconfig.json into metadata. A file that is no JSON,
 * even with comments and trailing commas allowed, is refused. */
#include "base/jsonc.h"
#include "lang/frameworks.h"
#include "lang/javascript/modules.h"

/* Each target repeats the conditions above it, so long ones would multiply a manifest's size. */
enum {
    MAX_CONDITIONS_BYTES = 256
};

void js_provide(lowering *lx, slice module_name)
{
    add_metadata(lx, META_PROVIDES,
                 FORMAT_SLICE(lx->pool, JS_PROVIDES_PREFIX "%.*s", SLICE_ARGS(module_name)));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the hook may edit the text. */
cg_status js_check_manifest(char *text, size_t len, cg_error *err)
{
    json_object *value;
    cg_status status = jsonc_parse(&value, (slice){text, len}, err);
    json_object_put(value);
    return status;
}

static json_object *checked_manifest(const lowering *lx)
{
    json_object *value;
    return jsonc_parse(&value, lx->prepared, NULL) == CG_OK ? value : NULL;
}

static json_object *get(json_object *object, const char *key)
{
    json_object *value;
    return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

/* Adds a string, or each one in a list. */
static void add_strings(lowering *lx, const char *key, json_object *value)
{
    if (json_object_is_type(value, json_type_string))
        add_metadata(lx, key, slice_of(json_object_get_string(value)));
    else if (json_object_is_type(value, json_type_array))
        for (size_t i = 0; i < json_object_array_length(value); i++)
            add_strings(lx, key, json_object_array_get_idx(value, i));
}

/* Adds the targets in `value`, in order, each with the conditions on the way to it. */
static void add_targets(lowering *lx, const char *key, const char *conditions, json_object *value)
{
    if (json_object_is_type(value, json_type_string)) {
        add_metadata(lx, key,
                     FORMAT_SLICE(lx->pool, "%s%c%s", conditions, JS_CONDITIONS_END,
                                  json_object_get_string(value)));
    } else if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            add_targets(lx, key, conditions, json_object_array_get_idx(value, i));
    } else if (json_object_is_type(value, json_type_object)) {
        json_object_object_foreach(value, condition, item)
            if (strlen(conditions) + strlen(condition) < MAX_CONDITIONS_BYTES)
                add_targets(lx, key, arena_format(lx->pool, "%s%s ", conditions, condition), item);
    }
}

static void add_mapping(lowering *lx, const char *prefix, json_object *mapping)
{
    if (!json_object_is_type(mapping, json_type_object))
        return;
    json_object_object_foreach(mapping, pattern, targets)
        add_targets(lx, arena_format(lx->pool, "%s%s", prefix, pattern), "", targets);
}

/* The first range that the newest compiler meets holds. */
static void add_versions(lowering *lx, json_object *ranges)
{
    if (!json_object_is_type(ranges, json_type_object))
        return;
    json_object_object_foreach(ranges, range, mapping) {
        if (char_is_among(range[0], "*>") && !strchr(range, '<')) {
            add_mapping(lx, JS_MAPPING_VERSIONS, mapping);
            return;
        }
    }
}

/* Whether `exports` has keys like "." and "./a". Otherwise it gives the package's main file
 * alone. */
static bool maps_subpaths(json_object *exports)
{
    if (!json_object_is_type(exports, json_type_object))
        return false;
    const struct lh_entry *first = lh_table_head(json_object_get_object(exports));
    return first && *(const char *)lh_entry_k(first) == '.';
}

/* A dependency from the project is written "file:../a", "../a", "workspace:*" or, under another
 * name than its own, "workspace:a@*". */
static void add_dependency(lowering *lx, const char *name, slice range)
{
    slice protocol = SLICE("file"), package = slice_of(name);
    add_metadata(lx, JS_META_NEEDS, package);
    if (slice_is(package, "nuxt"))
        add_metadata(lx, JS_META_NUXT_RANGE, range);
    if (!slice_starts_with(range, ".") && !(slice_next(&range, ':', &protocol) &&
                                            slice_among(protocol, "workspace file link portal")))
        return;
    const char *version = slice_find_last(range, '@');
    if (!slice_is(protocol, "workspace") || slice_starts_with(range, ".")) {
        add_metadata(lx, arena_format(lx->pool, JS_DEPENDENCY_FOLDER "%s", name), range);
    } else if (version && version > range.ptr) {
        package = slice_cut(range, 0, version - range.ptr);
        add_metadata(lx, arena_format(lx->pool, JS_DEPENDENCY_NAME "%s", name), package);
    }
    add_metadata(lx, JS_META_LINKED, package);
}

static void add_dependencies(lowering *lx, json_object *dependencies)
{
    if (!json_object_is_type(dependencies, json_type_object))
        return;
    json_object_object_foreach(dependencies, name, range) {
        frameworks_label_dependency(lx, slice_of(name));
        if (json_object_is_type(range, json_type_string))
            add_dependency(lx, name, slice_of(json_object_get_string(range)));
    }
}

/* A package that can be started and offers nothing to import is an application. */
static bool is_private(json_object *package)
{
    static const char *const offers[] = {"main", "module", "exports", "types", "files"};
    bool is_application = get(get(package, "scripts"), "start");
    for (size_t i = 0; i < COUNT_OF(offers); i++)
        is_application &= !get(package, offers[i]);
    return is_application || json_object_get_boolean(get(package, "private"));
}

void js_lower_package(lowering *lx, const node *root)
{
    (void)root;
    static const char *const mains[] = {"source", "main", "module", "types", "typings"};
    static const char *const needs[] = {"dependencies", "devDependencies", "optionalDependencies",
                                        "peerDependencies"};
    json_object *package = checked_manifest(lx), *name = get(package, "name");
    if (json_object_is_type(name, json_type_string))
        js_provide(lx, slice_of(json_object_get_string(name)));
    for (size_t i = 0; i < COUNT_OF(mains); i++)
        add_strings(lx, JS_META_MAIN, get(package, mains[i]));
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        add_dependencies(lx, get(package, needs[i]));
    if (is_private(package))
        add_metadata(lx, JS_META_PRIVATE, SLICE("true"));
    add_strings(lx, JS_META_TYPES, get(package, "types"));
    add_strings(lx, JS_META_TYPES, get(package, "typings"));
    add_versions(lx, get(package, "typesVersions"));
    add_strings(lx, JS_META_TYPE, get(package, "type"));
    add_strings(lx, JS_META_WORKSPACE, get(package, "workspaces"));
    add_strings(lx, JS_META_WORKSPACE, get(get(package, "workspaces"), "packages"));
    add_mapping(lx, JS_MAPPING_IMPORTS, get(package, "imports"));

    json_object *exports = get(package, "exports");
    if (maps_subpaths(exports))
        add_mapping(lx, JS_MAPPING_EXPORTS, exports);
    else
        add_targets(lx, JS_MAPPING_EXPORTS ".", "", exports);
    json_object_put(package);
}

void js_lower_tsconfig(lowering *lx, const node *root)
{
    (void)root;
    static const char *const wanted[] = {JS_OPTION_BASE_URL, JS_OPTION_CONDITIONS, JS_OPTION_MODULE,
                                         JS_OPTION_PATHS, JS_OPTION_RESOLUTION};
    json_object *config = checked_manifest(lx), *options = get(config, "compilerOptions"), *value;
    add_strings(lx, JS_META_EXTENDS, get(config, "extends"));
    if (json_object_is_type(value = get(config, "references"), json_type_array))
        for (size_t i = 0; i < json_object_array_length(value); i++)
            add_strings(lx, JS_META_REFERENCE, get(json_object_array_get_idx(value, i), "path"));
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (json_object_object_get_ex(options, wanted[i], &value)) {
            add_metadata(lx, JS_META_OPTION, slice_of(wanted[i]));
            add_strings(lx, wanted[i], value);
        }
    }
    add_mapping(lx, JS_MAPPING_PATHS, get(options, JS_OPTION_PATHS));
    json_object_put(config);
}

bool js_is_tsconfig(slice path)
{
    slice name = path_name(path);
    return slice_ends_with(name, ".json") &&
           (slice_contains(name, "tsconfig") || slice_starts_with(name, "jsconfig"));
}

/* A configuration that others extend may have any name. */
bool js_reads_as_tsconfig(slice start)
{
    return slice_contains(start, "\"compilerOptions\"") || slice_contains(start, "\"extends\"");
}
