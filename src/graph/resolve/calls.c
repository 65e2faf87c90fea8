/* calls.c: what a call runs, what it gives, and what it expects of its arguments. */
#include "graph/resolve/resolver.h"

static const call no_call = {.callee = &unknown_type};

static call_ops ops_of_call(const resolver *r, file_id file, op_id id)
{
    const facts *f = facts_in(r, file);
    return (call_ops){file, facts_list(f, f->ops[id].b), f->ops[id].a};
}

/* What `Row(1)` may run: `__init__`, even an inherited one, or the members named `Row`. */
const binding *constructors_of(resolver *r, const type *class)
{
    const char *constructor = type_semantics(r, class)->constructor;
    if (constructor)
        return member_of(r, class, name_from(constructor), ROLE_CALL);
    CANDIDATE_SET(g);
    const decl *decls = facts_in(r, class->sym.file)->decls;
    for (decl_id id = read_members(r, class->sym, name_of(r, class->sym));
         id && g.len < MAX_CANDIDATES; id = decls[id].namesake)
        if (decls[id].kind == DECL_CONSTRUCTOR)
            g.items[g.len++] = (candidate){{class->sym.file, id}, class};
    r->hit_cap |= g.len == MAX_CANDIDATES;
    return finish_binding(r, &g, class);
}

/* The members that make an instance callable: `__call__`, `operator()`. */
static const binding *call_operators(resolver *r, const type *instance)
{
    const char *member = type_semantics(r, instance)->call_member;
    return member ? member_of(r, instance, name_from(member), ROLE_CALL) : &no_binding;
}

/* In `(a if c else b)()`, the first alternative that is a function or class of the project. */
static const type *callee_among(resolver *r, const type *t)
{
    const type *best = t->args[0];
    for (uint32_t i = t->count; i--;)
        if (t->args[i]->sym.file && !in_library(r, t->args[i]->sym) &&
            (t->args[i]->kind == TYPE_FUNCTION || t->args[i]->meta))
            best = t->args[i];
    return type_inferred(&r->pool, best, true);
}

static void call_functions(resolver *r, call *c, const binding *found, call_ops site)
{
    c->receiver = found->receiver;
    c->inferred |= found->inferred;
    choose_overload(r, c, found, site);
}

/* `f()` calls a function, `Row()` constructs, and `obj()` calls the object's call member. */
static void resolve_call(resolver *r, call *c, const type *callee, call_ops site)
{
    callee = without_module(r, callee);
    if (callee->kind == TYPE_UNION)
        callee = callee_among(r, callee);
    *c = (call){.callee = callee, .inferred = callee->inferred};
    if (callee->kind == TYPE_FUNCTION) {
        call_functions(r, c, callee->found, site);
    } else if (callee->kind == TYPE_INSTANCE && callee->meta) {
        c->constructs = true;
        bool converts = semantics_in(r, site.file)->conversions == CONVERTS_BY_CALL;
        const binding *constructors = converts ? &no_binding : constructors_of(r, callee);
        if (constructors->len)
            call_functions(r, c, constructors, site);
    } else if (callee->kind == TYPE_INSTANCE) {
        const binding *operators = call_operators(r, callee);
        if (operators->len)
            call_functions(r, c, operators, site);
    }
}

/* An external interface is known only by its last name. */
static bool is_same_interface(const type *a, const type *b)
{
    return a->kind == b->kind && (a->kind == TYPE_EXTERNAL ? a->label.hash == b->label.hash
                                                           : symbol_equals(a->sym, b->sym));
}

