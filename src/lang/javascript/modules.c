/* modules.c: which file a specifier names, by the rules of Node, TypeScript and bundlers together.
 *
 * A bare specifier is tried against the nearest tsconfig's `paths` and `baseUrl`, then the packages
 * and ambient modules of the project. Whatever is left is a dependency. */
#include "lang/javascript/modules.h"

#include <fnmatch.h>

#include "base/path.h"

/* Bounds the configurations read for one question, which may extend each other in a cycle. */
enum {
    MAX_CONFIGS = 16
};

#define SOURCE_EXTENSIONS ".ts .tsx .js .jsx .mts .cts .mjs .cjs .d.ts .d.mts .d.cts"
#define ASSET_EXTENSIONS                                                                         \
    ".json .css .scss .sass .less .html .svg .png .jpg .gif .webp .wasm .node .vue .svelte .md " \
    ".txt"

static slice folder_of(project *p, file_id file)
{
    return path_folder(p->path(p, file));
}

static file_id file_at(project *p, slice folder, const char *relative)
{
    const char *path = path_join(p->pool, folder, slice_of(relative));
    return path ? p->file(p, slice_of(path)) : 0;
}

static const char *setting_of(project *p, file_id file, const char *key, uint32_t nth)
{
    return file ? facts_setting(p->settings(p, file), key, nth) : NULL;
}

/* One import being resolved. */
typedef struct {
    project *p;
    file_id from;
    slice extension; /* The importer's, which what it imports most likely shares. */
} request;

static slice without_extension(slice path)
{
    slice extension = path_extension(path);
    if (!extension.len || !slice_among(extension, SOURCE_EXTENSIONS))
        return path;
    path.len -= extension.len;
    return slice_ends_with(path, ".d") ? slice_cut(path, 0, path.len - 2) : path;
}

static file_id with_extension(const request *r, slice stem)
{
    slice extension = r->extension, others = SLICE(SOURCE_EXTENSIONS);
    file_id file;
    do
        file = r->p->file(r->p, slice_of(arena_format(r->p->pool, "%.*s%.*s", SLICE_ARGS(stem),
                                                      SLICE_ARGS(extension))));
    while (!file && slice_next(&others, ' ', &extension));
    return file;
}

/* TypeScript imports name the `.js` file that a source will be compiled to. */
static file_id source_file(const request *r, slice path)
{
    slice stem = without_extension(path);
    file_id exact = stem.len < path.len ? r->p->file(r->p, path) : 0;
    return exact ? exact : with_extension(r, stem);
}

static file_id file_or_index(const request *r, slice folder, slice relative)
{
    const char *path = path_join(r->p->pool, folder, relative);
    if (!path)
        return 0;
    bool names_folder = slice_ends_with(relative, "/") || slice_ends_with(relative, ".");
    file_id file = names_folder ? 0 : source_file(r, slice_of(path));
    if (file || !r->p->has_folder(r->p, slice_of(path)))
        return file;
    return with_extension(r, slice_of(path_join(r->p->pool, slice_of(path), SLICE("index"))));
}

/* A manifest names built files, which are seldom indexed: `dist/esm/a.js` comes from `src/a.ts`. */
static file_id built_or_source(const request *r, slice folder, slice relative)
{
    file_id file = file_or_index(r, folder, relative);
    slice sources = slice_of(path_join(r->p->pool, folder, SLICE("src"))), dropped;
    while (!file && relative.len) {
        file = file_or_index(r, sources, relative);
        slice_next(&relative, '/', &dropped);
    }
    return file;
}

static file_id main_file(const request *r, file_id package)
{
    slice folder = folder_of(r->p, package);
    file_id file = 0;
    const char *main;
    for (uint32_t i = 0; !file && (main = setting_of(r->p, package, JS_SETTING_MAIN, i)); i++)
        file = built_or_source(r, folder, slice_of(main));
    return file ? file : built_or_source(r, folder, SLICE("index"));
}

