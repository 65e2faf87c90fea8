/* holders.c: what a variable, field or parameter may hold, and a function may return.
 *
 * The order of statements is ignored, and a field has one set for all the objects of its class. */
#include "graph/flow/solver.h"
#include "graph/hierarchy.h"

enum {
    MAX_STORE_DEPTH = 4,  /* `a[i].get(k).append(f)` is three steps from `a`. */
    MAX_OPEN_WRITES = 64, /* More of one name are not checked. */
};

static void list_mentions(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    (void)fuel;
    symbol s = symbol_of_number(subject);
    each_of(id, hidden_uses_of(self, s))
        if (op_in(self, (op_ref){s.file, *id})->kind != OP_RETURN)
            vec_push(out, (site){{s.file, *id}});
    if (graph_decl(self->g, s)->key)
        each_listed(each, use_vec, graph_uses, self->g, s)
            if (ref_names_target(each->ref) && each->ref->kind != REF_IMPORT)
                vec_push(out, (site){{each->file, each->ref->op}});
}

site_list mentions_of(flow *self, symbol s)
{
    return cached_sites(self, list_mentions, symbol_number(s), 1);
}

/* The key of a typed literal, or the prop of a tag, writes the member of the type that it has. */
static void add_expected(flow *self, op_ref key, int fuel)
{
    const facts *f = graph_facts(self->g, key.file);
    const op *expected = &f->ops[f->ops[key.op].a];
    if (expected->sub == EXPECTED_LITERAL) {
        add_member(self, value_of(VALUE_OBJECT, (symbol){key.file, f->ops[expected->a].a}),
                   op_name(f, key.op), fuel);
        return;
    }
    op_id id = key.op;
    while (id + 1 < f->op_count && f->ops[id].kind != OP_ARGUMENT)
        id++;
    add_values(self, values_at(self, beside(key, id), fuel), AS_ITSELF);
}

/* Adds what is assigned to a place, or put into the container that it is. */
static void add_stored(flow *self, op_ref place, uint32_t depth, int fuel)
{
    const facts *f = graph_facts(self->g, place.file);
    if (f->ops[place.op].kind == OP_MEMBER && f->ops[f->ops[place.op].a].kind == OP_EXPECTED)
        add_expected(self, place, fuel);
    each_of(id, depth < MAX_STORE_DEPTH ? users_of(self, place) : (op_list){0}) {
        const op *user = &f->ops[*id];
        op_ref at = beside(place, *id), call = beside(place, 0);
        bool is_slice = user->kind == OP_MIX && user->sub == MIX_EITHER;
        if (user->a != place.op && !is_slice)
            continue;
        if (user->kind == OP_ASSIGN)
            add_values(self, values_at(self, beside(at, user->b), fuel),
                       depth ? AS_INSIDE : AS_ITSELF);
        else if (user->kind == OP_INDEX || is_slice)
            add_stored(self, at, depth + 1, fuel);
        else if (user->kind == OP_MEMBER && !graph_ref_at(self->g, at.file, at.op, REF_CALL))
            call.op = call_made_by(self, at);
        if (call.op && callee_fits(self, call, runtime_in(self, at.file)->collecting))
            each_of(argument, operands_of(self, call))
                add_values(self, values_at(self, beside(at, *argument), fuel), AS_INSIDE);
        if (call.op)
            add_stored(self, call, depth + 1, fuel);
    }
}

/* Most mentions only read, and are looked at once. */
static void list_stores(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    (void)fuel;
    each_of(mention, mentions_of(self, symbol_of_number(subject))) {
        bool may_store = op_in(self, mention->at)->sub == ROLE_WRITE;
        each_of(user, users_of(self, mention->at)) {
            const op *o = op_in(self, beside(mention->at, *user));
            may_store |= o->kind == OP_MIX && o->sub == MIX_EITHER;
            may_store |= o->a == mention->at.op &&
                         (o->kind == OP_INDEX || (o->kind == OP_MEMBER && o->sub == ROLE_CALL));
        }
        if (may_store && may_work(self))
            vec_push(out, *mention);
    }
}

