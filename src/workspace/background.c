/* background.c: a live workspace's own thread. It runs the first index, drains the watcher,
 * refreshes once the disk is quiet, and saves. No answer depends on it being prompt, as every view
 * drains and updates for itself. */

#include "system/thread.h"
#include "workspace/internal.h"

#define NEVER UINT64_MAX

enum {
    /* On a disk that is never quiet, the graph is refreshed after this many debounce times. */
    MAX_POSTPONEMENTS = 5,

    /* Events are left to gather for this long, so that a busy writer costs few wake-ups. */
    GATHER_MS = 10,
};

struct background {
    workspace *base;
    uv_thread_t thread;
    event_loop *loop;
    stream *changes; /* Readable while the watcher has events. */
    uint64_t save_at;
};

typedef struct {
    uint64_t refresh_at, save_at; /* In uv_hrtime(). */
} deadlines;

static deadlines next_deadlines(background *self)
{
    workspace *base = self->base;
    uv_mutex_lock(&base->lock);
    workspace_drain(base);
    uint64_t debounce = base->settings.debounce_ms * NS_PER_MS;
    if (base->version == base->saved_version || base->version == base->tried_version)
        self->save_at = NEVER;
    else if (self->save_at == NEVER)
        self->save_at = uv_hrtime() + debounce;

    deadlines due = {NEVER, self->save_at};
    if ((base->index_wanted && !base->index_tried) || (base->save_wanted && base->index_tried))
        due = (deadlines){0, 0};
    else if (base->settings.auto_sync && base->index_tried && !base->gone &&
             !change_set_is_empty(&base->pending))
        due.refresh_at =
            MIN(base->last_change + debounce, base->pending_since + MAX_POSTPONEMENTS * debounce);
    base->save_wanted = false;
    uv_mutex_unlock(&base->lock);
    return due;
}

static void sleep_until(background *self, uint64_t time)
{
    uint64_t now = uv_hrtime(), ms = time > now ? (time - now) / NS_PER_MS + 1 : 0;
    stream_want(self->changes, true, false);
    event_loop_wait(self->loop, time == NEVER ? NO_TIMEOUT : ms);
    if (stream_is_readable(self->changes)) {
        stream_want(self->changes, false, false);
        event_loop_wait(self->loop, GATHER_MS);
    }
}

static void run(void *argument)
{
    background *self = argument;
    workspace *base = self->base;
    while (!base->closing) {
        deadlines due = next_deadlines(self);
        uint64_t now = uv_hrtime();
        if (due.refresh_at <= now && update_lock_take(base, &base->closing)) {
            workspace_update(base, true, NULL);
            update_lock_release(base);
        }
        if (due.save_at <= now) {
            self->save_at = NEVER;
            workspace_save(base);
        }
        if (MIN(due.refresh_at, due.save_at) > now)
            sleep_until(self, MIN(due.refresh_at, due.save_at));
    }
}

static void background_free(background *self)
{
    stream_close(self->changes);
    event_loop_free(self->loop);
    free(self);
}

cg_status background_start(workspace *self, cg_error *err)
{
    event_loop *loop;
    cg_status status = event_loop_new(&loop, err);
    if (status != CG_OK)
        return status;
    background *made = self->background = cg_malloc(sizeof *made);
    *made = (background){self, .loop = loop, watcher_open_stream(self->watcher, loop), NEVER};
    status = thread_start(&made->thread, run, made, err);
    if (status != CG_OK) {
        self->background = NULL;
        background_free(made);
    }
    return status;
}

void background_wake(background *self)
{
    if (self)
        event_loop_wake(self->loop);
}

void background_stop(background *self)
{
    if (!self)
        return;
    background_wake(self);
    uv_thread_join(&self->thread);
    background_free(self);
}
