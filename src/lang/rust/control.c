/* control.c: `let`, `match`, loops and jumps. All but `let` may have a value. */
#include "lang/rust/rust.h"

static bool declares_variables(lowering *lx, const node *test, bool holds)
{
    (void)lx, (void)holds;
    return node_is(test, N_let_condition, N_let_chain);
}

const control_rules rust_control = {rust_lower_expression, rust_lower_expression,
                                    .declares = declares_variables, .statements_have_values = true};

op_id rust_lower_match(lowering *lx, const node *n)
{
    op_id subject = rust_lower_expression(lx, node_field(n, F_value));
    uint32_t mark = list_open(lx);
    switch_state cases = open_switch(lx, subject, n);
    each_named(arm, node_field(n, F_body)) {
        const node *pattern = node_field(arm, F_pattern);
        /* A match is exhaustive, so its last arm is the default. */
        open_case(lx, &cases, arm, !node_next_named(arm), false);
        builder_open_block(lx->out);
        rust_bind(lx, pattern, subject);
        rust_lower_expression(lx, node_field(pattern, F_condition));
        const node *value = arm->is_error ? arm : node_field(arm, F_value);
        list_add_known(lx, rust_lower_expression(lx, value));
        builder_close_block(lx->out);
    }
    close_switch(lx, &cases, n);
    list_id values = list_close(lx, mark);
    return values ? emit_on(lx, OP_MIX, MIX_EITHER, 0, values) : 0;
}

op_id rust_lower_loop(lowering *lx, const node *n)
{
    op_id iterable = rust_lower_expression(lx, node_field(n, F_value));
    rust_state *state = rust_state_of(lx);
    decl_id outer = state->loop_value;
    state->loop_value = 0;

    if (n->kind == N_for_expression) {
        builder_open_block(lx->out);
        open_loop(lx, 0, n);
        rust_bind(lx, node_field(n, F_pattern), rust_element_of(lx, iterable));
        rust_lower_expression(lx, node_field(n, F_body));
        close_branch(lx, n);
        builder_close_block(lx->out);
    } else {
        lower_loop(lx, &rust_control, n, node_field(n, F_condition), NULL);
    }

    op_id value = state->loop_value ? emit_local(lx, state->loop_value, ROLE_READ) : 0;
    state->loop_value = outer;
    return value;
}

op_id rust_lower_jump(lowering *lx, const node *n)
{
    const node *first = node_first_named(n);
    bool has_label = node_kind(first) == N_label;
    op_id value = rust_lower_expression(lx, has_label ? node_next_named(first) : first);

    rust_state *state = rust_state_of(lx);
    if (value && !has_label) {
        if (!state->loop_value)
            state->loop_value = declare(lx, DECL_VARIABLE, NULL, n, DECL_HIDDEN);
        initialise(lx, state->loop_value, value);
    }
    return emit_jump(lx, n);
}

void rust_lower_let(lowering *lx, const node *n)
{
    const node *pattern = node_field(n, F_pattern), *written = node_field(n, F_type);
    op_id type = rust_lower_type(lx, written);
    op_id value = rust_lower_expected(lx, node_field(n, F_value), type);

    const node *otherwise = node_field(n, F_alternative);
    if (otherwise) {
        open_optional(lx, value, n);
        rust_lower_expression(lx, otherwise);
        close_branch(lx, n);
    }

    /* In `let v: Vec<_> = f()` the type is a cast, so that the value fills in its hole. */
    const node *name = rust_plain_binding(lx, pattern);
    if (type && (!name || rust_has_hole(lx, written))) {
        value = emit(lx, OP_CAST, 0, written->start, value, type);
        type = 0;
    }
    if (name)
        declare_variable(lx, name, n, type, value);
    else
        rust_bind(lx, pattern, value);
}
