/* expansion.h: a file's text with macros expanded, and where each part of it stands in the file. */
#pragma once

#include "base/hash.h"
#include "base/strbuf.h"
#include "facts/facts.h"

/* Hygiene: a name means a local variable only if both are in one context. The file's is 0, and the
 * others are multiples of the step. That of a macro defined in a function has the flag too. */
enum {
    CONTEXT_SEES_FILE = 1,
    CONTEXT_STEP = 2,
};

/* It runs up to the next. */
typedef struct {
    uint32_t start;  /* In the expanded text. */
    uint32_t origin; /* In the file, if it is a copy. */
    span invocation; /* In the file; empty outside any. */
    uint32_t context;
    uint16_t is_copy;
    uint8_t is_unsure, is_echo;
} text_piece;

typedef struct {
    uint32_t start; /* In the expanded text. */
    span name;      /* In the file. */
    slice made;     /* The name, if it is not written there. */
    name_role role;
} macro_use;

typedef struct {
    uint32_t start; /* In the expanded text. */
    slice place;
} name_spelling;

/* A zeroed one is empty. */
typedef struct {
    strbuf text;
    VEC(text_piece) pieces;
    VEC(macro_use) uses;
    VEC(name_spelling) spellings;
    span invocation;  /* The one that is being written. */
    bool is_unsure;   /* Another build may give another text than that being written. */
    uint32_t refused; /* The invocations that were left as they are, for passing a limit. */

    /* Of the text being written. */
    uint32_t context;
    bool is_echo; /* It repeats a copy in the same function, so its names are no references. */
} expansion;

/* Appends a part of the file. Its names stay references, so an argument that a macro uses twice is
 * copied once and then generated. */
void expansion_copy(expansion *self, slice file_text, span part);

/* Between these two goes what replaces an invocation that is written in the file. The facts get a
 * use of the macro at `name`, unless that is empty. */
void expansion_begin(expansion *self, span invocation, span name);
void expansion_end(expansion *self);

/* Adds a use of a name that leaves no trace in the text: of a macro in an argument, say. A name
 * that is `made` must last as long as the expansion. */
void expansion_use(expansion *self, macro_use use);

/* Appends text that is not written in the file. What it declares or uses is marked as generated. */
void expansion_generate(expansion *self, slice text);

/* Says where the declared name that comes next is written in a macro, as "KEY BACK PATH": in the
 * declaration with that key, BACK bytes before its end. That holds when the macro's lines move.
 * `place` must last as long as the expansion. */
void expansion_spell(expansion *self, slice place);

/* For the facts of the expansion of a text with that key. */
content_key expansion_key(const expansion *self, content_key plain);
void expansion_free(expansion *self);
