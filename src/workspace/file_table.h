/* file_table.h: what is known of each file on disk, by path. A zeroed file table is empty. */
#pragma once

#include "base/map.h"
#include "store/snapshot.h"

typedef struct {
    disk_file_vec files; /* In no order. It owns their strings. */
    map places;          /* A path's hash to 1 more than its index. */
    uint32_t counts[FILE_ROLE_COUNT];
} file_table;

/* Valid until the file table changes. */
const disk_file *file_table_find(const file_table *self, const char *path);

/* Copies `file`, in place of any with its path. False if nothing changed. */
bool file_table_put(file_table *self, const disk_file *file);
void file_table_remove(file_table *self, const char *path);
void file_table_free(file_table *self);
