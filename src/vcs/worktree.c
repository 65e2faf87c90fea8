/* worktree.c: following `.git` files and `commondir` as git does. */
#include "vcs/worktree.h"

#include "system/file.h"
#include "system/paths.h"

static const char *resolve(arena *pool, const char *folder, slice path)
{
    path_buffer resolved;
    if (!path_resolve(resolved, path_seen_from(pool, slice_of(folder), arena_strdup(pool, path))))
        return NULL;
    return arena_strdup(pool, slice_of(resolved));
}

/* The folder that the file `name` in `folder` points to, after `prefix`; else NULL. */
static const char *follow(arena *pool, const char *folder, const char *name, const char *prefix)
{
    strbuf text = {0};
    const char *target = NULL;
    if (file_read(&text, arena_format(pool, "%s/%s", folder, name), PATH_MAX_BYTES, NULL) ==
            CG_OK &&
        slice_starts_with(strbuf_slice(&text), prefix))
        target = resolve(pool, folder,
                         slice_trim(slice_cut(strbuf_slice(&text), strlen(prefix), text.len)));
    strbuf_free(&text);
    return target;
}

static bool holds(arena *pool, const char *folder, const char *name)
{
    return file_exists(arena_format(pool, "%s/%s", folder, name));
}

bool worktree_at(worktree *out, arena *pool, const char *folder)
{
    *out = (worktree){0};
    if (!holds(pool, folder, ".git"))
        return false;
    const char *git_dir = follow(pool, folder, ".git", "gitdir:");
    if (!git_dir)
        git_dir = resolve(pool, folder, SLICE(".git"));
    if (!git_dir || !holds(pool, git_dir, "HEAD"))
        return false;

    const char *common_dir = follow(pool, git_dir, "commondir", "");
    if (!common_dir)
        common_dir = git_dir;
    if (!holds(pool, common_dir, "objects"))
        return false;
    *out = (worktree){arena_strdup(pool, slice_of(folder)), git_dir, common_dir};
    return true;
}

bool worktree_around(worktree *out, arena *pool, const char *folder)
{
    *out = (worktree){0};
    for (slice at = slice_of(folder); at.len; at = path_folder(at))
        if (worktree_at(out, pool, arena_strdup(pool, at)))
            return true;
    return false;
}

const char *worktree_prefix(const worktree *self, arena *pool, const char *folder)
{
    const char *below = folder + strlen(self->top);
    return *below ? arena_format(pool, "%s/", below + (*below == '/')) : "";
}
