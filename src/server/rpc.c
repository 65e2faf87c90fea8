#include "server/rpc.h"

#include "base/list.h"
#include "system/clock.h"
#include "system/thread.h"

enum {
    /* Reading pauses while more input than this awaits its handlers. */
    MAX_WAITING_BYTES = 4 << 20,
};

#define NEVER UINT64_MAX

typedef struct {
    rpc_call call; /* First, so that a call leads back to its task. */
    size_t bytes;
    bool is_held;
    work_queue where;
    rpc_handler *deferred_to;
    void *context;
    list_link in_queue, in_unfinished;
} task;

struct rpc {
    rpc_service service;
    event_loop *loop; /* The I/O thread's. Waking it makes that look at the state again. */
    peer client;
    atomic_uint requests_sent;
    thread_pool *side_threads;
    uint32_t heartbeat_ms;
    uint64_t heartbeat_at; /* The I/O thread's own. By clock_ms(). */

    uv_mutex_t lock; /* Guards the rest. */
    uv_cond_t handler_needed;
    list_link ordered, held; /* Not started yet. */
    list_link unfinished;    /* Those, and the deferred and running ones. */
    size_t unfinished_bytes;
    uint32_t deferred_count; /* Waiting or running. */
    uint64_t wake_at;        /* By uv_hrtime(). */
    bool input_ended, quitting;
    bool served; /* No handler will run again. */
};

cg_status rpc_new(rpc **out, rpc_channel channel, const rpc_service *service, cg_error *err)
{
    event_loop *loop;
    cg_status status = event_loop_new(&loop, err);
    if (status != CG_OK)
        return status;

    rpc *self = *out = cg_malloc(sizeof *self);
    *self = (rpc){*service, loop, .heartbeat_ms = channel.heartbeat_ms, .wake_at = NEVER};
    self->side_threads = thread_pool_new();
    peer_open(&self->client, loop, channel, (frame_decoder){service->style});
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->handler_needed);
    list_init(&self->ordered);
    list_init(&self->held);
    list_init(&self->unfinished);
    return CG_OK;
}

void rpc_free(rpc *self)
{
    thread_pool_free(self->side_threads);
    uv_cond_destroy(&self->handler_needed);
    uv_mutex_destroy(&self->lock);
    peer_close(&self->client);
    event_loop_free(self->loop);
    free(self);
}

/* Sending. */

static void send_call(rpc *self, const char *id, const char *method, slice params)
{
    strbuf json = {0};
    message_write_call(&json, id, method, params);
    peer_send(&self->client, strbuf_slice(&json));
    strbuf_free(&json);
}

void rpc_reply(const rpc_call *call, slice result)
{
    strbuf json = {0};
    message_write_result(&json, call->message.id, result);
    peer_send(&call->connection->client, strbuf_slice(&json));
    strbuf_free(&json);
}

