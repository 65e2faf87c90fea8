#include <unistd.h>

#include "support/sandbox.h"
#include "support/suite.h"
#include "vcs/repository.h"
#include "vcs/tracked.h"

static arena pool;

/* libgit2 1.5 leaks a PCRE2 match for each setting while it checks a repository's extensions. */
const char *__lsan_default_suppressions(void); /* NOLINT(*-reserved-identifier) */
const char *__lsan_default_suppressions(void)  /* NOLINT(*-reserved-identifier) */
{
    return "leak:libpcre2";
}

static worktree tree_around(const char *name)
{
    worktree tree;
    ck_assert(worktree_around(&tree, &pool, sandbox_path(name)));
    return tree;
}

START_TEST(worktrees_share_a_common_folder)
{
    sandbox_write("src/a.py", "");
    sandbox_commit("first");
    sandbox_run("git worktree add -q ../second");
    worktree first = tree_around("project/src"), second = tree_around("second/src");
    ck_assert_str_eq(first.top, sandbox_path("project"));
    ck_assert_str_eq(second.top, sandbox_path("second"));
    ck_assert_str_eq(first.common_dir, second.common_dir);
    ck_assert_str_ne(first.git_dir, second.git_dir);
}
END_TEST

START_TEST(an_empty_or_dangling_git_entry_is_no_repository)
{
    worktree tree;
    sandbox_run("mkdir .git");
    ck_assert(!worktree_at(&tree, &pool, sandbox_path("project")));
    sandbox_run("rmdir .git && echo 'gitdir: ../gone' >.git");
    ck_assert(!worktree_at(&tree, &pool, sandbox_path("project")));
}
END_TEST

START_TEST(says_why_libgit2_cannot_open)
{
    git_repository *repository;
    cg_error err;
    ck_assert_int_eq(repository_open(&repository, sandbox_path("project"), &err), CG_ENOTFOUND);
    sandbox_commit("first");
    ck_assert_int_eq(repository_open(&repository, sandbox_path("project"), &err), CG_OK);
    git_repository_free(repository);

    sandbox_run("git config core.repositoryFormatVersion 1 && git config extensions.novel true");
    ck_assert_int_eq(repository_open(&repository, sandbox_path("project"), &err), CG_EIO);
    ck_assert_ptr_nonnull(strstr(err.message, "extensions.novel"));

    worktree tree = tree_around("project");
    ck_assert_str_eq(repository_setting(&tree, &pool, "user.name"), "Test");
    ck_assert_ptr_null(repository_setting(&tree, &pool, "user.signingKey"));
}
END_TEST

START_TEST(reads_settings_through_includes)
{
    sandbox_commit("first");
    sandbox_write("../home/more", "[core]\nexcludesFile = ~/mine\n");
    sandbox_run("git config --global 'includeIf.gitdir:project/.path' more");
    worktree tree = tree_around("project");
    ck_assert_str_eq(repository_setting(&tree, &pool, "core.excludesfile"), "~/mine");
}
END_TEST

START_TEST(refuses_an_index_cut_anywhere_in_its_entries)
{
    sandbox_write("a/b.py", "");
    sandbox_write("a/c.py", "");
    sandbox_run("git init -q && git add -A && git update-index --index-version %d", _i);
    worktree tree = tree_around("project");
    tracked_set tracked;
    ck_assert_int_eq(tracked_load(&tracked, &tree, &(gitconfig){0}, NULL), CG_OK);
    ck_assert_int_eq(tracked_find(&tracked, SLICE("a")), TRACKED_FOLDER);
    ck_assert_int_eq(tracked_find(&tracked, SLICE("a/c.py")), TRACKED_FILE);
    tracked_free(&tracked);

    for (int len = 140; len >= 0; len--) {
        ck_assert(truncate(".git/index", len) == 0);
        ck_assert_int_eq(tracked_load(&tracked, &tree, &(gitconfig){0}, NULL), CG_ECORRUPT);
    }
}
END_TEST

SUITE(repository)
{
    tcase_add_checked_fixture(tests, sandbox_enter, sandbox_leave);
    tcase_add_test(tests, worktrees_share_a_common_folder);
    tcase_add_test(tests, an_empty_or_dangling_git_entry_is_no_repository);
    tcase_add_test(tests, says_why_libgit2_cannot_open);
    tcase_add_test(tests, reads_settings_through_includes);
    tcase_add_loop_test(tests, refuses_an_index_cut_anywhere_in_its_entries, 2, 5);
}
