/* runners.c: the command line of `go test`. */
#include "lang/go/modules.h"

/* One pattern would serve all the packages of a command, so each has a command of its own. */
static void write_go_test(test_plan *plan)
{
    if (plan->breadth == PLAN_ALL) {
        plan_start(plan, "go test ./...");
        return;
    }
    map written = {0};
    vec_each(first, &plan->tests) {
        slice package = path_folder(first->path);
        if (!map_add(&written, hash_text(package)))
            continue;
        strbuf names = {0};
        for (const picked_test *each = first;
             each <= &vec_last(&plan->tests) && plan->breadth == PLAN_TESTS; each++)
            if (slice_equals(path_folder(each->path), package))
                strbuf_printf(&names, "%s%s", names.len ? "|" : "",
                              plan_name(plan, each->file, each->test, ""));
        if (names.len || !plan->commands.len)
            plan_start(plan, "go test");
        plan_add(plan, arena_format(plan->files->pool, package.len ? "./%.*s" : ".%.*s",
                                    SLICE_ARGS(package)));
        if (names.len) {
            plan_add(plan, "-run");
            plan_add(plan, arena_format(plan->files->pool, "^(%s)$", strbuf_text(&names)));
        }
        strbuf_free(&names);
    }
    map_free(&written);
}

const test_runner *go_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner go_test = {"go test", write_go_test};
    *folder = path_folder(path);
    if (!runner_find(files, folder, "go.mod"))
        *folder = SLICE("");
    return &go_test;
}
