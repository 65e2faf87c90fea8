/* quarantine.c: the folder holds an empty file MARK.VERDICT for each content that is not clear, and
 * a file of slots for each process that parses. A slot holds the mark of a parse in progress, or
 * zero. A process keeps its slots locked, so unlocked ones are a dead process's. */
#include "store/quarantine.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "base/map.h"
#include "base/path.h"
#include "store/build.h"
#include "system/folder.h"
#include "system/system.h"

#define SLOTS_SUFFIX ".slots"

enum {
    /* The watchdog counts its own ticks, so time spent suspended makes no parse look hung. */
    TICKS_TO_HANG = 8
};

static const char *const suffixes[] = {
    [VERDICT_SUSPECT] = ".suspect", [VERDICT_CRASHES] = ".crashes", [VERDICT_HANGS] = ".hangs"};

struct quarantine {
    char *folder;
    unsigned hang_ms;

    uv_mutex_t lock; /* Guards the rest. */
    map verdicts;    /* By mark. */
    u32_vec ages;    /* Per slot: 0 if it is free, else 1 more than the ticks it has been taken. */
    bool started;    /* Whether making the slots file and the watchdog has been tried. */
    char *slots_path;
    int slots_fd;
    bool watched, closing;
    uv_thread_t watchdog;
    uv_cond_t wake;
};

/* Another build's parser may well cope. */
static uint64_t mark_of(content_key key)
{
    return hash_mix(key.low, hash_text(slice_of(store_build))) | 1;
}

static void record(quarantine *self, uint64_t mark, verdict outcome)
{
    map_put(&self->verdicts, mark, outcome);
    folder_make(self->folder, NULL);
    for (verdict each = VERDICT_SUSPECT; each < COUNT_OF(suffixes); each++) {
        char *path = cg_format("%s/%016" PRIx64 "%s", self->folder, mark, suffixes[each]);
        int fd = each == outcome ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR) : -1;
        if (fd >= 0)
            close(fd);
        else if (each != outcome)
            unlink(path);
        free(path);
    }
}

static void inherit_slots(quarantine *self, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0) {
        for (uint64_t mark; read(fd, &mark, sizeof mark) == sizeof mark;)
            if (mark && !map_get(&self->verdicts, mark))
                record(self, mark, VERDICT_SUSPECT);
        unlink(path);
    }
    close(fd);
}

quarantine *quarantine_open(const char *cache_folder, unsigned hang_ms)
{
    quarantine *self = cg_calloc(1, sizeof *self);
    self->folder = cg_format("%s/quarantine", cache_folder);
    self->hang_ms = hang_ms;
    self->slots_fd = -1;
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->wake);

    string_vec paths = {0};
    folder_list(self->folder, "", &paths);
    vec_each(path, &paths) {
        slice name = path_name(slice_of(*path));
        for (verdict each = VERDICT_SUSPECT; each < COUNT_OF(suffixes); each++)
            if (slice_ends_with(name, suffixes[each]))
                map_put(&self->verdicts, strtoull(name.ptr, NULL, 16), each);
    }
    vec_each(path, &paths)
        if (slice_ends_with(slice_of(*path), SLOTS_SUFFIX))
            inherit_slots(self, *path);
    string_vec_free(&paths);
    return self;
}

void quarantine_close(quarantine *self)
{
    if (!self)
        return;
    uv_mutex_lock(&self->lock);
    self->closing = true;
    uv_cond_signal(&self->wake);
    uv_mutex_unlock(&self->lock);
    if (self->watched)
        uv_thread_join(&self->watchdog);
    if (self->slots_fd >= 0) {
        unlink(self->slots_path);
        close(self->slots_fd);
    }
    free(self->slots_path);
    vec_free(&self->ages);
    map_free(&self->verdicts);
    uv_cond_destroy(&self->wake);
    uv_mutex_destroy(&self->lock);
    free(self->folder);
    free(self);
}

verdict quarantine_verdict(quarantine *self, content_key key)
{
    uv_mutex_lock(&self->lock);
    verdict known = map_get(&self->verdicts, mark_of(key));
    uv_mutex_unlock(&self->lock);
    return known;
}

