/* tracer.c: see tracer.h.
 *
 * HEAD is polled, since what moves it is spread over files and folders that come and go: loose and
 * packed references, in two git folders, of a repository that may not exist yet. */
#include "api/workflow/tracer.h"

#include <pthread.h>
#include <sys/queue.h>
#include <uv.h>

#include "system/parallel.h"
#include "vcs/branch.h"

#define MS_AS_NS UINT64_C(1000000)

enum {
    POLL_MS = 250,
    CANCEL_POLL_MS = 10,

    /* Most traces take less, and are then never seen to be pending. */
    GRACE_MS = 300,
};

/* The latest attempt. It answers while the store cannot, and keeps a failure from being repeated.
 */
typedef struct {
    commit_id commit;
    char *json; /* NULL after a failure. */
    cg_error failure;
} outcome;

typedef struct tracer {
    workspace *base;
    uv_thread_t thread;
    atomic_bool stopping;
    LIST_ENTRY(tracer) link;

    uv_mutex_t lock; /* Guards the rest. */
    uv_cond_t changed;
    VEC(commit_id) wanted;
    uint64_t wanted_since; /* In uv_hrtime(). */
    bool is_making;        /* One thread at a time makes a trace: this one, or a caller's. */
    outcome latest;
} tracer;

static LIST_HEAD(, tracer) tracers;
static pthread_mutex_t tracers_lock = PTHREAD_MUTEX_INITIALIZER;

static tracer *tracer_of(const workspace *base)
{
    pthread_mutex_lock(&tracers_lock);
    tracer *each = LIST_FIRST(&tracers);
    while (each && each->base != base)
        each = LIST_NEXT(each, link);
    pthread_mutex_unlock(&tracers_lock);
    return each;
}

bool tracer_is_running(const workspace *base)
{
    return tracer_of(base);
}

/* Making traces. */

/* What the latest attempt came to, if it was for this commit. */
static cg_status recall(tracer *self, json_object **out, const commit_id *commit, cg_error *err)
{
    cg_status status = CG_OK;
    uv_mutex_lock(&self->lock);
    if (git_oid_equal(&self->latest.commit, commit) && self->latest.json)
        *out = json_tokener_parse(self->latest.json);
    else if (git_oid_equal(&self->latest.commit, commit))
        status = cg_fail(err, CG_EIO, "%s", self->latest.failure.message);
    uv_mutex_unlock(&self->lock);
    return status;
}

/* `self` may be NULL. */
static cg_status make_and_store(tracer *self, json_object **out, const reviewer *who,
                                const commit_id *commit, cg_error *err)
{
    outcome made = {.commit = *commit};
    cg_status status = trace_make(out, who, commit, &made.failure);
    bool is_stored = *out && trace_store(who, commit, *out);
    if (self && status != CG_ECANCELLED) {
        made.json = *out ? cg_strdup(json_object_to_json_string(*out)) : NULL;
        uv_mutex_lock(&self->lock);
        free(self->latest.json);
        self->latest = made;
        uv_mutex_unlock(&self->lock);
        if (!is_stored)
            workspace_announce(self->base);
    }
    return status == CG_OK ? CG_OK : cg_fail(err, status, "%s", made.failure.message);
}

static void set_idle(tracer *self)
{
    uv_mutex_lock(&self->lock);
    self->is_making = false;
    uv_cond_broadcast(&self->changed);
    uv_mutex_unlock(&self->lock);
}

/* Whoever had the turn before may have made this very trace, and failed to store it. */
static json_object *find_made(tracer *self, const reviewer *who, const commit_id *commit)
{
    json_object *trace = trace_load(who, commit);
    if (!trace && recall(self, &trace, commit, NULL) == CG_OK && trace)
        trace_store(who, commit, trace);
    return trace;
}

static cg_status make_in_turn(tracer *self, json_object **out, const reviewer *who,
                              const commit_id *commit, bool afresh, cg_error *err)
{
    uv_mutex_lock(&self->lock);
    while (self->is_making && !(who->cancelled && *who->cancelled))
        (void)uv_cond_timedwait(&self->changed, &self->lock, CANCEL_POLL_MS * MS_AS_NS);
    bool has_turn = !self->is_making;
    self->is_making = true;
    uv_mutex_unlock(&self->lock);
    if (!has_turn)
        return cg_fail(err, CG_ECANCELLED, "cancelled");

    *out = afresh ? NULL : find_made(self, who, commit);
    cg_status status = *out ? CG_OK : make_and_store(self, out, who, commit, err);
    set_idle(self);
    return status;
}

/* The thread. */

/* With the lock. */
static bool is_wanted(const tracer *self, const commit_id *commit)
{
    vec_each(each, &self->wanted)
        if (git_oid_equal(each, commit))
            return true;
    return false;
}

static void want(tracer *self, const commit_id *commit)
{
    uv_mutex_lock(&self->lock);
    if (!is_wanted(self, commit)) {
        vec_push(&self->wanted, *commit);
        self->wanted_since = uv_hrtime();
        uv_cond_broadcast(&self->changed);
    }
    uv_mutex_unlock(&self->lock);
}

