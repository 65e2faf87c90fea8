/* Each system call of each kind of work on the session store fails in turn. */
#include <unistd.h>
#include <uv.h>

#include "assist/sessions/context.h"
#include "assist/sessions/export.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/pending_edits.h"
#include "assist/sessions/sql.h"
#include "assist/sessions/texts.h"
#include "support/faults.h"
#include "support/sandbox.h"
#include "support/suite.h"

static config settings;
static session_store *store;
static const char *session;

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

/* The work. Each is the steps of one transaction. */

static void open_session(void)
{
    context_create(store, "host", "A title");
}

static void commit_notes(void)
{
    bool is_new;
    memory_commit(store, session, "Prices are in cents", &is_new);
}

static void hand_off(void)
{
    context_offer(store, session, "colleague");
}

static void note_edit(void)
{
    pending_edits_add(store, "host", "lib.py");
}

static void replace_source(void)
{
    texts_put(store, (resource){FOLDER_SOURCES, "log"}, SLICE("the build failed"));
}

static bool count_passage(void *count, passage found)
{
    (void)found;
    return ++*(int *)count;
}

/* It first indexes what awaits that. A failure must not pass for there being no match. */
static void search(void)
{
    int found = 0;
    texts_search(store, "totals", NULL, count_passage, &found);
    ck_assert(found == 1 || session_failed(store));
}

static void import_session(void)
{
    session_import(store, "{\"format\": \"codegraph-ls-session\", \"version\": 1, \"session\":"
                          " {\"id\": \"s\", \"title\": \"\", \"state\": \"active\","
                          " \"createdAt\": \"\", \"updatedAt\": \"\"}}");
}

static const struct {
    void (*steps)(void);
    bool makes_the_file;
} works[] = {
    {open_session, true}, {open_session, false},   {commit_notes, false}, {hand_off, false},
    {note_edit, false},   {replace_source, false}, {search, false},       {import_session, false},
};

static cg_status transact(void (*steps)(void), cg_error *err)
{
    session_begin(store, SESSION_WRITE);
    steps();
    return session_finish(store, err);
}

static void succeed(void (*steps)(void))
{
    cg_error err;
    ck_assert_msg(transact(steps, &err) == CG_OK, "%s", err.message);
}

static void populate(void)
{
    bool is_new;
    session = context_create(store, "earlier", "Earlier work");
    memory_commit(store, session, "Totals are rounded", &is_new);
    texts_put(store, (resource){FOLDER_SOURCES, "log"}, SLICE("the build passed"));
}

/* All but the times and the random ids. */
static const char *content(void)
{
    session_begin(store, SESSION_READ);
    const char *all = sql_first_string(
        store, sql_query(store,
                         "SELECT json_array((SELECT * FROM pragma_integrity_check),"
                         " (SELECT count(*) FROM about), (SELECT count(*) FROM unindexed),"
                         " (SELECT group_concat(title || state) FROM sessions),"
                         " (SELECT group_concat(user || access) FROM shares),"
                         " (SELECT group_concat(action) FROM events),"
                         " (SELECT group_concat(notes) FROM memories),"
                         " (SELECT group_concat(path) FROM pending_impact),"
                         " (SELECT group_concat(body) FROM texts),"
                         " (SELECT group_concat(body) FROM passages))",
                         ""));
    cg_error err;
    ck_assert_msg(session_finish(store, &err) == CG_OK, "%s", err.message);
    return all;
}

static void copy_file(const char *from, const char *to)
{
    uv_fs_t request;
    ck_assert_int_eq(uv_fs_copyfile(NULL, &request, from, to, 0, NULL), 0);
    uv_fs_req_cleanup(&request);
}

START_TEST(a_failure_is_reported_and_loses_nothing)
{
    void (*steps)(void) = works[_i / FAULT_EXTENT_COUNT].steps;
    bool makes_the_file = works[_i / FAULT_EXTENT_COUNT].makes_the_file;
    const char *path = session_store_path(store), *original = sandbox_path("original");
    if (!makes_the_file)
        succeed(populate);
    const char *before = content();
    copy_file(path, original);
    succeed(steps);
    const char *after = content();
    ck_assert_str_ne(before, after);

    long failures = 0;
    const char *call = "";
    for (long allowed = 0; call; allowed++) {
        if (makes_the_file)
            unlink(path);
        else
            copy_file(original, path);
        cg_error err = {0};
        faults_start(allowed, _i % FAULT_EXTENT_COUNT);
        cg_status status = transact(steps, &err);
        call = faults_stop();

        /* The last calls of a commit come after the point from which it stands. */
        const char *now = content();
        ck_assert_msg(strcmp(now, after) == 0 || (status != CG_OK && strcmp(now, before) == 0),
                      "call %ld, %s, left %s: %s", allowed, call, now, err.message);
        if (status == CG_OK)
            continue;
        failures++;
        assert_reports_fault(err.message);
        ck_assert_int_eq(status, CG_EIO);
    }
    ck_assert_int_gt(failures, 0);
}

/* Each run fails one call later than the last, and so names the next call that a commit makes. */
START_TEST(a_commit_syncs_the_deletion_of_its_journal)
{
    succeed(populate);
    bool is_deleted = false, is_synced = false;
    const char *call = "";
    for (long allowed = 0; call; allowed++) {
        succeed(note_edit);
        faults_start(allowed, FAULT_PASSING);
        transact(open_session, NULL);
        call = faults_stop();
        is_synced |= is_deleted && call && strcmp(call, "fdatasync") == 0;
        is_deleted |= call && strcmp(call, "unlink") == 0;
    }
    ck_assert(is_synced);
}

SUITE(session_faults)
{
    tcase_add_checked_fixture(tests, enter, leave);
    tcase_add_test(tests, a_commit_syncs_the_deletion_of_its_journal);
    tcase_add_loop_test(tests, a_failure_is_reported_and_loses_nothing, 0,
                        COUNT_OF(works) * FAULT_EXTENT_COUNT);
}
