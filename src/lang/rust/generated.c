/* generated.c: the items that another crate's macro declares, where its invocation shows them. */
#include "lang/rust/rust.h"

static bool is_in_parentheses(const node *n)
{
    return node_kind(n) == N_token_tree && node_kind(node_first(n)) == T_PARENTHESIS;
}

/* The name in tokens that start as `#[attribute] pub fn name<T>(parameters) ->` does, or NULL.
 * Only the name, the parameters and the arrow are needed: no expression starts that way. */
static const node *name_in_signature(const lowering *lx, const node *tokens)
{
    const node *name = node_next(node_first(tokens));
    while (name &&
           (name->kind == N_token_tree || slice_among(text_of(lx, name), "# pub async unsafe fn")))
        name = node_next(name);
    if (node_kind(name) != N_identifier)
        return NULL;

    const node *n = node_next(name);
    if (node_kind(n) == T_LESS)
        while (n && !is_in_parentheses(n))
            n = node_next(n);
    while (node_kind(n) == N_token_tree && node_kind(node_next(n)) == N_token_tree)
        n = node_next(n);
    return is_in_parentheses(n) && text_is(lx, node_next(n), "->") ? name : NULL;
}

bool rust_lower_generated_function(lowering *lx, const node *n, const rust_attributes *attrs)
{
    decl_kind owner = current_decl(lx)->kind;
    if (node_kind(n) != N_macro_invocation || (owner != DECL_MODULE && owner != DECL_NAMESPACE))
        return false;
    const node *name = name_in_signature(lx, node_child(n, N_token_tree));
    if (!name)
        return false;

    emit_call(lx, rust_lower_path(lx, node_first_named(n), ROLE_MACRO), 0, CALL_PLAIN);
    decl_flags flags = rust_item_flags(lx, n, attrs) | DECL_CONDITIONAL;
    builder_enter(lx->out, declare(lx, DECL_FUNCTION, name, n, flags));

    /* The macro may add parameters, so any call fits. */
    declare(lx, DECL_PARAM, NULL, node_next(name), DECL_VARIADIC);
    rust_lower_tokens(lx, node_next(name));
    builder_leave(lx->out);
    return true;
}

void rust_declare_projections(lowering *lx, decl_id id, const rust_attributes *attrs)
{
    each_attribute(item, attrs) {
        const node *attribute = node_first_named(item);
        bool is_nested = text_is(lx, node_first(attribute), "pin_project");
        each_child(key, is_nested ? node_field(attribute, F_arguments) : attribute) {
            const node *name = node_next(node_next(key));
            if (!slice_among(text_of(lx, key), "project project_ref project_replace") ||
                node_kind(name) != N_identifier)
                continue;
            op_id pinned = emit_local(lx, id, ROLE_TYPE);
            set_type(lx, declare(lx, DECL_ALIAS, name, name, DECL_HOISTED), pinned);
        }
    }
}
