#include "system/stamp.h"
#include "vcs/history_internal.h"
#include "vcs/repository.h"
#include "vcs/revision.h"
#include "vcs/status.h"

history *history_new(const char *root)
{
    history *self = cg_calloc(1, sizeof *self);
    self->root = cg_strdup(root);
    uv_mutex_init(&self->lock);
    return self;
}

void history_free(history *self)
{
    vec_each(each, &self->children)
        history_free(*each);
    vec_free(&self->children);
    vec_free(&self->mounts);
    free(self->prefix);
    git_repository_free(self->place.repository);
    uv_mutex_destroy(&self->lock);
    map_free(&self->unchanged);
    arena_free(&self->pool);
    free(self->root);
    free(self);
}

void history_set_staging_file(history *self, const char *path)
{
    self->staging_file = path;
}

/* A number that changes when the repository around `root` is made, removed or replaced. */
static uint64_t identity_around(const char *root)
{
    arena pool = {0};
    worktree tree;
    uint64_t identity = 0;
    if (worktree_around(&tree, &pool, root))
        identity =
            hash_mix(hash_mix(hash_text(slice_of(tree.git_dir)), file_stat(tree.git_dir).inode),
                     file_birth_ns(tree.git_dir));
    arena_free(&pool);
    return identity;
}

/* The old repository stays until another opens, as a thread may be about to lock it. */
static cg_status reopen(history *self, uint64_t identity, cg_error *err)
{
    arena pool = {0};
    checkout fresh;
    cg_status status = checkout_open(&fresh, &pool, self->root, err);
    if (status != CG_OK) {
        arena_free(&pool);
        return status;
    }
    git_repository_free(self->place.repository);
    arena_free(&self->pool);
    fresh.staging_file = self->staging_file;
    self->place = fresh;
    self->pool = pool;
    self->identity = identity;
    return CG_OK;
}

/* Takes the lock, whatever the outcome. */
static cg_status enter(history *self, cg_error *err)
{
    uint64_t identity = identity_around(self->root);
    uv_mutex_lock(&self->lock);
    return self->place.repository && identity == self->identity ? CG_OK
                                                                : reopen(self, identity, err);
}

/* As enter(), for a call that is made for each file or commit: any open repository will do. */
static cg_status enter_again(history *self, cg_error *err)
{
    uv_mutex_lock(&self->lock);
    return self->place.repository ? CG_OK : reopen(self, identity_around(self->root), err);
}

static cg_status leave(history *self, cg_status status)
{
    uv_mutex_unlock(&self->lock);
    return status;
}

const checkout *history_lock(history *self)
{
    uv_mutex_lock(&self->lock);
    return &self->place;
}

void history_unlock(history *self)
{
    uv_mutex_unlock(&self->lock);
}

/* Commits. */

const char *commit_id_text(const commit_id *id, arena *pool)
{
    return git_oid_tostr(arena_alloc(pool, GIT_OID_HEXSZ + 1), GIT_OID_HEXSZ + 1, id);
}

cg_status history_head(history *self, commit_id *out, cg_error *err)
{
    cg_status status = enter(self, err);
    return leave(self, status == CG_OK ? revision_head(&self->place, out, err) : status);
}

static bool only_mounts_have_history(history *self)
{
    return history_has_mounts(self) && !identity_around(self->root);
}

cg_status history_resolve(history *self, const char *revision, commit_id *out, cg_error *err)
{
    *out = (commit_id){0};
    if (strcmp(revision, "HEAD") == 0 && only_mounts_have_history(self))
        return CG_OK;
    cg_status status = enter(self, err);
    if (status == CG_OK)
        status = revision_resolve(&self->place, slice_of(revision), out, err);
    return leave(self, status);
}

cg_status history_range(history *self, const char *range, commit_id *from, commit_id *to,
                        cg_error *err)
{
    *from = *to = (commit_id){0};
    cg_status status = enter(self, err);
    if (status == CG_OK)
        status = revision_range(&self->place, range, from, to, err);
    return leave(self, status);
}

