/* aliases.c: which file a specifier names by the configuration of a bundler.
 *
 * A configuration covers its folder, down to the next package or configuration. Several may cover
 * one file, such as webpack's for two builds, and an import on which they differ has no target. */
#include "lang/javascript/aliases.h"

#include "lang/javascript/search.h"

typedef enum {
    TOOL_NONE,
    TOOL_VITE,
    TOOL_VITEST,
    TOOL_WEBPACK,
    TOOL_NUXT,
    TOOL_SVELTE,
    TOOL_COUNT,
} tool;

static const char *const tool_names[] = {"", "vite", "vitest", "webpack", "nuxt", "svelte"};

typedef struct {
    file_id file;
    tool reader;
    slice home; /* The folder that it covers. */
} bundler_config;

/* What a configuration makes of a specifier. */
typedef struct {
    bool is_aliased;
    file_id file;
    slice package; /* The specifier of another package, which takes its place. */
} alias_result;

/* `vite.config.ts`, `webpack.prod.js`, or `config/webpack.js` for the folder above. */
static bundler_config config_in(project *p, file_id file)
{
    bundler_config config = {file, TOOL_NONE, project_folder_of(p, file)};
    slice name = path_name(p->path(p, file)), first;
    slice_next(&name, '.', &first);
    for (tool each = TOOL_VITE; each < TOOL_COUNT; each++)
        if (slice_is(first, tool_names[each]) &&
            (each == TOOL_WEBPACK || slice_starts_with(name, "config.")))
            config.reader = each;
    if (config.reader == TOOL_WEBPACK &&
        slice_among(path_name(config.home), "build config configs webpack") &&
        !project_file_in(p, config.home, "package.json"))
        config.home = path_folder(config.home);
    return config;
}

/* Whether a file of that name lies below `home`, in a folder that holds the importer. */
static bool lies_between(const js_request *r, slice home, slice name)
{
    each_of(file, r->p->files_named(r->p, name)) {
        slice folder = project_folder_of(r->p, *file);
        if (folder.len > home.len && path_is_within(r->p->path(r->p, r->from), folder))
            return true;
    }
    return false;
}

/* A nearer configuration counts by its name, since it may be one that cannot be read. */
static bool is_nearest(const js_request *r, const bundler_config *config)
{
    static const char *const extensions[] = {"js", "ts", "mjs", "mts", "cjs", "cts"};
    for (tool each = TOOL_VITE; each < TOOL_COUNT; each++)
        for (size_t i = 0; i < COUNT_OF(extensions); i++)
            if (lies_between(
                    r, config->home,
                    FORMAT_SLICE(r->p->pool, "%s.config.%s", tool_names[each], extensions[i])))
                return false;
    file_id package = project_nearest(r->p, project_folder_of(r->p, r->from), "package.json");
    return !package || project_folder_of(r->p, package).len <= config->home.len;
}

/* Paths. Each function gives NULL for one that is unknown or outside the project. */

static bool take_prefix(slice *text, const char *prefix)
{
    bool has_it = slice_starts_with(*text, prefix);
    if (has_it)
        *text = slice_cut(*text, strlen(prefix), text->len);
    return has_it;
}

/* Scripts run beside package.json. Nuxt and SvelteKit run beside their configuration. */
static const char *working_folder(project *p, const bundler_config *config)
{
    file_id package = project_nearest(p, config->home, "package.json");
    bool is_known = config->reader == TOOL_NUXT || config->reader == TOOL_SVELTE || !package ||
                    slice_equals(project_folder_of(p, package), config->home);
    return is_known ? arena_strdup(p->pool, config->home) : NULL;
}

static const char *under(project *p, const char *folder, slice rest)
{
    return folder && (!rest.len || rest.ptr[0] == '/') ? path_join(p->pool, slice_of(folder), rest)
                                                       : NULL;
}

static const char *absolute_path(project *p, const bundler_config *config, slice path)
{
    if (take_prefix(&path, JS_CONFIG_FOLDER))
        return under(p, arena_strdup(p->pool, project_folder_of(p, config->file)), path);
    return take_prefix(&path, JS_WORKING_FOLDER) ? under(p, working_folder(p, config), path) : NULL;
}

/* From version 4 on, Nuxt's sources are in `app` if there is such a folder. */
static const char *source_folder(project *p, const bundler_config *config)
{
    const char *written = project_metadata(p, config->file, JS_META_SOURCE_FOLDER, 0);
    if (written)
        return absolute_path(p, config, slice_of(written));
    const char *version = project_metadata(p, config->file, JS_META_NUXT_VERSION, 0);
    if (!version)
        version = project_metadata(p, project_nearest(p, config->home, "package.json"),
                                   JS_META_NUXT_RANGE, 0);
    bool is_older = version && char_is_among(version[strspn(version, "^~=v")], "23");
    const char *app = path_join(p->pool, config->home, SLICE("app"));
    return !is_older && p->has_folder(p, slice_of(app)) ? app : working_folder(p, config);
}

/* Where Vite looks for "/src/a". */
static const char *root_folder(project *p, const bundler_config *config)
{
    if (config->reader != TOOL_VITE && config->reader != TOOL_VITEST)
        return NULL;
    const char *written = project_metadata(p, config->file, JS_META_ROOT, 0);
    return written ? absolute_path(p, config, slice_of(written))
                   : arena_strdup(p->pool, config->home);
}

static const char *target_path(const js_request *r, const bundler_config *config, slice target)
{
    project *p = r->p;
    if (take_prefix(&target, JS_SOURCE_FOLDER))
        return under(p, source_folder(p, config), target);
    if (slice_starts_with(target, "/"))
        return under(p, root_folder(p, config), target);

    /* An alias only replaces text, so "./src" is as relative to the importer as if written there.
     */
    if (slice_starts_with(target, "."))
        return path_join(p->pool, project_folder_of(p, r->from), target);
    return absolute_path(p, config, target);
}

