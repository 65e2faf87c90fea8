#include "vcs/tree_diff.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "vcs/object_id.h"

typedef struct {
    const char *path;
    uint64_t content;
} unpaired_file;

typedef struct {
    tree_diff *out;
    git_repository *repository;
    VEC(unpaired_file) gone, added;
} walk;

static int compare_trees(walk *w, const char *folder, const git_tree *before,
                         const git_tree *after);

/* Leaves *out NULL without an entry. */
static int open_folder(walk *w, git_tree **out, const git_tree_entry *entry)
{
    return entry ? git_tree_lookup(out, w->repository, git_tree_entry_id(entry)) : 0;
}

static int compare_folders(walk *w, const char *path, const git_tree_entry *old,
                           const git_tree_entry *new)
{
    git_tree *before = NULL, *after = NULL;
    int outcome = open_folder(w, &before, old);
    if (!outcome)
        outcome = open_folder(w, &after, new);
    if (!outcome && strlen(path) < PATH_MAX_BYTES)
        outcome = compare_trees(w, arena_format(&w->out->pool, "%s/", path), before, after);
    git_tree_free(before);
    git_tree_free(after);
    return outcome;
}

/* The entries have one name, and are both folders or both not. One may be NULL. */
static int compare_entries(walk *w, const char *folder, const git_tree_entry *old,
                           const git_tree_entry *new)
{
    if (old && new &&git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(new)))
        return 0;
    const git_tree_entry *either = old ? old : new;
    const char *path = arena_format(&w->out->pool, "%s%s", folder, git_tree_entry_name(either));
    if (git_tree_entry_type(either) == GIT_OBJECT_TREE)
        return compare_folders(w, path, old, new);

    unpaired_file file = {path, object_id_hash(git_tree_entry_id(either))};
    if (old && new)
        vec_push(&w->out->files, (changed_file){path, path, true});
    else if (old)
        vec_push(&w->gone, file);
    else
        vec_push(&w->added, file);
    return 0;
}

static const git_tree_entry *entry_at(const git_tree *tree, size_t index)
{
    return tree ? git_tree_entry_byindex(tree, index) : NULL;
}

static int compare_trees(walk *w, const char *folder, const git_tree *before, const git_tree *after)
{
    int outcome = 0;
    for (size_t i = 0, j = 0; !outcome;) {
        const git_tree_entry *old = entry_at(before, i), *new = entry_at(after, j);
        if (!old && !new)
            break;
        int order = !old ? 1 : !new ? -1 : git_tree_entry_cmp(old, new);
        outcome = compare_entries(w, folder, order <= 0 ? old : NULL, order >= 0 ? new : NULL);
        i += order <= 0;
        j += order >= 0;
    }
    return outcome;
}

static uint64_t name_of(const unpaired_file *file)
{
    return hash_text(path_name(slice_of(file->path)));
}

static void find_moves(walk *w)
{
    map gone = {0};
    vec_each(file, &w->gone) {
        map_put_pointer(&gone, file->content, file);
        map_put_pointer(&gone, name_of(file), file);
    }
    vec_each(file, &w->added) {
        const unpaired_file *same = map_get_pointer(&gone, file->content),
                            *old = same ? same : map_get_pointer(&gone, name_of(file));
        vec_push(&w->out->files, (changed_file){file->path, old ? old->path : NULL, old && !same});
    }
    map_free(&gone);
}

int tree_diff_of(tree_diff *out, const git_tree *before, const git_tree *after)
{
    if (!after)
        return 0;
    walk w = {.out = out, .repository = git_tree_owner(after)};
    int outcome = compare_trees(&w, "", before, after);
    find_moves(&w);
    vec_free(&w.gone);
    vec_free(&w.added);
    return outcome;
}

void tree_diff_free(tree_diff *self)
{
    vec_free(&self->files);
    arena_free(&self->pool);
}
