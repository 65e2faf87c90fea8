/* items.c: modules, types, traits, impls, constants and macro definitions. */
#include "lang/rust/rust.h"

enum {
    MAX_ALIASES = 3
};

/* Lowers `body` with flags that its items inherit, in place of the ones from further out. */
static void lower_members(lowering *lx, const node *body, decl_flags inherited)
{
    rust_state *state = rust_state_of(lx);
    decl_flags outer = state->inherited;
    state->inherited = inherited;
    rust_lower_contents(lx, body);
    state->inherited = outer;
}

static void lower_field(lowering *lx, const node *n, const rust_attributes *attrs)
{
    op_id type = rust_lower_type(lx, node_field(n, F_type));
    decl_id id = set_type(lx, rust_declare(lx, DECL_FIELD, n, attrs), type);
    decl_flags *flags = &decl_at(lx, id)->flags;
    *flags |= DECL_GENERATES_CONSTRUCTOR | (*flags & DECL_CONDITIONAL ? DECL_OPTIONAL : 0);
}

/* Declares the fields of a struct or variant, which are also its constructor's parameters. */
static void lower_fields(lowering *lx, const node *body)
{
    rust_attributes attrs = {0};
    current_decl(lx)->flags |= DECL_GENERATES_CONSTRUCTOR;
    each_named(child, body) {
        if (rust_take_attribute(lx, &attrs, child))
            continue;
        rust_lower_derived_uses(lx, &attrs);
        if (child->kind == N_field_declaration) {
            lower_field(lx, child, &attrs);
        } else if (child->field == F_type) {
            decl_flags flags = DECL_HIDDEN | DECL_GENERATES_CONSTRUCTOR;
            declare_typed(lx, spec_of(lx, DECL_FIELD, NULL, child, flags),
                          rust_lower_type(lx, child));
        }
        attrs = (rust_attributes){0};
    }
}

static void lower_variant(lowering *lx, const node *n, const rust_attributes *attrs)
{
    decl_id id = rust_declare(lx, DECL_VARIANT, n, attrs);
    const node *body = node_field(n, F_body);
    rust_lower_derived_uses(lx, attrs);
    if (body) {
        builder_enter(lx->out, id);
        lower_fields(lx, body);
        builder_leave(lx->out);
    }
    rust_lower_expression(lx, node_field(n, F_value));
}

/* The members of an enum or a trait are as public as it is. */
static void lower_type_item(lowering *lx, decl_kind kind, const node *n,
                            const rust_attributes *attrs)
{
    decl_id id = rust_declare(lx, kind, n, attrs);
    const node *body = node_field(n, F_body);
    builder_enter(lx->out, id);
    rust_lower_generics(lx, n);
    rust_lower_derived_uses(lx, attrs);
    rust_add_bounds(lx, id, node_field(n, F_bounds), ROLE_EXTENDS);
    if (kind == DECL_STRUCT)
        lower_fields(lx, body);
    else
        lower_members(lx, body, decl_at(lx, id)->flags & (DECL_PUBLIC | DECL_CONDITIONAL));
    builder_leave(lx->out);
    rust_declare_projections(lx, id, attrs);
}

/* The alias is entered even without parameters, so that in `type Error = Error` the two differ. */
static void lower_alias(lowering *lx, const node *n, const rust_attributes *attrs)
{
    decl_id id = rust_declare(lx, DECL_ALIAS, n, attrs);
    builder_enter(lx->out, id);
    rust_lower_generics(lx, n);
    set_type(lx, id, rust_lower_type(lx, node_field(n, F_type)));
    builder_leave(lx->out);
}

static void lower_constant(lowering *lx, const node *n, const rust_attributes *attrs)
{
    const node *value = node_field(n, F_value);
    op_id type = rust_lower_type(lx, node_field(n, F_type));
    if (rust_state_of(lx)->in_thread_local)
        type = emit_generic(lx, "__LocalKey", type);
    decl_id id = set_type(lx, rust_declare(lx, DECL_VARIABLE, n, attrs), type);
    decl_at(lx, id)->flags |=
        DECL_STATIC | (node_child(n, N_mutable_specifier) ? 0 : DECL_CONSTANT);
    if (value)
        detail_at(lx, id)->signature_end = node_span(node_field(n, F_type)).end;
    initialise(lx, id, rust_lower_expression(lx, value));
}

