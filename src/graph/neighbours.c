#include "graph/neighbours.h"

#include "graph/flow/flow.h"
#include "graph/hierarchy.h"
#include "graph/implied.h"

static inline void add_hop(neighbour_iterator *self, symbol to, hop_kind kind, use edge)
{
    confidence level = kind == HOP_GUESS ? CONFIDENCE_POSSIBLE : edge.ref->confidence;
    vec_push(&self->hops, (hop){to, kind, level, edge, .via = edge.ref->via});
}

static flow *flow_of(neighbour_iterator *self)
{
    if (!self->flow)
        self->flow = flow_new(self->query.graph, self->query.cancelled);
    return self->flow;
}

/* Adds the hop of a written edge between `to` and its other end, if the edge is followed. */
static inline void add_written(neighbour_iterator *self, unsigned follow, symbol to, symbol target,
                               hop_kind kind, use edge)
{
    bool is_access = edge.ref->kind == REF_READ || edge.ref->kind == REF_WRITE;
    const decl *d =
        follow & FOLLOW_PROPERTIES && is_access ? graph_decl(self->query.graph, target) : NULL;
    bool is_property =
        d && decl_is_callable(d) && d->flags & DECL_PROPERTY &&
        graph_facts(self->query.graph, edge.file)->ops[edge.ref->op].kind == OP_MEMBER;
    bool is_handover = follow & FOLLOW_HANDOVERS && edge.ref->kind == REF_VALUE &&
                       flow_is_handed_over(flow_of(self), edge.file, edge.ref->op);
    if (!(follow & FOLLOW(edge.ref->kind)) && !is_property && !is_handover)
        return;
    add_hop(self, to, kind, edge);
    vec_last(&self->hops).via = is_property   ? REF_VIA_IMPLICIT
                                : is_handover ? REF_VIA_VALUE
                                              : REF_VIA_NONE;
}

static void add_flow_hop(neighbour_iterator *self, symbol to, hop_kind kind, const flow_call *call)
{
    add_hop(self, to, kind, call->use);
    vec_last(&self->hops).is_passed = call->is_passed;
}

/* The constructors that `s` stands for: none unless it is a class. */
static symbol_vec constructors_of(const hop_query *query, symbol s)
{
    symbol_vec members = {0};
    if (query->follow & FOLLOW_CONSTRUCTORS && decl_is_class(graph_decl(query->graph, s)))
        graph_members(query->graph, s, &members);
    vec_keep(member, &members, graph_decl(query->graph, *member)->kind == DECL_CONSTRUCTOR);
    return members;
}

/* Dispatch. */

/* The types by which an object with a certain method can be known. A class may have hundreds of
 * subclasses, so those and their other bases are sought only if no ancestor fits. */
typedef struct {
    symbol method;
    map numbers;
    unsigned stage;
} receiver_types;

static bool admits(const graph *g, receiver_types *self, symbol class)
{
    static void (*const stages[])(const graph *, symbol, symbol_vec *) = {type_ancestors,
                                                                          compatible_types};
    while (!map_get(&self->numbers, symbol_number(class))) {
        if (self->stage == COUNT_OF(stages))
            return false;
        symbol_vec types = {0};
        vec_push(&types, graph_owner(g, self->method));
        stages[self->stage++](g, types.items[0], &types);
        vec_each(type, &types)
            map_add(&self->numbers, symbol_number(*type));
        vec_free(&types);
    }
    return true;
}

/* `super.f()` and `Base.f(self)` say which implementation they want. */
static bool is_fixed_receiver(const graph *g, file_id file, op_id id)
{
    const op *receiver = &graph_facts(g, file)->ops[id];
    if (receiver->kind == OP_SUPER || receiver->kind == OP_SELF)
        return receiver->kind == OP_SUPER;
    ref_list edges = graph_refs_between(g, file, id, id);
    symbol named = edges.len ? graph_target(g, edges.items) : (symbol){0};
    decl_kind kind = named.file ? graph_decl(g, named)->kind : DECL_MODULE;
    return kind == DECL_CLASS || kind == DECL_STRUCT;
}

