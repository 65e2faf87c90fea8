#include "analysis/navigate/trace.h"

#include "analysis/navigate/calls.h"
#include "analysis/web/requests.h"
#include "graph/hierarchy.h"
#include "graph/walk.h"

symbol trace_goal_at(const graph *g, const trace_query *query, symbol s)
{
    vec_each(goal, &query->goals)
        if (symbol_equals(s, *goal) || (!goal->decl && s.file == goal->file) ||
            (s.decl && decl_is_class(graph_decl(g, *goal)) &&
             symbol_equals(graph_owner(g, s), *goal)))
            return *goal;
    return (symbol){0};
}

static void gather_leaves(trace *self, const trace_step *step)
{
    for (uint32_t i = step->child; i < step->child + step->children; i++) {
        if (self->steps.items[i].children)
            gather_leaves(self, &self->steps.items[i]);
        else
            vec_push(&self->ends, i);
    }
}

static void add_step(const graph *g, trace *self, uint32_t parent, hop call, bool is_repeat)
{
    if (call.kind != HOP_ADDED)
        call.at = ref_span(graph_facts(g, call.use.file), call.use.ref).start;
    trace_step *from = &self->steps.items[parent];
    if (!from->children++)
        from->child = self->steps.len;
    trace_step step = {call.symbol, parent,          from->depth + 1,           call.use.file,
                       call.at,     call.confidence, call.kind == HOP_DISPATCH, call.via,
                       call.detail, is_repeat};
    vec_push(&self->steps, step);
}

/* The walk has each symbol once, and the trace has it once under each of its parents. */
void trace_calls(const graph *g, const trace_query *query, trace *out)
{
    const request_table *requests = requests_of(g, query->cancelled);
    const route_table *web = requests ? requests->web : NULL;
    hop_query calls = {g,
                       query->direction == TRACE_OUTBOUND ? HOP_FORWARD : HOP_BACKWARD,
                       FOLLOW_CALLS | FOLLOW_FLOW | FOLLOW_HANDOVERS | FOLLOW_DISPATCH,
                       CONFIDENCE_INFERRED,
                       .by_place = true,
                       .source = request_hops,
                       .context = (void *)requests,
                       .cancelled = query->cancelled};
    vec_each(goal, &query->goals)
        calls.follow |= graph_is_dependency(g, goal->file) ? FOLLOW_OUTSIDE : 0;
    graph_walk walk = {.neighbours.query = calls};
    u32_vec places = {0}; /* Per step of the walk: its index in the trace. */
    map children = {0};
    vec_push(&out->steps, (trace_step){.symbol = query->start});
    vec_push(&places, 0);
    walk_add_root(&walk, query->start);
    for (walk_step next; web && walk_next(&walk, &next);) {
        uint32_t parent = places.items[next.parent];
        if (next.hop.is_passed && calls.direction == HOP_FORWARD && next.parent)
            continue;
        if (calls.direction == HOP_BACKWARD && next.hop.kind != HOP_ADDED)
            next.hop.symbol = inline_handler_at(g, web, next.hop.symbol, next.hop.use.ref->op);
        if (next.depth > query->depth && !walk_find(&walk, next.hop.symbol))
            out->is_cut = out->steps.items[parent].is_cut = true;
        if (next.depth > query->depth ||
            !map_add(&children, hash_mix(symbol_number(next.hop.symbol), parent)))
            continue;

        bool ends_here = trace_goal_at(g, query, next.hop.symbol).file;
        next.is_leaf = ends_here || (next.hop.is_passed && calls.direction == HOP_BACKWARD);
        if (ends_here)
            vec_push(&out->ends, out->steps.len);
        const walk_step *earlier = walk_find(&walk, next.hop.symbol);
        bool reopens = earlier && earlier->is_leaf && !next.is_leaf;
        if (reopens)
            walk_reopen(&walk, next);
        bool is_new = reopens || walk_add(&walk, next);
        if (is_new)
            vec_push(&places, out->steps.len);
        add_step(g, out, parent, next.hop, !is_new);
    }
    if (!query->goals.len)
        gather_leaves(out, out->steps.items);
    walk_free(&walk);
    vec_free(&places);
    map_free(&children);
}

