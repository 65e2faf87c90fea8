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
    workspace *base;  /* NULL until the root could be opened. */
    uint64_t applied; /* The digest of the settings that `base` was last given. */
    struct {
        bool is_followed; /* The host has roots, and they choose the project. */
        uint32_t request; /* The latest request for them, or 0. */
        uint64_t due_at;  /* By clock_ms(): when calls stop waiting for its answer. 0 if none do. */
        string_vec folders; /* The roots that can be projects. */
    } roots;

    uv_mutex_t lock; /* Guards the rest. */
    VEC(tool_call *) unanswered;
    workspace *last_other; /* Of the last `projectPath`, kept loaded for the next. */
} mcp_server;

/* project.c */

/* Loads the settings as the files now have them, and makes `base` the root's workspace under them.
 * The caller frees both outputs, whatever the outcome. `problems` may be NULL. */
cg_status mcp_open_project(mcp_server *self, config *settings, string_vec *problems, cg_error *err);

/* Starts the index. Whatever goes wrong is told to the first call of a tool. */
void mcp_start_project(mcp_server *self);
void mcp_close_projects(mcp_server *self);

/* roots.c */

void mcp_request_roots(mcp_server *self);
void mcp_take_roots(mcp_server *self, const rpc_call *answer);

/* Whether the project is unknown as yet. A call that is held for it will be resumed. */
bool mcp_awaits_roots(mcp_server *self);

/* Stops waiting for an answer that is overdue. */
void mcp_watch_roots(mcp_server *self);

/* The folder of the project. */
const char *mcp_root(const mcp_server *self);

/* tools.c */

void mcp_list_tools(mcp_server *self, rpc_call *call);

/* calls.c */

void mcp_call_tool(mcp_server *self, rpc_call *call);

/* Ends the calls that are overdue, and reports progress on the others. */
void mcp_watch_calls(mcp_server *self);