static void watch_for_hangs(void *argument)
{
    quarantine *self = argument;
    uint64_t tick_ns = self->hang_ms * UINT64_C(1000000) / TICKS_TO_HANG;
    uv_mutex_lock(&self->lock);
    while (!self->closing) {
        if (uv_cond_timedwait(&self->wake, &self->lock, tick_ns) == 0)
            continue;
        vec_each(age, &self->ages) {
            if (*age && ++*age > TICKS_TO_HANG + 1) {
                fputs("codegraph-ls: a parser hangs; the next start will skip its file\n", stderr);
                _exit(EXIT_FAILURE);
            }
        }
    }
    uv_mutex_unlock(&self->lock);
}

static void start_noting(quarantine *self)
{
    self->started = true;
    self->slots_path = cg_format("%s/XXXXXX" SLOTS_SUFFIX, self->folder);
    if (folder_make(self->folder, NULL) == CG_OK)
        self->slots_fd = mkostemps(self->slots_path, strlen(SLOTS_SUFFIX), O_CLOEXEC);
    if (self->slots_fd >= 0)
        flock(self->slots_fd, LOCK_EX);
    self->watched = uv_thread_create(&self->watchdog, watch_for_hangs, self) == 0;
}

static uint32_t take_slot(quarantine *self)
{
    uv_mutex_lock(&self->lock);
    if (!self->started)
        start_noting(self);
    uint32_t slot = 0;
    while (slot < self->ages.len && self->ages.items[slot])
        slot++;
    if (slot == self->ages.len)
        vec_push(&self->ages, 0);
    self->ages.items[slot] = 1;
    uv_mutex_unlock(&self->lock);
    return slot;
}

static bool note(const quarantine *self, uint32_t slot, uint64_t mark)
{
    return pwrite(self->slots_fd, &mark, sizeof mark, (off_t)(slot * sizeof mark)) > 0;
}

void quarantine_guard(quarantine *self, content_key key, void (*parse)(void *), void *context)
{
    uint32_t slot = take_slot(self);
    bool noted = note(self, slot, mark_of(key));
    parse(context);
    if (noted)
        note(self, slot, 0);
    uv_mutex_lock(&self->lock);
    self->ages.items[slot] = 0;
    uv_mutex_unlock(&self->lock);
}

/* The child of a threaded process may make only system calls. The timer outlasts the exec. */
static _Noreturn void become_trial(unsigned hang_ms, char *const *argv, int input)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {hang_ms / 1000, hang_ms % 1000 * 1000}},
              NULL);
    if (dup2(input, STDIN_FILENO) >= 0)
        execv(argv[0], argv);
    _exit(EXIT_FAILURE);
}

static verdict verdict_of(int status)
{
    switch (WIFSIGNALED(status) ? WTERMSIG(status) : 0) {
    case SIGALRM:
    case SIGXCPU:
        return VERDICT_HANGS;
    case SIGABRT:
    case SIGBUS:
    case SIGFPE:
    case SIGILL:
    case SIGSEGV:
    case SIGTRAP:
        return VERDICT_CRASHES;
    default:
        return status ? VERDICT_UNDECIDED : VERDICT_CLEAR;
    }
}

static verdict run_trial(unsigned hang_ms, char *const *argv, slice text)
{
    char *path;
    int input = system_scratch_file(&path);
    free(path);
    if (input < 0)
        return VERDICT_UNDECIDED;
    pid_t child = pwrite(input, text.ptr, text.len, 0) == (ssize_t)text.len ? fork() : -1;
    if (child == 0)
        become_trial(hang_ms, argv, input);
    close(input);

    int status;
    while (child > 0 && waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return VERDICT_UNDECIDED;
    return child > 0 ? verdict_of(status) : VERDICT_UNDECIDED;
}

verdict quarantine_try(quarantine *self, content_key key, char *const *argv, slice text)
{
    verdict outcome = run_trial(self->hang_ms, argv, text);
    uv_mutex_lock(&self->lock);
    if (outcome == VERDICT_UNDECIDED)
        map_put(&self->verdicts, mark_of(key), outcome);
    else
        record(self, mark_of(key), outcome);
    uv_mutex_unlock(&self->lock);
    return outcome;
}
