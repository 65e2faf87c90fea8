/* A view reflects whatever was written before it was opened. */
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <uv.h>

#include "system/watcher.h"
#include "workspace/changes.h"
#include "workspace/harness.h"

enum {
    BY_WATCHER,
    BY_RESCAN,
    WAY_COUNT,
};

START_TEST(never_answers_stale)
{
    if (_i == BY_RESCAN)
        test_settings.index.max_watched_folders = 0;
    test_settings.index.debounce_ms = 0; /* So that the background thread races with each view. */
    write_small_project();
    workspace *base = open_workspace(".", WORKSPACE_LIVE);

    /* Every version has the same size, and many share a tick of the clock. */
    for (int round = 0; round < 500; round++) {
        char text[100], expected[100];
        snprintf(text, sizeof text, "from lib import helper\ndef f%03d():\n    helper()\n", round);
        snprintf(expected, sizeof expected, "app.py:f%03d>lib.py:helper\n", round);
        sandbox_write(round % 3 ? "app.py" : "app.tmp", text);
        ck_assert(round % 3 || rename("app.tmp", "app.py") == 0);
        ck_assert_str_eq(calls_of(base, NULL), expected);
    }
    const workspace_status *status = status_of(base);
    if (_i == BY_RESCAN)
        assert_mentions(status->watch_problem, "maxWatchedFolders");
    else
        ck_assert_uint_eq(status->work.scans, 1);
    workspace_release(base);
}
END_TEST

static const uint32_t shared_types[] = {NFS_SUPER_MAGIC, V9FS_MAGIC, 0xFE534D42 /* SMB */,
                                        0x65735546 /* FUSE and virtiofs */};
static _Atomic uint32_t mounted_type;

/* Mounting needs privileges, so this takes the C library's place, and gives a folder named
 * "mounted" that type. */
