/* expected.c: the type that a context wants of a value. It gives a closure the types of its
 * parameters, and the keys of an object literal the members that they name. */
#include "graph/resolve/resolver.h"

enum {
    MAX_USER_DISTANCE = 512,    /* How many ops after a value its use is sought... */
    MAX_RETURN_DISTANCE = 8192, /* ...and before a `return` its function. */
};

/* In `const all: Record<string, Row> = { first: {...} }`, any key wants a Row. */
static const type *expected_member(resolver *r, symbol literal, name key)
{
    const type *whole = expected_type(r, literal);
    const binding *found = member_of(r, whole, key, ROLE_READ);
    const type *element = found->len ? NULL : element_type(r, whole);
    return element ? element : type_of_binding(r, found, ROLE_READ);
}

/* In `handler = (e) => ...`, the closure is wanted as what `handler` is declared to hold. */
static const type *expected_by_target(resolver *r, file_id file, op_id target)
{
    const binding *found = binding_of(r, file, target);
    for (uint32_t i = 0; i < found->len; i++) {
        const decl *d = decl_of(r, found->items[i].sym);
        if (d->type && decl_holds_value(d))
            return type_of_binding(r, found, ROLE_READ);
    }
    symbol owner = found->len ? parent_of(r, found->items[0].sym) : (symbol){0};
    if (!owner.file || decl_of(r, owner)->kind != DECL_OBJECT)
        return &unknown_type;
    return expected_member(r, owner, name_of(r, found->items[0].sym));
}

/* An `async` function that gives a `Promise<Row>` returns a Row. */
static const type *expected_return(resolver *r, symbol function)
{
    const decl *d = read_decl(r, function);
    const type *context = d->type ? NULL : signature_of(r, expected_type(r, function));
    const type *result = context ? type_inferred(&r->pool, context->base, true)
                                 : written_type(r, function.file, d->type);
    const type *promise =
        d->flags & DECL_ASYNC
            ? as_ancestor(r, result, prelude_type(r, r->ecosystem->promise_type)->sym, NULL)
            : NULL;
    return promise ? type_inferred(&r->pool, type_arg(promise, 0), result->inferred) : result;
}

/* A written cast, such as `{...} as Row`, asserts its type. A hidden one states a context. */
static const type *expected_by_cast(resolver *r, file_id file, const op *cast)
{
    return type_inferred(&r->pool, written_type(r, file, cast->b), !(cast->flags & OP_HIDDEN));
}

/* Each side of `a ? b : c` is wanted as the whole is, and each part of `[a, b]` as an element. */
static const type *expected_by_mix(resolver *r, file_id file, op_id id)
{
    mix_kind kind = facts_in(r, file)->ops[id].sub;
    if (kind != MIX_EITHER && kind != MIX_COLLECTION)
        return &unknown_type;
    const type *whole = expected_of(r, file, id);
    const type *part = kind == MIX_EITHER ? whole : element_type(r, whole);
    return part ? part : &unknown_type;
}

static const type *expected_by_context(resolver *r, symbol literal)
{
    const facts *f = facts_in(r, literal.file);
    record_values(r, literal);
    op_id context = facts_detail(f, literal.decl)->context;
    const op *user = &f->ops[context];
    symbol parent = parent_of(r, literal);
    switch (user->kind) {
    case OP_CALL:
        return expected_argument(r, literal.file, context, literal.decl);
    case OP_CAST:
        return expected_by_cast(r, literal.file, user);
    case OP_ASSIGN:
        return expected_by_target(r, literal.file, user->a);
    case OP_RETURN:
        return expected_return(r, parent);
    case OP_MIX:
        return expected_by_mix(r, literal.file, context);
    default:
        /* A method of an object literal is wanted as the member of that name. */
        return decl_of(r, parent)->kind == DECL_OBJECT
                   ? expected_member(r, parent, name_of(r, literal))
                   : &unknown_type;
    }
}

const type *expected_type(resolver *r, symbol literal)
{
    return literal.decl ? cached_type(r, MEMO_EXPECTED, literal, expected_by_context)
                        : &unknown_type;
}

/* `<List rows={...}>` fills the first parameter of List, or of each that List may be. */
static const type *props_of(resolver *r, const type *callee)
{
    TYPE_LIST(alternatives);
    for (uint32_t i = 0; callee->kind == TYPE_UNION && i < callee->count; i++)
        if (callee->args[i]->kind == TYPE_FUNCTION)
            type_list_add(&alternatives, props_of(r, callee->args[i]));
    if (alternatives.len > 1)
        return type_inferred(&r->pool, type_union(&r->pool, &alternatives), callee->inferred);

    const type *signature = signature_of(r, callee);
    const type *props = signature ? type_arg(signature, 0) : &unknown_type;

    /* `const List: FC<Props> = (props) => ...` states the type around the function. */
    if (!type_is_known(props) && callee->kind == TYPE_FUNCTION &&
        (signature = signature_of(r, expected_type(r, callee->sym))))
        props = type_arg(signature, 0);
    return type_inferred(&r->pool, props, callee->inferred);
}

static const type *expected_props(resolver *r, file_id file, op_id component)
{
    return props_of(r, without_module(r, type_of(r, file, component)));
}

const type *type_of_expectation(resolver *r, file_id file, const op *o)
{
    const op *subject = &facts_in(r, file)->ops[o->a];
    if (o->sub == EXPECTED_PROPS)
        return expected_props(r, file, o->a);
    return subject->kind == OP_DECL ? expected_type(r, (symbol){file, subject->a}) : &unknown_type;
}

