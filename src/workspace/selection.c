#include "workspace/selection.h"

#include "base/hash.h"
#include "config/root.h"
#include "system/file.h"
#include "system/paths.h"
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

static void add_ignore_file(selection *self, mount *to, const char *path, size_t folder_len,
                            uint64_t *digest)
{
    depend_on(self, path);
    to->ignored = selection_read_rules(&self->pool, path, folder_len + 1, to->ignored, digest);
}

/* Adds the ignore files of the folders from the top of the worktree down to the root's parent. */
static void add_ancestors(selection *self, mount *to, uint64_t *digest)
{
    const char *root = to->root;
    for (size_t len = strlen(to->git.top); root[len];) {
        const char *path = arena_format(&self->pool, "%.*s/.gitignore", (int)len, root);
        if (file_lstat(path).kind != PATH_LINK) /* Git follows no link to one. */
            add_ignore_file(self, to, path, len, digest);
        len += 1 + strcspn(root + len + 1, "/");
        slice folder = slice_of(arena_strdup(&self->pool, (slice){root, len}));
        to->root_ignored |= ignore_matches(to->ignored, folder, true);
    }
}

static void note_input(void *context, const char *path)
{
    selection *self = context;
    depend_on(self, arena_strdup(&self->pool, slice_of(path)));
}

/* Gives the digest of the rules. */
static uint64_t load_git_rules(selection *self, mount *to)
{
    const worktree *git = &to->git;
    gitconfig settings;
    gitconfig_load(&settings, git, &(gitconfig_observer){note_input, self});
    depend_on(self, arena_format(&self->pool, "%s/index", git->git_dir));
    depend_on(self, arena_format(&self->pool, "%s/info/attributes", git->common_dir));
    self->settings_digest += hash_mix(gitconfig_digest(&settings), vec_last(&self->inputs).stamp);

    cg_error err;
    if (tracked_load(&to->tracked, git, &settings, &err) != CG_OK)
        self->problem = arena_format(&self->pool, "%s; tracked files that are ignored are left out",
                                     err.message);
    uint64_t digest = hash_mix(to->tracked.digest, hash_text(slice_of(git->git_dir)));

    /* A new pack may bring a partial clone the content that it lacked. */
    if (to->tracked.sparse.len) {
        depend_on(self, arena_format(&self->pool, "%s/objects/pack", git->common_dir));
        digest = hash_mix(digest, vec_last(&self->inputs).stamp);
    }

    to->ignored = to->tracked.any_case ? ignore_in_any_case() : NULL;
    add_ignore_file(self, to,
                    gitconfig_user_file(&settings, git, &self->pool, "core.excludesfile", "ignore"),
                    strlen(git->top), &digest);
    add_ignore_file(self, to, arena_format(&self->pool, "%s/info/exclude", git->common_dir),
                    strlen(git->top), &digest);
    add_ancestors(self, to, &digest);
    gitconfig_free(&settings);
    return digest;
}

static mount *add_mount(selection *self, const char *root, const mount *outer)
{
    mount *made = arena_alloc(&self->pool, sizeof *made);
    vec_push(&self->mounts, made);
    made->root = arena_strdup(&self->pool, slice_of(root));
    made->prefix = path_between(&self->pool, slice_of(self->mounts.items[0]->root), slice_of(root));
    made->is_submodule = outer && mount_tracks(outer, slice_of(root)) == TRACKED_SUBMODULE;
    made->is_neighbour = !outer && *made->prefix;
    uint64_t digest =
        worktree_around(&made->git, &self->pool, root) ? load_git_rules(self, made) : 0;
    self->digest += hash_mix(digest, hash_text(slice_of(made->prefix)));

    /* A root that its repository ignores was still opened on purpose, so it counts as outside git.
     */
    if (made->root_ignored && mount_tracks(made, slice_of(root)) != TRACKED_FOLDER) {
        made->git = (worktree){0};
        made->ignored = NULL;
        made->root_ignored = false;
    }
    return made;
}

