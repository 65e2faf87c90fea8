/* process.c: what libuv can do with processes. process_linux.c has the rest. */
#include "system/process.h"

#include <unistd.h>

#include "base/path.h"
#include "base/vec.h"
#include "system/internal.h"

enum {
    MAX_OUTPUT_BYTES = 1 << 20
};

int process_own_id(void)
{
    return uv_os_getpid();
}

uint64_t process_resident_bytes(void)
{
    size_t bytes = 0;
    uv_resident_set_memory(&bytes);
    return bytes;
}

bool process_exists(int id)
{
    return uv_kill(id, 0) != UV_ESRCH;
}

void process_terminate(int id, bool by_force)
{
    uv_kill(id, by_force ? SIGKILL : SIGTERM);
}

char *process_find(const char *name)
{
    const char *folders = getenv("PATH");
    for (slice rest = slice_of(folders ? folders : ""), folder; slice_next(&rest, ':', &folder);) {
        char *path = cg_format("%.*s/%s", SLICE_ARGS(folder), name);
        if (folder.len && path_is_absolute(path) && file_stat(path).kind == PATH_FILE &&
            FS_CALL(access, path, X_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

/* Children. */

static process_state state_after(int signal_number)
{
    switch (signal_number) {
    case 0:
        return PROCESS_EXITED;
    case SIGXCPU:
        return PROCESS_TIMED_OUT;
    case SIGABRT:
    case SIGBUS:
    case SIGFPE:
    case SIGILL:
    case SIGSEGV:
    case SIGTRAP:
        return PROCESS_CRASHED;
    default:
        return PROCESS_KILLED;
    }
}

static void note_exit(uv_process_t *handle, int64_t status, int signal_number)
{
    ((process *)handle)->outcome =
        (process_outcome){state_after(signal_number), signal_number ? signal_number : (int)status};
}

static void set_variable(string_vec *environment, char *entry)
{
    size_t prefix = strcspn(entry, "=") + 1;
    for (uint32_t i = environment->len; i--;) {
        if (strncmp(environment->items[i], entry, prefix) == 0) {
            free(environment->items[i]);
            environment->items[i] = vec_pop(environment);
        }
    }
    vec_push(environment, entry);
}

/* Every child starts as this program, whose process_init() acts on `launch`. */
static cg_status spawn(process **out, event_loop *loop, const process_plan *plan,
                       const char *launch, cg_error *err)
{
    string_vec environment = {0};
    for (char *const *entry = process_environment(); *entry; entry++)
        vec_push(&environment, cg_strdup(*entry));
    set_variable(&environment, cg_format(LAUNCH_VARIABLE "=%s", launch));
    set_variable(&environment,
                 cg_format("PWD=%s", plan->folder)); /* Some trust it over getcwd(). */
    if (plan->variable)
        set_variable(&environment, cg_strdup(plan->variable));
    vec_push(&environment, NULL);

    uv_stdio_container_t streams[COUNT_OF(plan->streams)];
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        streams[i] =
            (uv_stdio_container_t){plan->streams[i] == NO_DESCRIPTOR ? UV_IGNORE : UV_INHERIT_FD,
                                   {.fd = plan->streams[i]}};
    uv_process_options_t options = {
        .exit_cb = note_exit,
        .file = process_own_program(),
        .args = (char **)plan->argv,
        .env = environment.items,
        .cwd = plan->folder,
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };
    *out = cg_calloc(1, sizeof **out);
    int result = uv_spawn(event_loop_uv(loop), &(*out)->handle, &options);
    string_vec_free(&environment);
    if (result == 0)
        return CG_OK;
    process_free(*out);
    return cg_fail(err, CG_EIO, "cannot run %s: %s", plan->argv[0], strerror(-result));
}

cg_status process_start(process **out, event_loop *loop, const process_plan *plan, cg_error *err)
{
    return spawn(out, loop, plan, LAUNCH_TIED, err);
}

process_outcome process_check(const process *self)
{
    return self->outcome;
}

void process_free(process *self)
{
    handle_close_and_free(self);
}

static process_outcome await_exit(process *child, event_loop *loop, uint64_t timeout_ms)
{
    bool timed_out = false;
    while (child->outcome.state == PROCESS_RUNNING) {
        if (!event_loop_wait(loop, timeout_ms) && child->outcome.state == PROCESS_RUNNING)
            timed_out = uv_process_kill(&child->handle, SIGKILL) == 0;
    }
    return timed_out ? (process_outcome){PROCESS_TIMED_OUT, SIGKILL} : child->outcome;
}

static cg_status spawn_and_wait(process_outcome *out, const process_plan *plan, const char *launch,
                                uint64_t timeout_ms, cg_error *err)
{
    event_loop *loop;
    process *child;
    cg_status status = event_loop_new(&loop, err);
    if (status == CG_OK)
        status = spawn(&child, loop, plan, launch, err);
    if (status == CG_OK) {
        *out = await_exit(child, loop, timeout_ms);
        process_free(child);
    }
    event_loop_free(loop);
    return status;
}

/* Files stand in for pipes, so that neither side can block the other. */
cg_status process_run(process_outcome *out, char *const *argv, slice input, strbuf *output,
                      uint64_t timeout_ms, cg_error *err)
{
    descriptor given = file_open_anonymous(), written = file_open_anonymous();
    process_plan plan = {argv, "/", .streams = {given, written, STANDARD_ERROR}};
    cg_status status = given == NO_DESCRIPTOR || written == NO_DESCRIPTOR
                           ? cg_fail(err, CG_EIO, "cannot make a temporary file")
                           : descriptor_write_at(given, 0, input, err);
    if (status == CG_OK)
        status = spawn_and_wait(out, &plan, LAUNCH_TIED, timeout_ms, err);
    if (status == CG_OK && output) {
        lseek(written, 0, SEEK_SET);
        status = descriptor_read_all(output, written, MAX_OUTPUT_BYTES, err);
    }
    descriptor_close(given);
    descriptor_close(written);
    return status;
}

/* The child exits as soon as it has forked the process that stays. */
cg_status process_detach(const process_plan *plan, cg_error *err)
{
    process_outcome unused;
    return spawn_and_wait(&unused, plan, LAUNCH_DETACHED, NO_TIMEOUT, err);
}
