/* Which files are indexed. Where there is a repository, git gives the expected list. */
#include <sys/stat.h>

#include "workspace/harness.h"

#define COMMIT "git add -A && git commit -qm more"
#define FORCED "git add -f build/kept.py build/deep/kept.py && git commit -qm forced"
#define MODULE                                                  \
    "git init -q ../dep && (cd ../dep && touch d.py && " COMMIT \
    ") && git submodule -q add ../dep dep"

static void write_tree(void)
{
    sandbox_unpack(SLICE("//- .gitignore\nbuild/\ngen_*.py\n/top.py\n"
                         "//- a.py\n//- top.py\n//- gen_a.py\n"
                         "//- build/out.py\n//- build/kept.py\n//- build/deep/kept.py\n"
                         "//- build/.gitignore\n!out.py\n"
                         "//- src/.gitignore\n!gen_b.py\nlocal.py\n"
                         "//- src/top.py\n//- src/gen_b.py\n//- src/gen_c.py\n//- src/local.py\n"
                         "//- src/in/gen_b.py\n//- .hidden/h.py\n//- notes.txt\n"));
    sandbox_write("odd %20#/caf\xC3\xA9.py", "");
}

/* Git lists another repository as one entry. Its files count too, unless it is a linked worktree.
 */
static void assert_as_git_lists(workspace *base)
{
    ck_assert_str_eq(
        files_of(base, NULL),
        sandbox_run(
            "list() { git -C \"./$1\" -c core.quotePath=off ls-files -co --exclude-standard |"
            "while read -r f; do p=\"$1${f%%/}\";"
            "if test -e \"$p/.git\" && ! grep -qs worktrees \"$p/.git\"; then list \"$p/\";"
            "elif test -f \"$p\" || git ls-files -t \"$p\" | grep -q ^S; then echo \"$p\"; fi;"
            "done; }; list '' | grep '[.]py$' | LC_ALL=C sort -u"));
    ck_assert_ptr_null(status_of(base)->git_problem);
}

static const char *const repositories[] = {
    "git init -q",
    "git init -q && " COMMIT " && " FORCED " && rm a.py",
    "git init -q && git config feature.manyFiles true && " COMMIT " && " FORCED,
    "git init -q --object-format=sha256 && " COMMIT " && " FORCED,
    "git init -q && git add -N -f gen_a.py",
    "git init -q && git config splitIndex.maxPercentChange 100 && " COMMIT " && " FORCED
    " && git update-index --split-index && git rm -q --cached build/kept.py && git add -f top.py",
    "git init -q && " COMMIT " && " FORCED " && git sparse-checkout set --sparse-index src",
    "git init -q && " MODULE " && " COMMIT,
    "git init -q && " MODULE " && " COMMIT " && git submodule -q deinit dep && touch dep/stray.py",
    "git init -q && git init -q src/in && mkdir .hidden/.git",
    "git init -q && " COMMIT " && git init -q src && git worktree add -q trees/one",
    "git init -q && echo src/in >>.git/info/exclude && mkdir -p ~/.config/git && "
    "echo a.py >~/.config/git/ignore",
    "git init -q && git config core.excludesFile '~/mine' && printf 'a.py\\n!gen_a.py' >~/mine",
    "git init -q && " COMMIT " && " FORCED
    " && mv .git ../full.git && find . -mindepth 1 -delete && "
    "git clone -q --depth 1 \"file://$PWD/../full.git\" .",
};

START_TEST(finds_what_git_lists)
{
    write_tree();
    sandbox_run("%s", repositories[_i]);
    workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
    assert_as_git_lists(base);
    workspace_release(base);
}
END_TEST

START_TEST(follows_git_while_running)
{
    static const char *const steps[] = {
        "git init -q",
        "git add -f build/deep/kept.py",
        "touch build/deep/other.py build/new.py src/gen_d.py src/in/new.py",
        "echo in/ >>src/.gitignore",
        "rm .gitignore",
        "echo a.py >>.git/info/exclude",
        "mkdir -p ~/.config/git && echo top.py >~/.config/git/ignore",
        "mkdir .hidden/.git",
        "git init -q .hidden",
        "touch .hidden/more.py",
        "rm -rf .hidden/.git",
        "mv src moved && touch moved/after.py",
        "touch moved/later.py && mv build ../outside && touch ../outside/x.py",
        "rm -r moved && touch moved && mkdir -p folder.py/a/b && touch folder.py/a/b/c.py",
        "rm -r folder.py && touch folder.py",
    };
    write_tree();
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    files_of(base, NULL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        sandbox_run("%s", steps[i]);
        assert_as_git_lists(base);
    }
    ck_assert_uint_eq(status_of(base)->watched_folders, 3);
    workspace_release(base);
}
END_TEST

static void assert_files(const char *folder, const char *expected)
{
    workspace *base = open_workspace(folder, WORKSPACE_ONE_SHOT);
    ck_assert_str_eq(files_of(base, NULL), expected);
    workspace_release(base);
}

START_TEST(a_folder_without_git_honours_ignore_files)
{
    write_tree();
    sandbox_run("rm -r odd* && git init -q src/in");
    assert_files(".", ".hidden/h.py\na.py\nsrc/gen_b.py\nsrc/in/gen_b.py\nsrc/top.py\n");
}
END_TEST

