/* advice.c: see advice.h. */
#include "api/workflow/advice.h"

#include "api/page.h"
#include "base/json_writer.h"

#define REVIEW PACKAGE_NAME " review"
#define COMMIT "git add --all && git commit"

enum {
    MAX_STEPS = 3
};

typedef struct {
    const char *reason; /* A clause, to follow the state's name. */
    const char *command;
    const char *steps[MAX_STEPS];
} advice;

static const char *short_id(standing *now, const commit_id *commit)
{
    return arena_format(&now->pool, "%.*s", SHORT_ID, commit_id_text(commit, &now->pool));
}

static const char *short_head(standing *now)
{
    return short_id(now, &now->position.head);
}

static const char *counted(standing *now, size_t count, const char *noun)
{
    return arena_format(&now->pool, "%zu %s%s", count, noun, plural((long)count));
}

static const char *commits(standing *now, size_t count)
{
    return arena_format(&now->pool, "%s%s", count < MAX_COUNTED_COMMITS ? "" : "at least ",
                        counted(now, count, "commit"));
}

/* The review that knows most: that of the uncommitted changes, else that of the commits to push,
 * else that of HEAD. May be NULL. */
static json_object *latest_review(const standing *now)
{
    return now->verdict ? now->verdict : now->unpushed.verdict ? now->unpushed.verdict : now->trace;
}

/* What other commits have left is reported, but only these reviews decide the state. */
static bool is_blocking(const standing *now, json_object *problem)
{
    return verdict_has_brought(now->verdict, problem) || verdict_has_brought(now->trace, problem) ||
           verdict_has_brought(now->unpushed.verdict, problem);
}

static const char *first_blocking(const standing *now)
{
    each_item(problem, member(latest_review(now), "problems"))
        if (is_blocking(now, problem))
            return member_text(problem, "message");
    return NULL;
}

/* One function for each state. */

static advice on_refresh_needed(standing *now)
{
    return (advice){now->lag, PACKAGE_NAME " sync", {"Bring the index up to date"}};
}

static advice on_trace_pending(standing *now)
{
    if (now->unpushed.is_pending)
        return (advice){arena_format(&now->pool, "unpushed commit %s has no review trace yet",
                                     short_id(now, &now->unpushed.commit)),
                        PACKAGE_NAME " workflow --wait",
                        {"Wait for the reviews of the commits to push"}};
    return (advice){arena_format(&now->pool, "commit %s has no review trace yet", short_head(now)),
                    PACKAGE_NAME " review-trace",
                    {"Wait for the review of HEAD"}};
}

static advice on_review_required(standing *now)
{
    if (now->unpushed.verdict) {
        const char *id = short_id(now, &now->unpushed.commit);
        return (advice){
            arena_format(&now->pool, "unpushed commit %s brought an error that still stands", id),
            arena_format(&now->pool, REVIEW " --range %s", id),
            {"Mend the errors", "Review the fix", "Commit it"}};
    }
    const char *reason = arena_format(&now->pool, "commit %s brought %s", short_head(now),
                                      counted(now, member_int(now->trace, "errors"), "error"));
    if (now->verdict && !first_blocking(now))
        return (advice){arena_format(&now->pool, "%s, and the fix is not committed", reason),
                        COMMIT,
                        {"Commit the fix"}};
    return (advice){reason,
                    now->changed_sources && !now->verdict
                        ? REVIEW
                        : arena_format(&now->pool, REVIEW " --range %s", short_head(now)),
                    {"Mend the errors", "Review the fix", "Commit it, or amend the commit"}};
}

static advice on_changes_pending_review(standing *now)
{
    return (advice){arena_format(&now->pool, "the changes to %s are not reviewed",
                                 counted(now, now->changed_sources, "source file")),
                    REVIEW,
                    {"Review the uncommitted changes", "Mend any errors that the review finds"}};
}

/* Git allows names that a shell would act on, and those are left for the user to type. */
static const char *as_word(const char *name)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-";
    return *name != '-' && !name[strspn(name, plain)] ? name : "REMOTE";
}

static const char *push_command(standing *now)
{
    const head_position *at = &now->position;
    if (at->upstream && at->push_needs_no_refspec)
        return "git push";
    return arena_format(&now->pool, "git push %s%s HEAD", at->upstream ? "" : "--set-upstream ",
                        as_word(at->push_remote));
}

static advice on_ready_to_push(standing *now)
{
    const divergence *gap = &now->from_remote;
    const char *reason =
        arena_format(&now->pool, "all is committed, with %s to push", commits(now, gap->unpushed));
    if (gap->unpushed > MAX_LISTED_COMMITS)
        reason = arena_format(&now->pool, "%s (only the latest %d are reviewed)", reason,
                              MAX_LISTED_COMMITS);
    if (gap->unpulled)
        return (advice){
            arena_format(&now->pool, "%s and %s to pull", reason, commits(now, gap->unpulled)),
            "git pull --rebase",
            {"Take in the upstream's commits", "Push"}};
    return (advice){reason, push_command(now), {NULL}};
}

