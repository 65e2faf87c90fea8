/* ties.h: the declarations that must have one name, and all that one written name may stand for.
 *
 * An edge has one target. A name may be bound to more: a member of each side of a union, all the
 * overloads that an import brings. Vectors are appended to, perhaps with repeats and with the
 * symbols of libraries. These run the resolver, so they need WORKER_STACK_BYTES. */
#pragma once

#include "graph/meaning.h"

/* What the op `named` may mean. Of overloads, a call means the one that it is sure to run. */
void ties_of_name(resolver *r, file_id file, op_id named, symbol_vec *out);

/* The parameter that a keyword argument of `call` fills, or the field of a generated constructor.
 * It may be the parameter that collects the keywords that are left. */
void ties_of_keyword(resolver *r, file_id file, op_id call, op_id argument, symbol_vec *out);

/* What a dotted name in the documentation of `scope` means. `names` has one or more. */
void ties_of_link(resolver *r, symbol scope, const slice *names, uint32_t count, symbol_vec *out);

/* The namesakes that are one thing with a declaration: its prototypes, its versions for other
 * builds, its constructors, and the members that it overrides or implements, and the reverse. */
void ties_of_declaration(resolver *r, symbol s, symbol_vec *out);

/* Only those that it takes its name from: what it overrides or implements, or a test's fixture. */
void ties_to_bases(resolver *r, symbol member, symbol_vec *out);

/* Whether a class may have members that the project does not declare. */
bool class_has_outside_base(resolver *r, symbol class);

/* Whether a member may override or implement one of a base that nothing declares. */
bool may_override_unseen(resolver *r, symbol member);
