/* paths.c: compares what git records of the two project states, but trusts the graphs for the files
 * that they hold, since those may be unsaved. A file has moved if a removed one had its content or,
 * by git's rule, half of its lines. */
#include "analysis/review/paths.h"

#include <git2/sys/hashsig.h>

#include "workspace/baseline.h"
#include "workspace/listing.h"

enum {
    MIN_SIMILARITY = 50 /* Percent. */
};

typedef struct {
    path_changes *out;
    const paths_request *rq;
    const graph *before, *after;
    const blob_listing *old, *new;
    change_set scope;
    map listed; /* By a path's hash. */
} comparison;

/* What differs. */

static bool differs(const comparison *self, const char *path, file_pair ids)
{
    const stored_blob *old = blob_listing_find(self->old, path);
    const stored_blob *new = blob_listing_find(self->new, path);
    if (old && new && old->mode != new->mode)
        return true;
    if (self->rq->after_is_worktree && ids.before && ids.after &&
        !project_state_gap_at(self->rq->before, path))
        return !content_key_equals(source_key(graph_source(self->before, ids.before)),
                                   source_key(graph_source(self->after, ids.after)));
    return !old || !new || !git_oid_equal(&old->blob, &new->blob);
}

static void consider(comparison *self, const char *path)
{
    slice name = slice_of(path);
    if (!change_set_covers(&self->scope, name) || !map_add(&self->listed, hash_text(name)) ||
        !project_states_compare_at(self->rq->before, self->rq->after, path))
        return;
    file_pair ids = {graph_file(self->before, name), graph_file(self->after, name)};
    if (!differs(self, path, ids))
        return;
    change_kind change = !blob_listing_find(self->old, path)                 ? CHANGE_ADDED
                         : !blob_listing_find(self->new, path) && !ids.after ? CHANGE_REMOVED
                                                                             : CHANGE_EDITED;
    vec_push(&self->out->list,
             (path_change){arena_strdup(&self->out->pool, name), .change = change, .ids = ids});
}

/* Moves. */

typedef struct {
    path_change *file;
    git_hashsig *lines; /* NULL if it could not be read, or is too short to tell. */
} candidate;

typedef VEC(candidate) candidate_vec;

/* Turns an added file into a move. The removed file's entry is dropped later. */
static void mark_moved(path_change *gone, path_change *added)
{
    added->change = CHANGE_MOVED;
    added->old_path = gone->path;
    added->ids.before = gone->ids.before;
    gone->path = NULL;
}

/* 0 if its content is not known. */
static uint64_t key_of(const blob_listing *files, const char *path, bool by_name)
{
    const stored_blob *file = blob_listing_find(files, path);
    if (!file || git_oid_is_zero(&file->blob))
        return 0;
    return hash_mix(hash_text((slice){(const char *)file->blob.id, sizeof file->blob.id}),
                    by_name ? hash_text(path_name(slice_of(path))) : 0);
}

/* With `by_name`, only files that have kept their name, which tells equal files apart. */
static void find_equal_moves(comparison *self, bool by_name)
{
    map gone = {0};
    vec_each(file, &self->out->list)
        if (file->path && file->change == CHANGE_REMOVED)
            map_put_pointer(&gone, key_of(self->old, file->path, by_name), file);
    vec_each(file, &self->out->list) {
        if (!file->path || file->change != CHANGE_ADDED)
            continue;
        uint64_t key = key_of(self->new, file->path, by_name);
        path_change *equal = key ? map_get_pointer(&gone, key) : NULL;
        if (equal && equal->path)
            mark_moved(equal, file);
    }
    map_free(&gone);
}

static git_hashsig *lines_of(const comparison *self, const path_change *file)
{
    workspace *base = view_workspace(self->rq->current);
    bool is_new = file->change == CHANGE_ADDED;
    const stored_blob *stored = blob_listing_find(is_new ? self->new : self->old, file->path);
    strbuf text = {0};
    bool is_too_big = false;
    if (is_new && self->rq->after_is_worktree) {
        char *absolute = cg_format("%s/%s", workspace_root(base), file->path);
        if (stored && stored_blob_is_file(stored))
            is_too_big = file_read(&text, absolute, PATHS_MAX_COMPARED_BYTES, NULL) == CG_ETOOBIG;
        free(absolute);
    } else if (stored_blob_is_file(stored)) {
        history_read(workspace_history(base), stored, false, &text, NULL);
        is_too_big = text.len > PATHS_MAX_COMPARED_BYTES;
    }
    self->out->uncompared += is_too_big;
    git_hashsig *lines = NULL;
    if (text.len && !is_too_big)
        git_hashsig_create(&lines, text.data, text.len, GIT_HASHSIG_IGNORE_WHITESPACE);
    strbuf_free(&text);
    return lines;
}

static candidate_vec candidates_of(comparison *self, change_kind change)
{
    candidate_vec found = {0};
    vec_each(file, &self->out->list)
        if (file->path && file->change == change)
            vec_push(&found, (candidate){file, NULL});
    return found;
}

static void read_candidates(comparison *self, candidate_vec *files)
{
    self->out->uncompared += files->len - MIN(files->len, PATHS_MAX_COMPARED);
    files->len = MIN(files->len, PATHS_MAX_COMPARED);
    vec_each(each, files)
        each->lines = lines_of(self, each->file);
}

