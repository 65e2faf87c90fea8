/* query.h: symbols and the edges between them.
 *
 * Functions that fill a vector append to it, in an order that depends on paths and places alone. */
#pragma once

#include <stdatomic.h>

#include "graph/graph.h"

/* A declaration in one revision; across revisions, its path and key name it. File 0 means none. */
typedef struct {
    file_id file;
    decl_id decl;
} symbol;

typedef VEC(symbol) symbol_vec;

typedef enum {
    REF_CALL,     /* To a function or macro; for `new`, to the constructor or else the class. */
    REF_INDIRECT, /* A call of whatever the target, a field or variable, holds. */
    REF_READ,
    REF_WRITE,
    REF_TYPE,
    REF_VALUE,  /* A function that is passed or stored, not called. */
    REF_IMPORT, /* An OP_IMPORT's target is the module, declaration 0, of a file. */
    REF_EXTENDS,
    REF_IMPLEMENTS,
    REF_OVERRIDES,  /* No op: `from` overrides or implements the target. */
    REF_DECLARES,   /* No op: `from` is a prototype of the target. */
    REF_STORES,     /* The op, which has a REF_VALUE too, is stored in the target, a field. */
    REF_UNRESOLVED, /* No target: a call that might be of any function with the op's name. */
    REF_KIND_COUNT,
} ref_kind;

typedef enum {
    CONFIDENCE_EXACT,
    CONFIDENCE_INFERRED,
    CONFIDENCE_POSSIBLE, /* Never stored: see graph_possible_targets(). */
} confidence;

/* How a call comes about where none of its target is written. */
typedef enum {
    REF_VIA_NONE,
    REF_VIA_IMPLICIT, /* The language makes it: `with`, `+`, a property, a destructor. */
    REF_VIA_FIXTURE,  /* A test runner makes it, to fill a parameter. */
    REF_VIA_EVENT,    /* The target listens to what is sent. */
    REF_VIA_NAME,     /* The target's name is built at run time. */
    REF_VIA_VALUE,    /* The target gets there as a value. */
    REF_VIA_RECEIVER, /* The object has no known type, and one with that method gets there. */
    REF_VIA_LIBRARY,  /* The target is handed to outside code, which may call it back. */
    REF_VIA_MACRO,    /* The body of a macro makes it, which is not expanded here. */
    REF_VIA_COUNT,
} ref_via;

/* An edge from a place in a file to a symbol of the project. Uses of local variables are not among
 * them: they are the file's OP_LOCAL ops. */
typedef struct {
    op_id op;
    decl_id from; /* The innermost named function or type around it, else the module. */
    file_id target_file;
    uint32_t target_key; /* With no target, a hash of the name. */
    uint8_t kind;        /* A ref_kind. */
    uint8_t is_outside;  /* The target is a dependency's: see graph_outside_refs(). */
    uint8_t confidence;
    uint8_t via; /* A ref_via. With one it is an implied edge: see implied.h. */
} ref;

typedef struct {
    const ref *items;
    uint32_t len;
} ref_list;

/* An edge, and the file that it starts in. */
typedef struct {
    file_id file;
    const ref *ref;
} use;

typedef VEC(use) use_vec;

/* Where the texts of a graph's files come from. */
typedef struct {
    slice (*text_of)(const void *context, file_id file);
    const void *context;
} text_source;

const char *ref_kind_name(ref_kind kind);
const char *ref_via_name(ref_via via);
const char *confidence_name(confidence level);

static inline bool symbol_equals(symbol a, symbol b)
{
    return a.file == b.file && a.decl == b.decl;
}

/* The symbol that the edge starts in. */
static inline symbol use_owner(use edge)
{
    return (symbol){edge.file, edge.ref->from};
}

/* The symbol as a key or value of a map, and back. */
static inline uint64_t symbol_number(symbol s)
{
    return (uint64_t)s.file << 32 | s.decl;
}

