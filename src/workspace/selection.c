/* selection.c: see selection.h. */
#include "workspace/selection.h"

#include "base/file.h"
#include "base/hash.h"
#include "vcs/repository.h"
#include "workspace/filter.h"
#include "workspace/stamp.h"

enum {
    MAX_RULES_BYTES = 100 << 20 /* As in git. */
};

const ignore_rules *selection_read_rules(arena *pool, const char *path, size_t base,
                                         const ignore_rules *outer, uint64_t *digest)
{
    strbuf text = {0};
    if (file_read(&text, path, MAX_RULES_BYTES, NULL) == CG_OK)
        outer = ignore_parse(pool, strbuf_slice(&text), base, outer);
    if (digest)
        *digest = hash_mix(*digest, hash_text(strbuf_slice(&text)));
    strbuf_free(&text);
    return outer;
}

static void depend_on(selection *self, const char *path)
{
    vec_push(&self->inputs, (selection_input){path, stamp_of_path(path)});
}

static void add_ignore_file(selection *self, const char *path, size_t folder_len)
{
    depend_on(self, path);
    self->ignored =
        selection_read_rules(&self->pool, path, folder_len + 1, self->ignored, &self->digest);
}

/* The folders from the top of the worktree down to the root's parent. */
static void add_ancestors(selection *self, const char *root)
{
    for (size_t len = strlen(self->git.top); root[len];) {
        add_ignore_file(self, arena_format(&self->pool, "%.*s/.gitignore", (int)len, root), len);
        len = strchrnul(root + len + 1, '/') - root;
        slice folder = slice_of(arena_strdup(&self->pool, (slice){root, len}));
        self->root_ignored |= ignore_matches(self->ignored, folder, true);
    }
}

static void load_git_rules(selection *self, const char *root)
{
    const worktree *git = &self->git;
    setting_files settings = repository_setting_files(git, &self->pool);
    for (size_t i = 0; i < COUNT_OF(settings.paths); i++)
        depend_on(self, settings.paths[i]);
    depend_on(self, arena_format(&self->pool, "%s/index", git->git_dir));

    cg_error err;
    if (tracked_load(&self->tracked, git, &err) != CG_OK)
        self->problem = arena_format(&self->pool, "%s; tracked files that are ignored are left out",
                                     err.message);
    self->digest = hash_mix(self->tracked.digest, hash_text(slice_of(git->git_dir)));

    add_ignore_file(self, repository_excludes_file(git, &self->pool), strlen(git->top));
    add_ignore_file(self, arena_format(&self->pool, "%s/info/exclude", git->common_dir),
                    strlen(git->top));
    add_ancestors(self, root);
}

void selection_load(selection *out, const char *root, const config *settings)
{
    *out = (selection){0};
    out->include = filter_patterns(&out->pool, &settings->include, strlen(root) + 1);
    out->exclude = filter_patterns(&out->pool, &settings->exclude, strlen(root) + 1);
    if (worktree_around(&out->git, &out->pool, root))
        load_git_rules(out, root);

    /* A folder that its repository disowns was still opened on purpose: it is one without git. */
    if (out->root_ignored && selection_tracks(out, slice_of(root)) != TRACKED_FOLDER) {
        out->git = (worktree){0};
        out->ignored = NULL;
        out->root_ignored = false;
    }
}

bool selection_is_outdated(const selection *self)
{
    for (uint32_t i = 0; i < self->inputs.len; i++)
        if (!stamp_holds(self->inputs.items[i].stamp, stamp_of_path(self->inputs.items[i].path)))
            return true;
    return false;
}

tracked_kind selection_tracks(const selection *self, slice absolute)
{
    if (!self->git.top)
        return TRACKED_NOT;
    return tracked_find(&self->tracked,
                        slice_cut(absolute, strlen(self->git.top) + 1, absolute.len));
}

void selection_free(selection *self)
{
    tracked_free(&self->tracked);
    vec_free(&self->inputs);
    arena_free(&self->pool);
    *self = (selection){0};
}
