/* hierarchy.h: questions about types. Vectors are appended to, with symbols of the project only. */
#pragma once

#include "graph/query.h"

/* The type or namespace that declares `member`, through any extension; else its parent. */
symbol graph_owner(const graph *self, symbol member);

/* The project's type or namespace that an extension is for; else the extension itself. */
symbol graph_extended(const graph *self, symbol extension);

/* The symbol whose name a call of `s` is written with: for a constructor its class, else `s`. */
static inline symbol graph_called_as(const graph *self, symbol s)
{
    return graph_decl(self, s)->kind == DECL_CONSTRUCTOR ? graph_owner(self, s) : s;
}

/* A type's members, those of its extensions too. */
void graph_members(const graph *self, symbol class, symbol_vec *out);

/* A type's direct bases and subtypes. An implicit interface counts for each type that fits it. */
void graph_supertypes(const graph *self, symbol class, symbol_vec *out);
void graph_subtypes(const graph *self, symbol class, symbol_vec *out);

/* A type's relatives at any distance, each once and the nearest first, without the type itself. */
void type_ancestors(const graph *g, symbol class, symbol_vec *out);
void type_descendants(const graph *g, symbol class, symbol_vec *out);

/* The other types an instance can be known by: its descendants, and all its and their ancestors. */
void compatible_types(const graph *g, symbol class, symbol_vec *out);

/* At any distance: the methods whose calls may dispatch to `method`, and the reverse. */
void graph_overridden(const graph *self, symbol method, symbol_vec *out);
void graph_overriders(const graph *self, symbol method, symbol_vec *out);

/* Where interfaces are implicit: the methods that one of `class` meets or is met by, through the
 * types that embed the class too. Those of libraries' interfaces are among them. */
void graph_structural_namesakes(const graph *self, symbol class, symbol method, symbol_vec *out);

/* Whether the language lets `user`, or code in it, name `target`, going by its own modifiers. */
bool graph_may_access(const graph *self, symbol user, symbol target);

/* The project's types in the type of an op, or of what a declaration holds or returns. */
void graph_types_of_op(const graph *self, file_id file, op_id id, symbol_vec *out);
void graph_types_of_symbol(const graph *self, symbol s, symbol_vec *out);
