#include "lang/common/control_flow.h"

enum {
    MAX_CONDITION_DEPTH = 12, /* Each operator of a chain searches all that lies to its left. */
    MAX_ELIF_DEPTH = 100,     /* Flow analysis is quadratic in the depth of branches. */
};

static void open_branch(lowering *lx, branch_kind kind, op_id condition, const node *n)
{
    emit(lx, OP_BRANCH, kind, node_start(n), condition, 0);
    lx->branch_depth++;
}

static op_id open_arm(lowering *lx, arm_kind kind, const node *arm)
{
    return emit(lx, OP_ARM, kind, node_start(arm), 0, 0);
}

op_id close_branch(lowering *lx, const node *n)
{
    emit(lx, OP_END, 0, node_span(n).end, 0, 0);
    lx->branch_depth--;
    return 0;
}

void open_optional(lowering *lx, op_id condition, const node *n)
{
    open_branch(lx, BRANCH_IF, condition, n);
    open_arm(lx, ARM_CASE, n);
}

void open_loop(lowering *lx, op_id subject, const node *n)
{
    open_branch(lx, BRANCH_LOOP, subject, n);
    open_arm(lx, ARM_CASE, n);
}

/* Conditions. */

static slice operator_of(const lowering *lx, const node *n)
{
    return text_of(lx, node_field(n, F_operator));
}

static bool is_and(slice sign)
{
    return slice_is(sign, "&&") || slice_is(sign, "and");
}

static bool is_or(slice sign)
{
    return slice_is(sign, "||") || slice_is(sign, "or");
}

/* Visits each test whose result follows from the outcome of `n`: if `a && !b` is true, then `a`
 * holds and `b` does not. Returns whether any visit returned true. */
static bool visit_tests(lowering *lx, const node *n, bool outcome, test_visitor *visit, int depth)
{
    if (!n || !visit || depth == MAX_CONDITION_DEPTH)
        return false;
    const node *first = node_first(n), *second = node_next(first), *third = node_next(second);
    slice prefix = first && !first->named ? text_of(lx, first) : SLICE("");
    if (slice_is(prefix, "(") && third && third->is_last && !third->named)
        return visit_tests(lx, second, outcome, visit, depth + 1);
    if (slice_is(prefix, "!") || slice_is(prefix, "not"))
        return visit_tests(lx, second, !outcome, visit, depth + 1);
    if (!(outcome ? is_and : is_or)(operator_of(lx, n)))
        return visit(lx, n, outcome);
    bool any = false;
    each_named(operand, n)
        any |= visit_tests(lx, operand, outcome, visit, depth + 1);
    return any;
}

void assume(lowering *lx, const control_rules *rules, const node *condition, bool outcome)
{
    visit_tests(lx, condition, outcome, rules->narrow, 0);
}

static bool narrows(lowering *lx, const control_rules *rules, const node *condition, bool outcome)
{
    return visit_tests(lx, condition, outcome, rules->is_type_test, 0);
}

/* Opens a block if the condition declares variables, which only the first arm sees. Those that a
 * false condition declares, as in `if (!(x instanceof T t)) return;`, outlast the statement. */
static bool open_condition_scope(lowering *lx, const control_rules *rules, const node *condition)
{
    bool declares = visit_tests(lx, condition, true, rules->declares, 0);
    if (declares)
        builder_open_block(lx->out);
    return declares;
}

void emit_guard(lowering *lx, guard_kind kind, op_id condition, op_id value)
{
    if (condition && (kind >= GUARD_ARM || value > condition))
        emit(lx, OP_GUARD, kind, op_at(lx, condition)->at, condition, value);
}

op_id as_test(lowering *lx, op_id id, test_kind kind)
{
    if (op_at(lx, id)->kind == OP_MIX)
        op_at(lx, id)->flags = op_at(lx, id)->flags % OP_ONE_TEST + kind * OP_ONE_TEST;
    return id;
}

