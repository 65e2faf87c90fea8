/* expressions.c: lowers expressions. */
#include "lang/java/java.h"

static op_id lower_field(lowering *lx, const node *n, int field)
{
    return java_expression(lx, node_field(n, field));
}

static list_id lower_arguments(lowering *lx, const node *n)
{
    return lower_each(lx, node_field(n, F_arguments), java_expression);
}

/* Literals. */

/* A number that ends in one of `suffixes`, as `1L` does, has the type `suffixed`. */
static op_id lower_number(lowering *lx, const node *n, literal_kind kind, const char *suffixes,
                          slice suffixed)
{
    bool has_suffix = n->end > n->start && strchr(suffixes, lx->text.ptr[n->end - 1]);
    op_id type = has_suffix ? shared_builtin(lx, suffixed) : 0;
    return emit_typed_const(lx, kind, text_of(lx, n), n->start, type);
}

static op_id lower_string(lowering *lx, const node *n)
{
    slice text = text_of(lx, n);
    size_t quotes = slice_starts_with(text, "\"\"\"") ? 3 : 1;
    return emit_const(lx, LITERAL_STRING, slice_cut(text, quotes, text.len - quotes), n->start);
}

/* Names and calls. */

/* The class around the current scope that has that name, or 0. */
static decl_id enclosing_class(lowering *lx, op_id type)
{
    const op *name = op_at(lx, type);
    for (decl_id id = current_id(lx); id; id = decl_at(lx, id)->parent) {
        const decl *d = decl_at(lx, id);
        if (decl_is_class(d) && op_has_role(name) && d->name == name->b)
            return id;
    }
    return 0;
}

/* `Outer.this` and `Outer.super` are the receivers of that class. `Interface.super` is this object
 * as that interface. */
static op_id lower_qualified_receiver(lowering *lx, const node *qualifier, const node *keyword)
{
    op_id type = java_type(lx, qualifier);
    decl_id class = enclosing_class(lx, type);
    op_kind kind = class && keyword->kind == N_super ? OP_SUPER : OP_SELF;
    op_id receiver = emit_receiver(lx, kind, keyword, ROLE_READ);
    if (!class)
        return emit_on(lx, OP_CAST, 0, receiver, type);
    op_at(lx, receiver)->a = class;
    return receiver;
}

/* What precedes the last dot of a field access or call. */
static op_id lower_object(lowering *lx, const node *object)
{
    const node *next = node_next_named(object);
    if (node_kind(next) == N_super)
        return lower_qualified_receiver(lx, object, next);
    return java_expression(lx, object);
}

static op_id lower_access(lowering *lx, const node *n)
{
    const node *object = node_field(n, F_object), *field = node_field(n, F_field);
    if (node_kind(field) == N_this || text_is(lx, field, "super"))
        return lower_qualified_receiver(lx, object, field);
    return emit_member(lx, lower_object(lx, object), field, ROLE_READ);
}

static op_id lower_invocation(lowering *lx, const node *n)
{
    const node *object = node_field(n, F_object), *name = node_field(n, F_name);
    op_id callee = object ? emit_member(lx, lower_object(lx, object), name, ROLE_CALL)
                          : emit_name(lx, name, ROLE_CALL);
    callee = java_apply(lx, callee, node_field(n, F_type_arguments));
    return emit_call(lx, callee, lower_arguments(lx, n), CALL_PLAIN);
}

/* `this(...)` and `super(...)`. */
static op_id lower_delegation(lowering *lx, const node *n)
{
    lower_field(lx, n, F_object);
    op_id constructor = lower_field(lx, n, F_constructor);
    return emit_call(lx, constructor, lower_arguments(lx, n), CALL_PLAIN);
}

