/* shapes.h: the members that are tied because a value of one type is used as another, in a language
 * where a type fits by its members alone. Needs WORKER_STACK_BYTES. */
#pragma once

#include "graph/meaning.h"

/* `members` and `others` have one name. Appends those namesakes, a library's too, that one of
 * `members` stands in for, or the reverse. Values are followed near the declarations of `others`,
 * and wherever the types of `members` are used. */
void shapes_find_ties(resolver *r, const symbol_vec *members, const symbol_vec *others,
                      symbol_vec *out);
