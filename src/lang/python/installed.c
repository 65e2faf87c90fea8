/* installed.c: the modules that a file imports from a Python environment. */
#include "lang/common/spelling.h"
#include "lang/python/modules.h"

#define PACKAGES "site-packages"

typedef struct {
    installation *disk;
    project *files;
    const dependent_file *from;
    slice packages; /* The folder; empty if there is no environment. */
} search;

static slice under(const search *s, slice folder, slice name, const char *suffix)
{
    return FORMAT_SLICE(s->files->pool, "%.*s/%.*s%s", SLICE_ARGS(folder), SLICE_ARGS(name),
                        suffix);
}

static slice packages_in(const search *s, slice environment)
{
    slice lib = under(s, environment, SLICE("lib"), "");
    name_list versions = s->disk->list(s->disk, lib);
    for (uint32_t i = versions.len; i--;) {
        slice packages = under(s, lib, slice_of(versions.items[i]), "/" PACKAGES);
        if (word_fits(slice_of(versions.items[i]), "python* pypy*") &&
            s->files->has_folder(s->files, packages))
            return packages;
    }
    return (slice){0};
}

static slice packages_beside(const search *s, slice folder)
{
    slice found = {0}, start = folder.len ? under(s, s->disk->root, folder, "") : s->disk->root;
    for (slice names = SLICE(PYTHON_ENVIRONMENTS), name;
         !found.len && slice_next(&names, ' ', &name);)
        found = packages_in(s, under(s, start, name, ""));
    return found;
}

static slice find_packages(const search *s)
{
    project *own = s->from->project;
    slice found = s->from->path;
    if (!own) {
        while (found.len && !slice_is(path_name(found), PACKAGES))
            found = path_folder(found);
        return found;
    }
    const char *chosen = s->disk->folder_setting(s->disk, "pythonEnvironment");
    if (chosen)
        return packages_in(s, slice_of(chosen));

    /* A distribution or site in a larger repository often has an environment of its own. */
    found = (slice){0};
    slice folder = project_folder_of(own, s->from->file);
    for (slice marks = SLICE("pyproject.toml setup.py manage.py"), mark;
         !found.len && slice_next(&marks, ' ', &mark);) {
        file_id nearest = project_nearest(own, folder, arena_strdup(own->pool, mark));
        found = nearest ? packages_beside(s, project_folder_of(own, nearest)) : found;
    }
    return found.len ? found : packages_beside(s, SLICE(""));
}

/* A listing is one question, where each name that is not there would be another. */
static bool is_listed(const search *s, slice path)
{
    name_list names = s->disk->list(s->disk, path_folder(path));
    const char *wanted = path_name(path).ptr;
    uint32_t at;
    lower_bound(at, names.len, strcmp(names.items[at], wanted) < 0);
    return at < names.len && strcmp(names.items[at], wanted) == 0;
}

static file_id stub_or_source(const search *s, slice folder, slice name)
{
    slice stub = under(s, folder, name, ".pyi"), source = under(s, folder, name, ".py");
    slice found = is_listed(s, stub) ? stub : is_listed(s, source) ? source : (slice){0};
    return found.len ? s->files->file(s->files, found) : 0;
}

static file_id module_at(const search *s, slice folder, slice dotted)
{
    slice name = {0};
    for (slice part; slice_next(&dotted, '.', &part); name = part) {
        folder = name.len ? under(s, folder, name, "") : folder;
        if (name.len && !is_listed(s, folder))
            return 0;
    }
    slice package = name.len ? under(s, folder, name, "") : folder;
    file_id found = is_listed(s, package) ? stub_or_source(s, package, SLICE("__init__")) : 0;
    return found || !name.len ? found : stub_or_source(s, folder, name);
}

/* A package of stubs, such as django-stubs, comes before the package that it describes. */
static file_id find_module(const search *s, slice specifier)
{
    slice folder = s->from->path, rest = specifier, top;
    for (; slice_starts_with(rest, "."); rest = slice_cut(rest, 1, rest.len))
        folder = path_folder(folder);
    if (rest.len < specifier.len)
        return module_at(s, slice_of(arena_strdup(s->files->pool, folder)), rest);
    if (!slice_next(&rest, '.', &top) || python_is_standard(top))
        return 0;
    file_id stub = module_at(s, s->packages,
                             FORMAT_SLICE(s->files->pool, "%.*s-stubs%s%.*s", SLICE_ARGS(top),
                                          rest.len ? "." : "", SLICE_ARGS(rest)));
    return stub ? stub : module_at(s, s->packages, specifier);
}

static file_id need_import(const search *s, uint32_t index)
{
    slice specifier = facts_string(s->from->facts, s->from->facts->imports[index].specifier);
    bool is_outside = !s->from->imports || s->from->imports[index].kind == MODULE_EXTERNAL;
    file_id found = is_outside ? find_module(s, specifier) : 0;
    s->disk->need(s->disk, specifier, found);
    return found;
}

/* `from a import b` may name a submodule, which is found by its path once it is loaded. */
static void need_submodule(const search *s, file_id module, slice name)
{
    slice path = s->files->path(s->files, module);
    if (slice_starts_with(path_name(path), "__init__."))
        s->disk->need(
            s->disk, SLICE(""),
            module_at(s, slice_of(arena_strdup(s->files->pool, path_folder(path))), name));
}

/* What a dependency imports inside its functions is seldom part of what it declares. */
void python_find_installed(installation *disk, const dependent_file *from)
{
    const facts *f = from->facts;
    search s = {disk, &disk->files, from};
    s.packages = f->import_count ? find_packages(&s) : (slice){0};
    for (op_id id = 1; s.packages.len && id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_ENTER && !from->project && decl_is_callable(&f->decls[o->a]))
            id = MAX(id, facts_detail(f, o->a)->last_op);
        else if (o->kind == OP_IMPORT)
            need_import(&s, o->a);
        else if (o->kind == OP_MEMBER && f->ops[o->a].kind == OP_IMPORT)
            need_submodule(&s, need_import(&s, f->ops[o->a].a), facts_string(f, o->b));
    }
}
