/* naming.h: from a name as someone typed it to the symbols that it may mean. */
#pragma once

#include "graph/query.h"

/* Appends each symbol that `typed` names, once, a prototype as its definition. It may be a bare
 * name, or have owners before it, and before those parts of the file's path: "Class.method",
 * "Class::method", "package.module.function". Unless `only` is 0, they are declared in that file.
 * A class stands for the constructors that share its name. */
void naming_find(const graph *g, slice typed, file_id only, symbol_vec *out);

/* The same among dependencies, for an empty `out`. Namesakes that the project uses hide the rest.
 */
void naming_find_outside(const graph *g, slice typed, symbol_vec *out);

/* Keeps those of `symbols` whose name is on `line`, from 0, or else the innermost around it. A
 * prototype's place counts too. `only` is as above. */
void naming_keep_at_line(const graph *g, file_id only, uint32_t line, symbol_vec *symbols);

/* Appends at most `limit` symbols that `typed` nearly names, the nearest first. */
void naming_near_misses(const graph *g, slice typed, uint32_t limit, symbol_vec *out);

/* The innermost symbol that is named on `line`, from 0, or lies around it; else the module. */
symbol naming_at_line(const graph *g, file_id file, uint32_t line);
