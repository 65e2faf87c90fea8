#include "workspace/unread.h"

#include "system/stamp.h"
#include "workspace/internal.h"

static unread_file *file_new(const unread_entry *entry)
{
    size_t path_size = strlen(entry->path) + 1,
           cause_size = entry->cause ? strlen(entry->cause) + 1 : 0;
    unread_file *file = cg_calloc(1, sizeof *file + path_size + cause_size);
    file->entry = *entry;
    file->entry.path = memcpy(file->strings, entry->path, path_size);
    if (entry->cause)
        file->entry.cause = memcpy(file->strings + path_size, entry->cause, cause_size);
    return file;
}

static void share(unread_list *list, unread_file *file)
{
    refcount_retain(&file->owners);
    vec_push(&list->files, file);
}

static bool is_unchanged(const unread_entry *then, const unread_entry *now)
{
    return then->kind == now->kind && stamp_holds(then->stamp, now->stamp) &&
           (!now->cause || (then->cause && strcmp(then->cause, now->cause) == 0));
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const unread_entry *)a)->path, ((const unread_entry *)b)->path);
}

static int path_to_file(const void *path, const void *file)
{
    return strcmp(path, (*(unread_file *const *)file)->entry.path);
}

/* False for the usual update, which is of source files alone. */
static bool may_cover_any(const change_set *scope, const unread_list *list)
{
    if (scope->has_folders || !list->files.len)
        return list->files.len;
    vec_each(path, &scope->paths)
        if (bsearch(*path, list->files.items, list->files.len, sizeof(void *), path_to_file))
            return true;
    return false;
}

unread_list *unread_list_new(void)
{
    return cg_calloc(1, sizeof(unread_list));
}

unread_list *unread_list_update(const unread_list *old, const change_set *scope,
                                unread_entry_vec *found)
{
    if (!found->len && !may_cover_any(scope, old)) {
        refcount_retain(&old->owners);
        return (unread_list *)old;
    }
    vec_sort(found, by_path);
    unread_list *merged = unread_list_new();
    uint32_t next = 0;
    vec_each(each, &old->files) {
        const unread_entry *known = &(*each)->entry;
        while (next < found->len && by_path(&found->items[next], known) < 0)
            vec_push(&merged->files, file_new(&found->items[next++]));

        bool is_found = next < found->len && by_path(&found->items[next], known) == 0;
        if (is_found ? is_unchanged(known, &found->items[next])
                     : !change_set_covers(scope, slice_of(known->path))) {
            share(merged, *each);
            next += is_found;
        }
    }
    while (next < found->len)
        vec_push(&merged->files, file_new(&found->items[next++]));
    return merged;
}

void unread_list_release(const unread_list *self)
{
    if (!refcount_release(&self->owners))
        return;
    vec_each(file, &self->files) {
        if (refcount_release(&(*file)->owners)) {
            free((*file)->words);
            free(*file);
        }
    }
    free(self->files.items);
    free((void *)self);
}

const unread_list *workspace_unread(workspace *self)
{
    uv_mutex_lock(&self->lock);
    const unread_list *list = self->unread;
    refcount_retain(&list->owners);
    uv_mutex_unlock(&self->lock);
    return list;
}
