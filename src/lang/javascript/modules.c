/* modules.c: which file a specifier names, by the rules of Node, TypeScript and bundlers together.
 *
 * A bare specifier is tried against the nearest tsconfig's `paths` and `baseUrl`, a bundler's
 * aliases, then the packages and ambient modules of the project. Whatever is left is a dependency.
 * An implementation comes before its declaration file, so that calls end at code. */
#include "base/strbuf.h"
#include "lang/javascript/search.h"

#define TYPESCRIPT_EXTENSIONS ".ts .tsx .mts .cts"
#define SOURCE_EXTENSIONS ".ts .tsx .js .jsx .mts .cts .mjs .cjs"
#define DECLARATION_EXTENSIONS ".d.ts .d.mts .d.cts"
#define ASSET_EXTENSIONS                                                                         \
    ".json .css .scss .sass .less .html .svg .png .jpg .gif .webp .wasm .node .vue .svelte .md " \
    ".txt"

/* The files that a written extension stands for, in TypeScript's order. An import names the file
 * that its source will be compiled to, so `import "./a.js"` may mean a.ts. */
typedef struct {
    const char *written, *sources, *declarations;
} extension_rule;

static const extension_rule extension_rules[] = {
    {".js .ts", ".ts .tsx .js .jsx", ".d.ts"},
    {".jsx .tsx", ".tsx .ts .jsx .js", ".d.ts"},
    {".mjs .mts", ".mts .mjs", ".d.mts"},
    {".cjs .cts", ".cts .cjs", ".d.cts"},
};

static const extension_rule any_extension = {NULL, SOURCE_EXTENSIONS, DECLARATION_EXTENSIONS};

static const extension_rule *rule_for(slice path)
{
    for (size_t i = 0; i < COUNT_OF(extension_rules); i++)
        if (slice_among(path_extension(path), extension_rules[i].written))
            return &extension_rules[i];
    return &any_extension;
}

slice js_without_extension(slice path)
{
    if (rule_for(path) == &any_extension)
        return path;
    path = path_without_extension(path);
    return slice_ends_with(path, ".d") ? slice_cut(path, 0, path.len - 2) : path;
}

bool js_is_declaration_file(slice path)
{
    return slice_ends_with(path, ".d.ts") || slice_ends_with(path, ".d.mts") ||
           slice_ends_with(path, ".d.cts");
}

bool js_is_typescript(slice path)
{
    return slice_among(path_extension(path), TYPESCRIPT_EXTENSIONS);
}

static file_id first_of(project *p, slice stem, const char *extensions)
{
    file_id file = 0;
    for (slice rest = slice_of(extensions), extension; !file && slice_next(&rest, ' ', &extension);)
        file =
            p->file(p, FORMAT_SLICE(p->pool, "%.*s%.*s", SLICE_ARGS(stem), SLICE_ARGS(extension)));
    return file;
}

/* With both a.js and a.ts present, "./a.js" is a.js from JavaScript and a.ts from TypeScript. */
static file_id source_file(const js_request *r, slice path)
{
    project *p = r->p;
    slice stem = js_without_extension(path);
    const extension_rule *rule = rule_for(path);
    file_id file = 0;
    if (!r->wants_types) {
        if (js_is_typescript(path) || !js_is_typescript(p->path(p, r->from)))
            file = rule == &any_extension ? first_of(p, stem, ".js .jsx") : p->file(p, path);
        if (!file)
            file = first_of(p, stem, rule->sources);
    }
    return file ? file : first_of(p, stem, rule->declarations);
}

static file_id file_at(const js_request *r, slice folder, slice relative)
{
    const char *path = path_join(r->p->pool, folder, relative);
    bool names_folder = slice_ends_with(relative, "/") || slice_ends_with(relative, ".");
    return path && !names_folder ? source_file(r, slice_of(path)) : 0;
}

static const char *folder_at(project *p, slice folder, slice relative)
{
    const char *path = path_join(p->pool, folder, relative);
    return path && p->has_folder(p, slice_of(path)) ? path : NULL;
}

file_id js_file_or_index(const js_request *r, slice folder, slice relative)
{
    file_id file = file_at(r, folder, relative);
    const char *inner = file ? NULL : folder_at(r->p, folder, relative);
    return inner ? file_at(r, slice_of(inner), SLICE("index")) : file;
}

/* A manifest names built files, which are seldom indexed: `dist/esm/a.mjs` is from `src/a.ts`. */
file_id js_built_or_source(const js_request *r, slice folder, slice relative)
{
    file_id file = js_file_or_index(r, folder, relative);
    if (!file)
        file = file_at(r, folder, js_without_extension(relative));
    slice sources = slice_of(path_join(r->p->pool, folder, SLICE("src"))), dropped;
    while (!file && relative.len) {
        file = js_file_or_index(r, sources, relative);
        if (!file)
            file = file_at(r, sources, js_without_extension(relative));
        slice_next(&relative, '/', &dropped);
    }
    return file;
}

file_id js_main_file(const js_request *r, slice folder)
{
    file_id package = project_file_in(r->p, folder, "package.json"), declarations = 0;
    for (uint32_t i = 0;; i++) {
        const char *main = project_metadata(r->p, package, JS_META_MAIN, i);
        file_id file = js_built_or_source(r, folder, slice_of(main ? main : "index"));
        if (file && !js_is_declaration_file(r->p->path(r->p, file)))
            return file;
        declarations = declarations ? declarations : file;
        if (!main)
            return declarations;
    }
}

