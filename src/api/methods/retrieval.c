/* retrieval.c: the methods fusedSearch and contextFetch, which have one body, and
 * contextSyncStatus. */
#include "api/methods/methods.h"

enum {
    CONTRACT_VERSION = 1
};

static void write_skipped_docs(strbuf *out, const readiness *ready)
{
    if (ready->has_synced_docs)
        write_each(doc, out, "skipped", &ready->skipped.first) {
            jw_string(out, "path", doc->path);
            jw_string(out, "cause", doc->cause);
        }
    jw_int(out, "skippedDocs", ready->skipped.count);
}

static void write_readiness(strbuf *out, const readiness *ready)
{
    jw_string(out, "readiness_mode", readiness_names[ready->mode]);
    if (ready->mode == READINESS_GRAPH_ONLY)
        jw_string(out, "problem", ready->problem.message);
}

static void write_hit(request *rq, const fused_hit *hit)
{
    static const char *const text_kinds[] = {
        [FOLDER_DOCS] = "doc", [FOLDER_MEMORIES] = "memory", [FOLDER_SOURCES] = "source"};
    symbol s = hit->symbol;
    resource where = hit->text.where;
    const char *code_kind = hit->via ? "neighbour" : "symbol";
    jw_string(rq->out, "uri", hit->uri);
    jw_string(rq->out, "kind", !s.file ? text_kinds[where.folder] : code_kind);
    jw_double(rq->out, "score", hit->score);
    jw_optional(rq->out, "via", hit->via);
    if (s.file) {
        jw_string(rq->out, "path", graph_path(rq->graph, s.file));
        jw_int(rq->out, "line", symbol_line(rq->graph, s));
        jw_string(rq->out, "excerpt",
                  signature_text(&rq->pool, rq->graph, s, view_text(rq->view, s.file)));
    } else {
        if (where.folder == FOLDER_DOCS)
            jw_string(rq->out, "path", where.name);
        if (where.folder == FOLDER_MEMORIES)
            write_memory_state(rq->out, hit->state);
        jw_int(rq->out, "line", hit->text.line);
        jw_string(rq->out, "excerpt", hit->text.excerpt);
    }
}

cg_status write_candidates(request *rq)
{
    static const char *const policies[] = {"current_only", "include_needs_review", "all"};
    fusion_query query = {param_text(rq, "query"), param_optional(rq, "sessionId"),
                          param_optional(rq, "source"), rq->limit, MEMORY_CURRENT};
    if (member(rq->params, "memories"))
        query.worst_memory = INDEX_OF(param_text(rq, "memories"), policies);
    fusion_result found;
    cg_status status = fused_search(&found, request_store(rq), &rq->who, rq->view, &query, rq->err);
    write_skipped_docs(rq->out, &found.store);
    write_readiness(rq->out, &found.store);
    jw_int(rq->out, "withheldMemories", found.withheld_memories);
    write_each(hit, rq->out, "candidates", &found.hits)
        write_hit(rq, hit);
    return status;
}

static void show_problem(page *out, json_object *result)
{
    show(out, STYLE_WARNING, result, "Only the graph is available: {?problem}\n");
    show(out, STYLE_FAINT, result, "Docs that are too large or unreadable: {?skippedDocs}.\n");
    show_each(out, NULL, STYLE_FAINT, member(result, "skipped"), "  {path}: {cause}\n");
}

void show_candidates(page *out, json_object *result)
{
    each_item(each, member(result, "candidates")) {
        show(out, STYLE_NAME, each, "{uri}");
        show(out, STYLE_PLACE, each, member(each, "path") ? "  {path}:{line}" : "  line {line}");
        show(out, STYLE_FAINT, each, member(each, "via") ? "  {via}\n" : "\n");
        slice rest = slice_of(member_text(each, "excerpt"));
        for (slice line; slice_next(&rest, '\n', &line);)
            if (slice_trim(line).len)
                page_write(out, STYLE_PLAIN, "  %.*s\n", SLICE_ARGS(slice_trim(line)));
        show_memory_warning(out, each);
    }
    if (!item_count(member(result, "candidates")))
        page_write(out, STYLE_PLAIN, "Nothing matches.\n");
    show(out, STYLE_FAINT, result,
         "Matching memories that are not current: at least {?withheldMemories}; set `memories` to "
         "all to see them.\n");
    show_problem(out, result);
}

static cg_status run_sync_status(request *rq)
{
    readiness ready = readiness_check(request_store(rq), &rq->who);
    if (ready.mode != READINESS_GRAPH_ONLY) {
        write_skipped_docs(rq->out, &ready);
        jw_int(rq->out, "pending", ready.backlog);
        write_jobs(rq->out, ready.sources);
    }
    write_readiness(rq->out, &ready);
    jw_int(rq->out, "contract_version", CONTRACT_VERSION);
    jw_string(rq->out, "store", session_store_path(rq->store));
    jw_texts(rq->out, "setAside", session_store_damaged_files(rq->store));
    return CG_OK;
}

static void show_sync_status(page *out, json_object *result)
{
    show_heading(out, result, "{readiness_mode} (contract version {contract_version})");
    show(out, STYLE_PLAIN, result, "Store: {store}\n");
    show(out, STYLE_PLAIN, result, "Being indexed: {?pending}.\n");
    show_jobs(out, result);
    show_each(out, NULL, STYLE_WARNING, member(result, "setAside"), "Damaged and set aside: {}\n");
    show_problem(out, result);
}

METHOD(fusedSearch, NEEDS_GRAPH, write_candidates, show_candidates);
METHOD(contextFetch, NEEDS_GRAPH, write_candidates, show_candidates);
METHOD(contextSyncStatus, NEEDS_NOTHING, run_sync_status, show_sync_status);
