/* attributes.c: what visibility, attributes and doc comments say about a declaration. */
#include "lang/rust/rust.h"

/* Once an item's condition is this long, its further `cfg` attributes are ignored. */
enum {
    MAX_CONDITION_BYTES = 1024
};

static const char inert_attributes[] = "derive cfg allow inline doc cfg_attr must_use repr warn "
                                       "deny expect deprecated non_exhaustive cold path macro_use "
                                       "macro_export track_caller test ignore should_panic";
static const char test_attributes[] = "test bench rstest test_case quickcheck wasm_bindgen_test";
static const char entry_attributes[] = "no_mangle export_name proc_macro proc_macro_derive "
                                       "proc_macro_attribute panic_handler global_allocator used";
static const char serde_function_keys[] =
    "default skip_serializing_if serialize_with deserialize_with getter";
static const char serde_type_keys[] = "with from try_from into remote";

static const node *path_of(const node *attribute_item)
{
    return node_first_named(node_first_named(attribute_item));
}

static void take_cfg(const lowering *lx, rust_attributes *self, const node *predicate)
{
    self->flags |= DECL_CONDITIONAL;
    if (text_is(lx, node_first_named(predicate), "test"))
        self->flags |= DECL_TEST;
    if (self->condition.len < MAX_CONDITION_BYTES)
        self->condition = FORMAT_SLICE(lx->pool, "all%.*s,%.*s", SLICE_ARGS(text_of(lx, predicate)),
                                       SLICE_ARGS(self->condition));
}

bool rust_take_attribute(const lowering *lx, rust_attributes *self, const node *n)
{
    if (n->kind != N_attribute_item)
        return false;
    self->first = self->first ? self->first : n;

    const node *attribute = node_first_named(n);
    const node *argument = node_first_named(node_field(attribute, F_arguments));
    slice name = text_of(lx, rust_last_segment(path_of(n)));
    if (slice_is(name, "unsafe"))
        name = text_of(lx, argument);

    if (slice_is(name, "cfg"))
        take_cfg(lx, self, node_field(attribute, F_arguments));
    else if (slice_is(name, "path"))
        self->path = rust_string_content(lx, node_field(attribute, F_value));
    else if (slice_is(name, "macro_use"))
        self->uses_macros = true;
    else if (slice_is(name, "macro_export"))
        self->flags |= DECL_PUBLIC;
    else if (slice_among(name, test_attributes))
        self->flags |= DECL_TEST | DECL_ENTRY | (slice_is(name, "bench") ? 0 : DECL_TEST_CASE);
    else if (slice_among(name, entry_attributes))
        self->flags |= DECL_ENTRY;
    return true;
}

/* Lowers an attribute like `#[get("/")]` as a decorator: a call with its string arguments. */
static op_id lower_attribute(lowering *lx, const node *n)
{
    const node *path = path_of(n);
    if (slice_among(text_of(lx, path), inert_attributes))
        return 0;
    op_id name = hidden(lx, rust_lower_path(lx, path, ROLE_MACRO));
    uint32_t mark = list_open(lx);
    each_named(argument, node_field(node_first_named(n), F_arguments))
        if (argument->kind == N_string_literal)
            list_add(lx, rust_lower_expression(lx, argument));
    list_id arguments = list_close(lx, mark);
    return arguments ? emit_call(lx, name, arguments, CALL_PLAIN) : name;
}

list_id rust_lower_decorators(lowering *lx, const rust_attributes *attrs)
{
    uint32_t mark = list_open(lx);
    each_attribute(n, attrs)
        list_add_known(lx, lower_attribute(lx, n));
    return list_close(lx, mark);
}

