/* root.c: finding roots, and confining paths to them. */
#include "config/root.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "system/file.h"
#include "vcs/worktree.h"

enum {
    MAX_SYMLINKS = 40
};

static bool lies_in(const char *path, const char *folder)
{
    return path_is_within(slice_of(path), slice_of(folder));
}

static const char *seen_from(arena *pool, const char *folder, const char *path)
{
    return path[0] == '/' ? path : arena_format(pool, "%s/%s", folder, path);
}

/* The resolved folder that `path` is, or that holds it. */
static cg_status resolve_folder(const char **out, arena *pool, const char *path, cg_error *err)
{
    char resolved[PATH_MAX];
    struct stat info;
    if (!realpath(path, resolved) || stat(resolved, &info) != 0)
        return cg_fail(err, CG_ENOTFOUND, "%s: %s", path, strerror(errno));
    slice folder = S_ISDIR(info.st_mode) ? slice_of(resolved) : path_folder(slice_of(resolved));
    *out = folder.len ? arena_strdup(pool, folder) : "/";
    return CG_OK;
}

cg_status root_find(char **out, const char *path, cg_error *err)
{
    arena pool = {0};
    const char *folder;
    worktree tree;
    cg_status status = resolve_folder(&folder, &pool, path, err);
    *out = status != CG_OK ? NULL
                           : cg_strdup(worktree_around(&tree, &pool, folder) ? tree.top : folder);
    arena_free(&pool);
    return status;
}

cg_status root_resolve(char **out, const char *folder, cg_error *err)
{
    *out = NULL;
    char root[PATH_MAX], home[PATH_MAX];
    if (!realpath(folder, root))
        return cg_fail(err, CG_ENOTFOUND, "%s: %s", folder, strerror(errno));

    char *spelled = config_home_folder();
    bool holds_home = realpath(spelled, home) && lies_in(home, root);
    free(spelled);
    if (holds_home || strcmp(root, "/") == 0 || strcmp(root, "/home") == 0)
        return cg_fail(err, CG_EREFUSED,
                       "%s is a home folder or holds one: open a project's folder instead, or name "
                       "it with --root",
                       root);
    *out = cg_strdup(root);
    return CG_OK;
}

/* The worktree around `folder` if that lies within `limit`, else `otherwise`. */
static const char *root_within(const worktree *around, const char *limit, const char *otherwise)
{
    return around->top && lies_in(around->top, limit) ? around->top : otherwise;
}

static const char *permitted_root(arena *pool, const char *root, const char *folder,
                                  const config *settings)
{
    worktree own, around;
    worktree_around(&around, pool, folder);
    if (lies_in(folder, root))
        return root_within(&around, root, root);

    /* A client of one folder of a worktree gets that same folder of the others. */
    if (around.top && worktree_around(&own, pool, root) &&
        strcmp(own.common_dir, around.common_dir) == 0 && strcmp(own.top, around.top) != 0) {
        const char *twin = arena_format(pool, "%s%s", around.top, root + strlen(own.top));
        if (lies_in(folder, twin) || strcmp(folder, around.top) == 0)
            return twin;
    }
    for (uint32_t i = 0; i < settings->allowed_project_roots.len; i++) {
        char allowed[PATH_MAX];
        if (realpath(settings->allowed_project_roots.items[i], allowed) && lies_in(folder, allowed))
            return root_within(&around, allowed, folder);
    }
    return NULL;
}

cg_status root_confine_project(char **out, const char *root, const char *project_path,
                               const config *settings, cg_error *err)
{
    *out = NULL;
    arena pool = {0};
    const char *folder;
    cg_status status = resolve_folder(&folder, &pool, seen_from(&pool, root, project_path), err);
    const char *permitted = status == CG_OK ? permitted_root(&pool, root, folder, settings) : NULL;
    if (permitted)
        *out = cg_strdup(permitted);
    else if (status == CG_OK)
        status = cg_fail(err, CG_EREFUSED,
                         "%s is outside %s and its worktrees: add it to allowedProjectRoots to "
                         "allow it",
                         project_path, root);
    arena_free(&pool);
    return status;
}

/* As realpath(), but the last parts need not exist. NULL for a loop of symlinks. */
static const char *resolve_partly(arena *pool, const char *path, unsigned *links)
{
    char buffer[PATH_MAX];
    if (realpath(*path ? path : "/", buffer))
        return arena_strdup(pool, slice_of(buffer));
    const char *folder =
        *path ? resolve_partly(pool, arena_strdup(pool, path_folder(slice_of(path))), links) : NULL;
    const char *whole =
        folder ? path_join(pool, slice_of(folder), path_name(slice_of(path))) : NULL;

    /* A dangling symlink leads to where a write through it would go. */
    ssize_t len = whole ? readlink(whole, buffer, sizeof buffer) : -1;
    if (len < 0)
        return whole;
    const char *target = seen_from(pool, folder, arena_strdup(pool, (slice){buffer, len}));
    return ++*links > MAX_SYMLINKS ? NULL : resolve_partly(pool, target, links);
}

cg_status root_confine_file(char **out, const char *root, const char *path, cg_error *err)
{
    *out = NULL;
    if (strlen(path) >= PATH_MAX)
        return cg_fail(err, CG_EINVAL, "a path may have at most %d bytes", PATH_MAX - 1);

    arena pool = {0};
    unsigned links = 0;
    const char *resolved = resolve_partly(&pool, seen_from(&pool, root, path), &links);
    if (resolved && lies_in(resolved, root)) {
        const char *rest = resolved + strlen(root);
        *out = cg_strdup(rest + (*rest == '/'));
    }
    arena_free(&pool);
    return *out ? CG_OK : cg_fail(err, CG_EREFUSED, "%s is outside the project %s", path, root);
}

static bool is_link_within(arena *pool, const char *path, const char *folder)
{
    struct stat info;
    char parent[PATH_MAX];
    slice before_name = {path, path_name(slice_of(path)).ptr - path};
    return lstat(path, &info) == 0 && S_ISLNK(info.st_mode) &&
           realpath(arena_format(pool, "%.*s.", SLICE_ARGS(before_name)), parent) &&
           lies_in(parent, folder);
}

cg_status root_check_output(const char *root, const char *path, cg_error *err)
{
    arena pool = {0};
    worktree tree;
    const char *top = worktree_around(&tree, &pool, root) ? tree.top : root;
    cg_status status = CG_OK;
    if (is_link_within(&pool, path, top))
        status = cg_fail(err, CG_EREFUSED, "it is a symbolic link");
    for (slice rest = slice_of(path); status == CG_OK && (rest = path_folder(rest)).len;) {
        char target[PATH_MAX];
        const char *folder = arena_strdup(&pool, rest);
        if (is_link_within(&pool, folder, top) && realpath(folder, target) && !lies_in(target, top))
            status =
                cg_fail(err, CG_EREFUSED, "%s is a symbolic link that leaves the project", folder);
    }
    arena_free(&pool);
    return status;
}

cg_status root_read_file(strbuf *out, const char *root, const char *path, size_t max_bytes,
                         cg_error *err)
{
    char *relative = NULL;
    cg_status status = root_confine_file(&relative, root, path, err);
    if (status != CG_OK)
        return status;
    char *absolute = cg_format("%s/%s", root, relative);
    status = file_read(out, absolute, max_bytes, err);
    free(absolute);
    free(relative);
    return status;
}
