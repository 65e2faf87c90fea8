/* syntax.h: a syntax tree flattened for lowering.
 *
 * One cursor walk copies tree-sitter's tree into an array in preorder, so a lowering follows plain
 * pointers and switches on its own enums. Comments are kept apart and never appear as children.
 * Every accessor takes NULL, which is what a missing child is: broken code needs no extra tests. */
#pragma once

#include <tree_sitter/api.h>

#include "facts/facts.h"

/* Lowerings recurse over the tree, so its depth bounds their stack. */
enum {
    SYNTAX_MAX_DEPTH = 4000
};

typedef struct {
    uint16_t kind; /* From the language's enum; 0 for one that it does not list. */
    uint8_t field; /* Its field in the parent, from the language's enum, or 0. */
    bool named : 1;
    bool is_last : 1;
    bool is_error : 1;
    bool has_effects : 1; /* It is an EFFECT node, or contains one. */
    bool is_literal : 1;
    uint8_t literal : 3; /* The literal_kind of a LITERAL node. */
    uint32_t start, end;
    uint32_t size; /* The number of nodes in its subtree, itself included. */
} node;

/* The node kinds and fields that a language tells apart, each numbered from 1. Several grammars may
 * share one vocabulary. A language lists them in X-macros and expands those with the macros below:
 *
 *   #define KINDS(NODE, TOKEN, LITERAL, EFFECT) \
 *       NODE(call) TOKEN(AND, "&&") LITERAL(nil, NULL) EFFECT(assignment)
 *   #define FIELDS(FIELD) FIELD(name)
 *   SYNTAX_ENUMS(KINDS, FIELDS);      in a header: N_call, T_AND, N_nil, N_assignment, F_name
 *   const vocabulary words = SYNTAX_VOCABULARY(KINDS, FIELDS);
 *
 * A LITERAL is a node that lower_literal() handles. An EFFECT is an expression that assigns or
 * jumps, so that control_flow.h gives a conditional operand that contains one a branch. */
typedef struct {
    const struct vocabulary_kind {
        const char *name;
        node traits;           /* The flags of every node of this kind. */
    } * kinds;                 /* Ends with a NULL name. */
    const char *const *fields; /* Ends with NULL. */
} vocabulary;

/* clang-format off */

/* Every vocabulary has these fields, which the shared lowering reads. */
#define SYNTAX_SHARED_FIELDS(FIELD) \
    FIELD(alternative) FIELD(body) FIELD(condition) FIELD(consequence) FIELD(operator)

#define SYNTAX_NODE_ENUM(name) N_##name,
#define SYNTAX_TOKEN_ENUM(name, text) T_##name,
#define SYNTAX_LITERAL_ENUM(name, kind) N_##name,
#define SYNTAX_FIELD_ENUM(name) F_##name,
#define SYNTAX_NODE(name) {#name, {.named = 1}},
#define SYNTAX_TOKEN(name, text) {text, {0}},
#define SYNTAX_LITERAL(name, kind) {#name, {.named = 1, .is_literal = 1, .literal = LITERAL_##kind}},
#define SYNTAX_EFFECT(name) {#name, {.named = 1, .has_effects = 1}},
#define SYNTAX_FIELD(name) #name,
#define SYNTAX_ENUMS(KINDS, FIELDS) \
    enum { N_OTHER, KINDS(SYNTAX_NODE_ENUM, SYNTAX_TOKEN_ENUM, SYNTAX_LITERAL_ENUM, SYNTAX_NODE_ENUM) }; \
    enum { F_LAST_SHARED = F_SHARED_END - 1, FIELDS(SYNTAX_FIELD_ENUM) }
#define SYNTAX_VOCABULARY(KINDS, FIELDS) \
    {(const struct vocabulary_kind[]){KINDS(SYNTAX_NODE, SYNTAX_TOKEN, SYNTAX_LITERAL, SYNTAX_EFFECT) {0}}, \
     (const char *const[]){SYNTAX_SHARED_FIELDS(SYNTAX_FIELD) FIELDS(SYNTAX_FIELD) NULL}}

