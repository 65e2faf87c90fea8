#include "assist/services.h"

#include "assist/sessions/backlog.h"
#include "assist/workflow/review_queue.h"

enum {
    MAX_VIEW_ATTEMPTS = 3
};

typedef struct prewarmer {
    services *project;
    config settings;
    workspace_listener listener;
    background_job job;
} prewarmer;

static void prewarm(void *context)
{
    prewarmer *self = context;
    const atomic_bool *closing = &self->project->is_closing;
    view *current;
    if (view_open(&current, self->project->base, &(view_options){.cancelled = closing}, NULL) !=
        CG_OK)
        return;
    search_index_release(search_index_acquire(&self->project->search, current, closing));

    finding_options options = {.project_rules = &self->settings.security_rules,
                               .cancelled = closing};
    finding_set found = {0};
    findings_of(view_graph(current), &options, &found);
    finding_set_free(&found);
    view_close(current);
}

static void schedule_prewarm(void *context)
{
    prewarmer *self = context;
    job_queue_add(self->project->jobs, &self->job, 0);
}

void services_prewarm(services *self, const config *settings)
{
    if (self->prewarmer || settings->index_mode != INDEX_FULL)
        return;
    prewarmer *made = self->prewarmer = cg_malloc(sizeof *made);
    *made = (prewarmer){self, .listener = {.changed = schedule_prewarm, .context = made},
                        .job = {prewarm, made}};
    config_copy(&made->settings, settings);
    workspace_listen(self->base, &made->listener);

    /* The first index may have ended before the listener was added. */
    if (settings->auto_index)
        schedule_prewarm(made);
}

cg_status services_open(services **out, const char *root, const config *settings,
                        workspace_mode mode, cg_error *err)
{
    *out = NULL;
    workspace *base;
    cg_status status = workspace_open(&base, root, settings, mode, err);
    if (status != CG_OK)
        return status;
    services *self = *out = cg_malloc(sizeof *self);
    *self = (services){base, job_queue_new(), .backlog = {backlog_work_off, base}};
    search_cache_init(&self->search);
    if (mode == WORKSPACE_LIVE)
        review_queue_start(self);
    return CG_OK;
}

void services_close(services *self)
{
    if (!self)
        return;
    self->is_closing = true;
    if (self->prewarmer) {
        workspace_unlisten(self->base, &self->prewarmer->listener);
        job_queue_cancel(self->jobs, &self->prewarmer->job);
        config_free(&self->prewarmer->settings);
        free(self->prewarmer);
    }
    if (self->reviews)
        review_queue_free(self->reviews);
    job_queue_free(self->jobs);
    search_cache_free(&self->search);
    workspace_release(self->base);
    free(self);
}

freshness freshness_of(workspace *base)
{
    workspace_status status;
    workspace_get_status(base, &status);
    freshness state = status.freshness;
    workspace_status_free(&status);
    return state;
}

static slice text_in_view(const void *v, file_id file)
{
    return view_text(v, file);
}

finding_options finding_options_for(const requester *who, const view *v)
{
    return (finding_options){.project_rules = &who->settings->security_rules,
                             .cancelled = who->cancelled,
                             .text_of = text_in_view,
                             .context = v};
}

bool view_loop_next(view_loop *self)
{
    bool is_done = self->current && !view_is_outdated(self->current);
    view_close(self->current);
    self->current = NULL;
    if (is_done)
        return false;
    view_options options = {.buffers = self->who->buffers, .cancelled = self->who->cancelled};
    self->gave_up = self->attempts++ == MAX_VIEW_ATTEMPTS;
    self->status = self->gave_up ? cg_fail(self->err, CG_EIO,
                                           "files kept changing while they were read; ask again")
                                 : view_open(&self->current, self->who->base, &options, self->err);
    return self->status == CG_OK;
}
