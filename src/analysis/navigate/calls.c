#include "analysis/navigate/calls.h"

#include "graph/hierarchy.h"

static call_site site_of(const hop_query *query, symbol asked, hop call)
{
    symbol callee =
        query->direction == HOP_FORWARD ? call.symbol : graph_target(query->graph, call.use.ref);
    return (call_site){call.use, callee.file ? callee : asked, call.confidence,
                       call.kind == HOP_DISPATCH, call.via};
}

static void list_calls(hop_query query, symbol s, call_set *out)
{
    neighbour_iterator calls = {query};
    map others = {0};
    neighbours_of(&calls, s);
    for (hop call; neighbours_next(&calls, &call);) {
        if (call.use.ref->kind == REF_VALUE) {
            out->as_value++;
        } else if (call.use.ref->kind == REF_UNRESOLVED) {
            out->unresolved++;
        } else {
            vec_push(&out->sites, site_of(&query, s, call));
            out->symbols += map_add(&others, symbol_number(call.symbol));
            out->dispatched += call.kind == HOP_DISPATCH;
        }
    }
    out->is_cut = neighbours_lack_flow(&calls);
    map_free(&others);
    neighbours_free(&calls);
}

static void list_callers(const graph *g, symbol callee, unsigned follow, call_set *out)
{
    follow |= FOLLOW_DISPATCH | FOLLOW(REF_VALUE);
    list_calls((hop_query){g, HOP_BACKWARD, follow, CONFIDENCE_INFERRED, .by_place = true}, callee,
               out);
    if (graph_decl(g, callee)->key)
        each_listed(call, use_vec, graph_unresolved_calls, g,
                    graph_name(g, graph_called_as(g, callee)))
            out->unresolved += graph_ecosystem(g, call->file) == graph_ecosystem(g, callee.file);
}

static void list_callees(const graph *g, symbol caller, unsigned follow, call_set *out)
{
    follow |= FOLLOW(REF_UNRESOLVED);
    list_calls((hop_query){g, HOP_FORWARD, follow, CONFIDENCE_INFERRED}, caller, out);
}

void calls_to(const graph *g, symbol callee, call_set *out)
{
    list_callers(g, callee, FOLLOW_CALLS | FOLLOW_FLOW, out);
}

void calls_from(const graph *g, symbol caller, call_set *out)
{
    list_callees(g, caller, FOLLOW_CALLS | FOLLOW_FLOW, out);
}

void linked_calls_to(const graph *g, symbol callee, call_set *out)
{
    list_callers(g, callee, FOLLOW_CALLS, out);
}

void linked_calls_from(const graph *g, symbol caller, call_set *out)
{
    list_callees(g, caller, FOLLOW_CALLS, out);
}

void call_set_free(call_set *self)
{
    vec_free(&self->sites);
    *self = (call_set){0};
}

void calls_guessed(const graph *g, hop_direction direction, symbol s, call_site_vec *out)
{
    unsigned follow = FOLLOW_CALLS | FOLLOW(REF_UNRESOLVED) | FOLLOW_GUESSES;
    neighbour_iterator calls = {{g, direction, follow, CONFIDENCE_POSSIBLE}};
    neighbours_of(&calls, s);
    for (hop call; neighbours_next(&calls, &call);)
        if (call.confidence == CONFIDENCE_POSSIBLE)
            vec_push(out, site_of(&calls.query, s, call));
    neighbours_free(&calls);
}
