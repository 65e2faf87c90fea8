/* mounts.c: the files of the other repositories in a project, listed with the root's own. */
#include "base/path.h"
#include "vcs/history_internal.h"

static int compare_prefixes(const void *a, const void *b)
{
    return strcmp(((const mounted_history *)a)->prefix, ((const mounted_history *)b)->prefix);
}

/* A listing may outlive a mount, so a history that was once made stays. */
static history *history_at(history *self, const history_mount *wanted)
{
    vec_each(each, &self->children)
        if (strcmp((*each)->root, wanted->root) == 0 &&
            strcmp((*each)->prefix, wanted->prefix) == 0)
            return *each;
    history *made = history_new(wanted->root);
    made->prefix = cg_strdup(wanted->prefix);
    vec_push(&self->children, made);
    return made;
}

void history_set_mounts(history *self, const history_mount *mounts, uint32_t count)
{
    uv_mutex_lock(&self->lock);
    self->mounts.len = 0;
    for (uint32_t i = 0; i < count; i++) {
        history *own = history_at(self, &mounts[i]);
        vec_push(&self->mounts, (mounted_history){own, own->prefix, mounts[i].is_submodule,
                                                  mounts[i].has_history});
    }
    vec_sort(&self->mounts, compare_prefixes);
    uv_mutex_unlock(&self->lock);
}

void history_mounts(history *self, mounted_history_vec *out)
{
    uv_mutex_lock(&self->lock);
    vec_append(out, self->mounts.items, self->mounts.len);
    uv_mutex_unlock(&self->lock);
}

uint64_t history_mounts_digest(history *self)
{
    uint64_t digest = 0;
    each_listed(each, mounted_history_vec, history_mounts, self) {
        commit_id head = {0};
        if (each->has_history)
            history_head(each->history, &head, NULL);
        digest =
            hash_mix(hash_mix(digest, hash_text(slice_of(each->prefix))), object_id_hash(&head));
    }
    return digest;
}

bool history_has_mounts(history *self)
{
    bool has_any = false;
    each_listed(each, mounted_history_vec, history_mounts, self)
        has_any |= each->has_history;
    return has_any;
}

/* What lies outside a mount's sparse checkout is on neither side of a change. */
static void adopt(blob_listing *out, const mounted_history *from, const blob_listing *files)
{
    vec_each(each, &files->blobs) {
        stored_blob file = *each;
        file.path = arena_format(&out->pool, "%s/%s", from->prefix, each->path);
        file.owner = from->history;
        if (!file.is_sparse && !blob_listing_find(out, file.path))
            blob_listing_add(out, file);
    }
}

static bool list_mount(const mounted_history *mount, bool as_tracked, const blob_listing *outer,
                       blob_listing *out)
{
    if (as_tracked)
        return history_list_tracked(mount->history, out, NULL) == CG_OK;
    const stored_blob *link = blob_listing_find(outer, mount->prefix);
    commit_id commit = {0};
    if (link && link->mode == GIT_FILEMODE_COMMIT)
        commit = link->blob;
    else if (mount->is_submodule)
        return blob_listing_knows(outer, slice_of(mount->prefix));
    else if (history_head(mount->history, &commit, NULL) != CG_OK)
        return false;
    return history_list(mount->history, &commit, out, NULL) == CG_OK;
}

void history_list_mounts(history *self, bool as_tracked, blob_listing *out)
{
    each_listed(each, mounted_history_vec, history_mounts, self) {
        blob_listing files = {0};
        bool is_known = each->has_history && list_mount(each, as_tracked, out, &files);
        blob_listing_mark(out, each->prefix, is_known);
        if (is_known)
            adopt(out, each, &files);
        blob_listing_free(&files);
    }
}
