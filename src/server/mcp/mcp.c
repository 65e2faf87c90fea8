/* mcp.c: a connection, its handshake and its table of requests. Nothing here waits for an index. */
#include "base/json_writer.h"
#include "server/mcp/server.h"

#define NEWEST_REVISION "2025-11-25"
#define REVISIONS NEWEST_REVISION " 2025-06-18 2025-03-26 2024-11-05 2024-10-07"

static const char instructions[] =
    "A live graph of this project's code: every answer reflects the files as they are now. "
    "For a question about how something works, start with `explore`; it gives the relevant source, "
    "so you need not read those lines again. Use `search` to find a symbol, `node` to read one, "
    "`callers`, `callees` and `trace` to follow calls, and `impact` before changing a symbol. "
    "After a change, `tests` gives the command that runs the tests it needs. "
    "`symbol` takes a name, Class.method, or a qualified name from an earlier answer. "
    "Calls marked possible are guesses by name. For string literals, for files in other languages, "
    "and where an answer says that a file was skipped, search or read the files directly.";

static void initialize(mcp_server *self, rpc_call *call)
{
    const char *wanted = member_text(call->message.params, "protocolVersion");
    strbuf out = {0};
    jw_object(&out, NULL);
    jw_string(&out, "protocolVersion",
              *wanted && slice_among(slice_of(wanted), REVISIONS) ? wanted : NEWEST_REVISION);
    jw_raw(&out, "capabilities", SLICE("{\"tools\":{}}"));
    jw_raw(&out, "serverInfo",
           SLICE("{\"name\":\"" PACKAGE_NAME "\",\"version\":\"" PACKAGE_VERSION "\"}"));
    jw_string(&out, "instructions", instructions);
    jw_end_object(&out);
    rpc_reply(call, strbuf_slice(&out));
    strbuf_free(&out);

    self->roots.is_followed =
        self->options->root_is_guess && json_at(call->message.params, "capabilities.roots");
    if (!self->roots.is_followed)
        mcp_start_project(self);
}

static void ping(mcp_server *self, rpc_call *call)
{
    (void)self;
    rpc_reply(call, SLICE("{}"));
}

static const struct {
    const char *name;
    void (*handle)(mcp_server *self, rpc_call *call);
} requests[] = {
    {"initialize", initialize},
    {"ping", ping},
    {"tools/list", mcp_list_tools},
    {"tools/call", mcp_call_tool},
};

static void handle_request(mcp_server *self, rpc_call *call)
{
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (strcmp(requests[i].name, call->message.method) == 0) {
            requests[i].handle(self, call);
            return;
        }
    }
    char *reason = cg_format("there is no method \"%s\"", call->message.method);
    rpc_refuse(call, RPC_METHOD_NOT_FOUND, reason);
    free(reason);
}

static void dispatch(void *server, rpc_call *call)
{
    slice name = slice_of(call->message.method);
    if (call->message.kind == MESSAGE_REQUEST)
        handle_request(server, call);
    else if (call->answers && slice_is(name, "roots/list"))
        mcp_take_roots(server, call);
    else if (slice_among(name, "notifications/initialized notifications/roots/list_changed"))
        mcp_request_roots(server);
}

static void wake(void *server)
{
    mcp_watch_roots(server);
    mcp_watch_calls(server);
}

cg_status mcp_serve(rpc_channel channel, registry *workspaces, const mcp_options *options,
                    cg_error *err)
{
    mcp_server self = {.workspaces = workspaces, .options = options};
    rpc_service service = {
        .style = FRAMING_LINES,
        .cancel_method = "notifications/cancelled",
        .cancel_id = "requestId",
        .handle = dispatch,
        .wake = wake,
        .context = &self,
    };
    cg_status status = rpc_new(&self.connection, channel, &service, err);
    if (status != CG_OK)
        return status;

    uv_mutex_init(&self.lock);
    status = rpc_run(self.connection, err);
    mcp_close_projects(&self);
    string_vec_free(&self.roots.folders);
    vec_free(&self.unanswered);
    uv_mutex_destroy(&self.lock);
    rpc_free(self.connection);
    return status;
}
