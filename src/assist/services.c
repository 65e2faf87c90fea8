#include "assist/services.h"

#include "assist/sessions/backlog.h"
#include "assist/workflow/review_queue.h"

enum {
    MAX_VIEW_ATTEMPTS = 3
};

static void prewarm(void *context)
{
    services *self = context;
    finding_options options = {.project_rules = &self->prewarm_settings->security_rules,
                               .cancelled = &self->is_closing};
    view *current;
    if (view_open(&current, self->base, &(view_options){.cancelled = &self->is_closing}, NULL) !=
        CG_OK)
        return;
    search_index_release(search_index_acquire(&self->search, current, &self->is_closing));
    finding_set found = {0};
    findings_of(view_graph(current), &options, &found);
    finding_set_free(&found);
    view_close(current);
}

static void schedule_prewarm(void *context)
{
    services *self = context;
    job_queue_add(self->jobs, &self->prewarm, 0);
}

void services_prewarm(services *self, const config *settings)
{
    if (self->prewarm_settings || settings->index_mode != INDEX_FULL)
        return;
    config_copy(self->prewarm_settings = cg_malloc(sizeof *settings), settings);
    self->on_revision = (workspace_listener){.changed = schedule_prewarm, .context = self};
    workspace_listen(self->base, &self->on_revision);

    /* The first index may have ended before the listener was added. */
    if (settings->index.auto_index)
        schedule_prewarm(self);
}

cg_status services_open(services **out, const char *root, const config *settings,
                        workspace_mode mode, cg_error *err)
{
    *out = NULL;
    workspace *base;
    cg_status status = workspace_open(&base, root, &settings->index, mode, err);
    if (status != CG_OK)
        return status;
    services *self = *out = cg_malloc(sizeof *self);
    *self = (services){base, .jobs = job_queue_new(), .backlog = {backlog_work_off, self},
                       .prewarm = {prewarm, self}};
    uv_mutex_init(&self->lock);
    config_copy(&self->settings, settings);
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
    if (self->prewarm_settings) {
        workspace_unlisten(self->base, &self->on_revision);
        job_queue_cancel(self->jobs, &self->prewarm);
        config_free(self->prewarm_settings);
        free(self->prewarm_settings);
    }
    if (self->reviews)
        review_queue_free(self->reviews);
    job_queue_free(self->jobs);
    search_cache_free(&self->search);
    workspace_release(self->base);
    config_free(&self->settings);
    uv_mutex_destroy(&self->lock);
    free(self);
}

void services_configure(services *self, const config *settings)
{
    workspace_configure(self->base, &settings->index);
    uv_mutex_lock(&self->lock);
    config_free(&self->settings);
    config_copy(&self->settings, settings);
    uv_mutex_unlock(&self->lock);
}

void services_copy_settings(services *self, config *out)
{
    uv_mutex_lock(&self->lock);
    config_copy(out, &self->settings);
    uv_mutex_unlock(&self->lock);
}

freshness freshness_of(workspace *base)
{
    workspace_status status;
    workspace_get_status(base, &status);
    freshness state = status.freshness;
    workspace_status_free(&status);
    return state;
}

finding_options finding_options_for(const requester *who, const view *v)
{
    return (finding_options){.project_rules = &who->settings->security_rules,
                             .cancelled = who->cancelled,
                             .texts = view_texts(v)};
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
    if (self->gave_up)
        cg_error_set(self->err, "files kept changing while they were read; ask again");
    self->status =
        self->gave_up ? CG_EIO : view_open(&self->current, self->who->base, &options, self->err);
    return self->status == CG_OK;
}
