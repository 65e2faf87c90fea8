/* link.h: turns one file's ops into edges. A linker serves one thread and one revision. */
#pragma once

#include "graph/revision.h"

typedef struct linker linker;

linker *linker_new(const graph *revision);
void linker_free(linker *self);

/* Each fills in its part of `out`, the unsealed unit of `file`, with arrays from `pool`. Linking
 * needs the imports of every file. */
void linker_resolve_imports(linker *self, file_id file, unit *out, arena *pool);
void linker_link(linker *self, file_id file, unit *out, arena *pool);

static inline const char *library_path(arena *pool, const ecosystem *rules, slice name)
{
    return arena_format(pool, "/%s/%.*s", rules->name, SLICE_ARGS(name));
}