/* In `outer.new Inner()`, the class is a member of the object. */
static op_id lower_created_type(lowering *lx, const node *n)
{
    const node *outer = node_first(n), *type = node_field(n, F_type);
    if (!outer || !outer->named)
        return java_type(lx, type);
    const node *name = node_kind(type) == N_generic_type ? node_first_named(type) : type;
    op_id class = emit_member(lx, java_expression(lx, outer), name, ROLE_TYPE);
    return java_apply(lx, class, node_child(type, N_type_arguments));
}

/* A hidden copy of the `T<A>` in `new T<A>() { ... }`, as the anonymous class's base. */
static op_id emit_base(lowering *lx, op_id created)
{
    op applied = *op_at(lx, created);
    if (applied.kind == OP_APPLY)
        return emit_on(lx, OP_APPLY, 0, emit_base(lx, applied.a), applied.b);
    return with_role(lx, emit_copy(lx, created), ROLE_TYPE);
}

static op_id lower_creation(lowering *lx, const node *n)
{
    op_id type = lower_created_type(lx, n);
    op_id object = emit_call(lx, type, lower_arguments(lx, n), CALL_NEW);
    const node *body = node_child(n, N_class_body);
    if (!body)
        return object;
    return emit_on(lx, OP_CAST, 0, object, java_anonymous_class(lx, emit_base(lx, type), body));
}

/* In `A::f` the name has a callee's role, so that a field `f` is not meant, but nothing is
 * called. */
static op_id lower_method_reference(lowering *lx, const node *n)
{
    const node *object = node_first_named(n), *name = node_next_named(object);
    if (node_kind(name) == N_type_arguments)
        name = node_next_named(name);
    if (!name)
        return with_role(lx, java_type(lx, object), ROLE_CALL);
    return emit_member(lx, java_expression(lx, object), name, ROLE_CALL);
}

/* Arrays. */

static op_id lower_array_creation(lowering *lx, const node *n)
{
    op_id type = java_type(lx, node_field(n, F_type));
    each_field(dimensions, n, F_dimensions) {
        java_statements(lx, dimensions);
        type = java_array_of(lx, type, dimensions);
    }
    return emit(lx, OP_MIX, MIX_OPAQUE, n->start, type,
                lower_each(lx, node_field(n, F_value), java_expression));
}

static op_id lower_array_initializer(lowering *lx, const node *n)
{
    op_id array = shared_builtin(lx, SLICE(JAVA_ARRAY));
    return emit(lx, OP_MIX, MIX_COLLECTION, n->start, array, lower_each(lx, n, java_expression));
}

static op_id lower_array_access(lowering *lx, const node *n)
{
    op_id array = lower_field(lx, n, F_array);
    return emit_on(lx, OP_INDEX, 0, array, lower_field(lx, n, F_index));
}

/* Operators. */

/* The count of a shift is left out, since it has no bearing on the result's type. */
static op_id lower_binary(lowering *lx, const node *n)
{
    if (is_short_circuit(lx, n))
        return lower_short_circuit(lx, &java_control, n);
    const node *sign = node_field(n, F_operator);
    op_id left = lower_field(lx, n, F_left);
    op_id right = lower_field(lx, n, F_right);
    mix_kind kind = mix_of_operator(lx, sign);
    if (kind == MIX_ADD && (is_text(lx, left) || is_text(lx, right))) {
        kind = MIX_TEXT;
        imply_member_call(lx, is_text(lx, left) ? right : left, "toString");
    }
    bool shifts = kind == MIX_ARITHMETIC && slice_among(text_of(lx, sign), "<< >> >>>");
    op_id result = emit_mix(lx, n, kind, shifts ? LIST(lx, left) : LIST(lx, left, right));
    return as_written_test(lx, result, n);
}

static op_id lower_unary(lowering *lx, const node *n)
{
    op_id operand = lower_field(lx, n, F_operand);
    bool negates = text_is(lx, node_field(n, F_operator), "!");
    return as_written_test(
        lx, emit_mix(lx, n, negates ? MIX_TEST : MIX_ARITHMETIC, LIST(lx, operand)), n);
}

