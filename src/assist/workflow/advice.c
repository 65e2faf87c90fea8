/* advice.c: the workflow status put into words. */
#include "assist/describe.h"
#include "assist/workflow/status.h"

#define REVIEW PACKAGE_NAME " review"
#define REVIEWED "the changes are reviewed, and hold "
#define COMMIT "git add --all && git commit"

typedef struct {
    const char *command;
    const char *steps;  /* With a bar between them. */
    const char *reason; /* A clause, to follow the state's name. */
} next_step;

#define ADVISE(command, steps, ...) \
    ((next_step){command, steps, arena_format(now->pool, __VA_ARGS__)})

static const char *short_id(const workflow_status *now, const commit_id *commit)
{
    return arena_format(now->pool, "%.*s", SHORT_ID, commit_id_text(commit, now->pool));
}

static const char *commits(const workflow_status *now, size_t count)
{
    return arena_format(now->pool, "%s%s", count < MAX_COUNTED_COMMITS ? "" : "at least ",
                        counted(now->pool, count, "commit"));
}

/* The most inclusive verdict: on the uncommitted changes, else on the commits to push, else on
 * HEAD, else an empty one. */
static const review_verdict *latest_verdict(const workflow_status *now)
{
    static const review_verdict none;
    const review_verdict *on_commits = now->unpushed.verdict ? now->unpushed.verdict : now->of_head;
    return now->of_changes ? now->of_changes : on_commits ? on_commits : &none;
}

/* A problem that an older commit left is reported, but does not decide the state. */
static text_vec blocking_problems(const workflow_status *now)
{
    text_vec messages = {0};
    vec_each(problem, &latest_verdict(now)->problems)
        if (verdict_introduced(now->of_changes, problem) ||
            verdict_introduced(now->of_head, problem) ||
            verdict_introduced(now->unpushed.verdict, problem))
            pool_push(now->pool, &messages, problem->message);
    return messages;
}

/* One function for each state. */

static next_step on_refresh_needed(const workflow_status *now)
{
    return ADVISE(PACKAGE_NAME " sync", "Bring the index up to date", "%s", now->lag);
}

static next_step on_commit_review_pending(const workflow_status *now)
{
    if (now->unpushed.is_pending)
        return ADVISE(
            PACKAGE_NAME " workflow --wait", "Wait for the reviews of the commits to push",
            "unpushed commit %s has no review trace yet", short_id(now, &now->unpushed.commit));
    return ADVISE(PACKAGE_NAME " review-trace", "Wait for the review of HEAD",
                  "commit %s has no review trace yet", short_id(now, &now->position.head));
}

static next_step on_review_required(const workflow_status *now)
{
    const char *id =
        short_id(now, now->unpushed.verdict ? &now->unpushed.commit : &now->position.head);
    const char *show_errors = arena_format(now->pool, REVIEW " --range %s", id);
    if (now->unpushed.verdict)
        return ADVISE(show_errors, "Mend the errors|Review the fix|Commit it",
                      "unpushed commit %s brought an error that still stands", id);
    const char *errors = counted(now->pool, now->of_head->errors, "error");
    if (now->of_changes && !blocking_problems(now).len)
        return ADVISE(COMMIT, "Commit the fix",
                      "commit %s brought %s, and the fix is not committed", id, errors);
    return ADVISE(now->changed_sources && !now->of_changes ? REVIEW : show_errors,
                  "Mend the errors|Review the fix|Commit it, or amend the commit",
                  "commit %s brought %s", id, errors);
}

static next_step on_changes_pending_review(const workflow_status *now)
{
    return ADVISE(REVIEW, "Review the uncommitted changes|Mend any errors that the review finds",
                  "the changes to %s are not reviewed",
                  counted(now->pool, now->changed_sources, "source file"));
}

/* A remote's name that a shell would interpret is left for the user to type. */
static const char *shell_word(const char *name)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-";
    return *name != '-' && !name[strspn(name, plain)] ? name : "REMOTE";
}

static const char *push_command(const workflow_status *now)
{
    const head_position *at = &now->position;
    if (at->upstream && at->push_needs_no_refspec)
        return "git push";
    return arena_format(now->pool, "git push %s%s HEAD", at->upstream ? "" : "--set-upstream ",
                        shell_word(at->push_remote));
}

static next_step on_ready_to_push(const workflow_status *now)
{
    const divergence *gap = &now->from_remote;
    const char *reason =
        arena_format(now->pool, "all is committed, with %s to push", commits(now, gap->unpushed));
    if (gap->unpushed > MAX_LISTED_COMMITS)
        reason = arena_format(now->pool, "%s (only the latest %d are reviewed)", reason,
                              MAX_LISTED_COMMITS);
    if (gap->unpulled)
        return ADVISE("git pull --rebase", "Take in the upstream's commits|Push",
                      "%s and %s to pull", reason, commits(now, gap->unpulled));
    return ADVISE(push_command(now), "", "%s", reason);
}

