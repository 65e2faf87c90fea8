/* declarations.c: a Go file's package clause, imports, functions and methods. */
#include <ctype.h>

#include "base/hash.h"
#include "lang/go/lowering.h"
#include "lang/go/modules.h"

decl_flags go_visibility(const lowering *lx, const node *name)
{
    const go_state *go = go_state_of(lx);
    const decl *parent = current_decl(lx);
    if (decl_is_callable(parent))
        return 0;

    bool at_top = parent->kind == DECL_MODULE, is_method = parent->kind == DECL_EXTENSION;
    decl_flags flags = go->is_constrained && (at_top || is_method) ? DECL_CONDITIONAL : 0;
    if (!go_is_exported(text_of(lx, name)))
        return flags;
    /* Even in package main, interfaces and reflection let other packages reach the members. */
    return flags | DECL_EXPORTED | (at_top && go->is_program ? 0 : DECL_PUBLIC);
}

void go_each_spec(lowering *lx, const node *declaration, go_spec_lowerer *lower, void *context)
{
    const node *list = node_child(declaration, N_var_spec_list);
    list = list ? list : declaration;
    bool grouped = node_child(list, T_OPEN_PAREN);
    each_named(spec, list) {
        if (spec->is_error)
            go_lower_statement(lx, spec);
        else
            lower(lx, spec, grouped ? spec : declaration, context);
    }
}

/* Imports. */

static bool is_major_version(slice part)
{
    size_t end = 1;
    while (end < part.len && char_is_digit(part.ptr[end]))
        end++;
    return end > 1 && end == part.len && part.ptr[0] == 'v';
}

/* The conventional name of the package at `path`: "yaml" for "a/go-yaml.v3" and for "a/yaml/v2".
 * go_resolve_free_name() finds the packages with other names. */
static slice conventional_name(slice path)
{
    slice name = path_name(path);
    if (is_major_version(name) && name.len < path.len)
        name = path_name(path_folder(path));
    if (slice_starts_with(name, "go-"))
        name = slice_cut(name, strlen("go-"), name.len);
    size_t end = 0;
    while (end < name.len && name.ptr[end] != '.' && name.ptr[end] != '-')
        end++;
    return slice_cut(name, 0, end);
}

void go_lower_import(lowering *lx, const node *n)
{
    const node *name = node_field(n, F_name), *literal = node_field(n, F_path);
    slice path = unquoted(lx, literal);
    if (!path.len)
        return;
    decl_spec spec = spec_of(lx, DECL_IMPORT, name, n, 0);
    op_id package = emit_import(lx, path, literal->start + 1, false);
    if (!name) {
        spec.name = conventional_name(path);
        spec.at = offset_of(lx, spec.name);
        add_metadata(lx, GO_META_IMPORT, path);
    }
    if (node_kind(name) == N_dot)
        declare_wildcard(lx, spec, package);
    else if (!go_is_blank(lx, name))
        declare_typed(lx, spec, package);
}

/* Functions. */

static void declare_parameter(lowering *lx, decl_kind kind, const node *name, const node *whole,
                              decl_flags flags, op_id type)
{
    declare_typed(lx, spec_of(lx, kind, go_is_blank(lx, name) ? NULL : name, whole, flags), type);
}

static void lower_parameters(lowering *lx, const node *list, decl_flags flags)
{
    each_named(group, list) {
        if (group->is_error)
            continue;
        bool is_variadic = group->kind == N_variadic_parameter_declaration;
        op_id type = go_lower_type(lx, node_field(group, F_type));
        type = is_variadic ? emit_generic(lx, GO_SLICE, type) : type;
        const node *name = node_field(group, F_name);
        do
            declare_parameter(lx, DECL_PARAM, name, group,
                              flags | (is_variadic ? DECL_VARIADIC : 0), type);
        while ((name = node_next_in_field(name)));
    }
}

/* Declares named results, as in `func f() (n int, err error)`, as local variables. */
static void declare_results(lowering *lx, const node *results, op_id type)
{
    op tuple = *op_at(lx, type);
    op_list types = tuple.kind == OP_TUPLE ? list_items(lx, tuple.b) : (op_list){&type, 1};
    uint32_t nth = 0;
    each_named(group, results)
        each_field(name, group, F_name)
            if (nth < types.len)
                declare_parameter(lx, DECL_VARIABLE, name, group, 0, types.items[nth++]);
}

void go_lower_callable(lowering *lx, decl_id id, const node *function)
{
    go_state *go = go_state_of(lx);
    const node *body = node_field(function, F_body), *result = node_field(function, F_result);
    describe(lx, id, body);
    if (body)
        measure(lx, id, function);

    builder_enter(lx->out, id);
    go_lower_type_parameters(lx, node_field(function, F_type_parameters));
    lower_parameters(lx, node_field(function, F_receiver), DECL_RECEIVER);
    lower_parameters(lx, node_field(function, F_parameters), 0);
    op_id type = go_lower_result_type(lx, result);
    set_type(lx, id, type);

    const node *outer_results = go->results;
    go->results = node_kind(result) == N_parameter_list ? result : NULL;
    if (body)
        declare_results(lx, go->results, type);
    go_lower_statements(lx, body);
    go->results = outer_results;
    builder_leave(lx->out);
}