op_id as_written_test(lowering *lx, op_id id, const node *n)
{
    static const char *const signs[] = {
        [TEST_NOT] = "! not",       [TEST_AND] = "&& and",     [TEST_OR] = "|| or",
        [TEST_EQUAL] = "== === is", [TEST_UNEQUAL] = "!= !==", [TEST_IN] = "in",
    };
    const node *first = node_first(n), *sign = first && first->named ? node_next(first) : first;
    slice text = sign ? text_of(lx, sign) : SLICE("");
    if (sign != first && slice_starts_with(text, "not"))
        return as_test(lx, id, TEST_NOT_IN);
    if (slice_starts_with(text, "is") && slice_ends_with(text, "not"))
        return as_test(lx, id, TEST_UNEQUAL);
    for (test_kind kind = TEST_NOT; kind < COUNT_OF(signs); kind++)
        if (word_is_listed(text, signs[kind]))
            return as_test(lx, id, kind);
    return id;
}

static op_id lower_test(lowering *lx, const control_rules *rules, const node *condition)
{
    op_id tested = rules->expression(lx, condition);
    imply_member_call(lx, tested, rules->truth_members);
    return tested;
}

/* Statements. */

static op_id lower_consequence(lowering *lx, const control_rules *rules, const node *clause)
{
    assume(lx, rules, node_field(clause, F_condition), true);
    return rules->consequence ? rules->consequence(lx, clause)
                              : rules->statement(lx, node_field(clause, F_consequence));
}

/* Starts the arm of an `elif`. That is one more arm of the open branch, unless the later arms
 * depend on its condition's effects or on the narrowing by `failed`, the condition before it. It
 * then opens a branch inside an `else`. */
static void open_elif(lowering *lx, const control_rules *rules, const node *clause,
                      const node *failed)
{
    const node *condition = node_field(clause, F_condition);
    bool nests = lx->branch_depth < MAX_ELIF_DEPTH &&
                 ((condition && condition->has_effects) || narrows(lx, rules, failed, false));
    open_arm(lx, nests ? ARM_OTHERWISE : ARM_CASE, clause);
    assume(lx, rules, failed, false);
    op_id tested = lower_test(lx, rules, condition);
    if (nests)
        open_optional(lx, tested, clause);
    else
        emit_guard(lx, GUARD_ARM, tested, 0);
}

op_id lower_if(lowering *lx, const control_rules *rules, const node *n)
{
    const node *condition = node_field(n, F_condition), *other = node_field(n, F_alternative);
    uint32_t outer_depth = lx->branch_depth;
    bool has_scope = open_condition_scope(lx, rules, condition);
    open_optional(lx, lower_test(lx, rules, condition), n);
    op_id first = lower_consequence(lx, rules, n), last = 0;
    if (has_scope)
        builder_close_block(lx->out);

    for (; other && other->kind && other->kind == rules->elif_kind;
         other = node_next_in_field(other)) {
        open_elif(lx, rules, other, condition);
        lower_consequence(lx, rules, other);
        condition = node_field(other, F_condition);
    }
    if (other || narrows(lx, rules, condition, false)) {
        /* Some grammars wrap the statement and its `else` in a clause. */
        bool wraps = text_is(lx, node_first(other), "else");
        open_arm(lx, ARM_OTHERWISE, wraps ? node_first_named(other) : other ? other : n);
        assume(lx, rules, condition, false);
        last = wraps ? lower_children(lx, other, rules->statement) : rules->statement(lx, other);
    }
    while (lx->branch_depth > outer_depth)
        close_branch(lx, n);
    if (!rules->statements_have_values || !other || !(first || last))
        return 0;

    /* An arm that diverges has no value, and adds nothing to the type of the whole. */
    list_id values = first && last ? LIST(lx, first, last) : LIST(lx, first ? first : last);
    return emit_on(lx, OP_MIX, MIX_EITHER, 0, values);
}

op_id lower_loop(lowering *lx, const control_rules *rules, const node *n, const node *condition,
                 const node *update)
{
    bool has_scope = open_condition_scope(lx, rules, condition);
    open_loop(lx, lower_test(lx, rules, condition), n);
    assume(lx, rules, condition, true);
    rules->statement(lx, node_field(n, F_body));
    for (; update; update = node_next_in_field(update))
        rules->statement(lx, update);
    if (has_scope)
        builder_close_block(lx->out);
    return close_branch(lx, n);
}

