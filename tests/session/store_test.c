#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "assist/sessions/sql.h"
#include "store/gc.h"
#include "support/sandbox.h"
#include "support/suite.h"

enum {
    WRITES = 20,
    KEPT = 2 * WRITES,
};

static config settings;
static session_store *store;
static cg_error err;

static void enter(void)
{
    sandbox_enter();
    config_load(&settings, NULL, NULL);
    store = session_store_open(&settings, sandbox_path("project"));
}

static void leave(void)
{
    session_store_close(store);
    config_free(&settings);
    sandbox_leave();
}

static void put(const char *key, const char *json)
{
    ck_assert_msg(record_put(store, "kind", key, slice_of(json), KEPT, &err) == CG_OK, "%s",
                  err.message);
}

static void assert_record(const char *key, const char *expected)
{
    strbuf json = {0};
    ck_assert_int_eq(record_get(&json, store, "kind", key, &err), *expected ? CG_OK : CG_ENOTFOUND);
    ck_assert_str_eq(strbuf_text(&json), expected);
    strbuf_free(&json);
}

START_TEST(trimming_keeps_the_records_written_last)
{
    put("a", "1");
    put("b", "2");
    put("c", "3");
    ck_assert_int_eq(record_put(store, "kind", "a", SLICE("4"), 2, &err), CG_OK);
    assert_record("a", "4");
    assert_record("b", "");
    assert_record("c", "3");
    ck_assert_int_ne(record_put(store, "kind", "d", SLICE("{"), KEPT, &err), CG_OK);
}

START_TEST(a_newer_version_is_refused_untouched)
{
    put("a", "1");
    session_begin(store, SESSION_WRITE);
    sql_do(store, "PRAGMA user_version = 99", "");
    ck_assert_int_eq(session_finish(store, &err), CG_OK);
    const char *before = sandbox_run("cksum '%s'*", session_store_path(store));
    ck_assert_int_eq(record_put(store, "kind", "b", SLICE("2"), KEPT, &err), CG_EREFUSED);
    ck_assert_ptr_nonnull(strstr(err.message, "version 99"));
    ck_assert_str_eq(sandbox_run("cksum '%s'*", session_store_path(store)), before);
}

/* Where the damage starts: in the header, and in the tables. */
static const int damaged_from[] = {0, 4096};

START_TEST(a_damaged_file_is_set_aside)
{
    put("a", "1");
    const char *path = session_store_path(store);
    sandbox_run(
        "yes | head -c 16384 | dd of='%s' oflag=seek_bytes seek=%d conv=notrunc status=none", path,
        damaged_from[_i]);
    const char *before = sandbox_run("cksum <'%s'", path);
    ck_assert_int_eq(record_put(store, "kind", "b", SLICE("2"), KEPT, &err), CG_ECORRUPT);

    text_vec aside = session_store_damaged_files(store);
    ck_assert_uint_eq(aside.len, 1);
    ck_assert_ptr_nonnull(strstr(err.message, aside.items[0]));
    ck_assert_str_eq(sandbox_run("cksum <'%s'", aside.items[0]), before);
    put("b", "2");
    assert_record("b", "2");
}

START_TEST(a_wrong_statement_is_not_taken_for_damage)
{
    put("a", "1");
    session_begin(store, SESSION_WRITE);
    sql_do(store, "DELETE FROM records", "");
    sql_do(store, "SELECT * FROM nowhere", "");
    ck_assert_int_ne(session_finish(store, &err), CG_OK);
    assert_record("a", "1");
}

START_TEST(two_processes_write_at_once)
{
    pid_t child = fork();
    for (int i = 0; i < WRITES; i++)
        put(arena_format(&store->pool, "%d-%d", child, i), "0");
    if (!child)
        _exit(0);
    waitpid(child, NULL, 0);
    session_begin(store, SESSION_READ);
    ck_assert_int_eq(sql_do(store, "SELECT count(*) FROM records", ""), 2 * WRITES);
    ck_assert_int_eq(sql_do(store, "SELECT count(*) FROM about", ""), 1);
}

START_TEST(a_killed_writer_changes_nothing)
{
    put("a", "1");
    pid_t child = fork();
    if (!child) {
        session_begin(store, SESSION_WRITE);
        sql_do(store, "UPDATE records SET json = '2'", "");
        sqlite3_db_cacheflush(store->db.handle); /* The file is now half written. */
        raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    sandbox_run("test -s '%s-journal'", session_store_path(store));
    assert_record("a", "1");
}

START_TEST(collecting_garbage_keeps_the_store)
{
    put("a", "1");
    char *cache = config_cache_folder(&settings.index);
    gc_report report;
    ck_assert_int_eq(store_gc(&report, cache, &err), CG_OK);
    free(cache);
    assert_record("a", "1");
}

SUITE(session_store)
{
    tcase_add_checked_fixture(tests, enter, leave);
    tcase_add_test(tests, trimming_keeps_the_records_written_last);
    tcase_add_test(tests, a_newer_version_is_refused_untouched);
    tcase_add_loop_test(tests, a_damaged_file_is_set_aside, 0, COUNT_OF(damaged_from));
    tcase_add_test(tests, a_wrong_statement_is_not_taken_for_damage);
    tcase_add_test(tests, two_processes_write_at_once);
    tcase_add_test(tests, a_killed_writer_changes_nothing);
    tcase_add_test(tests, collecting_garbage_keeps_the_store);
}