cg_status history_describe(history *self, const commit_id *id, commit_note *out, arena *pool,
                           cg_error *err)
{
    git_commit *commit = NULL, *parent = NULL;
    cg_status status = enter(self, err);
    if (status == CG_OK && git_commit_lookup(&commit, self->place.repository, id) != 0)
        status = repository_fail(err, "cannot read the commit");
    if (status == CG_OK && git_commit_parentcount(commit) &&
        git_commit_parent(&parent, commit, 0) != 0)
        status = repository_fail(err, "cannot read the commit's parent (is the clone shallow?)");
    if (status == CG_OK) {
        out->parent = parent ? *git_commit_id(parent) : (commit_id){0};
        out->is_merge = git_commit_parentcount(commit) > 1;
        out->subject = arena_strdup(pool, slice_of(git_commit_summary(commit)));
    }
    git_commit_free(parent);
    git_commit_free(commit);
    return leave(self, status);
}

static cg_status step_back(history *self, commit_id *commit, tree_diff *out, cg_error *err)
{
    commit_id child = *commit;
    git_tree *before = NULL, *after = NULL;
    cg_status status = revision_first_parent(&self->place, &child, commit, err);
    if (status != CG_OK || checkout_root_tree(&self->place, commit, &before) != 0)
        *commit = (commit_id){0};
    else if (checkout_root_tree(&self->place, &child, &after) != 0 ||
             tree_diff_of(out, before, after) != 0)
        status = repository_fail(err, "cannot read the commit's files");
    git_tree_free(before);
    git_tree_free(after);
    return status;
}

cg_status history_step_back(history *self, commit_id *commit, tree_diff *out, cg_error *err)
{
    cg_status status = enter_again(self, err);
    return leave(self, status == CG_OK ? step_back(self, commit, out, err) : status);
}

/* Files. */

static cg_status list(history *self, const commit_id *commit, bool as_tracked, blob_listing *out,
                      cg_error *err)
{
    cg_status status = CG_OK;
    if (only_mounts_have_history(self)) {
        blob_listing_mark(out, "", false);
    } else {
        if ((status = enter(self, err)) == CG_OK)
            status = as_tracked ? checkout_list_tracked(&self->place, out, err)
                                : checkout_list(&self->place, commit, out, err);
        leave(self, status);
    }
    if (status == CG_OK)
        history_list_mounts(self, as_tracked, out);
    return status;
}

cg_status history_list(history *self, const commit_id *commit, blob_listing *out, cg_error *err)
{
    return list(self, commit, false, out, err);
}

cg_status history_list_tracked(history *self, blob_listing *out, cg_error *err)
{
    return list(self, NULL, true, out, err);
}

/* All that decides whether a file holds its staged blob. */
static uint64_t key_of(const stored_blob *file, uint64_t stamp)
{
    uint64_t blob = object_id_hash(&file->staged_blob);
    uint64_t rules = hash_text((slice){(const char *)&file->how, sizeof file->how});
    return hash_mix(hash_mix(hash_mix(stamp, blob), rules), file->staged_mode);
}

/* After a copy or a `touch`, no file matches git's index until git itself refreshes it. So the
 * files that reading has shown to be unchanged are remembered here. */
static void hash_own(history *self, stored_blob *file, const file_info *info)
{
    uint64_t stamp = stamp_of(info), key = key_of(file, stamp);
    if (enter_again(self, NULL) != CG_OK) {
        file->blob = (git_oid){0};
    } else if (map_get(&self->unchanged, key)) {
        file->blob = file->staged_blob;
        file->mode = file->staged_mode;
    } else {
        status_hash(&self->place, file, info, NULL);
        if (info->kind == PATH_FILE && stamp != STAMP_NONE && stored_blob_is_staged(file) &&
            !staged_blob_is_on_disk(file, info))
            map_add(&self->unchanged, key);
    }
    leave(self, CG_OK);
}

void history_hash(history *self, stored_blob *file, const file_info *info)
{
    const char *path = file->path;
    file->path += file->owner ? strlen(file->owner->prefix) + 1 : 0;
    hash_own(file->owner ? file->owner : self, file, info);
    file->path = path;
}

cg_status history_read(history *self, const stored_blob *file, bool as_checked_out, strbuf *out,
                       cg_error *err)
{
    self = file->owner ? file->owner : self;
    strbuf_truncate(out, 0);
    cg_status status = enter_again(self, err);
    if (status == CG_OK)
        status = checkout_read(&self->place, file, as_checked_out, out, err);
    return leave(self, status);
}
