#include "server/rpc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/queue.h>
#include <unistd.h>

#include "base/json_writer.h"
#include "base/vec.h"
#include "server/clock.h"
#include "server/outbox.h"
#include "system/parallel.h"
#include "workspace/redact.h"

enum {
    MAX_REASON_BYTES = 2000,

    /* Reading pauses while more input than this awaits its handlers. */
    MAX_WAITING_BYTES = 4 << 20,
};

#define NEVER UINT64_MAX

typedef struct task {
    rpc_call call; /* First, so that a call leads back to its task. */
    size_t bytes;
    bool is_held;
    lane where;
    rpc_handler *deferred_to;
    void *context;
    TAILQ_ENTRY(task) in_queue, in_unfinished;
} task;

typedef TAILQ_HEAD(task_list, task) task_list;

struct rpc {
    rpc_service service;
    rpc_channel channel;
    outbox output;
    int bell[2]; /* A pipe that makes the I/O thread look at the state again. */
    atomic_uint requests_sent;
    lanes *side_threads;
    uint64_t pulse_at; /* The I/O thread's own. By clock_ms(). */

    uv_mutex_t lock; /* Guards the rest. */
    uv_cond_t handler_needed;
    task_list ordered, held; /* Not started yet. */
    task_list unfinished;    /* Those, and the deferred and running ones. */
    size_t unfinished_bytes;
    uint32_t deferred_count; /* Waiting or running. */
    uint64_t wake_at;        /* By uv_hrtime(). */
    bool input_ended, quitting;
    bool served; /* No handler will run again. */
};

cg_status rpc_new(rpc **out, rpc_channel channel, const rpc_service *service, cg_error *err)
{
    int bell[2];
    if (pipe2(bell, O_NONBLOCK | O_CLOEXEC) != 0)
        return cg_fail(err, CG_EIO, "cannot make a pipe: %s", strerror(errno));

    rpc *self = *out = cg_malloc(sizeof *self);
    *self = (rpc){*service, channel, .bell = {bell[0], bell[1]}, .wake_at = NEVER};
    self->side_threads = lanes_new();
    outbox_init(&self->output, channel.output, service->style);
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->handler_needed);
    TAILQ_INIT(&self->ordered);
    TAILQ_INIT(&self->held);
    TAILQ_INIT(&self->unfinished);
    return CG_OK;
}

void rpc_free(rpc *self)
{
    lanes_free(self->side_threads);
    uv_cond_destroy(&self->handler_needed);
    uv_mutex_destroy(&self->lock);
    outbox_free(&self->output);
    close(self->bell[0]);
    close(self->bell[1]);
    free(self);
}

/* A full pipe rings already. */
static void ring(rpc *self)
{
    while (write(self->bell[1], "", 1) < 0 && errno == EINTR)
        continue;
}

/* The text of messages. */

#define OPENING "{\"jsonrpc\":\"2.0\""

static void start_message(strbuf *out, const char *id)
{
    strbuf_puts(out, OPENING);
    if (id)
        jw_raw(out, "id", slice_of(id));
}

void rpc_write_call(strbuf *out, const char *id, const char *method, slice params)
{
    start_message(out, id);
    jw_string(out, "method", method);
    if (params.len)
        jw_raw(out, "params", params);
    jw_end_object(out);
}

void rpc_write_error(strbuf *out, const char *id, int code, const char *reason)
{
    strbuf safe = {0};
    redact_append(&safe, slice_of(reason), MAX_REASON_BYTES);
    start_message(out, id ? id : "null");
    jw_object(out, "error");
    jw_int(out, "code", code);
    jw_slice(out, "message", strbuf_slice(&safe));
    jw_end_object(out);
    jw_end_object(out);
    strbuf_free(&safe);
}

static bool skip(slice *text, const char *prefix)
{
    bool found = slice_starts_with(*text, prefix);
    *text = slice_cut(*text, found ? strlen(prefix) : 0, text->len);
    return found;
}