/* Whether the object of a call may be one of the receivers. */
static bool may_dispatch(const graph *g, use call, receiver_types *receivers)
{
    const facts *f = graph_facts(g, call.file);
    const op *callee = &f->ops[call.ref->op];
    op_id object = callee->kind == OP_MEMBER
                       ? callee->a
                       : implicit_call_of(f, graph_semantics(g, call.file), call.ref->op).object;
    if (!object)
        return true;
    if (is_fixed_receiver(g, call.file, object))
        return false;
    symbol_vec types = {0};
    graph_types_of_op(g, call.file, object, &types);
    bool fits = !types.len;
    vec_each(type, &types)
        fits = fits || !decl_is_class(graph_decl(g, *type)) || admits(g, receivers, *type);
    vec_free(&types);
    return fits;
}

/* Backward. */

/* Adds a hop to where each followed edge to `target` starts. */
static void add_users(neighbour_iterator *self, symbol target, unsigned follow, hop_kind kind)
{
    self->uses.len = 0;
    graph_uses(self->query.graph, target, &self->uses);
    if (follow & FOLLOW_IMPLIED)
        graph_implied_uses(self->query.graph, target, &self->uses);
    vec_each(each, &self->uses) {
        if (self->query.only && each->file != self->query.only)
            continue;
        if (each->ref->via)
            add_hop(self, use_owner(*each), kind, *each);
        else
            add_written(self, follow, use_owner(*each), target, kind, *each);
    }
}

/* What a class's constructors and a method's bases are followed by. */
static unsigned calls_followed(const hop_query *query)
{
    return FOLLOW_CALLS & ~(FOLLOW_IMPLIED & ~query->follow);
}

static void add_flow_callers(neighbour_iterator *self, symbol callee, hop_kind kind)
{
    const decl *d = graph_decl(self->query.graph, callee);
    if (self->query.follow & FOLLOW_FLOW && (decl_is_callable(d) || d->kind == DECL_CLASS))
        each_listed(call, flow_call_vec, flow_calls_to, flow_of(self), callee)
            add_flow_hop(self, use_owner(call->use), kind, call);
}

static void add_dispatching_callers(neighbour_iterator *self, symbol method)
{
    const graph *g = self->query.graph;
    uint32_t kept = self->hops.len;
    each_listed(base, symbol_vec, graph_overridden, g, method)
        add_users(self, *base, calls_followed(&self->query), HOP_DISPATCH);

    receiver_types receivers = {method};
    for (uint32_t i = kept; i < self->hops.len && !must_stop(self->query.cancelled); i++)
        if (may_dispatch(g, self->hops.items[i].use, &receivers))
            self->hops.items[kept++] = self->hops.items[i];
    self->hops.len = kept;
    map_free(&receivers.numbers);
}

/* The unresolved calls that have the function's name, and the calls of fields that hold it. */
static void add_guessed_callers(neighbour_iterator *self, symbol callee)
{
    const graph *g = self->query.graph;
    symbol named = graph_called_as(g, callee);
    each_listed(call, use_vec, graph_unresolved_calls, g, graph_name(g, named)) {
        bool fits = false;
        each_listed(target, symbol_vec, graph_possible_targets, g, *call)
            fits |= symbol_equals(*target, callee) || symbol_equals(*target, named);
        if (fits)
            add_hop(self, use_owner(*call), HOP_GUESS, *call);
    }

    map fields = {0};
    each_listed(value, use_vec, graph_uses_by, g, callee, REF_VALUE) {
        const ref *store = graph_ref_at(g, value->file, value->ref->op, REF_STORES);
        if (store && map_add(&fields, symbol_number(graph_target(g, store))))
            add_users(self, graph_target(g, store), FOLLOW_CALLS, HOP_GUESS);
    }
    map_free(&fields);
}

/* The op of a hop, which for a call is its callee: that is where a written edge starts. */
static op_id place_of(const graph *g, const hop *step)
{
    const facts *f = step->use.ref->via ? graph_facts(g, step->use.file) : NULL;
    op_id id = step->use.ref->op;
    return f && f->ops[id].kind == OP_CALL ? facts_unapplied(f, f->ops[id].a) : id;
}

