/* trace.c: a breadth-first walk along calls. */
#include "analysis/navigate/trace.h"

#include <strings.h>

#include "analysis/navigate/calls.h"
#include "analysis/navigate/impact.h"
#include "base/map.h"
#include "graph/hierarchy.h"

typedef struct {
    const graph *g;
    const route_table *web;
    VEC(trace_step) next; /* The neighbours of the symbol in hand, with repeats. */
} tracer;

static void add_call(tracer *t, const call_site *site, symbol other)
{
    uint32_t at = ref_span(graph_facts(t->g, site->use.file), site->use.ref).start;
    vec_push(&t->next, (trace_step){.symbol = other,
                                    .file = site->use.file,
                                    .at = at,
                                    .confidence = site->confidence,
                                    .dispatch = site->dispatch});
}

/* A URL's fit to a route is never exact: another service may serve the same path. */
static void add_request(tracer *t, const client_call *sent, const route *served, symbol other)
{
    vec_push(&t->next, (trace_step){.symbol = other,
                                    .file = sent->caller.file,
                                    .at = sent->at,
                                    .confidence = CONFIDENCE_INFERRED,
                                    .route = served});
}

/* The handler written in place that holds the op, else the named symbol around it. */
static symbol sender_of(const tracer *t, symbol named, op_id id)
{
    vec_each(served, &t->web->routes)
        if (served->handler.file == named.file && served->handler.decl > named.decl &&
            route_is_inline(t->g, served) && route_holds(t->g, served, named.file, id))
            return served->handler;
    return named;
}

/* A class that handles a route gives each request to the member named as its HTTP method. */
static symbol receiver_of(const graph *g, const route *served, const client_call *sent)
{
    symbol receiver = served->handler;
    symbol_vec members = {0};
    if (receiver.file && decl_is_class(graph_decl(g, receiver)))
        graph_members(g, receiver, &members);
    vec_each(member, &members)
        if (strcasecmp(graph_name(g, *member).ptr, sent->method) == 0)
            receiver = *member;
    vec_free(&members);
    return receiver;
}

static void add_callees(tracer *t, symbol s)
{
    call_set calls = {0};
    calls_from(t->g, s, &calls);
    for (uint32_t i = 0, direct = calls.sites.len; i < direct; i++) {
        call_site site = calls.sites.items[i];
        calls_dispatched_by(t->g, &site, &calls.sites);
    }
    vec_each(site, &calls.sites)
        add_call(t, site, site->callee);
    call_set_free(&calls);

    vec_each(sent, &t->web->calls) {
        if (sent->caller.file != s.file ||
            (sent->caller.decl != s.decl && sender_of(t, sent->caller, sent->op).decl != s.decl))
            continue;
        vec_each(index, &sent->routes) {
            const route *served = &t->web->routes.items[*index];
            if (served->handler.file)
                add_request(t, sent, served, receiver_of(t->g, served, sent));
        }
    }
}

static void add_callers(tracer *t, symbol s)
{
    call_set calls = {0};
    if (s.decl)
        calls_to(t->g, s, &calls);
    vec_each(site, &calls.sites)
        add_call(t, site, sender_of(t, call_site_caller(site), site->use.ref->op));
    call_set_free(&calls);

    vec_each(sent, &t->web->calls) {
        vec_each(index, &sent->routes) {
            const route *served = &t->web->routes.items[*index];
            if (served->handler.file == s.file && symbol_equals(receiver_of(t->g, served, sent), s))
                add_request(t, sent, served, sender_of(t, sent->caller, sent->op));
        }
    }
}

static bool is_goal(const graph *g, symbol s, symbol goal)
{
    if (!goal.file || symbol_equals(s, goal))
        return goal.file;
    if (!goal.decl)
        return s.file == goal.file;
    return s.decl && decl_is_class(graph_decl(g, goal)) && symbol_equals(graph_owner(g, s), goal);
}

/* Makes each different neighbour a child of step `index`. `seen` holds, for each symbol, the last
 * step that it was a child of, plus 1. */
