/* workflow.c: the methods workflow and reviewTrace. They answer without an index too, so neither
 * asks for the graph. */
#include "api/methods/methods.h"
#include "assist/workflow/records.h"

static void write_state(strbuf *out, const workflow_advice *advice)
{
    jw_string(out, "state", workflow_state_names[advice->state]);
    jw_string(out, "summary", advice->summary);
    jw_string(out, "recommendedCommand", advice->command);
}

static void write_brief(strbuf *out, const workflow_advice *advice)
{
    in_object(out, "workflow")
        write_state(out, advice);
}

void write_workflow(request *rq, review_urgency urgency)
{
    write_brief(rq->out, workflow_advise(&rq->who, rq->view, urgency));
}

void write_advice(request *rq, const workflow_advice *advice)
{
    strbuf *out = rq->out;
    write_state(out, advice);
    jw_int(out, "policyVersion", POLICY_VERSION);
    jw_string(out, "reason", advice->reason);
    jw_optional(out, "primaryIssue", advice->primary_issue);
    jw_texts(out, "recoverySteps", advice->steps);
    jw_texts(out, "blockers", advice->blockers);
    jw_texts(out, "stillBlocked", advice->still_blocked);
    jw_texts(out, "warnings", advice->warnings);
    jw_texts(out, "improved", advice->improved);
    jw_optional(out, "branch", advice->branch);
    if (!git_oid_is_zero(&advice->head))
        jw_string(out, "head", commit_id_text(&advice->head, &rq->pool));
}

static cg_status run_workflow(request *rq)
{
    review_urgency urgency = param_bool(rq, "wait") ? REVIEW_NOW : REVIEW_SOON;
    write_advice(rq, workflow_advise(&rq->who, NULL, urgency));
    return unless_cancelled(rq, CG_OK);
}

void show_workflow(page *out, json_object *result)
{
    show(out, STYLE_FAINT, result, "\n{?workflow.summary}\n");
}

/* Shows the errors of `stillBlocked` that are not among the blockers, which are shown already. */
static void show_older_errors(page *out, json_object *result)
{
    json_object *older = json_object_new_array();
    each_item(error, member(result, "stillBlocked")) {
        bool is_shown = false;
        each_item(blocker, member(result, "blockers"))
            is_shown |= json_object_equal(error, blocker);
        if (!is_shown)
            json_object_array_add(older, json_object_get(error));
    }
    show_each(out, "Still blocked", STYLE_WARNING, older, "  {}\n");
    json_object_put(older);
}

static void render_workflow(page *out, json_object *result)
{
    show_heading(out, result, "{state}: {reason}");
    if (member(result, "head"))
        page_write(out, STYLE_FAINT, "At %.*s%s%s\n", SHORT_ID, member_text(result, "head"),
                   member(result, "branch") ? " on " : "", member_text(result, "branch"));
    show_each(out, "Blockers", STYLE_BAD, member(result, "blockers"), "  {}\n");
    show_older_errors(out, result);
    show_each(out, "Improved", STYLE_GOOD, member(result, "improved"), "  {}\n");
    show_each(out, "Warnings", STYLE_WARNING, member(result, "warnings"), "  {}\n");
    show_each(out, "Steps", STYLE_PLAIN, member(result, "recoverySteps"), "  {}\n");
    show(out, STYLE_NAME, result, "\nNext: {recommendedCommand}\n");
}

METHOD(workflow, NEEDS_NOTHING, run_workflow, render_workflow);

void write_commit_review(request *rq, const commit_id *commit, const commit_review *reviewed,
                         const workflow_advice *advice)
{
    jw_string(rq->out, "status", reviewed ? "ready" : "pending");
    if (reviewed)
        commit_review_encode(rq->out, &rq->pool, reviewed);
    else
        jw_string(rq->out, "commit", commit_id_text(commit, &rq->pool));
    write_brief(rq->out, advice);
}

static cg_status run_commit_review(request *rq)
{
    commit_id commit;
    cg_status status =
        history_resolve(workspace_history(rq->base), param_text(rq, "commit"), &commit, rq->err);
    if (status != CG_OK)
        return status;
    if (git_oid_is_zero(&commit))
        return cg_fail(rq->err, CG_ENOTFOUND, "the branch has no commit yet");

    review_urgency urgency = param_bool(rq, "refresh") ? REVIEW_AFRESH
                             : param_bool(rq, "wait")  ? REVIEW_NOW
                                                       : REVIEW_SOON;
    const commit_review *reviewed;
    status = commit_review_get(&reviewed, &rq->who, &commit, urgency, rq->err);
    if (status == CG_OK)
        write_commit_review(rq, &commit, reviewed, workflow_advise(&rq->who, NULL, REVIEW_SOON));
    return status;
}

static void show_commit_review(page *out, json_object *result)
{
    bool is_green = member_bool(result, "green");
    page_write(out, is_green ? STYLE_GOOD : STYLE_BAD, is_green ? "Green" : "Not green");
    show(out, STYLE_PLAIN, result, ": {errors error}, {warnings warning}, risk {risk}");
    page_write(out, STYLE_PLAIN, "%s.\n",
               member_bool(result, "merge") ? ", against the merge's first parent" : "");
    show_heading(out, result, "{if problems}Errors");
    each_item(problem, member(result, "problems")) {
        bool is_own = strcmp(member_text(problem, "since"), member_text(result, "before")) == 0;
        page_write(out, is_own ? STYLE_BAD : STYLE_WARNING, "  %s%s\n",
                   member_text(problem, "message"), is_own ? "" : " (from an earlier commit)");
    }
    show_heading(out, result, "What changed: {whatChanged}");
    show_each(out, NULL, STYLE_PLAIN, member(result, "changes"), "  {}\n");
    show_each(out, "Why it matters", STYLE_PLAIN, member(result, "whyItMatters"), "  {}\n");
    show_each(out, "Improved", STYLE_GOOD, member(result, "improved"), "  {}\n");
    show_each(out, "Recommendations", STYLE_PLAIN, member(result, "recommendations"), "  {}\n");
    page_heading(out, "Next");
    show(out, STYLE_PLAIN, result, "  {nextAction}\n");
    show(out, STYLE_NAME, result, "  {nextCommand}\n");
}

static void render_commit_review(page *out, json_object *result)
{
    bool is_ready = member_is(result, "status", "ready");
    page_heading(out, "Review trace of %.*s: %s", SHORT_ID, member_text(result, "commit"),
                 is_ready ? member_text(result, "subject") : "pending");
    if (is_ready)
        show_commit_review(out, result);
    show_workflow(out, result);
}

METHOD(reviewTrace, NEEDS_NOTHING, run_commit_review, render_commit_review);
