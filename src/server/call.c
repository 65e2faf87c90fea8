#include "server/call.h"

#include "api/json.h"
#include "server/clock.h"

enum {
    LIKE_CALLS_AT_ONCE = 4,

    /* The time limit is counted in ticks, each of which sees whether an index is running. */
    TICKS_TO_EXPIRY = 16,
};

typedef struct {
    registry *workspaces;
    const config *settings;
    atomic_bool *cancelled;

    uv_mutex_t lock; /* Guards the rest. */
    uv_cond_t ending;
    workspace *subject; /* The one that the call is about. NULL once it has been given back. */
    bool ended, expired;
} timed_call;

lane call_lane(const workspace *base, const method *wanted, json_object *params)
{
    uint64_t root =
        hash_mix((uintptr_t)base, hash_text(slice_of(member_text(params, "projectPath"))));
    return (lane){hash_mix(root, (uintptr_t)wanted), LIKE_CALLS_AT_ONCE};
}

static void set_project(timed_call *self, workspace *subject)
{
    uv_mutex_lock(&self->lock);
    self->subject = subject;
    uv_mutex_unlock(&self->lock);
}

static cg_status acquire(void *context, workspace **out, const char *root, cg_error *err)
{
    timed_call *self = context;
    cg_status status = self->workspaces
                           ? registry_acquire(out, self->workspaces, root, self->settings, err)
                           : workspace_open(out, root, self->settings, WORKSPACE_ONE_SHOT, err);
    if (status == CG_OK)
        set_project(self, *out);
    return status;
}

static void release(void *context, workspace *acquired)
{
    timed_call *self = context;
    set_project(self, NULL);
    if (self->workspaces)
        registry_release(self->workspaces, acquired);
    else
        workspace_release(acquired);
}

static bool is_indexing(workspace *subject)
{
    workspace_status now;
    workspace_get_status(subject, &now);
    bool indexing = now.freshness == FRESHNESS_INDEXING;
    workspace_status_free(&now);
    return indexing;
}

static void watch_the_time(void *argument)
{
    timed_call *self = argument;
    uint64_t tick_ns = self->settings->request_timeout_ms * NS_PER_MILLISECOND / TICKS_TO_EXPIRY;
    uv_mutex_lock(&self->lock);
    for (unsigned ticks = 0; ticks < TICKS_TO_EXPIRY && !self->ended;)
        if (uv_cond_timedwait(&self->ending, &self->lock, tick_ns) != 0 && self->subject)
            ticks += !is_indexing(self->subject);
    self->expired = !self->ended && !atomic_exchange(self->cancelled, true);
    uv_mutex_unlock(&self->lock);
}

cg_status call_in_time(strbuf *out, api_client client, registry *workspaces, atomic_bool *cancelled,
                       const method *wanted, json_object *params, cg_error *err)
{
    if (*cancelled)
        return cg_fail(err, CG_ECANCELLED, "cancelled");
    timed_call self = {workspaces, client.settings, cancelled, .subject = client.base};
    client.cancelled = cancelled;
    client.acquire = acquire;
    client.release = release;
    client.context = &self;

    uv_thread_t watch;
    uint32_t limit = client.settings->request_timeout_ms;
    uv_mutex_init(&self.lock);
    uv_cond_init(&self.ending);
    bool watched = limit && uv_thread_create(&watch, watch_the_time, &self) == 0;
    cg_status status = api_call(out, &client, wanted, params, err);

    uv_mutex_lock(&self.lock);
    self.ended = true;
    uv_cond_signal(&self.ending);
    uv_mutex_unlock(&self.lock);
    if (watched)
        uv_thread_join(&watch);
    uv_cond_destroy(&self.ending);
    uv_mutex_destroy(&self.lock);
    if (status == CG_ECANCELLED && self.expired)
        return cg_fail(err, CG_ETOOBIG,
                       "no answer within %u ms: ask for less, or raise requestTimeoutMs", limit);
    return status;
}
