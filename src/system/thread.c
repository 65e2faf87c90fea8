#include "system/thread.h"

#include <stdatomic.h>

cg_status thread_start(uv_thread_t *out, void (*run)(void *argument), void *argument, cg_error *err)
{
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    int result = uv_thread_create_ex(out, &options, run, argument);
    return result ? cg_fail(err, CG_EIO, "cannot start a thread: %s", uv_strerror(result)) : CG_OK;
}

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
    uv_thread_t *helpers = cg_calloc(workers, sizeof *helpers);

    /* A thread that cannot start only leaves more for the others. */
    unsigned started = 0;
    while (started + 1 < MIN(workers, count) &&
           thread_start(&helpers[started], help, &shared, NULL) == CG_OK)
        started++;
    work(&shared, 0);
    while (started)
        uv_thread_join(&helpers[--started]);
    free(helpers);
}
