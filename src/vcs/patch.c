/* patch.c: the two states of the changed files are put in two indexes in memory, and the disk's
 * content in an object store in memory. libgit2 then finds the renames and writes the hunks. */
#include "vcs/patch.h"

#include <git2/sys/mempack.h>
#include <git2/sys/odb_backend.h>
#include <git2/sys/repository.h>

#include "vcs/repository.h"
#include "vcs/revision.h"
#include "vcs/status.h"

enum {
    BEFORE_ALL_BACKENDS =
        1000 /* The memory store's priority, so that no write goes to the repository. */
};

typedef struct {
    patch *out;
    checkout place;
    git_odb *objects;
    git_index *before, *after;
    strbuf notes;
    arena pool;
} patch_builder;

static bool lacks_object(patch_builder *self, const stored_blob *file)
{
    return file->mode && file->mode != GIT_FILEMODE_COMMIT &&
           !git_odb_exists(self->objects, &file->blob);
}

static int add_entry(patch_builder *self, git_index *side, const stored_blob *file)
{
    git_index_entry entry = {
        .mode = file->mode,
        .id = file->blob,
        .path = arena_format(&self->pool, "%s%s", self->place.prefix, file->path),
    };
    return file->mode ? git_index_add(side, &entry) : 0;
}

static int note(patch_builder *self, const char *what, const stored_blob *file)
{
    strbuf_printf(&self->notes, "%s: %s%s\n", what, self->place.prefix, file->path);
    return 0;
}

/* Returns libgit2's code. */
static int add_change(patch_builder *self, disk_change *change)
{
    stored_blob *before = &change->before, *after = &change->after;
    if (before->how.hides_in_diff || after->how.hides_in_diff)
        return note(self, "Changed, and not shown because of its `diff` attribute", after);
    if (after->mode && after->how.is_filtered && git_oid_is_zero(&after->blob)) {
        note(self, "Any unstaged change is not shown, as it must pass git's filter first", after);
        after->blob = after->staged_blob;
        after->mode = after->staged_mode;
        if (before->mode == after->mode && git_oid_equal(&before->blob, &after->blob))
            return 0;
    }

    /* Writing an object that exists would touch its file in the repository. */
    git_oid written;
    if (lacks_object(self, after) && !git_oid_is_zero(&after->blob))
        git_odb_write(&written, self->objects, strbuf_text(&change->content), change->content.len,
                      GIT_OBJECT_BLOB);
    if (lacks_object(self, before) || lacks_object(self, after))
        return note(self, "Changed, and too large, unreadable or missing from this clone", after);
    vec_push(&self->out->shown, cg_strdup(after->path));
    int outcome = add_entry(self, self->before, before);
    return outcome ? outcome : add_entry(self, self->after, after);
}

static int write_delta(strbuf *out, git_diff *deltas, size_t index)
{
    git_patch *hunks = NULL;
    git_buf text = {0};
    int outcome = git_patch_from_diff(&hunks, deltas, index);
    if (!outcome && hunks)
        outcome = git_patch_to_buf(&text, hunks);
    if (text.size)
        strbuf_add(out, (slice){text.ptr, text.size});
    git_buf_dispose(&text);
    git_patch_free(hunks);
    return outcome;
}

static bool open_scratch(patch_builder *self)
{
    git_odb_backend *memory;
    return !git_repository_odb(&self->objects, self->place.repository) &&
           !git_mempack_new(&memory) &&
           !git_odb_add_backend(self->objects, memory, BEFORE_ALL_BACKENDS) &&
           !git_index_new(&self->before) && !git_index_new(&self->after) &&
           !git_repository_set_index(self->place.repository, self->after);
}

/* The notes come first, so that no cut takes them. */
static bool write_changes(patch_builder *self, disk_status *found, const patch_request *request)
{
    bool is_ok = open_scratch(self);
    vec_each(change, &found->changes)
        is_ok = is_ok && add_change(self, change) == 0;
    strbuf *text = &self->out->text;
    strbuf_add(text, strbuf_slice(&self->notes));

    git_diff *deltas = NULL;
    git_diff_find_options renames = {GIT_DIFF_FIND_OPTIONS_VERSION, GIT_DIFF_FIND_RENAMES};
    is_ok = is_ok &&
            !git_diff_index_to_index(&deltas, self->place.repository, self->before, self->after,
                                     NULL) &&
            !git_diff_find_similar(deltas, &renames);
    for (size_t i = 0; is_ok && i < git_diff_num_deltas(deltas); i++)
        is_ok = text->len > request->max_bytes || write_delta(text, deltas, i) == 0;
    git_diff_free(deltas);

    vec_each(path, request->files)
        if (!blob_listing_find(&found->tracked, *path) && text->len <= request->max_bytes)
            strbuf_printf(text, "New, untracked file: %s%s\n", self->place.prefix, *path);
    return is_ok;
}

cg_status patch_make(patch *out, const patch_request *request, cg_error *err)
{
    patch_builder self = {out};
    disk_status found = {0};
    commit_id base;
    cg_status status = checkout_open(&self.place, &self.pool, request->root, err);
    if (status == CG_OK)
        status = revision_resolve(&self.place, slice_of(request->base), &base, err);
    if (status == CG_OK)
        status = status_against(&found, &self.place, &base, true, err);
    if (status == CG_OK && !write_changes(&self, &found, request))
        status = repository_fail(err, "cannot make the diff");

    vec_each(file, &found.tracked.blobs)
        if (file->how.may_hide_text)
            vec_push(&out->withheld, cg_strdup(file->path));

    status_free(&found);
    strbuf_free(&self.notes);
    git_index_free(self.before);
    git_index_free(self.after);
    git_odb_free(self.objects);
    git_repository_free(self.place.repository);
    arena_free(&self.pool);
    return status;
}

void patch_free(patch *self)
{
    strbuf_free(&self->text);
    string_vec_free(&self->shown);
    string_vec_free(&self->withheld);
}
