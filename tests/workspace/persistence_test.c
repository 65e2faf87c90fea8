/* What a later start gets from the store, and what happens when the store fails. */
#include <sqlite3.h>
#include <unistd.h>

#include "store/gc.h"
#include "workspace/harness.h"

enum {
    CHAIN = 20
};

/* Opens the folder anew, checks that it gives the graph of a cold index, and closes it. */
static work_counts start_and_check(const char *folder)
{
    char *cold = cold_calls_of(folder);
    workspace *base = open_workspace(folder, WORKSPACE_ONE_SHOT);
    ck_assert_str_eq(calls_of(base, NULL), cold);
    ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
    ck_assert_pstr_eq(status_of(base)->store_problem, NULL);
    ck_assert(status_of(base)->saved);
    work_counts work = status_of(base)->work;
    workspace_release(base);
    free(cold);
    return work;
}

static void index_a_repository(void)
{
    harness_enter();
    write_chain(CHAIN, 3);
    sandbox_commit("first");
    ck_assert_uint_eq(start_and_check(".").files_parsed, CHAIN);
}

START_TEST(a_second_start_parses_only_what_changed)
{
    work_counts work = start_and_check(".");
    ck_assert_uint_eq(work.files_parsed + work.files_relinked, 0);
    ck_assert_uint_eq(work.files_restored, CHAIN);

    sandbox_run("touch -r link1.py ../time && sed s/step1/stop1/ link1.py >../new && "
                "cat ../new >link1.py && touch -r ../time link1.py && rm link9.py && "
                "mv link5.py link9.py && touch link2.py");
    ck_assert_uint_eq(start_and_check(".").files_parsed, 1);
}
END_TEST

START_TEST(an_unchanged_index_reads_and_loads_nothing)
{
    /* A file that has just been written is read until its stamp can be trusted. */
    while (start_and_check(".").files_read)
        continue;
    workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
    ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
    const workspace_status *status = status_of(base);
    ck_assert_uint_eq(status->files, CHAIN);
    ck_assert_uint_eq(status->work.files_restored + status->work.snapshots_saved, 0);
    workspace_release(base);
}
END_TEST

START_TEST(a_new_worktree_parses_and_links_nothing)
{
    sandbox_run("git worktree add -q ../second");
    workspace *second = open_workspace("../second", WORKSPACE_ONE_SHOT);
    ck_assert_int_eq(workspace_index(second, NULL), CG_OK);
    work_counts work = status_of(second)->work;
    ck_assert_uint_eq(work.files_parsed + work.files_relinked, 0);
    ck_assert_uint_eq(work.snapshots_saved, 1);
    workspace_release(second);

    sandbox_run("sed -i s/step/hop/ ../second/link3.py");
    ck_assert_uint_eq(start_and_check("../second").files_parsed, 1);
    ck_assert_uint_eq(start_and_check(".").files_relinked, 0);
}
END_TEST

START_TEST(switching_back_to_a_branch_parses_nothing)
{
    sandbox_run("git checkout -q -b side && sed -i s/step/hop/ link%s.py", _i ? "3" : "1*");
    sandbox_commit("rename");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
    uint64_t parsed = status_of(base)->work.files_parsed;

    /* A view must not come upon a file that is half written. */
    test_settings.index.auto_sync = false;
    workspace_configure(base, &test_settings.index);
    sandbox_run("git checkout -q main");
    files_of(base, NULL);
    ck_assert_uint_eq(status_of(base)->work.files_parsed, parsed);
    workspace_release(base);
}
END_TEST

START_TEST(text_from_elsewhere_is_parsed_once)
{
    for (unsigned start = 0; start < 2; start++) {
        workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
        source *old;
        ck_assert_int_eq(workspace_source(&old, base, "a.txt", SLICE(""), 100, NULL), CG_ENOTFOUND);
        ck_assert_int_eq(workspace_source(&old, base, "a.py", SLICE("x = 1\n"), 100, NULL), CG_OK);
        assert_slice(source_text(old), "x = 1\n");
        ck_assert_uint_eq(status_of(base)->work.files_parsed, !start);
        source_release(old);
        workspace_release(base);
    }
}
END_TEST

#define INDEX_FILE "\"$(echo ../store/index/*.db)\""

