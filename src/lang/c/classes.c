/* classes.c: lowers structs, unions, classes, enums and typedefs.
 *
 * C keeps tags apart from other names, and the graph does not. So `typedef struct a a` declares
 * one struct and no alias, which would name itself. */
#include "lang/c/lowering.h"

static decl_kind kind_of(const node *specifier)
{
    return specifier->kind == N_enum_specifier    ? DECL_ENUM
           : specifier->kind == N_class_specifier ? DECL_CLASS
                                                  : DECL_STRUCT;
}

static void lower_enumerators(lowering *lx, const node *body)
{
    each_named(enumerator, body) {
        c_lower_expression(lx, node_field(enumerator, F_value));
        if (enumerator->kind == N_enumerator)
            c_declare(lx, DECL_VARIANT, node_field(enumerator, F_name),
                      (c_site){enumerator, .flags = DECL_CONSTANT}, NULL);
    }
    c_lower_unparsed(lx, body->end);
}

static list_id lower_bases(lowering *lx, const node *clause)
{
    uint32_t mark = list_open(lx);
    each_named(base, clause)
        list_add_known(lx, with_role(lx, c_lower_type(lx, base), ROLE_EXTENDS));
    return list_close(lx, mark);
}

/* Whether it is the first partial specialisation of a template that has no body of its own, as in
 * `template <class R, class... A> class function<R(A...)>`. It then stands for the template. */
static bool specialises_bare_template(lowering *lx, const node *name, c_site site)
{
    if (node_kind(name) != N_template_type ||
        !node_first_named(node_field(site.template, F_parameters)))
        return false;
    decl_id latest = builder_find(lx->out, PLACE_BLOCK, text_of(lx, c_last_name(name)));
    return decl_at(lx, latest)->flags & DECL_PROTOTYPE;
}

/* Names a specialisation with its arguments, as "hash<int>", so that "hash" stays the template. */
static void name_specialisation(lowering *lx, decl_id id, const node *name)
{
    while (node_kind(name) == N_qualified_identifier)
        name = node_field(name, F_name);
    if (node_kind(name) != N_template_type)
        return;
    string_id written = builder_intern(lx->out, slice_cut(text_of(lx, name), 0, LOWER_MAX_LITERAL));
    decl_at(lx, id)->name = written;
    c_lower_type(lx, name);
}

op_id c_lower_tagged(lowering *lx, const node *n, c_site site, const node *alias)
{
    const node *name = node_field(n, F_name), *body = node_field(n, F_body);
    if (!body)
        return c_lower_name(lx, name, ROLE_TYPE);

    bool is_scoped = node_child(n, T_CLASS) || node_child(n, T_STRUCT);
    if (n->kind == N_enum_specifier && !is_scoped)
        site.flags |= DECL_TRANSPARENT;
    bool is_member = c_enter_qualifier(lx, name, &site);
    bool stands_for_template = specialises_bare_template(lx, name, site);
    decl_id id = c_declare(lx, kind_of(n), name ? name : alias, site, body);
    builder_enter(lx->out, id);
    c_declare_template_parameters(lx, node_field(site.template, F_parameters));
    if (!stands_for_template)
        name_specialisation(lx, id, name);
    set_bases(lx, id, lower_bases(lx, node_child(n, N_base_class_clause)));

    c_state *state = state_of(lx);
    decl_flags outer_flags = state->member_flags;
    if (!(site.flags & DECL_TRANSPARENT))
        state->member_flags = n->kind == N_class_specifier ? 0 : outer_flags & DECL_PUBLIC;
    if (n->kind == N_enum_specifier)
        lower_enumerators(lx, body);
    else
        c_lower_items(lx, body);
    state->member_flags = outer_flags;
    builder_leave(lx->out);
    if (is_member)
        builder_leave(lx->out);
    return emit_decl(lx, id);
}

void c_lower_forward_declaration(lowering *lx, const node *specifier, c_site site)
{
    const node *name = node_field(specifier, F_name);
    site.flags = DECL_PROTOTYPE;
    if (node_kind(name) == N_type_identifier)
        c_declare(lx, kind_of(specifier), name, site, NULL);
}

/* The declarator that names the type itself: `a` in `typedef struct a a` or `typedef struct {}
 * a`. */
static const node *own_declarator(const lowering *lx, const node *n, const node *type)
{
    const node *tag = node_field(type, F_name);
    each_field(declarator, c_is_tagged(type) ? n : NULL, F_declarator) {
        const node *name = c_read_declarator(declarator).name;
        if (tag ? slice_equals(text_of(lx, tag), text_of(lx, name)) : name == declarator)
            return declarator;
    }
    return NULL;
}

void c_lower_typedef(lowering *lx, const node *n)
{
    const node *type = node_field(n, F_type), *own = own_declarator(lx, n, type);
    const node *body = node_field(type, F_body);
    c_site site = {.whole = n};
    if (own && !body)
        c_lower_forward_declaration(lx, type, site);
    op_id base = own ? c_lower_tagged(lx, type, site, own) : c_lower_type(lx, type);
    if (own && !body)
        hidden(lx, base);
    if (own && node_field(type, F_name))
        hidden(lx, emit_name(lx, c_read_declarator(own).name, ROLE_TYPE));
    each_field(declarator, n, F_declarator) {
        const node *name = c_read_declarator(declarator).name;
        if (declarator == own || !name)
            continue;
        op_id aliased = c_declared_type(lx, base, declarator, NULL);
        set_type(lx, c_declare(lx, DECL_ALIAS, name, site, body), aliased);
    }
}
