/* peer.h: the other end of a connection: framed input, and output that never blocks its writers,
 * however slowly the other end reads.
 *
 * A peer belongs to the thread of its event loop, but any thread may call peer_send(). */
#pragma once

#include <uv.h>

#include "server/framing.h"
#include "system/event_loop.h"

/* All are borrowed, and may be pipes, sockets or files. Needs process_survive_closed_pipes(). */
typedef struct {
    descriptor input, output;
    descriptor stop;       /* The connection ends when this is readable. May be NO_DESCRIPTOR. */
    uint32_t heartbeat_ms; /* Unless 0, an empty message is sent this often, as a sign of life. */
} rpc_channel;

/* The process's own input and output. Call it once. The channel stops at a signal that asks the
 * process to end, and a second such signal ends the process at once. */
cg_status rpc_channel_of_process(rpc_channel *out, cg_error *err);

typedef enum {
    OUTPUT_EMPTY,
    OUTPUT_WAITING,    /* The other end has yet to take some of it. */
    OUTPUT_CLOSED,     /* From here on, whatever is sent is dropped. */
    OUTPUT_OVERFLOWED, /* Closed, because too much was left unread. */
} output_state;

typedef struct {
    event_loop *loop;
    stream *stream, *stop;
    frame_decoder frames;

    uv_mutex_t lock; /* Guards the rest. */
    output_state state;
    strbuf output;
    size_t written;
} peer;

void peer_open(peer *self, event_loop *loop, rpc_channel channel, frame_decoder frames);
void peer_close(peer *self);

/* Both write what they can at once. */
void peer_send(peer *self, slice body);
void peer_send_error(peer *self, const char *id, int code, const char *reason);

/* Writes what it can, and has the loop's next wait end when it can write more or, if `reading`, has
 * input. */
output_state peer_flush(peer *self, bool reading);

/* After a wait: passes on each message that has come, and answers damaged input with an error.
 * False at the end of the input. */
bool peer_read(peer *self, void (*receive)(void *context, slice body), void *context);

/* A server's step: flushes, and waits for the loop. Once the server `is_done`, it waits only for
 * the client to take the last answers. False when the connection is over; *failure is set if that
 * is because the client does not read. */
bool peer_wait(peer *client, bool reading, bool is_done, uint64_t timeout_ms, cg_status *failure,
               cg_error *err);
