/* installed.c: the declaration files that imports lead to in `node_modules`, by TypeScript's rules.
 *
 * The rules of modules.c and packages.c run here over the disk, where they seek types alone. */
#include "lang/javascript/search.h"

#define FOLDER "node_modules"

typedef struct {
    installation *disk;
    project *files;
    const dependent_file *from;
    js_request types; /* Over the disk. */
    bool is_required;
} search;

static slice under(const search *s, slice folder, slice name)
{
    return FORMAT_SLICE(s->files->pool, "%.*s/%.*s", SLICE_ARGS(folder), SLICE_ARGS(name));
}

/* Within a package. */

static bool applies(const search *s, js_target target)
{
    const dependent_file *from = s->from;
    js_request own = {from->project, from->file, s->is_required};
    const char *of_dependency =
        slice_ends_with(from->path, ".cts") ? "default node require" : "default node import";
    for (slice condition; slice_next(&target.conditions, ' ', &condition);)
        if (!slice_is(condition, "types") && !slice_starts_with(condition, "types@>") &&
            !(from->project ? js_condition_holds(&own, condition)
                            : slice_among(condition, of_dependency)))
            return false;
    return true;
}

/* A target without declarations is passed over, as the compiler does. */
static file_id first_declared(const search *s, slice folder, js_targets targets)
{
    file_id file = 0;
    for (uint32_t i = 0; i < targets.len && !file; i++)
        if (applies(s, targets.items[i]))
            file = js_file_or_index(&s->types, folder, targets.items[i].path);
    return file;
}

static file_id versioned_file(const search *s, slice folder, file_id manifest, slice relative)
{
    const char *plain = path_join(s->files->pool, SLICE(""), relative);
    js_targets targets = js_mapped(s->files, plain ? manifest : 0, JS_MAPPING_VERSIONS,
                                   slice_of(plain ? plain : ""));
    file_id file = first_declared(s, folder, targets);
    return file ? file : js_file_or_index(&s->types, folder, relative);
}

static file_id main_file(const search *s, slice folder, file_id manifest)
{
    const char *named = project_metadata(s->files, manifest, JS_META_TYPES, 0);
    file_id file = named ? versioned_file(s, folder, manifest, slice_of(named)) : 0;
    for (uint32_t i = 0; !file && (named = project_metadata(s->files, manifest, JS_META_MAIN, i));
         i++)
        file = js_file_or_index(&s->types, folder, slice_of(named));
    return file ? file : versioned_file(s, folder, manifest, SLICE("index"));
}

/* The file at `relative`, else the main file of the folder there. */
static file_id file_or_main(const search *s, slice folder, slice relative)
{
    file_id file = js_file_or_index(&s->types, folder, relative);
    const char *inner = file ? NULL : path_join(s->files->pool, folder, relative);
    file_id manifest = inner ? project_file_in(s->files, slice_of(inner), "package.json") : 0;
    return manifest ? main_file(s, slice_of(inner), manifest) : file;
}

static file_id package_file(const search *s, slice folder, slice subpath)
{
    file_id manifest = project_file_in(s->files, folder, "package.json");
    file_id exported =
        first_declared(s, folder, js_mapped(s->files, manifest, JS_MAPPING_EXPORTS, subpath));
    if (exported)
        return exported;

    /* Older resolutions know no `exports`, and packages still serve them. */
    if (slice_is(subpath, "."))
        return main_file(s, folder, manifest);
    file_id file = versioned_file(s, folder, manifest, subpath);
    return file ? file : file_or_main(s, folder, subpath);
}

/* Among packages. */

/* The folder of the package that holds a dependency's file. */
static slice package_around(slice path)
{
    for (slice folder = path_folder(path); folder.len; folder = path_folder(folder)) {
        slice outer = path_folder(folder);
        if (slice_is(
                path_name(slice_starts_with(path_name(outer), "@") ? path_folder(outer) : outer),
                FOLDER) &&
            !slice_starts_with(path_name(folder), "@"))
            return folder;
    }
    return path_folder(path);
}

/* Each folder that is asked about is watched, so in the project only those of packages are. */
static bool may_hold_packages(const search *s, slice folder)
{
    project *own = s->from->project;
    slice root = s->disk->root;
    if (!own || folder.len <= root.len || !path_is_within(folder, root))
        return !slice_is(path_name(folder), FOLDER);
    return project_file_in(own, slice_cut(folder, root.len + 1, folder.len), "package.json");
}

/* "@a/b" is described by "@types/a__b". */
static slice types_package(const search *s, slice name)
{
    slice scope = name;
    if (!slice_starts_with(name, "@") || !slice_next(&name, '/', &scope))
        return under(s, SLICE("@types"), name);
    return FORMAT_SLICE(s->files->pool, "@types/%.*s__%.*s",
                        SLICE_ARGS(slice_cut(scope, 1, scope.len)), SLICE_ARGS(name));
}

static file_id file_in(const search *s, slice packages, slice name, slice subpath)
{
    slice folder = under(s, packages, name);
    return s->files->has_folder(s->files, folder) ? package_file(s, folder, subpath) : 0;
}

