/* sessions.c: the methods that open, end, share, export and import context sessions. */
#include "api/methods/methods.h"
#include "assist/sessions/export.h"

static void write_session(strbuf *out, const char *key, context_session session)
{
    jw_object(out, key);
    jw_string(out, "id", session.id);
    jw_optional(out, "hostSessionId", session.host_session);
    jw_string(out, "title", session.title);
    jw_string(out, "owner", session.owner);
    jw_string(out, "state", context_state_names[session.state]);
    jw_string(out, "access", session.is_owned ? "owner" : "read");
    jw_string(out, "createdAt", session.created_at);
    jw_string(out, "updatedAt", session.updated_at);
    jw_optional(out, "handoffTo", session.handoff_to);
    jw_end_object(out);
}

static void write_named_session(request *rq, session_store *store)
{
    write_session(rq->out, "session", context_get(store, param_session(rq)));
}

static void write_context_status(request *rq, const context_status *status)
{
    strbuf *out = rq->out;
    write_session(out, "session", status->session);
    jw_object(out, "resume");
    jw_int(out, "used", status->used);
    jw_int(out, "uncommitted", status->uncommitted);
    jw_int(out, "memories", status->memories);
    jw_int(out, "pendingReview", status->pending_edits);
    write_each(used, out, "recentContext", &status->recent_context) {
        jw_string(out, "uri", used->uri);
        jw_optional(out, "note", used->note);
    }
    jw_end_object(out);
    write_each(memory, out, "recentMemories", &status->recent_memories) {
        write_uri(rq, (resource){FOLDER_MEMORIES, memory->id});
        jw_string(out, "excerpt", memory->excerpt);
        write_memory_state(out, memory->state);
    }
}

void write_opened_session(request *rq, const context_status *status)
{
    jw_bool(rq->out, "reconnected", status->is_reconnected);
    write_context_status(rq, status);
}

static void open_session(request *rq, session_store *store)
{
    context_status status = context_open(store, rq->view, param_session(rq),
                                         param_text(rq, "hostSessionId"), param_text(rq, "title"));
    write_opened_session(rq, &status);
}

static void session_status(request *rq, session_store *store)
{
    context_require(store, param_session(rq), NEED_READ);
    context_status status = context_status_of(store, rq->view, param_session(rq));
    write_context_status(rq, &status);
}

static cg_status with_workflow(request *rq, stored_steps *steps)
{
    cg_status status = (steps == open_session ? writing_store : reading_store)(rq, steps);
    if (status == CG_OK)
        write_workflow(rq, REVIEW_IF_READY);
    return status;
}

static void session_metadata(request *rq, session_store *store)
{
    context_require(store, param_session(rq), NEED_READ);
    write_named_session(rq, store);
    context_history past = context_history_of(store, param_session(rq));
    write_each(share, rq->out, "shares", &past.shares) {
        jw_string(rq->out, "user", share->user);
        jw_string(rq->out, "access", share->is_handoff ? "handoff" : "read");
    }
    write_each(event, rq->out, "audit", &past.events) {
        jw_string(rq->out, "at", event->at);
        jw_string(rq->out, "actor", event->actor);
        jw_string(rq->out, "action", event->action);
        jw_optional(rq->out, "detail", event->detail);
    }
}

static void list_sessions(request *rq, session_store *store)
{
    int64_t total;
    context_state state = INDEX_OF(param_text(rq, "state"), context_state_names);
    context_session_vec found = context_list(store, state, rq->limit, rq->offset, &total);
    write_window(rq, total);
    in_array(rq->out, "sessions")
        vec_each(session, &found)
            write_session(rq->out, NULL, *session);
}

static cg_status changing_session(request *rq, void (*change)(session_store *store, const char *id))
{
    session_begin(request_store(rq), SESSION_WRITE);
    change(rq->store, param_session(rq));
    write_named_session(rq, rq->store);
    return session_finish_for(rq->store, &rq->who, NULL, rq->err);
}

static void accept_handoff(session_store *store, const char *id)
{
    context_answer_offer(store, id, true);
}

static void share_session(request *rq, session_store *store)
{
    const char *reader = param_text(rq, "with"), *recipient = param_text(rq, "handoffTo");
    if (*reader || !*recipient)
        context_share(store, param_session(rq), reader);
    if (*recipient)
        context_offer(store, param_session(rq), recipient);
    session_metadata(rq, store);
}

