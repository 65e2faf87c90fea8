/* callers.c: where a function is called.
 *
 * A search goes forwards from each place that names the function, to every op that may call it. It
 * may take too many, since hidden_calls_at() has the last word on each. */
#include "graph/flow/solver.h"
#include "graph/hierarchy.h"

enum {
    MAX_STEPS = 1000, /* Of one search, beyond its starts. */

    /* For a search on the way to another answer. With more starts it is not made. */
    MAX_NESTED_STEPS = 100,
    MAX_NESTED_STARTS = 50,
};

typedef struct {
    op_ref at;
    bool is_inside;  /* The op may hold what is sought, and not only be it. */
    bool may_return; /* It has not come in as an argument, which only its own call gets back. */
} trail;

typedef struct {
    flow *flow;
    int fuel;
    VEC(trail) trails;
    uint32_t limit;
    map seen;
    site_vec candidates, calls; /* Any op, and those of which it is the callee. */
} search;

typedef enum {
    SEEN_OP,
    SEEN_HOLDER,
    SEEN_CANDIDATE,
    SEEN_CALL,
} seen_kind;

static bool is_new(search *s, seen_kind kind, uint64_t subject, trail how)
{
    return map_add(&s->seen, hash_mix(subject, kind << 2 | how.is_inside << 1 | how.may_return));
}

static void go_to(search *s, op_ref at, trail how)
{
    how.at = at;
    if (at.op && s->trails.len < s->limit && is_new(s, SEEN_OP, op_number(at), how))
        vec_push(&s->trails, how);
}

static void add_candidate(search *s, op_ref at)
{
    if (is_new(s, SEEN_CANDIDATE, op_number(at), (trail){0}))
        vec_push(&s->candidates, (site){at});
}

static trail inside(trail how)
{
    how.is_inside = true;
    return how;
}

static const pattern_site_vec *patterns_of(flow *self)
{
    if (!self->has_patterns)
        each_listed(each, use_vec, graph_open_uses, self->g, OPEN_KEY_OF_PATTERNS)
            vec_push(&self->patterns,
                     (pattern_site){{each->file, each->ref->op},
                                    name_pattern_of(graph_facts(self->g, each->file),
                                                    graph_ecosystem(self->g, each->file),
                                                    each->ref->op)});
    self->has_patterns = true;
    return &self->patterns;
}

/* The ops that may mean a member without an edge to it. */
static void list_open_mentions(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    (void)fuel;
    symbol member = symbol_of_number(subject);
    slice name = graph_name(self->g, member);
    const ecosystem *rules = graph_ecosystem(self->g, member.file);
    use_vec uses = {0};
    graph_unresolved_calls(self->g, name, &uses);
    graph_open_uses(self->g, open_key_of_name(hash_text(name)), &uses);
    vec_each(each, &uses)
        if (graph_ecosystem(self->g, each->file) == rules)
            vec_push(out, (site){{each->file, each->ref->op}});
    vec_free(&uses);
    const pattern_site_vec *patterns = patterns_of(self);
    vec_each(each, patterns)
        if (graph_ecosystem(self->g, each->at.file) == rules &&
            name_pattern_fits(&each->pattern, name))
            vec_push(out, (site){each->at});
}

static site_list open_mentions_of(flow *self, symbol member)
{
    return cached_sites(self, list_open_mentions, symbol_number(member), 1);
}

static void go_to_each(search *s, site_list mentions, trail how)
{
    for (uint32_t i = 0; i < mentions.len && s->trails.len < s->limit; i++)
        go_to(s, mentions.items[i].at, how);
}

/* A written class or number is no function, and holds none. An object that has it needs no search.
 */
static bool is_closed(search *s, symbol holder)
{
    uint32_t mark = set_open(s->flow);
    bool closed =
        add_typed(s->flow, (op_ref){holder.file, graph_decl(s->flow->g, holder)->type}, AS_ITSELF);
    s->flow->gathered.len = mark;
    return closed;
}

static void go_to_holder(search *s, symbol holder, trail how);

/* An object literal holds its members, and may stand for an interface that declares them. */
static void go_to_literal(search *s, symbol member, trail how)
{
    flow *self = s->flow;
    symbol literal = {member.file, graph_decl(self->g, member)->parent};
    if (graph_decl(self->g, literal)->kind != DECL_OBJECT)
        return;
    go_to_holder(s, literal, inside(how));
    each_listed(namesake, symbol_vec, graph_named, self->g, graph_name(self->g, member))
        if (graph_decl(self->g, (symbol){namesake->file, graph_decl(self->g, *namesake)->parent})
                ->kind == DECL_INTERFACE)
            go_to_holder(s, *namesake, how);
}

