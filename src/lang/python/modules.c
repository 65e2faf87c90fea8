/* modules.c: which file a dotted name means.
 *
 * Python searches `sys.path`, which only a running program knows. It is taken to be each folder
 * above the importer that is no package, nearest first, and then the folder of each distribution in
 * the project; with each come its `src`, its `lib` and the folders that its manifests name. A
 * namespace package is a space with no files, named by its folder. */
#include "lang/python/modules.h"

#include "lang/common/spelling.h"

#define LIBRARY_ROOT LIBRARY_FOLDER "/python"

/* Standard modules, which only the project's root may shadow. Elsewhere a `types.py` or a `logging`
 * folder is far more often part of a namespace package than on `sys.path`. */
static const char standard_modules[] =
    "typing os sys re collections functools itertools json logging time datetime pathlib "
    "dataclasses abc argparse array ast asyncio base64 bisect builtins calendar cmd code codecs "
    "concurrent configparser contextlib copy csv ctypes decimal difflib email enum errno fnmatch "
    "fractions gc getpass gettext glob gzip hashlib heapq hmac html http importlib inspect io "
    "ipaddress keyword locale math mimetypes multiprocessing numbers operator pickle platform "
    "pprint profile queue random resource secrets select selectors shlex shutil signal site socket "
    "sqlite3 ssl stat statistics string struct subprocess tarfile tempfile textwrap threading "
    "token tokenize trace traceback types unittest urllib uuid warnings weakref xml zipfile zlib";

typedef struct {
    project *p;
    slice path; /* The dotted name with slashes. */
    slice top;  /* Its first part. */
    module_ref found;
} search;

static slice join(project *p, slice folder, slice name, const char *suffix)
{
    size_t separator = folder.len && name.len, len = folder.len + separator + name.len;
    char *path = arena_alloc(p->pool, len + strlen(suffix) + 1);
    char *end = copy_and_advance(copy_and_advance(path, folder.ptr, folder.len), "/", separator);
    copy_and_advance(copy_and_advance(end, name.ptr, name.len), suffix, strlen(suffix));
    return slice_of(path);
}

/* Finds a.py, or else the stub a.pyi, so that edges end at code where there is any. */
static file_id source_or_stub(project *p, slice folder, slice name)
{
    slice stub = join(p, folder, name, ".pyi");
    file_id source = p->file(p, slice_cut(stub, 0, stub.len - 1));
    return source ? source : p->file(p, stub);
}

static file_id package_file(project *p, slice folder)
{
    return source_or_stub(p, folder, SLICE("__init__"));
}

static module_ref module_at(project *p, slice folder, slice relative)
{
    slice path = join(p, folder, relative, "");
    bool is_folder = !path.len || p->has_folder(p, path);
    file_id file = is_folder ? package_file(p, path) : 0;
    if (!file && relative.len)
        file = source_or_stub(p, folder, relative);
    if (file)
        return (module_ref){MODULE_FILE, file, NULL};
    return is_folder ? (module_ref){MODULE_SPACE, 0, path.ptr} : (module_ref){MODULE_UNKNOWN};
}

/* Looks in one folder of `sys.path`. True if it has the file; a namespace package is only noted. */
static bool search_root(search *s, slice root)
{
    module_ref top = module_at(s->p, root, s->top);
    if (top.kind == MODULE_UNKNOWN)
        return false;
    module_ref whole = s->top.len == s->path.len ? top : module_at(s->p, root, s->path);
    if (s->found.kind != MODULE_SPACE || whole.kind == MODULE_FILE)
        if (whole.kind != MODULE_UNKNOWN || top.kind == MODULE_FILE)
            s->found = whole;
    return whole.kind == MODULE_FILE;
}

/* With `package_dir={"a.b": "lib"}`, a.b.c is lib/c.py. The longest prefix wins, as in
 * setuptools. */
static bool search_package_folders(search *s, file_id manifest)
{
    project *p = s->p;
    for (slice package = s->path; package.len; package = path_folder(package)) {
        const char *key = arena_format(p->pool, PYTHON_META_PACKAGE "%.*s", SLICE_ARGS(package));
        const char *written = project_metadata(p, manifest, key, 0);
        const char *folder =
            written ? path_join(p->pool, project_folder_of(p, manifest), slice_of(written)) : NULL;
        if (folder && p->has_folder(p, slice_of(folder))) {
            s->found =
                module_at(p, slice_of(folder), slice_cut(s->path, package.len + 1, s->path.len));
            return s->found.kind == MODULE_FILE;
        }
    }
    return false;
}

static bool search_manifest(search *s, file_id manifest)
{
    project *p = s->p;
    if (search_package_folders(s, manifest))
        return true;
    const char *written;
    for (uint32_t i = 0; (written = project_metadata(p, manifest, PYTHON_META_ROOT, i)); i++) {
        const char *root = path_join(p->pool, project_folder_of(p, manifest), slice_of(written));
        if (root && search_root(s, slice_of(root)))
            return true;
    }
    return false;
}

/* Looks in a folder, its manifests' roots, its `src` and its `lib`. A `src` with an __init__.py is
 * a root only for the distribution's own name: `import redis` in src/redis.py means the library. */
