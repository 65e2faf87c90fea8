/* aliases.c: statements that give a type a name. All but `type X = ...` look like assignments. */
#include <ctype.h>

#include "lang/python/python.h"

static void lower_alias(lowering *lx, const node *name, const node *parameters, const node *type,
                        const node *whole)
{
    /* The type comes first, so that `Item = Optional[Item]` in a class means the outer Item. */
    op_id meaning = parameters ? 0 : python_type(lx, type);
    decl_id id = python_declare(lx, DECL_ALIAS, name, whole, 0);
    describe(lx, id, NULL);
    if (parameters) {
        builder_enter(lx->out, id);
        python_type_parameters(lx, parameters);
        meaning = python_type(lx, type);
        builder_leave(lx->out);
    }
    set_type(lx, id, meaning);
}

void python_type_statement(lowering *lx, const node *statement)
{
    const node *left = node_first(node_field(statement, F_left));
    const node *right = node_field(statement, F_right);
    if (node_kind(left) == N_identifier)
        lower_alias(lx, left, NULL, right, statement);
    else if (node_kind(left) == N_generic_type)
        lower_alias(lx, node_first(left), node_child(left, N_type_parameter), right, statement);
    else /* The grammar takes `type(x).y = z` for an alias. */
        python_assign(lx, left, python_expression(lx, node_first(right)));
}

/* Whether a name is in CapWords, as types are. A constant has no small letters. */
static bool is_cap_words(slice name)
{
    size_t first = 0;
    while (first < name.len && name.ptr[first] == '_')
        first++;
    if (first == name.len || !isupper((unsigned char)name.ptr[first]))
        return false;
    for (size_t i = first; i < name.len; i++)
        if (islower((unsigned char)name.ptr[i]))
            return true;
    return false;
}

static bool looks_like_type(lowering *lx, const node *n)
{
    while (node_kind(n) == N_binary_operator && node_child(n, T_BAR))
        n = node_first(n);
    slice name = node_kind(n) == N_call ? SLICE("") : text_of(lx, python_last_name(n));
    return is_cap_words(name) ||
           slice_among(name, "type tuple list dict set frozenset str bytes int float bool");
}

/* Lowers `X = NewType(...)` or `T = TypeVar(...)`. Outside generic definitions, T is its bound. */
static bool calls_type_maker(lowering *lx, const node *name, const node *call, const node *whole)
{
    slice maker = text_of(lx, python_last_name(call));
    const node *arguments = node_field(call, F_arguments);
    if (slice_is(maker, "NewType")) {
        lower_alias(lx, name, NULL, node_next_named(node_first_named(arguments)), whole);
    } else if (slice_is(maker, "TypeVar")) {
        lower_alias(lx, name, NULL, python_keyword_value(lx, call, "bound"), whole);
        map_add(&python_of(lx)->type_variables, intern_node(lx, name));
    } else {
        return false;
    }
    return true;
}

bool python_assigns_type(lowering *lx, const node *assignment)
{
    const node *name = node_first(assignment), *value = node_field(assignment, F_right);
    const node *annotation = node_field(assignment, F_type);
    if (node_kind(name) != N_identifier || !value || in_function(lx))
        return false;
    if (!annotation && value->kind == N_call)
        return calls_type_maker(lx, name, value, assignment);

    bool is_alias = annotation ? slice_ends_with(text_of(lx, annotation), "TypeAlias")
                               : node_is(value, N_subscript, N_binary_operator) &&
                                     is_cap_words(text_of(lx, name)) && looks_like_type(lx, value);
    if (is_alias)
        lower_alias(lx, name, NULL, value, assignment);
    return is_alias;
}
