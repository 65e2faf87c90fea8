/* Kills, failing disks, rival processes and long use. */
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "lang/extract.h"
#include "store/gc.h"
#include "store/quarantine.h"
#include "workspace/harness.h"

static pid_t index_in_child(const char *folder)
{
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child)
        return child;
    workspace *base;
    bool failed =
        workspace_open(&base, folder, &test_settings.index, WORKSPACE_ONE_SHOT, NULL) != CG_OK ||
        workspace_index(base, NULL) != CG_OK || !status_of(base)->saved;
    _exit(failed);
}

static int outcome_of(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}

/* Gives the number of files that it took parsing. */
static uint64_t assert_next_start_gives(const char *folder, const char *calls)
{
    workspace *base = open_workspace(folder, WORKSPACE_ONE_SHOT);
    ck_assert(strcmp(calls_of(base, NULL), calls) == 0);
    uint64_t parsed = status_of(base)->work.files_parsed;
    workspace_release(base);
    return parsed;
}

START_TEST(a_kill_at_any_moment_leaves_a_right_graph)
{
    write_chain(40, 20);
    char *cold = cold_calls_of(".");
    uint64_t start = uv_hrtime();
    ck_assert_int_eq(outcome_of(index_in_child(".")), 0);
    uint64_t span_us = (uv_hrtime() - start) / 1000;

    /* Only a kill that finds the process running counts, and a miss shortens the span. */
    unsigned seed = 1;
    for (unsigned round = 0, kills = 0; kills < 50; round++) {
        if (round % 2)
            sandbox_run("rm -r ../store");
        else
            sandbox_run("for f in link[12]*.py; do echo 'n = %u' >>$f; done", round);
        pid_t child = index_in_child(".");
        usleep(rand_r(&seed) % (span_us + 1));
        kill(child, SIGKILL);
        if (WIFSIGNALED(outcome_of(child)))
            kills++;
        else
            span_us -= span_us / 32;
        assert_next_start_gives(".", cold);
    }
    free(cold);
}
END_TEST

START_TEST(processes_share_a_store_while_it_is_collected)
{
    static const char *const folders[] = {".", ".", "../second", "../third"};
    write_chain(40, 20);
    sandbox_commit("first");
    sandbox_run("git worktree add -q ../second && git worktree add -q ../third && "
                "sed -i s/step1/hop1/ ../third/link1*.py");
    pid_t children[COUNT_OF(folders)];
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        children[i] = index_in_child(folders[i]);
    ck_assert_int_eq(outcome_of(children[0]), 0);
    gc_report report;
    ck_assert_int_eq(store_gc(&report, sandbox_path("store"), NULL), CG_OK);
    for (size_t i = 1; i < COUNT_OF(folders); i++) {
        ck_assert_int_eq(outcome_of(children[i]), 0);
        char *cold = cold_calls_of(folders[i]);
        ck_assert_uint_eq(assert_next_start_gives(folders[i], cold), 0);
        free(cold);
    }
}
END_TEST

static void assert_answers_from_memory(workspace *base, const char *cause)
{
    sandbox_write("app.py", "from lib import helper\ndef later():\n    helper()\n");
    ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
    assert_mentions(status_of(base)->store_problem, "answers come from memory");
    assert_mentions(status_of(base)->store_problem, cause);
    ck_assert(!status_of(base)->saved);
    ck_assert_str_eq(calls_of(base, NULL), "app.py:later>lib.py:helper\n");
}

static void assert_recovers(workspace *base)
{
    ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
    ck_assert_pstr_eq(status_of(base)->store_problem, NULL);
    workspace_release(base);
    ck_assert_uint_eq(assert_next_start_gives(".", "app.py:later>lib.py:helper\n"), 0);
}

/* SQLite's own calls, which it lets a program replace. */
static sqlite3_syscall_ptr real_write;
static atomic_long writes_left;

static ssize_t write_until_full(int fd, const void *bytes, size_t size, off_t offset)
{
    if (writes_left-- > 0)
        return ((ssize_t(*)(int, const void *, size_t, off_t))real_write)(fd, bytes, size, offset);
    errno = ENOSPC;
    return -1;
}

START_TEST(the_disk_may_fill_at_any_write)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    const char *call = system->xGetSystemCall(system, "pwrite64") ? "pwrite64" : "pwrite";
    real_write = system->xGetSystemCall(system, call);
    ck_assert_int_eq(system->xSetSystemCall(system, call, (sqlite3_syscall_ptr)write_until_full),
                     0);

    for (long allowed = 0;; allowed += 1 + allowed / 16) {
        sandbox_run("rm -rf ../store");
        write_small_project();
        writes_left = allowed;
        workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
        ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
        bool met_no_fault = writes_left >= 0;
        writes_left = 0;
        assert_answers_from_memory(base, "disk is full");
        writes_left = LONG_MAX;
        assert_recovers(base);
        if (met_no_fault)
            break;
    }
}
END_TEST

