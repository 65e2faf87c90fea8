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

/* "a::b::" for `src/a/b.rs`, and "" for the root of a crate. NULL if the layout does not tell. */
static const char *module_path(const test_plan *plan, slice path)
{
    path = path_without_extension(path);
    if (slice_among(path, "src/lib src/main") ||
        slice_among(path_folder(path), "tests src/bin examples"))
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

/* An attribute may make a test into a module of cases, so such a test is matched as a part. */
static void add_filters(test_plan *plan, bool wants_exact)
{
    uint32_t before = plan->commands.len;
    vec_each(each, &plan->tests) {
        const char *module = module_path(plan, each->path);
        bool is_exact =
            module && !facts_detail(each->file, each->test)->decorators && !plan->is_coarse;
        bool is_file = plan->is_coarse && module && *module;
        if (is_exact != wants_exact || (is_file && !plan_starts_whole(plan, each)))
            continue;
        if (plan->commands.len == before)
            plan_start(plan, wants_exact ? "cargo test -- --exact" : "cargo test --");
        plan_add(plan, arena_format(plan->files->pool, "%s%s", module ? module : "",
                                    is_file ? "" : plan_name(plan, each->file, each->test, "::")));
    }
}

static void write_cargo_test(test_plan *plan)
{
    if (!plan->tests.len)
        plan_start(plan, "cargo test");
    add_filters(plan, true);
    add_filters(plan, false);
}

const test_runner *rust_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner cargo = {"Cargo", write_cargo_test};
    *folder = path_folder(path);
    return runner_find(files, folder, "Cargo.toml") ? &cargo : NULL;
}