static op_id lower_assignment(lowering *lx, const node *n)
{
    const node *sign = node_field(n, F_operator);
    op_id target = lower_field(lx, n, F_left);
    op_id value = lower_field(lx, n, F_right);
    if (node_kind(sign) == T_ASSIGN)
        return emit_assign(lx, target, value);
    return emit_compound_assignment(lx, target, mix_of_operator(lx, sign), value);
}

static op_id lower_cast(lowering *lx, const node *n)
{
    op_id type = emit_if_several(lx, OP_UNION, lower_each_field(lx, n, F_type, java_type));
    return emit(lx, OP_CAST, 0, n->start, lower_field(lx, n, F_value), type);
}

static op_id lower_instanceof(lowering *lx, const node *n)
{
    op_id subject = lower_field(lx, n, F_left);
    java_bind(lx, node_field(n, F_name), java_type(lx, node_field(n, F_right)), subject);
    java_pattern(lx, node_field(n, F_pattern), subject);
    return emit_mix(lx, n, MIX_TEST, LIST(lx, subject));
}

op_id java_expression(lowering *lx, const node *n)
{
    switch (node_kind(n)) {
    case N_identifier:
        return emit_name(lx, n, ROLE_READ);
    case N_this:
        return emit_receiver(lx, OP_SELF, n, ROLE_READ);
    case N_super:
        return emit_receiver(lx, OP_SUPER, n, ROLE_READ);
    case N_field_access:
        return lower_access(lx, n);
    case N_method_invocation:
        return lower_invocation(lx, n);
    case N_explicit_constructor_invocation:
        return lower_delegation(lx, n);
    case N_object_creation_expression:
        return lower_creation(lx, n);
    case N_method_reference:
        return lower_method_reference(lx, n);
    case N_lambda_expression:
        return java_lambda(lx, n);

    case N_decimal_integer_literal:
    case N_hex_integer_literal:
    case N_octal_integer_literal:
    case N_binary_integer_literal:
        return lower_number(lx, n, LITERAL_INT, "lL", SLICE("long"));
    case N_decimal_floating_point_literal:
    case N_hex_floating_point_literal:
        return lower_number(lx, n, LITERAL_FLOAT, "fF", SLICE("float"));
    case N_string_literal:
        return lower_string(lx, n);
    case N_class_literal:
        return emit(lx, OP_MIX, MIX_OPAQUE, n->start,
                    java_generic(lx, "Class", java_type(lx, node_first_named(n))), 0);

    case N_array_creation_expression:
        return lower_array_creation(lx, n);
    case N_array_initializer:
    case N_element_value_array_initializer:
        return lower_array_initializer(lx, n);
    case N_array_access:
        return lower_array_access(lx, n);

    case N_binary_expression:
        return lower_binary(lx, n);
    case N_unary_expression:
        return lower_unary(lx, n);
    case N_update_expression:
        return with_role(lx, lower_children(lx, n, java_expression), ROLE_WRITE);
    case N_assignment_expression:
        return lower_assignment(lx, n);
    case N_ternary_expression:
        return lower_ternary(lx, &java_control, node_field(n, F_condition),
                             node_field(n, F_consequence), node_field(n, F_alternative));
    case N_switch_expression:
        return java_switch_value(lx, n);
    case N_cast_expression:
        return lower_cast(lx, n);
    case N_instanceof_expression:
        return lower_instanceof(lx, n);
    case N_parenthesized_expression:
        return lower_children(lx, n, java_expression);

    case N_annotation:
    case N_marker_annotation:
        return java_annotation(lx, n);
    case N_type_identifier:
    case N_scoped_type_identifier:
    case N_generic_type:
    case N_array_type:
        return java_type(lx, n);
    default:
        return n && n->is_literal ? lower_literal(lx, n) : java_statements(lx, n);
    }
}