void trace_free(trace *self)
{
    vec_free(&self->steps);
    vec_free(&self->ends);
    *self = (trace){0};
}

/* Open ends. */

static open_end open_end_of(const graph *g, use call, const map *depths)
{
    symbol_vec targets = {0};
    graph_possible_targets(g, call, &targets);
    open_end end = {use_owner(call), call.ref->op, targets.len, {0}, false};
    uint64_t nearest = UINT64_MAX;
    vec_each(target, &targets) {
        uint64_t depth = map_get(depths, symbol_number(*target));
        if (depth && depth < nearest) {
            nearest = depth;
            end.lead = *target;
        }
    }
    vec_free(&targets);
    return end;
}

/* The call of a parameter or local variable has no edge, unless what it holds is known. */
static void add_calls_of_locals(const graph *g, symbol caller, open_end_vec *out)
{
    const facts *file = graph_facts(g, caller.file);
    const decl_detail *body = facts_detail(file, caller.decl);
    for (op_id id = body->first_op + 1; id < body->last_op; id++) {
        const op *o = &file->ops[id];
        if (o->kind == OP_ENTER && decl_is_symbol(&file->decls[o->a]))
            id = MAX(id, facts_detail(file, o->a)->last_op);
        else if (o->kind == OP_LOCAL && o->sub == ROLE_CALL && !(o->flags & OP_HIDDEN) &&
                 decl_holds_value(&file->decls[o->a]) &&
                 !graph_refs_between(g, caller.file, id, id).len)
            vec_push(out, (open_end){.caller = caller, .op = id});
    }
}

static void add_uses_as_value(const graph *g, symbol function, open_end_vec *out)
{
    each_listed(each, use_vec, graph_uses_by, g, function, REF_VALUE)
        vec_push(out, (open_end){use_owner(*each), each->ref->op, 0, function, true});
}

static void add_possible_callers(const graph *g, symbol function, const map *depths,
                                 open_end_vec *out)
{
    each_listed(guess, call_site_vec, calls_guessed, g, HOP_BACKWARD, function) {
        open_end end = open_end_of(g, guess->use, depths);
        if (symbol_equals(end.lead, function))
            vec_push(out, end);
    }
}

void trace_open_ends(const graph *g, const trace *outbound, const trace *inbound, open_end_vec *out)
{
    map depths = {0};
    vec_each(step, &inbound->steps)
        if (!step->is_repeat)
            map_put(&depths, symbol_number(step->symbol), step->depth + 1);

    unsigned follow =
        FOLLOW(REF_UNRESOLVED) | FOLLOW(REF_INDIRECT) | FOLLOW_CONSTRUCTORS | FOLLOW_CLOSURES;
    neighbour_iterator calls = {{g, HOP_FORWARD, follow, CONFIDENCE_INFERRED}};
    open_end_vec others = {0};
    vec_each(step, &outbound->steps) {
        if (step->is_repeat)
            continue;
        add_calls_of_locals(g, step->symbol, &others);
        neighbours_of(&calls, step->symbol);
        for (hop call; neighbours_next(&calls, &call);) {
            /* Leaves out a call whose name only a library has, or that has a call edge too. */
            open_end end = open_end_of(g, call.use, &depths);
            if (end.lead.file)
                vec_push(out, end);
            else if ((end.candidates || call.use.ref->kind == REF_INDIRECT) &&
                     !graph_ref_at(g, call.use.file, call.use.ref->op, REF_CALL))
                vec_push(&others, end);
        }
    }
    vec_each(step, &inbound->steps) {
        if (step->is_repeat || !decl_is_symbol(graph_decl(g, step->symbol)))
            continue;
        add_uses_as_value(g, step->symbol, out);
        if (!outbound->steps.len)
            add_possible_callers(g, step->symbol, &depths, out);
    }
    vec_append(out, others.items, others.len);
    vec_free(&others);
    neighbours_free(&calls);
    map_free(&depths);
}
