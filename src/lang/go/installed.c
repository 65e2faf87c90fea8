/* installed.c: the packages that imports lead to in the module cache, or in a `vendor` folder.
 *
 * The project's go.mod gives the version of every module in its build, also for the imports of a
 * dependency. An importer needs the first file of a package, and that file needs the others. */
#include <ctype.h>

#include "lang/common/spelling.h"
#include "lang/go/modules.h"

typedef struct {
    installation *disk;
    project *own;              /* For its manifests. */
    file_id module, workspace; /* The go.mod that is built, and the go.work that uses it or 0. */
    slice cache, vendor;       /* The latter is empty unless the module is vendored. */
} search;

static slice under(const search *s, slice folder, slice name)
{
    return name.len ? FORMAT_SLICE(s->disk->files.pool, "%.*s/%.*s", SLICE_ARGS(folder),
                                   SLICE_ARGS(name))
                    : folder;
}

/* Versions. */

/* Runs of digits compare as numbers, and "v1.2.0-rc1" comes before "v1.2.0". */
static bool is_newer(const char *a, const char *b)
{
    while (*a && *b) {
        size_t digits = strspn(a, "0123456789"), others = strspn(b, "0123456789");
        int order = digits && others && digits != others ? COMPARE(digits, others)
                                                         : strncmp(a, b, MAX(digits, 1));
        if (order)
            return order > 0;
        a += MAX(digits, 1);
        b += MAX(digits, 1);
    }
    return *a ? *a != '-' : *b == '-';
}

static const char *entry_about(const search *s, file_id manifest, const char *topic, slice subject)
{
    const char *key = arena_format(s->disk->files.pool, "%s%.*s", topic, SLICE_ARGS(subject));
    return project_metadata(s->own, manifest, key, 0);
}

/* The go.mod of the `nth` module that is built with ours, which is the first; 0 if it is missing.
 */
static bool built_module(const search *s, uint32_t nth, file_id *out)
{
    const char *used = nth ? project_metadata(s->own, s->workspace, GO_META_USE, nth - 1) : NULL;
    *out = nth ? 0 : s->module;
    if (used)
        *out = project_file_in(s->own, project_folder_of(s->own, s->workspace),
                               arena_format(s->disk->files.pool, "%s/go.mod", used));
    return !nth || used;
}

static const char *required_version(const search *s, slice module)
{
    const char *newest = NULL;
    file_id manifest;
    for (uint32_t i = 0; built_module(s, i, &manifest); i++) {
        const char *version = entry_about(s, manifest, GO_VERSION_OF, module);
        newest = version && (!newest || is_newer(version, newest)) ? version : newest;
    }
    return newest;
}

static const char *replacement_in(const search *s, file_id manifest, slice versioned, slice module)
{
    const char *exact = entry_about(s, manifest, GO_REPLACEMENT_OF, versioned);
    return exact ? exact : entry_about(s, manifest, GO_REPLACEMENT_OF, module);
}

/* What is built for a module: "path@version", a folder that replaces it, or nothing. */
static slice selected(const search *s, slice module)
{
    const char *version = required_version(s, module);
    if (!version)
        return SLICE("");
    slice versioned = FORMAT_SLICE(s->disk->files.pool, "%.*s@%s", SLICE_ARGS(module), version);
    const char *other = replacement_in(s, s->workspace, versioned, module);
    file_id manifest;
    for (uint32_t i = 0; !other && built_module(s, i, &manifest); i++)
        other = replacement_in(s, manifest, versioned, module);
    return other ? slice_of(other) : versioned;
}

/* Folders. */

/* The cache spells "A" as "!a", for file systems that ignore case. */
static slice in_cache(const search *s, slice versioned)
{
    char *escaped = arena_alloc(s->disk->files.pool, 2 * versioned.len + 1), *end = escaped;
    for (size_t i = 0; i < versioned.len; i++) {
        if (isupper((unsigned char)versioned.ptr[i]))
            *end++ = '!';
        *end++ = tolower((unsigned char)versioned.ptr[i]);
    }
    return under(s, s->cache, (slice){escaped, end - escaped});
}

static slice cache_folder(const search *s)
{
    const char *cache = s->disk->folder_setting(s->disk, "goModuleCache");
    const char *home = cache ? NULL : s->disk->folder_setting(s->disk, "goPath");
    return home ? under(s, slice_of(home), SLICE("pkg/mod")) : slice_of(cache ? cache : "");
}

static slice vendor_beside(const search *s, file_id manifest)
{
    slice folder = under(s, s->disk->root, project_folder_of(s->own, manifest));
    project *files = &s->disk->files;
    return files->file(files, under(s, folder, SLICE(GO_VENDOR_LIST)))
               ? under(s, folder, SLICE(GO_VENDOR))
               : SLICE("");
}

