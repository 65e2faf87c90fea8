/* listing.c: libgit2's status is not used, for the reasons in vcs/status.h and vcs/ignore.h. */
#include "workspace/listing.h"

#include "workspace/baseline.h"
#include "workspace/internal.h"

enum {
    MAX_MOVED_BYTES = 16 << 20 /* A larger new file is not hashed to see where it came from. */
};

typedef struct {
    blob_listing *out;
    workspace *owner;
    file_prober disk;
    blob_listing tracked;
    bool any_is_gone;
} lister;

/* The file with what the index says of it now, since the base may be an old listing. */
static stored_blob as_tracked(const lister *self, stored_blob file)
{
    const stored_blob *tracked = blob_listing_find(&self->tracked, file.path);
    stored_blob now =
        tracked ? *tracked : (stored_blob){.mode = file.mode, .how = file.how, .owner = file.owner};
    now.path = file.path;
    return now;
}

static void add_known(lister *self, stored_blob known)
{
    stored_blob file = as_tracked(self, known);
    file_info info;
    if (!file.is_sparse) {
        if (!file_probe(&self->disk, file.path, &info) ||
            (info.kind == PATH_FOLDER && file.mode != GIT_FILEMODE_COMMIT)) {
            self->any_is_gone = true;
            return;
        }
        history_hash(workspace_history(self->owner), &file, &info);
    }
    blob_listing_add(self->out, file);
}

static void add_new(lister *self, const char *path, uint32_t mode)
{
    if (blob_listing_find(self->out, path))
        return;
    stored_blob file = as_tracked(
        self, (stored_blob){.path = arena_strdup(&self->out->pool, slice_of(path)), .mode = mode});
    file_info info;
    if (!file.is_sparse) {
        if (!file_probe(&self->disk, path, &info))
            return;
        file.blob = (git_oid){0};
        if (self->any_is_gone && info.size <= MAX_MOVED_BYTES)
            history_hash(workspace_history(self->owner), &file, &info);
    }
    blob_listing_add(self->out, file);
}

void worktree_list(blob_listing *out, workspace *owner, const blob_listing *base,
                   const change_set *scope)
{
    lister self = {out, owner, .disk.root = owner->root_folder};
    history_list_tracked(workspace_history(owner), &self.tracked, NULL);
    vec_each(file, &base->blobs)
        if (change_set_covers(scope, slice_of(file->path)))
            add_known(&self, *file);

    index_config settings;
    workspace_copy_settings(owner, &settings);
    string_vec_free(&settings.include);
    string_vec_free(&settings.exclude);
    scan_result found;
    scan_once(&found, owner->root, &settings, scope, scan_wants_any);
    vec_each(file, &found.files)
        add_new(&self, file->path, GIT_FILEMODE_BLOB);
    vec_each(folder, &found.unread)
        if (folder->kind == UNREAD_SUBMODULE)
            add_new(&self, folder->path, GIT_FILEMODE_COMMIT);
    vec_each(file, &self.tracked.blobs)
        if (file->is_sparse && change_set_covers(scope, slice_of(file->path)))
            add_new(&self, file->path, file->mode);
    blob_listing_free(&self.tracked);
    file_prober_free(&self.disk);
    scan_result_free(&found);
    index_config_free(&settings);
}
