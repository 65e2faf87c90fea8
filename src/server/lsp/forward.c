/* forward.c: passes the codegraph/ methods to the API, on a side thread, as they may be slow. */
#include "base/json_writer.h"
#include "server/call.h"
#include "server/lsp/request_context.h"

#define PREFIX "codegraph/"
#define TEXT_SUFFIX "/text"

typedef struct {
    const method *wanted;
    bool with_text;
    request_context context;
} forwarded;

/* Puts the result in an object, beside what the command line would show of it. */
static void add_text(strbuf *result, const method *wanted)
{
    strbuf text = {0}, both = {0};
    api_render(&text, wanted, strbuf_slice(result), (api_text_style){.colour = true});
    jw_object(&both, NULL);
    jw_raw(&both, "result", strbuf_slice(result));
    jw_slice(&both, "text", strbuf_slice(&text));
    jw_end_object(&both);
    strbuf_free(&text);
    strbuf_free(result);
    *result = both;
}

static void run_forwarded(void *context, rpc_call *call)
{
    forwarded *self = context;
    const lsp_server *server = self->context.server;
    const folder_context *folder = &self->context.folders.items[0];
    api_client client = {
        .project = registry_services(server->workspaces, folder->base),
        .buffers = folder->buffers,
        .settings = &folder->settings,
        .source = server->who.source,
    };
    cg_error err;
    strbuf result = {0};
    cg_status status = call_in_time(&result, client, server->workspaces, &call->cancelled,
                                    self->wanted, call->message.params, &err);
    if (status == CG_OK && self->with_text)
        add_text(&result, self->wanted);
    lsp_answer(call, status, strbuf_slice(&result), &err);
    strbuf_free(&result);
    request_context_free(&self->context);
    free(self);
}

/* The folder that an absolute path among the parameters lies in, else the first. */
static lsp_folder *folder_meant(lsp_server *self, json_object *params)
{
    static const char *const keys[] = {"projectPath", "file", "path"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        char *relative;
        lsp_folder *folder = folder_holding(self, member_text(params, keys[i]), &relative);
        free(relative);
        if (folder)
            return folder;
    }
    return self->folders.len ? self->folders.items[0] : NULL;
}

bool lsp_forward(lsp_server *self, rpc_call *call)
{
    slice asked = slice_of(call->message.method);
    if (!slice_starts_with(asked, PREFIX))
        return false;
    asked = slice_cut(asked, strlen(PREFIX), asked.len);
    bool with_text = slice_ends_with(asked, TEXT_SUFFIX);
    char *name = cg_strndup(asked.ptr, asked.len - (with_text ? strlen(TEXT_SUFFIX) : 0));
    const method *wanted = api_find(name);
    free(name);
    if (!wanted)
        return false;

    settings_follow_files(self);
    const lsp_folder *folder = folder_meant(self, call->message.params);
    if (!folder) {
        lsp_answer(call, CG_ENOTFOUND, SLICE(""), &(cg_error){"no folder is open"});
        return true;
    }
    forwarded *work = cg_memdup(&(forwarded){wanted, .with_text = with_text}, sizeof *work);
    request_context_of_folder(&work->context, self, folder);
    rpc_defer(call, call_queue(folder->base, wanted, call->message.params), run_forwarded, work);
    return true;
}