static next_step on_ready_to_continue(const workflow_status *now)
{
    const review_verdict *changes = now->of_changes;
    if (!now->in_git)
        return ADVISE(PACKAGE_NAME " findings", "", "there is no git history to review against");
    if (changes && changes->errors)
        return ADVISE(REVIEW, "Mend the errors|Review the changes again", REVIEWED "%s",
                      counted(now->pool, changes->errors, "error"));
    if (now->position.operation)
        return ADVISE("git status", "", "a %s is in progress", now->position.operation);
    if (changes && changes->warnings)
        return ADVISE(COMMIT, "Mend or accept the warnings", REVIEWED "%s",
                      counted(now->pool, changes->warnings, "warning"));
    if (changes)
        return ADVISE(COMMIT, "", REVIEWED "no error");
    if (now->modified_files)
        return ADVISE("git status", "", "no code has changed, with %s left to commit",
                      counted(now->pool, now->modified_files, "file"));
    return ADVISE("git status", "", "there is nothing to review or to push");
}

static next_step (*const advisers[])(const workflow_status *now) = {
    [STATE_REFRESH_NEEDED] = on_refresh_needed,
    [STATE_COMMIT_REVIEW_PENDING] = on_commit_review_pending,
    [STATE_REVIEW_REQUIRED] = on_review_required,
    [STATE_CHANGES_PENDING_REVIEW] = on_changes_pending_review,
    [STATE_READY_TO_PUSH] = on_ready_to_push,
    [STATE_READY_TO_CONTINUE] = on_ready_to_continue,
};

static void warn_of_review(workflow_status *now, const review_verdict *verdict, const char *subject)
{
    if (verdict && verdict->warnings)
        pool_push_format(now->pool, &now->warnings, "The review of %s has %s", subject,
                         counted(now->pool, verdict->warnings, "warning"));
}

static void add_warnings(workflow_status *now)
{
    const head_position *at = &now->position;
    warn_of_review(now, now->of_changes, "the uncommitted changes");
    warn_of_review(now, now->of_head, "HEAD");
    if (at->operation)
        pool_push_format(now->pool, &now->warnings, "A %s is in progress", at->operation);
    else if (now->in_git && !at->branch)
        pool_push(now->pool, &now->warnings, "HEAD is detached, so new commits are on no branch");
    if (at->push_remote && !at->upstream && !git_oid_is_zero(&at->head))
        pool_push(now->pool, &now->warnings, "The branch has no upstream");
    if (now->from_remote.unpulled)
        pool_push_format(now->pool, &now->warnings, "The branch is %s behind %s",
                         commits(now, now->from_remote.unpulled), at->upstream);
}

static void list_obstacles(workflow_advice *out, const workflow_status *now)
{
    out->blockers = blocking_problems(now);
    vec_each(each, &now->blockers)
        pool_push(now->pool, &out->blockers, *each);
    vec_each(problem, &latest_verdict(now)->problems)
        if (!verdict_introduced(now->of_changes, problem))
            pool_push(now->pool, &out->still_blocked, problem->message);
    if (out->blockers.len || now->state < STATE_READY_TO_PUSH)
        out->primary_issue = out->blockers.len ? out->blockers.items[0] : out->reason;
}

const workflow_advice *workflow_advise(const requester *who, const view *current,
                                       review_urgency urgency)
{
    workflow_status now;
    workflow_status_find(&now, who, current, urgency);
    add_warnings(&now);
    next_step next = advisers[now.state](&now);
    workflow_advice made = {
        .state = now.state,
        .reason = next.reason,
        .command = next.command,
        .summary = arena_format(
            who->pool, "Workflow: %s: %s%s. Next: %s", workflow_state_names[now.state], next.reason,
            now.blockers.len ? " (a store is busy or unusable)" : "", next.command),
        .warnings = now.warnings,
        .improved = latest_verdict(&now)->improved,
        .branch = now.position.branch,
        .head = now.position.head,
    };
    list_obstacles(&made, &now);
    if (now.blockers.len)
        pool_push(who->pool, &made.steps,
                  "Let the program that holds the store finish, or mend the store");
    for (slice rest = slice_of(next.steps), step; slice_next(&rest, '|', &step);)
        pool_push(who->pool, &made.steps, arena_strdup(who->pool, step));
    return arena_memdup(who->pool, &made, sizeof made);
}
