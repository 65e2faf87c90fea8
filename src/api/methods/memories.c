/* memories.c: the methods that record used context, commit it as a memory, and confirm or deprecate
 * that. */
#include "api/results.h"
#include "assist/retrieval/tree.h"
#include "assist/sessions/context.h"

static void record_used(request *rq, session_store *store)
{
    context_require(store, param_session(rq), NEED_WRITE);
    text_vec uris = param_texts(rq, "uris");
    vec_each(uri, &uris)
        *uri = tree_record_use(&rq->pool, store, rq->view, param_session(rq), *uri,
                               param_text(rq, "note"));
    jw_texts(rq->out, "recorded", uris);
}

static void write_memory(request *rq, session_store *store, const char *id)
{
    write_uri(rq, (resource){FOLDER_MEMORIES, id});
    write_memory_state(rq->out, memory_state_of(store, rq->view, id));
}

static void commit(request *rq, session_store *store)
{
    bool is_new;
    const char *id = memory_commit(store, param_session(rq), param_text(rq, "notes"), &is_new);
    if (id)
        write_uri(rq, (resource){FOLDER_MEMORIES, id});
    jw_bool(rq->out, "unchanged", !is_new);
}

static const char *param_memory(request *rq)
{
    const char *typed = param_text(rq, "memory");
    resource r;
    return resource_parse(&r, typed) && r.folder == FOLDER_MEMORIES ? r.name : typed;
}

static void confirm(request *rq, session_store *store)
{
    memory_confirm(store, rq->view, param_memory(rq));
    write_memory(rq, store, param_memory(rq));
}

static void deprecate(request *rq, session_store *store)
{
    memory_deprecate(store, param_memory(rq));
    write_memory(rq, store, param_memory(rq));
}

static void show_recorded(page *out, json_object *result)
{
    page_heading(out, "Recorded for the next commit");
    show_each(out, NULL, STYLE_PLACE, member(result, "recorded"), "  {}\n");
}

static void show_commit(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN, "%s as %s.\n",
               member_bool(result, "unchanged") ? "Nothing new: it was committed" : "Committed",
               member_text(result, "uri"));
}

static void show_memory(page *out, json_object *result)
{
    show(out, STYLE_PLAIN, result, "{uri} is {status}.\n");
    show_memory_warning(out, result);
}

METHOD_VIA(contextRecordUsedContext, NEEDS_GRAPH, writing_store, record_used, show_recorded);
METHOD_VIA(contextCommit, NEEDS_NOTHING, writing_store, commit, show_commit);
METHOD_VIA(contextConfirmMemory, NEEDS_GRAPH, writing_store, confirm, show_memory);
METHOD_VIA(contextDeprecateMemory, NEEDS_GRAPH, writing_store, deprecate, show_memory);
