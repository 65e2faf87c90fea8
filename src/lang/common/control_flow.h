/* control_flow.h: lowers branches, loops and jumps in one way for all languages.
 *
 * These helpers decide which assignments reach a use, and so what taint analysis finds and how sure
 * a receiver's type is. They find a construct's parts by SYNTAX_SHARED_FIELDS. Each takes the node
 * of the whole construct as `n`, and returns its value or 0. tests/fixtures/conformance checks that
 * all languages agree. */
#pragma once

#include "lang/common/lower.h"

/* Is given one test of a condition, such as `x instanceof A`, and whether that holds or fails. */
typedef bool test_visitor(lowering *lx, const node *test, bool holds);

/* How a language lowers the parts of a construct. Only the first two are required. */
typedef struct {
    node_lowerer *expression, *statement; /* Both take NULL. */
    node_lowerer *consequence; /* Lowers the body of the `if` or `elif` that it is given. */
    node_lowerer *handler;     /* Lowers a catch clause: its variable, then its body. */

    test_visitor *is_type_test; /* Whether the test tells the type of a local. */
    test_visitor *narrow;       /* Emits the OP_NARROW for such a test, and ignores others. */
    test_visitor *declares;     /* Whether the test declares variables, as `if let` does. */

    const char *truth_members; /* One of them runs when an object is tested. */

    int elif_kind;               /* The kind of a flat `elif` clause, if there is one. */
    bool function_scoped;        /* A try or catch block is no scope. */
    bool statements_have_values; /* An `if` has the value of the arm that ran. */
    bool logic_gives_operand;    /* `a || b` is `a` or `b`, and not a boolean. */

    /* In `test(x) && x.f()` and in `?:`, the narrowed type stays a possible one afterwards, as it
     * does after an `if`. Otherwise the narrowing ends with the operand. */
    bool merges_narrowing;
} control_rules;

/* Each of these two opens a branch with one arm, which close_branch() ends. An optional arm may or
 * may not run. In a for-each loop, the caller assigns the variables and then lowers the body. */
void open_optional(lowering *lx, op_id condition, const node *n);
void open_loop(lowering *lx, op_id subject, const node *n);
op_id close_branch(lowering *lx, const node *n);

/* Narrows the locals that `condition`, already lowered, tests, given that it had that outcome. */
void assume(lowering *lx, const control_rules *rules, const node *condition, bool outcome);

void emit_guard(lowering *lx, guard_kind kind, op_id condition, op_id value);

/* Each says what an op tests, if it is an OP_MIX, and returns it. The second goes by `n`'s
 * operator. */
op_id as_test(lowering *lx, op_id id, test_kind kind);
op_id as_written_test(lowering *lx, op_id id, const node *n);

/* Statements. The caller lowers any initialiser first, in a block if it declares variables. */

op_id lower_if(lowering *lx, const control_rules *rules, const node *n);

/* A loop that tests first. `update` is the first of the nodes, all in one field, that follow each
 * iteration. It and `condition` may be NULL. */
op_id lower_loop(lowering *lx, const control_rules *rules, const node *n, const node *condition,
                 const node *update);
op_id lower_do_while(lowering *lx, const control_rules *rules, const node *n);

/* The children of `n` that are of neither kind make up the protected block. */
op_id lower_try(lowering *lx, const control_rules *rules, const node *n, int catch_kind,
                int finally_kind);

/* A switch that is being lowered. The members are private. */
typedef struct {
    op_id arm;            /* That of the current case, and of those that fall into it. */
    bool falls_through;   /* The current case does. */
    const node *optional; /* The current case, if it has a branch of its own. */
    uint32_t outer_case_depth;
} switch_state;

/* The caller opens each case and then lowers its labels and statements. */
switch_state open_switch(lowering *lx, op_id subject, const node *n);
void open_case(lowering *lx, switch_state *s, const node *clause, bool is_default,
               bool falls_through);
op_id close_switch(lowering *lx, const switch_state *s, const node *n);

/* Whether a case falls through by C's rule: it does not end in `break`, `return` or the like. */
bool case_falls_through(const lowering *lx, const node *clause);

/* Jumps. */

/* `kind` is OP_RETURN or OP_THROW. The first named child of `n` is the value. */
op_id lower_exit(lowering *lx, const control_rules *rules, op_kind kind, const node *n);
op_id emit_jump(lowering *lx, const node *n);

/* For a language in which `break` leaves a switch too. One that merely ends a case is no jump. */
op_id lower_break(lowering *lx, const node *n);

/* To its caller, a generator returns the prelude's type `generator` of what it yields. */
op_id emit_yield(lowering *lx, const node *n, const char *generator, op_id value);

/* Expressions. */

/* Lowers an operand that runs only if `condition`, which may be NULL, had that outcome. */
op_id lower_guarded(lowering *lx, const control_rules *rules, const node *operand,
                    const node *condition, bool outcome);

/* `a && b`, `a || b` or `a ?? b`, or the same with `and` or `or`. */
bool is_short_circuit(const lowering *lx, const node *n);
op_id lower_short_circuit(lowering *lx, const control_rules *rules, const node *n);

/* Without a `then`, as in GNU C's `a ?: b`, the condition is the first value. */
op_id lower_ternary(lowering *lx, const control_rules *rules, const node *condition,
                    const node *then, const node *otherwise);

/* `target += operand` and its like, where `kind` is what the operator computes. */
op_id emit_compound_assignment(lowering *lx, op_id target, mix_kind kind, op_id operand);
