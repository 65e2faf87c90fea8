#include "vcs/branch.h"

#include "vcs/remote.h"
#include "vcs/repository.h"
#include "vcs/revision.h"
#include "vcs/status.h"

#define REMOTES "refs/remotes/"

static const char *operation_of(git_repository *repository)
{
    switch (git_repository_state(repository)) {
    case GIT_REPOSITORY_STATE_NONE:
        return NULL;
    case GIT_REPOSITORY_STATE_MERGE:
        return "merge";
    case GIT_REPOSITORY_STATE_REVERT:
    case GIT_REPOSITORY_STATE_REVERT_SEQUENCE:
        return "revert";
    case GIT_REPOSITORY_STATE_CHERRYPICK:
    case GIT_REPOSITORY_STATE_CHERRYPICK_SEQUENCE:
        return "cherry-pick";
    case GIT_REPOSITORY_STATE_BISECT:
        return "bisect";
    default:
        return "rebase";
    }
}

/* False unless it is a remote's branch that exists. */
static bool find_tip(commit_id *out, const checkout *place, const char *reference)
{
    return reference && slice_starts_with(slice_of(reference), REMOTES) &&
           git_reference_name_to_id(out, place->repository, reference) == 0;
}

static void follow_route(head_position *out, const checkout *place, arena *pool)
{
    remote_route route = remote_route_of(&place->tree, out->branch, pool);
    if (find_tip(&out->upstream_tip, place, route.upstream))
        out->upstream = route.upstream + strlen(REMOTES);
    find_tip(&out->pushed_tip, place, route.pushed);
    out->push_remote = route.push_remote;
    out->pushes_upstream = out->upstream && route.pushed && !strcmp(route.pushed, route.upstream);
    out->push_needs_no_refspec = route.needs_no_refspec;
}

cg_status history_position(history *self, head_position *out, arena *pool, cg_error *err)
{
    *out = (head_position){0};
    cg_status status = history_head(self, &out->head, err);
    if (status != CG_OK)
        return status;
    const checkout *place = history_lock(self);
    out->branch = checkout_branch(place, pool);
    if (out->branch)
        follow_route(out, place, pool);
    out->operation = operation_of(place->repository);
    history_unlock(self);
    return CG_OK;
}

uint64_t head_position_digest(const head_position *self)
{
    const uint64_t parts[] = {
        object_id_hash(&self->upstream_tip),
        object_id_hash(&self->pushed_tip),
        hash_text(slice_of(self->branch ? self->branch : "")),
        hash_text(slice_of(self->operation ? self->operation : "")),
    };
    uint64_t digest = object_id_hash(&self->head);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        digest = hash_mix(digest, parts[i]);
    return digest;
}

/* Counting commits. libgit2's own walk fails at the edge of a shallow clone; this one ends there.
 */

typedef struct {
    commit_id id;
    git_time_t time;
    bool is_known; /* The other side has it. */
} ancestor;

typedef struct {
    git_repository *repository;
    VEC(ancestor) frontier;
    map met; /* By id: 1, or 2 once it is known. */
} walk;

static void meet(walk *self, const commit_id *id, bool is_known)
{
    uint64_t *mark = map_slot(&self->met, object_id_hash(id));
    git_commit *commit = NULL;
    if (*mark > is_known || git_commit_lookup(&commit, self->repository, id) != 0)
        return;
    for (uint32_t i = 0; *mark && i < self->frontier.len; i++)
        if (git_oid_equal(&self->frontier.items[i].id, id))
            self->frontier.items[i] = self->frontier.items[--self->frontier.len];
    *mark = 1 + is_known;
    vec_push(&self->frontier, (ancestor){*id, git_commit_time(commit), is_known});
    git_commit_free(commit);
}

/* Takes the newest commit; among equals a known one, which may lead to the rest. False once all are
 * known. */
static bool take_next(walk *self, ancestor *out)
{
    ancestor *best = self->frontier.items;
    bool any_is_new = false;
    vec_each(each, &self->frontier) {
        any_is_new |= !each->is_known;
        if (each->time > best->time || (each->time == best->time && each->is_known))
            best = each;
    }
    if (any_is_new) {
        *out = *best;
        *best = self->frontier.items[--self->frontier.len];
    }
    return any_is_new;
}

static int meet_remote_branch(const char *name, void *context)
{
    walk *self = context;
    commit_id tip;
    if (git_reference_name_to_id(&tip, self->repository, name) == 0)
        meet(self, &tip, true);
    return 0;
}

/* The commits that lead to `tip` and not to `known`, or to no remote's branch if that is NULL.
 * `latest` is optional, and takes the first MAX_LISTED_COMMITS. */
static size_t count_new(git_repository *repository, const commit_id *tip, const commit_id *known,
                        commit_id *latest)
{
    walk self = {.repository = repository};
    if (known)
        meet(&self, known, true);
    else
        git_reference_foreach_glob(repository, REMOTES "*", meet_remote_branch, &self);
    meet(&self, tip, false);

    size_t count = 0;
    for (ancestor next; count < MAX_COUNTED_COMMITS && take_next(&self, &next);) {
        if (latest && !next.is_known && count < MAX_LISTED_COMMITS)
            latest[count] = next.id;
        count += !next.is_known;
        git_commit *commit = NULL;
        git_commit_lookup(&commit, repository, &next.id);
        for (unsigned i = 0; commit && i < git_commit_parentcount(commit); i++)
            meet(&self, git_commit_parent_id(commit, i), next.is_known);
        git_commit_free(commit);
    }
    vec_free(&self.frontier);
    map_free(&self.met);
    return count;
}

divergence history_divergence(history *self, const head_position *from)
{
    divergence gap = {0};
    if (!from->push_remote || git_oid_is_zero(&from->head))
        return gap;
    git_repository *repository = history_lock(self)->repository;
    gap.unpushed = count_new(repository, &from->head,
                             from->pushes_upstream ? &from->upstream_tip : NULL, gap.latest);
    if (from->upstream)
        gap.unpulled = count_new(repository, &from->upstream_tip, &from->head, NULL);
    history_unlock(self);
    return gap;
}

/* A change that is staged and then undone on disk is still one that a commit would record. */
static size_t count_undone(const disk_status *found)
{
    map counted = {0};
    vec_each(change, &found->changes)
        map_add(&counted, hash_text(slice_of(change->after.path)));
    size_t count = 0;
    vec_each(file, &found->tracked.blobs) {
        const stored_blob *old = blob_listing_find(&found->committed, file->path);
        count += !(old && stored_blob_is_staged(old)) &&
                 !map_get(&counted, hash_text(slice_of(file->path)));
    }
    map_free(&counted);
    return count;
}

cg_status history_count_modified(history *self, size_t *out, cg_error *err)
{
    checkout whole = *history_lock(self);
    whole.prefix = "";
    commit_id head;
    disk_status found = {0};
    cg_status status = revision_head(&whole, &head, err);
    if (status == CG_OK)
        status = status_against(&found, &whole, &head, false, err);
    history_unlock(self);

    *out = status == CG_OK ? count_undone(&found) : 0;
    vec_each(change, &found.changes)
        *out += change->after.mode != GIT_FILEMODE_COMMIT;
    status_free(&found);
    return status;
}
