/* patterns.c: `match` statements. A pattern is lowered as the assignments that it makes. */
#include "lang/python/python.h"

/* Returns the type that the pattern proves its subject to have, or 0. */
static op_id lower_pattern(lowering *lx, const node *pattern, op_id subject);

static op_id lower_dotted(lowering *lx, const node *dotted, name_role role)
{
    const node *part = node_first_named(dotted);
    op_id id = python_name(lx, part, ROLE_READ);
    while ((part = node_next_named(part)))
        id = emit_member(lx, id, part, ROLE_READ);
    return with_role(lx, id, role);
}

static const node *unwrapped(const node *pattern)
{
    return node_kind(pattern) == N_case_pattern ? node_first(pattern) : pattern;
}

static op_id lower_class_pattern(lowering *lx, const node *pattern, op_id subject)
{
    const node *name = node_first(pattern);
    op_id class = lower_dotted(lx, name, ROLE_TYPE);
    op_id instance = emit_on(lx, OP_CAST, 0, subject, class);
    uint32_t index = 0;
    for (const node *part = name; (part = node_next_named(part));) {
        const node *inner = unwrapped(part);
        if (node_kind(inner) == N_keyword_pattern) {
            op_id field = emit_member(lx, instance, node_first(inner), ROLE_READ);
            lower_pattern(lx, node_next_named(node_first(inner)), field);
        } else {
            lower_pattern(lx, inner, emit_nth(lx, instance, index++));
        }
    }
    return class;
}

static void lower_sequence_pattern(lowering *lx, const node *pattern, op_id subject)
{
    uint32_t index = 0;
    bool after_star = false;
    each_named(part, pattern) {
        bool is_star = node_kind(unwrapped(part)) == N_splat_pattern;
        after_star |= is_star;
        lower_pattern(lx, part,
                      is_star      ? subject
                      : after_star ? python_element_of(lx, subject, false)
                                   : emit_nth(lx, subject, index++));
    }
}

static void lower_mapping_pattern(lowering *lx, const node *pattern, op_id subject)
{
    op_id key = 0;
    each_named(part, pattern) {
        if (part->field == F_key)
            key = part->kind == N_dotted_name ? lower_dotted(lx, part, ROLE_READ)
                                              : python_expression(lx, part);
        else
            lower_pattern(lx, part,
                          part->field == F_value ? emit_on(lx, OP_INDEX, 0, subject, key)
                                                 : subject);
    }
}

static op_id lower_pattern(lowering *lx, const node *pattern, op_id subject)
{
    pattern = unwrapped(pattern);
    switch (node_kind(pattern)) {
    case N_class_pattern:
        return lower_class_pattern(lx, pattern, subject);
    case N_union_pattern: {
        uint32_t mark = list_open(lx);
        each_named(choice, pattern)
            list_add(lx, lower_pattern(lx, choice, subject));
        op_id type = emit_on(lx, OP_UNION, 0, 0, list_close(lx, mark));
        return node_child(pattern, N_class_pattern) ? type : 0;
    }
    case N_as_pattern: {
        op_id type = lower_pattern(lx, node_first(pattern), subject);
        python_assign(lx, node_child(pattern, N_identifier),
                      type ? emit_on(lx, OP_CAST, 0, subject, type) : subject);
        return type;
    }
    case N_dotted_name:
        if (node_next(node_first(pattern)))
            lower_dotted(lx, pattern, ROLE_READ);
        else
            python_assign(lx, node_first(pattern), subject);
        break;
    case N_splat_pattern:
        python_assign(lx, node_first_named(pattern), subject);
        break;
    case N_list_pattern:
    case N_tuple_pattern:
        lower_sequence_pattern(lx, pattern, subject);
        break;
    case N_dict_pattern:
        lower_mapping_pattern(lx, pattern, subject);
        break;
    default:
        break;
    }
    return 0;
}

bool python_is_default_case(const node *clause)
{
    const node *pattern = node_first_named(clause), *inner = unwrapped(pattern);
    bool is_capture = node_kind(inner) == N_dotted_name && inner->size == 2;
    return (is_capture || node_kind(inner) == T_UNDERSCORE) &&
           node_kind(node_next(pattern)) == T_COLON;
}

static void lower_case(lowering *lx, const node *clause, const node *written, op_id subject)
{
    bool is_sequence = node_child(clause, T_COMMA);
    uint32_t index = 0;
    each_named(pattern, clause) {
        if (pattern->kind != N_case_pattern)
            continue;
        op_id type =
            lower_pattern(lx, pattern, is_sequence ? emit_nth(lx, subject, index++) : subject);
        if (type && !is_sequence && node_kind(written) == N_identifier)
            emit_on(lx, OP_NARROW, 0, hidden(lx, python_name(lx, written, ROLE_READ)), type);
    }

    const node *guard = node_first_named(node_field(clause, F_guard));
    python_expression(lx, guard);
    assume(lx, &python_control, guard, true);
    python_block(lx, node_field(clause, F_consequence));
}

op_id python_match(lowering *lx, const node *statement)
{
    const node *first = node_field(statement, F_subject);
    list_id parts = lower_each_field(lx, statement, F_subject, python_expression);
    op_id subject = emit_if_several(lx, OP_TUPLE, parts);
    switch_state cases = open_switch(lx, subject, statement);
    each_named(clause, node_field(statement, F_body)) {
        if (clause->kind == N_case_clause) {
            open_case(lx, &cases, clause, python_is_default_case(clause), false);
            lower_case(lx, clause, node_next_in_field(first) ? NULL : first, subject);
        } else {
            python_statement(lx, clause);
        }
    }
    return close_switch(lx, &cases, statement);
}
