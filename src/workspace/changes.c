#include "workspace/changes.h"

#include "base/hash.h"
#include "base/path.h"
#include "lang/language.h"

enum {
    /* Each path is reached from the root, so for more than this one walk of the tree is cheaper. */
    MAX_PATHS = 2000
};

bool path_may_be_ours(slice path)
{
    return language_needs_text(path) || language_for_path(path);
}

/* Ignore rules, a repository's own data and the mark of a package manager decide on the whole
 * folder that holds them. */
static bool governs_folder(slice path, slice *folder)
{
    for (slice rest = path, name; slice_next(&rest, '/', &name);) {
        if (slice_is(name, ".git") || slice_is(name, ".gitignore")) {
            *folder = path_folder(slice_cut(path, 0, name.ptr + name.len - path.ptr));
            return true;
        }
    }
    bool is_mark = path_marks_installation(path);
    *folder = is_mark ? path_folder(path) : *folder;
    return is_mark;
}

bool change_affects_graph(slice path, bool is_folder)
{
    return is_folder || governs_folder(path, &path) || path_may_be_ours(path);
}

void change_set_add(change_set *self, slice path, bool is_folder)
{
    is_folder |= governs_folder(path, &path);
    if (self->everything || !path.len || self->paths.len == MAX_PATHS) {
        change_set_add_everything(self);
        return;
    }
    self->has_folders |= is_folder;
    if (map_add(&self->hashes, hash_text(path)))
        vec_push(&self->paths, cg_strndup(path.ptr, path.len));
}

void change_set_absorb(change_set *self, change_set *other)
{
    if (other->everything)
        change_set_add_everything(self);
    vec_each(path, &other->paths)
        change_set_add(self, slice_of(*path), other->has_folders);
    change_set_free(other);
}

void change_set_add_everything(change_set *self)
{
    change_set_free(self);
    self->everything = self->has_folders = true;
}

bool change_set_covers(const change_set *self, slice path)
{
    for (; path.len && !self->everything; path = path_folder(path))
        if (map_get(&self->hashes, hash_text(path)))
            return true;
    return self->everything;
}

void change_set_free(change_set *self)
{
    string_vec_free(&self->paths);
    map_free(&self->hashes);
    *self = (change_set){0};
}