/* The body always runs, so its assignments replace earlier ones, unless a jump skips them. */
op_id lower_do_while(lowering *lx, const control_rules *rules, const node *n)
{
    open_branch(lx, BRANCH_LOOP, 0, n);
    open_arm(lx, ARM_OTHERWISE, n);
    rules->statement(lx, node_field(n, F_body));
    rules->expression(lx, node_field(n, F_condition));
    return close_branch(lx, n);
}

op_id lower_try(lowering *lx, const control_rules *rules, const node *n, int catch_kind,
                int finally_kind)
{
    open_branch(lx, BRANCH_TRY, 0, n);
    open_arm(lx, ARM_OTHERWISE, n);
    if (!rules->function_scoped)
        builder_open_block(lx->out);
    each_named(part, n)
        if (part->kind != catch_kind && part->kind != finally_kind)
            rules->statement(lx, part);
    if (!rules->function_scoped)
        builder_close_block(lx->out);

    each_named(clause, n) {
        if (clause->kind != catch_kind)
            continue;
        open_arm(lx, ARM_CATCH, clause);
        if (rules->function_scoped)
            rules->handler(lx, clause);
        else
            lower_in_block(lx, clause, rules->handler);
    }
    close_branch(lx, n);
    lower_children(lx, node_child(n, finally_kind), rules->statement);
    return 0;
}

switch_state open_switch(lowering *lx, op_id subject, const node *n)
{
    open_branch(lx, BRANCH_SWITCH, subject, n);
    return (switch_state){.outer_case_depth = lx->case_depth};
}

/* Cases that fall into each other share one arm, in which all but the last are optional:
 *
 *   case 1: a(); case 2: b(); break;        is lowered as        case 1, 2: if (...) a(); b(); */
void open_case(lowering *lx, switch_state *s, const node *clause, bool is_default,
               bool falls_through)
{
    if (s->optional)
        close_branch(lx, s->optional);
    if (!s->falls_through)
        s->arm = open_arm(lx, ARM_CASE, clause);
    if (is_default)
        op_at(lx, s->arm)->sub = ARM_OTHERWISE;
    s->falls_through = falls_through && node_next_named(clause);
    bool is_only_label = text_is(lx, clause + clause->size - 1, ":");
    s->optional = s->falls_through && !is_only_label ? clause : NULL;
    if (s->optional)
        open_optional(lx, 0, clause);
    lx->case_depth = lx->branch_depth;
}

op_id close_switch(lowering *lx, const switch_state *s, const node *n)
{
    if (s->optional)
        close_branch(lx, s->optional);
    lx->case_depth = s->outer_case_depth;
    return close_branch(lx, n);
}

bool case_falls_through(const lowering *lx, const node *clause)
{
    const node *last = node_last_named(clause);
    while (text_is(lx, node_first(last), "{"))
        last = node_last_named(last);
    return !slice_among(text_of(lx, node_first(last)),
                        "break return continue goto throw yield co_return");
}

/* Jumps. */

op_id lower_exit(lowering *lx, const control_rules *rules, op_kind kind, const node *n)
{
    emit(lx, kind, 0, n->start, lower_first(lx, n, rules->expression), 0);
    return 0;
}

op_id emit_jump(lowering *lx, const node *n)
{
    emit(lx, OP_JUMP, text_is(lx, node_first(n), "goto") ? JUMP_AWAY : JUMP_LOOP, n->start, 0, 0);
    return 0;
}

op_id lower_break(lowering *lx, const node *n)
{
    if (node_first_named(n))
        return emit_jump(lx, n);
    if (!lx->case_depth || lx->case_depth != lx->branch_depth)
        emit(lx, OP_JUMP, JUMP_BREAK, n->start, 0, 0);
    return 0;
}

