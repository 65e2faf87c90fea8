#include "server/daemon/client.h"

#include "server/daemon/wire.h"
#include "system/clock.h"
#include "system/ipc.h"
#include "system/lock.h"
#include "system/process.h"

enum {
    RETRY_MS = 20
};

#define CALL_ID "1"

/* Starting. */

/* Returns once the new process listens, has found another daemon, or has said why it cannot run. */
static cg_status start_daemon(const daemon_address *address, cg_error *err)
{
    descriptor report[2];
    cg_status status = pipe_open(report, err);
    if (status != CG_OK)
        return status;
    char *argv[] = {PACKAGE_NAME, "daemon", "run", "--index-store", address->store, NULL};
    status = process_detach(
        &(process_plan){argv, "/", .streams = {NO_DESCRIPTOR, report[1], report[1]}}, err);
    descriptor_close(report[1]);

    strbuf line = {0};
    if (wire_receive_line(&line, report[0]) == CG_OK) {
        slice said = strbuf_slice(&line);
        size_t prefix = slice_starts_with(said, PACKAGE_NAME ": ") ? strlen(PACKAGE_NAME ": ") : 0;
        status = cg_fail(err, CG_EIO, "%s", said.ptr + prefix);
    }
    strbuf_free(&line);
    descriptor_close(report[0]);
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
static cg_status greet(descriptor *out, strbuf *answer, const daemon_address *address,
                       const service *wanted, cg_error *err)
{
    *out = socket_connect(address->socket);
    if (*out == NO_DESCRIPTOR)
        return CG_ENOTFOUND;
    strbuf hello = {0};
    greeting_write(&hello, wanted);
    cg_status status = wire_send(*out, FRAMING_LINES, strbuf_slice(&hello))
                           ? wire_receive_line(answer, *out)
                           : CG_ENOTFOUND;
    strbuf_free(&hello);
    if (status != CG_OK)
        descriptor_close(*out);
    return status == CG_ETOOBIG ? fail_for_silence(err) : status;
}

static bool is_locked(const daemon_address *address)
{
    descriptor lock;
    bool locked =
        file_open(&lock, address->lock, FILE_READ, NULL) == CG_OK && pid_lock_holder(lock);
    descriptor_close(lock);
    return locked;
}

/* A daemon that holds the lock and takes no connection is starting or ending, so it is awaited. */
static cg_status reach(descriptor *out, const daemon_address *address, const service *wanted,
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

cg_status daemon_connect(descriptor *out, const daemon_address *address, const service *wanted,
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
    if (message_is_answer(&result, answer, CALL_ID) && result.len) {
        strbuf_add(out, result);
        return CG_OK;
    }
    json_object *refusal = json_tokener_parse(answer.ptr), *error = member(refusal, "error");
    int code = member_int(error, "code");
    cg_error_set(err, "%s", error ? member_text(error, "message") : answer.ptr);
    json_object_put(refusal);
    return code > 0 ? (cg_status)code : CG_EIO;
}

/* CG_ENOTFOUND if the daemon died before it answered, and the request may go to the next one. */
static cg_status call_once(strbuf *answer, bool *reached, descriptor fd, const method *verb,
                           slice request, cg_error *err)
{
    if (!wire_send(fd, FRAMING_LINES, request))
        return CG_ENOTFOUND;
    cg_status status = wire_receive_line(answer, fd);
    if (status != CG_OK && !api_is_repeatable(verb))
        return cg_fail(err, CG_EIO, DAEMON_WRITE_IN_DOUBT);
    *reached = status != CG_ETOOBIG;
    return *reached ? status : daemon_give_up(err);
}

cg_status daemon_call(strbuf *out, bool *reached, const daemon_address *address,
                      const service *wanted, const method *verb, json_object *params, cg_error *err)
{
    strbuf request = {0}, answer = {0};
    const char *encoded = json_object_to_json_string_ext(params, JSON_C_TO_STRING_PLAIN);
    message_write_call(&request, CALL_ID, api_name(verb), slice_of(encoded));
    cg_status status = CG_ENOTFOUND;
    for (int attempt = 0; attempt < DAEMON_MAX_ATTEMPTS && status == CG_ENOTFOUND; attempt++) {
        descriptor fd;
        status = daemon_connect(&fd, address, wanted, err);
        *reached = status == CG_OK;
        if (!*reached)
            break;
        status = call_once(&answer, reached, fd, verb, strbuf_slice(&request), err);
        descriptor_close(fd);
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
    descriptor fd;
    strbuf answer = {0};
    cg_status status = greet(&fd, &answer, address, &(service){.kind = SERVICE_NONE}, err);
    *out = status == CG_OK ? json_tokener_parse(strbuf_text(&answer)) : NULL;
    if (status == CG_OK)
        descriptor_close(fd);
    strbuf_free(&answer);
    return status;
}

/* Stopping. */

static bool terminate_and_wait(int daemon, descriptor lock, bool by_force)
{
    process_terminate(daemon, by_force);
    uint64_t deadline = clock_ms() + WIRE_TIMEOUT_MS;
    while (pid_lock_holder(lock) == daemon && clock_ms() < deadline)
        uv_sleep(RETRY_MS);
    return pid_lock_holder(lock) != daemon;
}

int daemon_stop(const daemon_address *address)
{
    descriptor lock;
    if (file_open(&lock, address->lock, FILE_READ, NULL) != CG_OK)
        return 0;
    int daemon = pid_lock_holder(lock);
    if (daemon && !terminate_and_wait(daemon, lock, false))
        terminate_and_wait(daemon, lock, true);
    descriptor_close(lock);
    return daemon;
}