/* What `name` is another name for in the same scope, or else itself. */
static slice aliased_by(lowering *lx, slice name)
{
    decl_id id = builder_find(lx->out, PLACE_BLOCK, name);
    const decl *alias = decl_at(lx, id);
    if (alias->kind != DECL_ALIAS && alias->kind != DECL_IMPORT)
        return name;
    const op *target = op_at(lx, alias->type);
    target = target->kind == OP_APPLY ? op_at(lx, target->a) : target;
    if (target->kind != OP_NAME && target->kind != OP_MEMBER && target->kind != OP_BUILTIN)
        return name;
    return slice_of(arena_strdup(lx->pool, builder_string(lx->out, target->b)));
}

/* After `type A = B; type B = C`, `impl A` is filed under the name C. */
static slice unaliased(lowering *lx, slice name)
{
    for (int hops = 0; hops < MAX_ALIASES; hops++)
        name = aliased_by(lx, name);
    return name;
}

/* The name under which an impl for `type` is filed. */
static slice target_name(lowering *lx, const node *type)
{
    switch (node_kind(type)) {
    case N_generic_type:
    case N_reference_type:
        return target_name(lx, node_field(type, F_type));
    case N_dynamic_type:
        return target_name(lx, node_field(type, F_trait));
    case N_bounded_type:
        return target_name(lx, node_first_named(type));
    case N_scoped_type_identifier:
        return text_of(lx, node_field(type, F_name));
    case N_array_type:
        return SLICE("slice");
    default:
        return unaliased(lx, text_of(lx, type));
    }
}

/* The implemented trait, with the associated types of the impl `id` as further arguments. */
static op_id with_associated_types(lowering *lx, decl_id id, op_id trait)
{
    op written = *op_at(lx, trait);
    uint32_t mark = list_open(lx);
    if (written.kind == OP_APPLY) {
        trait = written.a;
        list_add_all(lx, written.b);
    }
    each_declared(member, lx, id) {
        decl d = *decl_at(lx, member);
        if (d.kind == DECL_ALIAS)
            list_add(lx, emit_on(lx, OP_ARGUMENT, ARGUMENT_KEYWORD, d.type, d.name));
    }
    return emit_apply(lx, trait, list_close(lx, mark));
}

static void lower_impl(lowering *lx, const node *n, const rust_attributes *attrs)
{
    const node *type = node_field(n, F_type), *body = node_field(n, F_body);
    const node *trait = node_child(n, T_BANG) ? NULL : node_field(n, F_trait);
    decl_flags conditional = rust_item_flags(lx, n, attrs) & DECL_CONDITIONAL;
    decl_spec spec = spec_of(lx, DECL_EXTENSION, type, n, conditional);
    spec.name = target_name(lx, type);

    /* A method that takes `self: Pin<&mut Self>` is the pinned type's, and not the pin's. */
    if (trait && slice_is(spec.name, "Pin"))
        spec.name = text_of(lx, type);
    list_id decorators = rust_lower_decorators(lx, attrs);
    decl_id id = builder_declare(lx->out, &spec);
    describe(lx, id, body);
    rust_set_condition(lx, id, attrs->condition);
    detail_at(lx, id)->decorators = decorators;

    builder_enter(lx->out, id);
    rust_lower_generics(lx, n);
    if (builder_find_member(lx->out, id, spec.name)) /* `impl<T> Trait for T` is for any type. */
        decl_at(lx, id)->name = builder_intern(lx->out, SLICE("*"));
    set_type(lx, id, rust_lower_type(lx, type));
    op_id base = with_role(lx, rust_lower_type(lx, trait), ROLE_IMPLEMENTS);

    rust_state *state = rust_state_of(lx);
    rust_state outer = *state;
    state->impl = id;
    state->in_owned_impl = trait && node_kind(type) != N_reference_type;
    lower_members(lx, body, conditional | (trait ? DECL_OVERRIDE : 0));
    *state = outer;
    if (base)
        set_bases(lx, id, LIST(lx, with_associated_types(lx, id, base)));
    builder_leave(lx->out);
}

/* The items of a wrapper macro, as in `cfg_net! { fn f() {} }`, belong to the scope around it.
 * Whether they exist at all is up to the macro, so they count as conditional. */
static void lower_wrapper(lowering *lx, const node *n, slice path)
{
    emit_call(lx, rust_lower_spelled_path(lx, path, ROLE_MACRO), 0, CALL_PLAIN);
    rust_state *state = rust_state_of(lx);
    state->in_thread_local = slice_ends_with(path, "thread_local");
    lower_members(lx, node_field(n, F_body), state->inherited | DECL_CONDITIONAL);
    state->in_thread_local = false;
}

