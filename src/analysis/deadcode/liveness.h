/* liveness.h: what the parts of the dead-code analysis share.
 *
 *   liveness.c  spreads life along the graph's edges   exposure.c  what outside code can name
 *   names.c     uses that have only a name to go by    escapes.c   what is handed to unseen code
 *   doubts.c    the other reasons not to be sure       usage.c     adds mentions in unread files */
#pragma once

#include "analysis/deadcode/usage.h"
#include "base/map.h"
#include "graph/origin.h"

struct arc {
    uint32_t to;
    uint32_t next; /* 1 + the index of another from the same node. */
};

/* An arc says that its end is in use if its start is. Each declaration of the project is a node.
 * After those come nodes for names, with arcs to the declarations that bear them. */
typedef struct {
    uint32_t *first_nodes; /* Per file id. */
    uint32_t decl_count;
    VEC(uint8_t) reasons; /* Per node: a usage_reason. */
    u32_vec last_arcs;    /* Per node: 1 + the index of an arc that leaves it. */
    VEC(struct arc) arcs;
} use_graph;

/* Who can get at a file's public names, other than the project's code by edges. */
typedef enum {
    EXPOSURE_NONE,
    EXPOSURE_LOADED, /* A framework or a computed import may load the file. */
    EXPOSURE_PUBLIC,
} exposure;

/* Which members of a class or module may be called by code that the graph does not show. */
typedef enum {
    ESCAPE_NONE,
    ESCAPE_PUBLIC,
    ESCAPE_ALL,
} escape;

typedef struct {
    const graph *graph;
    const atomic_bool *cancelled;
    origins *asked;
    use_graph uses;
    symbol *symbols;   /* Per declaration's node. */
    u32_vec unreached; /* The declarations' nodes that the last wave did not reach. */
    u32_vec pending;   /* Reached nodes whose arcs are yet to be followed. */

    uint8_t *exposures; /* Per file id. */
    bool *is_imported;  /* Per file id: another file, which is no test, has an edge into it. */
    map leaked;         /* The symbols of private files that a public interface leads to. */
    map escapes;        /* Of a class or a module, by symbol_number(). */

    /* Sets of hashes of names. */
    map affixes;         /* The constant starts and ends of names that are built at run time. */
    map interface_names; /* The members of interfaces. */

    file_id counted; /* The file that the next two are about. */
    map alike;       /* How many members of one parent have a name, or a place. */
    bool has_exports;
} liveness;

static inline uint32_t node_of(const use_graph *uses, symbol s)
{
    return uses->first_nodes[s.file] + s.decl;
}

static inline bool node_is_reached(const use_graph *uses, uint32_t id)
{
    return usage_verdict_for(uses->reasons.items[id]) != USAGE_DEAD;
}

static inline bool is_reached(const liveness *self, symbol s)
{
    return node_is_reached(&self->uses, node_of(&self->uses, s));
}

static inline bool is_cancelled(const liveness *self)
{
    return self->cancelled && *self->cancelled;
}

static inline const usage_rules *usage_rules_of(const graph *g, file_id file)
{
    return graph_ecosystem(g, file)->usage;
}

/* liveness.c */

/* Borrowed from the graph, with only the arcs between dead nodes. NULL if it was cancelled. */
const use_graph *use_graph_of(const graph *g, const atomic_bool *cancelled);
uint32_t use_graph_add_node(use_graph *self);
void use_graph_add_arc(use_graph *self, uint32_t from, uint32_t to);

/* Gives `reason` to each dead node that `pending` leads to, and empties that. A name passes on its
 * own reason instead. */
void use_graph_spread(use_graph *self, u32_vec *pending, usage_reason reason);

/* Whether it is a function or type that gets a verdict. */
bool decl_is_judged(const decl *d);

/* The project's class that a member belongs to, or file 0. */
symbol class_of_member(const graph *g, symbol member);

/* exposure.c */

/* Needs `is_imported`. */
void exposure_find(liveness *self);

/* Raises a file's exposure, and that of the files whose names it passes on. */
void exposure_raise(liveness *self, file_id file, exposure level);

/* Whether code outside the project, or a loader, can name it. */
bool is_exposed(const liveness *self, symbol s);

/* names.c */

/* Adds the arcs through names, and fills the sets of names. */
void names_link(liveness *self);

/* Whether its name may be put together from a string or by a macro. */
bool names_may_build(const liveness *self, symbol s);

/* escapes.c */

void escapes_find(liveness *self);

/* doubts.c */

/* Whether a library or a framework might call it, though it cannot name it. */
bool may_be_used_outside(liveness *self, symbol s);

/* Why an unreached declaration might yet be used, or REASON_UNUSED. */
usage_reason doubt_about(liveness *self, symbol s);
