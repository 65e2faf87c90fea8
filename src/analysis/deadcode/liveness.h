/* liveness.h: what the parts of the dead-code analysis share.
 *
 *   liveness.c     walks the graph from what is in use  exposure.c  what outside code can name
 *   names.c        uses that have only a name to go by  escapes.c   what is handed to unseen code
 *   hidden_uses.c  other uses that no edge shows        usage.c     mentions in unread files */
#pragma once

#include "analysis/deadcode/usage.h"
#include "graph/neighbours.h"
#include "graph/origin.h"

/* The reason for each declaration of the project, and the uses that the graph has no edges for. */
typedef struct {
    const graph *graph;
    uint32_t *first_decls;  /* Per file id: where its declarations start in `reasons`. */
    VEC(uint8_t) reasons;   /* Each a usage_reason. */
    multimap implied_uses;  /* From a symbol to those that are in use if it is. */
    multimap written_names; /* From an unreached symbol to the names that it may use. */
    multimap namesakes;     /* From such a name to the unreached symbols that have it. */
} usage_table;

/* Marks what is reached from the symbols that are given a reason. It must not move. */
typedef struct {
    usage_table *table;
    neighbour_iterator uses;
    symbol_vec pending; /* Marked, and not followed yet. The table says what has been seen. */
    map followed_names;
} usage_walk;

/* A name that reached code uses, other than by an exact edge. */
typedef struct {
    uint64_t name;
    usage_reason reason;
} used_name;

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
    resolver *resolver;
    usage_table table;
    usage_walk walk;
    symbol_vec unreached; /* After the last pass. */
    VEC(used_name) used_names;

    uint8_t *exposures; /* Per file id. */
    bool *is_imported;  /* Per file id: another file, which is no test, has an edge into it. */
    map leaked;         /* The symbols of private files that a public interface leads to. */
    map escapes;        /* Of a class or a module, by symbol_number(). */

    /* Sets of hashes of names. */
    map affixes;         /* The constant starts and ends of names that are built at run time. */
    map interface_names; /* The members of interfaces. */

    file_id counted;    /* The file that the next two are about. */
    map sibling_counts; /* How many members of one parent have a name. */
    bool has_exports;
} liveness;

static inline uint8_t *reason_of(const usage_table *table, symbol s)
{
    return &table->reasons.items[table->first_decls[s.file] + s.decl];
}

static inline bool is_reached(const usage_table *table, symbol s)
{
    return usage_status_for(*reason_of(table, s)) != USAGE_DEAD;
}

static inline const usage_rules *usage_rules_of(const graph *g, file_id file)
{
    return &graph_ecosystem(g, file)->usage;
}

/* liveness.c */

/* Borrowed from the graph. NULL if it was cancelled. */
const usage_table *usage_table_of(const graph *g, const atomic_bool *cancelled);

void usage_walk_start(usage_walk *self, usage_table *table, const atomic_bool *cancelled);
void usage_walk_mark(usage_walk *self, symbol s, usage_reason reason);
/* Gives `reason` to each unreached symbol that the marked ones lead to. */
void usage_walk_run(usage_walk *self, usage_reason reason);
void usage_walk_free(usage_walk *self);

/* Whether it is a function or type that is judged at all. */
bool decl_is_judged(const decl *d);

/* The project's class that a member belongs to, or file 0. */
symbol class_of_member(const graph *g, symbol member);

/* exposure.c */

/* Needs `is_imported`. */
void exposure_find(liveness *self);

/* Raises a file's exposure, and that of the files whose names it passes on. */
void exposure_raise(liveness *self, file_id file, exposure level);

/* Whether code outside the project, or a loader, can name the symbol. */
bool is_exposed(const liveness *self, symbol s);

/* names.c */

/* Fills the table's names, `used_names` and the sets of names. */
void names_link(liveness *self);

/* Whether a symbol's name may be put together from a string or by a macro. */
bool names_may_build(const liveness *self, symbol s);

/* escapes.c */

void escapes_find(liveness *self);

/* hidden_uses.c */

/* Whether a library or a framework might call the symbol, though it cannot name it. */
bool may_be_used_outside(liveness *self, symbol s);

/* Why an unreached declaration might yet be used, or REASON_UNUSED. */
usage_reason hidden_use_of(liveness *self, symbol s);
