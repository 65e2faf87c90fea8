/* locate.h: from a place in a file to the symbol meant there.
 *
 * Here a symbol may also be a local variable, a parameter or a module. */
#pragma once

#include "graph/query.h"

typedef struct {
    span name;      /* What is written there. */
    symbol target;  /* Past imports and prototypes. File 0 if it is not known. */
    op_id op;       /* 0 at a declaration. */
    const ref *ref; /* The edge that starts there, if one does; perhaps a REF_UNRESOLVED. */
} located;

/* False unless `offset` is in a name or just after one. */
bool locate(located *out, const graph *g, file_id file, uint32_t offset);

/* The target, except that a call that names a class means the class and not its constructor. */
symbol locate_spelled(const graph *g, file_id file, const located *name);

/* Whether a call of a constructor is spelled with a name for its class, not `super` or such. */
bool locate_names_class(const graph *g, use call, symbol class);

/* The innermost symbol whose extent holds `offset`, else the module. */
symbol locate_enclosing(const graph *g, file_id file, uint32_t offset);

/* Appends the prototypes of `s`. */
void locate_prototypes(const graph *g, symbol s, symbol_vec *out);