const mount *selection_mount(selection *self, const mount *outer, const char *top)
{
    vec_each(each, &self->mounts)
        if (strcmp((*each)->root, top) == 0)
            return *each;
    return add_mount(self, top, outer);
}

const mount *selection_mount_around(const selection *self, slice absolute)
{
    const mount *innermost = NULL;
    vec_each(each, &self->mounts)
        if (path_is_within(absolute, slice_of((*each)->root)) &&
            (!innermost || strlen((*each)->root) > strlen(innermost->root)))
            innermost = *each;
    return innermost;
}

/* Neighbours. */

static bool is_apart(const selection *self, const char *folder)
{
    vec_each(each, &self->mounts)
        if (!roots_are_apart((*each)->root, folder))
            return false;
    return true;
}

static void add_neighbour(selection *self, const char *folder)
{
    char *real;
    depend_on(self, arena_strdup(&self->pool, slice_of(folder)));
    if (root_resolve(&real, folder, NULL) != CG_OK || file_stat(real).kind != PATH_FOLDER) {
        vec_push(&self->unmounted, path_between(&self->pool, slice_of(self->mounts.items[0]->root),
                                                slice_of(folder)));
        self->digest += hash_text(slice_of(folder));
    } else if (is_apart(self, real)) {
        add_mount(self, real, NULL);
    }
    free(real);
}

/* A tracked link brings in the folder that it leads to, if the user allows that. */
static void add_linked_neighbours(selection *self, const index_config *settings)
{
    const mount *own = self->mounts.items[0];
    for (uint32_t i = 0;
         settings->allowed_project_roots.len && own->git.top && i < own->tracked.links.len; i++) {
        const char *link =
            arena_format(&self->pool, "%s/%s", own->git.top, own->tracked.links.items[i]);
        path_buffer real;
        depend_on(self, link);
        if (path_is_within(slice_of(link), slice_of(own->root)) && path_resolve(real, link) &&
            file_stat(real).kind == PATH_FOLDER &&
            root_is_among(real, &settings->allowed_project_roots))
            add_neighbour(self, real);
    }
}

bool selection_has_neighbours(const selection *self)
{
    return self->mounts.len > 1 && self->mounts.items[1]->is_neighbour;
}

void selection_load(selection *out, const char *root, const index_config *settings,
                    const selection *former)
{
    *out = (selection){0};
    out->include = filter_patterns(&out->pool, &settings->include);
    out->exclude = filter_patterns(&out->pool, &settings->exclude);
    const mount *own = add_mount(out, root, NULL);
    if (own->git.top)
        out->absent =
            absent_list_new(&own->tracked, worktree_prefix(&own->git, &out->pool, root), settings);
    vec_each(folder, &settings->repositories)
        add_neighbour(out, *folder);
    add_linked_neighbours(out, settings);

    for (uint32_t i = 1; former && i < former->mounts.len; i++) {
        const mount *old = former->mounts.items[i];
        const mount *outer =
            old->is_neighbour ? NULL : selection_mount_around(out, slice_of(old->root));
        worktree tree;
        if (outer && worktree_at(&tree, &out->pool, old->root))
            selection_mount(out, outer, old->root);
    }
}

bool selection_is_outdated(const selection *self)
{
    for (uint32_t i = 0; i < self->inputs.len; i++)
        if (!stamp_holds(self->inputs.items[i].stamp, stamp_of_path(self->inputs.items[i].path)))
            return true;
    return false;
}

tracked_kind mount_tracks(const mount *self, slice absolute)
{
    if (!self->git.top)
        return TRACKED_NOT;
    return tracked_find(&self->tracked,
                        slice_cut(absolute, strlen(self->git.top) + 1, absolute.len));
}

void selection_free(selection *self)
{
    vec_each(each, &self->mounts)
        tracked_free(&(*each)->tracked);
    vec_free(&self->mounts);
    vec_free(&self->unmounted);
    absent_list_release(self->absent);
    vec_free(&self->inputs);
    arena_free(&self->pool);
    *self = (selection){0};
}
