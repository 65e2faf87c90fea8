/* retest.c: the tests that a change needs. */
#include "analysis/review/review.h"

/* What stands before a declaration's name, its decorators included. */
static slice head_of(const graph *g, text_source texts, symbol s)
{
    const facts *f = graph_facts(g, s.file);
    uint32_t start = f->decls[s.decl].extent.start;
    each_of(decorator, facts_list(f, facts_detail(f, s.decl)->decorators))
        start = MIN(start, f->ops[facts_callee(f, *decorator)].at);
    return slice_cut(texts.text_of(texts.context, s.file), start, f->decls[s.decl].at);
}

/* Whether only what a function does has changed, and nothing of how tests get to it. */
static bool is_within_body(const review_request *rq, const symbol_change *change)
{
    return change->kind == CHANGE_EDITED && !change->in_signature &&
           decl_is_callable(graph_decl(rq->after, change->after)) &&
           slice_equals(head_of(rq->before, rq->before_texts, change->before),
                        head_of(rq->after, rq->after_texts, change->after));
}

/* A test runs as it did until it first comes to something that has changed. So where only bodies
 * have, the graph before can answer, and that is followed once for any number of edits. */
static bool is_told_by_before(const review *self, const review_request *rq)
{
    vec_each(file, &rq->files->list)
        if (!file->is_source || file->skipped || file->change != CHANGE_EDITED)
            return false;
    vec_each(each, &self->symbols)
        if (!is_within_body(rq, &each->change))
            return false;

    /* One edited function may now call another that had no test. */
    for (uint32_t i = 0; self->symbols.len > 1 && i < self->symbols.len; i++)
        if (symbol_lacks_test(rq->before, self->symbols.items[i].change.before, rq->cancelled))
            return false;
    return !rq->wants_paths;
}

static void add_files(const review_request *rq, test_subjects *out, test_subjects *former)
{
    vec_each(file, &rq->files->list) {
        if (!file->is_source || file->skipped)
            subjects_add_file(out, rq->worktree, file->path, rq->cancelled);
        if (!file->is_source && file->old_path)
            subjects_add_file(out, rq->worktree, file->old_path, rq->cancelled);
        if (file->is_source && file->ids.before && (!file->ids.after || file->old_path))
            subjects_add_symbol(former, (symbol){file->ids.before, 0});
    }
}

void review_list_subjects(const review *self, const review_request *rq, test_subjects *out)
{
    if (is_told_by_before(self, rq)) {
        out->graph = rq->before;
        vec_each(each, &self->symbols)
            subjects_add_symbol(out, each->change.before);
        return;
    }
    test_subjects former = {rq->before};
    out->graph = rq->after;
    vec_each(each, &self->symbols) {
        if (each->change.after.file)
            subjects_add_symbol(out, each->change.after);
        if (each->change.before.file && !is_within_body(rq, &each->change))
            subjects_add_symbol(&former, each->change.before);
    }
    add_files(rq, out, &former);
    subjects_add_former(out, &former, rq->cancelled);
    subjects_free(&former);
}

void review_choose_tests(review *self, const review_request *rq)
{
    test_subjects changed = {0};
    test_selection chosen = {0};
    review_list_subjects(self, rq, &changed);
    tests_select(&changed, rq->cancelled, &chosen);
    vec_each(each, &chosen.tests)
        vec_push(&self->tests, symbol_counterpart(changed.graph, each->test, rq->after));
    vec_each(each, &self->symbols) {
        symbol s = changed.graph == rq->after ? each->change.after : each->change.before;
        bool is_same = each->change.kind == CHANGE_MOVED && !each->change.in_signature &&
                       !each->change.in_body;
        if (s.file && !is_same && symbol_lacks_test(changed.graph, s, rq->cancelled))
            each->concerns |= 1 << CONCERN_UNTESTED;
    }
    test_selection_free(&chosen);
    subjects_free(&changed);
}