bool rpc_is_answer(slice *result, slice text, const char *id)
{
    if (!skip(&text, OPENING ",\"id\":") || !skip(&text, id))
        return false;
    *result = skip(&text, ",\"result\":") ? slice_cut(text, 0, text.len - 1) : SLICE("");
    return result->len || skip(&text, ",\"error\":");
}

bool rpc_is_notification(slice text, const char *method)
{
    return skip(&text, OPENING ",\"method\":\"") && skip(&text, method) && skip(&text, "\"");
}

cg_status rpc_fail_unread(cg_error *err)
{
    return cg_fail(err, CG_ETOOBIG, "the client has left more than %d bytes unread",
                   OUTBOX_MAX_UNREAD);
}

cg_status rpc_fail_farewell(cg_error *err)
{
    return cg_fail(err, CG_EIO, "the client did not read its last answers within %d ms",
                   RPC_FAREWELL_MS);
}

/* Sending. */

static void send_message(rpc *self, strbuf *json)
{
    if (outbox_send(&self->output, strbuf_slice(json)) != OUTBOX_EMPTY)
        ring(self);
    strbuf_free(json);
}

static void send_error(rpc *self, const char *id, int code, const char *reason)
{
    strbuf json = {0};
    rpc_write_error(&json, id, code, reason);
    send_message(self, &json);
}

static void send_call(rpc *self, const char *id, const char *method, slice params)
{
    strbuf json = {0};
    rpc_write_call(&json, id, method, params);
    send_message(self, &json);
}

void rpc_reply(const rpc_call *call, slice result)
{
    strbuf json = {0};
    start_message(&json, call->message.id);
    jw_raw(&json, "result", result);
    jw_end_object(&json);
    send_message(call->connection, &json);
}

void rpc_refuse(const rpc_call *call, int code, const char *reason)
{
    send_error(call->connection, call->message.id, code, reason);
}

void rpc_notify(rpc *self, const char *method, slice params)
{
    send_call(self, NULL, method, params);
}

/* The id ends in the method, so nothing need be remembered until the answer comes. */
uint32_t rpc_request(rpc *self, const char *method, slice params)
{
    uint32_t number = ++self->requests_sent;
    char *id = cg_format("\"%u:%s\"", number, method);
    send_call(self, id, method, params);
    free(id);
    return number;
}

/* Handling. Functions without the prefix are called with the lock held. */

static void finish(rpc *self, task *done)
{
    if (self->unfinished_bytes > MAX_WAITING_BYTES)
        ring(self);
    self->unfinished_bytes -= done->bytes;
    TAILQ_REMOVE(&self->unfinished, done, in_unfinished);
    message_free(&done->call.message);
    free(done);
}

/* On a side thread, without the lock. */
static void rpc_run_deferred(void *argument)
{
    task *slow = argument;
    rpc *self = slow->call.connection;
    slow->deferred_to(slow->context, &slow->call);
    uv_mutex_lock(&self->lock);
    finish(self, slow);
    if (!--self->deferred_count)
        uv_cond_signal(&self->handler_needed);
    uv_mutex_unlock(&self->lock);
}

static void pass_aside(rpc *self, task *slow)
{
    self->deferred_count++;
    uv_mutex_unlock(&self->lock);
    lanes_add(self->side_threads, slow->where, rpc_run_deferred, slow, &slow->call.cancelled);
    uv_mutex_lock(&self->lock);
}

static void run_ordered(rpc *self, task *next)
{
    TAILQ_REMOVE(&self->ordered, next, in_queue);
    next->is_held = false;
    if (!self->quitting) {
        uv_mutex_unlock(&self->lock);
        self->service.handle(self->service.context, &next->call);
        uv_mutex_lock(&self->lock);
    }
    if (next->deferred_to)
        pass_aside(self, next);
    else if (next->is_held)
        TAILQ_INSERT_TAIL(&self->held, next, in_queue);
    else
        finish(self, next);
}

static void run_wake(rpc *self)
{
    self->wake_at = NEVER;
    uv_mutex_unlock(&self->lock);
    self->service.wake(self->service.context);
    uv_mutex_lock(&self->lock);
}

static void resume(rpc *self)
{
    TAILQ_CONCAT(&self->held, &self->ordered, in_queue);
    TAILQ_CONCAT(&self->ordered, &self->held, in_queue);
}

