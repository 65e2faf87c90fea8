#include "system/parallel.h"

#include <stdatomic.h>
#include <uv.h>

#include "base/alloc.h"

typedef struct {
    parallel_body *body;
    void *context;
    uint32_t count;
    atomic_uint next_index, next_worker;
} loop;

static void work(loop *shared, unsigned worker)
{
    for (uint32_t index; (index = shared->next_index++) < shared->count;)
        shared->body(shared->context, index, worker);
}

static void help(void *argument)
{
    loop *shared = argument;
    work(shared, ++shared->next_worker);
}

void parallel_for(uint32_t count, unsigned workers, parallel_body *body, void *context)
{
    loop shared = {.body = body, .context = context, .count = count};
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    uv_thread_t *helpers = cg_calloc(workers, sizeof *helpers);

    /* A thread that cannot start only leaves more for the others. */
    unsigned started = 0;
    while (started + 1 < MIN(workers, count) &&
           uv_thread_create_ex(&helpers[started], &options, help, &shared) == 0)
        started++;
    work(&shared, 0);
    while (started)
        uv_thread_join(&helpers[--started]);
    free(helpers);
}