START_TEST(a_read_only_store_is_still_read)
{
    write_small_project();
    sandbox_run("mkdir ../store");
    if (_i)
        assert_next_start_gives(".", SMALL_PROJECT_CALLS);
    sandbox_drop_privileges();
    sandbox_run("chmod -R a-w ../store");
    workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
    assert_answers_from_memory(base, _i ? "readonly" : "Permission denied");
    ck_assert_uint_eq(status_of(base)->work.files_parsed, _i ? 1 : 2);
    sandbox_run("chmod -R u+w ../store");
    assert_recovers(base);
}
END_TEST

START_TEST(a_quarantined_file_is_reported_until_it_changes)
{
    write_small_project();
    sandbox_write("bad.py", "poison\n");
    quarantine *earlier = quarantine_open(sandbox_path("store"), INT32_MAX);
    quarantine_try(earlier, facts_key(language_for_path(SLICE("bad.py")), SLICE("poison\n")),
                   (char *[]){"/bin/sh", "-c", "kill -SEGV $$", NULL}, SLICE("poison\n"));
    quarantine_close(earlier);

    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    overlay *buffers = overlay_new(base);
    overlay_set_text(buffers, "copy.py", SLICE("poison\n"));
    ck_assert_str_eq(files_of(base, buffers), "app.py\nlib.py\n");
    ck_assert_uint_eq(status_of(base)->skipped.len, 1);
    assert_mentions(status_of(base)->skipped.items[0].cause, "crashes the parser");
    sandbox_write("bad.py", "mended\n");
    ck_assert_str_eq(files_of(base, buffers), "app.py\nbad.py\nlib.py\n");
    overlay_free(buffers);
    workspace_release(base);
}
END_TEST

static void dawdle(void *context, index_phase phase, uint32_t done, uint32_t total)
{
    (void)context, (void)phase, (void)done, (void)total;
    uv_sleep(5);
}

START_TEST(an_index_past_its_time_limit_is_refused)
{
    write_small_project();
    test_settings.index.timeout_ms = 1;
    workspace *base = open_workspace(".", WORKSPACE_ONE_SHOT);
    workspace_listener listener = {.progress = dawdle};
    workspace_listen(base, &listener);
    cg_error err;
    ck_assert_int_eq(workspace_index(base, &err), CG_ETOOBIG);
    assert_mentions(err.message, "indexTimeoutMs");
    test_settings.index.timeout_ms = 0;
    workspace_configure(base, &test_settings.index);
    ck_assert_str_eq(calls_of(base, NULL), SMALL_PROJECT_CALLS);
    workspace_release(base);
}
END_TEST

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
size_t __sanitizer_get_current_allocated_bytes(void); /* NOLINT(*-reserved-identifier) */
#define heap_bytes __sanitizer_get_current_allocated_bytes
#else
static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
#endif

enum {
    EDITS = 10000,
    EDITS_PER_SAVE = 4,
};

START_TEST(memory_and_store_stay_flat)
{
    write_small_project();
    test_settings.index.auto_sync = false;
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    overlay *buffers = overlay_new(base);

    /* The store grows and is swept by turns, so the peaks of the two halves are compared. */
    uint64_t memory[2] = {0}, disk[2] = {0};
    for (unsigned edit = 0; edit < EDITS; edit++) {
        strbuf text = {0};
        strbuf_puts(&text, "from lib import helper\n");
        for (unsigned i = 0; i < 20; i++)
            strbuf_printf(&text, "def name_%u_%u():\n    helper()\n", i ? 0 : edit, i);
        overlay_set_text(buffers, "app.py", strbuf_slice(&text));
        view_close(open_view(base, buffers));
        if (edit % EDITS_PER_SAVE == 0) {
            sandbox_write("app.py", text.data);
            ck_assert_int_eq(workspace_index(base, NULL), CG_OK);
            bool half = edit >= EDITS / 2;
            disk[half] = MAX(disk[half], status_of(base)->store_bytes);
            memory[half] = MAX(memory[half], heap_bytes());
        }
        strbuf_free(&text);
    }
    ck_assert_uint_le(memory[1], memory[0] + memory[0] / 20);
    ck_assert_uint_le(disk[1], disk[0] + disk[0] / 20);
    ck_assert_str_eq(sandbox_run("cat ../store/index/*-journal"), "");
    overlay_free(buffers);
    workspace_release(base);
}
END_TEST

SUITE(endurance)
{
    tcase_add_checked_fixture(tests, harness_enter, harness_leave);
    tcase_add_test(tests, a_kill_at_any_moment_leaves_a_right_graph);
    tcase_add_test(tests, processes_share_a_store_while_it_is_collected);
    tcase_add_test(tests, the_disk_may_fill_at_any_write);
    tcase_add_loop_test(tests, a_read_only_store_is_still_read, 0, 2);
    tcase_add_test(tests, a_quarantined_file_is_reported_until_it_changes);
    tcase_add_test(tests, an_index_past_its_time_limit_is_refused);
    tcase_add_test(tests, memory_and_store_stay_flat);
}
