#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/quarantine.h"
#include "support/sandbox.h"
#include "support/suite.h"

enum {
    SHORT_MS = 200,
    LONG_MS = 600000,
};

static const content_key key = {10, 20}, other = {30, 40};

static void succeed(void *context)
{
    (void)context;
}

static void die(void *context)
{
    (void)context;
    raise(SIGKILL);
}

static void hang(void *context)
{
    (void)context;
    for (;;)
        pause();
}

#define SHELL(script)                 \
    {                                 \
        "/bin/sh", "-c", script, NULL \
    }

static const struct {
    void (*first)(void *);
    char *trial[4];
    unsigned hang_ms;
    content_safety outcome, kept;
} stories[] = {
    {die, SHELL("kill -SEGV $$"), LONG_MS, CONTENT_CRASHES, CONTENT_CRASHES},
    {hang, SHELL("exec sleep 600"), SHORT_MS, CONTENT_HANGS, CONTENT_HANGS},
    {die, SHELL("test $(cat) = text"), LONG_MS, CONTENT_CLEAR, CONTENT_CLEAR},
    {die, SHELL("kill -KILL $$"), LONG_MS, CONTENT_UNDECIDED, CONTENT_SUSPECT},
    {die, SHELL("kill -TERM $$"), LONG_MS, CONTENT_UNDECIDED, CONTENT_SUSPECT},
    {die, {"/no/program"}, LONG_MS, CONTENT_UNDECIDED, CONTENT_SUSPECT},
};

static content_safety safety_at_next_start(content_key asked)
{
    quarantine *next = quarantine_open(sandbox_path("store"), LONG_MS);
    content_safety found = quarantine_check(next, asked);
    quarantine_close(next);
    return found;
}

START_TEST(only_a_crash_or_hang_on_trial_convicts)
{
    pid_t child = fork();
    if (child == 0) {
        quarantine *doomed = quarantine_open(sandbox_path("store"), stories[_i].hang_ms);
        quarantine_guard(doomed, other, succeed, NULL);
        quarantine_guard(doomed, key, stories[_i].first, NULL);
        _exit(EXIT_SUCCESS);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_ne(status, 0);
    ck_assert_int_eq(safety_at_next_start(other), CONTENT_CLEAR);
    ck_assert_int_eq(safety_at_next_start(key), CONTENT_SUSPECT);

    quarantine *judge = quarantine_open(sandbox_path("store"), stories[_i].hang_ms);
    ck_assert_int_eq(quarantine_try(judge, key, stories[_i].trial, SLICE("text")),
                     stories[_i].outcome);
    ck_assert_int_eq(quarantine_check(judge, key), stories[_i].outcome);
    quarantine_close(judge);
    ck_assert_int_eq(safety_at_next_start(key), stories[_i].kept);
}
END_TEST

START_TEST(an_ignored_sigchld_hides_no_crash)
{
    quarantine *judge = quarantine_open(sandbox_path("store"), LONG_MS);
    signal(SIGCHLD, SIG_IGN);
    content_safety outcome =
        quarantine_try(judge, key, (char *[])SHELL("kill -SEGV $$"), SLICE("text"));
    signal(SIGCHLD, SIG_DFL);
    quarantine_close(judge);
    ck_assert_int_eq(outcome, CONTENT_CRASHES);
}
END_TEST

static void ask_meanwhile(void *answer)
{
    *(content_safety *)answer = safety_at_next_start(key);
}

START_TEST(a_parse_in_progress_is_no_suspect)
{
    content_safety meanwhile = CONTENT_UNDECIDED;
    quarantine *busy = quarantine_open(sandbox_path("store"), LONG_MS);
    quarantine_guard(busy, key, ask_meanwhile, &meanwhile);
    quarantine_close(busy);
    ck_assert_int_eq(meanwhile, CONTENT_CLEAR);
    ck_assert_str_eq(sandbox_run("ls ../store/quarantine"), "");
}
END_TEST

SUITE(quarantine)
{
    tcase_add_checked_fixture(tests, sandbox_enter, sandbox_leave);
    tcase_add_loop_test(tests, only_a_crash_or_hang_on_trial_convicts, 0, COUNT_OF(stories));
    tcase_add_test(tests, an_ignored_sigchld_hides_no_crash);
    tcase_add_test(tests, a_parse_in_progress_is_no_suspect);
}
