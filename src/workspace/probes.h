/* probes.h: what was found at paths outside the scan, and whether it is still so. A zeroed set is
 * empty. It serves one thread at a time. Private to workspace/. */
#pragma once

#include "base/map.h"
#include "store/snapshot.h"
#include "system/file.h"
#include "system/watcher.h"

typedef struct {
    probe_vec all;
    map known;
    arena pool;

    bool may_watch;
    watcher *watcher; /* NULL until the probes are many. */
    map watched;      /* The folders. */
    uint32_t covered; /* How many probes have held since their folders were watched. */
} probe_set;

/* Stamps an absolute path, unless it has that probe already, and tells what is there. */
path_kind probes_note(probe_set *self, const char *path, probe_kind kind);
void probes_add(probe_set *self, probe stored);
bool probes_hold(probe_set *self);
void probes_clear(probe_set *self);
void probes_free(probe_set *self);
