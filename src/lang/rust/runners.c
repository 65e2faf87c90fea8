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

/* An attribute may make a test into a module of cases, so such a test is matched as a part. */
static void add_command(test_plan *plan, bool wants_exact)
{
    word_vec filters = {0};
    vec_each(each, &plan->tests) {
        const char *module = module_path(plan, each->path);
        bool is_exact = module && plan->breadth == PLAN_TESTS &&
                        !facts_detail(each->file, each->test)->decorators;
        bool is_file = plan->breadth == PLAN_FILES && module && *module;
        if (is_exact != wants_exact || (is_file && !plan_starts_whole(plan, each)))
            continue;
        if (!filters.len)
            start_command(plan);
        plan_add_once(plan, crate_option(plan, each->path));
        pool_push_format(plan->files->pool, &filters, "%s%s", module ? module : "",
                         is_file ? "" : plan_name(plan, each->file, each->test, "::"));
    }
    if (!filters.len || plan->breadth == PLAN_ALL)
        return;
    plan_add(plan, "--");
    if (wants_exact)
        plan_add(plan, "--exact");
    vec_each(filter, &filters)
        plan_add(plan, *filter);
}

static void write_cargo_test(test_plan *plan)
{
    add_command(plan, true);
    add_command(plan, false);
}

const test_runner *rust_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner cargo = {"Cargo", write_cargo_test};
    *folder = path_folder(path);
    return runner_find(files, folder, "Cargo.toml") ? &cargo : NULL;
}