/* `Clone::clone(&row)` runs the first argument's implementation of a library's interface. */
static const type *implementation_for(resolver *r, const type *callee, const op *path,
                                      call_ops site)
{
    const type *named = type_of(r, site.file, path->a);
    bool is_installed =
        named->kind == TYPE_INSTANCE && graph_is_dependency(r->revision, named->sym.file);
    if (!(is_installed || named->kind == TYPE_EXTERNAL) || !site.arguments.len)
        return callee;
    const type *object = type_of(r, site.file, site.arguments.items[0]);
    symbol_list methods =
        object->kind == TYPE_INSTANCE && !object->meta
            ? extension_entries(r, object, facts_in(r, site.file)->string_hashes[path->b])
            : (symbol_list){0};
    CANDIDATE_SET(g);
    g.inferred = object->inferred;
    for (uint32_t i = 0; i < methods.len; i++) {
        const type *interface = interface_of_extension(r, parent_of(r, methods.items[i]));
        if (is_same_interface(interface, named) &&
            !(read_decl(r, methods.items[i])->flags & DECL_STATIC))
            gather_candidate(r, &g, methods.items[i], object, ROLE_CALL);
    }
    return g.len ? type_of_binding(r, finish_binding(r, &g, type_meta(&r->pool, object)), ROLE_CALL)
                 : callee;
}

/* Argument-dependent lookup: `swap(ns::A{}, b)` finds `ns::swap`, though it is not in scope. */
static const type *function_by_adl(resolver *r, const type *callee, call_ops site)
{
    CANDIDATE_SET(g);
    for (uint32_t i = 0; i < MIN(site.arguments.len, MAX_TYPE_ARGS); i++) {
        const type *given = type_of(r, site.file, site.arguments.items[i]);
        if (given->kind != TYPE_INSTANCE || in_library(r, given->sym))
            continue;
        symbol around = given->sym;
        while (around.decl && decl_of(r, around)->kind != DECL_NAMESPACE)
            around = parent_of(r, around);
        if (around.decl)
            gather_from_space(r, &g, space_of_namespace(r, around), callee->label, ROLE_CALL);
    }
    return g.len ? type_of_binding(r, finish_binding(r, &g, NULL), ROLE_CALL) : callee;
}

static const type *callee_of(resolver *r, call_ops site)
{
    const type *callee = type_of(r, site.file, site.callee);
    const op *ops = facts_in(r, site.file)->ops, *o = &ops[site.callee];
    callee_rule rule = semantics_in(r, site.file)->callees;
    if (rule == CALLEES_BY_ADL && o->kind == OP_NAME && callee->kind == TYPE_EXTERNAL)
        return function_by_adl(r, callee, site);
    if (rule == CALLEES_BY_FIRST_ARGUMENT && o->kind == OP_MEMBER && op_has_role(&ops[o->a]) &&
        ops[o->a].sub == ROLE_QUALIFIER)
        return implementation_for(r, callee, o, site);
    return callee;
}

const call *call_of(resolver *r, file_id file, op_id id)
{
    const void *found;
    memo *entry = memo_begin(r, MEMO_CALL, file, id, &found);
    if (!entry)
        return found ? found : &no_call;
    call *c = arena_alloc(&r->pool, sizeof *c);
    call_ops site = ops_of_call(r, file, id);
    resolve_call(r, c, callee_of(r, site), site);
    return memo_end(r, entry, c);
}

static void bind_call(resolver *r, substitution *sub, const call *c)
{
    bind_member(r, sub, c->target, c->receiver);
    bool has_arguments = c->callee->kind == TYPE_FUNCTION;
    bind_parameters(r, sub, c->target.sym, has_arguments ? c->callee->args : NULL,
                    has_arguments ? c->callee->count : 0);
    if (decl_of(r, c->target.sym)->kind == DECL_VARIANT) {
        sub->len = 0;
        bind_parameters(r, sub, c->target.sym, NULL, 0);
    }

    /* A receiver with a written type, like `self: T`, binds variables as an argument does. */
    decl_id first = parameter_for(r, c->target.sym, 0, (call_ops){0}, 0);
    if (c->skipped && first && c->receiver && decl_of(r, (symbol){c->target.sym.file, first})->type)
        unify_types(r, sub, parameter_type(r, (symbol){c->target.sym.file, first}), c->receiver);
}

static bool has_free_variable(const substitution *sub)
{
    for (uint32_t i = 0; i < sub->len; i++)
        if (!sub->values[i])
            return true;
    return false;
}

/* The declaration that an argument is, if it is a closure or an object literal; else 0. */
static decl_id literal_in(const facts *f, op_id argument)
{
    const op *o = &f->ops[argument];
    o = o->kind == OP_ARGUMENT ? &f->ops[o->a] : o;
    return o->kind == OP_DECL ? o->a : 0;
}