static file_id relative_module(const request *r, slice folder, slice relative)
{
    file_id file = file_or_index(r, folder, relative);
    const char *path = file ? NULL : path_join(r->p->pool, folder, relative);
    file_id package = path ? file_at(r->p, slice_of(path), "package.json") : 0;
    return package ? main_file(r, package) : file;
}

/* How well `text` fits the pattern, or 0: an exact fit beats a star, and then the longer prefix
 * wins. Sets *starred to what the star stands for. */
static size_t fit(slice pattern, slice text, slice *starred)
{
    const char *star = memchr(pattern.ptr, '*', pattern.len);
    *starred = SLICE("");
    if (!star)
        return slice_equals(pattern, text) ? SIZE_MAX : 0;
    size_t head = star - pattern.ptr, tail = pattern.len - head - 1;
    if (text.len < head + tail || memcmp(text.ptr, pattern.ptr, head) != 0 ||
        !slice_ends_with(text, star + 1))
        return 0;
    *starred = slice_cut(text, head, text.len - tail);
    return head + 1;
}

typedef file_id module_finder(const request *r, slice folder, slice relative);

/* The first target that exists, of the pattern in the manifest's mapping that fits `text` best. */
static file_id mapped(const request *r, file_id manifest, const char *mapping, slice text,
                      slice folder, module_finder *find)
{
    const facts *settings = r->p->settings(r->p, manifest);
    size_t best = 0;
    file_id file = 0;
    for (uint32_t i = 0; i < settings->setting_count; i++) {
        slice key = facts_string(settings, settings->settings[i].key), starred, head;
        size_t quality = slice_starts_with(key, mapping)
                             ? fit(slice_cut(key, strlen(mapping), key.len), text, &starred)
                             : 0;
        if (!quality || quality < best || (quality == best && file))
            continue;
        best = quality;
        slice target = facts_string(settings, settings->settings[i].value);
        if (slice_contains(target, "*") && slice_next(&target, '*', &head))
            target = slice_of(arena_format(r->p->pool, "%.*s%.*s%.*s", SLICE_ARGS(head),
                                           SLICE_ARGS(starred), SLICE_ARGS(target)));
        file = find(r, folder, target);
    }
    return file;
}

/* Splits "@scope/name/a/b" into "@scope/name" and "./a/b". */
static slice split_package(arena *pool, slice specifier, slice *subpath)
{
    slice rest = specifier, part = specifier;
    if (slice_starts_with(specifier, "@"))
        slice_next(&rest, '/', &part);
    slice_next(&rest, '/', &part);
    *subpath = slice_of(rest.len ? arena_format(pool, "./%.*s", SLICE_ARGS(rest)) : ".");
    return slice_cut(specifier, 0, part.ptr + part.len - specifier.ptr);
}

static file_list providers_of(project *p, slice name)
{
    return p->providers(
        p, slice_of(arena_format(p->pool, JS_PROVIDES_PREFIX "%.*s", SLICE_ARGS(name))));
}

static bool is_package(project *p, file_id file)
{
    return slice_is(path_name(p->path(p, file)), "package.json");
}

/* Whether the manifest `user` takes the package in `folder` from the project. */
static bool links_to(project *p, file_id user, slice name, slice folder)
{
    const char *value;
    for (uint32_t i = 0; (value = setting_of(p, user, JS_SETTING_LINKED, i)); i++)
        if (slice_is(name, value))
            return true;
    for (uint32_t i = 0; (value = setting_of(p, user, JS_SETTING_WORKSPACE, i)); i++) {
        const char *glob = path_join(p->pool, folder_of(p, user), slice_of(value));
        if (glob && fnmatch(glob, arena_strdup(p->pool, folder), 0) == 0)
            return true;
    }
    return false;
}

/* A package's name alone is not enough: a test fixture may be named after a real dependency. It
 * must hold the importer, stand beside a package that does, or be linked by one. */