static int compare_places(const void *left, const void *right, void *g)
{
    const hop *a = left, *b = right;
    if (a->use.file != b->use.file)
        return strcmp(graph_path(g, a->use.file), graph_path(g, b->use.file));
    return place_of(g, a) != place_of(g, b) ? COMPARE(place_of(g, a), place_of(g, b))
                                            : COMPARE(a->kind << 8 | a->via, b->kind << 8 | b->via);
}

/* A call on a union of types has several edges, and is still one call. */
static void sort_by_place(const graph *g, hop_vec *hops)
{
    vec_sort_with(hops, compare_places, (void *)g);
    vec_keep(each, hops,
             each == hops->items || each->use.file != each[-1].use.file ||
                 place_of(g, each) != place_of(g, each - 1));
}

static void add_backward(neighbour_iterator *self, symbol s)
{
    const hop_query *query = &self->query;
    const decl *d = graph_decl(query->graph, s);
    if (!d->key)
        return;
    add_users(self, s, query->follow, HOP_WRITTEN);
    symbol_vec constructors = constructors_of(query, s);
    vec_each(constructor, &constructors) {
        add_users(self, *constructor, calls_followed(query), HOP_CONSTRUCTOR);
        add_flow_callers(self, *constructor, HOP_CONSTRUCTOR);
    }
    vec_free(&constructors);
    if (query->follow & FOLLOW_DISPATCH && d->kind == DECL_METHOD)
        add_dispatching_callers(self, s);
    add_flow_callers(self, s, HOP_WRITTEN);
    if (query->follow & FOLLOW_GUESSES)
        add_guessed_callers(self, s);
    if (query->by_place)
        sort_by_place(query->graph, &self->hops);
}

/* Forward. */

/* Adds a hop along each followed edge among `edges` that starts in `user`. */
static void add_targets(neighbour_iterator *self, symbol user, ref_list edges, hop_kind kind)
{
    const graph *g = self->query.graph;
    bool is_closure = self->query.follow & FOLLOW_CLOSURES && !graph_decl(g, user)->name;
    vec_each(edge, &edges) {
        if (edge->from != user.decl && !(is_closure && edge->from < user.decl))
            continue;
        symbol target = graph_target(g, edge);
        if (target.file && edge->via)
            add_hop(self, target, kind, (use){user.file, edge});
        else if (target.file || edge->kind == REF_UNRESOLVED)
            add_written(self, self->query.follow, target, target, kind, (use){user.file, edge});
    }
}

/* A closure that is written in the caller is part of it, and no callee. */
static void add_flow_callees(neighbour_iterator *self, symbol user, hop_kind kind)
{
    const graph *g = self->query.graph;
    const facts *f = graph_facts(g, user.file);
    const decl_detail *body = facts_detail(f, user.decl);
    span own = f->decls[user.decl].extent;
    for (op_id id = body->first_op + 1; id <= MIN(body->last_op, f->op_count - 1); id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_ENTER && decl_is_symbol(&f->decls[o->a]))
            id = MAX(id, facts_detail(f, o->a)->last_op);
        each_listed(call, flow_call_vec, flow_calls_at, flow_of(self), user.file, id) {
            const decl *d = graph_decl(g, call->target);
            if (decl_is_symbol(d) || call->target.file != user.file || d->at < own.start ||
                d->at >= own.end)
                add_flow_hop(self, call->target, kind, call);
        }
    }
}

static void add_body(neighbour_iterator *self, symbol user, hop_kind kind)
{
    const graph *g = self->query.graph;
    const decl_detail *body = facts_detail(graph_facts(g, user.file), user.decl);
    if (self->query.follow & (FOLLOW(REF_OVERRIDES) | FOLLOW(REF_DECLARES)))
        add_targets(self, user, graph_opless_refs(g, user), kind);
    if (!body->last_op)
        return;
    op_id first = MAX(body->first_op, 1);
    add_targets(self, user, graph_refs_between(g, user.file, first, body->last_op), kind);
    if (self->query.follow & FOLLOW_IMPLIED)
        add_targets(self, user, graph_implied_between(g, user.file, first, body->last_op), kind);
    if (self->query.follow & FOLLOW_OUTSIDE)
        each_of(edge, graph_outside_refs(g, user.file))
            if (edge->op >= first && edge->op <= body->last_op)
                add_targets(self, user, (ref_list){edge, 1}, kind);
    if (self->query.follow & FOLLOW_FLOW)
        add_flow_callees(self, user, kind);
}

