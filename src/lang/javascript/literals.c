/* literals.c: object literals and JSX elements. Their keys and props name members of the type that
 * is expected of them. */
#include "lang/javascript/javascript.h"

/* The member of `wanted` that a key names; 0 for a key that is computed or a number. */
static op_id key_of(lowering *lx, op_id wanted, const node *key)
{
    if (node_kind(key) == N_string)
        return emit_member_at(lx, wanted, unquoted(lx, key), key->start + 1, ROLE_WRITE);
    bool is_name = key && !node_is(key, N_computed_property_name, N_number);
    return is_name ? emit_member(lx, wanted, key, ROLE_WRITE) : 0;
}

op_id js_object_literal(lowering *lx, const node *n)
{
    js_site site = {.spec = spec_of(lx, DECL_OBJECT, NULL, n, DECL_HIDDEN)};
    op_id literal = emit_decl(lx, js_object(lx, &site, n));
    op_id wanted = node_first_named(n) ? emit_on(lx, OP_EXPECTED, EXPECTED_LITERAL, literal, 0) : 0;
    each_named(entry, n)
        key_of(lx, wanted, js_entry_key(entry));
    return literal;
}

/* A value is wanted as the prop that it is given to, or as all the props that it is spread over. */
static void expect_as(lowering *lx, op_id value, op_id wanted)
{
    hidden(lx, emit_on(lx, OP_CAST, 0, value, emit_on(lx, OP_TYPEOF, 0, wanted, 0)));
}

/* `props` is what the component wants, or 0 for an HTML tag. */
static op_id lower_attribute(lowering *lx, const node *n, op_id props)
{
    if (n->kind != N_jsx_attribute) {
        op_id spread = js_expression(lx, n);
        if (props && spread)
            expect_as(lx, spread, props);
        return spread;
    }
    const node *name = node_first_named(n);
    op_id value = js_expression(lx, node_next_named(name));
    bool is_reserved_by_react = slice_among(text_of(lx, name), "key ref children");
    op_id prop = props && !is_reserved_by_react ? emit_member(lx, props, name, ROLE_WRITE) : 0;
    if (prop && op_at(lx, value)->kind == OP_DECL)
        expect_as(lx, value, prop);
    return emit(lx, OP_ARGUMENT, ARGUMENT_KEYWORD, n->start, value, intern_node(lx, name));
}

/* A function between the tags is the prop `children`, and takes its type from that. */
static op_id lower_child(lowering *lx, const node *n, op_id props)
{
    op_id value = js_expression(lx, n);
    if (props && op_at(lx, value)->kind == OP_DECL)
        expect_as(lx, value,
                  hidden(lx, emit_member_at(lx, props, SLICE("children"), n->start, ROLE_WRITE)));
    return value;
}

/* The component that a tag names; 0 for an HTML tag, whose name is lower-case. */
static op_id component_of(lowering *lx, const node *tag)
{
    const node *name = node_field(tag, F_name);
    bool is_component = node_kind(name) == N_member_expression ||
                        (node_kind(name) == N_identifier &&
                         (lx->text.ptr[name->start] < 'a' || lx->text.ptr[name->start] > 'z'));
    op_id named = is_component ? js_expression(lx, name) : 0;
    if (!named)
        return 0;
    op_at(lx, named)->flags |= OP_MARKUP;
    return js_with_type_arguments(lx, named, tag);
}

/* A closing tag has the names again, though it is no second use of them. */
static void repeat_in_closing_tag(lowering *lx, const node *tag)
{
    op_id first = builder_next_op(lx->out);
    component_of(lx, tag);
    mark_ops(lx, first, OP_HIDDEN | OP_MARKUP);
}

/* A tag calls its component with one value, made of its attributes and children. */
op_id js_element(lowering *lx, const node *n)
{
    const node *tag = n->kind == N_jsx_element ? node_field(n, F_open_tag) : n;
    op_id component = component_of(lx, tag);
    op_id wanted = component && (node_field(tag, F_attribute) || node_child(n, N_jsx_expression))
                       ? emit_on(lx, OP_EXPECTED, EXPECTED_PROPS, component, 0)
                       : 0;

    uint32_t mark = list_open(lx);
    each_field(each, tag, F_attribute)
        list_add(lx, lower_attribute(lx, each, wanted));
    each_named(child, n)
        if (tag != n && child->field != F_open_tag && child->field != F_close_tag &&
            (child->kind || child->is_error))
            list_add(lx, lower_child(lx, child, wanted));
    if (component && tag != n)
        repeat_in_closing_tag(lx, node_field(n, F_close_tag));
    op_id props = emit_mix(lx, n, MIX_OPAQUE, list_close(lx, mark));
    op_id element = component ? emit_call(lx, component, LIST(lx, props), CALL_PLAIN) : props;
    op_at(lx, element)->flags |= OP_ESCAPES;
    return element;
}