static file_id find_in_packages(const search *s, slice specifier)
{
    slice subpath, name = js_split_package(s->files->pool, specifier, &subpath);
    slice folder = s->from->project ? path_folder(s->from->path) : package_around(s->from->path);
    for (;; folder = path_folder(folder)) {
        slice packages = under(s, folder, SLICE(FOLDER));
        if (may_hold_packages(s, folder) && s->files->has_folder(s->files, packages)) {
            file_id file = file_in(s, packages, name, subpath);
            if (file || (file = file_in(s, packages, types_package(s, name), subpath)))
                return file;
        }
        if (!folder.len)
            return 0;
    }
}

/* The types of Node have a file for each module, which spares loading them all. */
static file_id find_module(const search *s, slice specifier)
{
    if (slice_starts_with(specifier, "."))
        return file_or_main(s, path_folder(s->from->path), specifier);
    if (slice_starts_with(specifier, "#")) {
        slice folder = package_around(s->from->path);
        file_id manifest = project_file_in(s->files, folder, "package.json");
        return first_declared(s, folder,
                              js_mapped(s->files, manifest, JS_MAPPING_IMPORTS, specifier));
    }
    slice name = js_without_node_prefix(specifier), subpath;
    if (name.len < specifier.len ||
        slice_among(js_split_package(s->files->pool, name, &subpath), JS_NODE_MODULES))
        return find_in_packages(s, under(s, SLICE("@types/node"), name));
    return slice_starts_with(specifier, "/") ? 0 : find_in_packages(s, specifier);
}

/* Tells whether the import is settled. An alias may have given it the name of another package. */
static bool need_import(search *s, uint32_t index)
{
    const facts *f = s->from->facts;
    slice written = facts_string(f, f->imports[index].specifier), specifier = written;
    const module_ref *own = s->from->imports ? &s->from->imports[index] : NULL;
    if (slice_among(written, JS_OWN_MODULE " " JS_TEMPLATE_MODULE) ||
        (own && (own->kind != MODULE_EXTERNAL || char_is_among(own->name[0], ".#"))))
        return true;
    if (own && !slice_starts_with(written, "node:"))
        specifier = slice_of(own->name);
    s->is_required =
        own && project_has_metadata(s->from->project, s->from->file, JS_META_REQUIRED, written);
    file_id file = find_module(s, specifier);
    s->disk->need(s->disk, written, file);
    return file;
}

static void need_references(search *s)
{
    const facts *f = s->from->facts;
    const char *named;
    s->is_required = false;
    for (uint32_t i = 0; (named = facts_metadata(f, JS_META_REFERENCED_TYPES, i)); i++)
        if (strcmp(named, "node") != 0)
            s->disk->need(s->disk, SLICE(""), find_in_packages(s, slice_of(named)));
    for (uint32_t i = 0; (named = facts_metadata(f, JS_META_REFERENCED_PATH, i)); i++)
        s->disk->need(s->disk, SLICE(""),
                      js_file_or_index(&s->types, path_folder(s->from->path), slice_of(named)));
}

/* A `/// <reference>` brings ambient modules, and the other parts of a script. So that of a module
 * matters only if an import is found nowhere else. */
void js_find_installed(installation *disk, const dependent_file *from)
{
    search s = {disk, &disk->files, from, {&disk->files, .wants_types = true}};
    bool is_settled = true;
    for (uint32_t i = 0; i < from->facts->import_count; i++)
        is_settled &= need_import(&s, i);
    if (!is_settled || facts_metadata(from->facts, JS_META_GLOBAL, 0) ||
        facts_metadata(from->facts, JS_META_AMBIENT, 0))
        need_references(&s);
}

/* In the graph. */

static bool is_module(project *p, file_id file)
{
    return !project_metadata(p, file, JS_META_GLOBAL, 0) &&
           !project_metadata(p, file, JS_META_AMBIENT, 0);
}

static file_id ambient_module(project *p, slice name)
{
    each_of(file, js_providers_of(p, name))
        if (path_is_installed(p->path(p, *file).ptr) &&
            !project_metadata(p, *file, JS_META_CLASHES, 0))
            return *file;
    return 0;
}

module_ref js_installed_module(project *p, file_id from, slice specifier)
{
    if (slice_is(specifier, JS_OWN_MODULE))
        return (module_ref){.kind = MODULE_FILE, .file = from};
    file_list needed = p->installed(p, from, specifier);
    file_id file = needed.len && is_module(p, needed.items[0]) ? needed.items[0] : 0;
    if (!file && !slice_starts_with(specifier, "."))
        file = ambient_module(p, specifier);
    const char *name = arena_strdup(p->pool, js_without_node_prefix(specifier));
    if (file)
        return (module_ref){MODULE_FILE, file, name};

    /* Whatever a dependency fails to find is no file of the project. */
    bool is_outside = path_is_installed(p->path(p, from).ptr);
    return (module_ref){is_outside ? MODULE_EXTERNAL : MODULE_UNKNOWN, 0, name};
}

/* Comments are most of a declaration file. Their marks stay, so that each still has its place. */
void js_keep_declarations(char *text, size_t len)
{
    for (slice rest = {text, len}, line; slice_next(&rest, '\n', &line);) {
        line = slice_trim(line);
        if (!slice_starts_with(line, "/*"))
            continue;
        size_t start = line.ptr + strlen("/*") - text;
        const char *end = slice_find((slice){text + start, len - start}, SLICE("*/"));
        if (!end)
            return;
        blank_bytes(text, start + 1, end - text);
        rest = (slice){end, text + len - end};
    }
}