static const type *argument_type(resolver *r, call_ops site, uint32_t nth)
{
    const type *t = without_module(r, type_of(r, site.file, site.arguments.items[nth]));
    bool spreads = semantics_in(r, site.file)->arguments == ARGUMENTS_FROM_RESULTS;
    return spreads && t->kind == TYPE_TUPLE ? type_arg(t, 0) : t;
}

/* In `map(rows, r => r.id)`, `rows` binds T first, since the closure takes its type from that. Of
 * the closures, only those before the argument `until` count. */
static void bind_arguments(resolver *r, substitution *sub, const call *c, call_ops site,
                           uint32_t until)
{
    const type *whole = whole_collection(r, c->target.sym, c->skipped, site);
    for (int closures = 0; closures <= 1; closures++) {
        for (uint32_t i = 0; i < MIN(site.arguments.len, MAX_TYPE_ARGS) && has_free_variable(sub);
             i++) {
            bool is_literal = literal_in(facts_in(r, site.file), site.arguments.items[i]);
            decl_id parameter = parameter_for(r, c->target.sym, c->skipped, site, i);
            if (!parameter || is_literal != closures || (closures && i >= until))
                continue;
            const type *pattern =
                whole && i + 1 == site.arguments.len
                    ? whole
                    : argument_pattern(r, (symbol){c->target.sym.file, parameter});
            if (pattern->is_open)
                unify_types(r, sub, pattern, argument_type(r, site, i));
        }
    }
}

/* Whether an argument gives the `nth` variable a value, though we have found none. */
static bool is_undecided(resolver *r, substitution sub, const call *c, call_ops site, uint32_t nth)
{
    if (c->callee->kind == TYPE_FUNCTION && c->callee->count)
        return false;
    for (uint32_t i = 0; i < MIN(site.arguments.len, MAX_TYPE_ARGS) && !sub.values[nth]; i++) {
        symbol parameter = {c->target.sym.file,
                            parameter_for(r, c->target.sym, c->skipped, site, i)};
        if (!parameter.decl)
            return true;
        bind_undecided(r, &sub, argument_pattern(r, parameter), argument_type(r, site, i));
    }
    return sub.values[nth];
}

/* A variable that no argument decides takes its default: `function f<T = Row, U = T>(): U`. */
static void bind_defaults(resolver *r, substitution *sub, const call *c, call_ops site)
{
    for (uint32_t i = 0; i < sub->len; i++) {
        op_id written = sub->values[i] ? 0 : decl_of(r, sub->variables[i])->type;
        if (!written)
            continue;
        const type *fallback = written_type(r, sub->variables[i].file, written);
        bool is_derived = fallback->is_open && !is_undecided(r, *sub, c, site, i);
        sub->values[i] = is_derived ? substitute_type(r, sub, fallback) : fallback;
    }
}

/* `new Box(row)` is a `Box<Row>`: the arguments bind what is not written. */
static const type *result_of_construction(resolver *r, const call *c, call_ops site)
{
    const type *made = type_instance(&r->pool, c->callee);
    if (decl_of(r, made->sym)->kind == DECL_VARIANT)
        return type_of_decl(r, made->sym);
    const type *generic =
        made->count || !c->target.sym.file ? made : generic_instance(r, made->sym);
    if (generic == made || !generic->count)
        return made;
    substitution sub;
    bind_call(r, &sub, c);
    sub.self = NULL;
    bind_arguments(r, &sub, c, site, UINT32_MAX);
    return type_inferred(&r->pool, substitute_type(r, &sub, generic), made->inferred);
}

static const type *result_of_resolved(resolver *r, const call *c, call_ops site)
{
    const type *callee = c->callee;
    if (c->constructs)
        return result_of_construction(r, c, site);
    if (c->target.sym.file) {
        const type *result = result_of(r, c->target.sym);
        if (result->is_open) {
            substitution sub;
            bind_call(r, &sub, c);
            bind_arguments(r, &sub, c, site, UINT32_MAX);
            bind_defaults(r, &sub, c, site);
            result = substitute_type(r, &sub, result);
        }
        return type_inferred(&r->pool, result, c->inferred || c->is_ambiguous);
    }
    if (callee->meta)
        return type_instance(&r->pool, callee);
    const type *signature = signature_of(r, callee);
    return signature ? type_inferred(&r->pool, signature->base, callee->inferred) : &unknown_type;
}

