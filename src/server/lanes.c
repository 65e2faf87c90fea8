#include "server/lanes.h"

#include <sys/queue.h>
#include <uv.h>

#include "base/map.h"
#include "base/vec.h"
#include "system/parallel.h"

enum {
    MAX_THREADS = 256
};

typedef struct job {
    lane where;
    void (*run)(void *context);
    void *context;
    const atomic_bool *cancelled;
    TAILQ_ENTRY(job) in_queue;
} job;

struct lanes {
    uv_mutex_t lock; /* Guards the rest. */
    uv_cond_t job_ready;
    TAILQ_HEAD(, job) held, ready; /* Their lane is full; they need only a thread. */
    map admitted;                  /* A lane's key to the number of its ready or running jobs. */
    uint32_t admitted_total;
    VEC(uv_thread_t) threads;
    bool closing;
};

lanes *lanes_new(void)
{
    lanes *self = cg_calloc(1, sizeof *self);
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->job_ready);
    TAILQ_INIT(&self->held);
    TAILQ_INIT(&self->ready);
    return self;
}

void lanes_free(lanes *self)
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

static bool may_start(const lanes *self, const job *waiting)
{
    return is_cancelled(waiting) ||
           map_get(&self->admitted, waiting->where.key) < waiting->where.width;
}

static void admit(lanes *self, job *waiting)
{
    TAILQ_REMOVE(&self->held, waiting, in_queue);
    TAILQ_INSERT_TAIL(&self->ready, waiting, in_queue);
    ++*map_slot(&self->admitted, waiting->where.key);
    self->admitted_total++;
}

static void run_first_ready(lanes *self)
{
    job *mine = TAILQ_FIRST(&self->ready);
    TAILQ_REMOVE(&self->ready, mine, in_queue);
    uv_mutex_unlock(&self->lock);
    mine->run(mine->context);
    uv_mutex_lock(&self->lock);
    --*map_slot(&self->admitted, mine->where.key);
    self->admitted_total--;

    job *next = TAILQ_FIRST(&self->held);
    while (next && next->where.key != mine->where.key)
        next = TAILQ_NEXT(next, in_queue);
    if (next && may_start(self, next))
        admit(self, next);
    free(mine);
}

static void lanes_work(void *argument)
{
    lanes *self = argument;
    uv_mutex_lock(&self->lock);
    while (!self->closing || !TAILQ_EMPTY(&self->ready)) {
        if (TAILQ_EMPTY(&self->ready))
            uv_cond_wait(&self->job_ready, &self->lock);
        else
            run_first_ready(self);
    }
    uv_mutex_unlock(&self->lock);
}

/* Sees to it that `wanted` threads exist, and that one of them looks for a job. */
static void find_thread(lanes *self, uint32_t wanted)
{
    uv_thread_t thread;
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    if (self->threads.len < MIN(wanted, MAX_THREADS) &&
        uv_thread_create_ex(&thread, &options, lanes_work, self) == 0)
        vec_push(&self->threads, thread);
    uv_cond_signal(&self->job_ready);
    while (!self->threads.len && !TAILQ_EMPTY(&self->ready))
        run_first_ready(self);
}

void lanes_add(lanes *self, lane where, void (*run)(void *context), void *context,
               const atomic_bool *cancelled)
{
    job *fresh = cg_memdup(&(job){where, run, context, .cancelled = cancelled}, sizeof *fresh);
    uv_mutex_lock(&self->lock);
    TAILQ_INSERT_TAIL(&self->held, fresh, in_queue);
    if (may_start(self, fresh)) {
        admit(self, fresh);
        find_thread(self, self->admitted_total);
    }
    uv_mutex_unlock(&self->lock);
}

/* However many are cancelled, one more thread is enough for them. */
void lanes_note_cancellation(lanes *self)
{
    uv_mutex_lock(&self->lock);
    uint32_t before = self->admitted_total;
    for (job *each = TAILQ_FIRST(&self->held), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_queue);
        if (is_cancelled(each))
            admit(self, each);
    }
    if (self->admitted_total > before)
        find_thread(self, before + 1);
    uv_mutex_unlock(&self->lock);
}