/* Does or awaits the next thing. False once there is nothing more to do. */
static bool take_turn(rpc *self)
{
    if (self->quitting)
        resume(self);
    task *next = TAILQ_FIRST(&self->ordered);
    uint64_t now = uv_hrtime(), wake_at = self->quitting ? NEVER : self->wake_at;
    if (next)
        run_ordered(self, next);
    else if (wake_at <= now)
        run_wake(self);
    else if (self->input_ended && !self->deferred_count && TAILQ_EMPTY(&self->held))
        return false;
    else if (wake_at == NEVER)
        uv_cond_wait(&self->handler_needed, &self->lock);
    else
        uv_cond_timedwait(&self->handler_needed, &self->lock, wake_at - now);
    return true;
}

static void handler_thread(void *argument)
{
    rpc *self = argument;
    uv_mutex_lock(&self->lock);
    while (take_turn(self))
        continue;
    self->served = true;
    uv_mutex_unlock(&self->lock);
    ring(self);
}

void rpc_defer(rpc_call *call, lane where, rpc_handler *handle, void *context)
{
    task *slow = (task *)call;
    slow->where = where;
    slow->deferred_to = handle;
    slow->context = context;
}

void rpc_start(rpc *self, lane where, rpc_handler *handle, void *context)
{
    task *fresh = cg_memdup(&(task){.call.connection = self}, sizeof *fresh);
    rpc_defer(&fresh->call, where, handle, context);
    uv_mutex_lock(&self->lock);
    fresh->call.cancelled = self->quitting;
    TAILQ_INSERT_TAIL(&self->unfinished, fresh, in_unfinished);
    pass_aside(self, fresh);
    uv_mutex_unlock(&self->lock);
}

void rpc_await_deferred(rpc *self)
{
    uv_mutex_lock(&self->lock);
    while (self->deferred_count)
        uv_cond_wait(&self->handler_needed, &self->lock);
    uv_mutex_unlock(&self->lock);
}

void rpc_hold(rpc_call *call)
{
    ((task *)call)->is_held = true;
}

void rpc_resume(rpc *self)
{
    uv_mutex_lock(&self->lock);
    resume(self);
    uv_mutex_unlock(&self->lock);
}

void rpc_wake(rpc *self, uint32_t delay_ms)
{
    uint64_t when = uv_hrtime() + delay_ms * UINT64_C(1000000);
    uv_mutex_lock(&self->lock);
    self->wake_at = MIN(self->wake_at, when);
    uv_cond_signal(&self->handler_needed);
    uv_mutex_unlock(&self->lock);
}

void rpc_quit(rpc *self)
{
    task *each;
    uv_mutex_lock(&self->lock);
    self->quitting = self->input_ended = true;
    TAILQ_FOREACH(each, &self->unfinished, in_unfinished)
    each->call.cancelled = true;
    uv_cond_signal(&self->handler_needed);
    uv_mutex_unlock(&self->lock);
}

/* Receiving. */

static void cancel_request(rpc *self, json_object *params)
{
    char *id = message_encode_id(json_at(params, self->service.cancel_id));
    task *each;
    uv_mutex_lock(&self->lock);
    TAILQ_FOREACH(each, &self->unfinished, in_unfinished)
    if (id && each->call.message.id && strcmp(each->call.message.id, id) == 0)
        each->call.cancelled = true;
    uv_mutex_unlock(&self->lock);
    lanes_note_cancellation(self->side_threads);
    free(id);
}

/* Takes the message. False, and it does not, if it is too late for that. */
static bool enqueue(rpc *self, const message *received, uint32_t answers, size_t bytes)
{
    uv_mutex_lock(&self->lock);
    bool open = !self->input_ended;
    if (open) {
        task *fresh =
            cg_memdup(&(task){.call = {self, *received, answers}, .bytes = bytes}, sizeof *fresh);
        TAILQ_INSERT_TAIL(&self->ordered, fresh, in_queue);
        TAILQ_INSERT_TAIL(&self->unfinished, fresh, in_unfinished);
        self->unfinished_bytes += bytes;
    }
    uv_mutex_unlock(&self->lock);
    uv_cond_signal(&self->handler_needed);
    return open;
}

