/* runners.c: the command lines of pytest and of Django's runner. */
#include "lang/python/modules.h"

static void write_pytest(test_plan *plan)
{
    plan_start(plan, "python -m pytest");
    vec_each(each, &plan->tests) {
        const char *path = plan_path(plan, each->path);
        if (plan_starts_whole(plan, each))
            plan_add(plan, each->whole
                               ? arena_format(plan->files->pool, "%s::%s", path,
                                              plan_name(plan, each->file, each->whole, "::"))
                               : path);
    }
}

/* A label is the dotted name of a module, class or method. */
static void write_django(test_plan *plan)
{
    plan_start(plan, plan->tests.len ? "python manage.py test --" : "python manage.py test");
    vec_each(each, &plan->tests) {
        slice path = path_without_extension(each->path);
        if (!plan_starts_whole(plan, each))
            continue;
        char *label = arena_format(
            plan->files->pool, "%.*s%s%s",
            SLICE_ARGS(slice_is(path_name(path), "__init__") ? path_folder(path) : path),
            each->whole ? "." : "",
            each->whole ? plan_name(plan, each->file, each->whole, ".") : "");
        for (char *slash = label; (slash = strchr(slash, '/'));)
            *slash = '.';
        plan_add(plan, label);
    }
}

static bool find_pytest_settings(const runner_files *files, slice *folder)
{
    for (slice at = *folder;; at = path_folder(at)) {
        for (slice rest = SLICE("pytest.ini pyproject.toml tox.ini setup.cfg"), name;
             slice_next(&rest, ' ', &name);) {
            const char *text = runner_read(files, at, name);
            if (text && (slice_is(name, "pytest.ini") || strstr(text, "pytest]") ||
                         strstr(text, "[tool.pytest"))) {
                *folder = at;
                return true;
            }
        }
        if (!at.len)
            return false;
    }
}

const test_runner *python_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner pytest = {"pytest", write_pytest}, django = {"Django", write_django};
    slice shared = *folder = path_folder(path);
    if (find_pytest_settings(files, folder))
        return &pytest;
    if (!runner_find(files, &shared, "conftest.py") && runner_find(files, folder, "manage.py"))
        return &django;
    if (!runner_find(files, folder, "pyproject.toml setup.py setup.cfg manage.py"))
        *folder = SLICE("");
    return &pytest;
}
