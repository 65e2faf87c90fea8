/* status.c: the methods status and sync. */
#include "api/results.h"

static void write_work(strbuf *out, const work_counts *work, const work_counts *since)
{
    jw_object(out, "work");
    jw_int(out, "filesRead", work->files_read - since->files_read);
    jw_int(out, "filesParsed", work->files_parsed - since->files_parsed);
    jw_int(out, "filesReused", work->files_reused - since->files_reused);
    jw_int(out, "filesRestored", work->files_restored - since->files_restored);
    jw_int(out, "filesRelinked", work->files_relinked - since->files_relinked);
    jw_int(out, "dependencyFilesParsed", work->dependencies_parsed - since->dependencies_parsed);
    jw_end_object(out);
}

static void write_state(request *rq, const workspace_status *now)
{
    jw_string(rq->out, "root", workspace_root(rq->base));
    jw_string(rq->out, "freshness", freshness_name(now->freshness));
    const char *problems[] = {now->index_problem, now->store_problem, now->watch_problem,
                              now->git_problem};
    in_array(rq->out, "problems")
        for (size_t i = 0; i < COUNT_OF(problems); i++)
            jw_optional(rq->out, NULL, problems[i]);
}

static void write_syntax_errors(request *rq, slice scope)
{
    u32_vec broken = {0};
    files_partly_parsed(rq->graph, scope, &broken);
    write_each_in(each, rq->out, "partlyParsed", &broken, param_window(rq, broken.len)) {
        uint32_t first_error = graph_facts(rq->graph, *each)->first_error;
        write_place(rq, *each, first_error ? first_error - 1 : 0);
    }
    jw_int(rq->out, "partlyParsedFiles", broken.len);
    vec_free(&broken);
}

/* Returns the number of files, as write_skipped() does. */
static int64_t write_coverage(request *rq, slice scope)
{
    int64_t files = 0, symbols = 0, calls = 0, unresolved = 0;
    each_of(file, graph_sources(rq->graph)) {
        if (!path_is_within(slice_of(graph_path(rq->graph, *file)), scope))
            continue;
        const file_counts *counts = graph_counts(rq->graph, *file);
        files++;
        symbols += counts->symbols;
        calls += counts->calls;
        unresolved += counts->unresolved_calls;
    }
    jw_int(rq->out, "files", files);
    jw_int(rq->out, "symbols", symbols);
    jw_int(rq->out, "calls", calls);
    jw_int(rq->out, "unresolvedCalls", unresolved);
    return files;
}

static void write_dependencies(request *rq)
{
    int64_t files = 0;
    for (file_id file = 1; file < graph_file_limit(rq->graph); file++)
        files += graph_path(rq->graph, file) && graph_is_dependency(rq->graph, file);
    if (files)
        jw_int(rq->out, "dependencyFiles", files);
    if (files >= MAX_INSTALLED_FILES)
        jw_int(rq->out, "dependencyLimit", MAX_INSTALLED_FILES);
}

static int64_t write_skipped(request *rq, const workspace_status *now, slice scope)
{
    int64_t files = 0;
    in_array(rq->out, "skipped")
        vec_each(file, &now->skipped)
            if (path_is_within(slice_of(file->path), scope) &&
                window_holds(param_window(rq, UINT32_MAX), files++))
                in_object(rq->out, NULL) {
                    jw_string(rq->out, "path", file->path);
                    jw_string(rq->out, "cause", file->cause);
                }
    jw_int(rq->out, "skippedFiles", files);
    return files;
}

static cg_status run_status(request *rq)
{
    const char *path;
    cg_status status = param_path(rq, "path", &path);
    if (status != CG_OK)
        return status;
    workspace_status now;
    workspace_get_status(rq->base, &now);
    write_state(rq, &now);
    jw_string(rq->out, "path", path);
    write_syntax_errors(rq, slice_of(path));
    int64_t indexed = write_coverage(rq, slice_of(path));
    if (!write_skipped(rq, &now, slice_of(path)) && !indexed)
        jw_string(rq->out, "notIndexed", lookup_why_not_indexed(LOOKUP(rq), path));
    if (now.sparse_files)
        jw_int(rq->out, "sparseFiles", now.sparse_files);
    write_dependencies(rq);
    write_blind_spots(rq, path, BLIND_ALL);

    in_object(rq->out, "store") {
        jw_string(rq->out, "path", now.store_path ? now.store_path : "");
        jw_int(rq->out, "bytes", now.store_bytes);
    }
    write_work(rq->out, &now.work, &(work_counts){0});
    workspace_status_free(&now);
    return CG_OK;
}

static void render_status(page *out, json_object *result)
{
    const char *path = member_text(result, "path");
    page_heading(out, "%s%s%s: %s", member_text(result, "root"), *path ? "/" : "", path,
                 member(result, "notIndexed") ? "not indexed" : member_text(result, "freshness"));
    if (member(result, "notIndexed"))
        show(out, STYLE_WARNING, result, "Cause: {notIndexed}\n");
    else
        show(out, STYLE_PLAIN, result,
             "{files file}, {symbols} symbols, {calls} calls resolved and {unresolvedCalls} not\n");
    show(out, STYLE_FAINT, result, "index: {store.path}\n");
    show_each(out, NULL, STYLE_WARNING, member(result, "problems"), "{}\n");
    show(out, STYLE_FAINT, result, "Read from git, outside the sparse checkout: {?sparseFiles}.\n");
    show(out, STYLE_FAINT, result, "Files of installed dependencies: {?dependencyFiles}.\n");
    show(out, STYLE_WARNING, result,
         "The limit of {?dependencyLimit} is reached: those further from the project are not "
         "read.\n");
    show_heading(out, result, "Skipped ({?skippedFiles})");
    show_table(out, member(result, "skipped"), {STYLE_PLACE, "{path}"}, {STYLE_PLAIN, "{cause}"});
    show_more(out, member_int(result, "skippedFiles"), member(result, "skipped"));
    show_heading(out, result,
                 "Parsed only in part ({?partlyParsedFiles}), with the first syntax error");
    show_table(out, member(result, "partlyParsed"), PLACE_COLUMN);
    show_more(out, member_int(result, "partlyParsedFiles"), member(result, "partlyParsed"));
    show_blind_spots_but(out, result, "skipped partlyParsed");
}

static cg_status run_sync(request *rq)
{
    workspace_status before, now;
    workspace_get_status(rq->base, &before);
    workspace_note_change(rq->base, "");
    cg_status status = workspace_index(rq->base, rq->err);
    workspace_get_status(rq->base, &now);
    write_state(rq, &now);
    jw_int(rq->out, "files", now.files);
    jw_int(rq->out, "skippedFiles", now.skipped.len);
    write_work(rq->out, &now.work, &before.work);
    workspace_status_free(&before);
    workspace_status_free(&now);
    return status;
}

static void render_sync(page *out, json_object *result)
{
    show_heading(out, result, "{root}: {freshness}");
    show(out, STYLE_PLAIN, result,
         "{files file} indexed and {skippedFiles} skipped; {work.filesRead} read, "
         "{work.filesParsed} parsed, {work.filesRelinked} linked\n");
    show_each(out, NULL, STYLE_WARNING, member(result, "problems"), "{}\n");
}

METHOD(status, NEEDS_GRAPH, run_status, render_status);
METHOD(sync, NEEDS_NOTHING, run_sync, render_sync);
