/* calls.c: runs a tool on a side thread, while the handler thread watches the clock.
 *
 * A call is answered by whichever thread takes it off the server's `unanswered` list, so a time
 * limit holds even for a method that is slow to notice its cancellation. */
#include "api/api.h"
#include "base/json_writer.h"
#include "server/call.h"
#include "server/mcp/server.h"
#include "system/clock.h"

enum {
    PROGRESS_INTERVAL_MS = 2000,
};

struct tool_call {
    mcp_server *server;
    rpc_call *call;
    const method *tool;
    json_object *arguments;
    workspace *base; /* Pinned. NULL until the call can start. */
    config settings;
    string_vec problems;  /* With the settings. */
    char *progress_token; /* As JSON, or NULL. */
    uint64_t started_ms;
    uint64_t reported_ms; /* How long it had run at the last report of progress. */
};

static void tool_call_free(tool_call *self)
{
    if (self->base)
        registry_unpin(self->server->workspaces, self->base);
    config_free(&self->settings);
    string_vec_free(&self->problems);
    free(self->progress_token);
    free(self);
}

/* Answers. */

static void write_text(strbuf *out, slice text)
{
    jw_object(out, NULL);
    jw_string(out, "type", "text");
    jw_slice(out, "text", text);
    jw_end_object(out);
}

/* `data` may be empty. A failure is a result too, since that is what reaches the model. */
static void answer(const tool_call *self, slice text, slice data, bool failed)
{
    strbuf out = {0};
    jw_object(&out, NULL);
    jw_array(&out, "content");
    write_text(&out, text);
    vec_each(problem, &self->problems)
        write_text(&out, slice_of(*problem));
    jw_end_array(&out);
    if (data.len)
        jw_raw(&out, "structuredContent", data);
    jw_bool(&out, "isError", failed);
    jw_end_object(&out);
    rpc_reply(self->call, strbuf_slice(&out));
    strbuf_free(&out);
}

static void answer_failure(const tool_call *self, const cg_error *err)
{
    answer(self, slice_of(err->message), SLICE(""), true);
}

/* Some clients show a model the data in place of the text. Data cannot be cut as text is, so past
 * the limit it is left out. */
static void answer_result(const tool_call *self, slice result)
{
    size_t limit = self->settings.max_output_chars;
    strbuf text = {0};
    api_render(&text, self->tool, result, (api_text_style){.max_chars = limit});
    answer(self, strbuf_slice(&text), result.len > limit ? SLICE("") : result, false);
    strbuf_free(&text);
}

/* Running. */

static cg_status acquire(void *context, services **out, const char *root, cg_error *err)
{
    const tool_call *self = context;
    workspace *base;
    cg_status status =
        registry_acquire(&base, self->server->workspaces, root, &self->settings, err);
    if (status == CG_OK)
        *out = registry_services(self->server->workspaces, base);
    return status;
}

static void release(void *context, services *other)
{
    workspace *acquired = other->base;
    mcp_server *server = ((const tool_call *)context)->server;
    uv_mutex_lock(&server->lock);
    workspace *earlier = server->last_other;
    server->last_other = workspace_is_gone(acquired) ? NULL : acquired;
    bool kept = server->last_other;
    uv_mutex_unlock(&server->lock);
    if (earlier)
        registry_release(server->workspaces, earlier);
    if (!kept)
        registry_release(server->workspaces, acquired);
}

/* Takes the right to answer the call. False if it has been answered already. */
static bool claim(tool_call *self)
{
    mcp_server *server = self->server;
    uv_mutex_lock(&server->lock);
    uint32_t at = 0;
    while (at < server->unanswered.len && server->unanswered.items[at] != self)
        at++;
    bool found = at < server->unanswered.len;
    if (found)
        server->unanswered.items[at] = vec_pop(&server->unanswered);
    uv_mutex_unlock(&server->lock);
    return found;
}

