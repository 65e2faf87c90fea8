/* runners.c: the command lines of Jest, Vitest and Mocha. Each picks files by their paths, and
 * tests by a pattern for their titles and those of their suites. */
#include "lang/javascript/modules.h"

/* The title without its quotes; empty if the runner may show another, as for `%s` or `\n`. */
static slice plain_title(const facts *file, decl_id id)
{
    slice written = facts_string(file, file->decls[id].name);
    bool is_plain = file->decls[id].flags & DECL_TEST && written.len > 2 &&
                    written.ptr[0] == written.ptr[written.len - 1] &&
                    !strpbrk(written.ptr, "\\%$\n\r\t");
    return is_plain ? slice_cut(written, 1, written.len - 1) : SLICE("");
}

/* The innermost suite or test, from `id` outwards, whose whole title is known; else 0. */
static decl_id nameable(const facts *file, decl_id id)
{
    for (decl_id each = id; each; each = file->decls[each].parent)
        if (!plain_title(file, each).len)
            id = file->decls[each].parent;
    return id;
}

static void add_title(strbuf *pattern, const facts *file, decl_id id)
{
    if (file->decls[id].parent) {
        add_title(pattern, file, file->decls[id].parent);
        strbuf_puts(pattern, " (> )?");
    }
    slice title = plain_title(file, id);
    for (size_t i = 0; i < title.len; i++)
        strbuf_printf(pattern, char_is_among(title.ptr[i], "^.*+?()[]{}|/") ? "\\%c" : "%c",
                      title.ptr[i]);
}

/* Whether a pattern can pick the tests that are chosen from the file whose first is `first`. */
static bool can_pick(const test_plan *plan, const picked_test *first)
{
    for (const picked_test *each = first;
         each <= &vec_last(&plan->tests) && each->path.ptr == first->path.ptr; each++)
        if (!nameable(each->file, each->whole))
            return false;
    return true;
}

/* Whether a title may be that of a suite, which the titles of its tests follow. */
static bool may_be_suite(const picked_test *each, decl_id id)
{
    op_id call = facts_detail(each->file, id)->context;
    return id != each->test || !slice_among(facts_callee_name(each->file, call), "it test specify");
}

/* A pattern holds for all the files of a command, so those that run whole have one of their own. */
static void write_commands(test_plan *plan, const char *start, const char *for_paths,
                           const char *for_titles)
{
    if (plan->breadth == PLAN_ALL) {
        plan_start(plan, start);
        return;
    }
    for (int picks = true; picks >= false; picks--) {
        uint32_t before = plan->commands.len;
        strbuf pattern = {0};
        bool is_wanted = false;
        vec_each(each, &plan->tests) {
            bool is_first = each == plan->tests.items || each[-1].path.ptr != each->path.ptr;
            is_wanted = is_first ? can_pick(plan, each) == picks : is_wanted;
            if (is_wanted && plan->commands.len == before)
                plan_start(plan, arena_format(plan->files->pool, "%s %s", start, for_paths));
            if (is_wanted && is_first)
                plan_add(plan, plan_path(plan, each->path));
            if (!is_wanted || !picks || !plan_starts_whole(plan, each))
                continue;
            decl_id named = nameable(each->file, each->whole);
            strbuf_puts(&pattern, pattern.len ? "|" : "^ ?(");
            add_title(&pattern, each->file, named);
            strbuf_puts(&pattern, may_be_suite(each, named) ? "( |$)" : "$");
        }
        if (pattern.len) {
            strbuf_putc(&pattern, ')');
            plan_add(plan, for_titles);
            plan_add(plan, pool_take(plan->files->pool, &pattern));
        }
    }
}

static void write_jest(test_plan *plan)
{
    write_commands(plan, "npx --no-install jest", "--runTestsByPath", "-t");
}

static void write_vitest(test_plan *plan)
{
    write_commands(plan, "npx --no-install vitest run", "", "-t");
}

/* A glob for the files like this one: `test/a/b.spec.js` gives those in `test` with `.spec.js`. */
static const char *glob_for(const test_plan *plan, slice path)
{
    slice ending = path_extension(path_without_extension(path)), top = plan_top_folder(path);
    ending = slice_cut(path, path.len - path_extension(path).len - ending.len, path.len);
    if (!slice_starts_with(ending, ".test.") && !slice_starts_with(ending, ".spec."))
        ending = path_extension(path);
    strbuf glob = {0};
    strbuf_puts(&glob, path_folder(path).len ? "./" : "");
    for (size_t i = 0; i < top.len; i++)
        strbuf_putc(&glob, char_is_among(top.ptr[i], "\\[]{}()") ? '?' : top.ptr[i]);
    strbuf_printf(&glob, "%s/*%.*s", path_folder(path).len ? "/**" : "", SLICE_ARGS(ending));
    return pool_take(plan->files->pool, &glob);
}

static void write_mocha(test_plan *plan)
{
    write_commands(plan, "npx --no-install mocha", "", "-g");
    if (plan->breadth != PLAN_ALL)
        return;

    /* Given no files, Mocha looks only at the top of `test`. */
    plan_add(plan, "--ignore=**/node_modules/**");
    vec_each(each, &plan->tests)
        if (plan_starts_whole(plan, each))
            plan_add_once(plan, glob_for(plan, each->path));
}

/* Whether a manifest has the program as a key or starts a script with it, unlike "jest-diff". */
static bool names_program(const char *manifest, const char *mark)
{
    for (const char *at = manifest; (at = strstr(at, mark)); at++)
        if (char_is_among(at[strlen(mark)], "\" "))
            return true;
    return false;
}

const test_runner *js_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner runners[] = {
        {"Vitest", write_vitest}, {"Jest", write_jest}, {"Mocha", write_mocha}};
    static const char *const marks[] = {"\"vitest", "\"jest", "\"mocha"};
    for (*folder = path_folder(path);; *folder = path_folder(*folder)) {
        const char *manifest = runner_find(files, folder, "package.json");
        for (size_t i = 0; manifest && i < COUNT_OF(runners); i++)
            if (names_program(manifest, marks[i]))
                return &runners[i];
        if (!manifest || !folder->len)
            return NULL;
    }
}
