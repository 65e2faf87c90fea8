/* thread.h: starting a thread, and running a loop on several. libuv's locks, condition
 * variables and uv_thread_join() are used as they are. */
#pragma once

#include <uv.h>

#include "base/error.h"

/* Lowering and linking recurse as deep as the code nests; a thread that does either needs this. */
#define WORKER_STACK_BYTES ((size_t)32 << 20)

/* Every thread starts here, and gets WORKER_STACK_BYTES. */
cg_status thread_start(uv_thread_t *out, void (*run)(void *argument), void *argument,
                       cg_error *err);

/* `worker` is below the number of workers, and no two running calls have the same one. */
typedef void parallel_body(void *context, uint32_t index, unsigned worker);

/* Calls `body` for each index below `count`, in rising order of start, and waits for them all.
 * The calling thread is worker 0. */
void parallel_for(uint32_t count, unsigned workers, parallel_body *body, void *context);
