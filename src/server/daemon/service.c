#include "server/daemon/service.h"

#include "server/call.h"
#include "server/daemon/wire.h"
#include "server/lsp/lsp.h"

typedef struct {
    const service *wanted;
    registry *workspaces;
} call_server;

static cg_status run_call(strbuf *out, const call_server *self, rpc_call *call, cg_error *err)
{
    const method *wanted = api_find(call->message.method);
    if (!wanted)
        return cg_fail(err, CG_EINVAL, "there is no method %s", call->message.method);

    config settings;
    caller_settings(&settings, self->wanted->who, self->wanted->root, NULL);
    api_client client = {.settings = &settings, .source = self->wanted->who.source};
    workspace *base;
    cg_status status =
        registry_acquire(&base, self->workspaces, self->wanted->root, &settings, err);
    if (status == CG_OK) {
        client.project = registry_services(self->workspaces, base);
        status = call_in_time(out, client, self->workspaces, &call->cancelled, wanted,
                              call->message.params, err);
        registry_release(self->workspaces, base);
    }
    config_free(&settings);
    return status;
}

static void answer_call(void *context, rpc_call *call)
{
    if (call->message.kind != MESSAGE_REQUEST)
        return;
    cg_error err;
    strbuf result = {0};
    cg_status status = run_call(&result, context, call, &err);
    if (status == CG_OK)
        rpc_reply(call, strbuf_slice(&result));
    else
        rpc_refuse(call, status, err.message);
    strbuf_free(&result);
}

/* A client cancels its call by leaving. */
static cg_status serve_calls(call_server self, rpc_channel channel, cg_error *err)
{
    rpc *connection;
    rpc_service calls = {FRAMING_LINES, "", "", .handle = answer_call, .context = &self};
    cg_status status = rpc_new(&connection, channel, &calls, err);
    if (status != CG_OK)
        return status;
    status = rpc_run(connection, err);
    rpc_free(connection);
    return status;
}

cg_status service_run(const service *self, rpc_channel channel, registry *workspaces, cg_error *err)
{
    mcp_options options = {self->root, self->tools, self->who.flags, self->who.source,
                           self->root_is_guess};
    switch (self->kind) {
    case SERVICE_LSP:
        return lsp_serve(channel, workspaces, self->who, err);
    case SERVICE_MCP:
        return mcp_serve(channel, workspaces, &options, err);
    case SERVICE_CALLS:
        return serve_calls((call_server){self, workspaces}, channel, err);
    default:
        return CG_OK;
    }
}

cg_status service_run_on_socket(const service *self, descriptor fd, registry *workspaces,
                                cg_error *err)
{
    cg_status status =
        service_run(self, (rpc_channel){fd, fd, NO_DESCRIPTOR, WIRE_HEARTBEAT_MS}, workspaces, err);
    strbuf goodbye = {0};
    goodbye_write(&goodbye, status == CG_OK ? "" : err->message);
    wire_send(fd, service_framing(self), strbuf_slice(&goodbye));
    strbuf_free(&goodbye);
    return status;
}