static advice on_ready_to_continue(standing *now)
{
    int errors = member_int(now->verdict, "errors");
    if (!now->in_git)
        return (advice){
            "there is no git history to review against", PACKAGE_NAME " findings", {NULL}};
    if (errors)
        return (advice){arena_format(&now->pool, "the changes are reviewed, and hold %s",
                                     counted(now, errors, "error")),
                        REVIEW,
                        {"Mend the errors", "Review the changes again"}};
    if (now->position.operation)
        return (advice){arena_format(&now->pool, "a %s is in progress", now->position.operation),
                        "git status",
                        {NULL}};
    int warnings = member_int(now->verdict, "warnings");
    if (warnings)
        return (advice){arena_format(&now->pool, "the changes are reviewed, and hold %s",
                                     counted(now, warnings, "warning")),
                        COMMIT,
                        {"Mend or accept the warnings"}};
    if (now->verdict)
        return (advice){"the changes are reviewed, and hold no error", COMMIT, {NULL}};
    if (now->modified_files)
        return (advice){arena_format(&now->pool, "no code has changed, with %s left to commit",
                                     counted(now, now->modified_files, "file")),
                        "git status",
                        {NULL}};
    return (advice){"there is nothing to review or to push", "git status", {NULL}};
}

static const struct {
    const char *name;
    advice (*advise)(standing *now);
} states[] = {
    [STATE_REFRESH_NEEDED] = {"refresh_needed", on_refresh_needed},
    [STATE_TRACE_PENDING] = {"trace_pending", on_trace_pending},
    [STATE_REVIEW_REQUIRED] = {"review_required", on_review_required},
    [STATE_CHANGES_PENDING_REVIEW] = {"changes_pending_review", on_changes_pending_review},
    [STATE_READY_TO_PUSH] = {"ready_to_push", on_ready_to_push},
    [STATE_READY_TO_CONTINUE] = {"ready_to_continue", on_ready_to_continue},
};

/* Writing. */

static advice write_state(strbuf *out, standing *now)
{
    advice given = states[now->state].advise(now);
    const char *name = states[now->state].name;
    jw_string(out, "state", name);
    jw_string(out, "summary",
              arena_format(&now->pool, "Workflow: %s: %s%s. Next: %s", name, given.reason,
                           now->blockers.len ? " (a store is busy or unusable)" : "",
                           given.command));
    jw_string(out, "recommendedCommand", given.command);
    return given;
}

void advice_write_brief(strbuf *out, standing *now)
{
    write_state(out, now);
}

static void write_blockers(strbuf *out, const standing *now)
{
    json_object *problems = member(latest_review(now), "problems");
    jw_array(out, "blockers");
    each_item(problem, problems)
        if (is_blocking(now, problem))
            jw_string(out, NULL, member_text(problem, "message"));
    vec_each(each, &now->blockers)
        jw_string(out, NULL, *each);
    jw_end_array(out);

    jw_array(out, "stillBlocked");
    each_item(problem, problems)
        if (!verdict_has_brought(now->verdict, problem))
            jw_string(out, NULL, member_text(problem, "message"));
    jw_end_array(out);
}

static void warn_of_review(strbuf *out, standing *now, json_object *reviewed, const char *subject)
{
    int warnings = member_int(reviewed, "warnings");
    if (warnings)
        jw_string(out, NULL,
                  arena_format(&now->pool, "The review of %s has %s", subject,
                               counted(now, warnings, "warning")));
}

static void write_warnings(strbuf *out, standing *now)
{
    const head_position *at = &now->position;
    jw_array(out, "warnings");
    vec_each(each, &now->warnings)
        jw_string(out, NULL, *each);
    warn_of_review(out, now, now->verdict, "the uncommitted changes");
    warn_of_review(out, now, now->trace, "HEAD");
    if (at->operation)
        jw_string(out, NULL, arena_format(&now->pool, "A %s is in progress", at->operation));
    else if (now->in_git && !at->branch)
        jw_string(out, NULL, "HEAD is detached, so new commits are on no branch");
    if (at->push_remote && !at->upstream && !git_oid_is_zero(&at->head))
        jw_string(out, NULL, "The branch has no upstream");
    if (now->from_remote.unpulled)
        jw_string(out, NULL,
                  arena_format(&now->pool, "The branch is %s behind %s",
                               commits(now, now->from_remote.unpulled), at->upstream));
    jw_end_array(out);
}

void advice_write(strbuf *out, standing *now)
{
    advice given = write_state(out, now);
    jw_int(out, "policyVersion", POLICY_VERSION);
    jw_string(out, "reason", given.reason);

    const char *issue = first_blocking(now);
    if (!issue && now->blockers.len)
        issue = now->blockers.items[0];
    if (issue || now->state < STATE_READY_TO_PUSH)
        jw_string(out, "primaryIssue", issue ? issue : given.reason);
    jw_array(out, "recoverySteps");
    if (now->blockers.len)
        jw_string(out, NULL, "Let the program that holds the store finish, or mend the store");
    for (size_t i = 0; i < MAX_STEPS && given.steps[i]; i++)
        jw_string(out, NULL, given.steps[i]);
    jw_end_array(out);

    write_blockers(out, now);
    write_warnings(out, now);
    jw_array(out, "improved");
    each_item(gain, member(latest_review(now), "improved"))
        jw_string(out, NULL, json_object_get_string(gain));
    jw_end_array(out);
    if (now->position.branch)
        jw_string(out, "branch", now->position.branch);
    if (!git_oid_is_zero(&now->position.head))
        jw_string(out, "head", commit_id_text(&now->position.head, &now->pool));
}
