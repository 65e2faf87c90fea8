/* sessions.c: opening, ending, sharing and carrying context sessions. */
#include "api/methods/stored.h"
#include "api/methods/workflow.h"
#include "api/params.h"
#include "assist/sessions/context.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/transfer.h"
#include "system/file.h"

enum {
    MAX_EXPORT_BYTES = 64 << 20
};

static void write_status(request *rq, session_store *store, const char *id)
{
    context_write(store, rq->out, id);
    context_write_resume(store, rq->out, id);
    memory_write_recent(store, rq->out, rq->view, id);
}

static void open_session(request *rq, session_store *store)
{
    const char *host = member_text(rq->params, "hostSessionId");
    const char *id = *param_session(rq) ? param_session(rq) : context_find(store, host);
    jw_bool(rq->out, "reconnected", id);
    if (id)
        context_require(store, id, NEED_ACTIVE);
    else
        id = context_create(store, host, member_text(rq->params, "title"));
    write_status(rq, store, id);
}

static void session_status(request *rq, session_store *store)
{
    context_require(store, param_session(rq), NEED_READ);
    write_status(rq, store, param_session(rq));
}

static cg_status resume(request *rq, session_intent intent, stored_steps *steps)
{
    cg_status status = with_store(rq, intent, steps);
    if (status == CG_OK)
        write_workflow(rq, TRACE_IF_READY);
    return status;
}

static cg_status run_open_session(request *rq)
{
    return resume(rq, SESSION_WRITE, open_session);
}

static cg_status run_session_status(request *rq)
{
    return resume(rq, SESSION_READ, session_status);
}

static void session_metadata(request *rq, session_store *store)
{
    context_require(store, param_session(rq), NEED_READ);
    context_write(store, rq->out, param_session(rq));
    context_write_history(store, rq->out, param_session(rq));
}

static void list_sessions(request *rq, session_store *store)
{
    context_write_list(store, rq->out, member_text(rq->params, "state"),
                       member_int(rq->params, "limit"), member_int(rq->params, "offset"));
}

static void close_session(request *rq, session_store *store)
{
    context_close(store, param_session(rq));
    context_write(store, rq->out, param_session(rq));
}

static void archive_session(request *rq, session_store *store)
{
    context_archive(store, param_session(rq));
    context_write(store, rq->out, param_session(rq));
}

static void share_session(request *rq, session_store *store)
{
    const char *reader = member_text(rq->params, "with"),
               *heir = member_text(rq->params, "handoffTo");
    if (*reader || !*heir)
        context_share(store, param_session(rq), reader);
    if (*heir)
        context_offer(store, param_session(rq), heir);
    session_metadata(rq, store);
}

static void accept_handoff(request *rq, session_store *store)
{
    context_answer_offer(store, param_session(rq), true);
    context_write(store, rq->out, param_session(rq));
}

/* The actor may have lost sight of the session, so only its id is given back. */
static void reject_handoff(request *rq, session_store *store)
{
    context_answer_offer(store, param_session(rq), false);
    jw_string(rq->out, "rejected", param_session(rq));
}

static void revoke_share(request *rq, session_store *store)
{
    context_revoke(store, param_session(rq), member_text(rq->params, "with"));
    session_metadata(rq, store);
}

static void export_session(request *rq, session_store *store)
{
    transfer_export(store, rq->out, param_session(rq));
}

static json_object *read_export(request *rq, session_store *store, const char *name)
{
    const char *path =
        *name == '/' ? name : arena_format(&rq->pool, "%s/%s", workspace_root(rq->base), name);
    strbuf text = {0};
    cg_error cause;
    cg_status status = file_read_text(&text, path, MAX_EXPORT_BYTES, &cause);
    if (status != CG_OK)
        session_refuse(store, status, "%s: %s", path, cause.message);
    json_object *document = json_tokener_parse(strbuf_text(&text));
    if (!document)
        session_refuse(store, CG_EINVAL, "%s is not JSON", path);
    strbuf_free(&text);
    return document;
}

static void import_session(request *rq, session_store *store)
{
    json_object *document = read_export(rq, store, member_text(rq->params, "file"));
    context_write(store, rq->out, transfer_import(store, json_object_to_json_string(document)));
    json_object_put(document);
}

