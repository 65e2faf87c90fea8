#include "server/peer.h"

#include "server/message.h"
#include "system/ipc.h"
#include "system/process.h"

enum {
    MAX_UNREAD_BYTES = 64 << 20,
    KEPT_CAPACITY = 1 << 20, /* A buffer that one large answer has grown past this is not kept. */
    LINGER_MS = 5000,        /* How long the last answers wait for a client that takes none. */
};

cg_status rpc_channel_of_process(rpc_channel *out, cg_error *err)
{
    descriptor stop[2];
    cg_status status = pipe_open(stop, err);
    if (status != CG_OK)
        return status;
    process_divert_signals(stop[1], true);
    process_survive_closed_pipes();
    *out = (rpc_channel){STANDARD_INPUT, STANDARD_OUTPUT, .stop = stop[0]};
    return CG_OK;
}

void peer_open(peer *self, event_loop *loop, rpc_channel channel, frame_decoder frames)
{
    *self = (peer){loop, stream_open(loop, channel.input, channel.output),
                   stream_open(loop, channel.stop, NO_DESCRIPTOR), frames};
    uv_mutex_init(&self->lock);
}

void peer_close(peer *self)
{
    stream_close(self->stream);
    stream_close(self->stop);
    frame_decoder_free(&self->frames);
    strbuf_free(&self->output);
    uv_mutex_destroy(&self->lock);
    *self = (peer){0};
}

/* Output. */

/* With the lock. */
static output_state write_some(peer *self)
{
    slice rest = slice_cut(strbuf_slice(&self->output), self->written, self->output.len);
    bool is_open = stream_write(self->stream, &rest);
    self->written = self->output.len - rest.len;
    if (rest.len)
        return is_open ? OUTPUT_WAITING : OUTPUT_CLOSED;
    self->written = 0;
    strbuf_truncate(&self->output, 0);
    if (self->output.cap > KEPT_CAPACITY)
        strbuf_free(&self->output);
    return OUTPUT_EMPTY;
}

void peer_send(peer *self, slice body)
{
    uv_mutex_lock(&self->lock);
    size_t unread = self->output.len - self->written;
    if (self->state == OUTPUT_WAITING && unread > MAX_UNREAD_BYTES)
        self->state = OUTPUT_OVERFLOWED;
    if (self->state < OUTPUT_CLOSED) {
        if (self->written > unread) {
            strbuf_splice(&self->output, 0, self->written, SLICE(""));
            self->written = 0;
        }
        frame_encode(&self->output, self->frames.style, body);
        self->state = write_some(self);
    }
    if (self->state != OUTPUT_EMPTY)
        event_loop_wake(self->loop);
    uv_mutex_unlock(&self->lock);
}

void peer_send_error(peer *self, const char *id, int code, const char *reason)
{
    strbuf json = {0};
    message_write_error(&json, id, code, reason);
    peer_send(self, strbuf_slice(&json));
    strbuf_free(&json);
}

output_state peer_flush(peer *self, bool reading)
{
    uv_mutex_lock(&self->lock);
    if (self->state == OUTPUT_WAITING)
        self->state = write_some(self);
    output_state state = self->state;
    uv_mutex_unlock(&self->lock);
    stream_want(self->stream, reading, state == OUTPUT_WAITING);
    return state;
}

/* Input. */

bool peer_read(peer *self, void (*receive)(void *context, slice body), void *context)
{
    if (!stream_is_readable(self->stream))
        return true;
    strbuf bytes = {0};
    bool is_open = stream_read(self->stream, &bytes);
    frame_decoder_feed(&self->frames, strbuf_slice(&bytes));
    strbuf_free(&bytes);

    /* This program ends every line, so an open one of its own was cut short. */
    if (!is_open && !self->frames.trusted)
        frame_decoder_end(&self->frames);

    slice body;
    cg_error err;
    frame_state state;
    while ((state = frame_decoder_next(&self->frames, &body, &err)) != FRAME_PENDING) {
        if (state == FRAME_READY)
            receive(context, body);
        else
            peer_send_error(self, NULL, RPC_PARSE_ERROR, err.message);
    }
    return is_open;
}

bool peer_wait(peer *client, bool reading, bool is_done, uint64_t timeout_ms, cg_status *failure,
               cg_error *err)
{
    output_state output = peer_flush(client, reading);
    if (output == OUTPUT_OVERFLOWED)
        *failure = cg_fail(err, CG_ETOOBIG, "the client has left more than %d bytes unread",
                           MAX_UNREAD_BYTES);
    if (output >= OUTPUT_CLOSED || (is_done && output == OUTPUT_EMPTY))
        return false;

    stream_want(client->stop, true, false);
    if (!event_loop_wait(client->loop, is_done ? LINGER_MS : timeout_ms) && is_done) {
        *failure = cg_fail(err, CG_EIO, "the client did not read its last answers within %d ms",
                           LINGER_MS);
        return false;
    }
    return !stream_is_readable(client->stop) && !stream_has_hung_up(client->stream);
}
