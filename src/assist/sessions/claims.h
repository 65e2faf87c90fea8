/* claims.h: which session store is a repository's. Private to session/.
 *
 * A *claim* is a small file beside the stores, named by a repository's id. It names a store, and
 * keeps the repository's last path and evidence. A repository with no claim yet takes on the store
 * of one that is gone, if the evidence fits, and else gets a new store. The old claim stays, so a
 * repository that was only out of sight loses nothing. */
#pragma once

#include "assist/sessions/identity.h"
#include "base/error.h"

#define STORE_SUFFIX ".db"

typedef struct {
    const char *store; /* The file's name, without its suffix. */
    const char
        *moved_from; /* The path that the repository has left since it last asked, or NULL. */
} claim_result;

/* Finds or makes the claim in `folder`. The strings go in `pool`. */
cg_status claim_store(claim_result *out, arena *pool, const char *folder, const identity *who,
                      cg_error *err);
