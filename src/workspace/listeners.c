/* listeners.c: telling a workspace's listeners what happens. They are called under one lock, which
 * is what lets workspace_unlisten() promise that no call is still running. */
#include "workspace/internal.h"

static void notify_one(const workspace_listener *listener, index_phase phase, uint32_t done,
                       uint32_t total)
{
    if (listener->progress)
        listener->progress(listener->context, phase, done, total);
}

void workspace_listen(workspace *self, const workspace_listener *listener)
{
    uv_mutex_lock(&self->listeners_lock);
    vec_push(&self->listeners, listener);
    if (self->is_reporting)
        notify_one(listener, INDEX_SCANNING, 0, 0);
    uv_mutex_unlock(&self->listeners_lock);
}

void workspace_unlisten(workspace *self, const workspace_listener *listener)
{
    uv_mutex_lock(&self->listeners_lock);
    vec_keep(each, &self->listeners, *each != listener);
    uv_mutex_unlock(&self->listeners_lock);
}

/* Workers report out of order, so a report that goes backwards is dropped. */
static bool is_progress(const workspace *self, index_phase phase, uint32_t percent)
{
    if (phase == INDEX_SCANNING)
        return !self->is_reporting;
    return self->is_reporting &&
           (phase != self->notified_phase || percent > self->notified_percent);
}

void notify_progress(workspace *self, index_phase phase, uint32_t done, uint32_t total)
{
    uint32_t percent = total ? (uint32_t)(done * UINT64_C(100) / total) : 0;
    uv_mutex_lock(&self->listeners_lock);
    if (is_progress(self, phase, percent)) {
        self->is_reporting = phase != INDEX_DONE;
        self->notified_phase = phase;
        self->notified_percent = percent;
        vec_each(each, &self->listeners)
            notify_one(*each, phase, done, total);
    }
    uv_mutex_unlock(&self->listeners_lock);
}

void workspace_announce(workspace *self)
{
    uv_mutex_lock(&self->listeners_lock);
    vec_each(each, &self->listeners)
        if ((*each)->changed)
            (*each)->changed((*each)->context);
    uv_mutex_unlock(&self->listeners_lock);
}

void notify_reconfigure(workspace *self)
{
    uv_mutex_lock(&self->listeners_lock);
    vec_each(each, &self->listeners)
        if ((*each)->reconfigure)
            (*each)->reconfigure((*each)->context);
    uv_mutex_unlock(&self->listeners_lock);
}
