/* callees.c: the functions that data is passed to, and what they give back of it. */
#include "analysis/structure/roles.h"
#include "analysis/taint/search.h"
#include "graph/hierarchy.h"

enum {
    MAX_CALL_DEPTH = 48, /* Of the calls within calls whose results are followed. */
    MAX_CALLEES = 16,    /* A call that may run more says nothing of any. */
    MAX_MEMBER_STEPS = FLOW_MAX_WORK / 10,
    MAX_STATES = 4096, /* In one function, for one argument. */

    ONLY_CLEARED = TAINT_RULES | TAINT_EXACT, /* Nothing on the way sets these bits. */
};

typedef struct {
    uint8_t exit;
    taint data;
} departure;

/* What a function does with the data that one parameter is given. */
typedef struct {
    VEC(departure) list;
    bool is_complete;
} departures;

node_id parameter_node(const graph *g, symbol function, uint32_t nth)
{
    const facts *f = graph_facts(g, function.file);
    if (nth == NTH_RECEIVER)
        return decl_is_callable(&f->decls[function.decl]) ? facts_detail(f, function.decl)->first_op
                                                          : 0;
    each_member(id, f, function.decl)
        if (f->decls[id].kind == DECL_PARAM && !(f->decls[id].flags & DECL_RECEIVER) && !nth--)
            return node_of_decl(f, id);
    return 0;
}

static flow *started(const flow_search *self, flow **solver, uint32_t steps)
{
    if (!*solver)
        *solver = flow_new_within(self->g, self->options->cancelled,
                                  self->options->is_hurried ? MAX_HURRIED_FLOW_STEPS : steps);
    return *solver;
}

flow_call_vec search_hidden_calls(flow_search *self, symbol function)
{
    flow_call_vec found = {0};
    flow_calls_to(started(self, &self->values, FLOW_MAX_WORK), function, &found);
    return found;
}

/* What a library calls back is given other arguments than the library was. */
flow_call_vec search_calls_at(flow_search *self, file_id file, op_id call)
{
    flow_call_vec found = {0};
    op_id callee = facts_callee(graph_facts(self->g, file), call);
    flow *solver = graph_ref_at(self->g, file, callee, REF_UNRESOLVED)
                       ? started(self, &self->members, MAX_MEMBER_STEPS)
                       : started(self, &self->values, FLOW_MAX_WORK);
    flow_calls_at(solver, file, call, &found);
    vec_keep(each, &found,
             each->use.ref->via != REF_VIA_LIBRARY &&
                 decl_is_callable(graph_decl(self->g, each->target)));
    found.len = found.len > MAX_CALLEES ? 0 : found.len;
    return found;
}

/* A method with no body runs exactly the one that implements it, if there is one outside tests. */
static void add_overriders(flow_search *self, const flow_link *call, callee_vec *out)
{
    symbol method = search_target(self->g, call);
    if (!method.file)
        return;
    pool_push(&self->pool, out, (flow_callee){method, call->nth, call->is_exact});
    if (graph_decl(self->g, method)->kind != DECL_METHOD)
        return;
    each_listed(other, symbol_vec, graph_overriders, self->g, method)
        if (!(graph_decl(self->g, *other)->flags & DECL_ABSTRACT) &&
            !file_is_test(self->g, other->file))
            pool_push(&self->pool, out, (flow_callee){*other, call->nth, false});
    if (out->len == 2 && graph_decl(self->g, method)->flags & DECL_ABSTRACT)
        vec_last(out).is_exact = call->is_exact;
    if (out->len > MAX_CALLEES && call->nth == NTH_RECEIVER)
        out->len = 1;
}

/* A listener is not given the name of its event. */
static void add_callbacks(flow_search *self, file_id file, const flow_link *call, callee_vec *out)
{
    const facts *caller = graph_facts(self->g, file);
    op_id first = *facts_list(caller, caller->ops[call->node].b).items;
    flow_call_vec found = search_calls_at(self, file, call->node);
    vec_each(each, &found) {
        const facts *f = graph_facts(self->g, each->target.file);
        uint32_t nth = call->nth -
                       (each->use.ref->via == REF_VIA_EVENT && caller->ops[first].kind == OP_CONST);
        each_member(id, f, each->target.decl) {
            const decl *d = &f->decls[id];
            if (d->kind != DECL_PARAM || d->flags & DECL_RECEIVER)
                continue;
            uint32_t place = facts_parameter_index(f, id);
            if (call->keyword ? label_of(facts_string(f, d->name)) == call->keyword
                              : place == nth || (d->flags & DECL_VARIADIC && place < nth))
                pool_push(&self->pool, out, (flow_callee){each->target, place, false});
        }
    }
    vec_free(&found);
}

const callee_vec *search_callees(flow_search *self, file_id file, const flow_link *call)
{
    callee_vec *found = map_get_pointer(&self->callees, (uintptr_t)call);
    if (found)
        return found;
    found = arena_alloc(&self->pool, sizeof *found);
    if (call->kind == LINK_CALLBACK)
        add_callbacks(self, file, call, found);
    else
        add_overriders(self, call, found);
    map_put_pointer(&self->callees, (uintptr_t)call, found);
    return found;
}

