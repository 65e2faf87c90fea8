#include "analysis/navigate/calls.h"

#include "analysis/navigate/inheritance.h"
#include "base/map.h"
#include "graph/hierarchy.h"

static bool is_call(const ref *edge, const decl *target)
{
    if (edge->kind == REF_READ || edge->kind == REF_WRITE)
        return decl_is_callable(target) && target->flags & DECL_PROPERTY;
    return edge->kind == REF_CALL || edge->kind == REF_INDIRECT;
}

static call_site site_of(use edge, symbol callee)
{
    return (call_site){edge, callee, edge.ref->confidence, false};
}

static call_site guess_of(use edge, symbol callee)
{
    return (call_site){edge, callee, CONFIDENCE_POSSIBLE, false};
}

/* Appends nothing unless `s` is a class. */
static void add_constructors(const graph *g, symbol s, symbol_vec *out)
{
    symbol_vec members = {0};
    if (decl_is_class(graph_decl(g, s)))
        graph_members(g, s, &members);
    vec_each(member, &members)
        if (graph_decl(g, *member)->kind == DECL_CONSTRUCTOR)
            vec_push(out, *member);
    vec_free(&members);
}

/* Adds the calls whose edges lead to `callee`, and returns how often it is used as a value. */
static uint32_t add_direct_calls(const graph *g, symbol callee, file_id only, call_site_vec *out)
{
    const decl *d = graph_decl(g, callee);
    uint32_t as_value = 0;
    use_vec uses = {0};
    graph_uses(g, callee, &uses);
    vec_each(each, &uses) {
        as_value += each->ref->kind == REF_VALUE;
        if (is_call(each->ref, d) && (!only || each->file == only))
            vec_push(out, site_of(*each, callee));
    }
    vec_free(&uses);
    return as_value;
}

/* Dispatch. */

/* The types that an object with a method can be known by. A class may have hundreds of heirs, so
 * they and their other bases are sought only for a type that is not among its own ancestors. */
typedef struct {
    symbol owner;
    map numbers;
    unsigned stage;
} receiver_types;

