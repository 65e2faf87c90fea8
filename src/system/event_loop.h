/* event_loop.h: waiting for any of several streams, a wake-up or a timeout.
 *
 * A loop and its streams belong to one thread, unless a function says otherwise. That thread says
 * what it wants of each stream, waits, and then asks each what has happened. */
#pragma once

#include "system/file.h"

typedef struct event_loop event_loop;
typedef struct stream stream;

#define NO_TIMEOUT UINT64_MAX

cg_status event_loop_new(event_loop **out, cg_error *err);

/* Its streams must have been closed. Accepts NULL. */
void event_loop_free(event_loop *self);

/* Ends the current wait, or else the next one. Any thread may call it. */
void event_loop_wake(event_loop *self);

/* False if the time ran out with no event. It may also return early for no reason. */
bool event_loop_wait(event_loop *self, uint64_t timeout_ms);

/* Borrows an input and an output: pipes, sockets, terminals or files. They may be the same, and
 * either may be NO_DESCRIPTOR. They do not block until the stream is closed. */
stream *stream_open(event_loop *loop, descriptor input, descriptor output);
void stream_close(stream *self);

/* Chooses what ends the next wait, and forgets earlier events. A hang-up always ends it. */
void stream_want(stream *self, bool reading, bool writing);

/* Whether the input has bytes, a connection or its end; whether the output has lost its reader. */
bool stream_is_readable(const stream *self);
bool stream_has_hung_up(const stream *self);

/* Appends what has come, which may be nothing. False at the end of the input. */
bool stream_read(stream *self, strbuf *out);

/* Writes what it can at once, and takes that off *bytes. False if the output is closed. Any thread
 * may call it. */
bool stream_write(stream *self, slice *bytes);
