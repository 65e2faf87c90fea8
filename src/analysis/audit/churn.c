/* churn.c: complex files that keep changing. */
#include <inttypes.h>

#include "analysis/audit/dimensions.h"
#include "analysis/navigate/present.h"
#include "workspace/baseline.h"

enum {
    MAX_COMMITS = 1000,
    MAX_EDITED_FILES = 100, /* A commit that edits more reformats or relicenses them. */
};

typedef struct {
    map files;         /* From a path's hash, as of the commit in hand, to its file of today. */
    uint32_t *changes; /* Per file id. */
    uint32_t commits;
} edit_counts;

static uint64_t path_key(const char *path)
{
    return hash_text(slice_of(path));
}

static void count_commit(edit_counts *t, const tree_diff *diff)
{
    uint32_t edited = 0;
    vec_each(each, &diff->files)
        edited += each->is_edited;
    vec_each(each, &diff->files) {
        file_id file = map_get(&t->files, path_key(each->path));
        if (!file)
            continue;
        t->changes[file] += each->is_edited && edited <= MAX_EDITED_FILES;
        map_put(&t->files, path_key(each->path), 0);
        if (each->old_path)
            map_put(&t->files, path_key(each->old_path), file);
    }
    t->commits++;
}

/* Counts the edits of the files under `prefix`, whose repository is `past`. */
static cg_status read_history(const audit *subject, history *past, slice prefix, edit_counts *t,
                              cg_error *err)
{
    uint32_t last = t->commits + MAX_COMMITS;
    map_clear(&t->files);
    vec_each(file, &subject->files) {
        const char *path = graph_path(subject->graph, *file);
        if (path_is_within(slice_of(path), prefix))
            map_put(&t->files, path_key(path + prefix.len + (prefix.len > 0)), *file);
    }
    if (prefix.len && !t->files.len)
        return CG_OK;
    commit_id commit;
    cg_status status = history_head(past, &commit, err);
    while (status == CG_OK && !git_oid_is_zero(&commit) && t->commits < last &&
           !must_stop(subject->cancelled)) {
        tree_diff diff = {0};
        status = history_step_back(past, &commit, &diff, err);
        count_commit(t, &diff);
        tree_diff_free(&diff);
    }
    return status;
}

/* Adds a file's churn, placed at its most complex function. */
static void score_file(const audit *subject, file_id file, uint32_t changes, measure *out)
{
    const facts *f = graph_facts(subject->graph, file);
    uint64_t complexity = 0;
    decl_id worst = 0;
    each_listed(s, symbol_vec, audit_outer_functions, subject, file) {
        const decl_detail *detail = facts_detail(f, s->decl);
        complexity += detail->cognitive;
        if (!worst || detail->cognitive > facts_detail(f, worst)->cognitive)
            worst = s->decl;
    }

    uint64_t product = changes * complexity;
    strbuf name = {0};
    present_name(&name, subject->graph, (symbol){file, worst});
    if (product)
        measure_add(out, file, f->decls[worst].at, product,
                    "%u change%s × complexity %" PRIu64 " = %" PRIu64 "; the hardest part is %s",
                    changes, plural(changes), complexity, product, strbuf_text(&name));
    strbuf_free(&name);
    out->figure = MAX(out->figure, product);
}

static void measure_churn(const audit *subject, measure *out)
{
    edit_counts t = {.changes = cg_calloc(graph_file_limit(subject->graph) + 1, sizeof *t.changes)};
    history *past = workspace_history(view_workspace(subject->view));
    cg_error err;
    cg_status status = read_history(subject, past, SLICE(""), &t, &err);
    each_listed(each, mounted_history_vec, history_mounts, past)
        if (each->has_history &&
            read_history(subject, each->history, slice_of(each->prefix), &t, NULL) == CG_OK &&
            status == CG_ENOTFOUND)
            status = CG_OK;
    if (status != CG_OK) {
        out->unmeasured = arena_strdup(&out->pool, slice_of(err.message));
    } else if (t.commits < 2) {
        out->unmeasured = t.commits ? "the history has only one commit" : "there are no commits";
    } else {
        out->detail = arena_format(&out->pool, "over the last %u commits", t.commits);
        vec_each(file, &subject->files)
            if (t.changes[*file])
                score_file(subject, *file, t.changes[*file], out);
    }
    map_free(&t.files);
    free(t.changes);
}

const dimension dimension_churn = {
    .name = "churn",
    .title = "Churn × complexity",
    .unit = "in the hottest file",
    .rule = "A file's edits in the last 1000 commits, times the cognitive complexity of its "
            "functions. A commit that edits over 100 files does not count.",
    .compute = measure_churn,
};
