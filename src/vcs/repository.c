/* repository.c: the checks that git makes before it reads a repository. libgit2's own refuse
 * partial clones, sparse checkouts and `safe.directory=*`. */
#include "vcs/repository.h"

#include <uv.h>

#include "system/file.h"
#include "system/paths.h"
#include "system/user.h"
#include "vcs/gitconfig.h"

/* These extensions leave objects and references as libgit2 knows them, or do so with the value
 * given. */
static const struct {
    const char *name, *value;
} readable_extensions[] = {
    {"noop", NULL},
    {"noop-v1", NULL},
    {"objectformat", "sha1"},
    {"partialclone", NULL},
    {"preciousobjects", NULL},
    {"refstorage", "files"},
    {"relativeworktrees", NULL},
    {"worktreeconfig", NULL},
};

static void start_library(void)
{
    git_libgit2_init();

    /* Releases after 1.5 make these checks for a bare repository too. */
    const char *names[COUNT_OF(readable_extensions)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = readable_extensions[i].name;
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, names, COUNT_OF(names));
}

/* Starting libgit2 loads every TLS certificate of the system, which takes longer than a warm index.
 */
static void need_library(void)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, start_library);
}

cg_status repository_fail(cg_error *err, const char *what)
{
    const git_error *last = git_error_last();
    return cg_fail(err, CG_EIO, "%s: %s", what, last ? last->message : "no reason given");
}

/* Root may also read what belongs to the user who ran sudo. */
static bool is_ours(const char *path)
{
    file_info info = file_lstat(path);
    const char *sudoer = user_id() == 0 ? getenv("SUDO_UID") : NULL;
    return !info.problem &&
           (info.owner == user_id() || (sudoer && info.owner == strtoul(sudoer, NULL, 10)));
}

/* `pattern` is a folder, or one followed by a slash and a star for all that are under it. */
static bool names_folder(arena *pool, const char *pattern, const char *folder)
{
    slice path = slice_of(gitconfig_expand_path(pool, pattern));
    bool takes_all = slice_ends_with(path, "/*");
    path.len -= takes_all;
    path_buffer real;
    return path_is_absolute(path.ptr) && path_resolve(real, arena_strdup(pool, path)) &&
           (takes_all ? slice_starts_with(slice_of(folder),
                                          arena_format(pool, "%s/", real[1] ? real : ""))
                      : strcmp(folder, real) == 0);
}

static cg_status check_owner(const worktree *tree, gitconfig *settings, cg_error *err)
{
    if (is_ours(tree->top) && is_ours(tree->git_dir) &&
        is_ours(arena_format(&settings->pool, "%s/.git", tree->top)))
        return CG_OK;

    /* An empty value takes back those before it. */
    bool is_safe = false;
    vec_each(entry, &settings->entries)
        if (!entry->is_local && strcmp(entry->name, "safe.directory") == 0)
            is_safe = entry->value && *entry->value &&
                      (is_safe || strcmp(entry->value, "*") == 0 ||
                       names_folder(&settings->pool, entry->value, tree->top));
    return is_safe ? CG_OK
                   : cg_fail(err, CG_EIO,
                             "git features are off, as %s belongs to another user: to trust it, "
                             "add it to safe.directory in git's global configuration",
                             tree->top);
}

/* Format 0 gives no meaning to an extension that is not known. */
static bool is_readable(const char *extension, const char *value, long format)
{
    for (size_t i = 0; i < COUNT_OF(readable_extensions); i++)
        if (strcmp(extension, readable_extensions[i].name) == 0)
            return !readable_extensions[i].value ||
                   slice_is_any_case(slice_of(value), readable_extensions[i].value);
    return format == 0;
}

static cg_status check_format(const gitconfig *settings, cg_error *err)
{
    const char *version = gitconfig_get(settings, "core.repositoryformatversion");
    long format = version ? strtol(version, NULL, 10) : 0;
    if (format > 1)
        return cg_fail(err, CG_EIO, "git features are off, as libgit2 cannot read format %ld",
                       format);
    vec_each(entry, &settings->entries) {
        const char *value = entry->value ? entry->value : "true";
        if (entry->is_local && slice_starts_with(slice_of(entry->name), "extensions.") &&
            !is_readable(strchr(entry->name, '.') + 1, value, format))
            return cg_fail(err, CG_EIO,
                           "git features are off, as libgit2 cannot read a repository with %s=%s",
                           entry->name, value);
    }
    return CG_OK;
}

static cg_status open_worktree(git_repository **out, const worktree *tree, cg_error *err)
{
    gitconfig settings;
    gitconfig_load(&settings, tree, NULL);
    cg_status status = check_owner(tree, &settings, err);
    if (status == CG_OK)
        status = check_format(&settings, err);
    gitconfig_free(&settings);
    if (status != CG_OK)
        return status;

    need_library();
    if (git_repository_open_bare(out, tree->git_dir) == 0)
        return CG_OK;
    *out = NULL;
    return repository_fail(err, "git features are off, as libgit2 cannot read this repository");
}

cg_status repository_open(git_repository **out, const char *root, cg_error *err)
{
    *out = NULL;
    arena pool = {0};
    worktree tree;
    cg_status status = worktree_around(&tree, &pool, root)
                           ? open_worktree(out, &tree, err)
                           : cg_fail(err, CG_ENOTFOUND, "%s is not in a git repository", root);
    arena_free(&pool);
    return status;
}

const char *repository_setting(const worktree *tree, arena *pool, const char *name)
{
    gitconfig settings;
    gitconfig_load(&settings, tree, NULL);
    const char *value = gitconfig_get(&settings, name);
    value = value ? arena_strdup(pool, slice_of(value)) : NULL;
    gitconfig_free(&settings);
    return value;
}
