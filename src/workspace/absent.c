#include "workspace/absent.h"

#include "system/file.h"
#include "workspace/baseline.h"
#include "workspace/filter.h"
#include "workspace/internal.h"

static bool is_tracked(const void *tracked, const char *path)
{
    return tracked_find(tracked, slice_of(path)) == TRACKED_FILE;
}

absent_list *absent_list_new(const tracked_set *tracked, const char *prefix,
                             const index_config *settings)
{
    if (!tracked->sparse.len)
        return NULL;
    absent_list *self = cg_calloc(1, sizeof *self);
    file_filter wanted;
    filter_init(&wanted, settings);

    /* Every file on disk is counted as source, since their names are not at hand. */
    uint64_t sources = tracked->count - tracked->sparse.len;
    vec_each(entry, &tracked->sparse) {
        if (!slice_starts_with(slice_of(entry->path), prefix))
            continue;
        slice path = slice_of(entry->path + strlen(prefix));
        if (!filter_admits(&wanted, path.ptr) ||
            path_is_in_installation(path, (file_tree){is_tracked, tracked, prefix}))
            continue;
        sources += language_for_path(path) != NULL;
        vec_push(&self->files,
                 (absent_file){arena_strdup(&self->pool, path), entry->id, entry->mode});
        map_put(&self->places, hash_text(path), self->files.len);
    }
    self->are_too_many = sources > settings->max_files;
    filter_free(&wanted);
    return self;
}

const absent_file *absent_list_find(const absent_list *self, slice path)
{
    uint64_t place = self ? map_get(&self->places, hash_text(path)) : 0;
    return place ? &self->files.items[place - 1] : NULL;
}

const absent_list *absent_list_share(const absent_list *self)
{
    if (self)
        refcount_retain(&self->owners);
    return self;
}

void absent_list_release(const absent_list *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    absent_list *last = (absent_list *)self;
    vec_free(&last->files);
    map_free(&last->places);
    arena_free(&last->pool);
    free(last);
}

uint64_t absent_stamp(const git_oid *id)
{
    return object_id_hash(id) | 1;
}

static cg_status read_from_git(workspace *base, const absent_file *file, size_t max_bytes,
                               strbuf *out, cg_error *err)
{
    cg_error cause;
    stored_blob stored = {file->path, file->blob};
    if (history_read(workspace_history(base), &stored, false, out, &cause) != CG_OK)
        return cg_fail(err, CG_EIO, ABSENT_CAUSE "%s", cause.message);
    if (out->len > max_bytes)
        return cg_fail(err, CG_ETOOBIG, "%zu bytes is over the limit of %zu", out->len, max_bytes);
    return CG_OK;
}

cg_status workspace_read(workspace *self, const char *path, size_t max_bytes, strbuf *out,
                         cg_error *err)
{
    char *absolute = cg_format("%s/%s", self->root, path);
    cg_status status = file_read(out, absolute, max_bytes, err);
    free(absolute);
    if (status != CG_ENOTFOUND)
        return status;

    uv_mutex_lock(&self->lock);
    const absent_list *absent = absent_list_share(self->absent);
    uv_mutex_unlock(&self->lock);
    const absent_file *file = absent_list_find(absent, slice_of(path));
    if (file)
        status = read_from_git(self, file, max_bytes, out, err);
    absent_list_release(absent);
    return status;
}
