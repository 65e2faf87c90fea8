/* job.h: one run of OpenCode, as kept in the user's state folder.
 *
 * A job is the folder jobs/PROJECT/ID, and its record is job.json there (see job_record.h).
 *
 * No process id is stored, as it could come to mean another process. A job runs exactly while its
 * supervisor holds the named pipe `control` open for reading, and a byte written there cancels it.
 */
#pragma once

#include "assist/delegate/job_record.h"
#include "config/config.h"

typedef struct {
    job_record record;
    const char *jobs, *folder;

    /* The paths of OpenCode's standard input, output and error, and of the named pipe. These files
     * last while it runs. */
    const char *prompt, *events, *errors, *control;
    arena pool;
} job;

/* The folder of a project's jobs. The caller frees it. */
char *jobs_folder(const config *settings, const char *root);

/* Appends their ids, newest first. */
void jobs_list(u32_vec *out, const char *jobs);

/* Takes the next id for a new job, whose record is not stored yet. Free *out in any case. */
cg_status job_create(job *out, const char *jobs, cg_error *err);

/* Reads a job as it is now. Free *out in any case. */
cg_status job_load(job *out, const char *jobs, uint32_t id, cg_error *err);
void job_free(job *self);

/* Replaces the stored record in one step. */
cg_status job_save(const job *self, cg_error *err);

/* Sets a text of the record to a copy of `text`, unless that is empty. */
void job_set(job *self, const char **field, const char *text);

/* Each returns once the job has ended, with its final record. */
void job_await(job *self);
void job_cancel(job *self);

/* Until job_await() returns, a signal that would end this process cancels the job instead. */
void job_cancel_at_signals(const job *self);
