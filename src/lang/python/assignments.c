/* assignments.c: assignments, and the targets that `for`, `with` and `except` share with them. */
#include "lang/python/modules.h"
#include "lang/python/python.h"

typedef void target_binder(lowering *lx, const node *target, op_id value);

/* Returns the variable if the assignment declares it. */
static decl_id assign_name(lowering *lx, const node *name, const node *whole, op_id value)
{
    decl_id earlier = python_binding(lx, name), fresh = python_new_variable(lx, name, whole);

    /* In `f = wrap(f)`, the variable starts as the function that it replaces. */
    if (fresh && earlier && decl_at(lx, earlier)->kind != DECL_IMPORT)
        initialise(lx, fresh, emit_local(lx, earlier, ROLE_READ));
    if (fresh)
        initialise(lx, fresh, value);
    else
        emit_assign(lx, python_name(lx, name, ROLE_WRITE), value);
    return fresh;
}

/* Binds each part of `a, *b = value`. False if `target` is no tuple or list of targets. */
static bool unpack(lowering *lx, const node *target, op_id value, target_binder *bind)
{
    if (!node_is(target, N_pattern_list, N_tuple_pattern, N_list_pattern, N_tuple, N_list))
        return false;
    if (target->kind == N_tuple_pattern && !node_child(target, T_COMMA)) {
        bind(lx, node_first_named(target), value);
        return true;
    }

    uint32_t index = 0;
    bool after_star = false;
    each_named(part, target) {
        bool is_star = node_is(part, N_list_splat_pattern, N_list_splat);
        after_star |= is_star;
        op_id item =
            after_star ? python_element_of(lx, value, false) : emit_nth(lx, value, index++);
        if (is_star)
            item = emit_collection(lx, "list", LIST(lx, item));
        bind(lx, is_star ? node_first_named(part) : part, item);
    }
    return true;
}

void python_assign(lowering *lx, const node *target, op_id value)
{
    if (!target || unpack(lx, target, value, python_assign))
        return;
    if (target->kind == N_identifier)
        assign_name(lx, target, NULL, value);
    else if (node_is(target, N_as_pattern_target, N_parenthesized_expression))
        python_assign(lx, node_first_named(target), value);
    else
        emit_assign(lx, python_expression(lx, target), value);
}

void python_assign_in_block(lowering *lx, const node *target, op_id value)
{
    if (node_kind(target) == N_identifier)
        declare_variable(lx, target, NULL, 0, value);
    else if (target && !unpack(lx, target, value, python_assign_in_block))
        python_assign(lx, target, value);
}

static void annotate(lowering *lx, decl_id id, op_id type)
{
    decl *d = decl_at(lx, id);
    if (type && decl_holds_value(d) && !d->type)
        d->type = type;
}

/* The field that `self.name: T` declares, or 0. The builder declares those with no annotation. */
static decl_id annotated_field(lowering *lx, const node *target, const node *whole)
{
    const decl *receiver = decl_at(lx, python_of(lx)->scope.receiver);
    const node *name = node_field(target, F_attribute);
    if (receiver->kind != DECL_PARAM || !name ||
        !slice_equals(text_of(lx, node_first(target)), builder_string(lx->out, receiver->name)))
        return 0;

    decl_spec spec = spec_of(lx, DECL_FIELD, name, whole, 0);
    spec.parent = decl_at(lx, receiver->parent)->parent;
    decl_id existing = builder_find_member(lx->out, spec.parent, spec.name);
    return existing ? existing : builder_declare(lx->out, &spec);
}

/* `__all__` and `__slots__` name symbols in strings. */
static void note_listed_names(lowering *lx, const node *target, const node *value)
{
    if (value && !current_id(lx) && text_is(lx, target, "__all__"))
        python_list_exports(lx, value);
    if (!value || !in_class(lx) || !slice_among(text_of(lx, target), "__slots__ __match_args__"))
        return;
    op_id instance =
        hidden(lx, emit_on(lx, OP_CAST, 0, 0, hidden(lx, emit_decl(lx, current_id(lx)))));
    each_named(slot, value)
        if (slot->kind == N_string)
            emit_quoted_member(lx, instance, text_in(lx, python_string_content(slot)));
}

static void assign_variable(lowering *lx, const node *assignment, op_id type, op_id value)
{
    const node *name = node_first(assignment);
    decl_id fresh = assign_name(lx, name, assignment, value);
    if (type)
        annotate(lx, python_binding(lx, name), type);
    if (fresh && value && decl_at(lx, fresh)->kind == DECL_FIELD &&
        current_decl(lx)->kind != DECL_STRUCT)
        decl_at(lx, fresh)->flags |= DECL_STATIC;
    if (fresh && !in_function(lx)) {
        /* The node just before an assignment, in preorder, is its statement. */
        describe(lx, fresh, NULL);
        if (assignment[-1].kind == N_expression_statement)
            python_docstring(lx, fresh, node_next(assignment - 1));
    }
}

op_id python_assignment(lowering *lx, const node *assignment)
{
    const node *target = node_field(assignment, F_left), *right = node_field(assignment, F_right);
    const node *annotation = node_field(assignment, F_type);
    bool is_name = node_kind(target) == N_identifier;
    if (is_name && node_kind(right) == N_lambda && !annotation && !python_is_bound(lx, target))
        return emit_local(lx, python_lambda(lx, right, target, assignment), ROLE_READ);
    if (python_assigns_type(lx, assignment))
        return 0;

    op_id type = python_type(lx, annotation);
    op_id value = python_expression(lx, right);
    if (is_name) {
        note_listed_names(lx, target, right);
        assign_variable(lx, assignment, type, value);
        return value;
    }
    if (!current_id(lx) && text_is(lx, target, PYTHON_MODULE_VALUE))
        initialise(lx, declare(lx, DECL_VARIABLE, target, assignment, DECL_HIDDEN | DECL_CONSTANT),
                   value);
    if (type && node_kind(target) == N_attribute)
        annotate(lx, annotated_field(lx, target, assignment), type);
    python_assign(lx, target, value);
    return value;
}

op_id python_augmented_assignment(lowering *lx, const node *assignment)
{
    const node *target = node_field(assignment, F_left), *right = node_field(assignment, F_right);
    note_listed_names(lx, target, right);
    op_id place = python_expression(lx, target);
    op_id change = python_expression(lx, right);
    python_imply_update(lx, place, text_of(lx, node_field(assignment, F_operator)));
    return emit_compound_assignment(
        lx, place, mix_of_operator(lx, node_field(assignment, F_operator)), change);
}