static void show_session_row(page *out, json_object *session)
{
    page_cell(out, STYLE_NAME, "%s", member_text(session, "id"));
    page_cell(out, STYLE_PLAIN, "%s", member_text(session, "state"));
    page_cell(out, STYLE_PLAIN, "owner %s%s%s%s", member_text(session, "owner"),
              strcmp(member_text(session, "access"), "read") == 0 ? ", read-only" : "",
              member(session, "handoffTo") ? ", offered to " : "",
              member_text(session, "handoffTo"));
    page_cell(out, STYLE_FAINT, "%s", member_text(session, "updatedAt"));
    page_cell(out, STYLE_PLAIN, "%s", member_text(session, "title"));
    page_end_row(out);
}

static void show_session(page *out, json_object *result)
{
    page_heading(out, member_bool(result, "reconnected") ? "Session, reconnected" : "Session");
    show_session_row(out, member(result, "session"));
    if (item_count(member(result, "shares")))
        page_heading(out, "Shared with");
    each_item(share, member(result, "shares"))
        page_write(out, STYLE_PLAIN, "  %s (%s)\n", member_text(share, "user"),
                   member_text(share, "access"));
    if (member(result, "audit"))
        page_heading(out, "Audit trail");
    each_item(event, member(result, "audit")) {
        page_cell(out, STYLE_FAINT, "%s", member_text(event, "at"));
        page_cell(out, STYLE_NAME, "%s", member_text(event, "actor"));
        page_cell(out, STYLE_PLAIN, "%s %s", member_text(event, "action"),
                  member_text(event, "detail"));
        page_end_row(out);
    }
}

static void show_status(page *out, json_object *result)
{
    json_object *resume = member(result, "resume");
    show_session(out, result);
    if (member_int(resume, "used"))
        page_heading(out, "Recent context (%d in all, %d uncommitted)", member_int(resume, "used"),
                     member_int(resume, "uncommitted"));
    each_item(used, member(resume, "recentContext"))
        page_write(out, STYLE_PLAIN, "  %s%s%s\n", member_text(used, "uri"),
                   member(used, "note") ? ": " : "", member_text(used, "note"));
    if (member_int(resume, "memories"))
        page_heading(out, "Recent memories (%d in all)", member_int(resume, "memories"));
    each_item(memory, member(result, "recentMemories")) {
        page_write(out, STYLE_PLAIN, "  %s: %s\n", member_text(memory, "uri"),
                   member_text(memory, "excerpt"));
        show_memory_warning(out, memory);
    }
    if (member_int(resume, "pendingReview"))
        page_heading(out, "Edited paths that await review: %d",
                     member_int(resume, "pendingReview"));
    show_workflow(out, result);
}

static void show_list(page *out, json_object *result)
{
    page_heading(out, "Sessions (%d)", member_int(result, "total"));
    each_item(session, member(result, "sessions"))
        show_session_row(out, session);
    show_window(out, result, "sessions");
}

static void show_rejected(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN, "Rejected the hand-off of session %s.\n",
               member_text(result, "rejected"));
}

static void show_export(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN, "%s\n",
               json_object_to_json_string_ext(result, JSON_C_TO_STRING_NOSLASHESCAPE));
}

METHOD(contextOpenSession, NEEDS_GRAPH, run_open_session, show_status);
METHOD(contextStatus, NEEDS_GRAPH, run_session_status, show_status);
STORED_METHOD(contextSessionMetadata, NEEDS_NOTHING, SESSION_READ, session_metadata, show_session);
STORED_METHOD(contextListSessions, NEEDS_NOTHING, SESSION_READ, list_sessions, show_list);
STORED_METHOD(contextCloseSession, NEEDS_NOTHING, SESSION_WRITE, close_session, show_session);
STORED_METHOD(contextArchiveSession, NEEDS_NOTHING, SESSION_WRITE, archive_session, show_session);
STORED_METHOD(contextShareSession, NEEDS_NOTHING, SESSION_WRITE, share_session, show_session);
STORED_METHOD(contextAcceptHandoff, NEEDS_NOTHING, SESSION_WRITE, accept_handoff, show_session);
STORED_METHOD(contextRejectHandoff, NEEDS_NOTHING, SESSION_WRITE, reject_handoff, show_rejected);
STORED_METHOD(contextRevokeShare, NEEDS_NOTHING, SESSION_WRITE, revoke_share, show_session);
STORED_METHOD(contextExportSession, NEEDS_NOTHING, SESSION_READ, export_session, show_export);
STORED_METHOD(contextImportSession, NEEDS_NOTHING, SESSION_WRITE, import_session, show_session);
