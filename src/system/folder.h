/* folder.h: making, listing and locking the folders that the program writes to. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/vec.h"

/* Makes the folder and any missing parents, for this user alone. */
cg_status folder_make(const char *path, cg_error *err);

/* Appends the path of each entry whose name ends in `suffix`. A missing folder has none. */
void folder_list(const char *path, const char *suffix, string_vec *out);

/* Keeps out other threads and processes that ask for the lock. Unless it `waits`, it fails while
 * one of them has it. */
cg_status folder_lock(int *out, const char *path, bool waits, cg_error *err);
void folder_unlock(int lock);
