/* lanes.h: threads for jobs that may wait, such that a waiting job delays only its like.
 *
 * Jobs that would wait for the same thing share a lane, and start in order. Each lane gets threads
 * of its own, which have WORKER_STACK_BYTES. Any thread may call these. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct lanes lanes;

typedef struct {
    uint64_t key;
    uint32_t width; /* How many of its jobs may run at once. */
} lane;

lanes *lanes_new(void);

/* Waits for all jobs. */
void lanes_free(lanes *self);

/* A cancelled job is quick, so it runs even if its lane is full. `cancelled` may be NULL. If no
 * thread can be started at all, the job runs in this call. */
void lanes_add(lanes *self, lane where, void (*run)(void *context), void *context,
               const atomic_bool *cancelled);

/* Says that the flag of some job has been set. */
void lanes_note_cancellation(lanes *self);