static void grow(trace *out, uint32_t index, tracer *t, uint32_t max_depth, map *seen)
{
    uint32_t depth = out->steps.items[index].depth + 1, first = out->steps.len;
    vec_each(next, &t->next) {
        uint64_t earlier = map_get(seen, symbol_number(next->symbol));
        if (depth > max_depth && !earlier)
            out->is_cut = out->steps.items[index].is_cut = true;
        if (depth > max_depth || earlier == index + 1)
            continue;
        map_put(seen, symbol_number(next->symbol), index + 1);
        next->parent = index;
        next->depth = depth;
        next->is_repeat = earlier;
        vec_push(&out->steps, *next);
    }
    out->steps.items[index].child = first;
    out->steps.items[index].children = out->steps.len - first;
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

void trace_calls(const graph *g, const trace_query *query, trace *out)
{
    tracer t = {.g = g, .web = routes_of(g, query->cancelled)};
    map seen = {0};
    vec_push(&out->steps, (trace_step){.symbol = query->start});
    map_put(&seen, symbol_number(query->start), UINT64_MAX);
    for (uint32_t i = 0; i < out->steps.len && t.web; i++) {
        const trace_step *step = &out->steps.items[i];
        if (query->cancelled && *query->cancelled)
            break;
        if (i && is_goal(g, step->symbol, query->goal)) {
            vec_push(&out->ends, i);
        } else if (!step->is_repeat) {
            t.next.len = 0;
            (query->direction == TRACE_OUTBOUND ? add_callees : add_callers)(&t, step->symbol);
            grow(out, i, &t, query->depth, &seen);
        }
    }
    if (!query->goal.file)
        gather_leaves(out, out->steps.items);
    vec_free(&t.next);
    map_free(&seen);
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
    open_end end = {{call.file, call.ref->from}, call.ref->op, targets.len, {0}, false};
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

/* What a field holds may be known, and then the same op has a call edge too. */
static bool is_followed(const graph *g, use call)
{
    ref_list edges = graph_refs_between(g, call.file, call.ref->op, call.ref->op);
    for (uint32_t i = 0; i < edges.len; i++)
        if (edges.items[i].kind == REF_CALL)
            return true;
    return false;
}

static void add_uses_as_value(const graph *g, symbol function, open_end_vec *out)
{
    use_vec uses = {0};
    graph_uses(g, function, &uses);
    vec_each(each, &uses)
        if (each->ref->kind == REF_VALUE)
            vec_push(out,
                     (open_end){{each->file, each->ref->from}, each->ref->op, 0, function, true});
    vec_free(&uses);
}

static void add_possible_callers(const graph *g, symbol function, const map *depths,
                                 open_end_vec *out)
{
    call_site_vec guesses = {0};
    calls_possibly_to(g, function, &guesses);
    vec_each(guess, &guesses) {
        open_end end = open_end_of(g, guess->use, depths);
        if (symbol_equals(end.lead, function))
            vec_push(out, end);
    }
    vec_free(&guesses);
}

void trace_open_ends(const graph *g, const trace *outbound, const trace *inbound, open_end_vec *out)
{
    map depths = {0};
    vec_each(step, &inbound->steps)
        if (!step->is_repeat)
            map_put(&depths, symbol_number(step->symbol), step->depth + 1);

    use_vec calls = {0};
    open_end_vec others = {0};
    vec_each(step, &outbound->steps) {
        if (step->is_repeat)
            continue;
        add_calls_of_locals(g, step->symbol, &others);
        calls.len = 0;
        calls_dynamic_from(g, step->symbol, &calls);
        vec_each(call, &calls) {
            /* An unknown object's method with a name that the project lacks is a library's. */
            open_end end = open_end_of(g, *call, &depths);
            if (end.lead.file)
                vec_push(out, end);
            else if ((end.candidates || call->ref->kind == REF_INDIRECT) && !is_followed(g, *call))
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
    vec_free(&calls);
    map_free(&depths);
}
