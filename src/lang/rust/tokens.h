/* tokens.h: Rust's tokens, with the kinds that the passes over its text tell apart. */
#pragma once

#include "lang/common/tokenizer.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME, /* Also a keyword that is an operand, like `self`. */
    TOKEN_LITERAL,
    TOKEN_LIFETIME,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_MARK,  /* One character of punctuation. */
    TOKEN_PATH,  /* `::` */
    TOKEN_RANGE, /* `..` */
    TOKEN_ARROW, /* `=>` */

    /* Keywords that start an item. */
    TOKEN_ITEM,      /* Any that is not listed below. */
    TOKEN_CONTAINER, /* `impl`, `mod`, `trait`: its body holds items. */
    TOKEN_CONST,
    TOKEN_EXTERN,
    TOKEN_FN,
    TOKEN_PUB,
    TOKEN_STATIC,
    TOKEN_STRUCT,
    TOKEN_MODIFIER, /* `async`, `unsafe`: it may start an expression too. */

    /* The other keywords. */
    TOKEN_KEYWORD,
    TOKEN_CRATE,
    TOKEN_ELSE,
    TOKEN_FOR,
    TOKEN_IF,
    TOKEN_IN,
    TOKEN_MATCH,
} rust_token_kind;

typedef struct {
    rust_token_kind kind;
    char mark; /* The character of a TOKEN_MARK, TOKEN_OPEN or TOKEN_CLOSE; else 0. */
    uint32_t start, end;
} rust_token;

/* A copy reads ahead without moving the original. */
typedef struct {
    tokenizer lexemes;
    slice text;
} rust_lexer;

/* A NUL must follow `text`. */
void rust_lexer_start(rust_lexer *self, slice text);

/* Skips white space and comments. */
rust_token rust_next_token(rust_lexer *self);

static inline bool rust_kind_starts_item(rust_token_kind kind)
{
    return kind >= TOKEN_ITEM && kind <= TOKEN_MODIFIER;
}
