/* names.c: Python's rules for which scope a name belongs to, and for which names are public. */
#include "lang/python/python.h"

/* The value in `bindings` for a name that is `global` or `nonlocal`. */
static const uint64_t IN_OUTER_SCOPE = UINT64_MAX;

static uint64_t binding_key(lowering *lx, const node *name)
{
    return python_key(lx, current_id(lx), text_of(lx, name));
}

static bool is_special(slice name)
{
    return slice_starts_with(name, "__") && slice_ends_with(name, "__");
}

decl_id python_declare(lowering *lx, decl_kind kind, const node *name, const node *whole,
                       decl_flags flags)
{
    python_state *py = python_of(lx);
    decl_spec spec = spec_of(lx, kind, name, whole, flags);
    if (in_function(lx)) {
        spec.flags |= kind == DECL_PARAM ? 0 : DECL_HOISTED;
    } else {
        if (!slice_starts_with(spec.name, "_") || (in_class(lx) && is_special(spec.name)))
            spec.flags |= DECL_PUBLIC;
        if (py->scope.branches && kind != DECL_VARIABLE && kind != DECL_FIELD)
            spec.flags |= DECL_CONDITIONAL;
    }
    if (kind == DECL_METHOD && is_special(spec.name))
        spec.flags |= DECL_ENTRY;

    /* `:=` in a comprehension binds outside it. */
    spec.place = py->scope.comprehensions ? PLACE_FUNCTION : PLACE_BLOCK;
    decl_id id = builder_declare(lx->out, &spec);
    map_put(&py->bindings, binding_key(lx, name), id);
    return id;
}

bool python_is_bound(lowering *lx, const node *name)
{
    return map_get(&python_of(lx)->bindings, binding_key(lx, name));
}

decl_id python_binding(lowering *lx, const node *name)
{
    uint64_t found = map_get(&python_of(lx)->bindings, binding_key(lx, name));
    return found == IN_OUTER_SCOPE ? 0 : found;
}

static decl_kind variable_kind(lowering *lx, slice name)
{
    if (current_decl(lx)->kind == DECL_ENUM && !slice_starts_with(name, "_"))
        return DECL_VARIANT;
    return in_class(lx) ? DECL_FIELD : DECL_VARIABLE;
}

decl_id python_new_variable(lowering *lx, const node *name, const node *whole)
{
    /* Outside functions, assigning to an imported or defined name is a fallback or a decoration, as
     * in `f = cache(f)`: the name still means what it did. */
    uint64_t bound = map_get(&python_of(lx)->bindings, binding_key(lx, name));
    if (bound == IN_OUTER_SCOPE ||
        (bound && (!in_function(lx) || decl_holds_value(decl_at(lx, bound)))))
        return 0;
    return python_declare(lx, variable_kind(lx, text_of(lx, name)), name, whole, 0);
}

/* A class body, and the header of a definition in it, see the members that are bound so far and no
 * others: neither later nor inherited ones, nor those of a class further out. */
op_id python_name_at(lowering *lx, slice name, uint32_t at, name_role role)
{
    op_id id = emit_name_at(lx, name, at, role);
    decl_id class = python_of(lx)->scope.visible_class;
    if (!id || (!class && !in_class(lx)))
        return id;

    decl_id scope = current_id(lx);
    if (in_class(lx) && builder_find_member(lx->out, scope, name))
        return id;
    if (class && builder_find_member(lx->out, class, name))
        scope = class;
    else
        while (decl_is_class(decl_at(lx, scope)))
            scope = decl_at(lx, scope)->parent;
    op_at(lx, id)->a = scope;
    return id;
}

op_id python_name(lowering *lx, const node *name, name_role role)
{
    return python_name_at(lx, text_of(lx, name), node_start(name), role);
}

slice python_original_name(lowering *lx, slice name, slice *module)
{
    decl_id id = builder_find(lx->out, PLACE_MODULE, name);
    if (!id)
        return name;
    const decl *d = decl_at(lx, id);
    if (d->kind != DECL_IMPORT)
        return SLICE("");

    const op *target = op_at(lx, d->type);
    if (target->kind == OP_MEMBER) {
        name = builder_string(lx->out, target->b);
        target = op_at(lx, target->a);
    }
    if (module && target->kind == OP_IMPORT) {
        const char *specifier = lx->prepared.ptr + target->at;
        *module = (slice){specifier, strcspn(specifier, " \t\r\n,;\\")};
    }
    return name;
}

const node *python_last_name(const node *n)
{
    if (node_is(n, N_call, N_subscript))
        n = node_first(n);
    if (node_kind(n) == N_attribute)
        return node_field(n, F_attribute);
    return node_kind(n) == N_identifier ? n : NULL;
}

void python_declare_outer(lowering *lx, const node *statement)
{
    python_state *py = python_of(lx);
    if (!current_id(lx))
        return;
    each_named(name, statement) {
        if (name->kind != N_identifier)
            continue;
        map_put(&py->bindings, binding_key(lx, name), IN_OUTER_SCOPE);
        python_name(lx, name, ROLE_READ);
        if (statement->kind == N_global_statement)
            vec_push(&py->globals, name);
    }
}

static void list_export(lowering *lx, const node *string)
{
    slice name = text_in(lx, python_string_content(string));
    map_add(&python_of(lx)->exports, builder_intern(lx->out, name));
    emit_name_at(lx, name, offset_of(lx, name), ROLE_IMPORT);
}

void python_list_exports(lowering *lx, const node *names)
{
    python_state *py = python_of(lx);
    py->lists_exports = true;
    if (node_kind(names) == N_string)
        list_export(lx, names);
    else if (node_is(names, N_list, N_tuple, N_expression_list, N_argument_list, N_binary_operator,
                     N_parenthesized_expression))
        each_named(part, names)
            python_list_exports(lx, part);
    else
        py->computes_exports = true;
}

void python_finish_names(lowering *lx)
{
    python_state *py = python_of(lx);
    vec_each(name, &py->globals)
        python_new_variable(lx, *name, NULL);
    if (!py->lists_exports)
        return;

    each_declared(id, lx, 0) {
        decl *d = decl_at(lx, id);
        if (map_get(&py->exports, d->name))
            d->flags |= DECL_PUBLIC;
        else if (!py->computes_exports && !(d->flags & DECL_WILDCARD))
            d->flags &= ~DECL_PUBLIC;
    }
}
