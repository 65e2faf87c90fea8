/* patterns.c: a pattern becomes the reads that take a value apart, and assignments of the parts. */
#include "lang/rust/rust.h"

const node *rust_plain_binding(const lowering *lx, const node *pattern)
{
    bool is_name = node_kind(pattern) == N_identifier && !is_capitalised(text_of(lx, pattern));
    return is_name || node_kind(pattern) == N_self ? pattern : NULL;
}

/* Declares a pattern's variable. In `A(x) | B(x)`, the second x is a write to the first. */
static void bind_name(lowering *lx, const node *name, op_id value)
{
    decl_id id = builder_find(lx->out, PLACE_BLOCK, text_of(lx, name));
    const rust_state *state = rust_state_of(lx);
    if (id && state->alternatives && decl_at(lx, id)->at >= state->alternatives->start)
        emit_name(lx, name, ROLE_WRITE);
    else
        declare_variable(lx, name, name, 0, value);
}

static void bind_alternatives(lowering *lx, const node *n, op_id value)
{
    rust_state *state = rust_state_of(lx);
    const node *outer = state->alternatives;
    state->alternatives = outer ? outer : n;
    each_named(alternative, n)
        rust_bind(lx, alternative, value);
    state->alternatives = outer;
}

/* Binds the parts of a tuple pattern. After `..`, as in `(a, .., z)`, the positions are unknown. */
static void bind_elements(lowering *lx, const node *n, op_id value)
{
    uint32_t nth = 0;
    each_child(element, n) {
        if (element->kind == N_remaining_field_pattern)
            value = 0;
        else if (element->named && element->field != F_type)
            rust_bind(lx, element, value ? emit_nth(lx, value, nth++) : 0);
        else
            nth += element->kind == T_UNDERSCORE;
    }
}

/* `value`, seen as the struct or variant that the pattern names. */
static op_id viewed_as(lowering *lx, const node *pattern, op_id value)
{
    op_id type = rust_lower_path(lx, node_field(pattern, F_type), ROLE_TYPE);
    return emit(lx, OP_CAST, 0, pattern->start, value, type);
}

static void bind_tuple_struct(lowering *lx, const node *n, op_id value)
{
    const node *type = node_field(n, F_type);
    slice name = text_of(lx, type);
    if (!slice_among(name, "Some Ok Err")) {
        bind_elements(lx, n, viewed_as(lx, n, value));
        return;
    }
    const node *inner = node_next_named(type);
    if (inner)
        rust_bind(lx, inner,
                  emit_via(lx, value, slice_is(name, "Err") ? "unwrap_err" : "unwrap", VIA_MEMBER));
}

static void bind_struct(lowering *lx, const node *n, op_id value)
{
    op_id whole = viewed_as(lx, n, value);
    each_named(field, n) {
        if (field->kind != N_field_pattern)
            continue;
        const node *name = node_field(field, F_name), *pattern = node_field(field, F_pattern);
        op_id part = emit_member(lx, whole, name, ROLE_READ);
        if (pattern)
            rust_bind(lx, pattern, part);
        else if (name)
            bind_name(lx, name, part);
    }
}

static void bind_slice(lowering *lx, const node *n, op_id value)
{
    op_id element = rust_element_of(lx, value);
    each_named(part, n) {
        bool is_rest =
            part->kind == N_captured_pattern && node_child(part, N_remaining_field_pattern);
        rust_bind(lx, part, is_rest ? value : element);
    }
}

void rust_bind(lowering *lx, const node *pattern, op_id value)
{
    switch (node_kind(pattern)) {
    case N_identifier:
    case N_scoped_identifier:
        if (rust_plain_binding(lx, pattern))
            bind_name(lx, pattern, value);
        else
            rust_lower_path(lx, pattern, ROLE_READ);
        break;
    case N_tuple_pattern:
        bind_elements(lx, pattern, value);
        break;
    case N_tuple_struct_pattern:
        bind_tuple_struct(lx, pattern, value);
        break;
    case N_struct_pattern:
        bind_struct(lx, pattern, value);
        break;
    case N_slice_pattern:
        bind_slice(lx, pattern, value);
        break;
    case N_or_pattern:
        bind_alternatives(lx, pattern, value);
        break;
    case N_macro_invocation:
    case N_const_block:
        rust_lower_expression(lx, pattern);
        break;
    default:
        each_named(part, pattern)
            if (part->field != F_condition)
                rust_bind(lx, part, value);
    }
}