static bool has_member(flow *self, value_set objects, symbol field)
{
    vec_each(object, &objects)
        each_of(member, members_named(self, *object, graph_name(self->g, field)))
            if (symbol_equals(symbol_in(*member), field))
                return true;
    return false;
}

/* `row.on_save = f`, where the type of `row` is not written. */
static void add_open_writes(flow *self, symbol field, int fuel)
{
    use_vec writes = {0};
    graph_open_uses(self->g, open_key_of_name(hash_text(graph_name(self->g, field))), &writes);
    vec_keep(each, &writes, each->ref->kind == REF_WRITE);
    for (uint32_t i = 0; writes.len <= MAX_OPEN_WRITES && i < writes.len; i++) {
        op_ref at = {writes.items[i].file, writes.items[i].ref->op};
        if (has_member(self, actual_values_at(self, beside(at, op_in(self, at)->a), fuel), field))
            add_stored(self, at, 0, fuel);
    }
    vec_free(&writes);
}

static void add_field_sources(flow *self, symbol field, int fuel)
{
    const decl *d = graph_decl(self->g, field);
    if (nested_fuel(fuel))
        add_open_writes(self, field, nested_fuel(fuel));
    if (d->flags & DECL_GENERATES_CONSTRUCTOR)
        each_of(call,
                all_calls_to(self, (symbol){field.file, d->parent}, fuel - FUEL_FOR_ARGUMENTS))
            add_argument(self, *call, field.decl, fuel - FUEL_FOR_ARGUMENTS);
}

static void add_held(flow *self, uint64_t subject, int fuel)
{
    symbol holder = symbol_of_number(subject);
    const decl *d = graph_decl(self->g, holder);
    if (add_typed(self, (op_ref){holder.file, d->type}, AS_ITSELF))
        return;
    uint32_t mark = set_open(self);
    if (d->kind == DECL_PARAM)
        add_value(self, value_of(VALUE_PARAMETER, holder));
    each_of(store, cached_sites(self, list_stores, subject, 1))
        add_stored(self, store->at, 0, fuel);
    if (d->kind == DECL_FIELD)
        add_field_sources(self, holder, fuel);
    if (!d->key)
        return;

    /* What a field or global holds no longer depends on which call put it there. */
    add_actual(self, set_close(self, mark), fuel);
    for (uint32_t i = mark; i < self->gathered.len; i++) {
        value kept = {.bits = self->gathered.items[i]};
        kept.is_passed = false;
        self->gathered.items[i] = kept.bits;
    }
}

/* A decorator's result takes the place of what it decorates. */
static void add_decorated(flow *self, uint64_t subject, int fuel)
{
    symbol s = symbol_of_number(subject);
    each_of(id, hidden_uses_of(self, s))
        each_of(user, users_of(self, (op_ref){s.file, *id})) {
            op_ref call = {s.file, *user};
            if (op_in(self, call)->kind != OP_CALL || !decorated_by(self, call))
                continue;
            each_of(result, actual_values_at(self, call, fuel))
                if (result->wrapped != AS_INSIDE && !symbol_equals(symbol_in(*result), s))
                    add_value(self, *result);
        }
}

static void add_receiver(flow *self, symbol parameter)
{
    symbol method = {parameter.file, graph_decl(self->g, parameter)->parent};
    symbol class = graph_owner(self->g, method);
    bool is_static = graph_decl(self->g, method)->flags & DECL_STATIC;
    if (decl_is_class(graph_decl(self->g, class)))
        add_value(self, value_of(is_static ? VALUE_CLASS : VALUE_OBJECT, class));
}

