/* functions.c: functions, their parameters and decorators, and old-style constructors. */
#include "lang/javascript/javascript.h"

static op_id lower_decorator(lowering *lx, const node *n)
{
    const node *expression = node_first_named(n);
    op_id value = js_expression(lx, expression);
    return node_kind(expression) == N_call_expression ? value : emit_call(lx, value, 0, CALL_PLAIN);
}

list_id js_decorators(lowering *lx, const node *first)
{
    uint32_t mark = list_open(lx);
    for (const node *n = node_skip_tokens(first); node_kind(n) == N_decorator;
         n = node_next_named(n))
        list_add(lx, lower_decorator(lx, n));
    return list_close(lx, mark);
}

/* A parameter, whichever grammar it comes from. */
typedef struct {
    const node *whole, *pattern, *default_value;
    decl_flags flags;
} parameter;

static parameter read_parameter(const node *n)
{
    parameter p = {.whole = n, .pattern = n};
    if (node_is(n, N_required_parameter, N_optional_parameter)) {
        p.pattern = node_field(n, F_pattern);
        p.default_value = node_field(n, F_value);
    } else if (n->kind == N_assignment_pattern) {
        p.pattern = node_field(n, F_left);
        p.default_value = node_field(n, F_right);
    }
    if (p.default_value || n->kind == N_optional_parameter)
        p.flags |= DECL_OPTIONAL;
    if (node_kind(p.pattern) == N_rest_pattern) {
        p.flags |= DECL_VARIADIC;
        p.pattern = node_first_named(p.pattern);
    }
    return p;
}

static op_id parameter_type(lowering *lx, const parameter *p, const js_doc *doc, slice name,
                            uint32_t nth)
{
    if (!js_state_of(lx)->has_jsdoc)
        return js_type(lx, node_field(p->whole, F_type));
    const js_tag *tag = js_doc_parameter(doc, name, nth);
    if (!tag) {
        js_doc own = js_doc_before(lx, p->whole->start);
        return js_doc_type_of(lx, &own, TAG_TYPE);
    }
    op_id type = js_doc_parameter_type(lx, doc, tag);
    return slice_starts_with(tag->type, "...") ? emit_generic(lx, "Array", type) : type;
}

/* `constructor(private x)` also declares the field, and assigns it. */
static void declare_parameter_property(lowering *lx, const parameter *p, decl_id id)
{
    decl_spec spec =
        spec_of(lx, DECL_FIELD, p->pattern, p->whole, js_member_flags(lx, p->whole, p->pattern));
    spec.type = decl_at(lx, id)->type;
    spec.parent = current_decl(lx)->parent;
    if (decl_at(lx, spec.parent)->kind != DECL_CLASS)
        return;
    builder_declare(lx->out, &spec);
    op_id self = hidden(lx, js_this(lx, p->pattern));
    op_id field = hidden(lx, emit_member(lx, self, p->pattern, ROLE_WRITE));
    emit_assign(lx, field, emit_local(lx, id, ROLE_READ));
}

static void declare_receiver(lowering *lx, const node *at, op_id type)
{
    decl_spec spec = spec_of(lx, DECL_PARAM, NULL, at, DECL_RECEIVER | DECL_HIDDEN);
    if (type && op_at(lx, type)->kind != OP_SELF)
        js_state_of(lx)->receiver = declare_typed(lx, spec, type);
}

static void lower_parameter(lowering *lx, const node *n, const js_doc *doc, uint32_t nth)
{
    parameter p = read_parameter(n);
    const node *name = node_kind(p.pattern) == N_identifier ? p.pattern : NULL;
    js_site site = {.spec = spec_of(lx, DECL_PARAM, name, n, p.flags | DECL_HOISTED),
                    .decorators = js_decorators(lx, node_first(n))};
    site.spec.type = parameter_type(lx, &p, doc, site.spec.name, nth);
    if (node_kind(p.pattern) == N_this) {
        declare_receiver(lx, n, site.spec.type);
        return;
    }
    decl_id id = js_declare(lx, &site, DECL_PARAM, NULL);
    if (p.default_value) {
        open_optional(lx, 0, p.default_value);
        initialise(lx, id, js_expression(lx, p.default_value));
        close_branch(lx, p.default_value);
    }
    if (!name) {
        decl_spec like = js_variable_spec(NULL, 0);
        js_destructure(lx, p.pattern, emit_local(lx, id, ROLE_READ), &like);
    } else if (node_child(n, N_accessibility_modifier) || node_child(n, T_READONLY) ||
               node_child(n, N_override_modifier)) {
        declare_parameter_property(lx, &p, id);
    }
}