static void go_to_holder(search *s, symbol holder, trail how)
{
    flow *self = s->flow;
    const decl *d = graph_decl(self->g, holder);
    how.may_return |= d->key != 0;
    if (s->trails.len >= s->limit || !is_new(s, SEEN_HOLDER, symbol_number(holder), how) ||
        (decl_holds_value(d) && is_closed(s, holder)))
        return;
    go_to_each(s, mentions_of(self, holder), how);
    if (d->kind == DECL_FIELD)
        go_to_each(s, open_mentions_of(self, holder), how);
    go_to_literal(s, holder, how);
}

/* Goes on from what is assigned to a place, or put into it. */
static void store_in(search *s, op_ref place, trail how)
{
    flow *self = s->flow;
    const facts *f = graph_facts(self->g, place.file);
    while (f->ops[place.op].kind == OP_INDEX || f->ops[place.op].kind == OP_CALL) {
        const op *o = &f->ops[place.op], *callee = &f->ops[o->a];
        place.op = o->kind == OP_INDEX ? o->a : callee->kind == OP_MEMBER ? callee->a : 0;
        how.is_inside = true;
    }
    const op *o = &f->ops[place.op];
    ref_list edges = written_at(self, place);
    symbol named = edges.len ? graph_target(self->g, edges.items) : (symbol){0};
    if (o->kind == OP_LOCAL)
        go_to_holder(s, (symbol){place.file, o->a}, how);
    else if (named.file)
        go_to_holder(s, named, how);
    else if (o->kind == OP_MEMBER)
        each_listed(field, symbol_vec, graph_named, self->g, op_name(f, place.op))
            if (graph_decl(self->g, *field)->kind == DECL_FIELD)
                go_to_holder(s, *field, how);
}

static void go_to_parameters(search *s, site call, op_id argument, trail how)
{
    const facts *f = graph_facts(s->flow->g, call.target.file);
    op_list arguments = operands_of(s->flow, call.at);
    uint32_t nth = 0;
    while (nth < arguments.len && arguments.items[nth] != argument)
        nth++;
    each_member(id, f, call.target.decl) {
        const decl *d = &f->decls[id];
        bool collects = d->flags & (DECL_VARIADIC | DECL_KEYWORDS);
        if ((d->kind == DECL_PARAM || d->flags & DECL_GENERATES_CONSTRUCTOR) &&
            (nth == arguments.len || may_fill(s->flow, call, nth, id)))
            go_to_holder(s, (symbol){call.target.file, id},
                         (trail){.is_inside = how.is_inside || collects});
    }
}

/* A library may pass what it holds to the closures that it is given. */
static void go_to_closures(search *s, op_ref call, trail how)
{
    each_of(argument, operands_of(s->flow, call)) {
        const op *o = op_in(s->flow, beside(call, *argument));
        if (o->kind == OP_DECL)
            go_to_parameters(s, (site){call, value_of(VALUE_FUNCTION, (symbol){call.file, o->a})},
                             0, how);
    }
}

static void add_senders(search *s, op_ref listener)
{
    each_of(edge, implied_at(s->flow, listener))
        if (edge->via == REF_VIA_EVENT && edge->kind == REF_VALUE)
            each_listed(each, use_vec, graph_open_uses, s->flow->g, edge->target_key)
                add_candidate(s, (op_ref){each->file, each->ref->op});
}

static void follow_argument(search *s, op_ref call, trail how)
{
    flow *self = s->flow;
    const op *callee = op_in(self, beside(call, op_in(self, call)->a));
    int fuel = MIN(s->fuel, NESTED_FUEL);
    if (callee_fits(self, call, runtime_in(self, call.file)->inert) &&
        leaves_project(self, call, fuel))
        return;
    each_of(each, callees_at(self, call, fuel)) {
        each_of(function, functions_run_by(self, *each)) {
            go_to_parameters(s, (site){call, *function}, how.at.op, how);
            each_of(result, results_of(self, symbol_in(*function), fuel))
                if (result->kind == VALUE_PARAMETER)
                    go_to(s, call, result->wrapped ? inside(how) : how);
        }
        if (each->kind == VALUE_CLASS)
            go_to_parameters(s, (site){call, *each}, how.at.op, how);
    }
    if (!leaves_project(self, call, fuel))
        return;
    if (callee->kind == OP_MEMBER &&
        callee_fits(self, call, runtime_in(self, call.file)->collecting))
        store_in(s, beside(call, callee->a), inside(how));
    if (how.is_inside)
        go_to_closures(s, call, how);
    add_senders(s, call);
    go_to(s, call, inside(how));
}

