/* Open documents, as one client and no other sees them. */
#include <uv.h>

#include "base/utf8.h"
#include "graph/query.h"
#include "system/thread.h"
#include "workspace/harness.h"

#define APP(name) "from lib import helper\ndef " name "():\n    helper()\n"
#define CALL_FROM(name) "app.py:" name ">lib.py:helper\n"

static workspace *base;
static overlay *mine;

static void open_project(void)
{
    harness_enter();
    write_small_project();
    base = open_workspace(".", WORKSPACE_LIVE);
    mine = overlay_new(base);
    files_of(base, mine);
}

static void close_project(void)
{
    overlay_free(mine);
    workspace_release(base);
    harness_leave();
}

START_TEST(an_unsaved_buffer_hides_the_disk_until_closed)
{
    overlay_set_text(mine, "app.py", SLICE(APP("typed")));
    ck_assert_str_eq(calls_of(base, mine), CALL_FROM("typed"));
    ck_assert_str_eq(calls_of(base, NULL), CALL_FROM("main"));
    sandbox_write("app.py", APP("written"));
    ck_assert_str_eq(calls_of(base, mine), CALL_FROM("typed"));
    overlay_close(mine, "app.py");
    ck_assert_str_eq(calls_of(base, mine), CALL_FROM("written"));
}
END_TEST

START_TEST(a_buffer_equal_to_the_disk_yields_to_it)
{
    sandbox_write("app.py", _i ? UTF8_BOM APP("main") : APP("main"));
    overlay_set_text(mine, "app.py", SLICE(APP("main")));
    sandbox_write("app.py", APP("written"));
    ck_assert_str_eq(calls_of(base, mine), CALL_FROM("written"));
    sandbox_run("rm app.py");
    ck_assert_str_eq(files_of(base, mine), "lib.py\n");
}
END_TEST

START_TEST(saving_yields_and_persists)
{
    test_settings.index.debounce_ms = INT32_MAX;
    workspace_configure(base, &test_settings.index);
    overlay_set_text(mine, "app.py", SLICE(APP("typed")));
    sandbox_write("app.py", APP("formatted"));
    overlay_save(mine, "app.py");
    ck_assert_str_eq(calls_of(base, mine), CALL_FROM("formatted"));
    while (!status_of(base)->saved)
        uv_sleep(5);

    workspace *next = open_workspace(".", WORKSPACE_ONE_SHOT);
    ck_assert_str_eq(calls_of(next, NULL), CALL_FROM("formatted"));
    ck_assert_uint_eq(status_of(next)->work.files_parsed, 0);
    workspace_release(next);
}
END_TEST

START_TEST(buffers_follow_the_disk_and_each_other)
{
    overlay_set_text(mine, "app.py", SLICE(APP("typed")));
    overlay_set_text(mine, "lib.py", SLICE("def renamed():\n    pass\n"));
    ck_assert_str_eq(calls_of(base, mine), "");
    overlay_close(mine, "lib.py");
    ck_assert_str_eq(calls_of(base, mine), CALL_FROM("typed"));
    sandbox_run("mkdir lib && mv lib.py lib/__init__.py");
    ck_assert_str_eq(calls_of(base, mine), "app.py:typed>lib/__init__.py:helper\n");
}
END_TEST

START_TEST(new_and_ignored_files_count_while_open)
{
    sandbox_write(".gitignore", "app.py\n");
    overlay_set_text(mine, "app.py", SLICE(APP("main")));
    overlay_set_text(mine, "new.py", SLICE(""));
    overlay_set_text(mine, "notes.txt", SLICE("words"));
    ck_assert_str_eq(files_of(base, mine), "app.py\nlib.py\nnew.py\n");
    ck_assert_str_eq(files_of(base, NULL), "lib.py\n");
    sandbox_write("app.py", APP("written"));
    ck_assert_str_eq(calls_of(base, mine), CALL_FROM("written"));
    overlay_close(mine, "new.py");
    overlay_set_text(mine, "lib.py", SLICE("no\0text"));
    ck_assert_str_eq(files_of(base, mine), "app.py\n");
}
END_TEST

