/* prompt.h: what OpenCode is told. */
#pragma once

#include "cli/cli.h"

typedef struct {
    const char *instructions; /* The name of a text of prompts.txt. */
    const char *task, *base;  /* Either may be empty. */
    bool needs_change;        /* Else it does without, if there is none or no repository. */
} prompt_request;

/* A zeroed one is empty. */
typedef struct {
    strbuf text;
    string_vec withheld; /* Files that the model may not read, as a git filter hides text. */
} prompt;

/* Appends the instructions, the task, the graph's review of the change and its diff. */
cg_status prompt_write(prompt *out, const cli_project *place, prompt_request asked, cg_error *err);
void prompt_free(prompt *self);

slice prompt_text(const char *name);