static inline symbol symbol_of_number(uint64_t number)
{
    return (symbol){number >> 32, (decl_id)number};
}

const decl *graph_decl(const graph *self, symbol s);
slice graph_name(const graph *self, symbol s);

/* The line of an offset, and of a symbol's name, counted from 1. */
uint32_t graph_line(const graph *self, file_id file, uint32_t offset);
uint32_t symbol_line(const graph *self, symbol s);

typedef struct {
    file_id file;
    span name;
} name_place;

/* Where the symbol's name is written. For one that a Rust macro makes, that may be in a rule. */
name_place symbol_spelling(const graph *self, symbol s);

/* The name of the declaration around it, which for an extension is its type's. */
slice graph_owner_name(const graph *self, symbol s);

/* A file's written edges, sorted by op, so those with none come first. */
ref_list graph_refs(const graph *self, file_id file);

/* Its written edges to installed dependencies, sorted by op. They are kept apart, so that whatever
 * asks whether a use leaves the project gets one answer with and without them. graph_uses() has
 * them too. */
ref_list graph_outside_refs(const graph *self, file_id file);

/* The edges of the ops from `first` to `last`, both included. */
ref_list graph_refs_between(const graph *self, file_id file, op_id first, op_id last);
/* The op's edge of that kind, or NULL. */
const ref *graph_ref_at(const graph *self, file_id file, op_id id, ref_kind kind);
symbol graph_target(const graph *self, const ref *edge);

/* Where the edge's name is written: an import's specifier, or with no op the name of `from`. An
 * implied edge has the name of what it works on. It is empty for a name that a macro makes. */
span ref_span(const facts *file, const ref *edge);
slice ref_name(const facts *file, const ref *edge);
slice op_name(const facts *file, op_id id); /* Empty if it has none. */

/* Whether the edge leads to what its op names. The others repeat an op or have none. */
static inline bool ref_names_target(const ref *edge)
{
    return edge->op && edge->kind != REF_STORES;
}

/* Appends the other files whose linking looked up any of these declarations. */
void graph_readers(const graph *self, const symbol *declared, uint32_t count, u32_vec *out);

/* Whether a file has the same edges and imports in two graphs. Other file ids make it say no. */
bool graph_links_alike(const graph *self, file_id file, const graph *other, file_id other_file);

/* A number for the package that the file's top-level names are in; 0 if there is none. */
uint64_t graph_space(const graph *self, file_id file);
uint64_t graph_space_named(const ecosystem *rules, const char *name);

/* A declaration's edges that have no op: to what it overrides, or is a prototype of. */
ref_list graph_opless_refs(const graph *self, symbol from);

/* The first method that this one's own edges say it overrides; else none. */
symbol graph_override_target(const graph *self, symbol method);

/* What a prototype declares, if that is in the project; otherwise `s`. */
symbol graph_definition(const graph *self, symbol s);

/* The written edges to `target`: all, or those of one kind. */
void graph_uses(const graph *self, symbol target, use_vec *out);
void graph_uses_by(const graph *self, symbol target, ref_kind kind, use_vec *out);

/* Every REF_UNRESOLVED of that name. */
void graph_unresolved_calls(const graph *self, slice name, use_vec *out);

/* Every symbol of the project with exactly that name. */
void graph_named(const graph *self, slice name, symbol_vec *out);

/* Every symbol of that name in the dependencies that are loaded, or in the library tables. These
 * read them all. */
void graph_named_outside(const graph *self, slice name, symbol_vec *out);
void graph_named_in_tables(const graph *self, slice name, symbol_vec *out);

/* What a REF_UNRESOLVED may call, by its name; or a REF_INDIRECT, by what its field is given. */
void graph_possible_targets(const graph *self, use call, symbol_vec *out);

/* Whether a query has been cancelled. `flag` may be NULL. */
static inline bool must_stop(const atomic_bool *flag)
{
    return flag && *flag;
}
