/* job.h: one run of OpenCode, as kept in the user's state folder.
 *
 * A job is the folder jobs/PROJECT/ID, and its record is job.json there, in the format of
 * docs/integrations/delegation.md. Later releases must read every record that an earlier one wrote:
 * add members freely, but raise JOB_FORMAT if one changes its meaning, and still read the old one.
 *
 * No process id is stored, as it could come to mean another process. A job runs exactly while its
 * supervisor holds the FIFO `control` open for reading, and a byte written there cancels it. */
#pragma once

#include "api/json.h"
#include "base/arena.h"
#include "base/vec.h"
#include "config/config.h"

enum {
    JOB_FORMAT = 1
};

typedef struct {
    json_object *record;
    const char *folder;

    /* OpenCode's standard input, output and error, and the FIFO. They last while it runs. */
    const char *prompt, *events, *complaints, *control;
    arena pool;
} job;

/* The folder of a project's jobs. The caller frees it. */
char *jobs_folder(const config *settings, const char *root);

/* Appends their ids, newest first. */
void jobs_list(u32_vec *out, const char *jobs);

/* Takes the next id for a new job, whose record is not stored yet. Free *out in any case. */
cg_status job_create(job *out, const char *jobs, cg_error *err);

/* Reads a job as it is now. Its state is "lost" if its supervisor died, and "unreadable", with an
 * `error`, if its record is damaged or of a later format. Free *out in any case. */
cg_status job_load(job *out, const char *jobs, uint32_t id, cg_error *err);
void job_free(job *self);

/* Replaces the stored record in one step. */
cg_status job_save(const job *self, cg_error *err);

/* Sets a member of the record to text, made valid UTF-8. Empty text sets nothing. */
void job_set(job *self, const char *key, const char *text);
void job_set_to_now(job *self, const char *key);

static inline bool job_is(const job *self, const char *state)
{
    return strcmp(member_text(self->record, "state"), state) == 0;
}

/* Each returns once the job has ended, with its final record. */
void job_await(job *self);
void job_cancel(job *self);

/* Until job_await() returns, a signal that would end this process cancels the job instead. */
void job_cancel_at_signals(const job *self);