const type *result_of_call(resolver *r, file_id file, op_id id)
{
    const call *c = call_of(r, file, id);
    if (c->callee->kind != TYPE_EXTERNAL)
        return result_of_resolved(r, c, ops_of_call(r, file, id));

    /* `new Lib()` is external for sure, but `lib.load()` may return one of the project's types. */
    bool constructs = facts_in(r, file)->ops[id].sub == CALL_NEW;
    return constructs
               ? c->callee
               : type_inferred(&r->pool, type_external(&r->pool, c->callee, (name){0}), true);
}

const type *result_of_method(resolver *r, const binding *found, call_ops site)
{
    call c = no_call;
    call_functions(r, &c, found, site);
    return result_of_resolved(r, &c, site);
}

const type *expected_at(resolver *r, file_id file, op_id id, uint32_t nth)
{
    const call *c = call_of(r, file, id);
    call_ops site = ops_of_call(r, file, id);
    if (!c->target.sym.file) {
        const type *signature = signature_of(r, c->callee);
        return signature ? type_arg(signature, nth) : &unknown_type;
    }
    decl_id parameter =
        nth < site.arguments.len ? parameter_for(r, c->target.sym, c->skipped, site, nth) : 0;
    if (!parameter)
        return &unknown_type;
    const type *pattern = argument_pattern(r, (symbol){c->target.sym.file, parameter});
    bool is_variable = pattern->kind == TYPE_VARIABLE;
    if (is_variable && type_is_known(bounds_of(r, pattern->sym)))
        pattern = bounds_of(r, pattern->sym);
    pattern = type_inferred(&r->pool, pattern, is_variable || c->inferred || c->is_ambiguous);
    if (!pattern->is_open)
        return pattern;
    substitution sub;
    bind_call(r, &sub, c);
    bind_arguments(r, &sub, c, site, nth);

    /* In `Key<Row> k = by(r -> r.id)`, the target binds what the arguments leave open. */
    const type *wanted = has_free_variable(&sub) ? expected_of(r, file, id) : &unknown_type;
    if (type_is_known(wanted) && (c->constructs || decl_of(r, c->target.sym)->type))
        unify_types(r, &sub,
                    c->constructs ? generic_instance(r, c->callee->sym)
                                  : result_of(r, c->target.sym),
                    wanted);
    return substitute_type(r, &sub, pattern);
}

const type *expected_argument(resolver *r, file_id file, op_id id, decl_id literal)
{
    op_list arguments = ops_of_call(r, file, id).arguments;
    uint32_t nth = 0;
    while (nth < arguments.len && literal_in(facts_in(r, file), arguments.items[nth]) != literal)
        nth++;
    return expected_at(r, file, id, nth);
}

static const type *signature_of_function(resolver *r, candidate function, const type *receiver)
{
    const facts *f = facts_in(r, function.sym.file);
    uint32_t skipped = skipped_parameters(r, function.sym, receiver, false);
    TYPE_LIST(parameters);

    /* Named through its class, as in `Row::size`, a method takes its receiver first. */
    const decl *d = &f->decls[function.sym.decl];
    if (semantics_in(r, function.sym.file)->conversions == CONVERTS_FUNCTIONS && receiver &&
        receiver->meta && d->kind == DECL_METHOD && !(d->flags & DECL_STATIC))
        type_list_add(&parameters, type_instance(&r->pool, receiver));
    each_member(id, f, function.sym.decl) {
        if (f->decls[id].kind != DECL_PARAM)
            continue;
        if (!skipped)
            type_list_add(&parameters, argument_pattern(r, (symbol){function.sym.file, id}));
        skipped = 0;
    }
    const type *signature = type_new(&r->pool, (type){.kind = TYPE_SIGNATURE,
                                                      .count = parameters.len,
                                                      .args = parameters.items,
                                                      .base = result_of(r, function.sym)});
    substitution sub;
    bind_member(r, &sub, function, receiver);
    signature = substitute_type(r, &sub, signature);
    return signature->kind == TYPE_SIGNATURE ? signature : NULL;
}

