/* dispatch.c: the table of methods, and the rules for when each may be called. */
#include "server/lsp/params.h"
#include "server/lsp/request.h"

enum {
    LSP_NOT_INITIALIZED = -32002,
    LSP_REQUEST_CANCELLED = -32800,
    LSP_REQUEST_FAILED = -32803,
};

typedef struct {
    const char *name;
    request_handler *handle;
    const char *uri; /* The parameter that names its document, if it is about one. */
    request_needs needs;
    bool navigates;          /* The navigation settings turn it off. */
    request_handler *finish; /* Optional: runs last, even if there is no such document. */
} request_method;

typedef struct {
    const request_method *method;
    request_context context;
} deferred_request;

#define DOCUMENT "textDocument.uri"
#define ITEM "item.uri"

static const request_method requests[] = {
    {"textDocument/hover", lsp_hover, DOCUMENT, .needs = NEEDS_GRAPH},
    {"textDocument/inlayHint", lsp_inlay_hint, DOCUMENT, .needs = NEEDS_DOCUMENT},
    {"textDocument/codeLens", lsp_code_lens, DOCUMENT, .needs = NEEDS_GRAPH},
    {"codeLens/resolve", lsp_resolve_code_lens, "data.uri", NEEDS_GRAPH,
     .finish = lsp_finish_code_lens},
    {"textDocument/diagnostic", lsp_diagnostics, DOCUMENT, NEEDS_GRAPH,
     .finish = lsp_finish_diagnostics},
    {"codegraph/symbolAt", lsp_symbol_at, DOCUMENT, .needs = NEEDS_GRAPH},

    {"textDocument/definition", lsp_definition, DOCUMENT, NEEDS_GRAPH, .navigates = true},
    {"textDocument/declaration", lsp_declaration, DOCUMENT, NEEDS_GRAPH, .navigates = true},
    {"textDocument/typeDefinition", lsp_type_definition, DOCUMENT, NEEDS_GRAPH, .navigates = true},
    {"textDocument/implementation", lsp_implementation, DOCUMENT, NEEDS_GRAPH, .navigates = true},
    {"textDocument/references", lsp_references, DOCUMENT, NEEDS_GRAPH, .navigates = true},
    {"textDocument/documentHighlight", lsp_document_highlight, DOCUMENT, NEEDS_GRAPH,
     .navigates = true},
    {"textDocument/documentSymbol", lsp_document_symbol, DOCUMENT, NEEDS_DOCUMENT,
     .navigates = true},
    {"textDocument/prepareRename", lsp_prepare_rename, DOCUMENT, NEEDS_GRAPH, .navigates = true},
    {"textDocument/rename", lsp_rename, DOCUMENT, NEEDS_GRAPH, .navigates = true},
    {"workspace/willRenameFiles", .handle = lsp_will_rename_files, .navigates = true},
    {"workspace/symbol", .handle = lsp_workspace_symbol, .navigates = true},

    {"textDocument/prepareCallHierarchy", lsp_prepare_call_hierarchy, DOCUMENT, NEEDS_GRAPH,
     .navigates = true},
    {"callHierarchy/incomingCalls", lsp_incoming_calls, ITEM, NEEDS_GRAPH, .navigates = true},
    {"callHierarchy/outgoingCalls", lsp_outgoing_calls, ITEM, NEEDS_GRAPH, .navigates = true},
    {"textDocument/prepareTypeHierarchy", lsp_prepare_type_hierarchy, DOCUMENT, NEEDS_GRAPH,
     .navigates = true},
    {"typeHierarchy/supertypes", lsp_supertypes, ITEM, NEEDS_GRAPH, .navigates = true},
    {"typeHierarchy/subtypes", lsp_subtypes, ITEM, NEEDS_GRAPH, .navigates = true},
};

static const struct {
    const char *name;
    message_kind kind;
    notification_handler *handle;
} notifications[] = {
    {"initialized", MESSAGE_NOTIFICATION, lsp_initialized},
    {"exit", MESSAGE_NOTIFICATION, lsp_exit},
    {"textDocument/didOpen", MESSAGE_NOTIFICATION, lsp_did_open},
    {"textDocument/didChange", MESSAGE_NOTIFICATION, lsp_did_change},
    {"textDocument/didSave", MESSAGE_NOTIFICATION, lsp_did_save},
    {"textDocument/didClose", MESSAGE_NOTIFICATION, lsp_did_close},
    {"workspace/didChangeWorkspaceFolders", MESSAGE_NOTIFICATION, lsp_did_change_folders},
    {"workspace/didChangeWatchedFiles", MESSAGE_NOTIFICATION, lsp_did_change_watched_files},
    {"workspace/didChangeConfiguration", MESSAGE_NOTIFICATION, lsp_did_change_configuration},
    {"workspace/configuration", MESSAGE_RESULT, lsp_take_configuration},
};