static bool is_in_reach(project *p, file_id from, file_id package, slice name)
{
    slice folder = folder_of(p, package);
    for (file_id user = project_nearest(p, folder_of(p, from), "package.json"); user;) {
        slice home = folder_of(p, user);
        if (user == package || (home.len && slice_equals(path_folder(home), path_folder(folder))) ||
            links_to(p, user, name, folder))
            return true;
        user = home.len ? project_nearest(p, path_folder(home), "package.json") : 0;
    }
    return false;
}

static file_id package_named(project *p, file_id from, slice name)
{
    file_list found = providers_of(p, name);
    for (uint32_t i = 0; i < found.len; i++)
        if (is_package(p, found.items[i]) && is_in_reach(p, from, found.items[i], name))
            return found.items[i];
    return 0;
}

static file_id package_module(const request *r, slice specifier)
{
    slice subpath, name = split_package(r->p->pool, specifier, &subpath);
    file_id package = package_named(r->p, r->from, name);
    if (!package)
        return 0;
    slice folder = folder_of(r->p, package);
    file_id file = mapped(r, package, JS_MAPPING_EXPORTS, subpath, folder, built_or_source);
    if (file)
        return file;
    return slice_is(subpath, ".") ? main_file(r, package) : built_or_source(r, folder, subpath);
}

static file_id ambient_module(project *p, slice specifier)
{
    file_list found = providers_of(p, specifier);
    for (uint32_t i = 0; i < found.len; i++)
        if (!is_package(p, found.items[i]))
            return found.items[i];
    return 0;
}

/* The configuration that `extends` or `references` in `config` names. */
static file_id linked_config(project *p, file_id config, const char *target, bool is_path)
{
    slice folder = folder_of(p, config), subpath;
    if (!is_path && target[0] != '.') {
        file_id package =
            package_named(p, config, split_package(p->pool, slice_of(target), &subpath));
        if (!package)
            return 0;
        folder = folder_of(p, package);
        target = subpath.ptr;
    }
    if (slice_ends_with(slice_of(target), ".json"))
        return file_at(p, folder, target);
    file_id file = file_at(p, folder, arena_format(p->pool, "%s.json", target));
    return file ? file : file_at(p, folder, arena_format(p->pool, "%s/tsconfig.json", target));
}

/* The configurations from which one inherits its two options. */
typedef struct {
    file_id base_url, paths;
    uint32_t visited;
} option_sources;

static bool has_paths(const facts *config)
{
    for (uint32_t i = 0; i < config->setting_count; i++)
        if (slice_starts_with(facts_string(config, config->settings[i].key), JS_MAPPING_PATHS))
            return true;
    return false;
}

/* What comes later overrides, so bases are read first. */
static void find_options(project *p, file_id config, option_sources *found)
{
    const char *base;
    for (uint32_t i = 0; (base = setting_of(p, config, JS_SETTING_EXTENDS, i)); i++) {
        if (found->visited++ >= MAX_CONFIGS)
            break;
        find_options(p, linked_config(p, config, base, false), found);
    }
    if (setting_of(p, config, JS_SETTING_BASE_URL, 0))
        found->base_url = config;
    if (config && has_paths(p->settings(p, config)))
        found->paths = config;
}

static file_id configured_module(const request *r, file_id config, slice specifier)
{
    project *p = r->p;
    option_sources found = {0};
    find_options(p, config, &found);
    const char *base = NULL;
    if (found.base_url)
        base = path_join(p->pool, folder_of(p, found.base_url),
                         slice_of(setting_of(p, found.base_url, JS_SETTING_BASE_URL, 0)));
    file_id file = 0;
    if (found.paths)
        file = mapped(r, found.paths, JS_MAPPING_PATHS, specifier,
                      base ? slice_of(base) : folder_of(p, found.paths), relative_module);
    return file || !base ? file : relative_module(r, slice_of(base), specifier);
}

