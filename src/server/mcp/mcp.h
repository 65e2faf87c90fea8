/* mcp.h: the codegraph/ methods as the tools of a Model Context Protocol server. */
#pragma once

#include "server/registry.h"
#include "server/rpc.h"

/* Which tools are listed. Any can be called. */
typedef enum {
    MCP_TOOLS_CORE,
    MCP_TOOLS_ALL,
} mcp_tool_set;

/* All is borrowed. */
typedef struct {
    const char *root; /* If it cannot be indexed, each call of a tool says why. */
    mcp_tool_set tools;
    json_object *flags; /* Settings from the command line. May be NULL. */

    const config_source *source; /* Of the settings, if the client is another process. */
    bool root_is_guess; /* It is only where the server started, so the host's roots count more. */
} mcp_options;

/* Serves one connection until it ends. */
cg_status mcp_serve(rpc_channel channel, registry *workspaces, const mcp_options *options,
                    cg_error *err);
