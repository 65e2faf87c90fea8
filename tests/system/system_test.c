/* What the layers above rely on, and a port must keep. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/sandbox.h"
#include "support/suite.h"
#include "system/ipc.h"
#include "system/process.h"

enum {
    LONG_MS = 600000
};

static event_loop *new_loop(void)
{
    event_loop *loop;
    ck_assert_int_eq(event_loop_new(&loop, NULL), CG_OK);
    return loop;
}

START_TEST(a_wake_up_before_a_wait_is_not_lost)
{
    event_loop *loop = new_loop();
    ck_assert(!event_loop_wait(loop, 0));
    event_loop_wake(loop);
    ck_assert(event_loop_wait(loop, NO_TIMEOUT));
    ck_assert(!event_loop_wait(loop, 1));
    event_loop_free(loop);
}
END_TEST

START_TEST(a_loop_that_lacks_descriptors_keeps_none)
{
    cg_error err;
    event_loop *first, *second;
    ck_assert_int_eq(event_loop_new(&first, &err), CG_OK); /* libuv keeps a pipe for the process. */
    int lowest = dup(STDERR_FILENO);
    close(lowest);
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){lowest + 1, usual.rlim_max});
    cg_status status = event_loop_new(&second, &err);
    setrlimit(RLIMIT_NOFILE, &usual);
    ck_assert_int_eq(status, CG_EIO);
    ck_assert_int_eq(fcntl(lowest, F_GETFD), -1);
    event_loop_free(first);
}
END_TEST

START_TEST(the_end_of_input_is_no_hang_up)
{
    descriptor ends[2];
    strbuf got = {0};
    event_loop *loop = new_loop();
    ck_assert(socket_pair(ends));
    stream *own = stream_open(loop, ends[0], ends[0]);
    ck_assert(socket_send(ends[1], SLICE("last"), LONG_MS));
    socket_end_output(ends[1]);
    do {
        stream_want(own, true, false);
        event_loop_wait(loop, NO_TIMEOUT);
        ck_assert(stream_is_readable(own) && !stream_has_hung_up(own));
    } while (stream_read(own, &got));
    ck_assert_str_eq(strbuf_text(&got), "last");

    descriptor_close(ends[1]);
    stream_want(own, false, false);
    event_loop_wait(loop, NO_TIMEOUT);
    ck_assert(stream_has_hung_up(own));
    stream_close(own);
    descriptor_close(ends[0]);
    event_loop_free(loop);
    strbuf_free(&got);
}
END_TEST

START_TEST(the_start_of_a_file_is_not_read_through_a_link_or_a_pipe)
{
    strbuf text = {0};
    sandbox_run("printf abcdef >file && ln -s file link && mkfifo pipe");
    ck_assert_int_eq(file_read_start(&text, "file", 4, NULL), CG_OK);
    ck_assert_str_eq(strbuf_text(&text), "abcd");
    ck_assert_int_eq(file_read_start(&text, "link", 4, NULL), CG_EINVAL);
    ck_assert_int_eq(file_read_start(&text, "pipe", 4, NULL), CG_EINVAL);
    ck_assert_int_eq(file_read_start(&text, "none", 4, NULL), CG_ENOTFOUND);
    strbuf_free(&text);
}
END_TEST

static const struct {
    char *script;
    uint64_t timeout_ms;
    process_outcome outcome;
    const char *output;
} runs[] = {
    {"cat; env | grep ^CODEGRAPH_LAUNCH; exit 3", LONG_MS, {PROCESS_EXITED, 3}, "input"},
    {"ulimit -c 0; kill -SEGV $$", LONG_MS, {PROCESS_CRASHED, SIGSEGV}, ""},
    {"kill -TERM $$", LONG_MS, {PROCESS_KILLED, SIGTERM}, ""},
    {"exec sleep 600", 1, {PROCESS_TIMED_OUT, SIGKILL}, ""},
};

START_TEST(a_run_tells_how_its_program_ended)
{
    process_outcome outcome;
    strbuf output = {0};
    char *argv[] = {"/bin/sh", "-c", runs[_i].script, NULL};
    ck_assert_int_eq(
        process_run(&outcome, argv, SLICE("input"), &output, runs[_i].timeout_ms, NULL), CG_OK);
    ck_assert_int_eq(outcome.state, runs[_i].outcome.state);
    ck_assert_int_eq(outcome.code, runs[_i].outcome.code);
    ck_assert_str_eq(strbuf_text(&output), runs[_i].output);
    strbuf_free(&output);
}
END_TEST

SUITE(system)
{
    tcase_add_checked_fixture(tests, sandbox_enter, sandbox_leave);
    tcase_add_test(tests, a_wake_up_before_a_wait_is_not_lost);
    tcase_add_test(tests, a_loop_that_lacks_descriptors_keeps_none);
    tcase_add_test(tests, the_end_of_input_is_no_hang_up);
    tcase_add_test(tests, the_start_of_a_file_is_not_read_through_a_link_or_a_pipe);
    tcase_add_loop_test(tests, a_run_tells_how_its_program_ended, 0, COUNT_OF(runs));
}
