/* opencode.h: all that is known of OpenCode 1 and 2: their flags, permissions and output. */
#pragma once

#include "cli/delegate/job.h"
#include "cli/delegate/prompt.h"

/* The agents of jobs. The reader is ours, and has no tool but those that read files. */
#define OPENCODE_WRITER "build"
#define OPENCODE_READER "codegraph-reader"

typedef struct {
    char *path;
    char version[32];
} opencode;

/* Finds it on the PATH and asks for its version. The caller frees out->path in any case. */
cg_status opencode_find(opencode *out, cg_error *err);

typedef struct {
    const char *root;
    const prompt *prompt;
    bool continues; /* A job with no `session` goes on in OpenCode's latest. */
} opencode_order;

/* Has it start on the job, as the record's `writes`, `model` and `session` say. */
cg_status opencode_start(const opencode *self, job *work, opencode_order order, cg_error *err);

/* Adds what its events say so far to the record: `session`, `answer` and `activity`. */
void opencode_note_progress(job *work);

/* The same once it has exited, with `state` and any `error`. */
void opencode_note_outcome(job *work, int wait_status);