static void handle_notification(lsp_server *self, const message *received)
{
    for (size_t i = 0; i < COUNT_OF(notifications); i++) {
        if (notifications[i].kind != received->kind ||
            strcmp(notifications[i].name, received->method) != 0)
            continue;
        cg_error err;
        bool allowed = self->stage == STAGE_SERVING || notifications[i].handle == lsp_exit;
        if (allowed && notifications[i].handle(self, received->params, &err) != CG_OK)
            events_log(self, received->method, err.message);
    }
}

void lsp_answer(const rpc_call *call, cg_status status, slice result, const cg_error *err)
{
    if (status == CG_OK)
        rpc_reply(call, result.len ? result : SLICE("null"));
    else if (status == CG_ECANCELLED)
        rpc_refuse(call, LSP_REQUEST_CANCELLED, "the request was cancelled");
    else
        rpc_refuse(call, status == CG_EINVAL ? RPC_INVALID_PARAMS : LSP_REQUEST_FAILED,
                   err->message);
}

static void answer_here(lsp_server *self, const rpc_call *call, request_handler *handle)
{
    lsp_request request = {self, .params = call->message.params, .cancelled = &call->cancelled};
    cg_status status = handle(&request);
    lsp_answer(call, status, strbuf_slice(&request.out), &request.error);
    request_free(&request);
}

/* A client that will be told to ask again need not wait for the first index. Any other would keep
 * a partial answer. */
static request_needs needs_of(const request_method *method, const client_capabilities *client)
{
    bool asks_again = (method->handle == lsp_code_lens && client->refreshes_lenses) ||
                      (method->handle == lsp_diagnostics && client->refreshes_diagnostics);
    return asks_again ? NEEDS_DOCUMENT : method->needs;
}

static cg_status run(lsp_request *request, const request_method *method)
{
    if (*request->cancelled)
        return CG_ECANCELLED;
    if (method->navigates && !request->context->client_settings.navigation)
        return CG_OK;
    request_needs needs = needs_of(method, &request->server->client);
    cg_status status =
        method->uri ? request_on_document(request, needs, method->handle) : method->handle(request);
    return status == CG_OK && method->finish ? method->finish(request) : status;
}

static void answer_deferred(void *context, rpc_call *call)
{
    deferred_request *self = context;
    lsp_request request = {self->context.server, &self->context, call->message.params,
                           &call->cancelled, .navigates = self->method->navigates};
    cg_status status = run(&request, self->method);
    lsp_answer(call, status, strbuf_slice(&request.out), &request.error);
    request_free(&request);
    request_context_free(&self->context);
    free(self);
}

/* The queue takes one at a time, so requests of one kind are answered in the order of their
 * arrival. */
static void defer(lsp_server *self, rpc_call *call, const request_method *method)
{
    slice uri = {0};
    cg_error err;
    if (method->uri && param_string(&uri, call->message.params, method->uri, &err) != CG_OK) {
        lsp_answer(call, CG_EINVAL, SLICE(""), &err);
        return;
    }
    settings_follow_files(self);
    deferred_request *work = cg_malloc(sizeof *work);
    work->method = method;
    if (method->uri)
        request_context_of_document(&work->context, self, uri.ptr);
    else
        request_context_of_all_folders(&work->context, self);
    rpc_defer(call, (work_queue){request_context_queue_key(&work->context, method->name), 1},
              answer_deferred, work);
}

static void handle_request(lsp_server *self, rpc_call *call)
{
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (strcmp(requests[i].name, call->message.method) == 0) {
            defer(self, call, &requests[i]);
            return;
        }
    }
    char *reason = cg_format("there is no method \"%s\"", call->message.method);
    rpc_refuse(call, RPC_METHOD_NOT_FOUND, reason);
    free(reason);
}

void lsp_dispatch(void *context, rpc_call *call)
{
    lsp_server *self = context;
    bool initializes = strcmp(call->message.method, "initialize") == 0;
    if (call->answers && strcmp(call->message.method, "window/workDoneProgress/create") == 0)
        progress_take_answer(self, call);
    else if (call->message.kind != MESSAGE_REQUEST)
        handle_notification(self, &call->message);
    else if (self->stage == STAGE_NEW && !initializes)
        rpc_refuse(call, LSP_NOT_INITIALIZED, "\"initialize\" must come first");
    else if (self->stage == STAGE_SHUT_DOWN)
        rpc_refuse(call, RPC_INVALID_REQUEST, "the server has been shut down");
    else if (self->stage == STAGE_SERVING && initializes)
        rpc_refuse(call, RPC_INVALID_REQUEST, "the server is initialized already");
    else if (initializes || strcmp(call->message.method, "shutdown") == 0)
        answer_here(self, call, initializes ? lsp_initialize : lsp_shutdown);
    else if (!lsp_forward(self, call))
        handle_request(self, call);
}
