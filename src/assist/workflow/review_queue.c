/* review_queue.c: HEAD is polled and not watched, since it is spread over files and folders that
 * come and go: loose and packed references, in two git folders, of a repository that may not exist
 * yet. */
#include "assist/workflow/review_queue.h"

#include "assist/workflow/records.h"
#include "vcs/branch.h"

enum {
    HEAD_POLL_MS = 250,
    CANCEL_POLL_MS = 10,
    GRACE_MS = 300, /* Most reviews take less, and so are never reported as pending. */
};

/* The latest attempt at a review. It answers while the store cannot, and keeps a failure from being
 * repeated. */
typedef struct {
    commit_id commit;
    const commit_review *review; /* NULL after a failure. */
    cg_error failure;
    arena pool;
} attempt;

struct review_queue {
    services *project;
    background_job reviewer;

    background_job poller; /* It alone uses the next three. */
    bool has_polled;
    commit_id head;
    uint64_t position_digest;

    uv_mutex_t lock; /* Guards the rest. */
    uv_cond_t changed;
    VEC(commit_id) queued; /* A commit stays here until its review has ended. */
    uint64_t queued_at;    /* Of the latest, by uv_hrtime(). */
    bool is_reviewing;     /* One review is made at a time, by the job or by a request. */
    attempt latest;
};

/* Making reviews. */

/* Gives the outcome of the latest attempt, if that was for this commit. */
static cg_status recall(review_queue *self, const commit_review **out, arena *pool,
                        const commit_id *commit, cg_error *err)
{
    cg_status status = CG_OK;
    uv_mutex_lock(&self->lock);
    if (git_oid_equal(&self->latest.commit, commit) && self->latest.review)
        *out = commit_review_copy(pool, self->latest.review);
    else if (git_oid_equal(&self->latest.commit, commit))
        status = cg_fail(err, CG_EIO, "%s", self->latest.failure.message);
    uv_mutex_unlock(&self->lock);
    return status;
}

static cg_status make_and_store(const commit_review **out, const requester *who,
                                const commit_id *commit, cg_error *err)
{
    review_queue *self = who->project->reviews;
    attempt made = {.commit = *commit};
    cg_status status = commit_review_make(out, who, commit, &made.failure);
    bool is_stored = *out && commit_review_store(who, *out);
    if (self && status != CG_ECANCELLED) {
        made.review = *out ? commit_review_copy(&made.pool, *out) : NULL;
        uv_mutex_lock(&self->lock);
        arena_free(&self->latest.pool);
        self->latest = made;
        uv_mutex_unlock(&self->lock);
        if (!is_stored)
            workspace_announce(who->base);
    }
    return status == CG_OK ? CG_OK : cg_fail(err, status, "%s", made.failure.message);
}

static cg_status make_exclusively(const commit_review **out, const requester *who,
                                  const commit_id *commit, bool afresh, cg_error *err)
{
    review_queue *self = who->project->reviews;
    uv_mutex_lock(&self->lock);
    while (self->is_reviewing && !must_stop(who->cancelled))
        (void)uv_cond_timedwait(&self->changed, &self->lock, CANCEL_POLL_MS * NS_PER_MS);
    bool was_busy = self->is_reviewing;
    self->is_reviewing = true;
    uv_mutex_unlock(&self->lock);
    if (was_busy)
        return cg_fail(err, CG_ECANCELLED, "cancelled");

    /* The thread that went first may have made this review, and perhaps failed to store it. */
    *out = afresh ? NULL : commit_review_load(who, commit);
    if (!afresh && !*out && recall(self, out, who->pool, commit, NULL) == CG_OK && *out)
        commit_review_store(who, *out);
    cg_status status = *out ? CG_OK : make_and_store(out, who, commit, err);

    uv_mutex_lock(&self->lock);
    self->is_reviewing = false;
    uv_cond_broadcast(&self->changed);
    uv_mutex_unlock(&self->lock);
    return status;
}

/* The background jobs. */

/* Needs the lock. */
static bool is_queued(const review_queue *self, const commit_id *commit)
{
    vec_each(each, &self->queued)
        if (git_oid_equal(each, commit))
            return true;
    return false;
}

static void enqueue(review_queue *self, const commit_id *commit)
{
    uv_mutex_lock(&self->lock);
    if (!is_queued(self, commit)) {
        vec_push(&self->queued, *commit);
        self->queued_at = uv_hrtime();
    }
    uv_mutex_unlock(&self->lock);
    job_queue_add(self->project->jobs, &self->reviewer, 0);
}

