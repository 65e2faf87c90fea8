/* ancestry.c: each commit passes its marks to its parents, the newest first. One that has the marks
 * of both ends is a candidate, and marks all below it as superseded. */
#include "vcs/ancestry.h"

#include <git2/commit.h>

#include "base/map.h"
#include "base/vec.h"

enum {
    FROM_ONE = 1,
    FROM_OTHER = 2,
    SUPERSEDED = 4,
};

typedef struct {
    git_repository *repository;
    VEC(git_commit *) frontier;
    VEC(commit_id) candidates;
    map marks;
} search;

static uint64_t marks_of(const search *self, const commit_id *id)
{
    return map_get(&self->marks, object_id_hash(id));
}

static void mark(search *self, const commit_id *id, uint64_t marks)
{
    git_commit *commit;
    if ((marks_of(self, id) & marks) == marks || git_commit_lookup(&commit, self->repository, id))
        return;
    *map_slot(&self->marks, object_id_hash(id)) |= marks;
    vec_push(&self->frontier, commit);
}

/* NULL once all that are left are superseded. */
static git_commit *take_newest(search *self)
{
    git_commit **newest = self->frontier.items;
    bool any_is_live = false;
    vec_each(each, &self->frontier) {
        any_is_live |= !(marks_of(self, git_commit_id(*each)) & SUPERSEDED);
        if (git_commit_time(*each) > git_commit_time(*newest))
            newest = each;
    }
    if (!any_is_live)
        return NULL;
    git_commit *taken = *newest;
    *newest = vec_pop(&self->frontier);
    return taken;
}

static search search_from(git_repository *repository, const commit_id *one, const commit_id *other)
{
    search self = {.repository = repository};
    mark(&self, one, FROM_ONE);
    mark(&self, other, FROM_OTHER);
    for (git_commit *commit; (commit = take_newest(&self)); git_commit_free(commit)) {
        uint64_t marks = marks_of(&self, git_commit_id(commit));
        if (marks == (FROM_ONE | FROM_OTHER)) {
            vec_push(&self.candidates, *git_commit_id(commit));
            marks |= SUPERSEDED;
        }
        for (unsigned i = 0; i < git_commit_parentcount(commit); i++)
            mark(&self, git_commit_parent_id(commit, i), marks);
    }
    return self;
}

static void search_free(search *self)
{
    vec_each(commit, &self->frontier)
        git_commit_free(*commit);
    vec_free(&self->frontier);
    vec_free(&self->candidates);
    map_free(&self->marks);
}

static bool is_ancestor(git_repository *repository, const commit_id *old, const commit_id *recent)
{
    search found = search_from(repository, old, recent);
    bool is = marks_of(&found, old) & FROM_OTHER;
    search_free(&found);
    return is;
}

/* Where times are equal or out of order, an ancestor may have become a candidate first. */
bool ancestry_merge_base(commit_id *out, git_repository *repository, const commit_id *one,
                         const commit_id *other)
{
    search found = search_from(repository, one, other);
    bool exists = false;
    vec_each(candidate, &found.candidates) {
        if (!exists || is_ancestor(repository, out, candidate))
            *out = *candidate;
        exists = true;
    }
    search_free(&found);
    return exists;
}
