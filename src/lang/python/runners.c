/* runners.c: the command lines of pytest and of Django's runner. */
#include "lang/python/modules.h"

/* What stands for a file: itself or a folder. pytest reads `[` and `::` as a part of a test's name,
 * and with no path at all it would keep to `testpaths`. */
static slice pytest_path(const test_plan *plan, slice path)
{
    path = plan->breadth == PLAN_ALL ? plan_top_folder(path) : path;
    for (size_t i = 0; i < path.len; i++)
        if (char_is_among(path.ptr[i], "[:"))
            path = path_folder(slice_cut(path, 0, i));
    return path.len ? path : SLICE(".");
}

/* No argument may lie within another: pytest 7 would run it twice, and pytest 8 run it alone. */
static void write_pytest(test_plan *plan)
{
    map folders = {0};
    vec_each(each, &plan->tests) {
        slice path = pytest_path(plan, each->path);
        if (!slice_equals(path, each->path))
            map_add(&folders, hash_text(path));
    }
    plan_start(plan, "python3 -m pytest");
    vec_each(each, &plan->tests) {
        if (!plan_starts_whole(plan, each))
            continue;
        slice path = each->path;
        for (slice at = path; at.len;) {
            at = path_folder(at);
            slice folder = at.len ? at : SLICE(".");
            path = map_get(&folders, hash_text(folder)) ? folder : path;
        }
        const char *word = plan_path(plan, path);
        if (!slice_equals(path, each->path))
            plan_add_once(plan, word);
        else if (each->whole)
            plan_add(plan, arena_format(plan->files->pool, "%s::%s", word,
                                        plan_name(plan, each->file, each->whole, "::")));
        else
            plan_add(plan, word);
    }
    map_free(&folders);
}

/* A label is the dotted name of a module, class or method. */
static void write_django(test_plan *plan)
{
    if (plan->breadth == PLAN_ALL) {
        plan_start(plan, "python3 manage.py test");
        vec_each(each, &plan->tests)
            if (!slice_starts_with(path_name(each->path), "test"))
                plan_add_once(plan, "--pattern=*test*.py");
        return;
    }
    plan_start(plan, "python3 manage.py test --");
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
    if (!runner_find(files, &shared, "conftest.py") && runner_find(files, folder, "manage.py")) {
        /* A module with a dot in its path has no label. */
        slice module = path_without_extension(slice_cut(path, folder->len, path.len));
        return slice_contains(module, ".") ? NULL : &django;
    }
    if (!runner_find(files, folder, "pyproject.toml setup.py setup.cfg manage.py"))
        *folder = SLICE("");
    return &pytest;
}
