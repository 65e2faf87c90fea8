/* rewrite.h: the pass that makes unpreprocessed text fit a grammar that knows no macros.
 *
 * It overwrites whole tokens in place, so offsets and lines stay as they are. It goes by a word's
 * position and spelling style, never by a list of known macros. The lowering finds what was
 * overwritten by comparing both texts (see unparsed.c).
 *
 * rewrite_tokens.c blanks directives, attributes and the `#if` branches that cannot be parsed
 * together. rewrite.c walks the rest, and hands heads and expressions to the other two files. */
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "lang/c/lexer.h"

/* How far a rule may look to either side: the list starts and ends with this many TOKEN_ENDs. */
enum {
    REWRITE_MARGIN = 4
};

typedef struct {
    char *bytes;
    slice text; /* The same bytes. */
    bool is_cpp;
    VEC(token) tokens;  /* Index 0 means "none". */
    uint32_t next_word; /* Where the last search for a word stopped. */
} rewriter;

cg_status c_rewrite(char *text, size_t len, bool is_cpp, cg_error *err);

/* rewrite_tokens.c */

/* Lists the tokens that are left for the parser and matches their brackets. */
cg_status c_list_tokens(rewriter *r, cg_error *err);

/* Overwrites the tokens from `first` up to `end` with spaces. */
void c_blank(rewriter *r, uint32_t first, uint32_t end);

/* Blanks them too, and writes `with` over the first, which must be at least as long. */
void c_replace(rewriter *r, uint32_t first, uint32_t end, const char *with);

static inline int kind_at(const rewriter *r, uint32_t at)
{
    return r->tokens.items[at].kind;
}

static inline slice text_at(const rewriter *r, uint32_t at)
{
    return token_text(r->text, r->tokens.items[at]);
}

/* The bracket that closes the one at `at`, or 0. */
static inline uint32_t closer_of(const rewriter *r, uint32_t at)
{
    return r->tokens.items[at].match;
}

/* The token after this one, or after the whole group that it opens. */
static inline uint32_t step_over(const rewriter *r, uint32_t at)
{
    return MAX(at, closer_of(r, at)) + 1;
}

static inline bool opens_parentheses(const rewriter *r, uint32_t at)
{
    return kind_at(r, at) == '(' && closer_of(r, at);
}

static inline bool starts_line(const rewriter *r, uint32_t at)
{
    return r->tokens.items[at].starts_line;
}

/* The first of two kinds of token outside brackets, or `end`. */
static inline uint32_t find_either(const rewriter *r, uint32_t at, uint32_t end, int one, int other)
{
    while (at < end && kind_at(r, at) != one && kind_at(r, at) != other)
        at = step_over(r, at);
    return MIN(at, end);
}

static inline uint32_t find(const rewriter *r, uint32_t at, uint32_t end, int kind)
{
    return find_either(r, at, end, kind, kind);
}

/* Past a word and its arguments, if it has any. */
static inline uint32_t skip_macro(const rewriter *r, uint32_t at)
{
    return opens_parentheses(r, at + 1) ? step_over(r, at + 1) : at + 1;
}

static inline bool is_type_keyword(int kind)
{
    return kind >= KEY_TYPE && kind <= KEY_TYPEOF;
}

/* rewrite.c */

/* Returns the token after the block, which runs to `end` if it is not closed. */
uint32_t c_rewrite_block(rewriter *r, uint32_t open, uint32_t end);

/* rewrite_expressions.c. The bracket at `open` must be closed. */

void c_rewrite_expression(rewriter *r, uint32_t at, uint32_t end);
void c_rewrite_arguments(rewriter *r, uint32_t open);
void c_rewrite_list(rewriter *r, uint32_t open, bool is_enum);

/* rewrite_heads.c */

typedef enum {
    IN_FILE, /* Also in a namespace. */
    IN_CLASS,
    IN_BLOCK,
    IN_PARAMETERS,
    IN_CAST,
} head_place;

typedef struct {
    head_place place;
    uint32_t class_name; /* The token that names the class around, or 0. */
    bool has_type;       /* The type came earlier, as for `b` in `int a, b`. */
    bool needs_no_name;  /* It follows `struct a { ... }`, so it needs no declarator. */
} head_context;

typedef enum {
    HEAD_OTHER,
    HEAD_FUNCTION,
    HEAD_CLASS, /* Its bases or its body follow. */
    HEAD_ENUM,
    HEAD_MACRO, /* Nothing but macros, which are left for the caller to deal with. */
} head_shape;

typedef struct {
    head_shape shape;
    uint32_t name; /* The class's name, or the last of the macros; may be 0. */
    uint32_t end;  /* The first token that is no part of the head. */
    bool is_typedef;
} head;

head c_rewrite_head(rewriter *r, uint32_t at, head_context context);

/* What parentheses seem to hold, from least to most like parameters. */
typedef enum {
    HOLDS_ARGUMENTS,
    HOLDS_NAMES,    /* `(a, b)` */
    HOLDS_POINTERS, /* `(a *b)` */
    HOLDS_PARAMETERS,
} contents;

contents c_contents(const rewriter *r, uint32_t open);

/* Whether a word is spelled as macros are: in capitals, or as a reserved name. */
bool c_looks_like_macro(slice word);

/* Past the template arguments that open at `at`, or `at` itself if there are none. */
uint32_t c_skip_angles(const rewriter *r, uint32_t at);
