/* paths.h: the operations on paths that ask the system. base/path.h has those on their text. */
#pragma once

#include "base/path.h"

/* The absolute path of an existing file, with no symbolic link in it. False on failure, whose cause
 * file_stat() gives. */
bool path_resolve(path_buffer out, const char *path);

/* What a symbolic link holds. False if `path` is none. */
bool path_read_link(path_buffer out, const char *path);

/* False if the current folder has been removed. */
bool path_current(path_buffer out);

/* With a leading "~" or "~/" replaced by the user's home folder. The caller frees it. */
char *path_expand_home(const char *path);
