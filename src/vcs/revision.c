/* revision.c: libgit2 reads most of the syntax. It lacks `@` before a suffix, `@{push}`, `^!` and
 * `^-`, its `@{upstream}` leaks memory, and its search for a merge base fails at the edge of a
 * shallow clone. */
#include "vcs/revision.h"

#include "vcs/ancestry.h"
#include "vcs/remote.h"
#include "vcs/repository.h"

cg_status revision_head(const checkout *self, commit_id *out, cg_error *err)
{
    int outcome = git_reference_name_to_id(out, self->repository, "HEAD");
    if (outcome == GIT_ENOTFOUND)
        *out = (commit_id){0};
    return !outcome || outcome == GIT_ENOTFOUND ? CG_OK : repository_fail(err, "cannot read HEAD");
}

static const char *spell_for_library(const checkout *self, arena *pool, slice revision)
{
    const char *text = arena_strdup(pool, revision);
    if (text[0] == '@' && text[1] && strchr("~^@", text[1]))
        text = arena_format(pool, "HEAD%s", text + 1);
    const char *start = strstr(text, "@{"), *end = start ? strchr(start, '}') : NULL;
    slice word = end ? (slice){start + 2, end - start - 2} : SLICE("");
    bool is_push = slice_is_any_case(word, "push");
    if (!is_push && !slice_is_any_case(word, "u") && !slice_is_any_case(word, "upstream"))
        return text;

    const char *branch = arena_strdup(pool, (slice){text, start - text});
    if (!*branch || strcmp(branch, "HEAD") == 0)
        branch = checkout_branch(self, pool);
    remote_route route = branch ? remote_route_of(&self->tree, branch, pool) : (remote_route){0};
    const char *target = is_push ? route.pushed : route.upstream;
    return target ? arena_format(pool, "%s%s", target, end + 1) : text;
}

static const char *shallow_hint(const checkout *self)
{
    return checkout_is_shallow(self) ? "; the clone is shallow, so fetch more of its history" : "";
}

/* As in a range, no revision means HEAD. */
cg_status revision_resolve(const checkout *self, slice revision, commit_id *out, cg_error *err)
{
    if (!revision.len || slice_among(revision, "HEAD @"))
        return revision_head(self, out, err);
    arena pool = {0};
    git_object *named = NULL, *commit = NULL;
    cg_status status = CG_OK;
    if (!git_revparse_single(&named, self->repository, spell_for_library(self, &pool, revision)) &&
        !git_object_peel(&commit, named, GIT_OBJECT_COMMIT))
        *out = *git_object_id(commit);
    else
        status = cg_fail(err, CG_ENOTFOUND, "\"%.*s\" names no commit in this repository%s",
                         SLICE_ARGS(revision), shallow_hint(self));
    git_object_free(commit);
    git_object_free(named);
    arena_free(&pool);
    return status;
}

cg_status revision_first_parent(const checkout *self, const commit_id *child, commit_id *out,
                                cg_error *err)
{
    *out = (commit_id){0};
    git_commit *commit = NULL;
    if (!git_oid_is_zero(child) && git_commit_lookup(&commit, self->repository, child) != 0)
        return repository_fail(err, "cannot read the commit");
    if (commit && git_commit_parentcount(commit))
        *out = *git_commit_parent_id(commit, 0);
    git_commit_free(commit);
    return CG_OK;
}

/* "A" and "A^!" start at the first parent, and "A^-N" at the Nth. */
static cg_status range_of_commit(const checkout *self, slice range, commit_id *from, commit_id *to,
                                 cg_error *err)
{
    const char *mark = slice_find_last(range, '^');
    bool has_suffix = mark && (strcmp(mark, "^!") == 0 || mark[1] == '-');
    slice commit = has_suffix ? (slice){range.ptr, mark - range.ptr} : range;
    cg_status status = revision_resolve(self, commit, to, err);
    if (status != CG_OK)
        return status;
    if (!has_suffix || !mark[2])
        return revision_first_parent(self, to, from, err);

    char *parent = cg_format("%.*s^%s", SLICE_ARGS(commit), mark + 2);
    status = revision_resolve(self, slice_of(parent), from, err);
    free(parent);
    return status;
}

cg_status revision_range(const checkout *self, const char *range, commit_id *from, commit_id *to,
                         cg_error *err)
{
    const char *dots = strstr(range, "..");
    if (!dots)
        return range_of_commit(self, slice_of(range), from, to, err);

    bool from_fork = dots[2] == '.';
    cg_status status = revision_resolve(self, slice_of(dots + 2 + from_fork), to, err);
    if (status == CG_OK)
        status = revision_resolve(self, (slice){range, dots - range}, from, err);
    commit_id tip = *from;
    if (status == CG_OK && from_fork && !ancestry_merge_base(from, self->repository, &tip, to))
        return cg_fail(err, CG_EIO, "the ends of the range have no common ancestor%s",
                       shallow_hint(self));
    return status;
}
