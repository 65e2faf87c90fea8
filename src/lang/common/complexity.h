/* complexity.h: cyclomatic and cognitive complexity, by one set of rules for all languages.
 *
 * A language only says which construct a node is. docs/guide/analyses.md has the rules. */
#pragma once

#include "lang/common/syntax.h"

/* The comments give what each adds to cyclomatic, then to cognitive complexity. "Nests" means that
 * its children lie one level deeper, except those that the classifier calls CONSTRUCT_HEAD. */
typedef enum {
    CONSTRUCT_NONE,
    CONSTRUCT_IF,      /* 1; 1 + depth; nests. Also `?:`. */
    CONSTRUCT_ELSE_IF, /* 1; 1; its body is as deep as its `if`'s. */
    CONSTRUCT_ELSE,    /* 0; 1. The keyword or its clause, unless an `if` follows at once. */
    CONSTRUCT_LOOP,    /* 1; 1 + depth; nests. */
    CONSTRUCT_SWITCH,  /* 0; 1 + depth; nests. */
    CONSTRUCT_CASE,    /* 1; 0. Not the default. Also a guard, and a comprehension's clause. */
    CONSTRUCT_CATCH,   /* 1; 1 + depth; nests. */
    CONSTRUCT_AND,     /* 1; 1 for each run of one operator. This is the operator's token. */
    CONSTRUCT_OR,
    CONSTRUCT_LOGICAL,  /* Parentheses, or the expression of such a token: a run goes on. */
    CONSTRUCT_JUMP,     /* 0; 1. `goto`, and `break` or `continue` with a label. */
    CONSTRUCT_LAMBDA,   /* Nests, and counts towards both numbers of the function around it. */
    CONSTRUCT_FUNCTION, /* Nests, and counts only towards the cognitive number around it. */

    /* A flag for a node that is its parent's condition or header, and so is no deeper than it. */
    CONSTRUCT_HEAD = 1 << 4,
} construct;

/* Returns the `construct` that `n` is. It is called for every descendant of a function, tokens
 * too. */
typedef int construct_classifier(const node *n, const node *parent);

/* Sets the cyclomatic, cognitive and nesting figures of `out`. */
void complexity_measure(const node *function, construct_classifier *classify, decl_detail *out);
