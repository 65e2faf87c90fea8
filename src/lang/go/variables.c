/* variables.c: Go's variables and constants, and the statements that give them values. */
#include "lang/go/lowering.h"

/* The values on the right of an `=`, one for each name on its left. */
typedef struct {
    const node *first;
    op_id *ops;
    uint32_t count;
} value_list;

/* With `names_functions`, a function literal is skipped: `f := func() {}` is declared as f
 * later. */
static value_list lower_values(lowering *lx, const node *right, bool names_functions)
{
    bool is_list = node_kind(right) == N_expression_list;
    value_list values = {.first = is_list ? node_first_named(right) : right};
    for (const node *n = values.first; n; n = is_list ? node_next_named(n) : NULL)
        values.count++;
    values.ops = arena_alloc(lx->pool, (values.count + 1) * sizeof *values.ops);

    const node *n = values.first;
    for (uint32_t i = 0; i < values.count; i++, n = node_next_named(n))
        if (!names_functions || n->kind != N_func_literal)
            values.ops[i] = go_lower_expression(lx, n);
    return values;
}

/* In `a, b := f()` each name gets one result. In `v, ok := m[k]` the second gets a boolean. */
static op_id nth_value(lowering *lx, const value_list *values, uint32_t nth, bool many_names)
{
    if (values->count != 1 || !many_names)
        return values->ops[MIN(nth, values->count)];
    if (op_at(lx, values->ops[0])->kind == OP_CALL)
        return emit_nth(lx, values->ops[0], nth);
    if (!nth)
        return values->ops[0];
    op_id found = emit(lx, OP_MIX, MIX_TEST, values->first->start, 0, LIST(lx, values->ops[0]));
    return as_test(lx, found, TEST_TRUTH);
}

op_id go_type_of(lowering *lx, op_id value)
{
    op_kind kind = op_at(lx, value)->kind;
    return kind == OP_NONE || kind == OP_CONST ? 0 : emit_on(lx, OP_TYPEOF, 0, value, 0);
}

/* A variable keeps the type of its first value, whatever is assigned to it later. */
static decl_id declare_value(lowering *lx, const node *name, const node *whole, decl_flags flags,
                             op_id type, op_id value)
{
    decl_spec spec = spec_of(lx, DECL_VARIABLE, name, whole, flags | go_visibility(lx, name));
    type = type || flags & DECL_CONSTANT ? type : go_type_of(lx, value);
    decl_id id = initialise(lx, declare_typed(lx, spec, type), value);
    if (!current_id(lx))
        describe(lx, id, NULL);
    return id;
}

decl_id go_declare_variable(lowering *lx, const node *name, const node *whole, op_id value)
{
    return declare_value(lx, name, whole, 0, 0, value);
}

/* `var` and `const`. */

/* A constant with no value repeats the type and values of the one before it. */
typedef struct {
    op_id type;
    value_list values;
} previous_spec;

static void lower_value_spec(lowering *lx, const node *spec, const node *whole, void *context)
{
    previous_spec *last = context;
    const node *type = node_field(spec, F_type), *right = node_field(spec, F_value);
    bool is_constant = spec->kind == N_const_spec;
    if (right || !is_constant || !last->values.ops) {
        last->type = go_lower_type(lx, type);
        last->values = lower_values(lx, right, !type && !is_constant);
    }

    const node *value = type || is_constant ? NULL : last->values.first;
    bool many_names = node_next_in_field(node_field(spec, F_name));
    uint32_t nth = 0;
    each_field(name, spec, F_name) {
        if (!name->named) /* The grammar files a constant's commas under its names. */
            continue;
        bool is_blank = go_is_blank(lx, name);
        if (node_kind(value) == N_func_literal)
            go_lower_closure(lx, value, is_blank ? NULL : name, whole);
        else if (!is_blank)
            declare_value(lx, name, whole, is_constant ? DECL_CONSTANT : 0, last->type,
                          nth_value(lx, &last->values, nth, many_names));
        value = node_next_named(value);
        nth++;
    }
}

