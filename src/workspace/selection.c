#include "workspace/selection.h"

#include "base/hash.h"
#include "system/file.h"
#include "system/stamp.h"
#include "workspace/filter.h"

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

/* Adds the ignore files of the folders from the top of the worktree down to the root's parent. */
static void add_ancestors(selection *self, const char *root)
{
    for (size_t len = strlen(self->git.top); root[len];) {
        const char *path = arena_format(&self->pool, "%.*s/.gitignore", (int)len, root);
        if (file_lstat(path).kind != PATH_LINK) /* Git follows no link to one. */
            add_ignore_file(self, path, len);
        len += 1 + strcspn(root + len + 1, "/");
        slice folder = slice_of(arena_strdup(&self->pool, (slice){root, len}));
        self->root_ignored |= ignore_matches(self->ignored, folder, true);
    }
}

static void note_input(void *context, const char *path)
{
    selection *self = context;
    depend_on(self, arena_strdup(&self->pool, slice_of(path)));
}

/* A new pack may bring a partial clone the content that it lacked. */
static void depend_on_packs(selection *self)
{
    depend_on(self, arena_format(&self->pool, "%s/objects/pack", self->git.common_dir));
    self->digest = hash_mix(self->digest, vec_last(&self->inputs).stamp);
}

static void load_git_rules(selection *self, const char *root)
{
    const worktree *git = &self->git;
    gitconfig settings;
    gitconfig_load(&settings, git, &(gitconfig_observer){note_input, self});
    depend_on(self, arena_format(&self->pool, "%s/index", git->git_dir));
    depend_on(self, arena_format(&self->pool, "%s/info/attributes", git->common_dir));
    self->settings_digest = hash_mix(gitconfig_digest(&settings), vec_last(&self->inputs).stamp);

    cg_error err;
    if (tracked_load(&self->tracked, git, &settings, &err) != CG_OK)
        self->problem = arena_format(&self->pool, "%s; tracked files that are ignored are left out",
                                     err.message);
    self->digest = hash_mix(self->tracked.digest, hash_text(slice_of(git->git_dir)));
    if (self->tracked.sparse.len)
        depend_on_packs(self);

    self->ignored = self->tracked.any_case ? ignore_in_any_case() : NULL;
    add_ignore_file(self,
                    gitconfig_user_file(&settings, git, &self->pool, "core.excludesfile", "ignore"),
                    strlen(git->top));
    add_ignore_file(self, arena_format(&self->pool, "%s/info/exclude", git->common_dir),
                    strlen(git->top));
    add_ancestors(self, root);
    gitconfig_free(&settings);
}

void selection_load(selection *out, const char *root, const index_config *settings)
{
    *out = (selection){0};
    out->include = filter_patterns(&out->pool, &settings->include, strlen(root) + 1);
    out->exclude = filter_patterns(&out->pool, &settings->exclude, strlen(root) + 1);
    if (worktree_around(&out->git, &out->pool, root))
        load_git_rules(out, root);

    /* A root that its repository ignores was still opened on purpose, so it counts as outside git.
     */
    if (out->root_ignored && selection_tracks(out, slice_of(root)) != TRACKED_FOLDER) {
        out->git = (worktree){0};
        out->ignored = NULL;
        out->root_ignored = false;
    }
    if (out->git.top)
        out->absent =
            absent_list_new(&out->tracked, worktree_prefix(&out->git, &out->pool, root), settings);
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
    absent_list_release(self->absent);
    vec_free(&self->inputs);
    arena_free(&self->pool);
    *self = (selection){0};
}
