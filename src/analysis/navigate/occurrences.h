/* occurrences.h: every place where a symbol's name is written, and what it is written as.
 *
 * A name that a macro makes has an empty range, at the invocation.
 * Here a symbol may also be a local variable, a parameter or a module. */
#pragma once

#include "graph/query.h"

typedef enum {
    OCCURRENCE_DECLARATION, /* The definition or a prototype. */
    OCCURRENCE_CALL,
    OCCURRENCE_IMPORT,
    OCCURRENCE_EXPORT, /* Also a re-export. */
    OCCURRENCE_READ,
    OCCURRENCE_WRITE,
    OCCURRENCE_TYPE,
    OCCURRENCE_BASE,
    OCCURRENCE_VALUE,      /* A function that is passed or stored. */
    OCCURRENCE_TAG,        /* `<Button>` */
    OCCURRENCE_PROP,       /* `<Button size=...>` */
    OCCURRENCE_KEY,        /* Of an object or struct literal. */
    OCCURRENCE_KEYWORD,    /* `load(mode=...)` */
    OCCURRENCE_STRING,     /* `patch("shop.total")` */
    OCCURRENCE_OVERRIDE,   /* The name of a method that overrides it. */
    OCCURRENCE_CONVERSION, /* A value that is used as an interface. It need not be a name. */
    OCCURRENCE_LINK,       /* In documentation. */
    OCCURRENCE_KIND_COUNT,
} occurrence_kind;

typedef struct {
    file_id file;
    span name;
    occurrence_kind kind;
} occurrence;

typedef VEC(occurrence) occurrence_vec;

const char *occurrence_kind_name(occurrence_kind kind);

/* The occurrence at an op with a role. `target` is what it names, or NULL if that is unknown. */
occurrence occurrence_at(const graph *g, file_id file, op_id named, const decl *target);

/* The occurrence at a keyword argument, an OP_ARGUMENT. */
occurrence occurrence_of_keyword(const graph *g, file_id file, op_id argument);

occurrence occurrence_of_declaration(const graph *g, symbol s);

/* Fills `out` with each place that names `s` or another of its family (family.h), once, sorted by
 * path and offset. Unless `only` is 0, they are those in that file. `texts` may be zeroed, and then
 * links are left out. Needs WORKER_STACK_BYTES. */
void occurrences_of(const graph *g, text_source texts, symbol s, file_id only, occurrence_vec *out);

/* Appends the places that no list can be sure of: calls of that name, whose object is unknown. */
void occurrences_unresolved(const graph *g, slice name, const ecosystem *rules,
                            occurrence_vec *out);

/* Orders them by path and offset, for sort_with() with their graph. */
int occurrence_compare(const void *left, const void *right, void *g);