static void lower_parameters(lowering *lx, const node *function, const js_doc *doc)
{
    const node *only = node_field(function, F_parameter);
    if (only)
        lower_parameter(lx, only, doc, 0);
    uint32_t nth = 0;
    each_named(n, node_field(function, F_parameters))
        if (!n->is_error)
            lower_parameter(lx, n, doc, nth++);
}

/* A setter's result type is that of its parameter, so either accessor gives the property's type. */
static op_id result_type(lowering *lx, const node *n, const js_doc *doc, decl_id id)
{
    if (node_child(n, T_SET))
        each_declared(child, lx, id)
            if (decl_at(lx, child)->kind == DECL_PARAM)
                return decl_at(lx, child)->type;
    const node *written =
        node_field(n, node_kind(n) == N_construct_signature ? F_type : F_return_type);
    return written ? js_type(lx, written) : js_doc_type_of(lx, doc, TAG_RETURNS);
}

static void lower_body(lowering *lx, const node *body)
{
    if (node_kind(body) == N_statement_block)
        js_statements(lx, body);
    else if (body)
        emit(lx, OP_RETURN, 0, body->start, js_expression(lx, body), 0);
}

void js_declare_inner_name(lowering *lx, const node *n, const js_site *site, decl_id id)
{
    const node *name = node_field(n, F_name);
    if (!name || (site->spec.kind == DECL_VARIABLE && !(site->spec.flags & DECL_EXPORT_ONLY) &&
                  slice_equals(text_of(lx, name), site->spec.name)))
        return;
    decl_spec spec = spec_of(lx, DECL_IMPORT, name, name, DECL_HIDDEN);
    declare_typed(lx, spec, emit_local(lx, id, ROLE_IMPORT));
}

decl_id js_function(lowering *lx, const js_site *site, decl_kind kind, const node *n)
{
    js_state *state = js_state_of(lx);
    const node *body = node_field(n, F_body);
    decl_id id = js_declare(lx, site, kind, body), outer_receiver = state->receiver;
    if (node_child(n, T_ASYNC) && !node_child(n, T_STAR))
        decl_at(lx, id)->flags |= DECL_ASYNC;
    if (body)
        measure(lx, id, n);

    if (node_kind(n) != N_arrow_function)
        state->receiver = kind == DECL_FUNCTION ? 0 : id;
    state->function_depth++;
    builder_enter(lx->out, id);
    if (js_is_function(n) && kind != DECL_CONSTRUCTOR)
        js_declare_inner_name(lx, n, site, id);
    js_type_parameters(lx, n, &site->doc);
    declare_receiver(lx, n, js_doc_type_of(lx, &site->doc, TAG_THIS));
    lower_parameters(lx, n, &site->doc);
    set_type(lx, id, result_type(lx, n, &site->doc, id));
    lower_body(lx, body);
    builder_leave(lx->out);
    state->function_depth--;
    state->receiver = outer_receiver;

    /* In `const f: Handler = (a) => ...`, a cast to Handler gives the parameters their types. */
    if (site->spec.type)
        hidden(lx, emit_on(lx, OP_CAST, 0, hidden(lx, emit_decl(lx, id)), site->spec.type));
    return id;
}

static bool assigns_to_this(const node *body)
{
    each_named(statement, body) {
        const node *target = node_field(node_first(statement), F_left);
        if (node_kind(node_first(statement)) == N_assignment_expression &&
            node_kind(node_field(target, F_object)) == N_this)
            return true;
    }
    return false;
}

