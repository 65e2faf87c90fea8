/* review.c: finds the two sides that the parameters name, and reviews the change between them. */
#include "api/methods/review.h"

#include "api/methods/workflow.h"
#include "api/params.h"
#include "api/workflow/changes.h"
#include "base/path.h"
#include "config/root.h"

static cg_status open_sides(request *rq, review_sides *sides)
{
    const char *base = member_text(rq->params, "base"), *range = member_text(rq->params, "range");
    bool staged = member_bool(rq->params, "staged");
    if (*range && (*base || staged))
        return cg_fail(rq->err, CG_EINVAL,
                       "`range` names both sides: leave out `base` and `staged`");
    if (strstr(base, ".."))
        return cg_fail(rq->err, CG_EINVAL, "`base` takes one commit: give %s as `range`", base);

    history *commits = workspace_history(rq->base);
    commit_id *from = &sides->before.commit;
    sides->after.kind = *range ? SIDE_COMMIT : staged ? SIDE_STAGED : SIDE_WORKTREE;
    cg_status status = *range ? history_range(commits, range, from, &sides->after.commit, rq->err)
                              : history_resolve(commits, base, from, rq->err);
    return status == CG_OK ? review_sides_open(sides, rq->view, rq->client->settings, rq->err)
                           : status;
}

static bool side_holds(const review_side *side, const char *path)
{
    vec_each(file, &project_state_files(side->state)->blobs)
        if (path_is_within(slice_of(file->path), slice_of(path)))
            return true;
    return holds_sources(project_state_graph(side->state), path);
}

/* A hook may pass files that are no sources, so only a path that names nothing is refused. */
static cg_status read_paths(request *rq, const review_sides *sides, string_vec *out)
{
    const char *root = workspace_root(rq->base);
    each_item(given, member(rq->params, "paths")) {
        char *path;
        cg_status status = root_confine_file(&path, root, json_object_get_string(given), rq->err);
        if (status != CG_OK)
            return status;
        vec_push(out, path);
        struct stat info;
        if (lstat(arena_format(&rq->pool, "%s/%s", root, path), &info) != 0 &&
            !side_holds(&sides->before, path) && !side_holds(&sides->after, path))
            return cg_fail(rq->err, CG_ENOTFOUND, "`paths`: neither side has %s", path);
    }
    return CG_OK;
}

/* Only a review of uncommitted changes counts for the workflow, and is worth a wait for its trace.
 */
static void conclude(request *rq, const review *found, review_sides *sides)
{
    commit_id head;
    bool counts = !*member_text(rq->params, "range") && !member_bool(rq->params, "preview") &&
                  !request_is_cancelled(rq) && !view_is_outdated(rq->view) &&
                  history_head(workspace_history(rq->base), &head, NULL) == CG_OK &&
                  git_oid_equal(&head, &sides->before.commit);
    if (counts) {
        reviewer who = request_reviewer(rq);
        json_object *trace = NULL;
        if (!git_oid_is_zero(&head))
            trace_get(&trace, &who, &head, TRACE_SOON, NULL);
        changes_note_review(&who, sides, trace, found);
        json_object_put(trace);
    }
    write_workflow(rq, counts ? TRACE_SOON : TRACE_IF_READY);
}

static cg_status compare(request *rq, review_sides *sides)
{
    string_vec paths = {0};
    cg_status status = read_paths(rq, sides, &paths);
    if (status == CG_OK) {
        review_request asked = review_request_of(sides, &paths, rq->client->cancelled);
        review found;
        review_make(&found, &asked);
        jw_string(rq->out, "before", review_side_name(&sides->before));
        jw_string(rq->out, "after", review_side_name(&sides->after));
        review_write(rq, &found, &asked);
        conclude(rq, &found, sides);
        review_free(&found);
    }
    string_vec_free(&paths);
    return status;
}

static cg_status run(request *rq)
{
    review_sides sides = {0};
    cg_status status = open_sides(rq, &sides);
    if (status == CG_OK)
        status = compare(rq, &sides);
    review_sides_close(&sides);
    return status;
}

METHOD(review, NEEDS_GRAPH, run, review_render);
