/* digests.h: digests of a file's symbols that formatting does not change.
 *
 * A digest is made from the symbol's own tokens alone, so no edit elsewhere alters it. White space,
 * comments and documentation do not count, nor does what a formatter may add or take away without
 * changing the meaning: the kind of quotes, optional semicolons, trailing commas, and brackets that
 * wrap a whole value. */
#pragma once

#include "lang/language.h"

/* What is written in a symbol, without its name and without the symbols inside it. */
typedef struct {
    uint64_t signature; /* Of a function or class; 0 for the rest. */
    uint64_t body;
    uint32_t tokens;
} symbol_digest;

/* Whether it has a digest of its own: the module, and each written symbol that is not in a
 * function. The invocation of a macro belongs to what is around it. */
bool decl_has_digest(const facts *file, decl_id id);

/* One for each declaration. The caller frees them. */
symbol_digest *digests_of(const facts *file, const language *lang, slice text);
