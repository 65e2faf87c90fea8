#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/file.h"
#include "system/system.h"

#define DESCRIPTOR_PATH "/proc/self/fd/%d"

enum {
    MAX_PROC_FILE_BYTES = 4096
};

const char *system_own_program(void)
{
    return "/proc/self/exe";
}

void system_name_process(const char *name)
{
    prctl(PR_SET_NAME, name);
}

void system_end_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

void system_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void system_list_children(u32_vec *out)
{
    glob_t paths = {0};
    strbuf stat = {0};
    glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        if (file_read(&stat, paths.gl_pathv[i], MAX_PROC_FILE_BYTES, NULL) != CG_OK)
            continue;
        /* It reads "ID (NAME) STATE PARENT ...", and NAME may hold anything. */
        const char *name_end = strrchr(strbuf_text(&stat), ')');
        if (name_end && strtol(name_end + strlen(") S "), NULL, 10) == getpid())
            vec_push(out, strtol(stat.data, NULL, 10));
    }
    strbuf_free(&stat);
    globfree(&paths);
}

int system_catch_signals(const sigset_t *signals)
{
    sigprocmask(SIG_BLOCK, signals, NULL);
    return signalfd(-1, signals, SFD_CLOEXEC);
}

int system_take_signal(int signals)
{
    struct signalfd_siginfo caught;
    return read(signals, &caught, sizeof caught) == sizeof caught ? (int)caught.ssi_signo : 0;
}

int system_scratch_file(char **path)
{
    int file = memfd_create(PACKAGE_NAME, MFD_CLOEXEC);
    *path = cg_format(DESCRIPTOR_PATH, file);
    return file;
}

int system_name_socket(struct sockaddr_un *out, const char *folder, slice name)
{
    int shortcut = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    *out = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(out->sun_path, sizeof out->sun_path, DESCRIPTOR_PATH "/%.*s", shortcut,
             SLICE_ARGS(name));
    return shortcut;
}

bool system_stat_afresh(int folder, const char *name, struct stat *out)
{
    struct statx info;
    if (statx(folder, name, AT_SYMLINK_NOFOLLOW | AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &info) !=
        0)
        return false;
    *out = (struct stat){.st_mode = info.stx_mode,
                         .st_ino = info.stx_ino,
                         .st_nlink = info.stx_nlink,
                         .st_size = (off_t)info.stx_size,
                         .st_ctim = {info.stx_ctime.tv_sec, info.stx_ctime.tv_nsec},
                         .st_mtim = {info.stx_mtime.tv_sec, info.stx_mtime.tv_nsec}};
    return true;
}

/* libuv gives the time of the last change where there is none of birth, and does not say which. */
int64_t system_birth_time(const char *path)
{
    struct statx info;
    if (statx(AT_FDCWD, path, 0, STATX_BTIME, &info) != 0 || !(info.stx_mask & STATX_BTIME))
        return 0;
    return info.stx_btime.tv_sec * INT64_C(1000000000) + info.stx_btime.tv_nsec;
}

bool system_peer_is_same_user(int connection)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

long system_watch_limit(void)
{
    strbuf digits = {0};
    file_read(&digits, "/proc/sys/fs/inotify/max_user_watches", MAX_PROC_FILE_BYTES, NULL);
    long limit = strtol(strbuf_text(&digits), NULL, 10);
    strbuf_free(&digits);
    return limit;
}

const char *system_watch_remedy(void)
{
    return "Raise it: sudo sysctl fs.inotify.max_user_watches=524288";
}
