/* lock.h: locks between processes. The system releases a lock when its process ends. */
#pragma once

#include "system/file.h"

/* Locks an existing file or folder against other threads and processes. Unless it `waits`, it fails
 * while one of them has the lock. */
cg_status lock_take(descriptor *out, const char *path, bool waits, cg_error *err);
void lock_release(descriptor lock);

/* A pid lock belongs to a whole process, and tells others which process that is. It lasts until the
 * process closes any descriptor of the file. CG_EREFUSED if another process has it. */
cg_status pid_lock_take(descriptor *out, const char *path, cg_error *err);

/* The id of the process that has the pid lock on an open file, or 0. */
int pid_lock_holder(descriptor file);
