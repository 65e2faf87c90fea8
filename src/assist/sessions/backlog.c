#include "assist/sessions/backlog.h"

#include <pthread.h>
#include <uv.h>

#include "assist/sessions/memory.h"
#include "assist/sessions/texts.h"
#include "system/parallel.h"

/* One runs at a time in a process: each first waits for the one before it. */
typedef struct worker {
    uv_thread_t thread;
    struct worker *previous;
    workspace *base; /* Retained until it has run. */
    config settings;
    atomic_bool has_begun;
} worker;

static pthread_mutex_t workers_lock = PTHREAD_MUTEX_INITIALIZER;
static worker *last_worker;

int64_t backlog_size(session_store *store)
{
    return memory_backlog(store) + texts_backlog(store);
}

static void await_worker(worker *self)
{
    if (self)
        uv_thread_join(&self->thread);
    free(self);
}

static void await_workers(void)
{
    pthread_mutex_lock(&workers_lock);
    await_worker(last_worker);
    last_worker = NULL;
    pthread_mutex_unlock(&workers_lock);
}

/* The store is not locked while this waits for the index. */
static void settle_memories(session_store *store, workspace *base)
{
    session_begin(store, SESSION_READ);
    bool is_needed = memory_backlog(store);
    view *v;
    if (session_finish(store, NULL) != CG_OK || !is_needed ||
        view_open(&v, base, NULL, NULL) != CG_OK)
        return;
    session_begin(store, SESSION_WRITE);
    memory_settle(store, v);
    if (view_is_outdated(v))
        session_refuse(store, CG_ECANCELLED, "a file changed meanwhile");
    session_finish(store, NULL);
    view_close(v);
}

static void release_members(worker *self)
{
    config_free(&self->settings);
    workspace_release(self->base);
}

/* After a failure the backlog stays, for a later call to start on or to report. */
static void work(void *context)
{
    worker *self = context;
    await_worker(self->previous);
    self->has_begun = true;
    session_store *store = session_store_open(&self->settings, workspace_root(self->base));
    settle_memories(store, self->base);
    texts_catch_up(store, NULL);
    session_store_close(store);
    release_members(self);
}

/* With the lock. */
static void add_worker(workspace *base, const config *settings)
{
    worker *next = cg_calloc(1, sizeof *next);
    next->previous = last_worker;
    next->base = base;
    workspace_retain(base);
    config_copy(&next->settings, settings);
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    if (uv_thread_create_ex(&next->thread, &options, work, next) != 0) {
        release_members(next);
        free(next);
        return;
    }
    if (!last_worker)
        atexit(await_workers);
    last_worker = next;
}

void backlog_start(workspace *base, const config *settings)
{
    pthread_mutex_lock(&workers_lock);
    if (!last_worker || last_worker->has_begun || last_worker->base != base)
        add_worker(base, settings);
    pthread_mutex_unlock(&workers_lock);
}
