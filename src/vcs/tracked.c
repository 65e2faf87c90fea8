#include "vcs/tracked.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/path.h"

static uint64_t key_of(const tracked_set *self, slice path)
{
    path_buffer folded;
    if (!self->any_case || path.len > sizeof folded)
        return hash_text(path);
    for (size_t i = 0; i < path.len; i++)
        folded[i] = (char)tolower((unsigned char)path.ptr[i]);
    return hash_text((slice){folded, path.len});
}

static void add_entry(void *context, const index_entry *entry)
{
    tracked_set *self = context;
    tracked_kind kind = entry->mode == GIT_FILEMODE_COMMIT ? TRACKED_SUBMODULE
                        : entry->mode == GIT_FILEMODE_TREE ? TRACKED_FOLDER
                                                           : TRACKED_FILE;
    uint64_t key = key_of(self, entry->path);
    map_put(&self->kinds, key, kind);
    self->count++;
    self->digest += hash_mix(key, kind);
    if (entry->mode == GIT_FILEMODE_LINK)
        vec_push(&self->links, arena_strdup(&self->pool, entry->path));
    if (entry->skips_worktree) {
        vec_push(&self->sparse,
                 (sparse_entry){arena_strdup(&self->pool, entry->path), entry->id, entry->mode});
        self->digest += hash_mix(key, object_id_hash(&entry->id));
    }
    for (slice path = entry->path; (path = path_folder(path)).len;) {
        uint64_t *slot = map_slot(&self->kinds, key_of(self, path));
        if (*slot == TRACKED_FOLDER)
            break;
        *slot = TRACKED_FOLDER;
    }
}

cg_status tracked_load(tracked_set *out, const worktree *tree, const gitconfig *settings,
                       cg_error *err)
{
    bool any_case = gitconfig_is_true(settings, "core.ignorecase", false);
    *out = (tracked_set){.any_case = any_case, .digest = any_case};
    cg_status status = index_read(arena_format(&out->pool, "%s/index", tree->git_dir), tree,
                                  settings, (index_visitor){add_entry, out}, err);
    if (status != CG_OK)
        tracked_free(out);
    return status;
}

tracked_kind tracked_find(const tracked_set *self, slice path)
{
    return map_get(&self->kinds, key_of(self, path));
}

void tracked_free(tracked_set *self)
{
    map_free(&self->kinds);
    vec_free(&self->sparse);
    vec_free(&self->links);
    arena_free(&self->pool);
    *self = (tracked_set){0};
}
