/* branch.c: see branch.h. */
#include "vcs/branch.h"

#include "base/hash.h"
#include "vcs/repository.h"

#define BRANCHES "refs/heads/"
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

/* Remotes are read from the settings: libgit2 1.5 leaks 20 KB for each setting whenever it looks
 * one up or lists them, and a daemon does so after every commit. */

typedef struct {
    const char *merged; /* The branch's name at the remote. */
    git_buf tracking;   /* Where a fetch puts it. */
} upstream_search;

static int try_refspec(const git_config_entry *setting, void *context)
{
    upstream_search *search = context;
    git_refspec *spec = NULL;
    if (setting->value && git_refspec_parse(&spec, setting->value, true) == 0 &&
        git_refspec_src_matches(spec, search->merged))
        git_refspec_transform(&search->tracking, spec, search->merged);
    git_refspec_free(spec);
    return search->tracking.size > 0;
}

/* A branch that tracks a local one has nowhere to push by that. */
static void find_upstream(git_repository *repository, head_position *out, arena *pool)
{
    git_config *settings = NULL;
    const char *remote, *section = arena_format(pool, "branch.%s", out->branch);
    upstream_search search = {0};
    if (git_repository_config_snapshot(&settings, repository) == 0 &&
        !git_config_get_string(&remote, settings, arena_format(pool, "%s.remote", section)) &&
        !git_config_get_string(&search.merged, settings, arena_format(pool, "%s.merge", section)))
        git_config_get_multivar_foreach(settings, arena_format(pool, "remote.%s.fetch", remote),
                                        NULL, try_refspec, &search);

    slice name = {search.tracking.ptr, search.tracking.size};
    if (slice_starts_with(name, REMOTES) &&
        git_reference_name_to_id(&out->upstream_tip, repository, name.ptr) == 0)
        out->upstream = arena_strdup(pool, slice_cut(name, strlen(REMOTES), name.len));
    git_buf_dispose(&search.tracking);
    git_config_free(settings);
}

static cg_status read_position(git_repository *repository, head_position *out, arena *pool,
                               cg_error *err)
{
    git_reference *head = NULL;
    if (git_reference_lookup(&head, repository, "HEAD") != 0)
        return repository_fail(err, "cannot read HEAD");
    const char *target = git_reference_symbolic_target(head);
    if (target && slice_starts_with(slice_of(target), BRANCHES)) {
        out->branch = arena_strdup(pool, slice_of(target + strlen(BRANCHES)));
        find_upstream(repository, out, pool);
    }
    out->operation = operation_of(repository);
    git_reference_free(head);
    return CG_OK;
}

cg_status history_position(history *self, head_position *out, arena *pool, cg_error *err)
{
    *out = (head_position){0};
    cg_status status = history_head(self, &out->head, err);
    if (status != CG_OK)
        return status;
    status = read_position(history_borrow(self), out, pool, err);
    history_give_back(self);
    return status;
}

uint64_t head_position_digest(const head_position *self)
{
    arena pool = {0};
    uint64_t digest = hash_text(slice_of(
        arena_format(&pool, "%s %s %s %s", commit_id_text(&self->head, &pool),
                     commit_id_text(&self->upstream_tip, &pool), self->branch ? self->branch : "",
                     self->operation ? self->operation : "")));
    arena_free(&pool);
    return digest;
}

/* `origin`, or else the first. */
static const char *choose_remote(git_repository *repository, arena *pool)
{
    git_config *settings = NULL;
    git_config_iterator *each = NULL;
    const char *chosen = NULL;
    if (git_repository_config_snapshot(&settings, repository) == 0)
        git_config_iterator_new(&each, settings);
    for (git_config_entry *setting; each && git_config_next(&setting, each) == 0;) {
        slice key = slice_of(setting->name);
        slice name = slice_cut(key, strlen("remote."), key.len - strlen(".url"));
        if (slice_starts_with(key, "remote.") && slice_ends_with(key, ".url") && name.len &&
            (!chosen || slice_is(name, "origin")))
            chosen = arena_strdup(pool, name);
    }
    git_config_iterator_free(each);
    git_config_free(settings);
    return chosen;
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
    uint64_t *mark = map_slot(&self->met, hash_text((slice){(const char *)id->id, sizeof id->id}));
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

/* Takes the newest; of equals a known one, which may lead to the rest. False once all are known. */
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

divergence history_divergence(history *self, const head_position *from, arena *pool)
{
    divergence gap = {0};
    if (!from->branch || git_oid_is_zero(&from->head))
        return gap;
    git_repository *repository = history_borrow(self);
    if (from->upstream) {
        gap.unpushed = count_new(repository, &from->head, &from->upstream_tip, gap.latest);
        gap.unpulled = count_new(repository, &from->upstream_tip, &from->head, NULL);
    } else if ((gap.remote = choose_remote(repository, pool))) {
        gap.unpushed = count_new(repository, &from->head, NULL, gap.latest);
    }
    history_give_back(self);
    return gap;
}

cg_status history_count_modified(history *self, size_t *out, cg_error *err)
{
    git_status_options options = {.version = GIT_STATUS_OPTIONS_VERSION,
                                  .flags = GIT_STATUS_OPT_EXCLUDE_SUBMODULES};
    git_status_list *changes = NULL;
    cg_status status = git_status_list_new(&changes, history_borrow(self), &options) == 0
                           ? CG_OK
                           : repository_fail(err, "cannot tell whether all is committed");
    *out = changes ? git_status_list_entrycount(changes) : 0;
    git_status_list_free(changes);
    history_give_back(self);
    return status;
}