/* `Function<String, Row> f = Row::parse` means the overload that takes a String. */
symbol referenced_function(resolver *r, op_id id, const binding *found, bool *inferred)
{
    const type *wanted = found->len > 1 ? signature_of(r, expected_of(r, r->home, id)) : NULL;
    symbol best = found->items[0].sym;
    cost least = {COST_WRONG_ARITY, found->len > 1};
    for (uint32_t i = 0; wanted && i < found->len; i++) {
        const type *own = signature_of_function(r, found->items[i], found->receiver);
        if (!own || own->count != wanted->count)
            continue;
        cost total = {0};
        for (uint32_t nth = 0; nth < own->count; nth++) {
            cost one = cost_of_passing(r, wanted->args[nth], own->args[nth]);
            total = (cost){total.amount + one.amount, total.is_unsure || one.is_unsure};
        }
        if (total.amount < least.amount) {
            least = total;
            best = found->items[i].sym;
        }
    }
    *inferred |= least.is_unsure;
    return best;
}

/* The one abstract method of `interface Task { void run(); }`, not counting the root class's. */
static const type *signature_of_interface(resolver *r, const type *t)
{
    const type *root = prelude_type(r, r->ecosystem->root_class);
    const mro *ancestors = mro_of(r, t->sym);
    for (uint32_t i = 0; i < ancestors->len; i++) {
        const type *ancestor = ancestors->items[i];
        if (ancestor->kind != TYPE_INSTANCE)
            continue;
        const facts *f = facts_in(r, ancestor->sym.file);
        record_member_list(r, ancestor->sym);
        symbol only = {0};
        each_member(id, f, ancestor->sym.decl) {
            symbol method = {ancestor->sym.file, id};
            if (!decl_is_callable(&f->decls[id]) || !(f->decls[id].flags & DECL_ABSTRACT) ||
                member_of(r, root, name_of(r, method), ROLE_CALL)->len)
                continue;
            if (only.file)
                return NULL;
            only = method;
        }
        if (only.file)
            return signature_of_function(r, (candidate){only, seen_from(r, t, ancestor)}, t);
    }
    return NULL;
}

static const type *signature_of_instance(resolver *r, const type *t)
{
    if (t->meta)
        return type_new(&r->pool,
                        (type){.kind = TYPE_SIGNATURE, .base = type_instance(&r->pool, t)});
    const binding *operators = call_operators(r, t);
    if (operators->len && decl_is_callable(decl_of(r, operators->items[0].sym)))
        return signature_of_function(r, operators->items[0], t);

    const mro *ancestors = mro_of(r, t->sym);
    for (uint32_t i = 1; i < ancestors->len; i++)
        if (ancestors->items[i]->kind == TYPE_SIGNATURE ||
            ancestors->items[i]->kind == TYPE_VARIABLE)
            return signature_of(r, seen_from(r, t, ancestors->items[i]));
    if (type_semantics(r, t)->conversions == CONVERTS_FUNCTIONS &&
        decl_of(r, t->sym)->kind == DECL_INTERFACE)
        return signature_of_interface(r, t);
    const type *inner = deref_type(r, t);
    return inner ? signature_of(r, inner) : NULL;
}

const type *signature_of(resolver *r, const type *t)
{
    if (t->kind == TYPE_SIGNATURE || !recursion_enter(r))
        return t->kind == TYPE_SIGNATURE ? t : NULL;
    const type *signature = NULL;
    bool inferred = false;
    if (t->kind == TYPE_FUNCTION)
        signature = signature_of_function(r, choose_namesake(r, t->found, ROLE_CALL, &inferred),
                                          t->found->receiver);
    else if (t->kind == TYPE_INSTANCE)
        signature = signature_of_instance(r, t);
    else if (t->kind == TYPE_VARIABLE)
        signature = signature_of(r, bounds_of(r, t->sym));
    for (uint32_t i = 0; t->kind == TYPE_UNION && i < t->count && !signature; i++)
        signature = signature_of(r, t->args[i]);
    recursion_leave(r);
    return signature;
}
