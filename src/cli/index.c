/* index.c: the commands that work on the whole graph in this process. */
#include <stdio.h>
#include <uv.h>

#include "api/page.h"
#include "base/json_writer.h"
#include "cli/cli.h"
#include "graph/export.h"
#include "graph/query.h"
#include "system/file.h"
#include "workspace/view.h"

enum {
    BAR_WIDTH = 30,
    EXPORT_CHUNK_BYTES = 1 << 16,
    MAX_SKIPPED_SHOWN = 10,
};

static void draw_progress(void *context, index_phase phase, uint32_t done, uint32_t total)
{
    (void)context;
    static const char *const labels[] = {"scanning", "parsing", "linking"};
    fputs("\r\033[K", stderr);
    if (phase == INDEX_DONE)
        return;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', total ? (uint64_t)MIN(done, total) * BAR_WIDTH / total : 0);
    fprintf(stderr, "%-8s [%s] %u/%u", labels[phase], bar, done, total);
}

static void describe_as_json(strbuf *out, const workspace_status *now)
{
    jw_object(out, NULL);
    jw_int(out, "files", now->files);
    jw_int(out, "parsed", now->work.files_parsed);
    jw_int(out, "relinked", now->work.files_relinked);
    jw_int(out, "skipped", now->skipped.len);
    jw_end_object(out);
    strbuf_putc(out, '\n');
}

static void describe_as_text(strbuf *out, const workspace_status *now, double seconds)
{
    page text = {.colour = wants_colour()};
    page_write(&text, STYLE_PLAIN, "Indexed %u file%s in %.2f s (%lu parsed, %u skipped)\n",
               now->files, plural(now->files), seconds, (unsigned long)now->work.files_parsed,
               now->skipped.len);
    for (uint32_t i = 0; i < MIN(now->skipped.len, MAX_SKIPPED_SHOWN); i++) {
        page_cell(&text, STYLE_PLACE, "%s", now->skipped.items[i].path);
        page_cell(&text, STYLE_PLAIN, "%s", now->skipped.items[i].cause);
        page_end_row(&text);
    }
    if (now->skipped.len > MAX_SKIPPED_SHOWN)
        page_write(&text, STYLE_FAINT, "`codegraph-ls status` lists more.\n");
    page_finish(&text, out, 0);
}

/* An index that could not be stored is a failure of this command. */
static exit_status report_index(const invocation *call, workspace *base, double seconds)
{
    workspace_status now;
    workspace_get_status(base, &now);
    strbuf text = {0};
    if (call->json)
        describe_as_json(&text, &now);
    else
        describe_as_text(&text, &now, seconds);
    exit_status status = now.store_problem ? complain(EXIT_FAILED, "%s", now.store_problem)
                                           : print(strbuf_slice(&text));
    strbuf_free(&text);
    workspace_status_free(&now);
    return status;
}

exit_status run_index(const invocation *call)
{
    uint64_t start = uv_hrtime();
    workspace *base;
    config settings;
    cg_error err;
    if (project_open(&base, &settings, call, &err) != CG_OK)
        return complain(EXIT_FAILED, "%s", err.message);

    workspace_listener listener = {
        .progress = descriptor_is_terminal(STANDARD_ERROR) ? draw_progress : NULL};
    workspace_listen(base, &listener);
    exit_status status = workspace_index(base, &err) == CG_OK
                             ? report_index(call, base, (uv_hrtime() - start) / 1e9)
                             : complain(EXIT_FAILED, "%s", err.message);
    workspace_unlisten(base, &listener);
    workspace_release(base);
    config_free(&settings);
    return status;
}

/* Printed lines cannot be taken back, so a damaged store must show itself before the first is
 * printed. */
static cg_status open_whole_view(view **out, workspace *base, cg_error *err)
{
    cg_status status = view_open(out, base, NULL, err);
    if (status != CG_OK)
        return status;
    const graph *g = view_graph(*out);
    for (uint32_t i = 0; i < graph_sources(g).len; i++)
        graph_refs(g, graph_sources(g).items[i]);
    if (!view_is_outdated(*out))
        return CG_OK;
    view_close(*out);
    return view_open(out, base, NULL, err);
}

static exit_status print_calls(const graph *g)
{
    file_list files = graph_sources(g);
    strbuf lines = {0};
    exit_status status = EXIT_DONE;
    for (uint32_t i = 0; i < files.len && status == EXIT_DONE; i++) {
        graph_export_calls(g, files.items[i], &lines);
        if (lines.len < EXPORT_CHUNK_BYTES && i + 1 < files.len)
            continue;
        status = print(strbuf_slice(&lines));
        strbuf_truncate(&lines, 0);
    }
    strbuf_free(&lines);
    return status;
}

exit_status run_export(const invocation *call)
{
    workspace *base;
    config settings;
    cg_error err;
    if (project_open(&base, &settings, call, &err) != CG_OK)
        return complain(EXIT_FAILED, "%s", err.message);
    view *current = NULL;
    bool is_open = open_whole_view(&current, base, &err) == CG_OK;
    exit_status status =
        is_open ? print_calls(view_graph(current)) : complain(EXIT_FAILED, "%s", err.message);
    view_close(is_open ? current : NULL);
    workspace_release(base);
    config_free(&settings);
    return status;
}
