/* edit.c: the method agentEdit: what an edit did that the model would want to know at once. */
#include "analysis/review/sides.h"
#include "api/agent/conversation.h"
#include "api/methods/review.h"
#include "api/symbols.h"
#include "base/map.h"
#include "config/root.h"

enum {
    COMPLEXITY_JUMP = 5
};

/* An agent also writes outside the project, as it does its plans. */
static json_object *paths_in_project(request *rq)
{
    json_object *paths = json_object_new_array();
    each_item(given, member(rq->params, "paths")) {
        char *path = NULL;
        root_confine_file(&path, workspace_root(rq->base), json_object_get_string(given), NULL);
        if (path && *path)
            json_object_array_add(paths, json_object_new_string(path));
        free(path);
    }
    return paths;
}

static cg_status run_glance(request *rq)
{
    review_sides sides = {.after.kind = SIDE_WORKTREE};
    cg_status status = history_head(workspace_history(rq->base), &sides.before.commit, rq->err);
    if (status == CG_OK)
        status = review_sides_open(&sides, rq->view, rq->client->settings, rq->err);
    if (status == CG_OK) {
        string_vec paths = {0};
        each_item(path, member(rq->params, "paths"))
            vec_push(&paths, cg_strdup(json_object_get_string(path)));
        review_request asked = review_request_of(&sides, &paths, rq->client->cancelled);
        review found;
        review_make(&found, &asked);
        review_write(rq, &found, &asked);
        review_free(&found);
        string_vec_free(&paths);
    }
    review_sides_close(&sides);
    return status;
}

/* `review` of some paths, except that the workflow does not take them for reviewed. */
extern const char protocol_review[];
static const method glance = {"review", protocol_review, NEEDS_GRAPH, run_glance, NULL};

/* As a compiler's errors are, these are repeated until they are mended. */
static void tell_broken_uses(page *out, json_object *found)
{
    int total = member_int(member(found, "totals"), "brokenCallers");
    if (total)
        page_heading(out, "Broken callers (%d)", total);
    each_item(call, member(found, "brokenCallers")) {
        show_place_cell(out, call);
        page_cell(out, STYLE_PLAIN, "%s", member_text(call, "message"));
        page_end_row(out);
    }
    show_more(out, total, member(found, "brokenCallers"));
    each_item(file, member(found, "files"))
        if (member(file, "syntaxErrorLine"))
            page_heading(out, "%s:%d has a new syntax error, so its callers are not checked.",
                         member_text(file, "path"), member_int(file, "syntaxErrorLine"));
        else if (member(file, "skipped"))
            page_heading(out, "%s was skipped, so its callers are not checked: %s.",
                         member_text(file, "path"), member_text(file, "skipped"));
}

/* Lines move, so a finding is known by its rule, its file, and how many like it come before. */
static void tell_findings(conversation *self, json_object *findings)
{
    map alike = {0};
    bool has_heading = false;
    each_item(each, findings) {
        const char *kind = arena_format(&self->rq->pool, "%s %s", member_text(each, "rule"),
                                        member_text(each, "path"));
        int nth = ++*map_slot(&alike, hash_text(slice_of(kind)));
        if (!is_news(self, arena_format(&self->rq->pool, "%s %d", kind, nth)))
            continue;
        if (!has_heading)
            page_heading(&self->text, "New security findings");
        has_heading = true;
        show_place_cell(&self->text, each);
        page_cell(&self->text, STYLE_PLAIN, "%s %s: %s", member_text(each, "severity"),
                  member_text(each, "rule"), member_text(each, "message"));
        page_end_row(&self->text);
    }
    map_free(&alike);
}

/* A new function has no jump to make, so it counts only past the threshold. */
static bool has_jumped(json_object *change, const char *measure, int threshold)
{
    int before = member_int(member(change, "before"), measure),
        after = member_int(member(change, "after"), measure);
    return (after > before && after > threshold) ||
           (member(change, "before") && after - before >= COMPLEXITY_JUMP);
}

static void tell_complexity(conversation *self, json_object *changes)
{
    const config *settings = self->rq->client->settings;
    each_item(change, changes) {
        if (!has_jumped(change, "cyclomatic", settings->cyclomatic_threshold) &&
            !has_jumped(change, "cognitive", settings->cognitive_threshold))
            continue;
        json_object *before = member(change, "before"), *after = member(change, "after");
        const char *name = member_text(after, "qualifiedName"), *path = member_text(after, "path");
        const char *figures =
            arena_format(&self->rq->pool, "cyclomatic %d to %d, cognitive %d to %d",
                         member_int(before, "cyclomatic"), member_int(after, "cyclomatic"),
                         member_int(before, "cognitive"), member_int(after, "cognitive"));
        if (is_news(self, arena_format(&self->rq->pool, "%s %s %s", path, name, figures)))
            page_heading(&self->text, "The complexity of %s (%s:%d) jumped: %s.", name, path,
                         member_int(after, "line"), figures);
    }
}

static void report_edit(conversation *self)
{
    json_object *paths = paths_in_project(self->rq);
    if (item_count(paths)) {
        linked_session(self);
        ask(self, &method_impactRecord,
            ARGUMENTS(text_argument("hostSessionId", impact_owner(self)),
                      {"paths", json_object_get(paths)}));
        json_object *found = ask(self, &glance, ARGUMENTS({"paths", json_object_get(paths)}));
        tell_broken_uses(&self->text, found);
        tell_findings(self, member(found, "newFindings"));
        tell_complexity(self, member(found, "symbols"));
    }
    json_object_put(paths);
}

EVENT_METHOD(agentEdit, report_edit);
