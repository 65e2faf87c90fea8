#include "server/call.h"

#include "api/json.h"

enum {
    CALLS_PER_QUEUE = 4,

    /* The time limit is counted in ticks, and a tick during indexing does not count. */
    TICKS_TO_EXPIRY = 16,
};

typedef struct {
    const api_client *client;
    registry *workspaces;
    atomic_bool *cancelled;

    background_job timer; /* It alone uses the next two until it is cancelled. */
    unsigned ticks;
    bool has_expired;

    uv_mutex_t lock;    /* Guards `subject`. */
    workspace *subject; /* The workspace that the call reads. NULL once it is released. */
} timed_call;

work_queue call_queue(const workspace *base, const method *wanted, json_object *params)
{
    uint64_t root =
        hash_mix((uintptr_t)base, hash_text(slice_of(member_text(params, "projectPath"))));
    return (work_queue){hash_mix(root, (uintptr_t)wanted), CALLS_PER_QUEUE};
}

static void set_subject(timed_call *self, workspace *subject)
{
    uv_mutex_lock(&self->lock);
    self->subject = subject;
    uv_mutex_unlock(&self->lock);
}

static cg_status acquire(void *context, services **out, const char *root, cg_error *err)
{
    timed_call *self = context;
    const config *settings = self->client->settings;
    workspace *base = NULL;
    cg_status status = self->workspaces
                           ? registry_acquire(&base, self->workspaces, root, settings, err)
                           : services_open(out, root, settings, WORKSPACE_ONE_SHOT, err);
    if (status == CG_OK && self->workspaces)
        *out = registry_services(self->workspaces, base);
    if (status == CG_OK)
        set_subject(self, (*out)->base);
    return status;
}

static void release(void *context, services *acquired)
{
    timed_call *self = context;
    set_subject(self, NULL);
    if (self->workspaces)
        registry_release(self->workspaces, acquired->base);
    else
        self->client->release(self->client->context, acquired);
}

static void schedule_tick(timed_call *self)
{
    job_queue_add(self->client->project->jobs, &self->timer,
                  self->client->settings->request_timeout_ms * NS_PER_MS / TICKS_TO_EXPIRY);
}

static void tick(void *context)
{
    timed_call *self = context;
    uv_mutex_lock(&self->lock);
    self->ticks += self->subject && freshness_of(self->subject) != FRESHNESS_INDEXING;
    uv_mutex_unlock(&self->lock);
    if (self->ticks < TICKS_TO_EXPIRY)
        schedule_tick(self);
    else
        self->has_expired = !atomic_exchange(self->cancelled, true);
}

cg_status call_in_time(strbuf *out, api_client client, registry *workspaces, atomic_bool *cancelled,
                       const method *wanted, json_object *params, cg_error *err)
{
    if (*cancelled)
        return cg_fail(err, CG_ECANCELLED, "cancelled");
    timed_call self = {
        &client, workspaces, cancelled, {tick, &self}, .subject = client.project->base};
    api_client timed = client;
    timed.cancelled = cancelled;
    timed.acquire = acquire;
    timed.release = release;
    timed.context = &self;

    uint32_t limit = client.settings->request_timeout_ms;
    uv_mutex_init(&self.lock);
    if (limit)
        schedule_tick(&self);
    cg_status status = api_call(out, &timed, wanted, params, err);
    job_queue_cancel(client.project->jobs, &self.timer);
    uv_mutex_destroy(&self.lock);
    if (status == CG_ECANCELLED && self.has_expired)
        return cg_fail(err, CG_ETOOBIG,
                       "no answer within %u ms: ask for less, or raise requestTimeoutMs", limit);
    return status;
}