static file_id module_at(const js_request *r, const char *path)
{
    return path ? js_relative_module(r, SLICE(""), slice_of(*path ? path : ".")) : 0;
}

/* Aliases. */

/* Whether the pattern fits. Sets *rest to what its star stands for. */
static bool fits(const bundler_config *config, slice pattern, slice specifier, slice *rest)
{
    bool has_star = slice_ends_with(pattern, "*");
    if (has_star || (config->reader == TOOL_WEBPACK && slice_ends_with(pattern, "$")))
        pattern.len--;
    *rest = slice_cut(specifier, pattern.len, specifier.len);
    return slice_equals(pattern, has_star ? slice_cut(specifier, 0, pattern.len) : specifier);
}

static alias_result follow(const js_request *r, const bundler_config *config, slice start,
                           slice rest)
{
    if (!start.len)
        return (alias_result){true};
    slice target = FORMAT_SLICE(r->p->pool, "%.*s%.*s", SLICE_ARGS(start), SLICE_ARGS(rest));
    if (!js_is_absolute(target) && !slice_starts_with(target, "."))
        return (alias_result){true, .package = target};
    return (alias_result){true, module_at(r, target_path(r, config, target))};
}

/* Aliases for tests often put a mock in a module's place, so other code follows only those that
 * name a folder of sources. */
static bool holds_outside_tests(const js_request *r, alias_result found, slice rest)
{
    return rest.len && found.file && !js_is_test_path(r->p->path(r->p, found.file));
}

static alias_result first_alias(const js_request *r, const bundler_config *config, const char *list,
                                slice specifier, bool is_borrowed)
{
    const facts *f = r->p->metadata(r->p, config->file);
    for (uint32_t i = 0; i < f->metadata_count; i++) {
        slice pattern = facts_string(f, f->metadata[i].key), rest;
        if (!take_prefix(&pattern, list) || !fits(config, pattern, specifier, &rest))
            continue;
        if (slice_is(pattern, "*"))
            break;
        alias_result found = follow(r, config, facts_string(f, f->metadata[i].value), rest);
        return !is_borrowed || holds_outside_tests(r, found, rest) ? found : (alias_result){0};
    }
    return (alias_result){0};
}

/* Seeks the specifier under a folder of that name in each folder above the importer. */
static file_id module_above(const js_request *r, slice name, slice specifier)
{
    for (slice folder = project_folder_of(r->p, r->from);; folder = path_folder(folder)) {
        const char *inner = path_join(r->p->pool, folder, name);
        file_id file = inner ? js_relative_module(r, slice_of(inner), specifier) : 0;
        if (file || !folder.len)
            return file;
    }
}

/* Tries webpack's `resolve.modules`, up to one that is unknown or may hold a dependency so named.
 */
static file_id searched_module(const js_request *r, const bundler_config *config, slice specifier)
{
    file_id file = 0;
    const char *entry;
    for (uint32_t i = 0;
         !file && (entry = project_metadata(r->p, config->file, JS_META_MODULE_FOLDER, i)); i++) {
        slice folder = slice_of(entry);
        const char *path = absolute_path(r->p, config, folder);
        if (slice_is(path_name(folder), "node_modules")) {
            if (!js_is_undeclared(r->p, r->from, specifier))
                break;
        } else if (path) {
            file = js_relative_module(r, slice_of(path), specifier);
        } else if (folder.len && !js_is_absolute(folder)) {
            file = module_above(r, folder, specifier);
        } else {
            break;
        }
    }
    return file;
}

/* What a configuration says for the build, or else for the tests. */
static alias_result ask(const js_request *r, const bundler_config *config, slice specifier,
                        bool for_tests)
{
    bool is_borrowed = for_tests && !js_is_test_path(r->p->path(r->p, r->from));
    alias_result found = {0};
    if (for_tests && (config->reader == TOOL_VITE || config->reader == TOOL_VITEST))
        found = first_alias(r, config, JS_TEST_ALIASES, specifier, is_borrowed);
    if (!found.is_aliased && for_tests == (config->reader == TOOL_VITEST))
        found = first_alias(r, config, JS_ALIASES, specifier, is_borrowed);
    if (!found.is_aliased && !for_tests && config->reader == TOOL_WEBPACK) {
        found.file = searched_module(r, config, specifier);
        found.is_aliased = found.file;
    }
    return found;
}

static alias_result ask_all(const js_request *r, slice specifier, bool for_tests)
{
    alias_result agreed = {0};
    each_of(file, r->p->providers(r->p, SLICE(JS_PROVIDES_PREFIX JS_BUNDLER_CONFIG))) {
        bundler_config config = config_in(r->p, *file);
        if (!config.reader || !path_is_within(r->p->path(r->p, r->from), config.home))
            continue;
        alias_result found = ask(r, &config, specifier, for_tests);
        if (!found.is_aliased || !is_nearest(r, &config))
            continue;
        if (agreed.is_aliased &&
            (agreed.file != found.file || !slice_equals(agreed.package, found.package)))
            return (alias_result){true};
        agreed = found;
    }
    return agreed;
}

bool js_bundled_module(js_request *r, slice *specifier, file_id *file)
{
    bool is_test = js_is_test_path(r->p->path(r->p, r->from));
    alias_result found = ask_all(r, *specifier, is_test);
    if (!found.is_aliased)
        found = ask_all(r, *specifier, !is_test);
    if (found.package.len)
        *specifier = found.package;
    if (!found.is_aliased || found.package.len)
        return false;
    *file = found.file;
    r->is_aliased = js_is_undeclared(r->p, r->from, *specifier);
    return true;
}
