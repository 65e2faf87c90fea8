/* present.h: a declaration as people read it.
 *
 * Text is appended to `out`. It comes from the source, so it still needs escaping for wherever it
 * is shown. `text` is the content of the declaration's file. */
#pragma once

#include "base/strbuf.h"
#include "graph/query.h"

/* Longer ones end in an ellipsis. */
enum {
    PRESENT_MAX_SIGNATURE = 400,
    PRESENT_MAX_DOC = 4000,
};

typedef enum {
    RATING_SIMPLE,       /* Cyclomatic and cognitive complexity are both 5 or less... */
    RATING_MODERATE,     /* ...15 or less... */
    RATING_COMPLEX,      /* ...30 or less... */
    RATING_VERY_COMPLEX, /* ...or one is higher. */
} rating;

/* A module is named by its path, and a closure by its context. */
void present_name(strbuf *out, const graph *g, symbol s);

/* The names of its owners and its own, joined by dots in every language: "Outer.Inner.method".
 * Those of a closure's owners follow its name. */
void present_qualified_name(strbuf *out, const graph *g, symbol s);
const char *present_full_name(arena *pool, const graph *g, symbol s);

/* The signature on one line, without decorators, comments or the start of the body. */
void present_signature(strbuf *out, const facts *file, decl_id id, slice text);

/* The documentation without comment marks, quotes and common indentation. Lines end in LF. */
void present_doc(strbuf *out, const facts *file, decl_id id, slice text);

/* Whether it has a body whose complexity was counted, and is more than a part of another. */
bool decl_is_measured(const facts *file, decl_id id);
rating rating_of(const decl_detail *function);
const char *rating_name(rating level);

uint32_t decl_line_count(const facts *file, decl_id id);
