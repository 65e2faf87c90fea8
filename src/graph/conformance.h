/* conformance.h: whether types have the members that their bases and interfaces ask for.
 *
 * Members are matched by name and number of parameters. Whatever is unsure conforms. */
#pragma once

#include "graph/meaning.h"

/* A member that a type should have, and does not. */
typedef struct {
    symbol type, required;
    op_id at; /* The base that asks for it, or the value that is used as the interface. */
} missing_member;

typedef VEC(missing_member) missing_member_vec;

/* Whether it is an interface that types satisfy without naming it. */
bool decl_is_structural(const semantics *rules, const decl *d);

/* Appends what a class or an extension lacks of the bases that it names. */
void conformance_to_bases(resolver *r, symbol subtype, missing_member_vec *out);

/* Appends what the values of a file lack of the structural interfaces that they are used as. */
void conformance_of_values(resolver *r, file_id file, missing_member_vec *out);

/* Whether no base of the method's owner can have a method that it overrides. With `by_types`, the
 * types of overloads must agree, as for an edge. */
bool overrides_nothing(resolver *r, symbol method, bool by_types);
