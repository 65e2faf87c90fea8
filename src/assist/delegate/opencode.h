/* opencode.h: all that is known of OpenCode 1 and 2: their flags, permissions and output. */
#pragma once

#include "assist/delegate/job.h"
#include "assist/delegate/prompt.h"
#include "system/process.h"

/* The agents of jobs. The reader is ours, and has no tool but those that read files. */
#define OPENCODE_WRITER "build"
#define OPENCODE_READER "codegraph-reader"

typedef struct {
    char *path;
    char version[32];
} opencode;

/* Finds it on the PATH and asks for its version. The caller frees out->path in any case. */
cg_status opencode_find(opencode *out, cg_error *err);

/* Starts the job, as its record says. One that `continues` and has no session goes on in OpenCode's
 * latest. */
cg_status opencode_start(const opencode *self, job *work, const prompt *input, bool continues,
                         cg_error *err);

/* Adds what its events say so far to the record: `session`, `answer` and `activity`. */
void opencode_note_progress(job *work);

/* As opencode_note_progress() once OpenCode has exited, with `state` and any `error`. */
void opencode_note_outcome(job *work, process_outcome outcome);
