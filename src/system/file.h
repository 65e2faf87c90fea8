/* file.h: reading and writing a whole file. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"
#include "base/map.h"
#include "base/strbuf.h"

/* Replaces the content of `out`. Refuses what is not a regular file, without blocking on it, and a
 * file of more than `max_bytes` with CG_ETOOBIG. The message gives the cause but not the path. */
cg_status file_read(strbuf *out, const char *path, size_t max_bytes, cg_error *err);

/* Like file_read(), for text: the result is checked, has no byte order mark, and has LF line ends.
 */
cg_status file_read_text(strbuf *out, const char *path, size_t max_bytes, cg_error *err);

/* Gives the file this content in one step, for this user alone, so that it survives a power cut.
 * One writer at a time. */
cg_status file_replace(const char *path, slice content, cg_error *err);

/* Has the name of a new or renamed file or folder reach the disk, where its file system can. */
void file_sync_name(const char *path);

/* Looks at files under one folder, as lstat() does. It keeps which folders are real, so it is for
 * one pass. */
typedef struct {
    int root_fd; /* Borrowed. */
    map folders;
} file_prober;

/* False if there is no such file, or a symbolic link is on the way to it. */
bool file_probe(file_prober *self, const char *path, struct stat *info);
void file_prober_free(file_prober *self);
