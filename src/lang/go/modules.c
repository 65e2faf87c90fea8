/* modules.c: which folder an import path names, and which files make up a package. */
#include "lang/go/modules.h"

#include "lang/common/spelling.h"

slice go_package_label(arena *pool, slice name)
{
    return FORMAT_SLICE(pool, "go package %.*s", SLICE_ARGS(name));
}

slice go_module_label(arena *pool, slice path)
{
    return FORMAT_SLICE(pool, "go module %.*s", SLICE_ARGS(path));
}

bool go_is_test_path(slice path)
{
    return slice_ends_with(path, "_test.go");
}

static const char *space_name(arena *pool, slice folder, const char *variant)
{
    return arena_format(pool, "go:%.*s%s", SLICE_ARGS(folder), variant);
}

slice go_folder_of_space(const char *space)
{
    return slice_of(space + strlen("go:"));
}

/* A folder's `package a_test` files and its `//go:build ignore` programs each get a space apart. */
const char *go_space_of(arena *pool, slice path, const facts *file)
{
    const char *package = facts_metadata(file, GO_META_PACKAGE, 0);
    const char *constraint = facts_metadata(file, GO_META_BUILD, 0);
    slice name = slice_of(package ? package : "");
    const char *variant = "";
    if (go_is_test_path(path) && slice_ends_with(name, "_test"))
        variant = "//test";
    else if (slice_is(name, "main") && constraint && strstr(constraint, "ignore"))
        variant = "//ignored";
    return space_name(pool, path_folder(path), variant);
}

bool go_uses_module(project *p, file_id manifest, file_id module)
{
    const char *written;
    for (uint32_t i = 0; (written = project_metadata(p, manifest, GO_META_USE, i)); i++) {
        const char *folder = path_join(p->pool, project_folder_of(p, manifest), slice_of(written));
        if (folder && slice_is(project_folder_of(p, module), folder))
            return true;
    }
    return false;
}

/* The go.mod that `own` means by the module `path`, or 0. After `require a.com/m`, the project's
 * only copy of that module is taken even with no `replace`: it is the source that its authors
 * edit. */
static file_id find_module(project *p, file_id own, slice path)
{
    file_list candidates = p->providers(p, go_module_label(p->pool, path));
    for (uint32_t i = 0; i < candidates.len; i++)
        if (candidates.items[i] == own)
            return own;
    if (!candidates.len)
        return 0;

    const file_id manifests[] = {project_nearest(p, project_folder_of(p, own), "go.work"), own};
    for (size_t m = 0; m < COUNT_OF(manifests); m++)
        for (uint32_t i = 0; i < candidates.len; i++)
            if (go_uses_module(p, manifests[m], candidates.items[i]))
                return candidates.items[i];
    bool is_required = candidates.len == 1 && project_has_metadata(p, own, GO_META_REQUIRE, path);
    return is_required ? candidates.items[0] : 0;
}

/* Sets *out if the project has the folder `relative` under `root`. */
static bool find_package(project *p, slice root, slice relative, module_ref *out)
{
    const char *folder = path_join(p->pool, root, relative);
    if (!folder || (*folder && !p->has_folder(p, slice_of(folder))))
        return false;
    *out = (module_ref){MODULE_SPACE, 0, space_name(p->pool, slice_of(folder), "")};
    return true;
}

/* Finds "a.com/m/p" as the folder p of the module "a.com/m"; the longest module path wins. *out is
 * unknown if such a module is in the project but lacks the package. */
static bool find_in_modules(project *p, file_id own, slice path, module_ref *out)
{
    for (slice prefix = path; prefix.len; prefix = path_folder(prefix)) {
        file_id module = find_module(p, own, prefix);
        if (!module)
            continue;
        if (find_package(p, project_folder_of(p, module), slice_cut(path, prefix.len + 1, path.len),
                         out))
            return true;
        for (slice longer = path; longer.len > prefix.len; longer = path_folder(longer))
            if (project_has_metadata(p, own, GO_META_REQUIRE, longer))
                return false;
        *out = (module_ref){MODULE_UNKNOWN, 0, NULL};
        return true;
    }
    return false;
}

