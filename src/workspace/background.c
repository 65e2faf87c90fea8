/* background.c: a live workspace's own thread. It runs the first index, keeps the watcher's queue
 * short, refreshes once the disk is quiet, and saves. No answer depends on it being prompt, as
 * every view drains and updates for itself. */
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "system/parallel.h"
#include "workspace/state.h"

#define NEVER UINT64_MAX

enum {
    /* A disk that is never quiet is refreshed after this many debounce times. */
    MAX_POSTPONEMENTS = 5,

    /* Events are left to gather for this long, so that a busy writer costs few wake-ups. */
    GATHER_MS = 10,
};

struct background {
    workspace *base;
    uv_thread_t thread;
    uv_file wake[2];
    uint64_t save_at;
};

typedef struct {
    uint64_t refresh_at, save_at; /* In uv_hrtime(). */
} agenda;

static agenda make_agenda(background *self)
{
    workspace *base = self->base;
    uv_mutex_lock(&base->lock);
    workspace_drain(base);
    uint64_t debounce = base->settings.refresh_debounce_ms * MS_AS_NS;
    if (base->version == base->saved_version || base->version == base->tried_version)
        self->save_at = NEVER;
    else if (self->save_at == NEVER)
        self->save_at = uv_hrtime() + debounce;

    agenda due = {NEVER, self->save_at};
    if ((base->index_wanted && !base->index_tried) || (base->save_wanted && base->index_tried))
        due = (agenda){0, 0};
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
    uint64_t now = uv_hrtime(), ms = time > now ? (time - now) / MS_AS_NS + 1 : 0;
    struct pollfd sources[] = {{self->wake[0], POLLIN, 0},
                               {watcher_descriptor(self->base->watcher), POLLIN, 0}};
    if (poll(sources, 2, time == NEVER ? -1 : (int)MIN(ms, INT32_MAX)) > 0 && sources[1].revents)
        poll(sources, 1, GATHER_MS);
    for (char bytes[256]; read(self->wake[0], bytes, sizeof bytes) > 0;)
        continue;
}

static void run(void *argument)
{
    background *self = argument;
    workspace *base = self->base;
    while (!base->closing) {
        agenda due = make_agenda(self);
        uint64_t now = uv_hrtime();
        if (due.refresh_at <= now && turn_take(base, &base->closing)) {
            workspace_update(base, true, NULL);
            turn_end(base);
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
    close(self->wake[0]);
    close(self->wake[1]);
    free(self);
}

cg_status background_start(workspace *self, cg_error *err)
{
    background *made = cg_malloc(sizeof *made);
    *made = (background){.base = self, .wake = {-1, -1}, .save_at = NEVER};
    self->background = made;

    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    int error = uv_pipe(made->wake, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE);
    if (!error)
        error = uv_thread_create_ex(&made->thread, &options, run, made);
    if (!error)
        return CG_OK;
    self->background = NULL;
    background_free(made);
    return cg_fail(err, CG_EIO, "cannot start a thread for %s: %s", self->root, uv_strerror(error));
}

/* A full pipe wakes the thread just as well. */
void background_wake(background *self)
{
    while (self && write(self->wake[1], "", 1) < 0 && errno == EINTR)
        continue;
}

void background_stop(background *self)
{
    if (!self)
        return;
    background_wake(self);
    uv_thread_join(&self->thread);
    background_free(self);
}
