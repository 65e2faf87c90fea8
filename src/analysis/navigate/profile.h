/* profile.h: what to know of a symbol before changing it. */
#pragma once

#include "analysis/deadcode/usage.h"
#include "analysis/structure/roles.h"
#include "analysis/web/routes.h"

typedef struct {
    uint32_t fan_in, fan_out; /* Different callers, and callees. */
    uint32_t outside_callers; /* The callers in other files... */
    uint32_t outside_files;   /* ...and those files. */
    uint32_t unresolved;      /* Calls of its name whose target is not known. */
    uint32_t as_value;
    uint32_t overriders;
    symbol base;        /* The nearest method that it overrides; else file 0. */
    const route *route; /* The first that it handles, or NULL. */
    bool is_test, is_entry;
    usage_reason usage;
} profile;

/* False if it was cancelled, as it was if `usages` is NULL. `cancelled` may be NULL. */
bool profile_of(const graph *g, usage *usages, symbol s, const atomic_bool *cancelled,
                profile *out);
