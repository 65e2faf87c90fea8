#include "analysis/review/sides.h"

#include "workspace/filter.h"

static slice text_of(const void *context, file_id file)
{
    review_side *self = (review_side *)context;
    slice *kept = map_get_pointer(&self->texts, file);
    if (!kept) {
        strbuf text = {0};
        project_state_text(self->state, self->current, file, &text);
        kept = arena_alloc(&self->pool, sizeof *kept);
        *kept = (slice){arena_strdup(&self->pool, strbuf_slice(&text)), text.len};
        map_put_pointer(&self->texts, file, kept);
        strbuf_free(&text);
    }
    return *kept;
}

static cg_status open_side(review_side *self, const index_config *settings, cg_error *err)
{
    project_state_release(self->state);
    if (self->kind != SIDE_WORKTREE)
        return project_state_open(&self->state, self->current,
                                  self->kind == SIDE_COMMIT ? &self->commit : NULL, settings, err);
    self->state = project_state_of_worktree(self->current, settings);
    return CG_OK;
}

static cg_status open_both(review_sides *self, const index_config *settings, cg_error *err)
{
    cg_status status = open_side(&self->before, settings, err);
    return status == CG_OK ? open_side(&self->after, settings, err) : status;
}

cg_status review_sides_open(review_sides *self, const view *current, const config *loaded,
                            cg_error *err)
{
    review_side *before = &self->before, *after = &self->after;
    before->current = after->current = current;
    cg_status status = open_both(self, &loaded->index, err);
    if (status != CG_OK)
        return status;

    review_settings_find(&self->settings, current, loaded,
                         git_oid_is_zero(&before->commit) ? NULL : before->state,
                         after->kind == SIDE_WORKTREE ? NULL : after->state);
    if (filter_digest(&self->settings.judging.index) != filter_digest(&loaded->index))
        status = open_both(self, &self->settings.judging.index, err);
    if (status != CG_OK)
        return status;

    project_states_reconcile(&before->state, &after->state, after->kind == SIDE_WORKTREE, current,
                             &self->settings.judging.index);
    project_state *unaligned = before->state;
    before->state = project_state_align(unaligned, after->state, current);
    project_state_release(unaligned);
    return CG_OK;
}

static void close_side(review_side *self)
{
    project_state_release(self->state);
    map_free(&self->texts);
    arena_free(&self->pool);
}

void review_sides_close(review_sides *self)
{
    close_side(&self->before);
    close_side(&self->after);
    review_settings_free(&self->settings);
    path_changes_free(&self->files);
}

graph_delta review_sides_delta(const review_sides *self)
{
    return graph_delta_of(project_state_graph(self->before.state),
                          project_state_graph(self->after.state));
}

review_request review_request_of(review_sides *self, const string_vec *paths,
                                 const atomic_bool *cancelled)
{
    static const string_vec everywhere;
    review_side *before = &self->before, *after = &self->after;
    paths = paths ? paths : &everywhere;
    path_changes_of(&self->files, &(paths_request){before->state, after->state, after->current,
                                                   after->kind == SIDE_WORKTREE, paths});
    return (review_request){
        .before = project_state_graph(before->state),
        .after = project_state_graph(after->state),
        .before_texts = {text_of, before},
        .after_texts = {text_of, after},
        .paths = paths,
        .files = &self->files,
        .settings = &self->settings,
        .worktree = after->current,
        .cancelled = cancelled,
    };
}

const char *review_side_name(review_side *self)
{
    return self->kind == SIDE_WORKTREE      ? "worktree"
           : self->kind == SIDE_STAGED      ? "staged"
           : git_oid_is_zero(&self->commit) ? "empty"
                                            : commit_id_text(&self->commit, &self->pool);
}
