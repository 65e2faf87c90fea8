/* lexer.h: the tokens of unpreprocessed C and C++, with only the kinds that the rewrite tells
 * apart. Unlike common/tokenizer.h, it may start at any offset, and is small enough to copy for
 * lookahead. */
#pragma once

#include <stdint.h>

#include "base/strbuf.h"
#include "lang/common/spelling.h"

/* Any other punctuation is a token of one character, which is its kind. */
typedef enum {
    TOKEN_END,
    TOKEN_DIRECTIVE = 128, /* From its `#` to the end of its last line. */
    TOKEN_NUMBER,          /* Also a character. */
    TOKEN_STRING,
    TOKEN_SCOPE,
    TOKEN_ARROW,
    TOKEN_ELLIPSIS,
    TOKEN_WORD, /* An identifier. All later kinds are keywords. */

    KEY_TYPE,
    KEY_TAG,
    KEY_SPECIFIER,
    KEY_TYPEOF,
    KEY_DECLTYPE,
    KEY_ATTRIBUTE, /* It is blanked, with the parentheses that follow. */
    KEY_EXCEPTIONS,
    KEY_OPERATOR,
    KEY_TEMPLATE,
    KEY_NAMESPACE,
    KEY_USING,
    KEY_ACCESS,
    KEY_CONTROL, /* A header in parentheses follows. */
    KEY_BLOCK,   /* A statement follows. */
    KEY_CASE,
    KEY_OTHER,
} token_kind;

typedef struct {
    uint32_t start, end;
    uint32_t match; /* For an opening bracket in a list of tokens: its partner's index, or 0. */
    uint8_t kind;
    bool starts_line;
} token;

typedef struct {
    slice text;
    uint32_t at;
    bool is_cpp;
    bool in_directive; /* A `#` is then punctuation. */
} lexer;

/* Reads a token, skipping comments. A quote that its line does not close is punctuation. */
token c_next_token(lexer *self);

/* A lexer for what follows the `#` of a directive. */
lexer c_directive_lexer(const lexer *file, token directive);

typedef enum {
    DIRECTIVE_OTHER,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEFINE,
    DIRECTIVE_IF,
    DIRECTIVE_IF_NEVER, /* `#if 0`, which is a way to write a comment. */
    DIRECTIVE_ELSE,     /* Also `#elif`. */
    DIRECTIVE_ENDIF,
} directive_kind;

/* Reads a directive's name. */
directive_kind c_read_directive(lexer *line);

/* Reads what an `#include` names: with its angle brackets, but without its quotes. May be empty. */
slice c_read_specifier(lexer *line);

/* Appends the rest of a directive as one line, without comments. */
void c_join_tokens(strbuf *out, lexer line);

/* The same, after the name of a macro. It starts with its parameters, or else with a space. */
slice c_definition_text(arena *pool, lexer line);

static inline slice token_text(slice text, token t)
{
    return (slice){text.ptr + t.start, t.end - t.start};
}
