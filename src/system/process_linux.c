/* process_linux.c: what libuv cannot do with processes: tie a child's life to its parent's, detach
 * one completely, and end a whole tree. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/map.h"
#include "base/vec.h"
#include "system/clock.h"
#include "system/internal.h"

enum {
    CANNOT_RUN = 127,
    MAX_STAT_BYTES = 4096,

    GRACE_MS = 3000,    /* Between SIGTERM and SIGKILL. */
    GIVE_UP_MS = 30000, /* Another user's process cannot be ended. */
    POLL_MS = 50,
};

/* This process. */

static _Noreturn void become_tied_child(char **argv)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execv(argv[0], argv);
    fprintf(stderr, "cannot run %s: %s\n", argv[0], strerror(errno));
    _exit(CANNOT_RUN);
}

void process_init(char **argv)
{
    const char *launch = getenv(LAUNCH_VARIABLE);
    bool is_tied = launch && strcmp(launch, LAUNCH_TIED) == 0;
    bool is_detached = launch && strcmp(launch, LAUNCH_DETACHED) == 0;
    unsetenv(LAUNCH_VARIABLE);
    if (is_tied)
        become_tied_child(argv);
    if (is_detached && fork() != 0)
        _exit(EXIT_SUCCESS);
    if (is_detached)
        closefrom(STANDARD_ERROR + 1);

    /* A closed standard stream gets a stand-in that cannot be written, or some file would take its
     * number. */
    for (descriptor standard = STANDARD_INPUT; standard <= STANDARD_ERROR; standard++)
        if (fcntl(standard, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);

    /* ps would list a process that was started through process_own_program() as "exe". */
    prctl(PR_SET_NAME, PACKAGE_NAME);
}

const char *process_own_program(void)
{
    return "/proc/self/exe";
}

char *const *process_environment(void)
{
    return environ;
}

void process_forbid_core_dump(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

void process_redirect(descriptor standard, descriptor target)
{
    descriptor nothing = target == NO_DESCRIPTOR ? open("/dev/null", O_RDWR | O_CLOEXEC) : -1;
    dup2(MAX(target, nothing), standard);
    descriptor_close(nothing);
}

/* Signals. */

static volatile sig_atomic_t signal_target; /* A signal handler can reach only what is global. */

static void write_to_target(int signal_number)
{
    (void)signal_number;
    int saved = errno;
    ssize_t written = write(signal_target, "", 1); /* It fails only if no reader is left. */
    (void)written;
    errno = saved;
}

void process_survive_closed_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}

void process_divert_signals(descriptor target, bool is_once)
{
    static const int endings[] = {SIGTERM, SIGINT, SIGHUP};
    struct sigaction wanted = {.sa_handler = target == NO_DESCRIPTOR ? SIG_DFL : write_to_target,
                               .sa_flags = SA_RESTART | (is_once ? SA_RESETHAND : 0)};
    signal_target = target;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction before;
        sigaction(endings[i], NULL, &before);
        if (is_once || before.sa_handler != SIG_IGN)
            sigaction(endings[i], &wanted, NULL);
    }
}

/* Trees. */

/* Appends the id of each child that has not been reaped. */
static void list_children(u32_vec *out)
{
    glob_t paths = {0};
    strbuf stat = {0};
    glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        if (file_read(&stat, paths.gl_pathv[i], MAX_STAT_BYTES, NULL) != CG_OK)
            continue;
        /* The file reads "ID (NAME) STATE PARENT ...", and NAME may hold anything. */
        const char *name_end = strrchr(strbuf_text(&stat), ')');
        if (name_end && strtol(name_end + strlen(") S "), NULL, 10) == getpid())
            vec_push(out, strtol(stat.data, NULL, 10));
    }
    strbuf_free(&stat);
    globfree(&paths);
}

/* Only children are signalled, and the groups that they lead: until this process reaps a child, no
 * other process or group can have its id. As each ends, its own children become ours. */
void process_end_tree(process *self)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    uint64_t start = clock_ms();
    map asked = {0};
    u32_vec children = {0};
    vec_push(&children, self->handle.pid);
    while (children.len && clock_ms() - start < GIVE_UP_MS) {
        bool is_late = clock_ms() - start >= GRACE_MS;
        vec_each(each, &children) {
            pid_t child = *each;
            int ending = is_late ? SIGKILL : map_add(&asked, child) ? SIGTERM : 0;
            kill(getpgid(child) == child ? -child : child, ending);
        }
        uv_sleep(POLL_MS);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        children.len = 0;
        list_children(&children);
    }
    vec_free(&children);
    map_free(&asked);
}