START_TEST(a_subfolder_has_the_rules_from_above)
{
    write_tree();
    sandbox_run("git init -q");
    assert_files("src", "gen_b.py\nin/gen_b.py\ntop.py\n");
    assert_files("build", "deep/kept.py\nkept.py\nout.py\n");
    sandbox_run("git add -f build/kept.py");
    assert_files("build", "kept.py\n");
}
END_TEST

START_TEST(include_and_exclude_narrow_the_set)
{
    write_tree();
    sandbox_commit("all");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    files_of(base, NULL);
    config_set(&test_settings, "include", "./src, a.py", NULL);
    config_set(&test_settings, "exclude", "in/, top.*", NULL);
    workspace_configure(base, &test_settings.index);
    ck_assert_str_eq(files_of(base, NULL), "a.py\nsrc/gen_b.py\n");
    workspace_release(base);
}
END_TEST

START_TEST(a_damaged_git_index_is_named_and_indexing_goes_on)
{
    write_small_project();
    sandbox_commit("first");
    sandbox_write(".git/index", "rubbish");
    workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
    ck_assert_str_eq(calls_of(base, NULL), SMALL_PROJECT_CALLS);
    assert_mentions(status_of(base)->git_problem, ".git/index");
    workspace_release(base);
}
END_TEST

START_TEST(knows_scripts_by_their_first_line)
{
    sandbox_write("bin/tool", "#!/usr/bin/env python3\r\n");
    sandbox_write("bin/shell", "#!/bin/sh\n");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_str_eq(files_of(base, NULL), "bin/tool\n");
    sandbox_write("bin/shell", "#!/usr/bin/python\n");
    sandbox_write("bin/tool", "plain words\n");
    ck_assert_str_eq(files_of(base, NULL), "bin/shell\n");
    ck_assert_uint_eq(status_of(base)->skipped.len, 0);
    workspace_release(base);
}
END_TEST

START_TEST(names_each_skipped_file_with_its_cause)
{
    static const skipped_file expected[] = {
        {"big.py", "over the limit of 60 (maxFileBytes)"},
        {"binary.py", "NUL"},
        {"closed", "Permission denied"},
        {"fifo.py", "not a regular file"},
        {"loop.py", "symbolic link"},
        {"secret.py", "Permission denied"},
        {"tsconfig.json", "not valid JSON"},
    };
    write_small_project();
    sandbox_run("seq 99 >big.py && printf 'a\\0' >binary.py && mkfifo fifo.py && mkdir closed && "
                "touch secret.py closed/in.py && ln -s loop.py loop.py && ln -s . round && "
                "echo '{\"a\": {' >tsconfig.json && echo '// Empty.' >jsconfig.json");
    sandbox_drop_privileges();
    ck_assert(chmod("secret.py", 0) == 0 && chmod("closed", 0) == 0);
    test_settings.index.max_file_bytes = 60;

    workspace *base = NULL;
    for (int start = 0; start < 2; start++) {
        workspace_release(base);
        base = open_workspace(".", WORKSPACE_LIVE);
        ck_assert_str_eq(files_of(base, NULL), "app.py\nlib.py\n");
        const workspace_status *status = status_of(base);
        ck_assert_uint_eq(status->skipped.len, COUNT_OF(expected));
        for (size_t i = 0; i < COUNT_OF(expected); i++) {
            ck_assert_str_eq(status->skipped.items[i].path, expected[i].path);
            assert_mentions(status->skipped.items[i].cause, expected[i].cause);
        }
    }
    sandbox_run(
        "chmod 700 secret.py closed && : >big.py && rm binary.py fifo.py loop.py tsconfig.json");
    ck_assert_str_eq(files_of(base, NULL), "app.py\nbig.py\nclosed/in.py\nlib.py\nsecret.py\n");
    ck_assert_uint_eq(status_of(base)->skipped.len, 0);
    workspace_release(base);
}
END_TEST

START_TEST(refuses_too_many_files_before_reading_any)
{
    write_chain(5, 1);
    test_settings.index.max_files = 4;
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    view *seen;
    cg_error err;
    ck_assert_int_eq(view_open(&seen, base, NULL, &err), CG_ETOOBIG);
    assert_mentions(err.message, "raise maxFiles");
    ck_assert_uint_eq(status_of(base)->work.files_read, 0);

    sandbox_run("rm link4.py");
    view_close(open_view(base, NULL));
    sandbox_write("one_more.py", "");
    ck_assert_int_eq(view_open(&seen, base, NULL, &err), CG_ETOOBIG);
    workspace_release(base);
}
END_TEST

SUITE(discovery)
{
    tcase_add_checked_fixture(tests, harness_enter, harness_leave);
    tcase_add_loop_test(tests, finds_what_git_lists, 0, COUNT_OF(repositories));
    tcase_add_test(tests, follows_git_while_running);
    tcase_add_test(tests, a_folder_without_git_honours_ignore_files);
    tcase_add_test(tests, a_subfolder_has_the_rules_from_above);
    tcase_add_test(tests, include_and_exclude_narrow_the_set);
    tcase_add_test(tests, a_damaged_git_index_is_named_and_indexing_goes_on);
    tcase_add_test(tests, knows_scripts_by_their_first_line);
    tcase_add_test(tests, names_each_skipped_file_with_its_cause);
    tcase_add_test(tests, refuses_too_many_files_before_reading_any);
}
