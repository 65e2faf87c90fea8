/* claims.h: which session store is a repository's. Private to sessions/.
 *
 * A *claim* is a small file beside the stores, named by a repository's id. It names a store, and
 * keeps the repository's last path and evidence. A repository with no claim yet adopts the store
 * of one that is gone, if the evidence matches, and otherwise gets a new store. The old claim
 * stays, so a repository that was only unmounted or moved for a while loses nothing. */
#pragma once

#include "assist/sessions/identity.h"
#include "base/error.h"

#define STORE_SUFFIX ".db"

typedef struct {
    const char *store;      /* The file's name, without its suffix. */
    const char *moved_from; /* The repository's path at its last claim, if it has moved since. */
} claim_result;

/* Finds or makes the claim in `folder`. The strings go in `pool`. */
cg_status claim_store(claim_result *out, arena *pool, const char *folder, const identity *who,
                      cg_error *err);
