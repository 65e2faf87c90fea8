/* trees.h: token trees, as `macro_rules!` reads and writes them.
 *
 * A tree is flat: a group is its opening bracket, what it holds, and its closing bracket. A
 * fragment that a rule has captured is a group too, whose brackets have no mark, so that the next
 * macro sees it whole. */
#pragma once

#include "lang/rust/tokens.h"

typedef enum {
    FRAGMENT_NONE,

    /* These stay plain tokens. */
    FRAGMENT_TT,
    FRAGMENT_IDENT,
    FRAGMENT_LIFETIME,

    /* These become groups. */
    FRAGMENT_VIS,
    FRAGMENT_META,
    FRAGMENT_PATH,
    FRAGMENT_TY,
    FRAGMENT_PAT,
    FRAGMENT_PAT_PARAM,
    FRAGMENT_LITERAL,
    FRAGMENT_EXPR,
    FRAGMENT_BLOCK,
    FRAGMENT_STMT,
    FRAGMENT_ITEM,
} fragment_kind;

typedef struct {
    slice text;
    uint8_t kind; /* A rust_token_kind. */
    char mark;
    uint8_t fragment;  /* Of a captured fragment's brackets, or of a `$` that declares one. */
    bool is_inert;     /* It is in an attribute, or is quoted. */
    bool is_captured;  /* It is part of a captured fragment, so it means the same in each use. */
    uint32_t size;     /* Of the group that it opens, else 1. */
    uint32_t gap;      /* The bytes of white space and comments before it. */
    uint32_t variable; /* Of a `$` in a rule: 1 + the number of the variable that it starts. */
    uint32_t context;  /* The expansion that took it from a rule, or 0 if it is the file's. */
    span site;         /* The written invocation that placed it, if any. */
} tree_token;

typedef VEC(tree_token) token_vec;

/* The trees that are left to read. */
typedef struct {
    const tree_token *at, *end;
} token_run;

/* Appends the tokens of `text`, which a NUL must follow. A bracket with no partner becomes a plain
 * mark, and a run of `///` lines becomes `#[doc = LINES]`. */
void rust_read_trees(slice text, token_vec *out);

/* A token that is in no text. `text` must last. */
tree_token rust_made_token(const char *text, rust_token_kind kind);

/* Moves past a fragment of that kind, if one starts here. */
bool rust_skip_fragment(token_run *in, fragment_kind kind);

static inline token_run run_of(const token_vec *tokens)
{
    return (token_run){tokens->items, tokens->len ? tokens->items + tokens->len : tokens->items};
}

static inline token_run run_inside(const tree_token *open)
{
    return (token_run){open + 1, open + open->size - 1};
}

/* The token `ahead` of the next one. Past the end, it is a TOKEN_END. */
static inline const tree_token *run_peek(const token_run *in, uint32_t ahead)
{
    static const tree_token end = {.text = {"", 0}};
    return in->end - in->at > ahead ? in->at + ahead : &end;
}

/* Moves past one tree, and gives its first token. */
static inline const tree_token *run_take(token_run *in)
{
    const tree_token *first = run_peek(in, 0);
    in->at += first->size;
    return first;
}

/* Moves past the next tree if it starts with one of the space-separated texts. */
static inline bool run_accept(token_run *in, const char *texts)
{
    const tree_token *next = run_peek(in, 0);
    return !next->fragment && next->text.len && slice_among(next->text, texts) && run_take(in);
}

/* Whether it is a name or a keyword. */
static inline bool token_is_word(const tree_token *t)
{
    return t->kind == TOKEN_NAME || t->kind >= TOKEN_ITEM;
}

static inline bool token_is_group(const tree_token *t)
{
    return t->kind == TOKEN_OPEN && !t->fragment;
}

static inline bool token_is_doc(const tree_token *t)
{
    return slice_starts_with(t->text, "///");
}

static inline bool tokens_touch(const tree_token *first, const tree_token *second)
{
    return first->text.ptr + first->text.len == second->text.ptr;
}
