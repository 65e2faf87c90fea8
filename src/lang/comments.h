/* comments.h: comments and doc strings, by a language's lexical_rules. */
#pragma once

#include "base/strbuf.h"
#include "lang/language.h"

typedef VEC(span) span_vec;

/* Replaces the content of `out` with the comments of a text, marks included, in order. */
void comments_find(span_vec *out, const lexical_rules *rules, slice text);

/* The same for all that is no code: comments, strings, the text between tags, and `#if 0`. */
void comments_and_strings_find(span_vec *out, const lexical_rules *rules, slice text);

/* The one of the sorted spans that holds `offset`, or NULL. */
const span *span_holding(const span_vec *spans, uint32_t offset);

/* The mark that opens a comment, if `text` starts with one; else empty. */
slice comment_opener(const lexical_rules *rules, slice text);

/* The mark that opens a comment, if `text` ends with one; else empty. */
slice comment_opener_at_end(const lexical_rules *rules, slice text);

/* The mark that closes a block comment, if `text` ends with one; else empty. */
slice comment_closer(const lexical_rules *rules, slice text);

/* Appends the text of a doc comment or doc string that starts in `column`, without its marks,
 * quotes and common indentation. Lines end in LF, except the last. */
void comment_append_doc(strbuf *out, const lexical_rules *rules, slice doc, uint32_t column);
