/* definitions.c: functions, lambdas and classes.
 *
 * Decorators, defaults and annotations are lowered inside their definition, so that their edges
 * start there, yet they must not see its variables. So parameters are declared after them, and the
 * variables of the body live in a block of their own. */
#include "lang/python/python.h"

/* Returns the scope around the definition, for leave(). */
static python_scope enter(lowering *lx, decl_id id)
{
    python_scope *scope = &python_of(lx)->scope;
    python_scope outer = *scope;
    *scope = (python_scope){
        .visible_class = in_class(lx) ? current_id(lx) : 0,
        .generic = id,
        .receiver = scope->receiver,
    };
    builder_enter(lx->out, id);
    return outer;
}

static void end_header(lowering *lx)
{
    python_scope *scope = &python_of(lx)->scope;
    scope->visible_class = scope->generic = 0;
}

static void leave(lowering *lx, python_scope outer)
{
    builder_leave(lx->out);
    python_of(lx)->scope = outer;
}

void python_docstring(lowering *lx, decl_id id, const node *statement)
{
    const node *text =
        node_kind(statement) == N_expression_statement ? node_first(statement) : NULL;
    if (node_kind(text) == N_string && !node_next(text))
        detail_at(lx, id)->doc = node_span(text);
}

static void lower_header(lowering *lx, decl_id id, const node *definition, const node *whole)
{
    describe(lx, id, node_child(definition, T_COLON));
    python_docstring(lx, id, node_first_named(node_field(definition, F_body)));
    python_type_parameters(lx, node_field(definition, F_type_parameters));

    uint32_t mark = list_open(lx);
    each_named(decorator, whole) {
        if (decorator->kind != N_decorator)
            continue;
        op_id value = python_expression(lx, node_first_named(decorator));
        list_add(lx, value);
        list_id decorated = LIST(lx, emit_local(lx, id, ROLE_READ));
        if (op_has_role(op_at(lx, value)))
            emit_call(lx, value, decorated, CALL_PLAIN);
        else
            imply_call(lx, value, decorated, CALL_PLAIN, op_at(lx, value)->at);
    }
    detail_at(lx, id)->decorators = list_close(lx, mark);
}

/* Parameters. */

typedef struct {
    const node *whole, *name;
    decl_flags flags;
    op_id type, default_value;
} parameter;

static parameter read_parameter(lowering *lx, const node *n)
{
    parameter p = {.whole = n, .name = n};
    if (node_is(n, N_typed_parameter, N_default_parameter, N_typed_default_parameter))
        p.name = node_first(n);
    p.type = python_type(lx, node_field(n, F_type));

    if (node_kind(p.name) == N_list_splat_pattern) {
        p.flags = DECL_VARIADIC;
        p.type = python_generic_of(lx, "tuple", p.type);
    } else if (node_kind(p.name) == N_dictionary_splat_pattern) {
        p.flags = DECL_KEYWORDS;
        p.type = python_generic_of(lx, "_Keywords", p.type);
    }
    if (p.flags)
        p.name = node_first_named(p.name);

    const node *default_value = node_field(n, F_value);
    if (default_value)
        p.flags |= DECL_OPTIONAL;
    if (node_kind(default_value) != N_none)
        p.default_value = python_expression(lx, default_value);
    return p;
}

static decl_id declare_parameter(lowering *lx, const parameter *p)
{
    decl_id id = set_type(lx, python_declare(lx, DECL_PARAM, p->name, p->whole, p->flags), p->type);
    if (p->default_value && !p->type && op_at(lx, p->default_value)->kind != OP_CONST) {
        open_optional(lx, 0, p->whole);
        initialise(lx, id, p->default_value);
        close_branch(lx, p->whole);
    }
    return id;
}

