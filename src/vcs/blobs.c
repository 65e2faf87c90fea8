#include "vcs/blobs.h"

bool stored_blob_is_staged(const stored_blob *self)
{
    return git_oid_equal(&self->blob, &self->staged_blob) && self->mode == self->staged_mode;
}

static bool is_same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* A filtered file cannot be hashed to settle a doubt, so its size and time must do, as they do for
 * git under `core.checkStat=minimal`. A copy of the worktree keeps those. */
bool staged_blob_is_on_disk(const stored_blob *self, const struct stat *info)
{
    const file_status *seen = &self->status;
    if (!self->staged_mode || seen->size != info->st_size ||
        !is_same_time(seen->modified, info->st_mtim))
        return false;
    return self->how.is_filtered ||
           (seen->inode == (uint32_t)info->st_ino && is_same_time(seen->changed, info->st_ctim));
}

bool stored_blob_is_on_disk(const stored_blob *self, const struct stat *info)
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

void blob_listing_free(blob_listing *self)
{
    vec_free(&self->blobs);
    map_free(&self->places);
    arena_free(&self->pool);
}