enum { F_OTHER, SYNTAX_SHARED_FIELDS(SYNTAX_FIELD_ENUM) F_SHARED_END };
/* clang-format on */

/* A grammar's symbol and field ids in terms of a vocabulary. */
typedef struct syntax_table syntax_table;

syntax_table *syntax_table_new(const TSLanguage *grammar, const vocabulary *words);
void syntax_table_free(syntax_table *table);

/* A flattened tree. A zeroed one is empty, and flattening reuses its memory. */
typedef struct {
    VEC(node) nodes; /* The root comes first. */
    VEC(span) comments;
    u32_vec open;
    uint32_t first_error; /* 1 + the offset of the first syntax error, or 0. */
} syntax;

/* Refuses a tree deeper than SYNTAX_MAX_DEPTH. Tokens that the parser made up are left out. */
cg_status syntax_flatten(syntax *self, const TSTree *tree, const syntax_table *table,
                         cg_error *err);
void syntax_free(syntax *self);

/* For a vector sorted by its items' uint32_t `member`: how many have one of at most `limit`. */
#define count_up_to(v, member, limit) \
    count_keys_up_to((v)->len ? &(v)->items->member : NULL, (v)->len, sizeof *(v)->items, limit)
uint32_t count_keys_up_to(const uint32_t *keys, uint32_t count, size_t stride, uint32_t limit);

static inline int node_kind(const node *n)
{
    return n ? n->kind : 0;
}

/* Whether `n` is of one of the kinds, as in node_is(n, N_list, N_tuple). */
#define node_is(n, ...) kind_among(node_kind(n), (const int[]){__VA_ARGS__, N_OTHER})

static inline bool kind_among(int kind, const int *kinds)
{
    while (*kinds && *kinds != kind)
        kinds++;
    return *kinds;
}

/* The entry for the kind of `n` in an array that is indexed by kind; 0 beyond its end. */
#define BY_KIND(table, n) ((size_t)node_kind(n) < COUNT_OF(table) ? (table)[node_kind(n)] : 0)

static inline uint32_t node_start(const node *n)
{
    return n ? n->start : 0;
}

static inline span node_span(const node *n)
{
    return n ? (span){n->start, n->end} : (span){0};
}

static inline const node *node_first(const node *n)
{
    return n && n->size > 1 ? n + 1 : NULL;
}

static inline const node *node_next(const node *n)
{
    return n && !n->is_last ? n + n->size : NULL;
}

/* `n` itself or the first later sibling that is a named node. */
static inline const node *node_skip_tokens(const node *n)
{
    while (n && !n->named)
        n = node_next(n);
    return n;
}

static inline const node *node_first_named(const node *n)
{
    return node_skip_tokens(node_first(n));
}

static inline const node *node_next_named(const node *n)
{
    return node_skip_tokens(node_next(n));
}

static inline const node *node_last_named(const node *n)
{
    const node *last = node_first_named(n);
    while (node_next_named(last))
        last = node_next_named(last);
    return last;
}

/* `n` itself or the first later sibling in that field. */
static inline const node *node_seek_field(const node *n, int field)
{
    while (n && n->field != field)
        n = node_next(n);
    return n;
}

static inline const node *node_field(const node *n, int field)
{
    return node_seek_field(node_first(n), field);
}

static inline const node *node_next_in_field(const node *n)
{
    return n ? node_seek_field(node_next(n), n->field) : NULL;
}

/* The first child of that kind. */
static inline const node *node_child(const node *n, int kind)
{
    n = node_first(n);
    while (n && n->kind != kind)
        n = node_next(n);
    return n;
}

#define each_child(child, n) \
    for (const node *child = node_first(n); child; child = node_next(child))

#define each_named(child, n) \
    for (const node *child = node_first_named(n); child; child = node_next_named(child))

#define each_field(child, n, field) \
    for (const node *child = node_field(n, field); child; child = node_next_in_field(child))
