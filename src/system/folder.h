/* folder.h: making and listing folders, and examining what is in one. */
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "system/file.h"

/* Makes the folder and any missing parents, for this user alone. */
cg_status folder_make(const char *path, cg_error *err);

/* Makes one folder, for this user alone unless it `is_shared`. CG_EREFUSED if the path exists. */
cg_status folder_make_new(const char *path, bool is_shared, cg_error *err);

/* As folder_make(), and closes an existing folder to others. Fails for another user's folder. */
cg_status folder_make_private(const char *path, cg_error *err);

/* Appends the path of each entry whose name ends in `suffix` and starts with no dot. A missing
 * folder has none. */
void folder_list(const char *path, const char *suffix, string_vec *out);

/* The bytes that this user may still write to the folder's file system. */
uint64_t folder_free_bytes(const char *path);

/* An open folder. It stays the same folder if its path comes to name another. */
typedef struct folder_handle folder_handle;

/* Fails as file_open() does. */
cg_status folder_open(folder_handle **out, const char *path, cg_error *err);
void folder_close(folder_handle *self);

/* Whether `path` still names the folder. */
bool folder_is_at(const folder_handle *self, const char *path);

typedef struct {
    const char *name;
    path_kind kind;
} folder_entry;

/* Gives the next entry other than "." and "..". Its name is valid until the next call. */
bool folder_next(folder_handle *self, folder_entry *out);

/* As file_lstat() for a path in the folder, but a network file system asks its server and not its
 * cache. `self` may be NULL if `path` is absolute. */
file_info folder_lstat_afresh(const folder_handle *self, const char *path);

/* Examines files under one folder. It caches which subfolders are real, so it is for one pass. */
typedef struct {
    const folder_handle *root; /* Borrowed. */
    map real_folders;
} file_prober;

/* As file_lstat(). False if there is no such file, or a symbolic link is on the way to it. */
bool file_probe(file_prober *self, const char *path, file_info *out);
void file_prober_free(file_prober *self);
