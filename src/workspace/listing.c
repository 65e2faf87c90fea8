/* listing.c: see listing.h. libgit2's status is not used, for the reasons in vcs/tracked.h and
 * vcs/ignore.h. */
#include "workspace/listing.h"

#include <fcntl.h>
#include <git2/types.h>

#include "workspace/baseline.h"
#include "workspace/state.h"

enum {
    MAX_MOVED_BYTES = 16 << 20 /* A larger new file is not hashed to see where it came from. */
};

typedef struct {
    blob_listing *out;
    workspace *owner;
    bool any_is_gone;
} lister;

static bool look_at(const lister *self, const char *path, struct stat *info)
{
    return fstatat(self->owner->root_fd, path, info, AT_SYMLINK_NOFOLLOW) == 0;
}

static void add_known(lister *self, stored_blob file)
{
    struct stat info;
    if (!file.is_sparse) {
        if (!look_at(self, file.path, &info) ||
            (S_ISDIR(info.st_mode) && file.mode != GIT_FILEMODE_COMMIT)) {
            self->any_is_gone = true;
            return;
        }
        if (S_ISDIR(info.st_mode) || !stored_blob_is_on_disk(&file, &info))
            history_hash(workspace_history(self->owner), &file, &info);
    }
    blob_listing_add(self->out, file);
}

static void add_new(lister *self, const char *path, uint32_t mode)
{
    struct stat info;
    if (blob_listing_find(self->out, path) || !look_at(self, path, &info))
        return;
    stored_blob file = {.path = arena_strdup(&self->out->pool, slice_of(path)), .mode = mode};
    if (self->any_is_gone && info.st_size <= MAX_MOVED_BYTES)
        history_hash(workspace_history(self->owner), &file, &info);
    blob_listing_add(self->out, file);
}

static bool wants_any(slice path)
{
    (void)path;
    return true;
}

void worktree_list(blob_listing *out, workspace *owner, const blob_listing *base,
                   const change_set *scope)
{
    lister self = {out, owner, false};
    vec_each(file, &base->blobs)
        if (change_set_covers(scope, slice_of(file->path)))
            add_known(&self, *file);

    config settings;
    workspace_copy_settings(owner, &settings);
    string_vec_free(&settings.include);
    string_vec_free(&settings.exclude);
    scan_result found;
    scan_once(&found, owner->root, &settings, scope, wants_any);
    vec_each(file, &found.files)
        add_new(&self, file->path, GIT_FILEMODE_BLOB);
    vec_each(folder, &found.unread)
        if (folder->kind == UNREAD_SUBMODULE)
            add_new(&self, folder->path, GIT_FILEMODE_COMMIT);
    scan_result_free(&found);
    config_free(&settings);
}
