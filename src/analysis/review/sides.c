/* sides.c: see sides.h. */
#include "analysis/review/sides.h"

static const graph *graph_of(const review_side *self)
{
    return self->stored ? edition_graph(self->stored) : view_graph(self->current);
}

static slice text_of(const void *context, file_id file)
{
    review_side *self = (review_side *)context;
    if (!self->stored) {
        slice text = view_text(self->current, file);
        return text.ptr ? text : SLICE("");
    }
    slice *kept = map_get_pointer(&self->texts, file);
    if (!kept) {
        strbuf text = {0};
        edition_text(self->stored, self->current, file, &text);
        kept = arena_alloc(&self->pool, sizeof *kept);
        *kept = (slice){arena_strdup(&self->pool, strbuf_slice(&text)), text.len};
        map_put_pointer(&self->texts, file, kept);
        strbuf_free(&text);
    }
    return *kept;
}

cg_status review_side_open(review_side *self, const commit_id *commit, cg_error *err)
{
    self->is_staged = !commit;
    self->commit = commit ? *commit : (commit_id){0};
    return edition_open(&self->stored, self->current, commit, err);
}

void review_side_close(review_side *self)
{
    edition_release(self->stored);
    map_free(&self->texts);
    arena_free(&self->pool);
}

const char *review_side_name(review_side *self)
{
    return !self->stored                    ? "worktree"
           : self->is_staged                ? "staged"
           : git_oid_is_zero(&self->commit) ? "empty"
                                            : commit_id_text(&self->commit, &self->pool);
}

review_request review_request_of(review_side *before, review_side *after, const config *settings,
                                 const atomic_bool *cancelled)
{
    static const string_vec everywhere;
    edition *unaligned = before->stored;
    before->stored = edition_align(unaligned, after->stored, before->current);
    edition_release(unaligned);
    return (review_request){
        .before = graph_of(before),
        .after = graph_of(after),
        .before_texts = {text_of, before},
        .after_texts = {text_of, after},
        .paths = &everywhere,
        .security_rules = &settings->security_rules,
        .cyclomatic_threshold = settings->cyclomatic_threshold,
        .cognitive_threshold = settings->cognitive_threshold,
        .cancelled = cancelled,
    };
}
