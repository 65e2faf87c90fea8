/* memories.c: from used context to memories, and their upkeep. */
#include "analysis/navigate/naming.h"
#include "api/methods/stored.h"
#include "assist/sessions/context.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/texts.h"

static bool exists(request *rq, session_store *store, resource r)
{
    strbuf text = {0};
    bool is_read =
        resource_is_stored(r) ? texts_read(store, NULL, r) : resource_read(&text, rq->view, r);
    strbuf_free(&text);
    return is_read;
}

/* Overloads share a URI, so they are no ambiguity. */
static const char *uri_of_name(request *rq, session_store *store, const char *typed)
{
    symbol_vec found = {0};
    naming_find(rq->graph, slice_of(typed), 0, &found);
    const char *uri = NULL;
    vec_each(s, &found) {
        const char *next = resource_uri(&rq->pool, resource_of_symbol(&rq->pool, rq->graph, *s));
        if (uri && strcmp(uri, next) != 0)
            session_refuse(store, CG_EINVAL, "%s is ambiguous: give a URI, such as %s or %s", typed,
                           uri, next);
        uri = next;
    }
    vec_free(&found);
    return uri;
}

static const char *uri_of(request *rq, session_store *store, const char *typed)
{
    resource r;
    if (resource_parse(&r, typed))
        return exists(rq, store, r) ? resource_uri(&rq->pool, r) : NULL;
    for (r = (resource){FOLDER_FILES, typed}; r.folder <= FOLDER_DOCS; r.folder++)
        if (exists(rq, store, r))
            return resource_uri(&rq->pool, r);
    return uri_of_name(rq, store, typed);
}

static void record_used(request *rq, session_store *store)
{
    context_require(store, param_session(rq), NEED_WRITE);
    jw_array(rq->out, "recorded");
    each_item(item, member(rq->params, "uris")) {
        const char *typed = json_object_get_string(item), *uri = uri_of(rq, store, typed);
        if (!uri) {
            session_refuse(store, CG_ENOTFOUND, "there is no resource, file or symbol %s", typed);
            return;
        }
        memory_record_use(store, rq->view, param_session(rq), uri, member_text(rq->params, "note"));
        jw_string(rq->out, NULL, uri);
    }
    jw_end_array(rq->out);
}

static void write_memory(request *rq, session_store *store, const char *id)
{
    if (session_failed(store))
        return;
    jw_string(rq->out, "uri", resource_uri(&rq->pool, (resource){FOLDER_MEMORIES, id}));
    memory_write_state(rq->out, memory_state_of(store, rq->view, id));
}

static void commit(request *rq, session_store *store)
{
    bool is_new;
    const char *id =
        memory_commit(store, param_session(rq), member_text(rq->params, "notes"), &is_new);
    if (id)
        jw_string(rq->out, "uri", resource_uri(&rq->pool, (resource){FOLDER_MEMORIES, id}));
    jw_bool(rq->out, "unchanged", !is_new);
}

static const char *param_memory(request *rq)
{
    const char *typed = member_text(rq->params, "memory");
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
    each_item(uri, member(result, "recorded"))
        page_write(out, STYLE_PLACE, "  %s\n", json_object_get_string(uri));
}

static void show_commit(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN, "%s as %s.\n",
               member_bool(result, "unchanged") ? "Nothing new: it was committed" : "Committed",
               member_text(result, "uri"));
}

static void show_memory(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN, "%s is %s.\n", member_text(result, "uri"),
               member_text(result, "status"));
    show_memory_warning(out, result);
}

STORED_METHOD(contextRecordUsedContext, NEEDS_GRAPH, SESSION_WRITE, record_used, show_recorded);
STORED_METHOD(contextCommit, NEEDS_NOTHING, SESSION_WRITE, commit, show_commit);
STORED_METHOD(contextConfirmMemory, NEEDS_GRAPH, SESSION_WRITE, confirm, show_memory);
STORED_METHOD(contextDeprecateMemory, NEEDS_GRAPH, SESSION_WRITE, deprecate, show_memory);