void go_lower_variables(lowering *lx, const node *declaration)
{
    go_each_spec(lx, declaration, lower_value_spec, &(previous_spec){0});
}

/* Assignments. */

void go_narrow(lowering *lx, const go_narrowing *narrowing)
{
    emit_on(lx, OP_NARROW, 0, emit_local(lx, narrowing->variable, ROLE_READ), narrowing->type);
}

/* An assignment ends a narrowing, but the variable of a type switch keeps its case's type. So this
 * narrows the target of `assignment` again if it is such a variable. Returns 0. */
static op_id keep_narrowing(lowering *lx, op_id assignment)
{
    op target = *op_at(lx, op_at(lx, assignment)->a);
    const go_narrowing *n = target.kind == OP_NAME ? go_state_of(lx)->narrowings : NULL;
    while (n && decl_at(lx, n->variable)->name != target.b)
        n = n->outer;
    if (n)
        go_narrow(lx, n);
    return 0;
}

/* The kind of the token that follows the left side. */
static int operator_of(const node *statement)
{
    return node_kind(node_next(node_field(statement, F_left)));
}

static bool is_declared_here(lowering *lx, const node *name)
{
    return builder_find(lx->out, PLACE_BLOCK, text_of(lx, name));
}

void go_bind(lowering *lx, const node *statement, const node *target, op_id value)
{
    if (!target || go_is_blank(lx, target))
        return;
    if (operator_of(statement) == T_DEFINE && target->kind == N_identifier &&
        !is_declared_here(lx, target))
        go_declare_variable(lx, target, statement, value);
    else
        keep_narrowing(lx, emit_assign(lx, go_lower_expression(lx, target), value));
}

/* `f = func...` is a function named f. After `var f func...` in the same block, which is how a
 * closure comes to call itself, the name stands for it from then on. */
static void assign_function(lowering *lx, const node *statement, const node *name,
                            const node *literal)
{
    bool takes_name = is_declared_here(lx, name);
    op_id target = emit_name(lx, name, ROLE_WRITE);
    if (!takes_name)
        builder_open_block(lx->out);
    decl_id function = go_lower_closure(lx, literal, name, statement);
    if (!takes_name)
        builder_close_block(lx->out);
    keep_narrowing(lx, emit_assign(lx, target, emit_decl(lx, function)));
}

static void bind_function(lowering *lx, const node *statement, const node *target,
                          const node *literal)
{
    if (target->kind != N_identifier || go_is_blank(lx, target))
        go_bind(lx, statement, target, go_lower_expression(lx, literal));
    else if (operator_of(statement) == T_DEFINE)
        go_lower_closure(lx, literal, target, statement);
    else
        assign_function(lx, statement, target, literal);
}

op_id go_lower_update(lowering *lx, const node *target, mix_kind kind, op_id operand)
{
    op_id place = go_lower_expression(lx, target);
    return keep_narrowing(lx, emit_compound_assignment(lx, place, kind, operand));
}

op_id go_lower_assignment(lowering *lx, const node *n)
{
    const node *left = node_field(n, F_left);
    int operator_kind = operator_of(n);
    value_list values = lower_values(lx, node_field(n, F_right), left);
    if (left && operator_kind != T_ASSIGN && operator_kind != T_DEFINE)
        return go_lower_update(lx, node_first_named(left), mix_of_operator(lx, node_next(left)),
                               values.ops[0]);

    const node *value = values.first;
    bool many_names = node_next_named(node_first_named(left));
    uint32_t nth = 0;
    each_named(target, left) {
        if (node_kind(value) == N_func_literal)
            bind_function(lx, n, target, value);
        else if (!go_is_blank(lx, target))
            go_bind(lx, n, target, nth_value(lx, &values, nth, many_names));
        value = node_next_named(value);
        nth++;
    }
    return 0;
}