static void lower_serde_arguments(lowering *lx, const node *arguments)
{
    slice key = {0};
    each_child(token, arguments) {
        if (token->kind != N_string_literal)
            key = token->kind == T_ASSIGN ? key : text_of(lx, token);
        else if (slice_among(key, serde_function_keys))
            rust_lower_spelled_path(lx, rust_string_content(lx, token), ROLE_CALL);
        else if (slice_among(key, serde_type_keys))
            rust_lower_spelled_path(lx, rust_string_content(lx, token), ROLE_QUALIFIER);
        if (token->kind == N_string_literal && slice_is(key, "with")) {
            hidden(lx, emit_name_at(lx, SLICE("serialize"), token->start, ROLE_READ));
            hidden(lx, emit_name_at(lx, SLICE("deserialize"), token->start, ROLE_READ));
        }
    }
}

/* An unknown macro may turn any name or string of its attribute into a use, as in
 * `#[arg(value_parser = port)]`. They make no edges, but keep what they name from seeming dead. */
static void lower_unknown_arguments(lowering *lx, const node *attribute)
{
    for (const node *n = attribute; n < attribute + attribute->size; n++) {
        if (n->kind == N_string_literal) {
            rust_lower_expression(lx, n);
            hidden(lx, emit_name_at(lx, unquoted(lx, n), n->start + 1, ROLE_READ));
        } else if (n->kind == N_identifier && node_kind(node_next(n)) != T_ASSIGN) {
            hidden(lx, emit_name(lx, n, ROLE_READ));
        }
    }
}

/* `serde(...)` may also stand inside `cfg_attr`. */
void rust_lower_derived_uses(lowering *lx, const rust_attributes *attrs)
{
    each_attribute(item, attrs) {
        slice name = text_of(lx, path_of(item));
        const node *arguments = node_field(node_first_named(item), F_arguments);
        if (arguments && !slice_is(name, "serde") &&
            (slice_is(name, "cfg_attr") || !slice_among(name, inert_attributes)))
            lower_unknown_arguments(lx, arguments);
        for (const node *n = item; n < item + item->size; n++)
            if (n->kind == N_identifier && text_is(lx, n, "serde") &&
                node_kind(node_next(n)) == N_token_tree)
                lower_serde_arguments(lx, node_next(n));
    }
}

/* Whether an item here is private without `pub`. Those of an enum, trait or trait impl are not. */
static bool takes_visibility(const lowering *lx, decl_flags flags)
{
    decl_kind owner = current_decl(lx)->kind;
    return owner == DECL_MODULE || owner == DECL_NAMESPACE || owner == DECL_STRUCT ||
           (owner == DECL_EXTENSION && !(flags & DECL_OVERRIDE));
}

decl_flags rust_item_flags(const lowering *lx, const node *item, const rust_attributes *attrs)
{
    const node *first = node_first(item);
    bool is_public = node_kind(first) == N_visibility_modifier && text_is(lx, first, "pub");
    decl_flags flags = DECL_HOISTED | rust_state_of(lx)->inherited | attrs->flags;

    /* `cfg(test)` marks a whole module as tests; a lone item under it is a mere helper. */
    if (flags & DECL_TEST && flags & DECL_ENTRY)
        flags &= ~DECL_ENTRY;
    else if (item->kind != N_mod_item)
        flags &= ~DECL_TEST;
    if (node_kind(first) != N_visibility_modifier && takes_visibility(lx, flags))
        flags |= DECL_PRIVATE;
    return flags | (is_public ? DECL_PUBLIC : 0);
}

void rust_set_condition(lowering *lx, decl_id id, slice condition)
{
    string_id text = builder_intern(lx->out, condition);
    if (text)
        detail_at(lx, id)->condition = text;
}

decl_id rust_declare(lowering *lx, decl_kind kind, const node *item, const rust_attributes *attrs)
{
    list_id decorators = rust_lower_decorators(lx, attrs);
    decl_id id =
        declare(lx, kind, node_field(item, F_name), item, rust_item_flags(lx, item, attrs));
    describe(lx, id, kind == DECL_VARIANT ? NULL : node_field(item, F_body));
    rust_set_condition(lx, id, attrs->condition);

    span doc = attrs->first ? comments_above(lx, attrs->first->start) : (span){0};
    if (doc.end)
        detail_at(lx, id)->doc = doc;
    if (decorators)
        detail_at(lx, id)->decorators = decorators;
    return id;
}
