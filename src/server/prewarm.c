#include "server/prewarm.h"

#include <uv.h>

#include "analysis/search/search_index.h"
#include "analysis/taint/findings.h"
#include "system/parallel.h"

struct prewarmer {
    workspace *base;
    config settings;
    workspace_listener listener;
    uv_thread_t thread;
    uv_sem_t wake;
    atomic_bool is_due, stopping;
};

static void note_revision(void *context)
{
    prewarmer *self = context;
    if (!atomic_exchange(&self->is_due, true))
        uv_sem_post(&self->wake);
}

static void prepare(prewarmer *self)
{
    view *seen;
    if (view_open(&seen, self->base, &(view_options){.cancelled = &self->stopping}, NULL) != CG_OK)
        return;
    const search_index *words = search_index_acquire(seen, &self->stopping);
    if (words)
        search_index_release(words);

    finding_options options = {.project_rules = &self->settings.security_rules,
                               .cancelled = &self->stopping};
    finding_set found = {0};
    findings_of(view_graph(seen), &options, &found);
    finding_set_free(&found);
    view_close(seen);
}

static void run(void *context)
{
    prewarmer *self = context;
    for (uv_sem_wait(&self->wake); !self->stopping; uv_sem_wait(&self->wake)) {
        self->is_due = false;
        prepare(self);
    }
}

static void prewarmer_free(prewarmer *self)
{
    uv_sem_destroy(&self->wake);
    config_free(&self->settings);
    free(self);
}

prewarmer *prewarmer_start(workspace *base, const config *settings)
{
    if (settings->index_mode != INDEX_FULL)
        return NULL;
    prewarmer *self = cg_calloc(1, sizeof *self);
    self->base = base;
    self->listener = (workspace_listener){.changed = note_revision, .context = self};
    config_copy(&self->settings, settings);
    uv_sem_init(&self->wake, 0);

    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    if (uv_thread_create_ex(&self->thread, &options, run, self) != 0) {
        prewarmer_free(self);
        return NULL;
    }
    workspace_listen(base, &self->listener);

    /* The first index may have ended already. */
    if (settings->auto_index)
        note_revision(self);
    return self;
}

void prewarmer_stop(prewarmer *self)
{
    if (!self)
        return;
    workspace_unlisten(self->base, &self->listener);
    self->stopping = true;
    uv_sem_post(&self->wake);
    uv_thread_join(&self->thread);
    prewarmer_free(self);
}