static void free_candidates(candidate_vec *files)
{
    vec_each(each, files)
        git_hashsig_free(each->lines);
    vec_free(files);
}

typedef struct {
    path_change *gone, *added;
    int similarity;
} likely_move;

static int likeliest_first(const void *left, const void *right)
{
    const likely_move *a = left, *b = right;
    return a->similarity != b->similarity ? COMPARE(b->similarity, a->similarity)
           : a->added != b->added         ? COMPARE(a->added, b->added)
                                          : COMPARE(a->gone, b->gone);
}

static void find_similar_moves(comparison *self)
{
    candidate_vec gone = candidates_of(self, CHANGE_REMOVED);
    candidate_vec added = candidates_of(self, CHANGE_ADDED);
    if (gone.len && added.len) {
        read_candidates(self, &gone);
        read_candidates(self, &added);
    }
    VEC(likely_move) moves = {0};
    vec_each(old, &gone) {
        vec_each(new, &added) {
            int similarity =
                old->lines && new->lines ? git_hashsig_compare(old->lines, new->lines) : 0;
            if (similarity >= MIN_SIMILARITY)
                vec_push(&moves, (likely_move){old->file, new->file, similarity});
        }
    }
    vec_sort(&moves, likeliest_first);
    vec_each(move, &moves)
        if (move->gone->path && move->added->change == CHANGE_ADDED)
            mark_moved(move->gone, move->added);
    vec_free(&moves);
    free_candidates(&gone);
    free_candidates(&added);
}

/* The comparison. */

static bool is_source(const graph *g, file_id file)
{
    return file && !graph_language(g, file)->is_manifest;
}

static const char *why_skipped(const comparison *self, const path_change *file)
{
    arena *pool = &self->out->pool;
    const project_state_gap *now = project_state_gap_at(self->rq->after, file->path);
    const project_state_gap *then =
        project_state_gap_at(self->rq->before, file->old_path ? file->old_path : file->path);
    return now                        ? arena_strdup(pool, slice_of(now->cause))
           : then && then->is_missing ? arena_format(pool, "%s before the change", then->cause)
                                      : NULL;
}

static void compare(comparison *self)
{
    path_changes *out = self->out;
    vec_each(file, &self->old->blobs)
        consider(self, file->path);
    vec_each(file, &self->new->blobs)
        consider(self, file->path);
    file_list sources = graph_sources(self->after);
    for (uint32_t i = 0; self->rq->after_is_worktree && i < sources.len; i++)
        consider(self, graph_path(self->after, sources.items[i]));
    vec_sort_by_text(&out->list, path);

    find_equal_moves(self, true);
    find_equal_moves(self, false);
    find_similar_moves(self);
    vec_keep(file, &out->list, file->path);
    vec_each(file, &out->list) {
        file->is_source =
            is_source(self->before, file->ids.before) || is_source(self->after, file->ids.after);
        file->skipped = why_skipped(self, file);
    }
}

void path_changes_of(path_changes *out, const paths_request *request)
{
    blob_listing on_disk = {0};
    comparison self = {.out = out,
                       .rq = request,
                       .before = project_state_graph(request->before),
                       .after = project_state_graph(request->after),
                       .old = project_state_files(request->before),
                       .new = request->after_is_worktree ? &on_disk
                                                         : project_state_files(request->after),
                       .scope.everything = !request->scope->len};
    vec_each(path, request->scope)
        change_set_add(&self.scope, slice_of(*path), true);
    if (request->after_is_worktree)
        worktree_list(&on_disk, view_workspace(request->current), self.old, &self.scope);
    compare(&self);
    map_free(&self.listed);
    change_set_free(&self.scope);
    blob_listing_free(&on_disk);
}

void path_changes_free(path_changes *self)
{
    vec_free(&self->list);
    arena_free(&self->pool);
}

/* The path without any extensions: `config.h.in` is made into `config.h`. */
static uint64_t stem_of(const char *path)
{
    slice name = path_name(slice_of(path));
    return hash_text((slice){path, name.ptr - path + strcspn(name.ptr, ".")});
}

/* A file that git has begun to ignore is gone from the graph, and is still generated. */
static bool may_be_ignored_now(const string_vec *ignore_files, const char *path)
{
    vec_each(each, ignore_files)
        if (path_is_within(slice_of(path), path_folder(slice_of(*each))))
            return true;
    return false;
}

void path_changes_inform(const path_changes *self, graph_delta *delta)
{
    map unread_stems = {0};
    string_vec ignore_files = {0}; /* Borrowed. */
    map_clear(&delta->moved_to);
    map_clear(&delta->moved_from);
    vec_each(file, &self->list) {
        if (file->old_path && file->ids.before && file->ids.after)
            graph_delta_add_move(delta, file->ids);
        if (file->change != CHANGE_REMOVED && !file->ids.after)
            map_add(&unread_stems, stem_of(file->path));
        if (file->change != CHANGE_REMOVED &&
            slice_is(path_name(slice_of(file->path)), ".gitignore"))
            vec_push(&ignore_files, (char *)file->path);
    }
    vec_each(pair, &delta->files) {
        const char *path = file_pair_path(delta, *pair);
        if (!pair->after && !map_get(&delta->moved_to, pair->before) &&
            (map_get(&unread_stems, stem_of(path)) || may_be_ignored_now(&ignore_files, path)))
            map_add(&delta->superseded, pair->before);
    }
    map_free(&unread_stems);
    vec_free(&ignore_files);
}
