/* lifecycle.c: a connection from `initialize` to `exit`. */
#include "server/client_process.h"
#include "server/lsp/edits.h"
#include "server/lsp/params.h"
#include "server/lsp/request.h"

/* A client that lists no symbol kinds knows those of the protocol's first version. */
static uint32_t read_kinds(json_object *listed)
{
    uint32_t kinds = (2u << SYMBOL_KIND_ARRAY) - 1;
    each_item(item, listed) {
        uint32_t kind = json_object_get_int(item);
        kinds |= kind < 32 ? 1u << kind : 0;
    }
    return kinds;
}

static client_capabilities read_capabilities(json_object *offered)
{
    json_object *document = json_at(offered, "textDocument"),
                *whole = json_at(offered, "workspace");
    bool pulls = json_typed_at(document, "diagnostic", json_type_object);
    return (client_capabilities){
        .columns = edits_columns(offered),
        .markdown = json_has_string(json_at(document, "hover.contentFormat"), "markdown"),
        .symbol_trees =
            json_is_true_at(document, "documentSymbol.hierarchicalDocumentSymbolSupport"),
        .progress = json_is_true_at(offered, "window.workDoneProgress"),
        .configuration = json_is_true_at(whole, "configuration"),
        .pulls_diagnostics = pulls,
        .refreshes_lenses = json_is_true_at(whole, "codeLens.refreshSupport"),
        .refreshes_hints = json_is_true_at(whole, "inlayHint.refreshSupport"),
        .refreshes_diagnostics = pulls && json_is_true_at(whole, "diagnostics.refreshSupport"),
        .prepares_renames = json_is_true_at(document, "rename.prepareSupport"),
        .renames_files =
            json_has_string(json_at(whole, "workspaceEdit.resourceOperations"), "rename"),
        .shows_callers = json_is_true_at(offered, "experimental.codegraph.showCallers"),
        .outline_kinds = read_kinds(json_at(document, "documentSymbol.symbolKind.valueSet")),
        .search_kinds = read_kinds(json_at(whole, "symbol.symbolKind.valueSet")),
        .hears_changes = json_is_true_at(offered, "experimental.codegraph.changed"),
    };
}

static void write_capabilities(strbuf *out, const lsp_server *self)
{
    static const char *const navigation[] = {
        "definitionProvider",     "declarationProvider",     "typeDefinitionProvider",
        "implementationProvider", "referencesProvider",      "documentHighlightProvider",
        "documentSymbolProvider", "workspaceSymbolProvider", "callHierarchyProvider",
        "typeHierarchyProvider",
    };
    jw_object(out, "capabilities");
    jw_string(out, "positionEncoding", self->client.columns == COLUMNS_UTF8 ? "utf-8" : "utf-16");
    jw_raw(out, "textDocumentSync", SLICE("{\"openClose\":true,\"change\":2,\"save\":true}"));
    bool navigates = settings_of_client(self)->navigation;
    in_object(out, "workspace") {
        jw_raw(out, "workspaceFolders", SLICE("{\"supported\":true,\"changeNotifications\":true}"));
        if (navigates)
            jw_raw(out, "fileOperations",
                   SLICE("{\"willRename\":{\"filters\":[{\"scheme\":\"file\",\"pattern\":{\"glob\":"
                         "\"**/*\"}}]}}"));
    }
    jw_raw(out, "renameProvider",
           slice_of(navigates && self->client.prepares_renames ? "{\"prepareProvider\":true}"
                    : navigates                                ? "true"
                                                               : "false"));
    jw_bool(out, "hoverProvider", true);
    jw_bool(out, "inlayHintProvider", true);
    jw_raw(out, "codeLensProvider", SLICE("{\"resolveProvider\":true}"));
    if (self->client.pulls_diagnostics)
        jw_raw(out, "diagnosticProvider",
               SLICE("{\"interFileDependencies\":true,\"workspaceDiagnostics\":false}"));
    for (size_t i = 0; i < COUNT_OF(navigation); i++)
        jw_bool(out, navigation[i], navigates);
    jw_end_object(out);
}