static bool search_distribution(search *s, slice folder)
{
    project *p = s->p;
    bool is_own_name = false;
    for (slice names = SLICE(PYTHON_MANIFESTS), name; slice_next(&names, ' ', &name);) {
        file_id manifest = p->file(p, join(p, folder, name, ""));
        if (manifest && search_manifest(s, manifest))
            return true;
        is_own_name |= project_has_metadata(p, manifest, PYTHON_META_NAME, s->top);
    }
    if (search_root(s, folder))
        return true;

    const slice usual[] = {SLICE("src"), SLICE("lib")};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        slice root = join(p, folder, usual[i], "");
        if (p->has_folder(p, root) && (is_own_name || !package_file(p, root)) &&
            search_root(s, root))
            return true;
    }
    return false;
}

static bool search_above(search *s, slice importer)
{
    slice folder = importer;
    do {
        folder = path_folder(folder);
        if ((!folder.len || !package_file(s->p, folder)) && search_distribution(s, folder))
            return true;
    } while (folder.len);
    return false;
}

static bool search_beside(search *s, slice importer, slice manifest_name)
{
    each_of(manifest, s->p->files_named(s->p, manifest_name)) {
        slice folder = path_folder(s->p->path(s->p, *manifest));
        if (!path_is_within(importer, folder) && !package_file(s->p, folder) &&
            search_distribution(s, folder))
            return true;
    }
    return false;
}

static module_ref resolve_relative(project *p, slice importer, slice specifier)
{
    slice folder = importer;
    for (; slice_starts_with(specifier, "."); specifier = slice_cut(specifier, 1, specifier.len)) {
        if (!folder.len)
            return (module_ref){MODULE_UNKNOWN};
        folder = path_folder(folder);
    }
    return module_at(p, folder, replace_char(p->pool, specifier, '.', '/'));
}

/* A module outside the project: the library's file of that dotted name, or else an external one. */
static module_ref outside_module(project *p, slice dotted)
{
    file_id file = p->file(p, join(p, SLICE(LIBRARY_ROOT), dotted, ".py"));
    return (module_ref){file ? MODULE_FILE : MODULE_EXTERNAL, file, arena_strdup(p->pool, dotted)};
}

/* Whether `import x.a` may mean the project's own a.py: a root that is itself a package may be
 * installed under any name x. */
static bool may_mean_root(project *p, slice after_top)
{
    return after_top.len && package_file(p, SLICE("")) &&
           module_at(p, SLICE(""), after_top).kind != MODULE_UNKNOWN;
}

bool python_is_standard(slice top)
{
    return slice_among(top, standard_modules) || slice_is(top, "typing_extensions");
}

module_ref python_resolve_import(project *p, file_id from, slice specifier)
{
    slice importer = p->path(p, from);
    if (slice_starts_with(specifier, "."))
        return resolve_relative(p, importer, specifier);
    if (path_is_absolute(importer.ptr))
        return outside_module(p, specifier);

    search s = {
        .p = p, .path = replace_char(p->pool, specifier, '.', '/'), .found.kind = MODULE_EXTERNAL};
    slice rest = s.path;
    if (!slice_next(&rest, '/', &s.top))
        return (module_ref){MODULE_UNKNOWN};
    if (slice_among(s.top, standard_modules))
        return search_root(&s, SLICE("")) ? s.found : outside_module(p, specifier);

    if (search_above(&s, importer))
        return s.found;
    if (p->root_is_named(p, s.top) && p->file(p, slice_of(python_ecosystem.package_file)))
        return module_at(p, SLICE(""), rest);
    if (!search_beside(&s, importer, SLICE("pyproject.toml")) &&
        !search_beside(&s, importer, SLICE("setup.py")))
        search_beside(&s, importer, SLICE("setup.cfg"));
    if (s.found.kind != MODULE_EXTERNAL)
        return s.found;
    return may_mean_root(p, rest) ? (module_ref){MODULE_UNKNOWN} : outside_module(p, specifier);
}

module_ref python_resolve_submodule(project *p, module_ref parent, slice name)
{
    if (parent.kind == MODULE_SPACE)
        return module_at(p, slice_of(parent.name), name);
    if (parent.kind != MODULE_FILE)
        return (module_ref){MODULE_UNKNOWN};

    slice path = p->path(p, parent.file), file_name = path_name(path);
    if (path_is_within(path, SLICE(LIBRARY_ROOT))) {
        slice module = slice_cut(file_name, 0, file_name.len - strlen(".py"));
        return outside_module(
            p, FORMAT_SLICE(p->pool, "%.*s.%.*s", SLICE_ARGS(module), SLICE_ARGS(name)));
    }
    return slice_starts_with(file_name, "__init__.") ? module_at(p, path_folder(path), name)
                                                     : (module_ref){MODULE_UNKNOWN};
}

/* A `test` package below the top is usually a testing library that the project ships. */
bool python_is_test_path(slice path)
{
    slice name = path_name(path);
    return slice_starts_with(name, "test_") || slice_ends_with(name, "_test.py") ||
           slice_among(name, "tests.py conftest.py") || has_part_among(path, "tests") ||
           path_is_within(path, SLICE("test"));
}

bool python_is_private(project *p, file_id file)
{
    slice folder = project_folder_of(p, file);
    file_id manifest = project_nearest(p, folder, "pyproject.toml");
    if (project_metadata(p, manifest, PYTHON_META_PRIVATE, 0))
        return true;
    bool is_distributed = project_metadata(p, manifest, PYTHON_META_BUILT, 0) ||
                          project_nearest(p, folder, "setup.py");
    return !is_distributed && project_nearest(p, folder, "manage.py");
}
