/* rules.h: the rules of one `macro_rules!`, and one step of expansion by them. */
#pragma once

#include "lang/rust/trees.h"

typedef struct {
    const tree_token *matcher, *transcriber; /* Their opening brackets. */
    uint32_t variable_count;
} macro_rule;

typedef VEC(macro_rule) rule_vec;

/* Reads `(MATCHER) => {TRANSCRIBER}; ...`, as far as it is well formed. A NUL must follow `text`.
 */
rule_vec rust_read_rules(arena *pool, slice text);

typedef struct {
    slice crate;      /* What `$crate` stands for. */
    uint32_t context; /* For the tokens that the rule supplies. */
    span site;
    int64_t *fuel; /* Each token that is read or written takes one. Below 0, all is given up. */
} rule_use;

/* Appends what the first rule that matches makes of `input`. False if none does. */
bool rust_apply_rules(const rule_vec *rules, token_run input, const rule_use *use, token_vec *out);
