/* history_internal.h: what history.c and mounts.c share. Private to vcs/. */
#pragma once

#include <uv.h>

#include "vcs/checkout.h"
#include "vcs/history.h"

struct history {
    char *root;
    char *prefix;             /* Of a mount; else NULL. */
    const char *staging_file; /* NULL for the usual one. */
    uv_mutex_t lock;          /* Guards the rest. */
    checkout place;           /* Its repository is NULL until one has opened. */
    uint64_t identity;        /* Of that repository. */
    map unchanged;            /* The keys of files that were read, and held their staged blob. */
    arena pool;

    mounted_history_vec mounts; /* By prefix, so each comes after those around it. */
    VEC(history *) children;    /* Of every mount that there has been. */
};

bool history_has_mounts(history *self);

/* Adds the files of the mounts to a listing of the root's own. */
void history_list_mounts(history *self, bool as_tracked, blob_listing *out);
