#include "assist/workflow/changes.h"

#include <inttypes.h>

#include "analysis/search/lookup.h"
#include "assist/workflow/records.h"
#include "config/root.h"

static bool side_holds(const review_side *side, const char *path)
{
    vec_each(file, &project_state_files(side->state)->blobs)
        if (path_is_within(slice_of(file->path), slice_of(path)))
            return true;
    return holds_sources(project_state_graph(side->state), path);
}

/* A hook may pass files that are not sources, so any path on disk or on either side is accepted. */
static bool is_known(review_sides *sides, const char *root, const char *path)
{
    return !file_lstat(arena_format(&sides->after.pool, "%s/%s", root, path)).problem ||
           side_holds(&sides->before, path) || side_holds(&sides->after, path);
}

static cg_status add_paths(change_review *self, workspace *base, const review_target *target,
                           cg_error *err)
{
    vec_each(given, &target->paths) {
        char *path;
        cg_status status = workspace_confine(base, &path, *given, err);
        if (status != CG_OK)
            return status;
        vec_push(&self->paths, path);
        if (!target->allows_unknown_paths && !is_known(&self->sides, workspace_root(base), path))
            return cg_fail(err, CG_ENOTFOUND, "`paths`: neither side has %s", path);
    }
    return CG_OK;
}

cg_status change_review_open(change_review *out, const requester *who, const view *current,
                             const review_target *target, cg_error *err)
{
    side_kind kind = target->range ? SIDE_COMMIT : target->is_staged ? SIDE_STAGED : SIDE_WORKTREE;
    *out = (change_review){.sides.after.kind = kind};
    history *commits = workspace_history(who->base);
    commit_id *from = &out->sides.before.commit, *to = &out->sides.after.commit;
    const char *base = target->base ? target->base : "HEAD";
    cg_status status = target->range ? history_range(commits, target->range, from, to, err)
                                     : history_resolve(commits, base, from, err);
    if (status == CG_OK)
        status = review_sides_open(&out->sides, current, who->settings, err);
    if (status == CG_OK)
        status = add_paths(out, who->base, target, err);
    if (status == CG_OK)
        out->asked = review_request_of(&out->sides, &out->paths, who->cancelled);
    return status;
}

review_target review_target_of_edits(const requester *who, const view *current,
                                     pending_edit_vec edits)
{
    review_target all = {0};
    vec_each(edit, &edits) {
        change_review trial = {0};
        review_target one = {.paths = {&edit->path, 1, 1}};
        if (edit->content || change_review_open(&trial, who, current, &one, NULL) != CG_ENOTFOUND)
            pool_push(who->pool, &all.paths, edit->path);
        change_review_close(&trial);
    }
    return all;
}

void change_review_make(change_review *self)
{
    review_make(&self->found, &self->asked);
    self->is_made = true;
}

void change_review_close(change_review *self)
{
    if (self->is_made)
        review_free(&self->found);
    string_vec_free(&self->paths);
    review_sides_close(&self->sides);
}

/* The key covers HEAD's problems, since a verdict also says which of those remain. */
static const char *key_of(arena *pool, const commit_id *head, const review_verdict *of_head,
                          const graph_delta *changes)
{
    uint64_t digest = hash_text((slice){(const char *)head->id, sizeof head->id});
    for (uint32_t i = 0; of_head && i < of_head->problems.len; i++)
        digest =
            hash_mix(digest, hash_text(slice_of(problem_id(pool, &of_head->problems.items[i]))));
    vec_each(files, &changes->files) {
        digest = hash_mix(digest, hash_text(slice_of(file_pair_path(changes, *files))));
        if (files->after)
            digest = hash_mix(digest, source_key(graph_source(changes->after, files->after)).low);
    }
    return arena_format(pool, "%016" PRIx64, digest);
}

const review_verdict *changes_verdict(const requester *who, const commit_id *head,
                                      const review_verdict *of_head, const graph_delta *changes)
{
    return verdict_load(who, RECORD_CHANGES_REVIEW, key_of(who->pool, head, of_head, changes));
}

static bool covers_all_changes(const review *found)
{
    graph_delta all = graph_delta_of(found->delta.before, found->delta.after);
    bool covers = all.files.len == found->delta.files.len;
    graph_delta_free(&all);
    return covers;
}

bool change_review_record(change_review *self, const requester *who)
{
    const review_sides *sides = &self->sides;
    commit_id head;
    if (sides->after.kind == SIDE_COMMIT || must_stop(who->cancelled) ||
        view_is_outdated(sides->after.current) ||
        history_head(workspace_history(who->base), &head, NULL) != CG_OK ||
        !git_oid_equal(&head, &sides->before.commit))
        return false;
    const commit_review *of_head = NULL;
    if (!git_oid_is_zero(&head))
        commit_review_get(&of_head, who, &head, REVIEW_SOON, NULL);
    const review_verdict *earlier = commit_verdict(of_head);
    if (self->found.delta.files.len && covers_all_changes(&self->found))
        verdict_store(who, RECORD_CHANGES_REVIEW,
                      key_of(who->pool, &head, earlier, &self->found.delta),
                      verdict_of(who->pool, &self->found, sides, earlier));
    return true;
}