static bool admits(const graph *g, receiver_types *self, symbol class)
{
    static void (*const stages[])(const graph *, symbol, symbol_vec *) = {type_ancestors,
                                                                          compatible_types};
    map_add(&self->numbers, symbol_number(self->owner));
    while (!map_get(&self->numbers, symbol_number(class))) {
        if (self->stage == COUNT_OF(stages))
            return false;
        symbol_vec types = {0};
        stages[self->stage++](g, self->owner, &types);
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

static bool may_dispatch(const graph *g, use call, receiver_types *receivers)
{
    const op *callee = &graph_facts(g, call.file)->ops[call.ref->op];
    if (callee->kind != OP_MEMBER)
        return true;
    if (is_fixed_receiver(g, call.file, callee->a))
        return false;

    symbol_vec types = {0};
    graph_types_of_op(g, call.file, callee->a, &types);
    bool fits = !types.len;
    vec_each(type, &types)
        fits = fits || !decl_is_class(graph_decl(g, *type)) || admits(g, receivers, *type);
    vec_free(&types);
    return fits;
}

static void add_dispatched_calls(const graph *g, symbol method, file_id only, call_site_vec *out)
{
    symbol_vec bases = {0};
    call_site_vec calls = {0};
    graph_overridden(g, method, &bases);
    vec_each(base, &bases)
        add_direct_calls(g, *base, only, &calls);

    receiver_types receivers = {.owner = calls.len ? graph_owner(g, method) : (symbol){0}};
    vec_each(site, &calls) {
        site->dispatch = true;
        if (may_dispatch(g, site->use, &receivers))
            vec_push(out, *site);
    }
    map_free(&receivers.numbers);
    vec_free(&calls);
    vec_free(&bases);
}

void calls_dispatched_by(const graph *g, const call_site *site, call_site_vec *out)
{
    symbol_vec overriders = {0};
    if (graph_decl(g, site->callee)->kind == DECL_METHOD)
        graph_overriders(g, site->callee, &overriders);
    vec_each(method, &overriders) {
        receiver_types receivers = {.owner = graph_owner(g, *method)};
        if (may_dispatch(g, site->use, &receivers))
            vec_push(out, (call_site){site->use, *method, site->confidence, true});
        map_free(&receivers.numbers);
    }
    vec_free(&overriders);
}

/* Callers. */

void calls_through_others(const graph *g, symbol callee, file_id only, call_site_vec *out)
{
    symbol_vec constructors = {0};
    add_constructors(g, callee, &constructors);
    vec_each(constructor, &constructors)
        add_direct_calls(g, *constructor, only, out);
    vec_free(&constructors);
    if (graph_decl(g, callee)->kind == DECL_METHOD)
        add_dispatched_calls(g, callee, only, out);
}

static int compare_sites(const void *left, const void *right, void *g)
{
    const call_site *a = left, *b = right;
    if (a->use.file != b->use.file)
        return strcmp(graph_path(g, a->use.file), graph_path(g, b->use.file));
    return a->use.ref->op != b->use.ref->op ? COMPARE(a->use.ref->op, b->use.ref->op)
                                            : COMPARE(a->dispatch, b->dispatch);
}

/* A call on a union of types has several edges, and is still one call. */
static void sort_distinct(const graph *g, call_site_vec *sites)
{
    if (!sites->len)
        return;
    qsort_r(sites->items, sites->len, sizeof *sites->items, compare_sites, (void *)g);
    call_site *last = sites->items;
    vec_each(site, sites)
        if (site->use.file != last->use.file || site->use.ref->op != last->use.ref->op)
            *++last = *site;
    sites->len = last + 1 - sites->items;
}

/* A constructor is called by the name of its class. */
static slice called_name(const graph *g, symbol s)
{
    return graph_name(g, graph_decl(g, s)->kind == DECL_CONSTRUCTOR ? graph_owner(g, s) : s);
}

void calls_to(const graph *g, symbol callee, call_set *out)
{
    if (!graph_decl(g, callee)->key)
        return;
    out->as_value = add_direct_calls(g, callee, 0, &out->sites);
    calls_through_others(g, callee, 0, &out->sites);
    sort_distinct(g, &out->sites);

    map callers = {0};
    vec_each(site, &out->sites) {
        out->symbols += map_add(&callers, symbol_number(call_site_caller(site)));
        out->dispatched += site->dispatch;
    }
    map_free(&callers);

    use_vec unresolved = {0};
    graph_unresolved_calls(g, called_name(g, callee), &unresolved);
    const ecosystem *own = graph_ecosystem(g, callee.file);
    vec_each(call, &unresolved)
        out->unresolved += graph_ecosystem(g, call->file) == own;
    vec_free(&unresolved);
}

static void add_guesses_by_name(const graph *g, symbol callee, call_site_vec *out)
{
    use_vec calls = {0};
    symbol_vec targets = {0};
    graph_unresolved_calls(g, called_name(g, callee), &calls);
    symbol class =
        graph_decl(g, callee)->kind == DECL_CONSTRUCTOR ? graph_owner(g, callee) : callee;
    vec_each(call, &calls) {
        bool fits = false;
        targets.len = 0;
        graph_possible_targets(g, *call, &targets);
        vec_each(target, &targets)
            fits |= symbol_equals(*target, callee) || symbol_equals(*target, class);
        if (fits)
            vec_push(out, guess_of(*call, callee));
    }
    vec_free(&targets);
    vec_free(&calls);
}

static void add_guesses_by_field(const graph *g, symbol callee, call_site_vec *out)
{
    use_vec uses = {0};
    map fields = {0};
    uint32_t first = out->len;
    graph_uses(g, callee, &uses);
    vec_each(value, &uses) {
        if (value->ref->kind != REF_VALUE)
            continue;
        ref_list edges = graph_refs_between(g, value->file, value->ref->op, value->ref->op);
        for (const ref *edge = edges.items; edge < edges.items + edges.len; edge++)
            if (edge->kind == REF_STORES && map_add(&fields, symbol_number(graph_target(g, edge))))
                add_direct_calls(g, graph_target(g, edge), 0, out);
    }
    for (uint32_t i = first; i < out->len; i++)
        out->items[i].confidence = CONFIDENCE_POSSIBLE;
    map_free(&fields);
    vec_free(&uses);
}

void calls_possibly_to(const graph *g, symbol callee, call_site_vec *out)
{
    if (!graph_decl(g, callee)->key)
        return;
    add_guesses_by_name(g, callee, out);
    add_guesses_by_field(g, callee, out);
}

/* Callees. */

/* The edges that start in `caller` itself, or in its constructors. Those of an anonymous function
 * are filed under an earlier declaration, the named one around it. */
static use_vec own_edges(const graph *g, symbol caller)
{
    use_vec own = {0};
    symbol_vec bodies = {0};
    vec_push(&bodies, caller);
    add_constructors(g, caller, &bodies);
    vec_each(body, &bodies) {
        const decl_detail *detail = facts_detail(graph_facts(g, body->file), body->decl);
        bool is_anonymous = !graph_decl(g, *body)->name;
        ref_list edges = body->decl
                             ? graph_refs_between(g, body->file, detail->first_op, detail->last_op)
                             : graph_refs(g, body->file);
        for (const ref *edge = edges.items; edge < edges.items + edges.len; edge++)
            if (edge->op && (edge->from == body->decl || (is_anonymous && edge->from < body->decl)))
                vec_push(&own, (use){body->file, edge});
    }
    vec_free(&bodies);
    return own;
}

void calls_from(const graph *g, symbol caller, call_set *out)
{
    map callees = {0};
    use_vec edges = own_edges(g, caller);
    vec_each(edge, &edges) {
        out->unresolved += edge->ref->kind == REF_UNRESOLVED;
        symbol target = graph_target(g, edge->ref);
        if (target.file && is_call(edge->ref, graph_decl(g, target))) {
            vec_push(&out->sites, site_of(*edge, target));
            out->symbols += map_add(&callees, symbol_number(target));
        }
    }
    vec_free(&edges);
    map_free(&callees);
}

void calls_dynamic_from(const graph *g, symbol caller, use_vec *out)
{
    use_vec edges = own_edges(g, caller);
    vec_each(edge, &edges)
        if (edge->ref->kind == REF_UNRESOLVED || edge->ref->kind == REF_INDIRECT)
            vec_push(out, *edge);
    vec_free(&edges);
}

void calls_possibly_from(const graph *g, symbol caller, call_site_vec *out)
{
    symbol_vec targets = {0};
    use_vec edges = {0};
    calls_dynamic_from(g, caller, &edges);
    vec_each(edge, &edges) {
        targets.len = 0;
        graph_possible_targets(g, *edge, &targets);
        vec_each(target, &targets)
            vec_push(out, guess_of(*edge, *target));
    }
    vec_free(&edges);
    vec_free(&targets);
}

void call_set_free(call_set *self)
{
    vec_free(&self->sites);
    *self = (call_set){0};
}