static void choose_module(search *s, file_id module)
{
    file_id workspace = project_nearest(s->own, project_folder_of(s->own, module), "go.work");
    s->module = module;
    s->workspace = go_uses_module(s->own, workspace, module) ? workspace : 0;
    s->vendor = vendor_beside(s, s->workspace ? s->workspace : module);
}

/* Whether a dependency's file is of a version that the chosen module names. */
static bool is_built_with(const search *s, slice path)
{
    if (s->vendor.len)
        return path_is_within(path, s->vendor);
    const facts *f = s->own->metadata(s->own, s->module);
    for (uint32_t i = 0; i < f->metadata_count; i++) {
        slice key = facts_string(f, f->metadata[i].key);
        slice value = facts_string(f, f->metadata[i].value);
        bool is_version = slice_starts_with(key, GO_VERSION_OF);
        if (!(is_version ? slice_find(path, value) != NULL
                         : slice_starts_with(key, GO_REPLACEMENT_OF)))
            continue;
        slice chosen =
            is_version ? selected(s, slice_cut(key, strlen(GO_VERSION_OF), key.len)) : value;
        slice folder = in_cache(s, chosen);
        if (slice_find(path, slice_cut(folder, s->cache.len, folder.len)))
            return true;
    }
    return false;
}

static bool choose_module_for(search *s, const dependent_file *from)
{
    if (from->project) {
        file_id own = project_nearest(s->own, project_folder_of(s->own, from->file), "go.mod");
        if (own)
            choose_module(s, own);
        return own;
    }
    file_list modules = s->own->files_named(s->own, SLICE("go.mod"));
    for (uint32_t i = 0; i < modules.len; i++) {
        choose_module(s, modules.items[i]);
        if (modules.len == 1 || is_built_with(s, from->path))
            return true;
    }
    return false;
}

/* Packages. */

/* The next file of the default build among `names`, which lose it and those before it; or 0. */
static file_id next_file(const search *s, slice folder, name_list *names)
{
    file_id file = 0;
    for (; names->len && !file; names->items++, names->len--)
        if (go_is_built_by_name(slice_of(*names->items)))
            file = s->disk->files.file(&s->disk->files, under(s, folder, slice_of(*names->items)));
    return file;
}

static file_id first_file(const search *s, slice folder)
{
    name_list names = s->disk->list(s->disk, folder);
    return next_file(s, folder, &names);
}

static void need_rest_of_package(const search *s, slice path)
{
    slice folder = slice_of(arena_strdup(s->disk->files.pool, path_folder(path)));
    name_list names = s->disk->list(s->disk, folder);
    file_id file = next_file(s, folder, &names);
    if (slice_equals(s->disk->files.path(&s->disk->files, file), path))
        while ((file = next_file(s, folder, &names)))
            s->disk->need(s->disk, SLICE(""), file);
}

/* The longest module path that has the package wins. The standard library's have no dot. */
static file_id find_package(const search *s, slice path)
{
    slice rest = path, host = path;
    if (!slice_next(&rest, '/', &host) || !slice_contains(host, ".") || path.ptr[0] == '.')
        return 0;
    if (s->vendor.len)
        return first_file(s, under(s, s->vendor, path));
    file_id file = 0;
    for (slice module = path; module.len && s->cache.len && !file; module = path_folder(module)) {
        slice chosen = selected(s, module);
        if (slice_contains(chosen, "@") && !char_is_among(chosen.ptr[0], "./"))
            file = first_file(
                s, under(s, in_cache(s, chosen), slice_cut(path, module.len + 1, path.len)));
    }
    return file;
}

/* With the bodies gone, most of a dependency's imports are named by nothing. */
static bool is_named(const facts *f, const decl *package)
{
    for (op_id id = 1; id < f->op_count; id++)
        if (f->ops[id].kind == OP_NAME && f->ops[id].b == package->name)
            return true;
    return package->flags & DECL_WILDCARD;
}

void go_find_installed(installation *disk, const dependent_file *from)
{
    const facts *f = from->facts;
    search s = {disk, from->project ? from->project : from->manifests};
    s.cache = cache_folder(&s);
    if (!from->project)
        need_rest_of_package(&s, from->path);
    each_member(id, f, 0) {
        const decl *d = &f->decls[id];
        if (d->kind != DECL_IMPORT || f->ops[d->type].kind != OP_IMPORT)
            continue;
        uint32_t index = f->ops[d->type].a;
        if (from->project ? from->imports[index].kind != MODULE_EXTERNAL : !is_named(f, d))
            continue;
        if (!s.module && !choose_module_for(&s, from))
            return;
        slice path = facts_string(f, f->imports[index].specifier);
        disk->need(disk, path, find_package(&s, path));
    }
}
