#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/map.h"
#include "server/clock.h"
#include "system/system.h"

enum {
    CANNOT_RUN = 127,
    GRACE_MS = 3000,    /* Between SIGTERM and SIGKILL. */
    TIMEOUT_MS = 30000, /* Another user's process cannot be ended. */
    POLL_MS = 50,
};

char *process_find(const char *name)
{
    const char *folders = getenv("PATH");
    for (slice rest = slice_of(folders ? folders : ""), folder; slice_next(&rest, ':', &folder);) {
        struct stat info;
        char *path = cg_format("%.*s/%s", SLICE_ARGS(folder), name);
        if (slice_starts_with(folder, "/") && stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
            access(path, X_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

static bool redirect(const char *const *files)
{
    for (int fd = STDERR_FILENO; fd >= STDIN_FILENO; fd--) {
        int mode = fd == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT;
        if (files[fd] && dup2(open(files[fd], mode | O_CLOEXEC, S_IRUSR | S_IWUSR), fd) < 0)
            return false;
    }
    return true;
}

static _Noreturn void become(const process_plan *plan)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    setpgid(0, 0);
    system_end_with_parent();
    alarm(plan->max_seconds);
    if (plan->variable)
        putenv(plan->variable);
    setenv("PWD", plan->folder, true); /* Some programs believe it over getcwd(). */
    if (redirect(plan->files) && chdir(plan->folder) == 0)
        execv(plan->argv[0], plan->argv);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", plan->argv[0], strerror(errno));
    _exit(CANNOT_RUN);
}

cg_status process_start(pid_t *out, const process_plan *plan, cg_error *err)
{
    *out = fork();
    if (*out == 0)
        become(plan);
    if (*out < 0)
        return cg_fail(err, CG_EIO, "cannot fork: %s", strerror(errno));
    setpgid(*out, *out); /* The group then exists, whichever of the two runs first. */
    return CG_OK;
}

/* Only children are signalled, and the groups that they lead: until this process reaps a child, no
 * other process or group can have its id. As each ends, its own children become ours. */
void process_end_all(pid_t leader)
{
    system_adopt_orphans();
    uint64_t start = clock_ms();
    map asked = {0};
    u32_vec children = {0};
    vec_push(&children, leader);
    while (children.len && clock_ms() - start < TIMEOUT_MS) {
        bool is_late = clock_ms() - start >= GRACE_MS;
        vec_each(each, &children) {
            pid_t child = *each;
            int ending = is_late ? SIGKILL : map_get(&asked, child) ? 0 : SIGTERM;
            map_put(&asked, child, true);
            kill(getpgid(child) == child ? -child : child, ending);
        }
        uv_sleep(POLL_MS);
        while (waitpid(-1, NULL, WNOHANG) > 0) {
        }
        children.len = 0;
        system_list_children(&children);
    }
    vec_free(&children);
    map_free(&asked);
}