static void lower_module(lowering *lx, const node *n, const rust_attributes *attrs)
{
    const node *body = node_field(n, F_body), *name = node_field(n, F_name);
    slice head = slice_cut(lx->text, n->start, node_start(body)), path;
    if (!body) {
        rust_lower_file_module(lx, n, attrs);
    } else if (name && lx->prepared.ptr[name->start] == '_' && slice_contains(head, "!")) {
        slice_next(&head, '!', &path);
        lower_wrapper(lx, n, path);
    } else {
        decl_id id = rust_declare(lx, DECL_NAMESPACE, n, attrs);
        rust_state *state = rust_state_of(lx);
        bool outer = state->hides_macros;
        state->hides_macros |= !attrs->uses_macros;
        builder_enter(lx->out, id);
        lower_members(lx, body, decl_at(lx, id)->flags & DECL_CONDITIONAL);
        state->hides_macros = outer;
        builder_leave(lx->out);
    }
}

/* All that follows the opening bracket, so it is never empty. */
static slice rules_of(const lowering *lx, const node *definition)
{
    const node *open = node_next(node_field(definition, F_name));
    return open ? slice_cut(lx->text, open->end, definition->end) : (slice){0};
}

static void lower_macro_definition(lowering *lx, const node *n, const rust_attributes *attrs)
{
    decl_id id = rust_declare(lx, DECL_MACRO, n, attrs);
    detail_at(lx, id)->signature_end = node_span(node_field(n, F_name)).end;
    string_id rules = builder_intern(lx->out, rules_of(lx, n));
    detail_at(lx, id)->definition = rules;
    rust_provide_macro(lx, id);
    builder_enter(lx->out, id);
    each_named(rule, n)
        rust_lower_tokens(lx, node_first(node_field(rule, F_right)));
    builder_leave(lx->out);
}

/* Lowers an item or a statement. Only an expression with no semicolon has a value. */
static op_id lower_item(lowering *lx, const node *n, const rust_attributes *attrs)
{
    const node *bare = n->kind == N_expression_statement ? node_first_named(n) : n;
    if (rust_lower_generated_function(lx, bare, attrs))
        return 0;
    if (node_kind(bare) == N_macro_invocation && !rust_was_expanded(lx, bare))
        rust_note_macro_item(lx, text_of(lx, node_first_named(bare)));
    switch (n->kind) {
    case N_function_item:
    case N_function_signature_item:
        rust_lower_function(lx, n, attrs);
        break;
    case N_struct_item:
    case N_union_item:
        lower_type_item(lx, DECL_STRUCT, n, attrs);
        break;
    case N_enum_item:
        lower_type_item(lx, DECL_ENUM, n, attrs);
        break;
    case N_trait_item:
        lower_type_item(lx, DECL_INTERFACE, n, attrs);
        break;
    case N_enum_variant:
        lower_variant(lx, n, attrs);
        break;
    case N_type_item:
        lower_alias(lx, n, attrs);
        break;
    case N_const_item:
    case N_static_item:
        lower_constant(lx, n, attrs);
        break;
    case N_impl_item:
        lower_impl(lx, n, attrs);
        break;
    case N_mod_item:
        lower_module(lx, n, attrs);
        break;
    case N_foreign_mod_item:
        lower_members(lx, node_field(n, F_body), rust_item_flags(lx, n, attrs));
        break;
    case N_macro_definition:
        lower_macro_definition(lx, n, attrs);
        break;
    case N_use_declaration:
        rust_lower_use(lx, n, attrs);
        break;
    case N_extern_crate_declaration:
        rust_lower_extern_crate(lx, n, attrs);
        break;
    case N_let_declaration:
        rust_lower_let(lx, n);
        break;
    case N_expression_statement: {
        op_id value = rust_lower_expression(lx, node_first_named(n));
        return node_child(n, T_SEMICOLON) ? 0 : value;
    }
    case N_associated_type: /* Declared with the generics. */
    case N_inner_attribute_item:
    case N_empty_statement:
        break;
    default:
        return rust_lower_expression(lx, n);
    }
    return 0;
}

op_id rust_lower_contents(lowering *lx, const node *parent)
{
    rust_attributes attrs = {0};
    op_id value = 0;
    each_named(child, parent) {
        if (rust_take_attribute(lx, &attrs, child))
            continue;
        value = lower_item(lx, child, &attrs);
        attrs = (rust_attributes){0};
    }
    return value;
}