/* Adds the other functions that a call may run: overrides of its method, and guesses. */
static void add_other_callees(neighbour_iterator *self, hop call)
{
    const graph *g = self->query.graph;
    const decl *d = call.symbol.file ? graph_decl(g, call.symbol) : NULL;
    if (self->query.follow & FOLLOW_DISPATCH && d && d->kind == DECL_METHOD &&
        (call.via ? call.via == REF_VIA_IMPLICIT : call.use.ref->kind <= REF_INDIRECT))
        each_listed(method, symbol_vec, graph_overriders, g, call.symbol) {
            receiver_types receivers = {*method};
            if (!must_stop(self->query.cancelled) && may_dispatch(g, call.use, &receivers))
                add_hop(self, *method, HOP_DISPATCH, call.use);
            map_free(&receivers.numbers);
        }
    if (self->query.follow & FOLLOW_GUESSES)
        each_listed(guess, symbol_vec, graph_possible_targets, g, call.use)
            add_hop(self, *guess, HOP_GUESS, call.use);
}

/* A walk that follows overriders asks about most methods, so one pass over the edges that have no
 * op costs far less than graph_uses() for each. It goes backwards, as a multimap gives its values.
 */
static void index_overrides(neighbour_iterator *self)
{
    file_list files = graph_sources(self->query.graph);
    while (files.len--) {
        file_id file = files.items[files.len];
        ref_list edges = graph_refs_between(self->query.graph, file, 0, 0);
        for (uint32_t i = edges.len; i--;)
            if (edges.items[i].kind == REF_OVERRIDES)
                multimap_add(&self->overrides,
                             symbol_number(graph_target(self->query.graph, &edges.items[i])),
                             (uint64_t)file << 32 | i);
    }
    self->has_overrides = true;
}

static void add_overriders(neighbour_iterator *self, symbol method)
{
    if (!self->has_overrides)
        index_overrides(self);
    each_value(each, &self->overrides, symbol_number(method)) {
        file_id file = each->value >> 32;
        use edge = {file, &graph_refs(self->query.graph, file).items[(uint32_t)each->value]};
        add_hop(self, use_owner(edge), HOP_DISPATCH, edge);
    }
}

static void add_forward(neighbour_iterator *self, symbol s)
{
    const hop_query *query = &self->query;
    const decl *d = graph_decl(query->graph, s);
    add_body(self, s, HOP_WRITTEN);
    symbol_vec constructors = constructors_of(query, s);
    vec_each(constructor, &constructors)
        add_body(self, *constructor, HOP_CONSTRUCTOR);
    vec_free(&constructors);
    uint32_t calls = query->follow & (FOLLOW_DISPATCH | FOLLOW_GUESSES) ? self->hops.len : 0;
    for (uint32_t i = 0; i < calls; i++)
        add_other_callees(self, self->hops.items[i]);
    if (query->follow & FOLLOW_OVERRIDERS && d->parent && decl_is_callable(d))
        add_overriders(self, s);
}

/* The iterator. */

void neighbours_of(neighbour_iterator *self, symbol s)
{
    self->hops.len = self->next = 0;
    if (self->status != HOPS_COMPLETE || must_stop(self->query.cancelled))
        return;
    (self->query.direction == HOP_FORWARD ? add_forward : add_backward)(self, s);
    if (self->query.source)
        self->query.source(&self->query, s, &self->hops);
}

bool neighbours_lack_flow(const neighbour_iterator *self)
{
    return self->flow && flow_is_spent(self->flow);
}

void neighbours_free(neighbour_iterator *self)
{
    vec_free(&self->hops);
    vec_free(&self->uses);
    multimap_free(&self->overrides);
    flow_free(self->flow);
}
