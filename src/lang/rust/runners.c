/* runners.c: the command line of `cargo test`. */
#include "lang/rust/modules.h"

static bool declares_module(const test_plan *plan, slice folder, slice name)
{
    arena *pool = plan->files->pool;
    const char *declaration = arena_format(pool, "mod %.*s;", SLICE_ARGS(name));
    static const char *const parents[] = {".rs", "/mod.rs", "/lib.rs", "/main.rs"};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        const char *text =
            runner_read(plan->files, plan->folder,
                        slice_of(arena_format(pool, "%.*s%s", SLICE_ARGS(folder), parents[i])));
        if (text && strstr(text, declaration))
            return true;
    }
    return false;
}

/* Whether a file is a crate of tests by its place alone. Once a manifest lists such crates itself,
 * the file may be a module of one. */
static bool is_test_crate(const test_plan *plan, slice path)
{
    const char *manifest = runner_read(plan->files, plan->folder, SLICE("Cargo.toml"));
    return slice_is(path_folder(path), "tests") && !strstr(manifest, "[[test]]") &&
           !strstr(manifest, "autotests");
}

/* "a::b::" for `src/a/b.rs`, and "" for the root of a crate. NULL if the layout does not tell. */
static const char *module_path(const test_plan *plan, slice path)
{
    path = path_without_extension(path);
    if (slice_among(path, "src/lib src/main") || slice_is(path_folder(path), "src/bin") ||
        is_test_crate(plan, path))
        return "";
    if (slice_is(path_name(path), "mod"))
        path = path_folder(path);
    slice folder = path_folder(path);
    if (!slice_starts_with(path, "src/") || !declares_module(plan, folder, path_name(path)))
        return NULL;
    const char *outer = slice_is(folder, "src") ? "" : module_path(plan, folder);
    return outer ? arena_format(plan->files->pool, "%s%.*s::", outer, SLICE_ARGS(path_name(path)))
                 : NULL;
}

/* Cargo builds only the crates that are named, and by default runs no tests of examples. */
static const char *crate_option(const test_plan *plan, slice path)
{
    if (plan->breadth != PLAN_ALL && is_test_crate(plan, path))
        return arena_format(plan->files->pool, "--test=%.*s",
                            SLICE_ARGS(path_without_extension(path_name(path))));
    return slice_starts_with(path, "examples/")  ? "--examples"
           : slice_starts_with(path, "benches/") ? "--benches"
                                                 : "--tests";
}

static void start_command(test_plan *plan)
{
    plan_start(plan, "cargo test");
    if (strstr(runner_read(plan->files, plan->folder, SLICE("Cargo.toml")), "default-members"))
        plan_add(plan, "--workspace");
}

static bool is_doctest(const picked_test *picked)
{
    return picked->file->decls[picked->test].flags & DECL_HIDDEN;
}

typedef enum {
    MATCH_EXACTLY,
    MATCH_IN_PART, /* A module of tests, or a test that an attribute may make into one. */
    MATCH_ALL,     /* Of the crate. */
} matching;

static const char *filter_of(const test_plan *plan, const picked_test *picked, matching *how)
{
    const char *module = module_path(plan, picked->path);
    bool is_file = !picked->test || (plan->breadth == PLAN_FILES && module && *module);
    const char *filter =
        arena_format(plan->files->pool, "%s%s", module ? module : "",
                     is_file ? "" : plan_name(plan, picked->file, picked->test, "::"));
    bool is_exact = module && plan->breadth == PLAN_TESTS &&
                    decl_is_callable(&picked->file->decls[picked->test]) &&
                    !facts_detail(picked->file, picked->test)->decorators;
    *how = !*filter || plan->breadth == PLAN_ALL ? MATCH_ALL
           : is_exact                            ? MATCH_EXACTLY
                                                 : MATCH_IN_PART;
    return filter;
}

static void add_command(test_plan *plan, matching wanted)
{
    word_vec filters = {0};
    vec_each(each, &plan->tests) {
        matching how;
        const char *filter = filter_of(plan, each, &how);
        if (how != wanted || is_doctest(each))
            continue;
        if (!filters.len)
            start_command(plan);
        plan_add_once(plan, crate_option(plan, each->path));
        if (!filters.len || strcmp(vec_last(&filters), filter) != 0)
            pool_push(plan->files->pool, &filters, filter);
    }
    if (!filters.len || wanted == MATCH_ALL)
        return;
    plan_add(plan, "--");
    if (wanted == MATCH_EXACTLY)
        plan_add(plan, "--exact");
    vec_each(filter, &filters)
        plan_add(plan, *filter);
}

/* A doctest's name starts with its file's path. Only those of a library are run. */
static void add_doctests(test_plan *plan)
{
    uint32_t before = plan->commands.len;
    if (!runner_read(plan->files, plan->folder, SLICE("src/lib.rs")) &&
        !strstr(runner_read(plan->files, plan->folder, SLICE("Cargo.toml")), "[lib]"))
        return;
    vec_each(each, &plan->tests) {
        if (is_doctest(each) && plan->commands.len == before)
            plan_start(plan, "cargo test --doc --");
        if (is_doctest(each) && plan->breadth != PLAN_ALL)
            plan_add(plan, plan_path(plan, each->path));
    }
}

static void write_cargo_test(test_plan *plan)
{
    add_command(plan, MATCH_EXACTLY);
    add_command(plan, MATCH_IN_PART);
    add_command(plan, MATCH_ALL);
    add_doctests(plan);
}

const test_runner *rust_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner cargo = {"Cargo", write_cargo_test};
    *folder = path_folder(path);
    return runner_find(files, folder, "Cargo.toml") ? &cargo : NULL;
}