static void receive(rpc *self, slice text)
{
    message received;
    cg_error err;
    int code = message_parse(&received, text, &err);
    if (code) {
        send_error(self, received.id, code, err.message);
    } else if (received.kind == MESSAGE_NOTIFICATION &&
               strcmp(received.method, self->service.cancel_method) == 0) {
        cancel_request(self, received.params);
    } else {
        bool is_answer = received.kind == MESSAGE_RESULT || received.kind == MESSAGE_ERROR;
        uint32_t answers = is_answer ? strtoul(received.method, NULL, 10) : 0;
        received.method += is_answer ? strspn(received.method, "0123456789:") : 0;
        if (enqueue(self, &received, answers, text.len))
            return;
    }
    message_free(&received);
}

static void read_input(rpc *self, frame_decoder *frames)
{
    char chunk[1 << 16];
    ssize_t count = read(self->channel.input, chunk, sizeof chunk);
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    if (count > 0)
        frame_decoder_feed(frames, (slice){chunk, count});
    else
        frame_decoder_end(frames);

    slice body;
    cg_error err;
    for (frame_state state; (state = frame_decoder_next(frames, &body, &err)) != FRAME_PENDING;) {
        if (state == FRAME_READY)
            receive(self, body);
        else
            send_error(self, NULL, RPC_PARSE_ERROR, err.message);
    }
    if (count <= 0) {
        uv_mutex_lock(&self->lock);
        self->input_ended = true;
        uv_cond_signal(&self->handler_needed);
        uv_mutex_unlock(&self->lock);
    }
}

static void silence_bell(rpc *self)
{
    for (char rings[256]; read(self->bell[0], rings, sizeof rings) > 0;)
        continue;
}

/* Returns how long it is until the next one, or -1. */
static int keep_pulse(rpc *self)
{
    if (!self->channel.pulse_ms)
        return -1;
    uint64_t now = clock_ms();
    if (now >= self->pulse_at) {
        self->pulse_at = now + self->channel.pulse_ms;
        outbox_send(&self->output, SLICE(""));
    }
    return (int)(self->pulse_at - now);
}

static cg_status pump(rpc *self, frame_decoder *frames, cg_error *err)
{
    for (;;) {
        uv_mutex_lock(&self->lock);
        bool reading = !self->input_ended && self->unfinished_bytes <= MAX_WAITING_BYTES;
        bool served = self->served;
        uv_mutex_unlock(&self->lock);

        int timeout_ms = served ? RPC_FAREWELL_MS : keep_pulse(self);
        outbox_state output = outbox_flush(&self->output);
        if (output == OUTBOX_OVERFLOWED)
            return rpc_fail_unread(err);
        if (output == OUTBOX_CLOSED || (served && output == OUTBOX_EMPTY))
            return CG_OK;

        struct pollfd fds[] = {
            {.fd = self->channel.stop, .events = POLLIN},
            {.fd = self->channel.output, .events = output == OUTBOX_WAITING ? POLLOUT : 0},
            {.fd = self->bell[0], .events = POLLIN},
            {.fd = reading ? self->channel.input : -1, .events = POLLIN},
        };
        if (poll(fds, COUNT_OF(fds), timeout_ms) == 0 && served)
            return rpc_fail_farewell(err);
        if (fds[0].revents || fds[1].revents & ~POLLOUT)
            return CG_OK;
        if (fds[2].revents)
            silence_bell(self);
        if (fds[3].revents)
            read_input(self, frames);
    }
}

cg_status rpc_run(rpc *self, cg_error *err)
{
    uv_thread_t handler;
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    if (uv_thread_create_ex(&handler, &options, handler_thread, self) != 0)
        return cg_fail(err, CG_EIO, "cannot start a thread");

    frame_decoder frames = {.style = self->service.style};
    cg_status status = pump(self, &frames, err);
    frame_decoder_free(&frames);
    rpc_quit(self);
    uv_thread_join(&handler);
    return status;
}
