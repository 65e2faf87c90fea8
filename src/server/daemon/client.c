#include "server/daemon/client.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/clock.h"
#include "server/daemon/wire.h"
#include "system/system.h"

enum {
    RETRY_MS = 20
};

#define CALL_ID "1"

/* Starting. */

/* The daemon is a grandchild in a session of its own, so nothing that ends this process or its
 * children ends it. It keeps none of this process's descriptors, nor its folder. */
static _Noreturn void detach(char *const *argv, int report)
{
    if (setsid() >= 0 && fork() == 0 && chdir("/") == 0) {
        dup2(report, STDOUT_FILENO);
        dup2(report, STDERR_FILENO);
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        closefrom(STDERR_FILENO + 1);
        execv(system_own_program(), argv);
    }
    _exit(EXIT_SUCCESS);
}

/* Returns once the new process listens, has found another daemon, or has said why it cannot run. */
static cg_status start_daemon(const daemon_address *address, cg_error *err)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return cg_fail(err, CG_EIO, "cannot make a pipe: %s", strerror(errno));
    char *argv[] = {PACKAGE_NAME, "daemon", "run", "--index-store", address->store, NULL};
    pid_t child = fork();
    if (child == 0)
        detach(argv, report[1]);
    cg_status status = child > 0 ? CG_OK : cg_fail(err, CG_EIO, "cannot fork: %s", strerror(errno));
    close(report[1]);
    if (child > 0)
        waitpid(child, NULL, 0);

    strbuf complaint = {0};
    if (wire_receive_line(&complaint, report[0]) == CG_OK) {
        slice said = strbuf_slice(&complaint);
        size_t prefix = slice_starts_with(said, PACKAGE_NAME ": ") ? strlen(PACKAGE_NAME ": ") : 0;
        status = cg_fail(err, CG_EIO, "%s", said.ptr + prefix);
    }
    strbuf_free(&complaint);
    close(report[0]);
    return status;
}

/* Connecting. */

static cg_status fail_for_silence(cg_error *err)
{
    return cg_fail(err, CG_EIO,
                   "it has not answered for %d s; `" PACKAGE_NAME " daemon stop` ends it",
                   WIRE_TIMEOUT_MS / 1000);
}

/* CG_ENOTFOUND if no daemon is there, or it is just ending. */
static cg_status greet(int *out, strbuf *answer, const daemon_address *address,
                       const service *wanted, cg_error *err)
{
    *out = address_connect(address);
    if (*out < 0)
        return CG_ENOTFOUND;
    strbuf hello = {0};
    greeting_write(&hello, wanted);
    cg_status status = wire_send(*out, FRAMING_LINES, strbuf_slice(&hello))
                           ? wire_receive_line(answer, *out)
                           : CG_ENOTFOUND;
    strbuf_free(&hello);
    if (status != CG_OK)
        close(*out);
    return status == CG_ETOOBIG ? fail_for_silence(err) : status;
}