/* Declares the parameters, and returns the first or 0. */
static decl_id lower_parameters(lowering *lx, const node *list, bool has_receiver)
{
    uint32_t count = 0, keyword_only = 0;
    each_named(n, list)
        count++;
    parameter *all = arena_alloc(lx->pool, count * sizeof *all), *end = all;
    each_named(n, list) {
        parameter p = read_parameter(lx, n);
        bool is_collector = p.flags & (DECL_VARIADIC | DECL_KEYWORDS);
        if (!is_collector)
            p.flags |= end == all && has_receiver && !keyword_only ? DECL_RECEIVER : keyword_only;
        if (is_collector || n->kind == N_keyword_separator)
            keyword_only = DECL_KEYWORD_ONLY;
        if (node_kind(p.name) == N_identifier)
            *end++ = p;
    }

    decl_id first = 0;
    for (const parameter *p = all; p < end; p++) {
        decl_id id = declare_parameter(lx, p);
        first = first ? first : id;
        if (p->flags & DECL_RECEIVER)
            python_of(lx)->scope.receiver = id;
    }
    return first;
}

/* Functions. */

typedef struct {
    decl_flags flags;
    bool has_receiver;
} function_traits;

static void read_decorator(slice name, function_traits *traits)
{
    if (slice_among(name, "staticmethod classmethod classproperty"))
        traits->flags |= DECL_STATIC;
    if (slice_is(name, "staticmethod"))
        traits->has_receiver = false;
    if (slice_starts_with(name, "abstract"))
        traits->flags |= DECL_ABSTRACT;
    if (traits->has_receiver &&
        (slice_ends_with(name, "property") || slice_among(name, "getter setter deleter")))
        traits->flags |= DECL_PROPERTY;
    if (slice_is(name, "overload"))
        traits->flags |= DECL_PROTOTYPE;
    if (slice_is(name, "override"))
        traits->flags |= DECL_OVERRIDE;
}

static function_traits traits_of(lowering *lx, slice name, const node *whole)
{
    function_traits traits = {0, in_class(lx)};
    each_named(decorator, whole)
        if (decorator->kind == N_decorator)
            read_decorator(text_of(lx, python_last_name(node_first_named(decorator))), &traits);

    if (in_class(lx) && slice_starts_with(name, "__")) {
        if (slice_among(name, "__new__ __init_subclass__ __class_getitem__"))
            traits.flags |= DECL_STATIC;
        if (slice_is(name, "__new__"))
            traits.has_receiver = false; /* Its callers pass the class themselves. */
    } else if (!current_id(lx) && slice_among(name, "__getattr__ __dir__")) {
        traits.flags |= DECL_ENTRY;
    }
    return traits;
}

static decl_kind function_kind(lowering *lx, slice name)
{
    if (!in_class(lx))
        return DECL_FUNCTION;
    return slice_is(name, "__init__") ? DECL_CONSTRUCTOR : DECL_METHOD;
}

static bool is_empty(const node *body)
{
    each_named(statement, body) {
        int first =
            statement->kind == N_expression_statement ? node_kind(node_first(statement)) : 0;
        if (statement->kind != N_pass_statement && first != N_ellipsis && first != N_string)
            return false;
    }
    return true;
}

static void lower_function(lowering *lx, const node *definition, const node *whole)
{
    const node *name = node_field(definition, F_name);
    decl_kind kind = function_kind(lx, text_of(lx, name));
    function_traits traits = traits_of(lx, text_of(lx, name), whole);
    traits.flags |= python_test_flags(lx, definition, whole);
    if (current_decl(lx)->kind == DECL_INTERFACE && is_empty(node_field(definition, F_body)))
        traits.flags |= DECL_ABSTRACT;
    decl_id id = python_declare(lx, kind, name, whole, traits.flags);
    measure(lx, id, definition);

    python_scope outer = enter(lx, id);
    lower_header(lx, id, definition, whole);
    op_id result = python_type(lx, node_field(definition, F_return_type));
    decl_id first = lower_parameters(lx, node_field(definition, F_parameters), traits.has_receiver);
    if (kind == DECL_METHOD && text_is(lx, name, "__new__") && first && !decl_at(lx, first)->type) {
        op_id class = emit_local(lx, decl_at(lx, id)->parent, ROLE_READ);
        set_type(lx, first, emit_on(lx, OP_TYPEOF, 0, class, 0));
    }
    end_header(lx);

    builder_open_block(lx->out);
    python_block(lx, node_field(definition, F_body));
    python_lower_errors(lx, definition);
    builder_close_block(lx->out);

    /* An `async def` that yields gives its iterator at once. */
    if (python_is_async(definition) && !python_of(lx)->scope.yields) {
        decl_at(lx, id)->flags |= DECL_ASYNC;
        result = result ? python_generic_of(lx, "Awaitable", result) : 0;
    }
    set_type(lx, id, kind == DECL_CONSTRUCTOR ? 0 : result);
    leave(lx, outer);
}