/* A trace needs an index that is up to date, and the user may want to say when that is made. */
static bool may_trace_unasked(workspace *base)
{
    config settings;
    workspace_status status;
    workspace_copy_settings(base, &settings);
    workspace_get_status(base, &status);
    bool may = settings.auto_sync && status.freshness != FRESHNESS_UNINDEXED;
    workspace_status_free(&status);
    config_free(&settings);
    return may;
}

typedef struct {
    commit_id head;
    uint64_t digest;
} sighting;

static sighting look(workspace *base)
{
    arena pool = {0};
    head_position now;
    history_position(workspace_history(base), &now, &pool, NULL);
    sighting seen = {now.head, head_position_digest(&now)};
    arena_free(&pool);
    return seen;
}

static void follow_head(tracer *self, sighting *last)
{
    sighting now = look(self->base);
    if (now.digest != last->digest)
        workspace_announce(self->base);
    if (!git_oid_equal(&now.head, &last->head) && !git_oid_is_zero(&now.head) &&
        may_trace_unasked(self->base))
        want(self, &now.head);
    *last = now;
}

static void trace_in_background(tracer *self, commit_id commit)
{
    config settings;
    workspace_copy_settings(self->base, &settings);
    json_object *trace = NULL;
    make_in_turn(self, &trace, &(reviewer){self->base, &settings, &self->stopping}, &commit, false,
                 NULL);
    json_object_put(trace);
    config_free(&settings);
}

/* Commits are traced in the order that they came in, as each takes on its parent's problems. */
static void run(void *argument)
{
    tracer *self = argument;
    for (sighting last = look(self->base); !self->stopping; follow_head(self, &last)) {
        uv_mutex_lock(&self->lock);
        if (!self->wanted.len && !self->stopping)
            (void)uv_cond_timedwait(&self->changed, &self->lock, POLL_MS * MS_AS_NS);
        if (self->wanted.len) {
            commit_id next = self->wanted.items[0];
            uv_mutex_unlock(&self->lock);
            trace_in_background(self, next);
            uv_mutex_lock(&self->lock);
            memmove(self->wanted.items, self->wanted.items + 1, --self->wanted.len * sizeof next);
            uv_cond_broadcast(&self->changed);
        }
        uv_mutex_unlock(&self->lock);
    }
}

static void tracer_free(tracer *self)
{
    free(self->latest.json);
    vec_free(&self->wanted);
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->lock);
    free(self);
}

void tracer_start(workspace *base)
{
    tracer *self = cg_calloc(1, sizeof *self);
    self->base = base;
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->changed);
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    if (uv_thread_create_ex(&self->thread, &options, run, self) != 0) {
        tracer_free(self);
        return;
    }
    pthread_mutex_lock(&tracers_lock);
    LIST_INSERT_HEAD(&tracers, self, link);
    pthread_mutex_unlock(&tracers_lock);
}

void tracer_stop(workspace *base)
{
    tracer *self = tracer_of(base);
    if (!self)
        return;
    pthread_mutex_lock(&tracers_lock);
    LIST_REMOVE(self, link);
    pthread_mutex_unlock(&tracers_lock);

    uv_mutex_lock(&self->lock);
    self->stopping = true;
    uv_cond_broadcast(&self->changed);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    tracer_free(self);
}

static void await_briefly(tracer *self, const commit_id *commit)
{
    uv_mutex_lock(&self->lock);
    uint64_t deadline = self->wanted_since + GRACE_MS * MS_AS_NS;
    for (uint64_t now; is_wanted(self, commit) && (now = uv_hrtime()) < deadline;)
        (void)uv_cond_timedwait(&self->changed, &self->lock, deadline - now);
    uv_mutex_unlock(&self->lock);
}

/* A trace that is only in memory is wanted again, so that it is stored once that can be done. */
static cg_status order(tracer *self, json_object **out, const reviewer *who,
                       const commit_id *commit, cg_error *err)
{
    cg_status status = recall(self, out, commit, err);
    if (status == CG_OK)
        want(self, commit);
    if (status != CG_OK || *out)
        return status;
    await_briefly(self, commit);
    *out = trace_load(who, commit);
    return CG_OK;
}

void trace_order(const reviewer *who, const commit_id *commit)
{
    tracer *self = tracer_of(who->base);
    if (self)
        want(self, commit);
}

cg_status trace_get(json_object **out, const reviewer *who, const commit_id *commit,
                    trace_demand demand, cg_error *err)
{
    *out = demand == TRACE_AFRESH ? NULL : trace_load(who, commit);
    cg_status status = *out ? CG_OK : trace_check(who, commit, err);
    if (*out || status != CG_OK)
        return status;
    tracer *self = tracer_of(who->base);
    if (!self)
        return demand == TRACE_IF_READY ? CG_OK : make_and_store(NULL, out, who, commit, err);
    return demand >= TRACE_NOW ? make_in_turn(self, out, who, commit, demand == TRACE_AFRESH, err)
                               : order(self, out, who, commit, err);
}
