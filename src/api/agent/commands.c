/* commands.c: the methods agentCommand and agentCompaction, which go through the linked session. */
#include "api/agent/commands.h"

#include <sys/stat.h>

enum {
    LISTED = 8
};

static bool is_one_word(const char *words)
{
    return *words && !strpbrk(words, " \t\n");
}

static void tell_session(conversation *self, json_object *status)
{
    json_object *session = member(status, "session"),
                *sync = ask(self, &method_contextSyncStatus, NULL);
    const char *mode = member_text(sync, "readiness_mode");
    if (session) {
        jw_string(self->rq->out, "sessionId", member_text(session, "id"));
        page_heading(&self->text, "Context session %s (owner: %s; access: %s). Readiness: %s.",
                     member_text(session, "id"), member_text(session, "owner"),
                     member_text(session, "access"), mode);
    } else {
        page_heading(&self->text, "No context session. Readiness: %s. %s", mode,
                     member_text(sync, "problem"));
    }
}

static void tell_progress(conversation *self, json_object *status)
{
    if (status) {
        json_object_object_del(status, "workflow"); /* All of it follows. */
        method_contextStatus.render(&self->text, status);
    }
    if (member_int(member(status, "resume"), "pendingReview"))
        quote(
            self, &method_impactStatus,
            ARGUMENTS(text_argument("hostSessionId", impact_owner(self)), limit_argument(LISTED)));
    tell_guidance(self);
}

/* So that a resumed session says what was being looked at. */
static void note_use(conversation *self, json_object *answer, const char *name)
{
    if (!member(answer, "symbol"))
        return;
    json_object *uris = json_object_new_array();
    json_object_array_add(uris, json_object_new_string(name));
    ask(self, &method_contextRecordUsedContext,
        ARGUMENTS(text_argument("sessionId", member_text(self->memory, "session")),
                  {"uris", uris}));
}

static argument review_target(conversation *self, const char *word)
{
    if (slice_among(slice_of(word), "staged --staged"))
        return (argument){"staged", json_object_new_boolean(true)};
    struct stat info;
    const char *root = workspace_root(self->rq->base);
    if (*word != '/' && lstat(arena_format(&self->rq->pool, "%s/%s", root, word), &info) != 0)
        return text_argument(strstr(word, "..") ? "range" : "base", word);
    json_object *paths = json_object_new_array();
    json_object_array_add(paths, json_object_new_string(word));
    return (argument){"paths", paths};
}

static void gather_review(conversation *self, const char *words)
{
    if (is_one_word(words)) {
        quote(self, &method_review, ARGUMENTS(review_target(self, words), limit_argument(LISTED)));
        return;
    }
    json_object *review = quote(self, &method_review, ARGUMENTS(limit_argument(LISTED)));
    if (review && !member_int(member(review, "totals"), "sourceFiles"))
        quote(self, &method_review,
              ARGUMENTS(text_argument("range", "HEAD"), limit_argument(LISTED)));
}

static void gather_audit(conversation *self, const char *words)
{
    quote(self, &method_audit,
          ARGUMENTS(text_argument("path", is_one_word(words) ? words : NULL), limit_argument(3)));
}

static void gather_explain(conversation *self, const char *words)
{
    if (is_one_word(words))
        note_use(self, quote(self, &method_explain, ARGUMENTS(text_argument("symbol", words))),
                 words);
    else if (*words)
        quote(self, &method_fusedSearch, ARGUMENTS(text_argument("query", words)));
    else
        quote(self, &method_overview, NULL);
}

static void gather_impact(conversation *self, const char *words)
{
    if (*words)
        note_use(self, quote(self, &method_impact, ARGUMENTS(text_argument("symbol", words))),
                 words);
    else
        quote(self, &method_projectImpact,
              ARGUMENTS(text_argument("hostSessionId", impact_owner(self))));
}

static void gather_load(conversation *self, const char *words)
{
    quote(self, &method_projectLoad, ARGUMENTS(text_argument("query", words)));
}

static void gather_onboard(conversation *self, const char *words)
{
    gather_load(self, words);
    quote(self, &method_overview, NULL);
}

