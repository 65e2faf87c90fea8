/* path.h: paths as text, with "/" between their names. Nothing here touches the disk. The root of a
 * project is "". */
#pragma once

#include "base/arena.h"

enum {
    PATH_MAX_BYTES = 4096 /* With the closing NUL. */
};

typedef char path_buffer[PATH_MAX_BYTES];

static inline bool path_is_absolute(const char *path)
{
    return path[0] == '/';
}

/* "a/b.c" gives "a", and "b.c" gives "". */
slice path_folder(slice path);

/* "a/b.c" gives "b.c". */
slice path_name(slice path);

/* "a/b.d.ts" gives ".ts"; ".profile" has none. */
slice path_extension(slice path);

/* "a/b.d.ts" gives "a/b.d". */
slice path_without_extension(slice path);

/* `relative` as seen from `folder`, without "." and ".." parts. NULL if it climbs above the start
 * of `folder`. An absolute `folder` gives an absolute result. */
char *path_join(arena *pool, slice folder, slice relative);

/* `path` itself if it is absolute, else `folder`/`path`. Unlike path_join(), it keeps "..". */
const char *path_seen_from(arena *pool, slice folder, const char *path);

/* Whether `path` is `folder` or lies under it. */
bool path_is_within(slice path, slice folder);
