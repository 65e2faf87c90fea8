/* rpc.h: one JSON-RPC connection over a pair of descriptors. A process may run many.
 *
 * The thread that runs the connection only reads and writes, so it takes a cancellation whatever
 * else is going on. The handler thread gets the messages one at a time, in order, and passes any
 * that may wait to a side thread. Both kinds have WORKER_STACK_BYTES. Input that is no valid
 * message is answered here. */
#pragma once

#include <stdatomic.h>

#include "server/message.h"
#include "server/peer.h"
#include "server/thread_pool.h"

typedef struct rpc rpc;

/* One received message. It lasts until its handler returns, which must have answered, deferred or
 * held a request. */
typedef struct {
    rpc *connection;
    message message;
    uint32_t answers; /* In a result or an error: what rpc_request() returned. */
    atomic_bool cancelled;
} rpc_call;

typedef void rpc_handler(void *context, rpc_call *call);

typedef struct {
    framing style;
    const char *cancel_method; /* The notification that cancels a request... */
    const char *cancel_id;     /* ...and the parameter that says which. */
    rpc_handler *handle;
    void (*wake)(void *context); /* Optional: see rpc_wake(). */
    void *context;
} rpc_service;

cg_status rpc_new(rpc **out, rpc_channel channel, const rpc_service *service, cg_error *err);
void rpc_free(rpc *self);

/* Serves until it is told to stop or quit, the peer is gone, or the input has ended and all of it
 * is answered. Fails if the peer does not read. No handler is running when it returns. */
cg_status rpc_run(rpc *self, cg_error *err);

/* For any thread. None of these blocks. `result` and `params` are JSON; empty params are left out.
 */

void rpc_reply(const rpc_call *call, slice result);
void rpc_refuse(const rpc_call *call, int code, const char *reason);
void rpc_notify(rpc *self, const char *method, slice params);

/* Sends a request, whose answer reaches the handler as a MESSAGE_RESULT or MESSAGE_ERROR with the
 * same method. Returns its number, which is not 0. */
uint32_t rpc_request(rpc *self, const char *method, slice params);

/* Has the service woken on the handler thread, once the delay is over and no message is waiting.
 * Several requests make one waking, at the earliest of their times. */
void rpc_wake(rpc *self, uint32_t delay_ms);

/* Cancels what is running and drops what is waiting. What has been sent is still written. */
void rpc_quit(rpc *self);

/* For the handler thread alone. */

/* Once the current handler has returned, `handle` gets the call on a side thread. It does so even
 * if the call is cancelled, so it may free `context`. */
void rpc_defer(rpc_call *call, work_queue where, rpc_handler *handle, void *context);

/* As rpc_defer(), for work that no message asked for. Its call is cancelled when the connection
 * ends. */
void rpc_start(rpc *self, work_queue where, rpc_handler *handle, void *context);
void rpc_await_deferred(rpc *self);

/* Sets the call aside, to be handled anew after rpc_resume(), which the service must see to. */
void rpc_hold(rpc_call *call);
void rpc_resume(rpc *self);
