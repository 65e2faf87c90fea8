#include "assist/jobs.h"

#include <uv.h>

#include "base/vec.h"
#include "system/thread.h"

struct job_queue {
    uv_mutex_t lock; /* Guards the rest, and the jobs' `due_at` and `is_running`. */
    uv_cond_t changed;
    VEC(background_job *) waiting;
    VEC(uv_thread_t) threads;
    uint32_t running;
    bool is_closing;
};

job_queue *job_queue_new(void)
{
    job_queue *self = cg_calloc(1, sizeof *self);
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->changed);
    return self;
}

/* The static functions, apart from work(), are called with the lock held. */

static void dequeue(job_queue *self, const background_job *job)
{
    vec_each(each, &self->waiting)
        if (*each == job)
            *each = vec_pop(&self->waiting);
}

/* The job that is due first, of those that are not running. */
static background_job *next_job(job_queue *self)
{
    background_job *next = NULL;
    vec_each(each, &self->waiting)
        if (!(*each)->is_running && (!next || (*each)->due_at < next->due_at))
            next = *each;
    return next;
}

static void work(void *context);

static void keep_a_thread_free(job_queue *self)
{
    uv_thread_t thread;
    if (self->running == self->threads.len && next_job(self) &&
        thread_start(&thread, work, self, NULL) == CG_OK)
        vec_push(&self->threads, thread);
}

static void run_job(job_queue *self, background_job *job)
{
    dequeue(self, job);
    job->is_running = true;
    self->running++;
    keep_a_thread_free(self);
    uv_mutex_unlock(&self->lock);
    job->run(job->context);
    uv_mutex_lock(&self->lock);
    job->is_running = false;
    self->running--;
    uv_cond_broadcast(&self->changed);
}

static void work(void *context)
{
    job_queue *self = context;
    uv_mutex_lock(&self->lock);
    while (!self->is_closing) {
        background_job *next = next_job(self);
        uint64_t now = uv_hrtime();
        if (!next)
            uv_cond_wait(&self->changed, &self->lock);
        else if (next->due_at > now)
            (void)uv_cond_timedwait(&self->changed, &self->lock, next->due_at - now);
        else
            run_job(self, next);
    }
    uv_mutex_unlock(&self->lock);
}

void job_queue_add(job_queue *self, background_job *job, uint64_t delay_ns)
{
    uv_mutex_lock(&self->lock);
    dequeue(self, job);
    job->due_at = uv_hrtime() + delay_ns;
    vec_push(&self->waiting, job);
    keep_a_thread_free(self);
    uv_cond_broadcast(&self->changed);
    uv_mutex_unlock(&self->lock);
}

void job_queue_cancel(job_queue *self, background_job *job)
{
    uv_mutex_lock(&self->lock);
    for (dequeue(self, job); job->is_running; dequeue(self, job))
        uv_cond_wait(&self->changed, &self->lock);
    uv_mutex_unlock(&self->lock);
}

bool job_queue_is_idle(job_queue *self)
{
    uv_mutex_lock(&self->lock);
    bool is_idle = !self->waiting.len && !self->running;
    uv_mutex_unlock(&self->lock);
    return is_idle;
}

void job_queue_free(job_queue *self)
{
    uv_mutex_lock(&self->lock);
    while (self->threads.len && (self->waiting.len || self->running))
        uv_cond_wait(&self->changed, &self->lock);
    self->is_closing = true;
    uv_cond_broadcast(&self->changed);
    uv_mutex_unlock(&self->lock);
    vec_each(thread, &self->threads)
        uv_thread_join(thread);
    vec_free(&self->threads);
    vec_free(&self->waiting);
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->lock);
    free(self);
}
