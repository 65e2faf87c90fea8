/* root.c: finding roots, and confining paths to them. */
#include "config/root.h"

#include "system/file.h"
#include "system/paths.h"
#include "vcs/worktree.h"

enum {
    MAX_SYMLINKS = 40
};

static bool lies_in(const char *path, const char *folder)
{
    return path_is_within(slice_of(path), slice_of(folder));
}

static cg_status resolve(path_buffer out, const char *path, cg_error *err)
{
    if (path_resolve(out, path))
        return CG_OK;
    const char *problem = file_stat(path).problem;
    return cg_fail(err, CG_ENOTFOUND, "%s: %s", path, problem ? problem : "it cannot be resolved");
}

/* The resolved folder that `path` is, or that holds it. */
static cg_status resolve_folder(const char **out, arena *pool, const char *path, cg_error *err)
{
    path_buffer resolved;
    cg_status status = resolve(resolved, path, err);
    if (status != CG_OK)
        return status;
    slice folder = file_stat(resolved).kind == PATH_FOLDER ? slice_of(resolved)
                                                           : path_folder(slice_of(resolved));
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
    path_buffer root, home;
    cg_status status = resolve(root, folder, err);
    if (status != CG_OK)
        return status;

    char *spelled = path_expand_home("~");
    bool holds_home = path_resolve(home, spelled) && lies_in(home, root);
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
        const char *counterpart = arena_format(pool, "%s%s", around.top, root + strlen(own.top));
        if (lies_in(folder, counterpart) || strcmp(folder, around.top) == 0)
            return counterpart;
    }
    for (uint32_t i = 0; i < settings->index.allowed_project_roots.len; i++) {
        path_buffer allowed;
        if (path_resolve(allowed, settings->index.allowed_project_roots.items[i]) &&
            lies_in(folder, allowed))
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
    cg_status status =
        resolve_folder(&folder, &pool, path_seen_from(&pool, slice_of(root), project_path), err);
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

/* As path_resolve(), but the last parts need not exist. NULL for a loop of symlinks. */
static const char *resolve_partly(arena *pool, const char *path, unsigned *links)
{
    path_buffer buffer;
    if (path_resolve(buffer, *path ? path : "/"))
        return arena_strdup(pool, slice_of(buffer));
    const char *folder =
        *path ? resolve_partly(pool, arena_strdup(pool, path_folder(slice_of(path))), links) : NULL;
    const char *whole =
        folder ? path_join(pool, slice_of(folder), path_name(slice_of(path))) : NULL;

    /* A dangling symlink leads to where a write through it would go. */
    if (!whole || !path_read_link(buffer, whole))
        return whole;
    const char *target =
        path_seen_from(pool, slice_of(folder), arena_strdup(pool, slice_of(buffer)));
    return ++*links > MAX_SYMLINKS ? NULL : resolve_partly(pool, target, links);
}

bool root_is_among(const char *path, const string_vec *folders)
{
    path_buffer real;
    vec_each(folder, folders)
        if (path_resolve(real, *folder) && lies_in(path, real))
            return true;
    return false;
}

bool roots_are_apart(const char *root, const char *other)
{
    arena pool = {0};
    worktree a, b;
    bool are_twins = worktree_around(&a, &pool, root) && worktree_around(&b, &pool, other) &&
                     strcmp(a.top, b.top) != 0 && strcmp(a.common_dir, b.common_dir) == 0;
    arena_free(&pool);
    return !are_twins && !lies_in(root, other) && !lies_in(other, root);
}

bool root_is_neighbour(const char *root, const index_config *settings, const char *other)
{
    return root_is_among(other, &settings->repositories) && roots_are_apart(root, other);
}

cg_status root_confine_file(char **out, const char *root, const char *path, cg_error *err)
{
    return root_confine_source(out, root, &(index_config){0}, path, err);
}

cg_status root_confine_source(char **out, const char *root, const index_config *settings,
                              const char *path, cg_error *err)
{
    *out = NULL;
    if (strlen(path) >= PATH_MAX_BYTES)
        return cg_fail(err, CG_EINVAL, "a path may have at most %d bytes", PATH_MAX_BYTES - 1);

    arena pool = {0};
    unsigned links = 0;
    const char *resolved =
        resolve_partly(&pool, path_seen_from(&pool, slice_of(root), path), &links);
    if (resolved && (lies_in(resolved, root) || root_is_among(resolved, &settings->repositories) ||
                     root_is_among(resolved, &settings->allowed_project_roots)))
        *out = cg_strdup(path_between(&pool, slice_of(root), slice_of(resolved)));
    arena_free(&pool);
    return *out ? CG_OK : cg_fail(err, CG_EREFUSED, "%s is outside the project %s", path, root);
}

static bool is_link_within(arena *pool, const char *path, const char *folder)
{
    path_buffer parent;
    slice before_name = {path, path_name(slice_of(path)).ptr - path};
    return file_lstat(path).kind == PATH_LINK &&
           path_resolve(parent, arena_format(pool, "%.*s.", SLICE_ARGS(before_name))) &&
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
        path_buffer target;
        const char *folder = arena_strdup(&pool, rest);
        if (is_link_within(&pool, folder, top) && path_resolve(target, folder) &&
            !lies_in(target, top))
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
