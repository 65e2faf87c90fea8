#include "config/root.h"
#include "support/sandbox.h"
#include "support/suite.h"

static void make_neighbourhood(void)
{
    sandbox_write("src/a.py", "");
    sandbox_write("lib/b.py", "");
    sandbox_commit("first");
    sandbox_run(
        "git worktree add -q ../sibling && git worktree add -q trees/nested && "
        "git init -q ../stranger && git init -q ../allowed/other && mkdir ../project-two && "
        "ln -s ../stranger out && ln -s ../stranger/new.py dangling && ln -s src alias && "
        "ln -s loop loop && ln -s project ../link");
}

static void assert_path(cg_status status, char **got, const char *expected)
{
    ck_assert_int_eq(status, expected ? CG_OK : CG_EREFUSED);
    ck_assert_pstr_eq(*got, expected);
    free(*got);
}

START_TEST(finds_the_innermost_worktree)
{
    make_neighbourhood();
    char *root;
    assert_path(root_find(&root, "src/a.py", NULL), &root, sandbox_path("project"));
    assert_path(root_find(&root, "../link/src", NULL), &root, sandbox_path("project"));
    assert_path(root_find(&root, "trees/nested/src", NULL), &root,
                sandbox_path("project/trees/nested"));
    assert_path(root_find(&root, "../project-two", NULL), &root, sandbox_path("project-two"));
    ck_assert_int_eq(root_find(&root, "missing", NULL), CG_ENOTFOUND);
}
END_TEST

START_TEST(refuses_a_home_folder_and_those_above)
{
    char *root;
    cg_error err;
    assert_path(root_resolve(&root, "..", &err), &root, NULL);
    assert_path(root_resolve(&root, "../home", &err), &root, NULL);
    ck_assert_ptr_nonnull(strstr(err.message, "--root"));
    sandbox_write("../home/work/a.py", "");
    assert_path(root_resolve(&root, "../home/work", &err), &root, sandbox_path("home/work"));
}
END_TEST

START_TEST(confines_projects)
{
    static const struct {
        const char *client, *asked, *root;
    } cases[] = {
        {"project", "src", "project"},
        {"project", "../link", "project"},
        {"project", "../sibling/src", "sibling"},
        {"project", "trees/nested/src", "project/trees/nested"},
        {"project", "../allowed/other", "allowed/other"},
        {"project", "../stranger", NULL},
        {"project", "../project-two", NULL},
        {"project", "out", NULL},
        {"project/src", "../lib", NULL},
        {"project/src", "../../sibling", "sibling/src"},
        {"project/src", "../../sibling/lib", NULL},
    };
    make_neighbourhood();
    config settings;
    config_init(&settings);
    config_set(&settings, "allowedProjectRoots", "../allowed", NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *root;
        assert_path(root_confine_project(&root, sandbox_path(cases[i].client), cases[i].asked,
                                         &settings, NULL),
                    &root, cases[i].root ? sandbox_path(cases[i].root) : NULL);
    }
    config_free(&settings);
}
END_TEST

START_TEST(confines_files)
{
    make_neighbourhood();
    const char *const cases[][2] = {
        {"src/a.py", "src/a.py"},
        {sandbox_path("link/src/a.py"), "src/a.py"},
        {"alias/not/yet.py", "src/not/yet.py"},
        {".", ""},
        {"../project-two/a.py", NULL},
        {"out/a.py", NULL},
        {"missing/../out/a.py", NULL},
        {"dangling", NULL},
        {"loop/a.py", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *path;
        assert_path(root_confine_file(&path, sandbox_path("project"), cases[i][0], NULL), &path,
                    cases[i][1]);
    }
}
END_TEST

SUITE(root)
{
    tcase_add_checked_fixture(tests, sandbox_enter, sandbox_leave);
    tcase_add_test(tests, finds_the_innermost_worktree);
    tcase_add_test(tests, refuses_a_home_folder_and_those_above);
    tcase_add_test(tests, confines_projects);
    tcase_add_test(tests, confines_files);
}