int statfs(const char *file, struct statfs *buf)
{
    int fd = open(file, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return -1;
    int result = fstatfs(fd, buf);
    close(fd);
    if (mounted_type && slice_ends_with(slice_of(file), "/mounted"))
        buf->f_type = mounted_type;
    return result;
}

#define CALLER(name) "from lib import helper\ndef " name "():\n    helper()\n"

START_TEST(rescans_a_shared_file_system)
{
    mounted_type = shared_types[_i];
    sandbox_write("lib.py", "def helper(): pass\n");
    sandbox_write("mounted/app.py", CALLER("old"));
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_str_eq(calls_of(base, NULL), "mounted/app.py:old>lib.py:helper\n");
    assert_mentions(status_of(base)->watch_problem, "mounted is on a network");

    /* No folder hears of this write, as of one from another machine. */
    sandbox_run(
        "ln mounted/app.py ../far && sed s/old/new/ ../far >../text && cat ../text >../far");
    ck_assert_str_eq(calls_of(base, NULL), "mounted/app.py:new>lib.py:helper\n");
    workspace_release(base);
    mounted_type = 0;
}
END_TEST

static void write_through(const char *link, const char *text)
{
    sandbox_write("../text", text);
    sandbox_run("cat ../text >%s", link);
}

START_TEST(hears_of_writes_through_other_hard_links)
{
    write_small_project();
    sandbox_write(".gitignore", "");
    sandbox_run("git init -q && ln app.py ../far && ln .gitignore ../rules");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_str_eq(calls_of(base, NULL), SMALL_PROJECT_CALLS);
    ck_assert_str_eq(calls_of(base, NULL), SMALL_PROJECT_CALLS);
    ck_assert_uint_eq(status_of(base)->work.scans, 1);
    ck_assert_uint_eq(status_of(base)->watched_folders, 1);

    write_through("../far", CALLER("far"));
    ck_assert_str_eq(calls_of(base, NULL), "app.py:far>lib.py:helper\n");
    write_through("../rules", "app.py\n");
    ck_assert_str_eq(calls_of(base, NULL), "");
    ck_assert_ptr_null(status_of(base)->watch_problem);
    workspace_release(base);
}
END_TEST

START_TEST(a_new_hard_link_changes_with_its_twin)
{
    write_small_project();
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    calls_of(base, NULL);
    sandbox_run("ln app.py twin.py");
    write_through("twin.py", CALLER("one"));
    ck_assert_str_eq(calls_of(base, NULL), "app.py:one>lib.py:helper\ntwin.py:one>lib.py:helper\n");
    write_through("app.py", CALLER("two"));
    ck_assert_str_eq(calls_of(base, NULL), "app.py:two>lib.py:helper\ntwin.py:two>lib.py:helper\n");
    workspace_release(base);
}
END_TEST

START_TEST(an_edit_costs_one_file)
{
    write_chain(30, 2);
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    files_of(base, NULL);
    work_counts before = status_of(base)->work;
    sandbox_run("sed -i 's/x + 7/x * 7/' link7.py && touch link8.py notes.txt");
    files_of(base, NULL);
    work_counts after = status_of(base)->work;
    ck_assert_uint_eq(after.files_parsed - before.files_parsed, 1);
    ck_assert_uint_eq(after.files_relinked - before.files_relinked, 1);
    ck_assert_uint_eq(after.scans, before.scans);
    workspace_release(base);
}
END_TEST

START_TEST(follows_checkouts_and_rebases)
{
    static const char *const steps[] = {
        "git checkout -q side", "git rebase -q main",         "git checkout -q main",
        "git merge -q side",    "git reset -q --hard HEAD~2",
    };
    test_settings.index.max_watched_folders = _i == BY_RESCAN ? 1 : 100;
    write_chain(12, 2);
    sandbox_commit("first");
    sandbox_run("git checkout -q -b side && mkdir link3 && git mv link3.py link3/__init__.py");
    sandbox_commit("move");
    sandbox_run("git checkout -q main && git rm -q link5.py");
    sandbox_commit("remove");

    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    files_of(base, NULL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        sandbox_run("%s", steps[i]);
        char *cold = cold_calls_of(".");
        ck_assert_str_eq(calls_of(base, NULL), cold);
        free(cold);
    }
    workspace_release(base);
}
END_TEST

START_TEST(follows_a_manifest)
{
    sandbox_write("one/lib.ts", "export function f() {}\n");
    sandbox_write("two/lib.ts", "export function f() {}\n");
    sandbox_write("app.ts", "import { f } from 'lib';\nfunction main() { f(); }\n");
    sandbox_write("tsconfig.json", "{\"compilerOptions\": {\"baseUrl\": \"one\"}}");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_str_eq(calls_of(base, NULL), "app.ts:main>one/lib.ts:f\n");
    sandbox_write("tsconfig.json", "{\"compilerOptions\": {\"baseUrl\": \"two\"}}");
    ck_assert_str_eq(calls_of(base, NULL), "app.ts:main>two/lib.ts:f\n");
    workspace_release(base);
}
END_TEST

START_TEST(follows_a_base_of_any_name)
{
    sandbox_write("one/lib.ts", "export function f() {}\n");
    sandbox_write("app.ts", "import { f } from 'lib';\nfunction main() { f(); }\n");
    sandbox_write("tsconfig.json", "{\"extends\": \"./shared.json\"}");
    sandbox_write("shared.json", "{}");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_str_eq(calls_of(base, NULL), "");
    sandbox_write("shared.json", "{\"compilerOptions\": {\"baseUrl\": \"one\"}}");
    ck_assert_str_eq(calls_of(base, NULL), "app.ts:main>one/lib.ts:f\n");
    sandbox_write("shared.json", "{}");
    ck_assert_str_eq(calls_of(base, NULL), "");
    workspace_release(base);
}
END_TEST

START_TEST(follows_the_default_build)
{
#define ITEMS "use one::f; #[cfg(unix)] use two::f; mod one; mod two; mod app;\n"
    sandbox_write("src/lib.rs", "#[cfg(feature = \"a\")] " ITEMS);
    sandbox_write("src/one.rs", "pub fn f() {}\n");
    sandbox_write("src/two.rs", "pub fn f() {}\n");
    sandbox_write("src/app.rs", "fn run() { crate::f(); }\n");
    sandbox_write("Cargo.toml", "[features]\ndefault = [\"b\"]\nb = []\n");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_str_eq(calls_of(base, NULL), "src/app.rs:run>src/two.rs:f\n");
    sandbox_write("Cargo.toml", "[features]\ndefault = [\"b\"]\nb = [\"a\"]\n");
    ck_assert_str_eq(calls_of(base, NULL), "src/app.rs:run>src/one.rs:f\n");
    sandbox_write("src/lib.rs", "#[cfg(windows)] " ITEMS);
    ck_assert_str_eq(calls_of(base, NULL), "src/app.rs:run>src/two.rs:f\n");
    workspace_release(base);
#undef ITEMS
}
END_TEST

static void collect(void *changes, slice path, bool is_folder)
{
    if (change_affects_graph(path, is_folder))
        change_set_add(changes, path, is_folder);
}

START_TEST(an_overflow_means_everything)
{
    watcher *ears = watcher_new();
    watcher_set_limit(ears, 1);
    watcher_add(ears, ".", "");
    int files[] = {creat("a.log", S_IRWXU), creat("b.log", S_IRWXU)};
    change_set changes = {0};
    watcher_drain(ears, collect, &changes);
    ck_assert(change_set_is_empty(&changes));

    /* Alternating keeps the kernel from merging the events. */
    long capacity = strtol(sandbox_run("cat /proc/sys/fs/inotify/max_queued_events"), NULL, 10);
    long written = 0;
    while (written <= capacity && write(files[written % 2], "", 1) == 1)
        written++;
    watcher_drain(ears, collect, &changes);
    ck_assert(changes.everything);
    watcher_free(ears);
}
END_TEST

typedef struct {
    strbuf phases;
    uv_sem_t changed, reconfigured;
} hearing;

static void hear_progress(void *context, index_phase phase, uint32_t done, uint32_t total)
{
    strbuf *phases = &((hearing *)context)->phases;
    char letter = done <= total ? "SPLD"[phase] : '?';
    if (!phases->len || phases->data[phases->len - 1] != letter)
        strbuf_putc(phases, letter);
}

static void hear_change(void *context)
{
    uv_sem_post(&((hearing *)context)->changed);
}

static void hear_reconfigure(void *context)
{
    uv_sem_post(&((hearing *)context)->reconfigured);
}

START_TEST(refreshes_saves_and_tells_unasked)
{
    test_settings.index.auto_index = false;
    test_settings.index.debounce_ms = 5;
    write_small_project();
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    hearing heard = {0};
    uv_sem_init(&heard.changed, 0);
    uv_sem_init(&heard.reconfigured, 0);
    workspace_listener listener = {hear_progress, hear_change, &heard, hear_reconfigure};
    workspace_listen(base, &listener);
    ck_assert_int_eq(status_of(base)->freshness, FRESHNESS_UNINDEXED);

    files_of(base, NULL);
    uv_sem_wait(&heard.changed);
    sandbox_write("new.py", "");
    uv_sem_wait(&heard.changed);
    ck_assert_uint_eq(status_of(base)->files, 3);
    while (!status_of(base)->saved)
        uv_sleep(5);
    sandbox_write(CONFIG_PROJECT_FILE, "{}");
    uv_sem_wait(&heard.reconfigured);

    workspace_unlisten(base, &listener);
    ck_assert_str_eq(heard.phases.data, "SPLD");
    strbuf_free(&heard.phases);
    workspace_release(base);
}
END_TEST

START_TEST(without_auto_sync_it_is_behind_until_asked)
{
    test_settings.index.auto_sync = false;
    test_settings.index.debounce_ms = 0;
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    ck_assert_str_eq(files_of(base, NULL), "");
    write_small_project();
    ck_assert_int_eq(status_of(base)->freshness, FRESHNESS_BEHIND);
    ck_assert_str_eq(calls_of(base, NULL), SMALL_PROJECT_CALLS);
    ck_assert_int_eq(status_of(base)->freshness, FRESHNESS_CURRENT);
    workspace_release(base);
}
END_TEST

static const char *const replacements[] = {
    "rm -rf ../second",
    "rm -rf ../second && git worktree prune && git worktree add -q --detach ../second",
    "rm ../second/.git && git init -q ../second",
};

START_TEST(refuses_a_missing_or_replaced_worktree)
{
    write_small_project();
    sandbox_commit("first");
    sandbox_run("git worktree add -q ../second");
    workspace *base = open_workspace("../second", WORKSPACE_LIVE);
    ck_assert_str_eq(calls_of(base, NULL), SMALL_PROJECT_CALLS);
    sandbox_run("%s", replacements[_i]);
    view *seen;
    cg_error err;
    ck_assert_int_eq(view_open(&seen, base, NULL, &err), CG_ENOTFOUND);
    assert_mentions(err.message, "removed or replaced");
    ck_assert(workspace_is_gone(base));
    workspace_release(base);
}
END_TEST

START_TEST(a_view_gives_only_the_text_that_it_linked)
{
    write_small_project();
    sandbox_write("empty.py", "");
    workspace *base = open_workspace(".", WORKSPACE_LIVE);
    view *seen = open_view(base, NULL);
    const graph *linked = view_graph(seen);
    assert_slice(view_text(seen, graph_file(linked, SLICE("lib.py"))), "def helper():\n    pass\n");
    ck_assert_ptr_nonnull(view_text(seen, graph_file(linked, SLICE("empty.py"))).ptr);
    sandbox_write("lib.py", "");
    sandbox_write("app.py", "");
    assert_slice(view_text(seen, graph_file(linked, SLICE("lib.py"))), "def helper():\n    pass\n");
    ck_assert(!view_is_outdated(seen));
    ck_assert_ptr_null(view_text(seen, graph_file(linked, SLICE("app.py"))).ptr);
    ck_assert(view_is_outdated(seen));
    view_close(seen);
    workspace_release(base);
}
END_TEST

SUITE(freshness)
{
    tcase_add_checked_fixture(tests, harness_enter, harness_leave);
    tcase_add_loop_test(tests, never_answers_stale, 0, WAY_COUNT);
    tcase_add_loop_test(tests, rescans_a_shared_file_system, 0, COUNT_OF(shared_types));
    tcase_add_test(tests, hears_of_writes_through_other_hard_links);
    tcase_add_test(tests, a_new_hard_link_changes_with_its_twin);
    tcase_add_test(tests, an_edit_costs_one_file);
    tcase_add_loop_test(tests, follows_checkouts_and_rebases, 0, WAY_COUNT);
    tcase_add_test(tests, follows_a_manifest);
    tcase_add_test(tests, follows_a_base_of_any_name);
    tcase_add_test(tests, follows_the_default_build);
    tcase_add_test(tests, an_overflow_means_everything);
    tcase_add_test(tests, refreshes_saves_and_tells_unasked);
    tcase_add_test(tests, without_auto_sync_it_is_behind_until_asked);
    tcase_add_loop_test(tests, refuses_a_missing_or_replaced_worktree, 0, COUNT_OF(replacements));
    tcase_add_test(tests, a_view_gives_only_the_text_that_it_linked);
}
