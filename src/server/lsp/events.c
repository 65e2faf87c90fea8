/* events.c: notifications that the server sends on its own: warnings, and that its answers have
 * changed. */
#include <stdarg.h>
#include <stdio.h>
#include <uv.h>

#include "base/json_writer.h"
#include "server/client_process.h"
#include "server/lsp/server.h"
#include "system/clock.h"
#include "workspace/redact.h"

enum {
    /* A refresh makes the client ask about every visible document, so it is debounced. */
    REFRESH_DELAY_MS = 300,
    PUSH_DELAY_MS = 30, /* The requests that follow a keystroke go before its diagnostics. */

    MAX_MESSAGE_BYTES = 1000,
    MESSAGE_TYPE_ERROR = 1,
    MESSAGE_TYPE_WARNING = 2,
    MESSAGE_TYPE_INFO,
};

/* Messages. */

static void tell(lsp_server *self, const char *method, int type, const char *text)
{
    strbuf params = {0}, safe = {0};
    strbuf_puts(&safe, PACKAGE_NAME ": ");
    redact_append(&safe, slice_of(text), MAX_MESSAGE_BYTES);
    jw_object(&params, NULL);
    jw_int(&params, "type", type);
    jw_slice(&params, "message", strbuf_slice(&safe));
    jw_end_object(&params);
    rpc_notify(self->connection, method, strbuf_slice(&params));
    strbuf_free(&safe);
    strbuf_free(&params);
}

void events_warn(lsp_server *self, const char *format, ...)
{
    char text[MAX_MESSAGE_BYTES];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    uv_mutex_lock(&self->lock);
    bool is_new = map_add(&self->warned, hash_text(slice_of(text)));
    uv_mutex_unlock(&self->lock);
    if (is_new)
        tell(self, "window/showMessage", MESSAGE_TYPE_WARNING, text);
}

void events_inform(lsp_server *self, const char *text)
{
    tell(self, "window/showMessage", MESSAGE_TYPE_INFO, text);
}

void events_warn_unindexed(lsp_server *self, const cg_error *cause)
{
    events_warn(self, "each open file is read on its own, with no index: %s", cause->message);
}

void events_log(lsp_server *self, const char *subject, const char *problem)
{
    char *text = cg_format("%s: %s", subject, problem);
    tell(self, "window/logMessage", MESSAGE_TYPE_ERROR, text);
    free(text);
}

/* The listener. These run on the workspace's threads. */

static void note_disk_change(void *context)
{
    lsp_server *self = ((lsp_folder *)context)->server;
    self->disk_changed = true;
    rpc_wake(self->connection, 0);
}

static void note_settings_change(void *context)
{
    rpc_wake(((lsp_folder *)context)->server->connection, 0);
}

void events_listen(lsp_folder *folder)
{
    folder->listener = (workspace_listener){
        .progress = folder->server->client.progress ? progress_note : NULL,
        .changed = note_disk_change,
        .reconfigure = note_settings_change,
        .context = folder,
    };
    folder->listening = true;
    workspace_listen(folder->base, &folder->listener);
}

void events_unlisten(lsp_folder *folder)
{
    workspace_unlisten(folder->base, &folder->listener);
    folder->listening = false;
    progress_note(folder, INDEX_DONE, 0, 0);
}

/* Changed answers. */

static void postpone(lsp_server *self, uint64_t *due_at, uint32_t delay_ms)
{
    *due_at = uv_hrtime() + delay_ms * NS_PER_MS;
    rpc_wake(self->connection, delay_ms);
}

/* True once when the time has come. Until then it keeps a wake-up scheduled. */
static bool has_come(lsp_server *self, uint64_t *due_at)
{
    uint64_t now = uv_hrtime();
    bool is_due = *due_at && *due_at <= now;
    if (is_due)
        *due_at = 0;
    else if (*due_at)
        rpc_wake(self->connection, (*due_at - now) / NS_PER_MS + 1);
    return is_due;
}

void events_answers_changed(lsp_server *self)
{
    postpone(self, &self->refresh_at, REFRESH_DELAY_MS);
}

void events_document_touched(lsp_server *self, lsp_document *document)
{
    document->touched = true;
    if (!self->client.pulls_diagnostics)
        postpone(self, &self->push_at, document->pushes ? PUSH_DELAY_MS : 0);

    /* A refresh is asked for even if this is the only document: Neovim 0.12 may lose its lenses,
     * and then waits to be told. */
    events_answers_changed(self);
}

static void ask_for_refresh(lsp_server *self)
{
    if (self->client.refreshes_lenses)
        rpc_request(self->connection, "workspace/codeLens/refresh", SLICE(""));
    if (self->client.refreshes_hints)
        rpc_request(self->connection, "workspace/inlayHint/refresh", SLICE(""));
    if (self->client.refreshes_diagnostics)
        rpc_request(self->connection, "workspace/diagnostic/refresh", SLICE(""));
}

void events_wake(void *server)
{
    lsp_server *self = server;
    if (client_process_is_gone(self->client_process))
        rpc_quit(self->connection);
    else if (self->client_process)
        rpc_wake(self->connection, CLIENT_PROCESS_POLL_MS);
    if (self->stage != STAGE_SERVING)
        return;
    settings_follow_files(self);
    if (atomic_exchange(&self->disk_changed, false))
        events_answers_changed(self);

    bool refreshes = has_come(self, &self->refresh_at);
    if (refreshes && self->initialized && self->client.hears_changes)
        rpc_notify(self->connection, "codegraph/changed", SLICE("{}"));
    if (refreshes && self->initialized && self->documents.len)
        ask_for_refresh(self);
    bool pushes = has_come(self, &self->push_at);
    vec_each(document, &self->documents)
        if (refreshes || (pushes && (*document)->touched))
            diagnostics_push(self, *document);
}