static void run_sql(const char *sql)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(sandbox_run("printf %%s " INDEX_FILE), &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static const struct {
    const char *command, *sql;
} damages[] = {
    {.command = "seq 9999 >" INDEX_FILE},
    {.command = "truncate -s 30000 " INDEX_FILE},
    {.command = "seq 99999 | dd status=none conv=notrunc bs=4096 seek=2 count=9 of=" INDEX_FILE},
    {.command = "mv " INDEX_FILE " ../store/index/0-older.db"},
    {.command = "rm -r ../store"},
    {.sql = "DROP TABLE blobs"},
    {.sql = "DELETE FROM blobs"},
    {.sql = "DELETE FROM blobs WHERE rowid < 30"},
    {.sql = "UPDATE blobs SET data = zeroblob(length(data)) WHERE rowid < 30"},
    {.sql = "UPDATE snapshots SET record = substr(record, 1, 100)"},
};

static void do_damage(size_t index)
{
    if (damages[index].sql)
        run_sql(damages[index].sql);
    else
        sandbox_run("%s", damages[index].command);
}

START_TEST(a_damaged_index_is_rebuilt)
{
    do_damage(_i);
    ck_assert_uint_gt(start_and_check(".").files_relinked, 0);
    work_counts work = start_and_check(".");
    ck_assert_uint_eq(work.files_parsed + work.files_relinked, 0);
}
END_TEST

START_TEST(damage_under_a_running_workspace_is_mended)
{
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
    files_of(base, NULL);
    do_damage(_i);
    sandbox_run("sed -i s/step1/stop1/ link1.py");
    char *cold = cold_calls_of(".");
    ck_assert_str_eq(calls_of(base, NULL), cold);
    free(cold);
    workspace_release(base);
    start_and_check(".");
}
END_TEST

START_TEST(gc_drops_what_vanished_worktrees_held)
{
    sandbox_run("git worktree add -q ../second && sed -i s/step/hop/ ../second/*.py && "
                "mkdir ../plain && touch ../plain/a.py ../store/index/0-older.db ../store/mine.db");
    start_and_check("../second");
    start_and_check("../plain");
    gc_report report;
    ck_assert_int_eq(store_gc(&report, sandbox_path("store"), NULL), CG_OK);
    ck_assert_uint_eq(report.databases_removed, 1);
    ck_assert_uint_eq(report.snapshots_removed, 0);
    ck_assert_uint_eq(start_and_check("../second").files_parsed, 0);

    sandbox_run("git worktree remove --force ../second && rm -r ../plain");
    ck_assert_int_eq(store_gc(&report, sandbox_path("store"), NULL), CG_OK);
    ck_assert_uint_eq(report.databases_removed, 1);
    ck_assert_uint_eq(report.snapshots_removed, 2);
    ck_assert_uint_ge(report.blobs_removed, CHAIN);
    ck_assert_uint_lt(report.bytes_after, report.bytes_before);
    ck_assert_uint_eq(start_and_check(".").files_relinked, 0);
    ck_assert(access("../store/mine.db", F_OK) == 0);
}
END_TEST

START_TEST(auto_gc_does_so_unasked)
{
    test_settings.index.auto_gc = _i;
    sandbox_run("git worktree add -q ../second");
    start_and_check("../second");
    sandbox_run("git worktree remove ../second && rm link1.py && cd ../store/index && "
                "touch 0-recent.db && touch -d '2 days ago' 0-older.db gc.stamp");
    start_and_check(".");
    ck_assert_int_eq(access("../store/index/0-older.db", F_OK) != 0, test_settings.index.auto_gc);
    ck_assert(access("../store/index/0-recent.db", F_OK) == 0);

    gc_report report;
    ck_assert_int_eq(store_gc(&report, sandbox_path("store"), NULL), CG_OK);
    ck_assert_uint_eq(report.snapshots_removed, !test_settings.index.auto_gc);
}
END_TEST

/* Enough files for several rounds of linking. */
START_TEST(an_index_that_keeps_nothing_in_memory_gives_the_same_graph)
{
    write_chain(600, 2);
    char *roomy = cold_calls_of(".");
    test_settings.index.memory_mb = 0;
    workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
    ck_assert_str_eq(calls_of(base, NULL), roomy);
    ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
    ck_assert(status_of(base)->saved);
    ck_assert_uint_eq(status_of(base)->work.files_parsed, 600);
    workspace_release(base);
    free(roomy);
}
END_TEST

SUITE(persistence)
{
    tcase_add_checked_fixture(tests, index_a_repository, harness_leave);
    tcase_add_test(tests, a_second_start_parses_only_what_changed);
    tcase_add_test(tests, an_unchanged_index_reads_and_loads_nothing);
    tcase_add_test(tests, a_new_worktree_parses_and_links_nothing);
    tcase_add_loop_test(tests, switching_back_to_a_branch_parses_nothing, 0, 2);
    tcase_add_test(tests, an_index_that_keeps_nothing_in_memory_gives_the_same_graph);
    tcase_add_test(tests, text_from_elsewhere_is_parsed_once);
    tcase_add_loop_test(tests, a_damaged_index_is_rebuilt, 0, COUNT_OF(damages));
    tcase_add_loop_test(tests, damage_under_a_running_workspace_is_mended, 0, COUNT_OF(damages));
    tcase_add_test(tests, gc_drops_what_vanished_worktrees_held);
    tcase_add_loop_test(tests, auto_gc_does_so_unasked, 0, 2);
}
