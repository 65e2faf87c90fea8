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

/* `relative` as seen from `folder`, without "." and ".." parts. Only a result that lies above
 * the project's root starts with "..". An absolute `folder` gives an absolute result, or NULL if
 * that would lie above "/". */
char *path_join(arena *pool, slice folder, slice relative);

/* `path` itself if it is absolute, else `folder`/`path`. Unlike path_join(), it keeps "..". */
const char *path_seen_from(arena *pool, slice folder, const char *path);

/* The way from one absolute path to another: "../lib" from "/src/shop" to "/src/lib". */
char *path_between(arena *pool, slice from, slice to);

/* Whether a path from the project's root leads out of it, as a neighbour's files do. */
static inline bool path_leaves_root(slice path)
{
    return slice_starts_with(path, "../") || slice_is(path, "..");
}

/* Whether `path` is `folder` or lies under it. */
bool path_is_within(slice path, slice folder);
