/* inheritance.h: a type's relatives at any distance. Each is appended once, the nearest first, and
 * the type itself is not among them. */
#pragma once

#include "graph/query.h"

void type_ancestors(const graph *g, symbol class, symbol_vec *out);
void type_descendants(const graph *g, symbol class, symbol_vec *out);

/* The other types that an instance of `class` can be known by: its descendants, and all that it or
 * they inherit from. */
void compatible_types(const graph *g, symbol class, symbol_vec *out);
