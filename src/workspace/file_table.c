#include "workspace/file_table.h"

static uint64_t name_of(const char *path)
{
    return hash_text(slice_of(path));
}

const disk_file *file_table_find(const file_table *self, const char *path)
{
    uint64_t place = map_get(&self->places, name_of(path));
    return place ? &self->files.items[place - 1] : NULL;
}

static bool are_equal(const disk_file *a, const disk_file *b)
{
    return a->role == b->role && a->stamp == b->stamp && content_key_equals(a->key, b->key) &&
           (a->role != FILE_SKIPPED || strcmp(a->cause, b->cause) == 0);
}

static void free_strings(disk_file *file)
{
    free((char *)file->path);
    free((char *)file->cause);
}

bool file_table_put(file_table *self, const disk_file *file)
{
    uint64_t place = map_get(&self->places, name_of(file->path));
    if (place && are_equal(&self->files.items[place - 1], file))
        return false;

    disk_file copy = *file;
    copy.path = cg_strdup(file->path);
    copy.cause = file->cause ? cg_strdup(file->cause) : NULL;
    if (place)
        file_table_remove(self, copy.path);
    vec_push(&self->files, copy);
    map_put(&self->places, name_of(copy.path), self->files.len);
    self->counts[copy.role]++;
    return true;
}

/* A map keeps the keys that were removed from it, and temporary files have endless names. */
static void drop_removed_keys(file_table *self)
{
    if (self->places.len / 2 <= self->files.len + 64)
        return;
    map_free(&self->places);
    for (uint32_t i = 0; i < self->files.len; i++)
        map_put(&self->places, name_of(self->files.items[i].path), i + 1);
}

void file_table_remove(file_table *self, const char *path)
{
    uint64_t name = name_of(path), place = map_get(&self->places, name);
    if (!place)
        return;
    disk_file gone = self->files.items[place - 1], last = vec_pop(&self->files);
    self->files.items[place - 1] = last;
    map_put(&self->places, name_of(last.path), place);
    map_put(&self->places, name, 0);
    self->counts[gone.role]--;
    free_strings(&gone);
    drop_removed_keys(self);
}

void file_table_free(file_table *self)
{
    vec_each(file, &self->files)
        free_strings(file);
    vec_free(&self->files);
    map_free(&self->places);
    *self = (file_table){0};
}