static void gather_init(conversation *self, const char *words)
{
    (void)words;
    quote(self, &method_projectInitialize, NULL);
}

static void gather_next(conversation *self, const char *words)
{
    (void)words;
    tell_guidance(self);
}

static void gather_update(conversation *self, const char *words)
{
    (void)words;
    quote(self, &method_sync, NULL);
    tell_state(self);
}

static void gather_status(conversation *self, const char *words)
{
    quote(self, &method_status, ARGUMENTS(limit_argument(LISTED)));
    gather_next(self, words);
}

static bool is_session_id(const char *word)
{
    return strlen(word) == 16 && strspn(word, "0123456789abcdef") == 16;
}

/* It opens no session: an empty one would pass for the lost work. */
static void resume(conversation *self, const char *words)
{
    const char *id = is_session_id(words) ? words : member_text(self->memory, "session");
    id = *id ? id : latest_session(self);
    json_object *status = *id ? link_session(self, id) : NULL;
    cg_error cause = self->problem;
    tell_session(self, status);
    if (!status) {
        page_heading(&self->text, "Cannot reconnect: %s.",
                     *id ? cause.message : "no session has been used in this worktree");
        page_write(&self->text, STYLE_PLAIN,
                   "To recover, run /continue ID with an active session, ask its owner to share "
                   "one, or start anew with /load.\n");
        quote(self, &method_contextListSessions,
              ARGUMENTS(text_argument("state", "active"), limit_argument(LISTED)));
    }
    tell_progress(self, status);
}

const slash_command slash_commands[] = {
    {"review", "Review the uncommitted change, or a path, base or range", gather_review,
     "Read the changed code. Report faults first, each with its path:line, then the tests to run."},
    {"audit", "Audit the health of the code base, or of a folder", gather_audit,
     "Check the worst places in the source, and name the three things most worth mending."},
    {"explain", "Explain a symbol, or answer a question about the code", gather_explain,
     "Explain what it does, who relies on it and where to be careful, with a path:line for each "
     "claim."},
    {"onboard", "Take a tour of the code base", gather_onboard,
     "Read the README and follow one entry point down. Then tell what the project is for, how it "
     "is laid out, one path through it, and where to be careful."},
    {"update", "Bring the index up to date", gather_update, "Say in a line what was done."},
    {"status", "Show the state of the index, the session and the work", gather_status,
     "Sum this up in a few lines, anything wrong first."},
    {"next", "Name the one best next step", gather_next,
     "Name the one best next step, with its reason and its command. Do not take it yet."},
    {"continue", "Reconnect to the context session and resume", resume,
     "Say whose session this is, your access and where the work stands, then go on with it. With "
     "no session, tell the user how to recover."},
    {"load", "Load a map of the code and docs, with an optional focus", gather_load,
     "Say in a few lines what is where. Read only what the task needs."},
    {"init", "Propose AGENTS.md and a docs skeleton", gather_init,
     "Show the user the proposal. Only if they agree, call project_initialize with `confirm`, then "
     "fill the empty sections from the code."},
    {"impact", "Show what this session's edits affect, or what depends on a symbol", gather_impact,
     "Say what is affected, broken callers first, and which tests to run."},
    {0},
};

static void run_command(conversation *self)
{
    request *rq = self->rq;
    const slash_command *command = slash_commands;
    while (command[1].name && strcmp(command->name, member_text(rq->params, "name")) != 0)
        command++;
    if (command->gather != resume)
        tell_session(self, linked_session(self));
    slice words = slice_trim(slice_of(member_text(rq->params, "arguments")));
    command->gather(self, arena_strdup(&rq->pool, words));
    page_heading(&self->text, "%s", command->task);
}

static void prepare_compaction(conversation *self)
{
    forget_what_was_told(self);
    page_heading(&self->text,
                 "Keep the context session's id and the workflow state in the summary.");
    json_object *status = linked_session(self);
    tell_session(self, status);
    tell_progress(self, status);
}

EVENT_METHOD(agentCommand, run_command);
EVENT_METHOD(agentCompaction, prepare_compaction);
