/* pending_impact.c: the edits of a host session that await review. */
#include "api/methods/review.h"
#include "api/methods/stored.h"
#include "api/params.h"
#include "assist/sessions/impact.h"
#include "config/root.h"
#include "system/file.h"

static const char *param_host(request *rq)
{
    return member_text(rq->params, "hostSessionId");
}

static void list_pending(request *rq, session_store *store)
{
    impact_write(store, rq->out, param_host(rq), member_int(rq->params, "limit"),
                 member_int(rq->params, "offset"));
}

static void record_edits(request *rq, session_store *store)
{
    each_item(item, member(rq->params, "paths")) {
        char *path = NULL;
        cg_error cause;
        cg_status status = root_confine_file(&path, workspace_root(rq->base),
                                             json_object_get_string(item), &cause);
        if (status != CG_OK)
            session_refuse(store, status, "%s", cause.message);
        else if (!*path)
            session_refuse(store, CG_EINVAL, "give the edited files, not the project's root");
        impact_record(store, param_host(rq), path);
        free(path);
    }
    list_pending(rq, store);
}

/* 0 for a file that cannot be read, such as a deleted one. */
static uint64_t content_of(request *rq, const char *path)
{
    strbuf text = {0};
    const char *absolute = arena_format(&rq->pool, "%s/%s", workspace_root(rq->base), path);
    bool is_read = file_read(&text, absolute, rq->client->settings->max_file_bytes, NULL) == CG_OK;
    uint64_t hash = is_read ? hash_content(strbuf_slice(&text), 0).low : 0;
    strbuf_free(&text);
    return hash;
}

/* Takes `paths`. Unsaved buffers are left out, since it is the disk's content that is cleared. */
static cg_status call_review(strbuf *out, request *rq, json_object *paths)
{
    json_object *params = json_object_new_object();
    json_object_object_add(params, "paths", paths);
    api_client on_disk = {
        .base = rq->base, .settings = rq->client->settings, .cancelled = rq->client->cancelled};
    cg_status status = api_call(out, &on_disk, &method_review, params, rq->err);
    json_object_put(params);
    return status;
}

static json_object *with_path(json_object *list, const char *path)
{
    json_object_array_add(list, json_object_new_string(path));
    return list;
}

/* A review refuses a path that neither side has: a file that was made and then deleted. */
static bool left_no_trace(request *rq, const char *path)
{
    strbuf unused = {0};
    cg_status status = call_review(&unused, rq, with_path(json_object_new_array(), path));
    strbuf_free(&unused);
    return status == CG_ENOTFOUND;
}

static cg_status write_review(request *rq, const string_vec *paths, const uint64_t *contents)
{
    json_object *wanted = json_object_new_array();
    for (uint32_t i = 0; i < paths->len; i++)
        if (contents[i] || !left_no_trace(rq, paths->items[i]))
            with_path(wanted, paths->items[i]);
    strbuf result = {0};
    cg_status status =
        item_count(wanted) ? call_review(&result, rq, json_object_get(wanted)) : CG_OK;
    if (result.len)
        jw_raw(rq->out, "review", strbuf_slice(&result));
    strbuf_free(&result);
    json_object_put(wanted);
    return status;
}

static cg_status clear_unchanged(request *rq, session_store *store, const string_vec *paths,
                                 const uint64_t *contents)
{
    uint32_t cleared = 0;
    session_begin(store, SESSION_WRITE);
    for (uint32_t i = 0; i < paths->len; i++) {
        if (content_of(rq, paths->items[i]) == contents[i]) {
            impact_clear(store, param_host(rq), paths->items[i]);
            cleared++;
        }
    }
    jw_int(rq->out, "cleared", cleared);
    jw_object(rq->out, "remaining");
    list_pending(rq, store);
    jw_end_object(rq->out);
    return session_finish(store, rq->err);
}

/* The store is not locked during the review, so edits go on being recorded. */
static cg_status run_project_impact(request *rq)
{
    session_store *store = request_store(rq);
    string_vec paths = {0};
    session_begin(store, SESSION_READ);
    impact_list(store, param_host(rq), &paths);
    cg_status status = session_finish(store, rq->err);

    uint64_t *contents = arena_alloc(&rq->pool, (paths.len + 1) * sizeof *contents);
    for (uint32_t i = 0; i < paths.len; i++)
        contents[i] = content_of(rq, paths.items[i]);
    if (status == CG_OK)
        status = write_review(rq, &paths, contents);
    if (status == CG_OK)
        status = clear_unchanged(rq, store, &paths, contents);
    string_vec_free(&paths);
    session_store_close(store);
    return status;
}

static void show_pending(page *out, json_object *result)
{
    page_heading(out, "%d pending, %d expired without a review", member_int(result, "pending"),
                 member_int(result, "expired"));
    each_item(each, member(result, "paths")) {
        page_cell(out, STYLE_PLACE, "%s", member_text(each, "path"));
        page_cell(out, STYLE_PLAIN, "%s", member_text(each, "state"));
        page_cell(out, STYLE_FAINT, "%s", member_text(each, "recordedAt"));
        page_end_row(out);
    }
    show_window(out, result, "paths");
}

static void show_project_impact(page *out, json_object *result)
{
    if (member(result, "review"))
        review_render(out, member(result, "review"));
    page_heading(out, "Paths reviewed and cleared: %d", member_int(result, "cleared"));
    if (member_int(member(result, "remaining"), "total"))
        show_pending(out, member(result, "remaining"));
}

METHOD(projectImpact, NEEDS_NOTHING, run_project_impact, show_project_impact);
STORED_METHOD(impactRecord, NEEDS_NOTHING, SESSION_WRITE, record_edits, show_pending);
STORED_METHOD(impactStatus, NEEDS_NOTHING, SESSION_READ, list_pending, show_pending);
