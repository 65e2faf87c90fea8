/* usage.h: which functions and types are in use, and why the rest may or may not be deleted.
 *
 * "Dead" claims that deleting is safe, so a symbol that anything might reach is unknown. */
#pragma once

#include "graph/query.h"
#include "workspace/view.h"

typedef enum {
    USAGE_LIVE,    /* Live code uses it, or it is of a kind that is not judged, such as a field. */
    USAGE_SPARED,  /* Nothing in the project uses it, but something outside may. */
    USAGE_UNKNOWN, /* No edge reaches it, but something that the graph cannot follow might. */
    USAGE_DEAD,
} usage_status;

typedef enum {
    REASON_USED,

    /* Spared. */
    REASON_TEST,
    REASON_ENTRY,
    REASON_DECORATED,
    REASON_OVERRIDE,
    REASON_CALLBACK,
    REASON_PUBLIC,

    /* Unknown. */
    REASON_NAME_USED,
    REASON_NAME_IN_STRING,
    REASON_MENTIONED,
    REASON_CONVENTION,
    REASON_LOADED,
    REASON_IMPORTABLE,
    REASON_ESCAPES,
    REASON_FOREIGN_BASE,
    REASON_REGISTERED,
    REASON_INTERFACE,
    REASON_VARIANT,
    REASON_RELATIVE,
    REASON_INHERITED,
    REASON_GLOBAL,
    REASON_SYNTAX_ERROR,
    REASON_UNKNOWN_USER,

    /* Dead. */
    REASON_DEAD_USER,
    REASON_UNUSED,
    REASON_COUNT,
} usage_reason;

/* The usage of symbols, for one request. What the graph shows is worked out once for each revision.
 * Unread files change without one, so they are searched when an answer first depends on them. */
typedef struct usage usage;

/* `files` gives the unread files; if it is NULL, none are searched. `g` is any revision of the same
 * project. NULL if it was cancelled; `cancelled` may be NULL. */
usage *usage_new(const graph *g, const view *files, const atomic_bool *cancelled);

/* Accepts NULL. */
void usage_free(usage *self);

usage_reason usage_reason_of(usage *self, symbol s);

/* Appends the symbols with that status; of those that are spared, only the public ones. A member
 * of a type that is listed goes with it. Returns how many it found: none if `self` is NULL. */
uint32_t usage_select_unused(usage *self, const u32_vec *files, usage_status wanted,
                             symbol_vec *out);

/* A phrase for people. */
const char *usage_reason_text(usage_reason reason);

static inline usage_status usage_status_for(usage_reason reason)
{
    return reason >= REASON_DEAD_USER   ? USAGE_DEAD
           : reason >= REASON_NAME_USED ? USAGE_UNKNOWN
           : reason >= REASON_TEST      ? USAGE_SPARED
                                        : USAGE_LIVE;
}

static inline usage_status usage_status_of(usage *self, symbol s)
{
    return usage_status_for(usage_reason_of(self, s));
}
