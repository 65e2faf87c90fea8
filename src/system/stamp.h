/* stamp.h: a number that stands for a file's content without reading it.
 *
 * It is made of the inode, size and times. A file that changed within the last tick of the file
 * system's clock could change again and keep them all, so it has no stamp yet. */
#pragma once

#include "system/file.h"

#define STAMP_NONE 0

/* The stamp must be taken before the file is read. */
uint64_t stamp_of(const file_info *info);

/* A missing file has a stamp too. */
uint64_t stamp_of_path(const char *path);

static inline bool stamp_holds(uint64_t then, uint64_t now)
{
    return then != STAMP_NONE && then == now;
}
