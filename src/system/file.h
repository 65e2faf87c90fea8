/* file.h: examining, reading and writing files.
 *
 * Unless a function says otherwise, its error message gives the cause but not the path, and a
 * missing file is CG_ENOTFOUND. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/strbuf.h"

/* Examining. */

typedef enum {
    PATH_MISSING,
    PATH_UNKNOWN, /* It could not be examined. */
    PATH_FILE,
    PATH_FOLDER,
    PATH_LINK,
    PATH_SPECIAL, /* A device, pipe or socket. */
} path_kind;

typedef struct {
    path_kind kind;
    const char *problem; /* Why the path is missing or unknown; else NULL. */
    bool is_executable;  /* By its owner. */
    uint32_t link_count, owner;
    uint64_t size, inode, device;
    uint64_t modified_ns, changed_ns; /* Of its content and of its inode, since 1970. */
} file_info;

/* file_stat() follows a symbolic link, and file_lstat() describes the link itself. */
file_info file_stat(const char *path);
file_info file_lstat(const char *path);

static inline bool file_exists(const char *path)
{
    return !file_stat(path).problem;
}

/* When the file was made, in nanoseconds since 1970. 0 if its file system does not say. */
uint64_t file_birth_ns(const char *path);

/* Whole files. Each reader replaces the content of `out`. */

/* Refuses what is not a regular file, without blocking on it, and a file of more than `max_bytes`
 * with CG_ETOOBIG. */
cg_status file_read(strbuf *out, const char *path, size_t max_bytes, cg_error *err);

/* As file_read(), for text: the result is checked, has no byte order mark, and has LF line ends. */
cg_status file_read_text(strbuf *out, const char *path, size_t max_bytes, cg_error *err);

/* Reads at most the first `bytes`. CG_EINVAL for a symbolic link, and for what is no regular file.
 */
cg_status file_read_start(strbuf *out, const char *path, size_t bytes, cg_error *err);

/* A file is made for this user alone, unless it is FILE_SHARED. */
typedef enum {
    FILE_READ = 1 << 0,
    FILE_WRITE = 1 << 1, /* Makes the file if it is missing. */
    FILE_APPEND = 1 << 2,
    FILE_TRUNCATE = 1 << 3,
    FILE_NEW = 1 << 4, /* Fails if the path exists, even as a dangling link. */
    FILE_SHARED = 1 << 5,
} file_mode;

/* Gives the file this content. `modes` may add FILE_NEW and FILE_SHARED. */
cg_status file_write(const char *path, slice content, unsigned modes, cg_error *err);

/* Gives a private file this content in one step, so that it survives a power cut. The message names
 * the path. */
cg_status file_replace(const char *path, slice content, cg_error *err);

/* Makes a new file with the mode of `model` and, if this user may give it, the owner. The content
 * is on the disk when this returns. */
cg_status file_write_like(const char *path, slice content, const char *model, cg_error *err);

cg_status file_rename(const char *from, const char *to, cg_error *err);
cg_status file_remove(const char *path, cg_error *err);

/* Has the name of a new or renamed file or folder reach the disk, where its file system can. */
void file_sync_name(const char *path);

/* Descriptors: open files, pipes and sockets. No child process inherits one unasked. */

typedef int descriptor;

enum {
    NO_DESCRIPTOR = -1,
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR,
};

/* `modes` is a set of file_mode. */
cg_status file_open(descriptor *out, const char *path, unsigned modes, cg_error *err);

/* Accepts NO_DESCRIPTOR. */
void descriptor_close(descriptor self);
file_info descriptor_stat(descriptor self);
bool descriptor_is_terminal(descriptor self);

/* Replaces the content of `out` with all that is left to read. CG_ETOOBIG past `max_bytes`. */
cg_status descriptor_read_all(strbuf *out, descriptor self, size_t max_bytes, cg_error *err);
cg_status descriptor_write_at(descriptor self, uint64_t offset, slice bytes, cg_error *err);