/* The actor may not be able to read the session afterwards, so only its id is given back. */
static void reject_handoff(request *rq, session_store *store)
{
    context_answer_offer(store, param_session(rq), false);
    jw_string(rq->out, "rejected", param_session(rq));
}

static void revoke_share(request *rq, session_store *store)
{
    context_revoke(store, param_session(rq), param_text(rq, "with"));
    session_metadata(rq, store);
}

static void export_session(request *rq, session_store *store)
{
    session_export(store, rq->out, param_session(rq));
}

static void import_session(request *rq, session_store *store)
{
    write_session(rq->out, "session",
                  context_get(store, session_import_file(store, param_text(rq, "file"))));
}

static void show_session_row(page *out, json_object *session)
{
    show_cell(out, STYLE_NAME, session, "{id}");
    show_cell(out, STYLE_PLAIN, session, "{state}");
    page_cell(out, STYLE_PLAIN, "owner %s%s%s%s", member_text(session, "owner"),
              member_is(session, "access", "read") ? ", read-only" : "",
              member(session, "handoffTo") ? ", offered to " : "",
              member_text(session, "handoffTo"));
    show_row(out, session, {STYLE_FAINT, "{updatedAt}"}, {STYLE_PLAIN, "{title}"});
}

static void show_session(page *out, json_object *result)
{
    page_heading(out, member_bool(result, "reconnected") ? "Session, reconnected" : "Session");
    show_session_row(out, member(result, "session"));
    show_each(out, "Shared with", STYLE_PLAIN, member(result, "shares"), "  {user} ({access})\n");
    show_heading(out, result, "{if audit}Audit trail");
    show_table(out, member(result, "audit"), {STYLE_FAINT, "{at}"}, {STYLE_NAME, "{actor}"},
               {STYLE_PLAIN, "{action} {detail}"});
}

static void show_status(page *out, json_object *result)
{
    json_object *resume = member(result, "resume");
    show_session(out, result);
    show_heading(out, resume, "Recent context ({?used} in all, {uncommitted} uncommitted)");
    each_item(used, member(resume, "recentContext"))
        show(out, STYLE_PLAIN, used, member(used, "note") ? "  {uri}: {note}\n" : "  {uri}\n");
    show_heading(out, resume, "Recent memories ({?memories} in all)");
    each_item(memory, member(result, "recentMemories")) {
        show(out, STYLE_PLAIN, memory, "  {uri}: {excerpt}\n");
        show_memory_warning(out, memory);
    }
    show_heading(out, resume, "Edited paths that await review: {?pendingReview}");
    show_workflow(out, result);
}

static void show_list(page *out, json_object *result)
{
    show_heading(out, result, "Sessions ({total})");
    each_item(session, member(result, "sessions"))
        show_session_row(out, session);
    show_window(out, result, "sessions");
}

static void show_rejected(page *out, json_object *result)
{
    show(out, STYLE_PLAIN, result, "Rejected the hand-off of session {rejected}.\n");
}

static void show_export(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN, "%s\n", json_text(result));
}

METHOD_VIA(contextOpenSession, NEEDS_GRAPH, with_workflow, open_session, show_status);
METHOD_VIA(contextStatus, NEEDS_GRAPH, with_workflow, session_status, show_status);
METHOD_VIA(contextSessionMetadata, NEEDS_NOTHING, reading_store, session_metadata, show_session);
METHOD_VIA(contextListSessions, NEEDS_NOTHING, reading_store, list_sessions, show_list);
METHOD_VIA(contextCloseSession, NEEDS_NOTHING, changing_session, context_close, show_session);
METHOD_VIA(contextArchiveSession, NEEDS_NOTHING, changing_session, context_archive, show_session);
METHOD_VIA(contextShareSession, NEEDS_NOTHING, writing_store, share_session, show_session);
METHOD_VIA(contextAcceptHandoff, NEEDS_NOTHING, changing_session, accept_handoff, show_session);
METHOD_VIA(contextRejectHandoff, NEEDS_NOTHING, writing_store, reject_handoff, show_rejected);
METHOD_VIA(contextRevokeShare, NEEDS_NOTHING, writing_store, revoke_share, show_session);
METHOD_VIA(contextExportSession, NEEDS_NOTHING, reading_store, export_session, show_export);
METHOD_VIA(contextImportSession, NEEDS_NOTHING, writing_store, import_session, show_session);