/* The return is optional, since the function goes on after it. */
op_id emit_yield(lowering *lx, const node *n, const char *generator, op_id value)
{
    open_optional(lx, 0, n);
    emit(lx, OP_RETURN, 0, n->start, emit_collection(lx, generator, LIST(lx, value)), 0);
    return close_branch(lx, n);
}

/* Expressions. Most operands neither assign nor narrow, and those get no branch. */

op_id lower_guarded(lowering *lx, const control_rules *rules, const node *operand,
                    const node *condition, bool outcome)
{
    if (!operand || !(operand->has_effects || narrows(lx, rules, condition, outcome)))
        return rules->expression(lx, operand);
    open_optional(lx, 0, operand);
    assume(lx, rules, condition, outcome);
    op_id value = rules->expression(lx, operand);
    if (!operand->has_effects && !rules->merges_narrowing)
        emit(lx, OP_JUMP, JUMP_AWAY, operand->end, 0, 0); /* Nothing outlasts an arm that jumps. */
    close_branch(lx, operand);
    return value;
}

bool is_short_circuit(const lowering *lx, const node *n)
{
    slice sign = operator_of(lx, n);
    return is_and(sign) || is_or(sign) || slice_is(sign, "??");
}

/* Adds the operands to the open list, and gives the last. Where the value is an operand, `a || b ||
 * c` is one list. */
static op_id add_operands(lowering *lx, const control_rules *rules, const node *n, slice sign)
{
    const node *left = node_first_named(n);
    op_id last;
    if (rules->logic_gives_operand && slice_equals(operator_of(lx, left), sign))
        last = add_operands(lx, rules, left, sign);
    else
        list_add(lx, last = lower_test(lx, rules, left));
    for (const node *right = left; (right = node_next_named(right));) {
        op_id value = lower_guarded(lx, rules, right, left, is_and(sign));
        if (is_and(sign))
            emit_guard(lx, rules->logic_gives_operand ? GUARD_AND : GUARD_TRUE, last, value);
        else if (is_or(sign))
            emit_guard(lx, GUARD_FALSE, last, value);
        list_add(lx, last = value);
    }
    return last;
}

op_id lower_short_circuit(lowering *lx, const control_rules *rules, const node *n)
{
    uint32_t mark = list_open(lx);
    add_operands(lx, rules, n, operator_of(lx, n));
    list_id operands = list_close(lx, mark);
    if (!rules->logic_gives_operand)
        return as_written_test(lx, emit_mix(lx, n, MIX_TEST, operands), n);

    /* `a && b` is `a` only when that is empty or false, and so carries no data. */
    return is_and(operator_of(lx, n))
               ? list_nth(lx, operands, list_items(lx, operands).len - 1)
               : as_written_test(lx, emit_mix(lx, n, MIX_EITHER, operands), n);
}

op_id lower_ternary(lowering *lx, const control_rules *rules, const node *condition,
                    const node *then, const node *otherwise)
{
    op_id tested = lower_test(lx, rules, condition), first, second;
    if (then && otherwise &&
        (rules->merges_narrowing || then->has_effects || otherwise->has_effects)) {
        open_optional(lx, tested, condition);
        assume(lx, rules, condition, true);
        first = rules->expression(lx, then);
        open_arm(lx, ARM_OTHERWISE, otherwise);
        assume(lx, rules, condition, false);
        second = rules->expression(lx, otherwise);
        close_branch(lx, otherwise);
    } else {
        first = then ? lower_guarded(lx, rules, then, condition, true) : tested;
        emit_guard(lx, GUARD_TRUE, tested, first);
        second = lower_guarded(lx, rules, otherwise, condition, false);
        emit_guard(lx, GUARD_FALSE, tested, second);
    }
    return emit(lx, OP_MIX, MIX_EITHER, node_start(condition), 0, LIST(lx, first, second));
}

op_id emit_compound_assignment(lowering *lx, op_id target, mix_kind kind, op_id operand)
{
    op_id before = emit_copy(lx, target);
    return emit_assign(lx, target, emit_on(lx, OP_MIX, kind, 0, LIST(lx, before, operand)));
}
