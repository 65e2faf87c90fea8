/* neighbours.h: the symbols that are one hop from a symbol, along the edges or against them.
 *
 * This is the one definition of "A leads to B". Callers, callees, impact, trace, test reach and
 * dead code all ask it, so a kind of hop that is added here reaches each of them.
 *
 * Hops come in an order that depends on paths and places alone: the written edges, then those of
 * constructors, dispatch, flow and guesses, and last those of the query's own source. A neighbour
 * comes once for each edge that leads to it. Following dispatch needs WORKER_STACK_BYTES. */
#pragma once

#include "base/multimap.h"
#include "graph/query.h"

typedef enum {
    HOP_FORWARD,  /* To what the symbol uses. */
    HOP_BACKWARD, /* To its users. */
} hop_direction;

/* What to follow is a set of FOLLOW(ref_kind) and the flags below. */
#define FOLLOW(kind) (1 << (kind))

enum {
    FOLLOW_PROPERTIES = FOLLOW(REF_KIND_COUNT),   /* Reading or writing a property calls it. */
    FOLLOW_CONSTRUCTORS = FOLLOW_PROPERTIES << 1, /* A class stands for its constructors too. */
    FOLLOW_DISPATCH = FOLLOW_PROPERTIES << 2,     /* A call may run an override of its method. */
    FOLLOW_OVERRIDERS = FOLLOW_PROPERTIES << 3,   /* Forward: a method leads to its overrides. */
    FOLLOW_CLOSURES = FOLLOW_PROPERTIES << 4,     /* Forward: a closure has the edges inside it. */
    FOLLOW_GUESSES = FOLLOW_PROPERTIES << 5,      /* To the graph_possible_targets() of a call. */
    FOLLOW_IMPLIED = FOLLOW_PROPERTIES << 6,      /* The calls of implied.h. */
    FOLLOW_FLOW = FOLLOW_PROPERTIES << 7,         /* The calls of flow/flow.h. */
    FOLLOW_HANDOVERS = FOLLOW_PROPERTIES << 8,    /* Passing a function to a call leads to it. */
    FOLLOW_OUTSIDE = FOLLOW_PROPERTIES << 9,      /* Forward: into installed dependencies too. */

    FOLLOW_CALLS = FOLLOW(REF_CALL) | FOLLOW(REF_INDIRECT) | FOLLOW_PROPERTIES |
                   FOLLOW_CONSTRUCTORS | FOLLOW_CLOSURES | FOLLOW_IMPLIED,
    FOLLOW_RESOLVED = (FOLLOW(REF_KIND_COUNT) - 1) & ~FOLLOW(REF_UNRESOLVED),
};

typedef enum {
    HOP_WRITTEN,     /* An edge of the symbol itself. */
    HOP_CONSTRUCTOR, /* An edge of a constructor of the symbol. */
    HOP_DISPATCH,    /* The edge leads to a method that the callee overrides. */
    HOP_GUESS,
    HOP_ADDED, /* By a hop_source. */
} hop_kind;

typedef struct {
    symbol symbol; /* The neighbour. File 0 for a forward REF_UNRESOLVED. */
    hop_kind kind;
    confidence confidence;
    use use;            /* The edge. For HOP_ADDED its `ref` is NULL... */
    uint32_t at;        /* ...and the source may give an offset in `use.file`... */
    const void *detail; /* ...and data of its own, such as a route. */
    ref_via via;

    /* The callee is an argument of the caller. A walk that went on through the caller would join
     * all that is passed to it with all that calls it, so it takes the handover instead. */
    bool is_passed;
} hop;

typedef VEC(hop) hop_vec;

typedef struct hop_query hop_query;

/* Appends hops that the graph has no edges for, such as HTTP requests. */
typedef void hop_source(const hop_query *query, symbol from, hop_vec *out);

struct hop_query {
    const graph *graph;
    hop_direction direction;
    unsigned follow;
    confidence weakest; /* Less confident hops are left out. */

    /* The rest is optional. */
    file_id only;  /* Backward: the file that the edges must be in. */
    bool by_place; /* Backward: the graph's hops are sorted by path and op, one for each op. */
    hop_source *source;
    void *context;   /* For `source`. */
    uint64_t budget; /* The most hops to give, over all symbols. */
    const atomic_bool *cancelled;
};

typedef enum {
    HOPS_COMPLETE, /* So far. */
    HOPS_OVER_BUDGET,
    HOPS_CANCELLED,
} hop_status;

/* Set `query` and zero the rest. One iterator serves any number of symbols in turn. */
typedef struct {
    hop_query query;
    hop_status status; /* Once it is not HOPS_COMPLETE, no more hops come. */
    uint64_t given;
    hop_vec hops;
    uint32_t next;
    use_vec uses;
    multimap overrides; /* From a method to the file and index of each edge that overrides it. */
    bool has_overrides;
    struct flow *flow;
} neighbour_iterator;

void neighbours_of(neighbour_iterator *self, symbol s);
void neighbours_free(neighbour_iterator *self);

/* Whether FOLLOW_FLOW has run out of work, so that some of its hops may be missing. */
bool neighbours_lack_flow(const neighbour_iterator *self);

/* Inline, like walk_next(), so that the parts of a hop that a caller ignores are never copied. */
static inline bool neighbours_next(neighbour_iterator *self, hop *out)
{
    if (must_stop(self->query.cancelled))
        self->status = HOPS_CANCELLED;
    while (self->status == HOPS_COMPLETE && self->next < self->hops.len) {
        *out = self->hops.items[self->next++];
        if (out->confidence > self->query.weakest)
            continue;
        if (!self->query.budget || self->given++ < self->query.budget)
            return true;
        self->status = HOPS_OVER_BUDGET;
    }
    return false;
}