void add_declared(flow *self, symbol s, int fuel)
{
    const decl *d = graph_decl(self->g, s);
    if (d->flags & DECL_RECEIVER) {
        add_receiver(self, s);
    } else if (decl_holds_value(d)) {
        add_values(self, cached_values(self, add_held, symbol_number(s), fuel - FUEL_FOR_A_HOLDER),
                   AS_ITSELF);
    } else if (decl_is_callable(d) && d->flags & DECL_PROPERTY) {
        add_actual(self, results_of(self, s, fuel), fuel - FUEL_FOR_A_RESULT);
    } else if (decl_is_callable(d) || decl_is_class(d) || !s.decl) {
        bool is_object = d->kind == DECL_OBJECT || !s.decl;
        value own = value_of(decl_is_callable(d) ? VALUE_FUNCTION
                             : is_object         ? VALUE_OBJECT
                                                 : VALUE_CLASS,
                             s);
        own.is_exact = !decl_is_callable(d);
        add_value(self, own);
        if (facts_detail(graph_facts(self->g, s.file), s.decl)->decorators)
            add_values(
                self,
                cached_values(self, add_decorated, symbol_number(s), fuel - FUEL_FOR_A_RESULT),
                AS_ITSELF);
    }
}

static void add_returned(flow *self, uint64_t subject, int fuel)
{
    symbol function = symbol_of_number(subject);
    if (add_typed(self, (op_ref){function.file, graph_decl(self->g, function)->type}, AS_ITSELF))
        return;
    each_of(id, hidden_uses_of(self, function)) {
        op_ref at = {function.file, *id};
        if (op_in(self, at)->kind == OP_RETURN)
            add_values(self, values_at(self, beside(at, op_in(self, at)->a), fuel), AS_ITSELF);
    }
}

value_set results_of(flow *self, symbol function, int fuel)
{
    return cached_values(self, add_returned, symbol_number(function), fuel - FUEL_FOR_A_RESULT);
}

/* A test's parameter is a fixture's result, or else one of the values that its decorators list. */
static void add_given_by_runner(flow *self, symbol parameter, symbol test, int fuel)
{
    const facts *f = graph_facts(self->g, test.file);
    const decl_detail *detail = facts_detail(f, test.decl);
    each_of(edge, implied_at(self, (op_ref){test.file, detail->first_op})) {
        symbol fixture = graph_target(self->g, edge);
        if (fixture.file &&
            slice_equals(graph_name(self->g, fixture), graph_name(self->g, parameter))) {
            each_of(result, results_of(self, fixture, fuel))
                add_value(self, wrapped_as(*result, result->wrapped ? AS_EITHER : AS_ITSELF));
            return;
        }
    }
    each_of(decorator, facts_list(f, detail->decorators))
        each_of(argument,
                facts_list(f, f->ops[*decorator].kind == OP_CALL ? f->ops[*decorator].b : 0))
            add_values(self, values_at(self, (op_ref){test.file, *argument}, fuel), AS_EITHER);
}

static void add_passed(flow *self, uint64_t subject, int fuel)
{
    symbol parameter = symbol_of_number(subject);
    symbol function = {parameter.file, graph_decl(self->g, parameter)->parent};
    uint32_t mark = set_open(self);
    if (graph_decl(self->g, function)->flags & DECL_TEST)
        add_given_by_runner(self, parameter, function, fuel);
    each_of(call, all_calls_to(self, function, fuel)) {
        if (call->via == REF_VIA_LIBRARY || call->via == REF_VIA_EVENT)
            add_outside_arguments(self, *call, fuel);
        else
            add_argument(self, *call, parameter.decl, fuel);
    }
    add_actual(self, set_close(self, mark), fuel);
    for (uint32_t i = mark; i < self->gathered.len; i++) {
        value given = {.bits = self->gathered.items[i]};
        given.is_passed = given.kind == VALUE_FUNCTION;
        self->gathered.items[i] = given.bits;
    }
}

value_set passed_for(flow *self, symbol parameter, int fuel)
{
    return cached_values(self, add_passed, symbol_number(parameter), fuel - FUEL_FOR_ARGUMENTS);
}
