/* server.h: what the parts of the MCP server share. */
#pragma once

#include <uv.h>

#include "server/mcp/mcp.h"

typedef struct tool_call tool_call;

typedef struct {
    rpc *connection;
    registry *workspaces;
    const mcp_options *options;

    /* The handler thread's own. */
    workspace *base; /* NULL until the root could be opened. */
    uint64_t applied; /* The digest of the settings that `base` was last given. */

    uv_mutex_t lock; /* Guards the rest. */
    VEC(tool_call *) unanswered;
    workspace *last_other; /* Of the last `projectPath`, kept loaded for the next. */
} mcp_server;

/* project.c */

/* Loads the settings as the files now have them, and makes `base` the root's workspace under them.
 * The caller frees both outputs, whatever the outcome. `problems` may be NULL. */
cg_status mcp_open_project(mcp_server *self, config *settings, string_vec *problems, cg_error *err);
void mcp_close_projects(mcp_server *self);

/* tools.c */

void mcp_list_tools(mcp_server *self, rpc_call *call);

/* calls.c */

void mcp_call_tool(mcp_server *self, rpc_call *call);

/* Ends the calls that are overdue, and reports progress on the others. */
void mcp_watch_calls(void *server);
