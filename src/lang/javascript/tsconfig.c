/* tsconfig.c: the compiler options that hold for a file, and the aliases that they define. */

#include "lang/javascript/search.h"

/* Bounds the configurations read for one question, which may extend each other in a cycle. */
enum {
    MAX_CONFIGS = 16
};

/* Starts a path that is relative to the project's own configuration, and not to a base of it. */
#define CONFIG_DIR "${configDir}"

static file_id config_at(project *p, slice folder, const char *relative)
{
    static const char *const endings[] = {"", ".json", "/tsconfig.json"};
    file_id file = 0;
    for (size_t i = 0; i < COUNT_OF(endings) && !file; i++)
        file = project_file_in(p, folder, arena_format(p->pool, "%s%s", relative, endings[i]));
    return file;
}

/* The configuration that `extends` names: a path, or a file of a package. */
static file_id base_config(project *p, file_id config, const char *target)
{
    if (target[0] == '.')
        return config_at(p, project_folder_of(p, config), target);
    slice subpath;
    const char *folder = js_find_package(p, config, slice_of(target), &subpath);
    if (!folder)
        return 0;
    file_id package = project_file_in(p, slice_of(folder), "package.json");
    js_targets exported = js_mapped(p, package, JS_MAPPING_EXPORTS, subpath);
    return config_at(p, slice_of(folder), exported.len ? exported.items[0].path.ptr : subpath.ptr);
}

static file_id find_option(project *p, file_id config, const char *option, uint32_t *visited)
{
    if (project_has_metadata(p, config, JS_META_OPTION, slice_of(option)))
        return config;
    file_id found = 0;
    const char *base;
    for (uint32_t i = 0;
         (base = project_metadata(p, config, JS_META_EXTENDS, i)) && ++*visited <= MAX_CONFIGS;
         i++) {
        file_id later = find_option(p, base_config(p, config, base), option, visited);
        found = later ? later : found;
    }
    return found;
}

/* The configuration from which `config` has the option: itself, else the last of its bases. */
static file_id option_source(project *p, file_id config, const char *option)
{
    return find_option(p, config, option, &(uint32_t){0});
}

/* The folder from which *path starts, which is `otherwise` unless it starts with CONFIG_DIR. */
static slice start_of(project *p, file_id config, slice *path, slice otherwise)
{
    if (!slice_starts_with(*path, CONFIG_DIR))
        return otherwise;
    *path = slice_cut(*path, strlen(CONFIG_DIR), path->len);
    return project_folder_of(p, config);
}

static const char *base_url(project *p, file_id config)
{
    file_id source = option_source(p, config, JS_OPTION_BASE_URL);
    const char *written = project_metadata(p, source, JS_OPTION_BASE_URL, 0);
    if (!written)
        return NULL;
    slice path = slice_of(written),
          start = start_of(p, config, &path, project_folder_of(p, source));
    return path_join(p->pool, start, path);
}

static file_id configured_module(const js_request *r, file_id config, slice specifier)
{
    project *p = r->p;
    const char *base = base_url(p, config);
    file_id source = option_source(p, config, JS_OPTION_PATHS), file = 0;
    js_targets targets = js_mapped(p, source, JS_MAPPING_PATHS, specifier);
    for (uint32_t i = 0; i < targets.len && !file; i++) {
        slice path = targets.items[i].path;
        slice start =
            start_of(p, config, &path, base ? slice_of(base) : project_folder_of(p, source));
        file = js_relative_module(r, start, path);
    }
    return file || !base ? file : js_relative_module(r, slice_of(base), specifier);
}

static file_id nearest_config(project *p, file_id file)
{
    file_id typescript = project_nearest(p, project_folder_of(p, file), "tsconfig.json");
    file_id javascript = project_nearest(p, project_folder_of(p, file), "jsconfig.json");
    if (!typescript || !javascript)
        return typescript ? typescript : javascript;
    bool is_nearer = project_folder_of(p, javascript).len > project_folder_of(p, typescript).len;
    return is_nearer ? javascript : typescript;
}

typedef struct {
    file_id items[MAX_CONFIGS];
    uint32_t len;
} config_list;

/* The nearest configuration, then those around `file` that it lists under `references`. */
static config_list configs_of(project *p, file_id file)
{
    file_id nearest = nearest_config(p, file);
    config_list configs = {{nearest}, nearest != 0};
    const char *target;
    for (uint32_t i = 0;
         i + 1 < MAX_CONFIGS && (target = project_metadata(p, nearest, JS_META_REFERENCE, i));
         i++) {
        file_id other = config_at(p, project_folder_of(p, nearest), target);
        if (other && path_is_within(p->path(p, file), project_folder_of(p, other)))
            configs.items[configs.len++] = other;
    }
    return configs;
}

file_id js_aliased_module(const js_request *r, slice specifier)
{
    config_list configs = configs_of(r->p, r->from);
    file_id file = 0;
    for (uint32_t i = 0; i < configs.len && !file; i++)
        file = configured_module(r, configs.items[i], specifier);
    return file;
}

static file_id option_source_for(project *p, file_id file, const char *option)
{
    config_list configs = configs_of(p, file);
    file_id source = 0;
    for (uint32_t i = 0; i < configs.len && !source; i++)
        source = option_source(p, configs.items[i], option);
    return source;
}

bool js_is_custom_condition(const js_request *r, slice condition)
{
    file_id source = option_source_for(r->p, r->from, JS_OPTION_CONDITIONS);
    return project_has_metadata(r->p, source, JS_OPTION_CONDITIONS, condition);
}

/* The value of an option for `file`, or "". The compiler ignores its case, so callers do too. */
static const char *option_for(project *p, file_id file, const char *option)
{
    const char *value = project_metadata(p, option_source_for(p, file, option), option, 0);
    return value ? value : "";
}

bool js_is_for_bundler(project *p, file_id file)
{
    return js_is_typescript(p->path(p, file)) &&
           (slice_is_any_case(slice_of(option_for(p, file, JS_OPTION_RESOLUTION)), "bundler") ||
            slice_is_any_case(slice_of(option_for(p, file, JS_OPTION_MODULE)), "preserve"));
}

bool js_compiles_to_commonjs(project *p, file_id file)
{
    slice extension = path_extension(p->path(p, file));
    if (!slice_among(extension, ".ts .tsx"))
        return slice_is(extension, ".cts");
    const char *format = option_for(p, file, JS_OPTION_MODULE);
    if (!slice_is_any_case(slice_cut(slice_of(format), 0, strlen("node")), "node"))
        return slice_is_any_case(slice_of(format), "commonjs");
    file_id package = project_nearest(p, project_folder_of(p, file), "package.json");
    return !project_has_metadata(p, package, JS_META_TYPE, SLICE("module"));
}