/* In `Task make() { return Job::run; }`, the value is wanted as the function's result. */
static const type *expected_result(resolver *r, op_id id)
{
    const facts *f = facts_in(r, r->home);
    for (uint32_t open = 1, steps = 0; --id && steps < MAX_RETURN_DISTANCE; steps++) {
        const op *o = &f->ops[id];
        open += o->kind == OP_END;
        if ((o->kind != OP_ENTER && o->kind != OP_BRANCH) || --open)
            continue;
        if (o->kind == OP_ENTER)
            return written_type(r, r->home, f->decls[o->a].type);
        open = 1;
    }
    return &unknown_type;
}

const type *expected_by(resolver *r, op_id user, op_id value)
{
    const facts *f = facts_in(r, r->home);
    const op *o = &f->ops[user];
    op_list arguments = facts_list(f, o->kind == OP_CALL ? o->b : 0);
    for (uint32_t i = 0; i < MIN(arguments.len, MAX_TYPE_ARGS); i++)
        if (arguments.items[i] == value)
            return expected_at(r, r->home, user, i);
    if (o->kind == OP_ASSIGN && o->b == value)
        return expected_by_target(r, r->home, o->a);
    if (op_shapes[o->kind].a != OPERAND_OP || o->a != value)
        return NULL;
    return o->kind == OP_RETURN ? expected_result(r, user)
           : o->kind == OP_CAST ? expected_by_cast(r, r->home, o)
                                : &unknown_type;
}

/* No digest covers the ops around a value, so only the home file's are read. */
const type *expected_of(resolver *r, file_id file, op_id value)
{
    if (file != r->home || !recursion_enter(r))
        return &unknown_type;
    const type *expected = NULL;
    op_id end = MIN(facts_in(r, file)->op_count, value + MAX_USER_DISTANCE);
    for (op_id user = value + 1; user < end && !expected; user++)
        expected = expected_by(r, user, value);
    recursion_leave(r);
    return expected ? expected : &unknown_type;
}

/* All the values of a file. */

typedef struct {
    resolver *r;
    conversion_visitor *visit;
    void *context;
} conversion_walk;

static void visit_value(const conversion_walk *w, op_id value, const type *wanted)
{
    if (value && wanted)
        w->visit(w->r, value, wanted, w->context);
}

/* The attributes of a tag are each a prop. */
static void visit_attributes(const conversion_walk *w, const op *attributes, const type *props)
{
    const facts *f = facts_in(w->r, w->r->home);
    each_of(each, facts_list(f, attributes->b)) {
        const op *o = &f->ops[*each];
        if (o->kind == OP_ARGUMENT && o->sub == ARGUMENT_KEYWORD)
            visit_value(w, o->a,
                        type_of_binding(w->r, member_of(w->r, props, name_in(f, o->b), ROLE_READ),
                                        ROLE_READ));
    }
}

static void visit_arguments(const conversion_walk *w, op_id id)
{
    resolver *r = w->r;
    const facts *f = facts_in(r, r->home);
    op_list arguments = facts_list(f, f->ops[id].b);
    const call *c = call_of(r, r->home, id);
    if (f->ops[facts_unapplied(f, f->ops[id].a)].flags & OP_MARKUP && arguments.len == 1 &&
        f->ops[arguments.items[0]].kind == OP_MIX)
        visit_attributes(w, &f->ops[arguments.items[0]], expected_props(r, r->home, f->ops[id].a));
    if (c->constructs && semantics_in(r, r->home)->conversions == CONVERTS_BY_CALL &&
        arguments.len == 1)
        visit_value(w, arguments.items[0], type_instance(&r->pool, c->callee));
    for (uint32_t i = 0; i < MIN(arguments.len, MAX_TYPE_ARGS); i++)
        visit_value(w, arguments.items[i], expected_at(r, r->home, id, i));
}

/* In `return a, b`, each value has its own result type. */
static void visit_result(const conversion_walk *w, op_id value, const type *wanted)
{
    const facts *f = facts_in(w->r, w->r->home);
    bool is_several = wanted->kind == TYPE_TUPLE && f->ops[value].kind == OP_TUPLE;
    op_list values = facts_list(f, is_several ? f->ops[value].b : 0);
    for (uint32_t i = 0; i < values.len; i++)
        visit_value(w, values.items[i], type_arg(wanted, i));
    visit_value(w, value, wanted);
}

/* The elements of `[]Shape{a, b}`. */
static void visit_elements(const conversion_walk *w, const op *literal)
{
    const type *whole = written_type(w->r, w->r->home, literal->a);
    const type *element = whole->count ? element_type(w->r, whole) : NULL;
    each_of(value, facts_list(facts_in(w->r, w->r->home), literal->b))
        visit_value(w, *value, element);
}

void each_conversion(resolver *r, file_id file, conversion_visitor *visit, void *context)
{
    conversion_walk w = {r, visit, context};
    const facts *f = graph_facts(r->revision, file);
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        resolver_visit(r, file);
        if (o->kind == OP_CALL)
            visit_arguments(&w, id);
        else if (o->kind == OP_ASSIGN)
            visit_value(&w, o->b, expected_by(r, id, o->b));
        else if (o->kind == OP_RETURN && o->a)
            visit_result(&w, o->a, expected_by(r, id, o->a));
        else if (o->kind == OP_CAST && o->a && o->b)
            visit_value(&w, o->a, type_inferred(&r->pool, expected_by_cast(r, file, o), true));
        else if (o->kind == OP_MIX && o->sub == MIX_OPAQUE && o->a)
            visit_elements(&w, o);
    }
}
