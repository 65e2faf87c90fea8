/* expand.h: what the parts of the expansion of `macro_rules!` share. */
#pragma once

#include "base/map.h"
#include "lang/macros.h"
#include "lang/rust/rules.h"

/* definitions.c */

typedef struct {
    const rule_vec *rules; /* NULL if the project has no such macro. */
    slice crate;           /* The name by which the expanded file knows the macro's crate. */
    bool is_local;         /* It is defined in a function. */
    bool is_unsure;        /* Another build may have another definition. */
    macro_definition definition;
} rust_macro;

/* Finds the definitions of the macros that one file invokes. */
typedef struct {
    macro_scope *scope;
    u64_vec own;   /* The file's macros and imports, by name and place. */
    u32_vec globs; /* Its imports of `*`. */
    map found;     /* What other files gave, by path. */
    map rules;     /* By the address of their text. */
} macro_finder;

void rust_finder_start(macro_finder *self, macro_scope *scope);
void rust_finder_free(macro_finder *self);

/* Whether the plain facts show the invocation of a macro that may be the project's. */
bool rust_may_invoke_macros(macro_finder *self);

/* The macro that the path in `tokens` means at that offset of the file. `crate` is that of the
 * macro whose rule has the path, if one does. */
rust_macro rust_find_macro(macro_finder *self, token_run tokens, uint32_t at, slice crate);

/* splice.c */

/* What the tokens of an expansion come from. */
typedef struct {
    project *project;
    slice text;                   /* The file's. */
    VEC(macro_definition) macros; /* That of each context, from the first step on. */
} token_origins;

/* Writes `tokens` in place of an invocation in the file. */
void rust_write_tokens(expansion *out, const token_origins *from, span invocation,
                       token_run tokens);

static inline bool token_is_in(const tree_token *t, slice text)
{
    return (uintptr_t)t->text.ptr - (uintptr_t)text.ptr < text.len;
}

static inline span token_span(const tree_token *t, slice text)
{
    return (span){t->text.ptr - text.ptr, t->text.ptr - text.ptr + t->text.len};
}
