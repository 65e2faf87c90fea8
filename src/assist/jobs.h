/* jobs.h: a queue of background jobs.
 *
 * A job that is due never waits for another, since a thread is started whenever all are busy. The
 * threads have WORKER_STACK_BYTES. Any thread may call these, a job's own included. */
#pragma once

#include <stdbool.h>

#include "system/clock.h"

typedef struct job_queue job_queue;

/* Its owner sets `run` and `context`, zeroes the rest, and keeps it for as long as it is queued. */
typedef struct {
    void (*run)(void *context);
    void *context;
    uint64_t due_at; /* By uv_hrtime(). */
    bool is_running;
} background_job;

job_queue *job_queue_new(void);

/* Waits for every job that has not been cancelled. */
void job_queue_free(job_queue *self);

/* Runs the job once, after the delay, however often it is added before that. A job that is added
 * while it runs is run again afterwards. While no thread can be started, jobs keep waiting. */
void job_queue_add(job_queue *self, background_job *job, uint64_t delay_ns);

/* Drops the job if it is waiting, and waits for it if it is running. */
void job_queue_cancel(job_queue *self, background_job *job);

/* Whether no job is waiting or running. */
bool job_queue_is_idle(job_queue *self);
