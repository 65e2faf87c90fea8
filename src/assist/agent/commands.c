/* commands.c: slash commands and compaction, which both go through the linked session. */

#include "analysis/search/lookup.h"
#include "assist/agent/events.h"
#include "assist/retrieval/fusion.h"
#include "assist/retrieval/tree.h"
#include "assist/workflow/changes.h"

static bool is_one_word(const char *words)
{
    return *words && !strpbrk(words, " \t\n");
}

/* `status` may be NULL, here and in the next. */
static void add_session_line(conversation *self, const context_status *status)
{
    readiness ready = readiness_check(self->store, self->who);
    self->session_id = status ? status->session.id : NULL;
    if (status)
        add_heading(self, "Context session %s (owner: %s; access: %s). Readiness: %s.",
                    status->session.id, status->session.owner,
                    status->session.is_owned ? "owner" : "read", readiness_names[ready.mode]);
    else
        add_heading(self, "No context session. Readiness: %s. %s", readiness_names[ready.mode],
                    ready.problem.message);
}

static void add_progress(conversation *self, const context_status *status)
{
    if (status)
        add_part(self, PART_SESSION, .session = status);
    if (status && status->pending_edits)
        add_answer(self, ANSWER_PENDING_EDITS, edits_owner(self));
    add_workflow(self);
}

/* Also records the symbol as used, so that a resumed session says what was being looked at. */
static void add_symbol_answer(conversation *self, part_kind kind, const char *name)
{
    const char *session = self->record.session;
    add_answer(self, kind, name);
    with_view(self, loop) {
        lookup names = {self->who->base, view_graph(loop.current), self->pool, NULL};
        if (!session || !lookup_only_symbol(&names, name).file)
            continue;
        session_begin(self->store, SESSION_WRITE);
        context_require(self->store, session, NEED_WRITE);
        tree_record_use(self->pool, self->store, loop.current, session, name, "");
        session_finish_for(self->store, self->who, loop.current, NULL);
    }
}

static part_kind review_meant_by(conversation *self, const char *word)
{
    if (slice_among(slice_of(word), "staged --staged"))
        return ANSWER_REVIEW_STAGED;
    const char *root = workspace_root(self->who->base);
    if (path_is_absolute(word) ||
        !file_lstat(arena_format(self->pool, "%s/%s", root, word)).problem)
        return ANSWER_REVIEW_PATH;
    return strstr(word, "..") ? ANSWER_REVIEW_RANGE : ANSWER_REVIEW_AGAINST;
}

/* With nothing named and no source changed, the last commit is reviewed too. */
static void gather_review(conversation *self, const char *words)
{
    if (is_one_word(words)) {
        add_answer(self, review_meant_by(self, words), words);
        return;
    }
    add_answer(self, ANSWER_REVIEW_AGAINST, "");
    with_view(self, loop) {
        change_review all;
        bool is_clean =
            change_review_open(&all, self->who, loop.current, &(review_target){0}, NULL) == CG_OK;
        vec_each(file, &all.sides.files.list)
            is_clean &= !file->is_source;
        if (is_clean)
            add_answer(self, ANSWER_REVIEW_RANGE, "HEAD");
        change_review_close(&all);
    }
}

static void gather_audit(conversation *self, const char *words)
{
    add_answer(self, ANSWER_AUDIT, is_one_word(words) ? words : "");
}

static void gather_explain(conversation *self, const char *words)
{
    if (is_one_word(words))
        add_symbol_answer(self, ANSWER_EXPLAIN, words);
    else
        add_answer(self, *words ? ANSWER_SEARCH : ANSWER_OVERVIEW, words);
}

static void gather_impact(conversation *self, const char *words)
{
    if (*words)
        add_symbol_answer(self, ANSWER_IMPACT, words);
    else
        add_answer(self, ANSWER_REVIEW_EDITS, edits_owner(self));
}

