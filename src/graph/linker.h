/* linker.h: what the two halves of the linker share. Private to graph/.
 *
 *   link.c   the edges of written names        link_implied.c   those of implied.h */
#pragma once

#include "graph/resolve/resolver.h"

struct linker {
    resolver *r;
    resolver *plain; /* Sees no dependencies. Its home is 0 until a file first needs it. */
    file_id file;
    const facts *facts;
    file_counts *counts;
    VEC(ref) refs, implied, outside;
    u32_vec users;  /* Per op: the call that calls it, or the assignment that stores it. */
    u32_vec owners; /* Per open ENTER or BRANCH: the `from` of the edges in it. */
};

/* Whether an edge may lead there: not to a library, a local or a type parameter. */
bool link_may_target(linker *l, symbol target);

/* Adds the implied edges of an op, once its written ones are there. */
void link_implied(linker *l, op_id id);
