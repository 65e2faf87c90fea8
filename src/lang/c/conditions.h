/* conditions.h: the conditions of `#if`, and whether they hold in the usual build.
 *
 * A condition is a list of terms, one a line, each an expression after a sign that says whether it
 * must be true. In the `#else` of `#ifdef A` it is "-defined A\n". */
#pragma once

#include "base/strbuf.h"
#include "base/vec.h"
#include "lang/c/lexer.h"

#define C_NEVER "+0\n"

/* The terms of one `#if`. The last is that of its current branch. */
typedef struct {
    uint32_t first, last;
} c_term_run;

/* The `#if`s that are open at a place in a file. A zeroed one is at its start. */
typedef struct {
    strbuf terms;
    VEC(c_term_run) open;
} c_conditions;

/* Takes in a directive of that kind. `line` stands after its name, and `file` after its end. */
void c_follow_conditions(c_conditions *self, directive_kind kind, lexer line, lexer file);

/* The terms from that offset on. If they are very many, one that is not known stands for them. */
slice c_condition_from(const c_conditions *self, uint32_t first);
void c_conditions_free(c_conditions *self);

/* Whether an `#if` is an include guard: `#ifndef X`, then `#define X`, and no `#endif` at once. */
bool c_is_include_guard(lexer line, lexer file);

/* A number or a truth. Unless it is sure, it is what the usual build is presumed to have. */
typedef struct {
    int64_t value;
    bool is_sure;
} estimate;

estimate c_both(estimate a, estimate b);

/* The value of a name, or whether it is `defined`. */
typedef estimate c_name_reader(void *context, slice name, bool is_tested);

/* Whether `condition` holds where `assumed` does. Without `read`, no name is known. */
estimate c_judge_condition(slice condition, slice assumed, c_name_reader *read, void *context);