/* A closure's result may come back from the library that it is given to. */
static void follow_return(search *s, symbol function, trail how)
{
    if (!graph_decl(s->flow->g, function)->name)
        go_to_holder(s, function, inside(how));
    if (!how.may_return)
        return;
    if (graph_decl(s->flow->g, function)->flags & DECL_PROPERTY)
        go_to_holder(s, function, how);
    each_of(call, all_calls_to(s->flow, function, s->fuel)) {
        if (call->via == REF_VIA_FIXTURE)
            each_member(id, graph_facts(s->flow->g, call->at.file), op_in(s->flow, call->at)->a)
                go_to_holder(s, (symbol){call->at.file, id}, how);
        go_to(s, call->at, how);
    }
}

static void follow_user(search *s, op_ref at, trail how)
{
    const op *user = op_in(s->flow, at);
    bool is_first = user->a == how.at.op;
    switch (user->kind) {
    case OP_CALL:
        if (!is_first) {
            add_candidate(s, at);
            follow_argument(s, at, how);
            break;
        }
        if (is_new(s, SEEN_CALL, op_number(at), (trail){0}))
            vec_push(&s->calls, (site){at});
        if (how.is_inside) {
            go_to_closures(s, at, how);
            go_to(s, at, how);
        }
        break;
    case OP_ASSIGN:
        if (is_first)
            add_candidate(s, at);
        else
            store_in(s, beside(at, user->a), how);
        break;
    case OP_INDEX:
    case OP_VIA:
        add_candidate(s, at);
        if (is_first)
            go_to(s, at, how);
        break;
    case OP_RETURN:
        follow_return(s, owner_of_op(s->flow, at), how);
        break;
    case OP_MIX:
    case OP_TUPLE:
        add_candidate(s, at);
        if (user->kind == OP_TUPLE || (user->sub != MIX_TEST && user->sub != MIX_TEXT))
            go_to(s, at, user->sub == MIX_EITHER ? how : inside(how));
        break;
    case OP_MEMBER:
        if (how.is_inside || word_fits(op_name(graph_facts(s->flow->g, at.file), at.op),
                                       runtime_in(s->flow, at.file)->invoking))
            go_to(s, at, how);
        else if (word_fits(op_name(graph_facts(s->flow->g, at.file), at.op),
                           runtime_in(s->flow, at.file)->wrapping))
            go_to(s, at, inside(how));
        break;
    case OP_ARGUMENT:
    case OP_CAST:
    case OP_POINTER:
    case OP_APPLY:
        go_to(s, at, how);
        break;
    default:
        break;
    }
}

static void follow(search *s, trail how)
{
    flow *self = s->flow;
    decl_id decorated = op_in(self, how.at)->kind == OP_CALL ? decorated_by(self, how.at) : 0;
    if (decorated)
        go_to_holder(s, (symbol){how.at.file, decorated}, how);
    each_of(user, users_of(self, how.at))
        follow_user(s, beside(how.at, *user), how);
}

/* Starts. */

static void list_own_starts(flow *self, symbol s, site_vec *out)
{
    each_of(each, mentions_of(self, s))
        if (!graph_ref_at(self->g, each->at.file, each->at.op, REF_CALL) &&
            op_in(self, each->at)->sub <= ROLE_CALL)
            vec_push(out, *each);
}

static void list_constructions(flow *self, symbol named, site_vec *out)
{
    each_of(each, mentions_of(self, named))
        each_of(id, users_of(self, each->at)) {
            const op *user = op_in(self, beside(each->at, *id));
            if ((user->kind == OP_CALL || user->kind == OP_MIX || user->kind == OP_CAST) &&
                (user->kind == OP_CAST ? user->b : user->a) == each->at.op)
                vec_push(out, (site){beside(each->at, *id)});
        }
}

/* The ops that make an instance of a class: calls of it or of its constructors, and literals. */
static void list_instances(flow *self, symbol class, site_vec *out)
{
    list_constructions(self, class, out);
    each_of(constructor, functions_run_by(self, value_of(VALUE_CLASS, class)))
        if (symbol_equals(graph_owner(self->g, symbol_in(*constructor)), class))
            list_constructions(self, symbol_in(*constructor), out);
}

