/* archive.h: several files in one text. A line "//- PATH" starts each; what precedes the first is
 * a preamble. Library tables and test fixtures are written this way. */
#pragma once

#include "base/slice.h"

/* Takes the next file off *rest. False when none is left. */
bool archive_next(slice *rest, slice *path, slice *content);

slice archive_preamble(slice archive);

/* The content of the file at `path`; empty if there is none. */
slice archive_find(slice archive, const char *path);