/* Whether `name` is `prefix`, alone or before a new word. */
static bool starts_with_word(slice name, const char *prefix)
{
    size_t len = strlen(prefix);
    return slice_starts_with(name, prefix) &&
           (name.len == len || !islower((unsigned char)name.ptr[len]));
}

static bool is_test(const lowering *lx, const node *function, slice name)
{
    const node *parameter = node_first_named(node_field(function, F_parameters));
    if (!parameter)
        return starts_with_word(name, "Example") && !node_field(function, F_result);
    return (starts_with_word(name, "Test") || starts_with_word(name, "Benchmark") ||
            starts_with_word(name, "Fuzz")) &&
           !node_next_named(parameter) && slice_contains(text_of(lx, parameter), "*testing.");
}

static decl_flags test_flags(slice name)
{
    if (slice_is(name, "TestMain"))
        return DECL_TEST | DECL_TEST_HOOK;
    return slice_starts_with(name, "Benchmark") ? DECL_TEST : DECL_TEST | DECL_TEST_CASE;
}

static bool is_entry(const lowering *lx, decl_id id, slice name)
{
    slice directives = text_in(lx, detail_at(lx, id)->doc);
    return slice_is(name, "init") || (slice_is(name, "main") && go_state_of(lx)->is_program) ||
           slice_contains(directives, "//export ") || slice_contains(directives, "//go:linkname ");
}

/* `//go:linkname local path.name` uses that function of another package. */
static void lower_link_name(lowering *lx, decl_id id)
{
    for (slice rest = text_in(lx, detail_at(lx, id)->doc), line; slice_next(&rest, '\n', &line);)
        if (slice_starts_with(line, "//go:linkname "))
            emit_const(lx, LITERAL_STRING, slice_trim(line), offset_of(lx, line));
}

void go_lower_function(lowering *lx, const node *n)
{
    const node *name = node_field(n, F_name);
    decl_id id = declare(lx, DECL_FUNCTION, name, n, go_visibility(lx, name));
    go_lower_callable(lx, id, n);
    lower_link_name(lx, id);
    if (is_test(lx, n, text_of(lx, name)))
        decl_at(lx, id)->flags |= test_flags(text_of(lx, name));
    else if (is_entry(lx, id, text_of(lx, name)))
        decl_at(lx, id)->flags |= DECL_ENTRY;
}

decl_id go_lower_closure(lowering *lx, const node *literal, const node *name, const node *whole)
{
    decl_id id = declare(lx, DECL_FUNCTION, name, whole, name ? go_visibility(lx, name) : 0);
    go_lower_callable(lx, id, literal);
    return id;
}

/* Methods. */

/* In `func (l List[E]) f()`, the receiver's brackets declare the type parameter E. */
static op_id lower_extension_target(lowering *lx, const node *name, const node *arguments)
{
    op_id target = hidden(lx, emit_name(lx, name, ROLE_TYPE));
    uint32_t mark = list_open(lx);
    each_named(argument, arguments) {
        declare(lx, DECL_TYPE_PARAM, argument, argument, 0);
        list_add(lx, hidden(lx, emit_name(lx, argument, ROLE_TYPE)));
    }
    return emit_apply(lx, target, list_close(lx, mark));
}

/* A file's methods on one type share an extension, so that adding one changes no other's key. */
static void enter_extension(lowering *lx, const node *type, const node *method)
{
    uint64_t *known = map_slot(&go_state_of(lx)->extensions, hash_text(text_of(lx, type)));
    if (*known) {
        decl_at(lx, *known)->extent.end = method->end;
        builder_enter(lx->out, *known);
        return;
    }
    const node *name = node_kind(type) == N_generic_type ? node_field(type, F_type) : type;
    decl_id id = *known = declare(lx, DECL_EXTENSION, name, method, 0);
    builder_enter(lx->out, id);
    set_type(lx, id, lower_extension_target(lx, name, node_field(type, F_type_arguments)));
}

void go_lower_method(lowering *lx, const node *n)
{
    const node *receiver = node_first_named(node_field(n, F_receiver));
    const node *name = node_field(n, F_name);
    enter_extension(lx, go_bare_type(node_field(receiver, F_type)), n);
    go_lower_callable(lx, declare(lx, DECL_METHOD, name, n, go_visibility(lx, name)), n);
    builder_leave(lx->out);
}

/* The file. */

static void lower_package_clause(lowering *lx, const node *clause)
{
    go_state *go = go_state_of(lx);
    slice name = text_of(lx, node_first_named(clause));
    go->is_program = slice_is(name, "main");
    detail_at(lx, 0)->doc = comments_above(lx, clause->start);
    add_metadata(lx, GO_META_PACKAGE, name);
    if (!go->is_program)
        add_metadata(lx, META_PROVIDES, go_package_label(lx->pool, name));

    slice constraint = go_find_constraint(lx->pool, slice_cut(lx->prepared, 0, clause->start));
    go->is_constrained = constraint.len;
    if (constraint.len)
        add_metadata(lx, GO_META_BUILD, constraint);
}

void go_lower_file(lowering *lx, const node *root)
{
    go_state go = {0};
    lx->state = &go;
    const node *clause = node_child(root, N_package_clause);
    if (clause)
        lower_package_clause(lx, clause);
    go_lower_statements(lx, root);
    map_free(&go.extensions);
    lx->state = NULL;
}