/* Whether the language or a library may call a method of an object without its name. */
static bool runs_unnamed(const flow *self, symbol method)
{
    const decl *d = graph_decl(self->g, method);
    return d->kind == DECL_METHOD && (d->flags & DECL_ENTRY || is_called_back(self, method));
}

static void list_starts(flow *self, symbol function, site_vec *out)
{
    const decl *d = graph_decl(self->g, function);
    symbol named = graph_called_as(self->g, function);
    list_own_starts(self, named, out);
    if (d->name && (d->parent || runtime_in(self, function.file)->indexes_members ||
                    graph_ecosystem(self->g, function.file)->usage.member_functions))
        each_of(each, open_mentions_of(self, named))
            vec_push(out, *each);
    if (!runs_unnamed(self, function) && d->kind != DECL_CONSTRUCTOR)
        return;
    value class = value_of(VALUE_CLASS, graph_owner(self->g, function));
    value_set classes[] = {{&class, 1}, subclasses_of(self, class)};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        vec_each(each, &classes[i]) {
            if (d->kind == DECL_CONSTRUCTOR)
                list_own_starts(self, symbol_in(*each), out);
            else
                list_instances(self, symbol_in(*each), out);
        }
}

static void keep_calls_of(symbol function, site_list calls, site_vec *out)
{
    vec_each(call, &calls)
        if (symbol_equals(symbol_in(call->target), function))
            vec_push(out, *call);
}

static void list_hidden(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    symbol function = symbol_of_number(subject);
    site_vec starts = {0};
    list_starts(self, function, &starts);
    bool is_nested = fuel < FULL_FUEL;
    if (is_nested && starts.len > MAX_NESTED_STARTS)
        starts.len = 0;
    search s = {self, fuel, .limit = starts.len + (is_nested ? MAX_NESTED_STEPS : MAX_STEPS)};
    trail first = {.may_return = true};
    vec_each(start, &starts) {
        if (graph_decl(self->g, function)->flags & DECL_PROPERTY)
            add_candidate(&s, start->at);
        else
            go_to(&s, start->at, first);
    }
    go_to_literal(&s, function, first);
    add_senders(
        &s, (op_ref){function.file,
                     facts_detail(graph_facts(self->g, function.file), function.decl)->first_op});
    for (uint32_t i = 0; i < s.trails.len && may_work(self); i++)
        follow(&s, s.trails.items[i]);

    vec_each(each, &s.calls)
        keep_calls_of(function, hidden_callees_at(self, each->at, fuel), out);
    vec_each(each, &s.candidates)
        keep_calls_of(function, hidden_calls_at(self, each->at, fuel), out);
    vec_free(&starts);
    vec_free(&s.trails);
    vec_free(&s.candidates);
    vec_free(&s.calls);
    map_free(&s.seen);
}

site_list hidden_calls_to(flow *self, symbol function, int fuel)
{
    return cached_sites(self, list_hidden, symbol_number(function), fuel);
}

/* The calls that have an edge to `named`, which the function is or overrides. */
static void list_linked(flow *self, symbol function, symbol named, site_vec *out)
{
    value target = value_of(VALUE_FUNCTION, function);
    each_listed(each, use_vec, graph_uses_by, self->g, named, REF_CALL) {
        op_id call = call_made_by(self, (op_ref){each->file, each->ref->op});
        if (call)
            vec_push(out, (site){{each->file, call}, target});
    }

    /* A macro's arguments and result are not those of the functions that its body calls. */
    each_listed(each, use_vec, graph_implied_uses, self->g, named)
        if (each->ref->via != REF_VIA_MACRO)
            vec_push(out, (site){{each->file, each->ref->op}, target, each->ref->via});
}

static void list_all_linked(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    (void)fuel;
    symbol function = symbol_of_number(subject);
    list_linked(self, function, function, out);
    if (graph_decl(self->g, function)->kind == DECL_METHOD)
        each_listed(base, symbol_vec, graph_overridden, self->g, function)
            list_linked(self, function, *base, out);
}

static void list_all(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    site_list lists[] = {
        cached_sites(self, list_all_linked, subject, 1),
        hidden_calls_to(self, symbol_of_number(subject), fuel),
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_append(out, lists[i].items, lists[i].len);
}

site_list all_calls_to(flow *self, symbol function, int fuel)
{
    if (nested_fuel(fuel) > 0)
        return cached_sites(self, list_all, symbol_number(function), nested_fuel(fuel));
    return cached_sites(self, list_all_linked, symbol_number(function), MIN(fuel, 1));
}