static void add_first_folders(lsp_server *self, json_object *params)
{
    json_object *folders = json_at(params, "workspaceFolders");
    const char *root = json_string_at(params, "rootUri");
    root = root ? root : json_string_at(params, "rootPath");
    if (item_count(folders))
        each_uri(self, folders, folder_add);
    else if (root)
        folder_add(self, root);
    else
        self->rootless = true;
}

cg_status lsp_initialize(lsp_request *request)
{
    lsp_server *self = request->server;
    json_object *params = request->params, *offered;
    cg_status status =
        param_typed(&offered, params, "capabilities", json_type_object, &request->error);
    if (status != CG_OK)
        return status;

    /* The options are for this server alone, so all of their keys are checked. */
    json_object *options = json_typed_at(params, "initializationOptions", json_type_object);
    json_object *section = settings_section(options);
    self->initial_settings = section ? section : json_object_get(options);
    self->client = read_capabilities(offered);
    self->stage = STAGE_SERVING;
    config_free(&self->settings);
    settings_load(self, NULL, &self->settings);
    add_first_folders(self, params);
    folders_open(self);

    /* With a daemon, the relay follows the client's process, since the client started the relay. */
    self->client_process = self->who.source ? 0 : client_process_of(params);
    if (self->client_process)
        rpc_wake(self->connection, CLIENT_PROCESS_POLL_MS);

    jw_object(&request->out, NULL);
    write_capabilities(&request->out, self);
    jw_raw(&request->out, "serverInfo",
           SLICE("{\"name\":\"" PACKAGE_NAME "\",\"version\":\"" PACKAGE_VERSION "\"}"));
    jw_end_object(&request->out);
    return CG_OK;
}

cg_status lsp_initialized(lsp_server *self, json_object *params, cg_error *err)
{
    (void)params;
    if (self->initialized)
        return cg_fail(err, CG_EINVAL, "it may be sent only once");
    self->initialized = true;
    vec_each(folder, &self->folders)
        events_listen(*folder);
    settings_request(self);
    return CG_OK;
}

static void close_everything(lsp_server *self)
{
    while (self->documents.len)
        document_close(vec_pop(&self->documents));
    while (self->folders.len)
        folder_free(vec_pop(&self->folders));
}

/* Whatever must be saved is saved before the answer: a client may kill the process after it. */
cg_status lsp_shutdown(lsp_request *request)
{
    request->server->stage = STAGE_SHUT_DOWN;
    rpc_await_deferred(request->server->connection);
    close_everything(request->server);
    return CG_OK;
}

cg_status lsp_exit(lsp_server *self, json_object *params, cg_error *err)
{
    (void)params;
    (void)err;
    self->exited_early = self->stage != STAGE_SHUT_DOWN;
    rpc_quit(self->connection);
    return CG_OK;
}

static void server_free(lsp_server *self)
{
    close_everything(self);
    vec_free(&self->documents);
    vec_free(&self->folders);
    string_vec_free(&self->given_roots);
    map_free(&self->documents_by_name);
    map_free(&self->warned);
    progress_free(self);
    uv_mutex_destroy(&self->lock);
    config_free(&self->settings);
    json_object_put(self->initial_settings);
    json_object_put(self->later_settings);
    rpc_free(self->connection);
}

cg_status lsp_serve(rpc_channel channel, registry *workspaces, caller who, cg_error *err)
{
    lsp_server self = {.workspaces = workspaces, .who = who};
    rpc_service service = {
        .style = FRAMING_HEADERS,
        .cancel_method = "$/cancelRequest",
        .cancel_id = "id",
        .handle = lsp_dispatch,
        .wake = events_wake,
        .context = &self,
    };
    cg_status status = rpc_new(&self.connection, channel, &service, err);
    if (status != CG_OK)
        return status;

    config_init(&self.settings);
    uv_mutex_init(&self.lock);
    status = rpc_run(self.connection, err);
    if (status == CG_OK && self.exited_early)
        status = cg_fail(err, CG_EINVAL, "the client sent \"exit\" without \"shutdown\"");
    server_free(&self);
    return status;
}
