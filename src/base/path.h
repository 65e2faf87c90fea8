/* path.h: POSIX paths as text. Nothing here touches the disk. The root of a project is "". */
#pragma once

#include "base/arena.h"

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

/* Whether `path` is `folder` or lies under it. */
bool path_is_within(slice path, slice folder);