decl_id python_lambda(lowering *lx, const node *lambda, const node *name, const node *whole)
{
    bool is_method = name && in_class(lx);
    decl_id id = name ? python_declare(lx, is_method ? DECL_METHOD : DECL_FUNCTION, name, whole, 0)
                      : declare(lx, DECL_FUNCTION, NULL, lambda, 0);
    if (name)
        describe(lx, id, node_child(lambda, T_COLON));
    measure(lx, id, lambda);

    python_scope outer = enter(lx, id);
    lower_parameters(lx, node_field(lambda, F_parameters), is_method);
    end_header(lx);
    emit_on(lx, OP_RETURN, 0, python_expression(lx, node_field(lambda, F_body)), 0);
    leave(lx, outer);
    return id;
}

/* Classes. */

static slice base_name(lowering *lx, const node *base)
{
    return base->kind == N_call ? SLICE("") : text_of(lx, python_last_name(base));
}

/* Whether the base only says that the class is generic or a protocol. */
static bool is_marker(lowering *lx, const node *base)
{
    return base->kind == N_subscript && slice_among(base_name(lx, base), "Generic Protocol");
}

static decl_kind class_kind(lowering *lx, const node *bases)
{
    each_named(base, bases) {
        slice name = base_name(lx, base), module = {0};
        if (slice_among(name, "Enum IntEnum StrEnum Flag IntFlag"))
            return DECL_ENUM;
        if (slice_is(name, "NamedTuple"))
            return DECL_STRUCT;
        if (!slice_is(name, "Protocol"))
            continue;

        /* Networking libraries have classes of this name too. */
        python_original_name(lx, text_of(lx, base->kind == N_attribute ? node_first(base) : base),
                             &module);
        if (base->kind == N_subscript || slice_contains(module, "typing"))
            return DECL_INTERFACE;
    }
    return DECL_CLASS;
}

static list_id lower_bases(lowering *lx, const node *bases)
{
    each_named(base, bases)
        if (is_marker(lx, base))
            python_bind_type_variables(lx, base);

    uint32_t mark = list_open(lx);
    each_named(base, bases) {
        if (is_marker(lx, base))
            continue;
        op_id type =
            base->kind == N_subscript ? python_type(lx, base) : python_expression(lx, base);
        if (!node_is(base, N_keyword_argument, N_dictionary_splat))
            list_add(lx, with_role(lx, type, ROLE_EXTENDS));
    }
    return list_close(lx, mark);
}

static void lower_class(lowering *lx, const node *definition, const node *whole)
{
    const node *name = node_field(definition, F_name);
    const node *bases = node_field(definition, F_superclasses);
    decl_kind kind = class_kind(lx, bases);
    decl_flags flags =
        kind == DECL_INTERFACE ? DECL_STRUCTURAL : python_test_class_flags(lx, definition);
    if (slice_contains(text_of(lx, bases), "metaclass") &&
        !slice_contains(text_of(lx, bases), "ABCMeta"))
        flags |= DECL_HAS_METACLASS;
    decl_id id = python_declare(lx, kind, name, whole, flags);

    python_scope outer = enter(lx, id);
    lower_header(lx, id, definition, whole);
    set_bases(lx, id, lower_bases(lx, bases));
    end_header(lx);
    python_of(lx)->scope.holds_tests =
        slice_contains(text_of(lx, name), "Test") || slice_contains(text_of(lx, bases), "Test");
    python_block(lx, node_field(definition, F_body));
    python_lower_errors(lx, definition);
    python_generate_constructor(lx, definition, whole);
    leave(lx, outer);
}

void python_definition(lowering *lx, const node *definition, const node *whole)
{
    if (definition->kind == N_class_definition)
        lower_class(lx, definition, whole);
    else
        lower_function(lx, definition, whole);
}
