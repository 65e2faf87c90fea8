/* thread_pool.h: threads for jobs that may wait, such that a waiting job delays only those of its
 * own queue.
 *
 * Jobs that would wait for the same thing share a queue, and start in order. Each queue gets
 * threads of its own, which have WORKER_STACK_BYTES. Any thread may call these. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct thread_pool thread_pool;

typedef struct {
    uint64_t key;
    uint32_t width; /* How many of its jobs may run at once. */
} work_queue;

thread_pool *thread_pool_new(void);

/* Waits for all jobs. */
void thread_pool_free(thread_pool *self);

/* A cancelled job is quick, so it runs even if its queue is full. `cancelled` may be NULL. If no
 * thread can be started at all, the job runs in this call. */
void thread_pool_add(thread_pool *self, work_queue where, void (*run)(void *context), void *context,
                     const atomic_bool *cancelled);

/* Says that the flag of some job has been set. */
void thread_pool_note_cancellation(thread_pool *self);