static file_id nearest_config(project *p, slice folder)
{
    file_id typescript = project_nearest(p, folder, "tsconfig.json");
    file_id javascript = project_nearest(p, folder, "jsconfig.json");
    if (!typescript || !javascript)
        return typescript ? typescript : javascript;
    return folder_of(p, javascript).len > folder_of(p, typescript).len ? javascript : typescript;
}

/* A configuration may only refer to others beside it, which hold the options. */
static file_id aliased_module(const request *r, slice specifier)
{
    project *p = r->p;
    file_id config = nearest_config(p, folder_of(p, r->from));
    file_id file = configured_module(r, config, specifier);
    const char *target;
    for (uint32_t i = 0;
         !file && i < MAX_CONFIGS && (target = setting_of(p, config, JS_SETTING_REFERENCE, i));
         i++) {
        file_id other = linked_config(p, config, target, true);
        if (other && path_is_within(p->path(p, r->from), folder_of(p, other)))
            file = configured_module(r, other, specifier);
    }
    return file;
}

static file_id bare_module(const request *r, slice specifier)
{
    project *p = r->p;
    file_id file = aliased_module(r, specifier);
    file_id own = !file && slice_starts_with(specifier, "#")
                      ? project_nearest(p, folder_of(p, r->from), "package.json")
                      : 0;
    if (own)
        return mapped(r, own, JS_MAPPING_IMPORTS, specifier, folder_of(p, own), built_or_source);
    if (!file)
        file = package_module(r, specifier);
    return file ? file : ambient_module(p, specifier);
}

module_ref js_resolve_import(project *p, file_id from, slice specifier)
{
    if (slice_is(specifier, JS_OWN_MODULE))
        return (module_ref){.kind = MODULE_FILE, .file = from};
    if (slice_starts_with(specifier, "node:"))
        return (module_ref){.kind = MODULE_EXTERNAL,
                            .name = arena_strdup(p->pool, slice_cut(specifier, 5, specifier.len))};

    request r = {p, from, path_extension(p->path(p, from))};
    bool is_relative = slice_starts_with(specifier, ".");
    file_id file = is_relative ? relative_module(&r, folder_of(p, from), specifier)
                               : bare_module(&r, specifier);
    if (file)
        return (module_ref){.kind = MODULE_FILE, .file = file};

    /* No package has a name that starts like a path or an alias. */
    bool should_be_here = is_relative || slice_starts_with(specifier, "#") ||
                          slice_starts_with(specifier, "@/") || slice_starts_with(specifier, "~");
    slice extension = path_extension(specifier);
    if (should_be_here && !(extension.len && slice_among(extension, ASSET_EXTENSIONS)))
        return (module_ref){.kind = MODULE_UNKNOWN};
    return (module_ref){.kind = MODULE_EXTERNAL, .name = arena_strdup(p->pool, specifier)};
}

/* Whether one of the manifest's `exports`, or of its main files, is `file`. A star stands for any
 * file. */
static bool is_entry_file(const request *r, file_id package)
{
    const facts *manifest = r->p->settings(r->p, package);
    for (uint32_t i = 0; i < manifest->setting_count; i++) {
        slice key = facts_string(manifest, manifest->settings[i].key),
              target = facts_string(manifest, manifest->settings[i].value);
        if ((slice_is(key, JS_SETTING_MAIN) || slice_starts_with(key, JS_MAPPING_EXPORTS)) &&
            (slice_contains(target, "*") ||
             built_or_source(r, folder_of(r->p, package), target) == r->from))
            return true;
    }
    return false;
}

bool js_is_private(project *p, file_id file)
{
    slice path = p->path(p, file);
    file_id package = project_nearest(p, path_folder(path), "package.json");
    request r = {p, file, path_extension(path)};
    return setting_of(p, package, JS_SETTING_PRIVATE, 0) && !is_entry_file(&r, package) &&
           !slice_contains(path_name(path), ".d.");
}