static void add_returns(flow_search *self, file_id file, const flow_link *call, taint data,
                        uint32_t depth, arrival_vec *out);

static void follow_within(flow_search *self, symbol function, flow_arrival start, uint32_t depth,
                          departures *out)
{
    const flow_summary *summary = search_summary(self, function.file);
    arrival_vec open = {0};
    map seen = {0};
    vec_push(&open, start);
    while (open.len && seen.len < MAX_STATES && search_may_step(self)) {
        flow_arrival at = vec_pop(&open);
        at.data = search_arrive(self, summary, at.node, at.data);
        if (!taint_is_new(&seen, at.node, at.data))
            continue;
        each_link(link, summary, at.node) {
            if (link->kind == LINK_FLOW)
                vec_push(&open, (flow_arrival){link->node,
                                               search_move(self, function.file, link, at.data)});
            else if (link->kind <= LINK_CHECK)
                add_returns(self, function.file, link, at.data, depth, &open);
            else if (link->kind == LINK_EXIT && link->nth == function.decl)
                pool_push(&self->pool, &out->list, (departure){link->exit, at.data});
        }
    }
    out->is_complete = !open.len;
    self->cut_short += !out->is_complete;
    vec_free(&open);
    map_free(&seen);
}

/* The data as it leaves a callee, given how it came in. */
static taint departed(taint entered, taint left)
{
    left.bits &= entered.bits | ~ONLY_CLEARED;
    left.bits |= entered.bits & ~(ONLY_CLEARED | TAINT_UNLISTED);
    return left;
}

/* One search under all the rules serves every caller. A call that is met again while its own result
 * is sought gives nothing more. */
static const departures *departures_of(flow_search *self, flow_callee callee, taint data,
                                       uint32_t depth)
{
    static const departures none;
    data.bits = (data.bits & TAINT_UNLISTED) | ONLY_CLEARED;
    flow_arrival start = {parameter_node(self->g, callee.function, callee.nth), data};
    uint64_t key = hash_mix(node_key(callee.function.file, start.node), taint_hash(start.data));
    departures *found = map_get_pointer(&self->results, key);
    if (found || !start.node || must_stop(self->options->cancelled))
        return found ? found : &none;
    if (depth == MAX_CALL_DEPTH) {
        self->cut_short++;
        return &none;
    }
    found = arena_alloc(&self->pool, sizeof *found);
    map_put_pointer(&self->results, key, found);
    follow_within(self, callee.function, start, depth + 1, found);
    return found;
}

/* A function that never has that outcome, or that is not seen whole, checks nothing, unless time
 * ran out. What it has added to the data's text is its own copy's. */
static void add_checked(flow_search *self, const flow_link *check, taint data, uint32_t depth,
                        arrival_vec *out)
{
    symbol function = search_target(self->g, check);
    bool has_exit =
        function.file && !self->follows_safe_data &&
        map_get(&search_summary(self, function.file)->exits, exit_key(function.decl, check->exit));
    const departures *found =
        has_exit ? departures_of(self, (flow_callee){function, check->nth, true}, data, depth)
                 : NULL;
    if (!found || !found->is_complete) {
        if (self->steps < MAX_HURRIED_STEPS)
            vec_push(out, (flow_arrival){check->node, data});
        return;
    }
    vec_each(each, &found->list) {
        taint left = {data.bits & (each->data.bits | ~ONLY_CLEARED), each->data.limits, data.path};
        if (each->exit == check->exit && each->data.path == data.path)
            vec_push(out, (flow_arrival){check->node, left});
    }
}

static void add_returns(flow_search *self, file_id file, const flow_link *call, taint data,
                        uint32_t depth, arrival_vec *out)
{
    if (call->kind == LINK_CHECK) {
        add_checked(self, call, data, depth, out);
        return;
    }
    const flow_summary *summary = search_summary(self, file);
    bool is_called =
        call->kind == LINK_CALLBACK || !graph_ref_at(self->g, file, call->node, REF_VALUE);
    data = search_move(self, file, call, data);
    if (!(data.bits & TAINT_RULES))
        return;
    vec_each(callee, search_callees(self, file, call)) {
        const departures *found = departures_of(self, *callee, data, depth);
        vec_each(each, &found->list) {
            taint back = departed(taint_over(callee->is_exact, data), each->data);
            if (each->exit == EXIT_RESULT && is_called)
                vec_push(out, (flow_arrival){call->node, back});
            each_link(link, summary, call->node)
                if (link->kind == LINK_RESUME && link->exit == each->exit)
                    vec_push(out, (flow_arrival){link->node, back});
        }
    }
}

void search_returns(flow_search *self, file_id file, const flow_link *call, taint data,
                    arrival_vec *out)
{
    add_returns(self, file, call, data, 0, out);
}
