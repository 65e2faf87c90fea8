/* service.h: what a connection may be for. Each runs alike in the daemon and in a client. */
#pragma once

#include "server/caller.h"
#include "server/mcp/mcp.h"

typedef enum {
    SERVICE_NONE, /* Only the daemon's description is wanted, which does not keep it alive. */
    SERVICE_LSP,
    SERVICE_MCP,

    /* For the command line: JSON-RPC in lines, with the methods under their plain names. An
     * error's code is a cg_status. */
    SERVICE_CALLS,
    SERVICE_COUNT,
} service_kind;

/* All is borrowed. */
typedef struct {
    service_kind kind;
    caller who;
    const char *root; /* Absolute. An editor names its own. */
    mcp_tool_set tools;
    bool root_is_guess; /* See mcp.h. */
} service;

static inline framing service_framing(const service *self)
{
    return self->kind == SERVICE_LSP ? FRAMING_HEADERS : FRAMING_LINES;
}

/* Serves one client to its end. */
cg_status service_run(const service *self, rpc_channel channel, registry *workspaces,
                      cg_error *err);

/* As service_run(), on a socket, and then sends the goodbye of wire.h. The caller closes the
 * socket. */
cg_status service_run_on_socket(const service *self, descriptor fd, registry *workspaces,
                                cg_error *err);