static bool is_session_id(const char *word)
{
    return strlen(word) == 16 && strspn(word, "0123456789abcdef") == 16;
}

/* Resuming opens no new session, since an empty one could be mistaken for the lost work. */
static void resume(conversation *self, const char *words)
{
    const char *id = is_session_id(words) ? words : self->record.session;
    id = id ? id : latest_session_load(self);
    const context_status *status = id ? link_session(self, id) : NULL;
    add_session_line(self, status);
    if (!status) {
        add_heading(self, "Cannot reconnect: %s.",
                    id ? self->link_failure.message : "no session has been used in this worktree");
        add_text(self, "To recover, run /continue ID with an active session, ask its owner to "
                       "share one, or start anew with /load.\n");
        add_answer(self, ANSWER_ACTIVE_SESSIONS, context_state_names[CONTEXT_ACTIVE]);
    }
    add_progress(self, status);
}

const slash_command slash_commands[] = {
    {"review", "Review the uncommitted change, or a path, base or range",
     "Read the changed code. Report faults first, each with its path:line, then the tests to run.",
     .gather = gather_review},
    {"audit", "Audit the health of the code base, or of a folder",
     "Check the worst places in the source, and name the three things most worth mending.",
     .gather = gather_audit},
    {"explain", "Explain a symbol, or answer a question about the code",
     "Explain what it does, who relies on it and where to be careful, with a path:line for each "
     "claim.",
     .gather = gather_explain},
    {"onboard", "Take a tour of the code base",
     "Read the README and follow one entry point down. Then tell what the project is for, how it "
     "is laid out, one path through it, and where to be careful.",
     .answers = {ANSWER_PROJECT_MAP, ANSWER_OVERVIEW}},
    {"update", "Bring the index up to date", "Say in a line what was done.",
     .answers = {ANSWER_SYNC}, add_workflow_summary},
    {"status", "Show the state of the index, the session and the work",
     "Sum this up in a few lines, anything wrong first.", .answers = {ANSWER_STATUS}, add_workflow},
    {"next", "Name the one best next step",
     "Name the one best next step, with its reason and its command. Do not take it yet.",
     .conclude = add_workflow},
    {"continue", "Reconnect to the context session and resume",
     "Say whose session this is, your access and where the work stands, then go on with it. With "
     "no session, tell the user how to recover.",
     .gather = resume},
    {"load", "Load a map of the code and docs, with an optional focus",
     "Say in a few lines what is where. Read only what the task needs.",
     .answers = {ANSWER_PROJECT_MAP}},
    {"init", "Propose AGENTS.md and a docs skeleton",
     "Show the user the proposal. Only if they agree, call project_initialize with `confirm`, then "
     "fill the empty sections from the code.",
     .answers = {ANSWER_STARTER_DOCS}},
    {"impact", "Show what this session's edits affect, or what depends on a symbol",
     "Say what is affected, broken callers first, and which tests to run.",
     .gather = gather_impact},
    {0},
};

void agent_run_command(conversation *self, const char *name, const char *arguments)
{
    const slash_command *command = slash_commands;
    while (command[1].name && strcmp(command->name, name) != 0)
        command++;
    if (command->gather != resume)
        add_session_line(self, linked_session(self));
    const char *words = arena_strdup(self->pool, slice_trim(slice_of(arguments)));
    if (command->gather)
        command->gather(self, words);
    for (size_t i = 0; i < COUNT_OF(command->answers) && command->answers[i]; i++)
        add_answer(self, command->answers[i], words);
    if (command->conclude)
        command->conclude(self);
    add_heading(self, "%s", command->task);
}

/* Compaction makes the model lose what it was told, so that may all be said again. */
void agent_prepare_compaction(conversation *self)
{
    self->record.told = (u64_vec){0};
    self->record.summary = NULL;
    add_heading(self, "Keep the context session's id and the workflow state in the summary.");
    const context_status *status = linked_session(self);
    add_session_line(self, status);
    add_progress(self, status);
}
