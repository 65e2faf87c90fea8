/* progress.c: tells the client how far an index is.
 *
 * A token may be used only once the client has accepted it, and the index does not wait for that.
 * So a report keeps the latest state, and begins with it when the answer comes. */
#include "base/json_writer.h"
#include "base/path.h"
#include "server/lsp/server.h"

struct progress_report {
    const lsp_folder *folder; /* NULL once its index has ended. */
    char *token, *title;
    uint32_t request; /* That asks the client to take the token; 0 once it has. */
    index_phase phase;
    uint32_t done, total;
};

/* Functions without the prefix are called with the server's lock held. */

static strbuf open_params(const progress_report *report)
{
    strbuf params = {0};
    jw_object(&params, NULL);
    jw_string(&params, "token", report->token);
    return params;
}

static void write_state(strbuf *out, const progress_report *report)
{
    static const struct {
        const char *doing;
        unsigned first, width; /* In percent. Parsing is most of the work. */
    } phases[] = {
        [INDEX_SCANNING] = {"finding files", 0, 0},
        [INDEX_PARSING] = {"parsing", 0, 70},
        [INDEX_LINKING] = {"linking", 70, 30},
        [INDEX_DONE] = {"done", 100, 0},
    };
    const char *doing = phases[report->phase].doing;
    char *text = report->total ? cg_format("%s %u/%u", doing, report->done, report->total)
                               : cg_strdup(doing);
    uint64_t gained = (uint64_t)phases[report->phase].width * report->done / MAX(report->total, 1);
    jw_string(out, "message", text);
    jw_int(out, "percentage", phases[report->phase].first + gained);
    free(text);
}

static void send_step(lsp_server *self, const progress_report *report, const char *kind)
{
    strbuf params = open_params(report);
    jw_object(&params, "value");
    jw_string(&params, "kind", kind);
    if (strcmp(kind, "begin") == 0)
        jw_string(&params, "title", report->title);
    if (strcmp(kind, "end") != 0)
        write_state(&params, report);
    jw_end_object(&params);
    jw_end_object(&params);
    rpc_notify(self->connection, "$/progress", strbuf_slice(&params));
    strbuf_free(&params);
}

static progress_report *add_report(lsp_server *self, const lsp_folder *folder)
{
    slice name = path_name(slice_of(workspace_root(folder->base)));
    progress_report fresh = {.folder = folder,
                             .token = cg_format("codegraph/index/%u", ++self->reports_made),
                             .title = cg_format("Indexing %.*s", SLICE_ARGS(name))};
    strbuf params = open_params(&fresh);
    jw_end_object(&params);
    fresh.request =
        rpc_request(self->connection, "window/workDoneProgress/create", strbuf_slice(&params));
    strbuf_free(&params);
    vec_push(&self->reports, fresh);
    return &vec_last(&self->reports);
}

static void drop_report(lsp_server *self, progress_report *report)
{
    free(report->token);
    free(report->title);
    *report = vec_pop(&self->reports);
}

void progress_note(void *context, index_phase phase, uint32_t done, uint32_t total)
{
    const lsp_folder *folder = context;
    lsp_server *self = folder->server;
    bool ends = phase == INDEX_DONE;
    uv_mutex_lock(&self->lock);
    progress_report *report = NULL;
    vec_each(each, &self->reports)
        if (each->folder == folder)
            report = each;
    if (!report && phase == INDEX_SCANNING)
        report = add_report(self, folder);
    if (report) {
        report->folder = ends ? NULL : folder;
        report->phase = phase;
        report->done = done;
        report->total = total;
    }
    if (report && !report->request) {
        send_step(self, report, ends ? "end" : "report");
        if (ends)
            drop_report(self, report);
    }
    uv_mutex_unlock(&self->lock);
}

void progress_take_answer(lsp_server *self, const rpc_call *answer)
{
    bool accepted = answer->message.kind == MESSAGE_RESULT;
    uv_mutex_lock(&self->lock);
    vec_each(report, &self->reports) {
        if (!report->request || report->request != answer->answers)
            continue;
        report->request = 0;
        if (accepted)
            send_step(self, report, "begin");
        if (accepted && !report->folder)
            send_step(self, report, "end");
        if (!accepted || !report->folder)
            drop_report(self, report);
        break;
    }
    uv_mutex_unlock(&self->lock);
}

void progress_free(lsp_server *self)
{
    while (self->reports.len)
        drop_report(self, &vec_last(&self->reports));
    vec_free(&self->reports);
}