file_id js_relative_module(const js_request *r, slice folder, slice relative)
{
    file_id file = file_at(r, folder, relative);
    const char *inner = file ? NULL : folder_at(r->p, folder, relative);
    if (!inner)
        return file;
    return project_file_in(r->p, slice_of(inner), "package.json")
               ? js_main_file(r, slice_of(inner))
               : file_at(r, slice_of(inner), SLICE("index"));
}

/* How well `text` fits the pattern, or 0: an exact fit beats a star, then the longer prefix wins,
 * and then the longer suffix. Sets *starred to what the star stands for. */
static uint64_t fit(slice pattern, slice text, slice *starred)
{
    const char *star = memchr(pattern.ptr, '*', pattern.len);
    *starred = SLICE("*");
    if (!star)
        return slice_equals(pattern, text) ? UINT64_MAX : 0;
    size_t head = star - pattern.ptr, tail = pattern.len - head - 1;
    if (text.len < head + tail || memcmp(text.ptr, pattern.ptr, head) != 0 ||
        !slice_ends_with(text, star + 1))
        return 0;
    *starred = slice_cut(text, head, text.len - tail);
    return (uint64_t)(head + 1) << 32 | tail;
}

static js_target target_of(arena *pool, slice value, slice starred)
{
    js_target target;
    slice_next(&value, JS_CONDITIONS_END, &target.conditions);
    strbuf path = {0};
    for (size_t i = 0; i < value.len; i++)
        strbuf_add(&path, value.ptr[i] == '*' ? starred : slice_cut(value, i, i + 1));
    target.path = slice_of(arena_strdup(pool, strbuf_slice(&path)));
    strbuf_free(&path);
    return target;
}

js_targets js_mapped(project *p, file_id manifest, const char *mapping, slice text)
{
    const facts *metadata = manifest ? p->metadata(p, manifest) : NULL;
    VEC(js_target) found = {0};
    uint64_t best = 0;
    for (uint32_t i = 0; metadata && i < metadata->metadata_count; i++) {
        slice key = facts_string(metadata, metadata->metadata[i].key), starred;
        uint64_t quality = slice_starts_with(key, mapping)
                               ? fit(slice_cut(key, strlen(mapping), key.len), text, &starred)
                               : 0;
        if (!quality || quality < best)
            continue;
        found.len = quality > best ? 0 : found.len;
        best = quality;
        slice value = facts_string(metadata, metadata->metadata[i].value);
        vec_push(&found, target_of(p->pool, value, starred));
    }
    js_targets targets = {arena_memdup(p->pool, found.items, found.len * sizeof *found.items),
                          found.len};
    vec_free(&found);
    return targets;
}

/* Resolves a specifier that is no path. `imports` or an alias may change *specifier to a package.
 */
static file_id bare_module(js_request *r, slice *specifier)
{
    file_id file = js_aliased_module(r, *specifier);
    if (!file && js_bundled_module(r, specifier, &file))
        return file;
    if (!file && slice_starts_with(*specifier, "#"))
        file = js_private_import(r, specifier);
    if (!file)
        file = js_package_module(r, *specifier);
    return file ? file : js_ambient_module(r->p, *specifier);
}

slice js_without_node_prefix(slice specifier)
{
    size_t prefix = slice_starts_with(specifier, "node:") ? strlen("node:") : 0;
    return slice_cut(specifier, prefix, specifier.len);
}

module_ref js_resolve_import(project *p, file_id from, slice specifier)
{
    if (slice_is(specifier, JS_OWN_MODULE))
        return (module_ref){.kind = MODULE_FILE, .file = from};
    if (path_is_installed(p->path(p, from).ptr))
        return (module_ref){.kind = MODULE_UNKNOWN}; /* See js_installed_module(). */
    if (slice_is(specifier, JS_TEMPLATE_MODULE)) {
        slice stem = path_without_extension(path_name(p->path(p, from)));
        module_ref owner =
            js_resolve_import(p, from, FORMAT_SLICE(p->pool, "./%.*s", SLICE_ARGS(stem)));
        return owner.kind == MODULE_FILE ? owner : (module_ref){.kind = MODULE_UNKNOWN};
    }

    js_request r = {p, from};
    bool is_relative = slice_starts_with(specifier, ".");
    file_id file = 0;
    if (is_relative) {
        file = js_relative_module(&r, project_folder_of(p, from), specifier);
    } else if (!slice_starts_with(specifier, "node:")) {
        r.is_required = project_has_metadata(p, from, JS_META_REQUIRED, specifier);
        file = bare_module(&r, &specifier);
    }
    if (file)
        return (module_ref){.kind = MODULE_FILE, .file = file};

    /* No package has a name that starts like a path or an alias. */
    bool should_be_here = is_relative || r.is_aliased || slice_starts_with(specifier, "#") ||
                          slice_starts_with(specifier, "@/") || slice_starts_with(specifier, "~");
    slice extension = path_extension(specifier);
    if (should_be_here && !(extension.len && slice_among(extension, ASSET_EXTENSIONS)))
        return (module_ref){.kind = MODULE_UNKNOWN};
    return (module_ref){.kind = MODULE_EXTERNAL,
                        .name = arena_strdup(p->pool, js_without_node_prefix(specifier))};
}