static void run(void *context, rpc_call *call)
{
    tool_call *self = context;
    api_client client = {
        .project = registry_services(self->server->workspaces, self->base),
        .settings = &self->settings,
        .cancelled = &call->cancelled,
        .source = self->server->options->source,
        .acquire = acquire,
        .release = release,
        .context = self,
    };
    cg_error err;
    strbuf result = {0};
    bool done =
        !call->cancelled && api_call(&result, &client, self->tool, self->arguments, &err) == CG_OK;

    /* MCP wants no answer to a request that the client has cancelled. */
    bool awaited = claim(self) && !call->cancelled;
    if (awaited && done)
        answer_result(self, strbuf_slice(&result));
    else if (awaited)
        answer_failure(self, &err);
    strbuf_free(&result);
    tool_call_free(self);
}

static void refuse_name(const rpc_call *call, const char *name)
{
    char *reason = name ? cg_format("there is no tool \"%s\"", name)
                        : cg_strdup("`name` must be the name of a tool");
    rpc_refuse(call, RPC_INVALID_PARAMS, reason);
    free(reason);
}

void mcp_call_tool(mcp_server *self, rpc_call *call)
{
    json_object *params = call->message.params;
    const char *name = json_string_at(params, "name");
    const method *tool = name ? api_find(name) : NULL;
    if (!tool) {
        refuse_name(call, name);
        return;
    }
    if (mcp_awaits_roots(self)) {
        rpc_hold(call);
        return;
    }

    tool_call *fresh = cg_malloc(sizeof *fresh);
    *fresh = (tool_call){self, call, tool, member(params, "arguments"), .started_ms = clock_ms()};
    fresh->progress_token = message_encode_id(json_at(params, "_meta.progressToken"));
    cg_error err;
    if (mcp_open_project(self, &fresh->settings, &fresh->problems, &err) != CG_OK) {
        answer_failure(fresh, &err);
        tool_call_free(fresh);
        return;
    }
    registry_pin(self->workspaces, fresh->base = self->base);
    uv_mutex_lock(&self->lock);
    vec_push(&self->unanswered, fresh);
    uv_mutex_unlock(&self->lock);
    rpc_defer(call, call_queue(self->base, tool, fresh->arguments), run, fresh);
    rpc_wake(self->connection, 0);
}

/* Watching. */

/* A progress report keeps a client's own timer from ending a call that waits for the first index.
 */
static void report_progress(const tool_call *self, uint64_t elapsed_ms)
{
    strbuf params = {0};
    jw_object(&params, NULL);
    jw_raw(&params, "progressToken", slice_of(self->progress_token));
    jw_int(&params, "progress", (int64_t)elapsed_ms);
    jw_end_object(&params);
    rpc_notify(self->server->connection, "notifications/progress", strbuf_slice(&params));
    strbuf_free(&params);
}

static void time_out(const tool_call *self)
{
    cg_error err;
    cg_error_set(&err,
                 "no answer within %u ms (the setting requestTimeoutMs). If the project is still "
                 "being indexed, that goes on: ask again",
                 self->settings.request_timeout_ms);
    if (!atomic_exchange(&self->call->cancelled, true))
        answer_failure(self, &err);
}

/* Times a call out, or reports its progress. False once it needs no answer. */
static bool watch(tool_call *self)
{
    uint64_t elapsed = clock_ms() - self->started_ms, limit = self->settings.request_timeout_ms;
    if (self->call->cancelled || (limit && elapsed >= limit)) {
        time_out(self);
        return false;
    }
    if (self->progress_token && elapsed >= self->reported_ms + PROGRESS_INTERVAL_MS)
        report_progress(self, self->reported_ms = elapsed);
    rpc_wake(self->server->connection,
             limit ? MIN(limit - elapsed, PROGRESS_INTERVAL_MS) : PROGRESS_INTERVAL_MS);
    return true;
}

void mcp_watch_calls(mcp_server *self)
{
    uv_mutex_lock(&self->lock);
    for (uint32_t i = self->unanswered.len; i--;)
        if (!watch(self->unanswered.items[i]))
            self->unanswered.items[i] = vec_pop(&self->unanswered);
    uv_mutex_unlock(&self->lock);
}
