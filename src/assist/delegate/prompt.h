/* prompt.h: what OpenCode is told. */
#pragma once

#include "config/config.h"

typedef struct {
    const char *instructions; /* The name of a text of prompts.txt. */
    const char *task, *base;  /* Either may be empty. */
    bool needs_change;        /* Else it does without, if there is none or no repository. */
    const char *root;
    const config *settings;

    /* Appends the graph's review of the change from `base` to these paths, as text. */
    cg_status (*review)(strbuf *out, const string_vec *paths, void *context, cg_error *err);
    void *context;
} prompt_request;

/* A zeroed one is empty. */
typedef struct {
    strbuf text;
    string_vec withheld; /* Files that the model may not read, as a git filter hides text. */
    cg_error omission;   /* Why the change is left out, if it is. */
} prompt;

/* Appends the instructions, the task, the graph's review of the change and its diff. */
cg_status prompt_write(prompt *out, const prompt_request *asked, cg_error *err);
void prompt_free(prompt *self);

slice prompt_text(const char *name);
