/* events.h: the events that a host reports in a conversation. Each adds to the reply. */
#pragma once

#include "assist/agent/conversation.h"
#include "assist/agent/intent.h"
#include "assist/agent/shell_line.h"

/* prompt.c: before the model answers. */

void agent_summarise(conversation *self);

/* Gives the intent, with `paths` and `skill` narrowed to what the reply describes. */
intent agent_read_message(conversation *self, const char *message);

/* edit.c: after the model has written files. */

void agent_check_edit(conversation *self, text_vec paths);

/* shell.c: after the model has run a command. */

typedef struct {
    const char *line, *output;
    bool has_failed;
    uint32_t wait_ms; /* For the review of a new commit. */
} shell_run;

typedef struct {
    shell_kind kind;
    bool tests_failed;
    const char *source; /* The id under which a long output was ingested, or NULL. */
} shell_outcome;

shell_outcome agent_follow_shell(conversation *self, const shell_run *run);

/* commands.c: slash commands, and compaction. */

typedef struct {
    const char *name, *description;
    const char *task; /* What the model is to do with the facts. */

    /* The facts come from these, in order. Each is optional, and `words` are what the user typed
     * after the name. */
    void (*gather)(conversation *self, const char *words);
    part_kind answers[2]; /* About `words`. */
    void (*conclude)(conversation *self);
} slash_command;

/* Ends with one that has no name. */
extern const slash_command slash_commands[];

/* `name` is that of one of those. */
void agent_run_command(conversation *self, const char *name, const char *arguments);
void agent_prepare_compaction(conversation *self);
