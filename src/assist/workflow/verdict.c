#include "assist/workflow/verdict.h"

enum {
    MAX_PROBLEMS = 20
};

typedef struct {
    arena *pool;
    const review *found;
    const review_sides *sides;
    review_verdict *made;
} draft;

static review_problem problem_of_breakage(arena *pool, const graph_delta *delta,
                                          const breakage *cause)
{
    char *message = breakage_message(delta->after, cause);
    review_problem made = {
        .kind = PROBLEM_BROKEN_USES,
        .fingerprint = hash_mix(hash_text(slice_of(cause->path)),
                                graph_decl(delta->before, cause->before)->key),
        .message = arena_format(pool, "%s: %s", cause->path, message),
        .mended = arena_format(pool, "The uses of `%s` in %s are no longer broken", cause->name,
                               cause->path),
    };
    free(message);
    return made;
}

static review_problem problem_of_finding(arena *pool, const graph *g, const finding *found)
{
    const char *path = graph_path(g, found->sink.file);
    return (review_problem){
        .kind = PROBLEM_FINDING,
        .fingerprint = found->fingerprint,
        .message =
            arena_format(pool, "%s:%u: %s", path, flow_step_line(g, found->sink), found->message),
        .mended = arena_format(pool, "%s in %s is fixed", found->rule->title, path),
    };
}

static const review_problem *find_problem(const problem_vec *among, const review_problem *wanted)
{
    vec_each(each, among)
        if (each->kind == wanted->kind && each->fingerprint == wanted->fingerprint)
            return each;
    return NULL;
}

static void add_problem(draft *self, review_problem problem, commit_id since)
{
    problem.since = since;
    if (self->made->problems.len < MAX_PROBLEMS && !find_problem(&self->made->problems, &problem))
        pool_push(self->pool, &self->made->problems, problem);
}

static void add_improvement(draft *self, review_problem gone)
{
    if (self->made->improved.len < MAX_PROBLEMS)
        pool_push(self->pool, &self->made->improved, gone.mended);
}

static void add_own_problems(draft *self)
{
    const graph_delta *delta = &self->found->delta;
    vec_each(cause, &self->found->breakages.list)
        add_problem(self, problem_of_breakage(self->pool, delta, cause), self->made->before);
    vec_each(each, &self->found->new_findings)
        if ((*each)->severity == FINDING_ERROR)
            add_problem(self, problem_of_finding(self->pool, delta->after, *each),
                        self->made->before);
    vec_each(each, &self->found->fixed_findings)
        add_improvement(self, problem_of_finding(self->pool, delta->before, *each));
}

/* A finding that is gone is not called fixed here. The review lists those, since it can follow a
 * finding to another file. */
static void follow_finding(draft *self, const review_problem *old)
{
    vec_each(each, &self->found->findings_after.list)
        if (each->severity == FINDING_ERROR && each->fingerprint == old->fingerprint)
            add_problem(self, problem_of_finding(self->pool, self->found->delta.after, each),
                        old->since);
}

/* Appends what is broken between `since` and now. False if that cannot be told for sure. */
static bool list_broken_since(draft *self, const commit_id *since, problem_vec *out)
{
    project_state *then;
    if (git_oid_is_zero(since) ||
        project_state_open(&then, self->sides->before.current, since,
                           &self->sides->settings.judging.index, NULL) != CG_OK)
        return false;
    graph_delta delta = graph_delta_of(project_state_graph(then), self->found->delta.after);
    breakage_set broken = {0};
    breakages_of(&delta, &broken);
    vec_each(cause, &broken.list)
        pool_push(self->pool, out, problem_of_breakage(self->pool, &delta, cause));
    bool is_sure = true;
    vec_each(files, &delta.files)
        is_sure = is_sure && !file_pair_has_new_error(&delta, *files);
    breakage_set_free(&broken);
    graph_delta_free(&delta);
    project_state_release(then);
    return is_sure;
}

/* The problems of one commit are adjacent, so each commit is compared once. */
static void follow_earlier(draft *self, const problem_vec *problems)
{
    problem_vec broken = {0};
    const commit_id *compared = NULL;
    bool is_sure = false;
    vec_each(old, problems) {
        if (!self->found->delta.files.len) {
            add_problem(self, *old, old->since);
        } else if (old->kind == PROBLEM_FINDING) {
            follow_finding(self, old);
        } else {
            if (!compared || !git_oid_equal(compared, &old->since)) {
                broken.len = 0;
                is_sure = list_broken_since(self, compared = &old->since, &broken);
            }
            const review_problem *now = find_problem(&broken, old);
            if (now || !is_sure)
                add_problem(self, now ? *now : *old, old->since);
            else
                add_improvement(self, *old);
        }
    }
}

review_verdict *verdict_of(arena *pool, const review *found, const review_sides *sides,
                           const review_verdict *earlier)
{
    review_verdict made = {.before = sides->before.commit, found->errors, found->warnings};
    draft self = {pool, found, sides, &made};
    add_own_problems(&self);
    if (earlier)
        follow_earlier(&self, &earlier->problems);
    return arena_memdup(pool, &made, sizeof made);
}