START_TEST(a_keystroke_costs_one_parse_and_one_relink)
{
    overlay_set_text(mine, "app.py", SLICE(APP("typed")));
    files_of(base, mine);
    work_counts before = status_of(base)->work;
    overlay_set_text(mine, "lib.py", SLICE("def helper():\n    pri\n"));
    overlay_set_text(mine, "lib.py", SLICE("def helper():\n    print\n"));
    files_of(base, mine);

    view *seen = open_view(base, mine);
    assert_slice(view_text(seen, graph_file(view_graph(seen), SLICE("lib.py"))),
                 "def helper():\n    print\n");
    view_close(seen);
    work_counts after = status_of(base)->work;
    ck_assert_uint_eq(after.files_parsed - before.files_parsed, 1);
    ck_assert_uint_eq(after.files_relinked - before.files_relinked, 1);
}
END_TEST

static void hold_the_index(void *gate, index_phase phase, uint32_t done, uint32_t total)
{
    (void)done, (void)total;
    if (phase == INDEX_SCANNING)
        uv_sem_wait(gate);
}

START_TEST(during_the_first_index_a_view_is_partial_or_cancellable)
{
    test_settings.index.auto_index = false;
    workspace *slow = open_workspace(".", WORKSPACE_LIVE);
    uv_sem_t gate;
    uv_sem_init(&gate, 0);
    workspace_listener listener = {.progress = hold_the_index, .context = &gate};
    workspace_listen(slow, &listener);
    overlay *buffers = overlay_new(slow);
    overlay_set_text(buffers, "app.py", SLICE(APP("main")));

    view *seen;
    atomic_bool cancelled = true;
    ck_assert_int_eq(view_open(&seen, slow, &(view_options){buffers, &cancelled, false}, NULL),
                     CG_ECANCELLED);
    ck_assert_int_eq(view_open(&seen, slow, &(view_options){buffers, NULL, true}, NULL), CG_OK);
    ck_assert(view_is_partial(seen));
    ck_assert_uint_eq(graph_sources(view_graph(seen)).len, 1);
    view_close(seen);

    uv_sem_post(&gate);
    ck_assert_str_eq(calls_of(slow, buffers), SMALL_PROJECT_CALLS);
    overlay_free(buffers);
    workspace_release(slow);
}
END_TEST

enum {
    CLIENTS = 8,
    ROUNDS = 40,
};

static bool sees(const view *seen, const char *name)
{
    symbol_vec found = {0};
    graph_named(view_graph(seen), slice_of(name), &found);
    bool any = found.len;
    vec_free(&found);
    return any;
}

static void act_as_client(void *faults, uint32_t client, unsigned worker)
{
    (void)worker;
    arena pool = {0};
    overlay *own = overlay_new(base);
    for (unsigned round = 0; round < ROUNDS; round++) {
        const char *typed = arena_format(&pool, "typed_%u_%u", client, round);
        const char *others = arena_format(&pool, "typed_%u_%u", (client + 1) % CLIENTS, round);
        const char *written = arena_format(&pool, "written_%u_%u", client, round);
        overlay_set_text(own, "app.py", slice_of(arena_format(&pool, APP("%s"), typed)));
        sandbox_write(arena_format(&pool, "client%u.py", client),
                      arena_format(&pool, APP("%s"), written));
        view *seen = open_view(base, own);
        *(atomic_uint *)faults += !sees(seen, typed) || !sees(seen, written) || sees(seen, others);
        view_close(seen);
    }
    overlay_free(own);
    arena_free(&pool);
}

START_TEST(clients_at_once_see_only_their_own_buffers)
{
    test_settings.index.debounce_ms = 0;
    workspace_configure(base, &test_settings.index);
    atomic_uint faults = 0;
    parallel_for(CLIENTS, CLIENTS, act_as_client, &faults);
    ck_assert_uint_eq(faults, 0);
}
END_TEST

SUITE(overlay)
{
    tcase_add_checked_fixture(tests, open_project, close_project);
    tcase_add_test(tests, an_unsaved_buffer_hides_the_disk_until_closed);
    tcase_add_loop_test(tests, a_buffer_equal_to_the_disk_yields_to_it, 0, 2);
    tcase_add_test(tests, saving_yields_and_persists);
    tcase_add_test(tests, buffers_follow_the_disk_and_each_other);
    tcase_add_test(tests, new_and_ignored_files_count_while_open);
    tcase_add_test(tests, a_keystroke_costs_one_parse_and_one_relink);
    tcase_add_test(tests, during_the_first_index_a_view_is_partial_or_cancellable);
    tcase_add_test(tests, clients_at_once_see_only_their_own_buffers);
}
