/* event_loop.c: streams are polled and then read or written directly, not queued through libuv's
 * own. So any thread can send its answer without a detour through the loop's thread. */
#include "system/event_loop.h"

#include <fcntl.h>

#include "system/internal.h"

/* libuv polls for no hang-up alone, but reports one as whichever events are wanted. No pipe or
 * local socket has priority data, so this event stands for a hang-up. */
#define HANG_UP UV_PRIORITIZED

struct event_loop {
    uv_loop_t uv;
    uv_async_t waker;
    uv_timer_t timer;
    bool had_event, timed_out;
};

/* One descriptor of a stream. */
typedef struct {
    descriptor fd;
    int original_flags;
    uv_poll_t *poll;      /* NULL for a file, which is always ready. Closing it frees it. */
    int wanted, happened; /* Of uv_poll_event. */
} endpoint;

struct stream {
    event_loop *loop;
    endpoint *input, *output; /* They are the same for a socket. */
    endpoint endpoints[2];
};

/* The loop. */

static void note_wake_up(uv_async_t *waker)
{
    ((event_loop *)waker->loop)->had_event = true;
}

/* A timer may run before the loop polls, and without uv_stop() the loop would then block. */
static void note_timeout(uv_timer_t *timer)
{
    ((event_loop *)timer->loop)->timed_out = true;
    uv_stop(timer->loop);
}

cg_status event_loop_new(event_loop **out, cg_error *err)
{
    event_loop *self = cg_calloc(1, sizeof *self);
    int result = uv_loop_init(&self->uv);
    *out = result == 0 ? self : NULL;
    if (result != 0) {
        if (uv_backend_fd(&self->uv) > 0)
            descriptor_close(uv_backend_fd(&self->uv)); /* libuv leaves it open. */
        free(self);
        return cg_fail(err, CG_EIO, "cannot make an event loop: %s", strerror(-result));
    }
    uv_async_init(&self->uv, &self->waker, note_wake_up);
    uv_timer_init(&self->uv, &self->timer);
    return CG_OK;
}

void event_loop_free(event_loop *self)
{
    if (!self)
        return;
    uv_close((uv_handle_t *)&self->waker, NULL);
    uv_close((uv_handle_t *)&self->timer, NULL);
    uv_run(&self->uv, UV_RUN_NOWAIT);
    uv_loop_close(&self->uv);
    free(self);
}

uv_loop_t *event_loop_uv(event_loop *self)
{
    return &self->uv;
}

void event_loop_wake(event_loop *self)
{
    uv_async_send(&self->waker);
}

bool event_loop_wait(event_loop *self, uint64_t timeout_ms)
{
    self->had_event = self->timed_out = false;
    uv_update_time(&self->uv);
    if (timeout_ms != NO_TIMEOUT)
        uv_timer_start(&self->timer, note_timeout, timeout_ms, 0);
    uv_run(&self->uv, UV_RUN_ONCE);
    uv_timer_stop(&self->timer);
    return self->had_event || !self->timed_out;
}

/* Endpoints. */

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

void handle_close_and_free(void *handle)
{
    uv_close(handle, free_handle);
}

static void note_events(uv_poll_t *poll, int status, int events)
{
    endpoint *self = poll->data;
    ((event_loop *)poll->loop)->had_event = true;
    self->happened |= status < 0 ? self->wanted : events;
    if (status < 0)
        self->wanted = 0; /* libuv stops polling after an error. */
}

static void endpoint_open(endpoint *self, event_loop *loop, descriptor fd)
{
    *self = (endpoint){fd, fcntl(fd, F_GETFL), .poll = cg_calloc(1, sizeof *self->poll)};
    self->poll->data = self;
    if (fd == NO_DESCRIPTOR || uv_poll_init(&loop->uv, self->poll, fd) != 0) {
        free(self->poll);
        self->poll = NULL;
    }
}

static void endpoint_close(endpoint *self)
{
    if (!self->poll)
        return;
    handle_close_and_free(self->poll);
    fcntl(self->fd, F_SETFL, self->original_flags);
}

static void endpoint_want(endpoint *self, event_loop *loop, int events)
{
    self->happened = self->poll || self->fd == NO_DESCRIPTOR ? 0 : events & ~HANG_UP;
    if (self->happened)
        event_loop_wake(loop);
    if (self->poll && events != self->wanted)
        uv_poll_start(self->poll, self->wanted = events, note_events);
}

/* Streams. */

stream *stream_open(event_loop *loop, descriptor input, descriptor output)
{
    stream *self = cg_calloc(1, sizeof *self);
    self->loop = loop;
    self->input = &self->endpoints[0];
    self->output = &self->endpoints[input != output];
    endpoint_open(self->input, loop, input);
    /* libuv makes the input non-blocking, which other readers of an inherited pipe would notice. */
    if (input == STANDARD_INPUT)
        fcntl(input, F_SETFL, self->input->original_flags);
    if (input != output)
        endpoint_open(self->output, loop, output);
    return self;
}

/* A terminal's input and output share their flags, so these are restored in reverse. */
void stream_close(stream *self)
{
    endpoint_close(&self->endpoints[1]);
    endpoint_close(&self->endpoints[0]);
    free(self);
}

void stream_want(stream *self, bool reading, bool writing)
{
    int input = reading ? UV_READABLE : 0, output = HANG_UP | (writing ? UV_WRITABLE : 0);
    if (self->input == self->output)
        output |= input;
    else
        endpoint_want(self->input, self->loop, input);
    endpoint_want(self->output, self->loop, output);
}

bool stream_is_readable(const stream *self)
{
    return self->input->happened & UV_READABLE;
}

bool stream_has_hung_up(const stream *self)
{
    return self->output->happened & HANG_UP;
}

bool stream_read(stream *self, strbuf *out)
{
    return descriptor_read_some(out, self->input->fd);
}

bool stream_write(stream *self, slice *bytes)
{
    int count = 0;
    while (bytes->len && count >= 0) {
        uv_buf_t part = uv_buf_init((char *)bytes->ptr, MIN(bytes->len, INT32_MAX));
        count = FS_CALL(write, self->output->fd, &part, 1, -1);
        *bytes = slice_cut(*bytes, MAX(count, 0), bytes->len);
    }
    return count >= 0 || count == UV_EAGAIN;
}
