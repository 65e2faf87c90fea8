#include "server/thread_pool.h"

#include <uv.h>

#include "base/list.h"
#include "base/map.h"
#include "base/vec.h"
#include "system/thread.h"

enum {
    MAX_THREADS = 256
};

typedef struct {
    work_queue where;
    void (*run)(void *context);
    void *context;
    const atomic_bool *cancelled;
    list_link in_queue;
} job;

struct thread_pool {
    uv_mutex_t lock; /* Guards the rest. */
    uv_cond_t job_ready;
    list_link held;  /* The jobs whose queue is full. */
    list_link ready; /* The jobs that need only a thread. */
    map admitted;    /* A queue's key to the number of its ready or running jobs. */
    uint32_t admitted_total;
    VEC(uv_thread_t) threads;
    bool closing;
};

thread_pool *thread_pool_new(void)
{
    thread_pool *self = cg_calloc(1, sizeof *self);
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->job_ready);
    list_init(&self->held);
    list_init(&self->ready);
    return self;
}

void thread_pool_free(thread_pool *self)
{
    uv_mutex_lock(&self->lock);
    self->closing = true;
    uv_cond_broadcast(&self->job_ready);
    uv_mutex_unlock(&self->lock);
    vec_each(thread, &self->threads)
        uv_thread_join(thread);
    vec_free(&self->threads);
    map_free(&self->admitted);
    uv_cond_destroy(&self->job_ready);
    uv_mutex_destroy(&self->lock);
    free(self);
}

/* Functions without the prefix are called with the lock held. */

static bool is_cancelled(const job *waiting)
{
    return waiting->cancelled && *waiting->cancelled;
}

static bool may_start(const thread_pool *self, const job *waiting)
{
    return is_cancelled(waiting) ||
           map_get(&self->admitted, waiting->where.key) < waiting->where.width;
}

static void admit(thread_pool *self, job *waiting)
{
    list_remove(&waiting->in_queue);
    list_insert(&self->ready, &waiting->in_queue);
    ++*map_slot(&self->admitted, waiting->where.key);
    self->admitted_total++;
}

static void run_first_ready(thread_pool *self)
{
    job *mine = list_item(self->ready.next, job, in_queue);
    list_remove(&mine->in_queue);
    uv_mutex_unlock(&self->lock);
    mine->run(mine->context);
    uv_mutex_lock(&self->lock);
    --*map_slot(&self->admitted, mine->where.key);
    self->admitted_total--;

    list_each(next, &self->held, job, in_queue) {
        if (next->where.key != mine->where.key)
            continue;
        if (may_start(self, next))
            admit(self, next);
        break;
    }
    free(mine);
}

static void thread_pool_work(void *argument)
{
    thread_pool *self = argument;
    uv_mutex_lock(&self->lock);
    while (!self->closing || !list_is_empty(&self->ready)) {
        if (list_is_empty(&self->ready))
            uv_cond_wait(&self->job_ready, &self->lock);
        else
            run_first_ready(self);
    }
    uv_mutex_unlock(&self->lock);
}

/* Sees to it that `wanted` threads exist, and that one of them looks for a job. */
static void find_thread(thread_pool *self, uint32_t wanted)
{
    uv_thread_t thread;
    if (self->threads.len < MIN(wanted, MAX_THREADS) &&
        thread_start(&thread, thread_pool_work, self, NULL) == CG_OK)
        vec_push(&self->threads, thread);
    uv_cond_signal(&self->job_ready);
    while (!self->threads.len && !list_is_empty(&self->ready))
        run_first_ready(self);
}

void thread_pool_add(thread_pool *self, work_queue where, void (*run)(void *context), void *context,
                     const atomic_bool *cancelled)
{
    job *fresh = cg_memdup(&(job){where, run, context, .cancelled = cancelled}, sizeof *fresh);
    uv_mutex_lock(&self->lock);
    list_insert(&self->held, &fresh->in_queue);
    if (may_start(self, fresh)) {
        admit(self, fresh);
        find_thread(self, self->admitted_total);
    }
    uv_mutex_unlock(&self->lock);
}

/* However many jobs are cancelled, one more thread is enough for them. */
void thread_pool_note_cancellation(thread_pool *self)
{
    uv_mutex_lock(&self->lock);
    uint32_t before = self->admitted_total;
    list_each(each, &self->held, job, in_queue)
        if (is_cancelled(each))
            admit(self, each);
    if (self->admitted_total > before)
        find_thread(self, before + 1);
    uv_mutex_unlock(&self->lock);
}