static bool is_constructor(lowering *lx, const js_site *site, const node *n)
{
    slice name = site->spec.name;
    if (!js_state_of(lx)->has_jsdoc || n->kind == N_arrow_function || !name.len)
        return false;
    return js_has_usage(lx, name, JS_HAS_PROTOTYPE) || js_doc_tag(&site->doc, TAG_CONSTRUCTOR) ||
           (is_capitalised(name) && assigns_to_this(node_field(n, F_body)));
}

decl_id js_named_function(lowering *lx, const js_site *site, const node *n)
{
    if (!is_constructor(lx, site, n)) {
        decl_id id = js_function(lx, site, DECL_FUNCTION, n);
        if (n->kind == N_function_signature && !js_state_of(lx)->is_ambient)
            decl_at(lx, id)->flags |= DECL_PROTOTYPE;
        return id;
    }
    decl_id class = js_declare(lx, site, DECL_CLASS, node_field(n, F_body));
    js_site constructor = {.spec = site->spec, .doc = site->doc};
    constructor.spec.name = SLICE("constructor");
    constructor.spec.flags = DECL_PUBLIC;
    constructor.spec.place = PLACE_BLOCK;
    builder_enter(lx->out, class);
    js_function(lx, &constructor, DECL_CONSTRUCTOR, n);
    builder_leave(lx->out);
    return class;
}

/* A function expression's name is in scope in the expression alone. */
static op_id closure_at(lowering *lx, const js_site *site, const node *n)
{
    if (!site->spec.name.len)
        return emit_decl(lx, js_function(lx, site, DECL_FUNCTION, n));
    builder_open_block(lx->out);
    decl_id id = js_function(lx, site, DECL_FUNCTION, n);
    builder_close_block(lx->out);
    return emit_decl(lx, id);
}

op_id js_closure(lowering *lx, const node *n, const node *whole)
{
    js_site site = js_site_of(lx, DECL_VARIABLE, node_field(n, F_name), whole, 0);
    if (!site.doc.count && whole != n)
        site.doc = js_doc_before(lx, n->start);
    return closure_at(lx, &site, n);
}

/* The first name of `it`, `it.only` or `it.each(rows)`. */
static slice runner_of(const lowering *lx, const node *call)
{
    const node *callee = node_first(call);
    if (node_kind(callee) == N_call_expression)
        callee = node_first(callee);
    return text_of(lx, node_kind(callee) == N_member_expression ? node_first(callee) : callee);
}

const node *js_test_body(const lowering *lx, const node *call)
{
    const node *first = node_first_named(node_field(call, F_arguments));
    if (js_is_function(first))
        return slice_among(text_of(lx, node_first(call)), "beforeEach afterEach beforeAll afterAll")
                   ? first
                   : NULL;
    bool has_title = node_is(first, N_string, N_template_string);
    const node *second = has_title ? node_next_named(first) : NULL;
    return js_is_function(second) &&
                   slice_among(runner_of(lx, call), "it test specify describe suite context")
               ? second
               : NULL;
}

/* A test is named by its title, whose quotes keep it from hiding an identifier. */
op_id js_test(lowering *lx, const node *call, const node *body)
{
    const node *title = node_first_named(node_field(call, F_arguments));
    js_site site = {.spec = title == body ? spec_of(lx, DECL_VARIABLE, NULL, body, DECL_TEST)
                                          : spec_of(lx, DECL_VARIABLE, title, call, DECL_TEST)};
    site.spec.name = slice_cut(site.spec.name, 0, LOWER_MAX_LITERAL);

    /* A suite stands for its tests until one with a written title turns up in it. */
    if (title != body) {
        site.spec.flags |= DECL_TEST_CASE;
        decl_flags suite = DECL_TEST | DECL_TEST_CASE;
        for (decl_id id = current_id(lx); id; id = decl_at(lx, id)->parent)
            if ((decl_at(lx, id)->flags & suite) == suite)
                decl_at(lx, id)->flags &= ~DECL_TEST_CASE;
    }
    return closure_at(lx, &site, body);
}