/* Finds "a.com/p" as vendor/a.com/p above the importer, or as src/a.com/p in a GOPATH tree. */
static bool find_in_trees(project *p, slice folder, bool in_module, slice path, module_ref *out)
{
    slice vendored = FORMAT_SLICE(p->pool, "vendor/%.*s", SLICE_ARGS(path));
    for (;; folder = path_folder(folder)) {
        if (find_package(p, folder, vendored, out) ||
            (!in_module && slice_is(path_name(folder), "src") &&
             find_package(p, folder, path, out)))
            return true;
        if (path_folder(folder).len == folder.len)
            return false;
    }
}

static module_ref standard_or_external(project *p, slice path)
{
    file_id table =
        p->file(p, FORMAT_SLICE(p->pool, LIBRARY_FOLDER "/go/%.*s/package.go", SLICE_ARGS(path)));
    if (table)
        return (module_ref){MODULE_SPACE, 0, space_name(p->pool, project_folder_of(p, table), "")};
    return (module_ref){MODULE_EXTERNAL, 0, arena_strdup(p->pool, path)};
}

module_ref go_resolve_import(project *p, file_id from, slice specifier)
{
    slice folder = project_folder_of(p, from);
    module_ref found = {MODULE_UNKNOWN, 0, NULL};
    if (slice_starts_with(specifier, "/"))
        return found;
    if (slice_starts_with(specifier, ".")) {
        find_package(p, folder, specifier, &found);
        return found;
    }
    if (slice_starts_with(folder, "/"))
        return standard_or_external(p, specifier);

    file_id own = project_nearest(p, folder, "go.mod");
    if (own && find_in_modules(p, own, specifier, &found))
        return found;

    /* The module of the standard library gives its packages no prefix. */
    slice root = own ? project_folder_of(p, own) : folder;
    if ((project_has_metadata(p, own, GO_META_MODULE, SLICE("std")) &&
         find_package(p, root, specifier, &found)) ||
        find_in_trees(p, root, own, specifier, &found))
        return found;
    return standard_or_external(p, specifier);
}

module_ref go_installed_module(project *p, file_id from, slice specifier)
{
    file_list files = p->installed(p, from, specifier);
    if (!files.len)
        return (module_ref){MODULE_UNKNOWN, 0, NULL};
    return (module_ref){MODULE_SPACE, 0,
                        space_name(p->pool, project_folder_of(p, files.items[0]), "")};
}

/* `import "a.com/p"` binds the name in that package's clause, which need not be `p`. */
module_ref go_resolve_free_name(project *p, file_id from, slice name)
{
    file_list files = p->providers(p, go_package_label(p->pool, name));
    const char *path;
    for (uint32_t nth = 0;
         files.len && (path = facts_metadata(p->metadata(p, from), GO_META_IMPORT, nth)); nth++) {
        module_ref imported = go_resolve_import(p, from, slice_of(path));
        if (imported.kind == MODULE_EXTERNAL)
            imported = go_installed_module(p, from, slice_of(path));
        for (uint32_t i = 0; imported.kind == MODULE_SPACE && i < files.len; i++)
            if (strcmp(imported.name,
                       space_name(p->pool, project_folder_of(p, files.items[i]), "")) == 0)
                return imported;
    }
    return (module_ref){MODULE_UNKNOWN, 0, NULL};
}

bool go_is_private(project *p, file_id file)
{
    if (has_part_among(project_folder_of(p, file), "internal"))
        return true;
    const char *package = facts_metadata(p->metadata(p, file), GO_META_PACKAGE, 0);
    return package && strcmp(package, "main") == 0;
}
