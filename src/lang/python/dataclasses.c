/* dataclasses.c: the constructors that `@dataclass` and NamedTuple generate from the fields. */
#include "lang/python/python.h"

/* The decorator, as `dataclass` or `dataclass(...)`; NULL if there is none. */
static const node *dataclass_decorator(lowering *lx, const node *whole)
{
    each_named(decorator, whole)
        if (decorator->kind == N_decorator &&
            text_is(lx, python_last_name(node_first_named(decorator)), "dataclass"))
            return node_first_named(decorator);
    return NULL;
}

static bool has_keyword(lowering *lx, const node *call, const char *keyword, int truth)
{
    return node_kind(python_keyword_value(lx, call, keyword)) == truth;
}

/* The flags of a field as a parameter, by its value; 0 if it is no parameter. */
static decl_flags parameter_flags(lowering *lx, const node *value)
{
    decl_flags flags = DECL_GENERATES_CONSTRUCTOR;
    if (node_kind(value) != N_call || !text_is(lx, python_last_name(value), "field"))
        return flags | (value ? DECL_OPTIONAL : 0);
    if (has_keyword(lx, value, "init", N_false))
        return 0;
    if (python_keyword_value(lx, value, "default") ||
        python_keyword_value(lx, value, "default_factory"))
        flags |= DECL_OPTIONAL;
    return flags | (has_keyword(lx, value, "kw_only", N_true) ? DECL_KEYWORD_ONLY : 0);
}

void python_generate_constructor(lowering *lx, const node *definition, const node *whole)
{
    const node *decorator = dataclass_decorator(lx, whole);
    if (decorator ? has_keyword(lx, decorator, "init", N_false)
                  : current_decl(lx)->kind != DECL_STRUCT)
        return;
    current_decl(lx)->flags |= DECL_GENERATES_CONSTRUCTOR;

    decl_flags keyword_only = has_keyword(lx, decorator, "kw_only", N_true) ? DECL_KEYWORD_ONLY : 0;
    each_named(statement, node_field(definition, F_body)) {
        const node *field = node_first(statement), *name = node_field(field, F_left);
        slice type = text_of(lx, node_field(field, F_type));
        if (node_kind(field) != N_assignment || node_kind(name) != N_identifier || !type.len ||
            slice_contains(type, "ClassVar"))
            continue;
        decl_flags flags = parameter_flags(lx, node_field(field, F_right));
        decl_id id = python_binding(lx, name);
        if (slice_ends_with(type, "KW_ONLY"))
            keyword_only = DECL_KEYWORD_ONLY;
        else if (flags && decl_at(lx, id)->kind == DECL_FIELD)
            decl_at(lx, id)->flags |= flags | keyword_only;
    }
}
