/* calls.c: calls, and the few functions that are really syntax: super, type, cast, isinstance. */
#include "lang/python/python.h"

static op_id lower_argument(lowering *lx, const node *n)
{
    if (n->kind == N_keyword_argument) {
        op_id value = python_expression(lx, node_field(n, F_value));
        return emit(lx, OP_ARGUMENT, ARGUMENT_KEYWORD, n->start, value,
                    intern_node(lx, node_field(n, F_name)));
    }
    op_id value = python_expression(lx, n);
    if (!python_is_starred(lx, n))
        return value;
    argument_kind kind = n->kind == N_dictionary_splat ? ARGUMENT_SPREAD_KEYWORDS : ARGUMENT_SPREAD;
    return emit(lx, OP_ARGUMENT, kind, n->start, value, 0);
}

static list_id lower_arguments(lowering *lx, const node *arguments)
{
    if (node_kind(arguments) != N_generator_expression)
        return lower_each(lx, arguments, lower_argument);
    return LIST(lx, python_expression(lx, arguments));
}

const node *python_keyword_value(const lowering *lx, const node *call, const char *keyword)
{
    each_named(argument, node_field(call, F_arguments))
        if (argument->kind == N_keyword_argument &&
            text_is(lx, node_field(argument, F_name), keyword))
            return node_field(argument, F_value);
    return NULL;
}

static bool names_builtin(lowering *lx, const node *callee, const char *name)
{
    return node_kind(callee) == N_identifier && text_is(lx, callee, name) &&
           !python_is_bound(lx, callee) && !builder_find(lx->out, PLACE_MODULE, slice_of(name));
}

/* Whether the callee is `typing.cast`. Other libraries have a `cast` too, with other parameters. */
static bool names_cast(lowering *lx, const node *callee)
{
    if (!text_is(lx, python_last_name(callee), "cast"))
        return false;
    slice module = {0};
    const node *imported = callee->kind == N_attribute ? node_first(callee) : callee;
    if (node_kind(imported) == N_identifier)
        python_original_name(lx, text_of(lx, imported), &module);
    return slice_contains(module, "typing");
}

static bool extends_exports(lowering *lx, const node *callee)
{
    return !current_id(lx) &&
           (text_is(lx, callee, "__all__.extend") || text_is(lx, callee, "__all__.append"));
}

/* `super(Other, self)` starts after another class than the one around it. */
static op_id lower_super(lowering *lx, const node *keyword, const node *start)
{
    decl_id class = current_id(lx);
    while (class && !decl_is_class(decl_at(lx, class)))
        class = decl_at(lx, class)->parent;
    slice name = decl_name(lx, class);
    if (node_kind(start) == N_identifier && !slice_equals(text_of(lx, start), name) &&
        !python_is_bound(lx, start))
        class = builder_find(lx->out, PLACE_MODULE, text_of(lx, start));
    if (!decl_is_class(decl_at(lx, class)))
        return 0;

    op_id id = hidden(lx, emit_receiver(lx, OP_SUPER, keyword, ROLE_READ));
    op_at(lx, id)->a = class;
    return id;
}

op_id python_call(lowering *lx, const node *call)
{
    const node *callee = node_field(call, F_function), *written = node_field(call, F_arguments);
    const node *first = node_kind(written) == N_argument_list ? node_first_named(written) : NULL;
    const node *second = node_next_named(first);
    if (names_builtin(lx, callee, "super")) {
        lower_arguments(lx, written);
        return lower_super(lx, callee, first);
    }
    if (first && !second && names_builtin(lx, callee, "type"))
        return emit_on(lx, OP_TYPEOF, 0, python_expression(lx, first), 0);
    if (second && second->kind != N_keyword_argument && names_cast(lx, callee)) {
        op_id type = python_type(lx, first);
        return emit_on(lx, OP_CAST, 0, python_expression(lx, second), type);
    }
    if (extends_exports(lx, callee))
        python_list_exports(lx, written);

    op_id function = python_expression(lx, callee);
    list_id arguments = lower_arguments(lx, written);
    python_patch(lx, call, arguments);
    const char *special = python_special_methods_of(text_of(lx, callee));
    if (special && !python_is_bound(lx, callee))
        imply_member_call(lx, list_nth(lx, arguments, 0), special);
    op_id id = emit_call(lx, function, arguments, CALL_PLAIN);
    if (second && node_kind(first) == N_identifier && names_builtin(lx, callee, "isinstance"))
        map_put(&python_of(lx)->instance_tests, (uintptr_t)call, id);
    return id;
}
