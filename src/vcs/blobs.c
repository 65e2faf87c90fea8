#include "vcs/blobs.h"
#include "base/path.h"

bool stored_blob_is_staged(const stored_blob *self)
{
    return git_oid_equal(&self->blob, &self->staged_blob) && self->mode == self->staged_mode;
}

/* A filtered file cannot be hashed to make sure, so its size and time must do, as they do for
 * git under `core.checkStat=minimal`. A copy of the worktree keeps those. */
bool staged_blob_is_on_disk(const stored_blob *self, const file_info *info)
{
    const file_status *seen = &self->status;
    if (!self->staged_mode || seen->size != info->size || seen->modified_ns != info->modified_ns)
        return false;
    return self->how.is_filtered ||
           (seen->inode == (uint32_t)info->inode && seen->changed_ns == info->changed_ns);
}

bool stored_blob_is_on_disk(const stored_blob *self, const file_info *info)
{
    return stored_blob_is_staged(self) && staged_blob_is_on_disk(self, info);
}

void blob_listing_add(blob_listing *self, stored_blob file)
{
    vec_push(&self->blobs, file);
    map_put(&self->places, hash_text(slice_of(file.path)), self->blobs.len);
}

const stored_blob *blob_listing_find(const blob_listing *self, const char *path)
{
    uint64_t place = map_get(&self->places, hash_text(slice_of(path)));
    return place ? &self->blobs.items[place - 1] : NULL;
}

enum {
    FOLDER_KNOWN = 1,
    FOLDER_UNKNOWN,
};

void blob_listing_mark(blob_listing *self, const char *folder, bool is_known)
{
    map_put(&self->folders, hash_text(slice_of(folder)), is_known ? FOLDER_KNOWN : FOLDER_UNKNOWN);
    if (!is_known)
        vec_push(&self->unknown, arena_strdup(&self->pool, slice_of(folder)));
}

bool blob_listing_knows(const blob_listing *self, slice path)
{
    uint64_t mark = 0;
    while (self->unknown.len && !mark && path.len)
        mark = map_get(&self->folders, hash_text(path = path_folder(path)));
    return mark != FOLDER_UNKNOWN;
}

void blob_listing_free(blob_listing *self)
{
    vec_free(&self->blobs);
    map_free(&self->places);
    map_free(&self->folders);
    vec_free(&self->unknown);
    arena_free(&self->pool);
}