static void review_in_background(services *owner, commit_id commit)
{
    config settings;
    services_copy_settings(owner, &settings);
    arena pool = {0};
    requester who = {owner, owner->base, &pool, &settings, &owner->is_closing, NULL};
    const commit_review *made;
    make_exclusively(&made, &who, &commit, false, NULL);
    arena_free(&pool);
    config_free(&settings);
}

/* Commits are reviewed in the order of the queue, since each inherits its parent's problems. */
static void review_queued(void *context)
{
    review_queue *self = context;
    uv_mutex_lock(&self->lock);
    while (self->queued.len && !self->project->is_closing) {
        commit_id next = self->queued.items[0];
        uv_mutex_unlock(&self->lock);
        review_in_background(self->project, next);
        uv_mutex_lock(&self->lock);
        memmove(self->queued.items, self->queued.items + 1, --self->queued.len * sizeof next);
        uv_cond_broadcast(&self->changed);
    }
    uv_mutex_unlock(&self->lock);
}

/* A review brings the index up to date, which the user may have chosen to do by hand. */
static bool may_review_unasked(services *owner)
{
    config settings;
    services_copy_settings(owner, &settings);
    bool may = settings.index.auto_sync && freshness_of(owner->base) != FRESHNESS_UNINDEXED;
    config_free(&settings);
    return may;
}

static void poll_head(void *context)
{
    review_queue *self = context;
    workspace *base = self->project->base;
    arena pool = {0};
    head_position now;
    history_position(workspace_history(base), &now, &pool, NULL);
    uint64_t digest = head_position_digest(&now);
    if (self->has_polled && digest != self->position_digest) {
        workspace_announce(base);
        if (!git_oid_equal(&now.head, &self->head) && !git_oid_is_zero(&now.head) &&
            may_review_unasked(self->project))
            enqueue(self, &now.head);
    }
    self->has_polled = true;
    self->head = now.head;
    self->position_digest = digest;
    arena_free(&pool);
    job_queue_add(self->project->jobs, &self->poller, HEAD_POLL_MS * NS_PER_MS);
}

void review_queue_start(services *owner)
{
    review_queue *self = owner->reviews = cg_malloc(sizeof *self);
    *self = (review_queue){owner, .reviewer = {review_queued, self}, .poller = {poll_head, self}};
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->changed);
    job_queue_add(owner->jobs, &self->poller, 0);
}

void review_queue_free(review_queue *self)
{
    job_queue_cancel(self->project->jobs, &self->poller);
    job_queue_cancel(self->project->jobs, &self->reviewer);
    arena_free(&self->latest.pool);
    vec_free(&self->queued);
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->lock);
    free(self);
}

/* Requests. */

static void await_briefly(review_queue *self, const commit_id *commit)
{
    uv_mutex_lock(&self->lock);
    uint64_t deadline = self->queued_at + GRACE_MS * NS_PER_MS;
    for (uint64_t now; is_queued(self, commit) && (now = uv_hrtime()) < deadline;)
        (void)uv_cond_timedwait(&self->changed, &self->lock, deadline - now);
    uv_mutex_unlock(&self->lock);
}

void commit_review_enqueue(const requester *who, const commit_id *commit)
{
    if (who->project->reviews)
        enqueue(who->project->reviews, commit);
}

cg_status commit_review_get(const commit_review **out, const requester *who,
                            const commit_id *commit, review_urgency urgency, cg_error *err)
{
    *out = urgency == REVIEW_AFRESH ? NULL : commit_review_load(who, commit);

    /* A commit whose parent is missing, as in a shallow clone, must fail and not stay pending. */
    commit_note about;
    cg_status status =
        *out ? CG_OK
             : history_describe(workspace_history(who->base), commit, &about, who->pool, err);
    if (*out || status != CG_OK)
        return status;
    review_queue *self = who->project->reviews;
    if (!self)
        return urgency == REVIEW_IF_READY ? CG_OK : make_and_store(out, who, commit, err);
    if (urgency >= REVIEW_NOW)
        return make_exclusively(out, who, commit, urgency == REVIEW_AFRESH, err);

    /* A review that is only in memory is queued again, to be stored once that is possible. */
    status = recall(self, out, who->pool, commit, err);
    if (status == CG_OK)
        enqueue(self, commit);
    if (status == CG_OK && !*out) {
        await_briefly(self, commit);
        *out = commit_review_load(who, commit);
    }
    return status;
}