void rpc_refuse(const rpc_call *call, int code, const char *reason)
{
    peer_send_error(&call->connection->client, call->message.id, code, reason);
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
        event_loop_wake(self->loop);
    self->unfinished_bytes -= done->bytes;
    list_remove(&done->in_unfinished);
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

static void pass_to_side_thread(rpc *self, task *slow)
{
    self->deferred_count++;
    uv_mutex_unlock(&self->lock);
    thread_pool_add(self->side_threads, slow->where, rpc_run_deferred, slow, &slow->call.cancelled);
    uv_mutex_lock(&self->lock);
}

static void run_ordered(rpc *self, task *next)
{
    list_remove(&next->in_queue);
    next->is_held = false;
    if (!self->quitting) {
        uv_mutex_unlock(&self->lock);
        self->service.handle(self->service.context, &next->call);
        uv_mutex_lock(&self->lock);
    }
    if (next->deferred_to)
        pass_to_side_thread(self, next);
    else if (next->is_held)
        list_insert(&self->held, &next->in_queue);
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

/* The held calls go back before those that came after them. */
static void resume(rpc *self)
{
    list_link *later = self->ordered.next;
    list_each(each, &self->held, task, in_queue) {
        list_remove(&each->in_queue);
        list_insert(later, &each->in_queue);
    }
}

/* Does or awaits the next thing. False once there is nothing more to do. */
static bool handle_next(rpc *self)
{
    if (self->quitting)
        resume(self);
    task *next = list_first(&self->ordered, task, in_queue);
    uint64_t now = uv_hrtime(), wake_at = self->quitting ? NEVER : self->wake_at;
    if (next)
        run_ordered(self, next);
    else if (wake_at <= now)
        run_wake(self);
    else if (self->input_ended && !self->deferred_count && list_is_empty(&self->held))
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
    while (handle_next(self))
        continue;
    self->served = true;
    uv_mutex_unlock(&self->lock);
    event_loop_wake(self->loop);
}

void rpc_defer(rpc_call *call, work_queue where, rpc_handler *handle, void *context)
{
    task *slow = (task *)call;
    slow->where = where;
    slow->deferred_to = handle;
    slow->context = context;
}

void rpc_start(rpc *self, work_queue where, rpc_handler *handle, void *context)
{
    task *fresh = cg_memdup(&(task){.call.connection = self}, sizeof *fresh);
    rpc_defer(&fresh->call, where, handle, context);
    uv_mutex_lock(&self->lock);
    fresh->call.cancelled = self->quitting;
    list_insert(&self->unfinished, &fresh->in_unfinished);
    pass_to_side_thread(self, fresh);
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
    uint64_t when = uv_hrtime() + delay_ms * NS_PER_MS;
    uv_mutex_lock(&self->lock);
    self->wake_at = MIN(self->wake_at, when);
    uv_cond_signal(&self->handler_needed);
    uv_mutex_unlock(&self->lock);
}

void rpc_quit(rpc *self)
{
    uv_mutex_lock(&self->lock);
    self->quitting = self->input_ended = true;
    list_each(each, &self->unfinished, task, in_unfinished)
        each->call.cancelled = true;
    uv_cond_signal(&self->handler_needed);
    uv_mutex_unlock(&self->lock);
}

/* Receiving. */

static void cancel_request(rpc *self, json_object *params)
{
    char *id = message_encode_id(json_at(params, self->service.cancel_id));
    uv_mutex_lock(&self->lock);
    list_each(each, &self->unfinished, task, in_unfinished)
        if (id && each->call.message.id && strcmp(each->call.message.id, id) == 0)
            each->call.cancelled = true;
    uv_mutex_unlock(&self->lock);
    thread_pool_note_cancellation(self->side_threads);
    free(id);
}

/* Takes ownership of the message, unless the input has ended: then it returns false. */
static bool enqueue(rpc *self, const message *received, uint32_t answers, size_t bytes)
{
    uv_mutex_lock(&self->lock);
    bool open = !self->input_ended;
    if (open) {
        task *fresh =
            cg_memdup(&(task){.call = {self, *received, answers}, .bytes = bytes}, sizeof *fresh);
        list_insert(&self->ordered, &fresh->in_queue);
        list_insert(&self->unfinished, &fresh->in_unfinished);
        self->unfinished_bytes += bytes;
    }
    uv_mutex_unlock(&self->lock);
    uv_cond_signal(&self->handler_needed);
    return open;
}

static void receive(void *context, slice text)
{
    rpc *self = context;
    message received;
    cg_error err;
    int code = message_parse(&received, text, &err);
    if (code) {
        peer_send_error(&self->client, received.id, code, err.message);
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

static void end_input(rpc *self)
{
    uv_mutex_lock(&self->lock);
    self->input_ended = true;
    uv_cond_signal(&self->handler_needed);
    uv_mutex_unlock(&self->lock);
}

/* Sends a heartbeat if one is due, and returns how long it is until the next. */
static uint64_t keep_heartbeat(rpc *self)
{
    if (!self->heartbeat_ms)
        return NO_TIMEOUT;
    uint64_t now = clock_ms();
    if (now >= self->heartbeat_at) {
        self->heartbeat_at = now + self->heartbeat_ms;
        peer_send(&self->client, SLICE(""));
    }
    return self->heartbeat_at - now;
}

static cg_status exchange_messages(rpc *self, cg_error *err)
{
    for (cg_status status = CG_OK;;) {
        uv_mutex_lock(&self->lock);
        bool reading = !self->input_ended && self->unfinished_bytes <= MAX_WAITING_BYTES;
        bool served = self->served;
        uv_mutex_unlock(&self->lock);

        uint64_t timeout_ms = served ? NO_TIMEOUT : keep_heartbeat(self);
        if (!peer_wait(&self->client, reading, served, timeout_ms, &status, err))
            return status;
        if (!peer_read(&self->client, receive, self))
            end_input(self);
    }
}

cg_status rpc_run(rpc *self, cg_error *err)
{
    uv_thread_t handler;
    cg_status status = thread_start(&handler, handler_thread, self, err);
    if (status != CG_OK)
        return status;
    status = exchange_messages(self, err);
    rpc_quit(self);
    uv_thread_join(&handler);
    return status;
}