static bool is_locked(const daemon_address *address)
{
    int lock = open(address->lock, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return false;
    bool locked = address_lock_holder(lock);
    close(lock);
    return locked;
}

/* A daemon that holds the lock and takes no connection is starting or ending, so it is awaited. */
static cg_status reach(int *out, const daemon_address *address, const service *wanted,
                       cg_error *err)
{
    strbuf answer = {0};
    cg_status status;
    uint64_t deadline = clock_ms() + WIRE_TIMEOUT_MS;
    for (int starts = 0; (status = greet(out, &answer, address, wanted, err)) == CG_ENOTFOUND;) {
        if (clock_ms() >= deadline)
            status = fail_for_silence(err);
        else if (is_locked(address))
            uv_sleep(RETRY_MS);
        else if (starts++ == DAEMON_MAX_ATTEMPTS)
            status = cg_fail(err, CG_EIO, "it ends as soon as it starts; see %s", address->log);
        else if (start_daemon(address, err) != CG_OK)
            status = CG_EIO;
        if (status != CG_ENOTFOUND)
            break;
    }
    strbuf_free(&answer);
    return status;
}

static cg_status do_without(const cg_error *cause, cg_error *err)
{
    return cg_fail(err, CG_EIO, "serving in this process, as there is no daemon to use: %s",
                   cause->message);
}

cg_status daemon_connect(int *out, const daemon_address *address, const service *wanted,
                         cg_error *err)
{
    cg_error cause;
    return reach(out, address, wanted, &cause) == CG_OK ? CG_OK : do_without(&cause, err);
}

cg_status daemon_give_up(cg_error *err)
{
    cg_error cause;
    fail_for_silence(&cause);
    return do_without(&cause, err);
}

/* Asking. */

cg_status daemon_fail_for_deaths(const daemon_address *address, cg_error *err)
{
    return cg_fail(err, CG_EIO, "the daemon ended %d times before it could answer; see %s",
                   DAEMON_MAX_ATTEMPTS, address->log);
}

static cg_status read_answer(strbuf *out, slice answer, cg_error *err)
{
    slice result;
    if (rpc_is_answer(&result, answer, CALL_ID) && result.len) {
        strbuf_add(out, result);
        return CG_OK;
    }
    json_object *refusal = json_tokener_parse(answer.ptr), *error = member(refusal, "error");
    int code = member_int(error, "code");
    cg_error_set(err, "%s", error ? member_text(error, "message") : answer.ptr);
    json_object_put(refusal);
    return code > 0 ? (cg_status)code : CG_EIO;
}

/* CG_ENOTFOUND if the daemon died over it, and it may be sent to the next. */
static cg_status call_once(strbuf *answer, bool *reached, int fd, const method *verb, slice request,
                           cg_error *err)
{
    if (!wire_send(fd, FRAMING_LINES, request))
        return CG_ENOTFOUND;
    strbuf_truncate(answer, 0);
    cg_status status = wire_receive_line(answer, fd);
    if (status != CG_OK && !api_bears_repeating(verb))
        return cg_fail(err, CG_EIO, DAEMON_WRITE_IN_DOUBT);
    *reached = status != CG_ETOOBIG;
    return *reached ? status : daemon_give_up(err);
}

cg_status daemon_call(strbuf *out, bool *reached, const daemon_address *address,
                      const service *wanted, const method *verb, json_object *params, cg_error *err)
{
    strbuf request = {0}, answer = {0};
    const char *encoded = json_object_to_json_string_ext(params, JSON_C_TO_STRING_PLAIN);
    rpc_write_call(&request, CALL_ID, api_name(verb), slice_of(encoded));
    cg_status status = CG_ENOTFOUND;
    for (int attempt = 0, fd; attempt < DAEMON_MAX_ATTEMPTS && status == CG_ENOTFOUND; attempt++) {
        status = daemon_connect(&fd, address, wanted, err);
        *reached = status == CG_OK;
        if (!*reached)
            break;
        status = call_once(&answer, reached, fd, verb, strbuf_slice(&request), err);
        close(fd);
    }
    if (status == CG_OK)
        status = read_answer(out, strbuf_slice(&answer), err);
    else if (status == CG_ENOTFOUND)
        status = daemon_fail_for_deaths(address, err);
    strbuf_free(&answer);
    strbuf_free(&request);
    return status;
}

cg_status daemon_describe(json_object **out, const daemon_address *address, cg_error *err)
{
    int fd;
    strbuf answer = {0};
    cg_status status = greet(&fd, &answer, address, &(service){.kind = SERVICE_NONE}, err);
    *out = status == CG_OK ? json_tokener_parse(strbuf_text(&answer)) : NULL;
    if (status == CG_OK)
        close(fd);
    strbuf_free(&answer);
    return status;
}

/* Stopping. */

static bool ends_at(int signal_number, pid_t daemon, int lock)
{
    kill(daemon, signal_number);
    uint64_t deadline = clock_ms() + WIRE_TIMEOUT_MS;
    while (address_lock_holder(lock) == daemon && clock_ms() < deadline)
        uv_sleep(RETRY_MS);
    return address_lock_holder(lock) != daemon;
}

pid_t daemon_stop(const daemon_address *address)
{
    int lock = open(address->lock, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return 0;
    pid_t daemon = address_lock_holder(lock);
    if (daemon && !ends_at(SIGTERM, daemon, lock))
        ends_at(SIGKILL, daemon, lock);
    close(lock);
    return daemon;
}
