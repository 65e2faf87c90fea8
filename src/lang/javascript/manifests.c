/* manifests.c: reads package.json and tsconfig.json into settings. A file that is no JSON, even
 * with comments and trailing commas allowed, is refused. */
#include <json-c/json.h>

#include "base/path.h"
#include "base/text.h"
#include "lang/javascript/modules.h"

void js_provide(lowering *lx, slice module_name)
{
    const char *value = arena_format(lx->pool, JS_PROVIDES_PREFIX "%.*s", SLICE_ARGS(module_name));
    builder_add_setting(lx->out, SLICE(SETTING_PROVIDES), slice_of(value));
}

static json_object *parse(slice text, enum json_tokener_error *fault)
{
    /* The line break ends a comment on the last line, and the null stands in for an empty file. */
    char *ended = cg_format("%.*s\nnull ", SLICE_ARGS(text_without_bom(text)));

    /* Without the NUL, which in an open comment makes json-c yield the last inner value. */
    json_tokener *parser = json_tokener_new();
    json_object *value = json_tokener_parse_ex(parser, ended, (int)strlen(ended));
    *fault = json_tokener_get_error(parser);
    *fault = *fault == json_tokener_continue ? json_tokener_error_parse_eof : *fault;
    json_tokener_free(parser);
    free(ended);
    return value;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the hook may edit the text. */
cg_status js_check_manifest(char *text, size_t len, cg_error *err)
{
    enum json_tokener_error fault;
    json_object_put(parse((slice){text, len}, &fault));
    if (fault == json_tokener_error_depth)
        return cg_fail(err, CG_ETOOBIG, "nested deeper than the limit of %d",
                       JSON_TOKENER_DEFAULT_DEPTH);
    return fault ? cg_fail(err, CG_EINVAL, "not JSON: %s", json_tokener_error_desc(fault)) : CG_OK;
}

static json_object *checked_manifest(const lowering *lx)
{
    enum json_tokener_error fault;
    return parse(lx->prepared, &fault);
}

static json_object *get(json_object *object, const char *key)
{
    json_object *value = NULL;
    json_object_object_get_ex(object, key, &value);
    return value;
}

/* Adds every string in `value`, in order: the items of a list, the targets of all conditions. */
static void add_strings(lowering *lx, const char *key, json_object *value)
{
    if (json_object_is_type(value, json_type_string)) {
        builder_add_setting(lx->out, slice_of(key), slice_of(json_object_get_string(value)));
    } else if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            add_strings(lx, key, json_object_array_get_idx(value, i));
    } else if (json_object_is_type(value, json_type_object)) {
        json_object_object_foreach(value, condition, item)
            if (strcmp(condition, "nohoist") != 0)
                add_strings(lx, key, item);
    }
}

static void add_mapping(lowering *lx, const char *prefix, json_object *mapping)
{
    if (!json_object_is_type(mapping, json_type_object))
        return;
    json_object_object_foreach(mapping, pattern, targets)
        add_strings(lx, arena_format(lx->pool, "%s%s", prefix, pattern), targets);
}

/* Otherwise `exports` gives the package's main file alone. */
static bool maps_subpaths(json_object *exports)
{
    if (!json_object_is_type(exports, json_type_object))
        return false;
    const struct lh_entry *first = lh_table_head(json_object_get_object(exports));
    return first && *(const char *)lh_entry_k(first) == '.';
}

static void add_linked(lowering *lx, json_object *dependencies)
{
    if (!json_object_is_type(dependencies, json_type_object))
        return;
    json_object_object_foreach(dependencies, name, range) {
        slice rest = slice_of(range ? json_object_get_string(range) : ""), protocol;
        if (slice_next(&rest, ':', &protocol) &&
            slice_among(protocol, "workspace file link portal"))
            builder_add_setting(lx->out, SLICE(JS_SETTING_LINKED), slice_of(name));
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
    static const char *const mains[] = {"source", "module", "main", "types", "typings"};
    static const char *const needs[] = {"dependencies", "devDependencies", "peerDependencies"};
    json_object *package = checked_manifest(lx), *name = get(package, "name");
    if (json_object_is_type(name, json_type_string))
        js_provide(lx, slice_of(json_object_get_string(name)));
    for (size_t i = 0; i < COUNT_OF(mains); i++)
        add_strings(lx, JS_SETTING_MAIN, get(package, mains[i]));
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        add_linked(lx, get(package, needs[i]));
    if (is_private(package))
        builder_add_setting(lx->out, SLICE(JS_SETTING_PRIVATE), SLICE("true"));
    add_strings(lx, JS_SETTING_WORKSPACE, get(package, "workspaces"));
    add_mapping(lx, JS_MAPPING_IMPORTS, get(package, "imports"));

    json_object *exports = get(package, "exports");
    if (maps_subpaths(exports))
        add_mapping(lx, JS_MAPPING_EXPORTS, exports);
    else
        add_strings(lx, JS_MAPPING_EXPORTS ".", exports);
    json_object_put(package);
}

void js_lower_tsconfig(lowering *lx, const node *root)
{
    (void)root;
    json_object *config = checked_manifest(lx), *options = get(config, "compilerOptions");
    add_strings(lx, JS_SETTING_EXTENDS, get(config, "extends"));
    add_strings(lx, JS_SETTING_REFERENCE, get(config, "references"));
    add_strings(lx, JS_SETTING_BASE_URL, get(options, "baseUrl"));
    add_mapping(lx, JS_MAPPING_PATHS, get(options, "paths"));
    json_object_put(config);
}

/* A configuration that others extend may have any name; then its folder says what it is. */
bool js_is_tsconfig(slice path)
{
    if (!slice_ends_with(path, ".json"))
        return false;
    slice name = path_name(path), folder = path_name(path_folder(path));
    return slice_contains(name, "tsconfig") || slice_starts_with(name, "jsconfig") ||
           slice_contains(folder, "tsconfig") || slice_contains(folder, "typescript-config");
}
