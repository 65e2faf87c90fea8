/* diagnostics.c: what is reported on a document, whether the client pulls it or has it pushed.
 * To add a kind, write a producer and list it in `producers`. */
#include "server/lsp/diagnostics.h"

#include "analysis/navigate/present.h"

#define PUBLISH "textDocument/publishDiagnostics"

void diagnostic_open(lsp_request *self, span where, severity level, const char *code, char *text)
{
    jw_object(&self->out, NULL);
    request_write_range(self, "range", self->file, where);
    jw_int(&self->out, "severity", level);
    jw_string(&self->out, "code", code);
    jw_string(&self->out, "source", "codegraph");
    jw_string(&self->out, "message", text);
    jw_array(&self->out, "relatedInformation");
    free(text);
}

void diagnostic_relate(lsp_request *self, file_id file, span where, const char *text)
{
    jw_object(&self->out, NULL);
    request_write_location(self, "location", file, where);
    jw_string(&self->out, "message", text);
    jw_end_object(&self->out);
}

void diagnostic_close(lsp_request *self)
{
    jw_end_array(&self->out);
    jw_end_object(&self->out);
}

static void check_threshold(lsp_request *self, decl_id id, const char *code, const char *measure,
                            unsigned value, unsigned threshold)
{
    if (value <= threshold)
        return;
    slice name = facts_string(self->facts, self->facts->decls[id].name);
    diagnostic_open(self, decl_name_span(self->facts, id), SEVERITY_WARNING, code,
                    cg_format("%s has a %s complexity of %u, over the threshold of %u",
                              name.len ? name.ptr : "This function", measure, value, threshold));
    diagnostic_close(self);
}

static void report_complexity(lsp_request *self)
{
    for (decl_id id = 1; id < self->facts->decl_count; id++) {
        if (!decl_is_measured(self->facts, id))
            continue;
        const decl_detail *counts = facts_detail(self->facts, id);
        check_threshold(self, id, "cyclomatic-complexity", "cyclomatic", counts->cyclomatic,
                        self->settings->cyclomatic_threshold);
        check_threshold(self, id, "cognitive-complexity", "cognitive", counts->cognitive,
                        self->settings->cognitive_threshold);
    }
}

static producer *const producers[] = {report_broken_uses, report_findings, report_complexity};

cg_status lsp_diagnostics(lsp_request *self)
{
    for (size_t i = 0; self->settings->diagnostics && i < COUNT_OF(producers); i++)
        producers[i](self);
    return CG_OK;
}

/* `items` are joined by commas already. */
static void write_items(strbuf *out, const char *key, slice items)
{
    in_array(out, key)
        strbuf_add(out, items);
}

cg_status lsp_finish_diagnostics(lsp_request *self)
{
    strbuf items = self->out;
    self->out = (strbuf){0};
    jw_object(&self->out, NULL);
    jw_string(&self->out, "kind", "full");
    write_items(&self->out, "items", strbuf_slice(&items));
    jw_end_object(&self->out);
    strbuf_free(&items);
    return CG_OK;
}

static void publish(lsp_server *self, const lsp_document *document, int64_t version, slice items)
{
    strbuf params = {0};
    jw_object(&params, NULL);
    jw_string(&params, "uri", document->uri);
    jw_int(&params, "version", version);
    write_items(&params, "diagnostics", items);
    jw_end_object(&params);
    rpc_notify(self->connection, PUBLISH, strbuf_slice(&params));
    strbuf_free(&params);
}

typedef struct {
    request_context context;
    unsigned number; /* Among the document's pushes. */
} push;

static void run_push(void *context, rpc_call *call)
{
    push *self = context;
    lsp_document *document = self->context.document;
    lsp_request request = {self->context.server, &self->context, .cancelled = &call->cancelled};
    if (self->number == document->pushes)
        request_on_document(&request, NEEDS_DOCUMENT, lsp_diagnostics);

    uint64_t hash = hash_text(strbuf_slice(&request.out));
    uv_mutex_lock(&request.server->lock);
    if (self->number == document->pushes && !call->cancelled && hash != document->published) {
        publish(request.server, document, self->context.version, strbuf_slice(&request.out));
        document->published = hash;
    }
    uv_mutex_unlock(&request.server->lock);
    request_free(&request);
    request_context_free(&self->context);
    free(self);
}

/* Some clients wait for a list after each change, so one is sent even if it is the same. */
void diagnostics_push(lsp_server *self, lsp_document *document)
{
    if (self->client.pulls_diagnostics)
        return;
    push *next = cg_malloc(sizeof *next);
    request_context_of_document(&next->context, self, document->uri);
    uv_mutex_lock(&self->lock);
    next->number = ++document->pushes;
    if (document->touched)
        document->published = 0;
    uv_mutex_unlock(&self->lock);
    document->touched = false;
    rpc_start(self->connection, (work_queue){request_context_queue_key(&next->context, PUBLISH), 1},
              run_push, next);
}

void diagnostics_withdraw(lsp_server *self, lsp_document *document)
{
    uv_mutex_lock(&self->lock);
    document->pushes++;
    uv_mutex_unlock(&self->lock);
    if (!self->client.pulls_diagnostics)
        publish(self, document, document->version, SLICE(""));
}
