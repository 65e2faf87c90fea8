/* wire.h: what a client and its daemon say around their JSON-RPC. Both are of one build.
 *
 * The client sends a line of JSON that says who it is and what it wants, and the daemon answers
 * with a line of its own. While the service runs, the daemon sends an empty message as a heartbeat,
 * which tells a slow answer from none. At its end it sends a goodbye. A connection that closes
 * without one was cut, and is made again. */
#pragma once

#include "server/daemon/service.h"

enum {
    WIRE_HEARTBEAT_MS = 2000,
    WIRE_TIMEOUT_MS = 10000, /* How long one side waits for the other. */
};

/* A greeting as the daemon holds it. The service points into it, so it must not be moved. */
typedef struct {
    service wanted;
    config_source source;
    string_vec variables;
    json_object *root;
} greeting;

/* Adds this process's folder and environment. Of its variables, only the settings are sent. */
void greeting_write(strbuf *out, const service *wanted);

/* Free it even if this fails. */
bool greeting_read(greeting *out, const char *line);
void greeting_free(greeting *self);

/* `problem` is empty if all went well. */
void goodbye_write(strbuf *out, const char *problem);
bool goodbye_read(slice *problem, slice body);

/* These wait on a socket that does not block. */

bool wire_send(descriptor socket, framing style, slice body);

/* Replaces the content of `out` with the next line that is not empty, and drops what has come after
 * it. CG_ENOTFOUND if the peer is gone, and CG_ETOOBIG if it is silent for WIRE_TIMEOUT_MS. */
cg_status wire_receive_line(strbuf *out, descriptor from);
