#include "analysis/web/requests.h"

#include <strings.h>

#include "graph/hierarchy.h"

symbol inline_handler_at(const graph *g, const route_table *web, symbol named, op_id id)
{
    vec_each(served, &web->routes)
        if (served->handler.file == named.file && served->handler.decl > named.decl &&
            route_is_inline(g, served) && route_holds(g, served, named.file, id))
            return served->handler;
    return named;
}

/* A class that handles a route gives each request to the member named as its HTTP method. */
static symbol receiver_of(const graph *g, const route *served, const client_call *sent)
{
    symbol receiver = served->handler;
    symbol_vec members = {0};
    if (decl_is_class(graph_decl(g, receiver)))
        graph_members(g, receiver, &members);
    vec_each(member, &members)
        if (strcasecmp(graph_name(g, *member).ptr, sent->method) == 0)
            receiver = *member;
    vec_free(&members);
    return receiver;
}

/* A request's hop is never exact, since another service may serve the same path. */
void request_hops(const hop_query *query, symbol from, hop_vec *out)
{
    const graph *g = query->graph;
    const route_table *web = query->context;
    bool is_forward = query->direction == HOP_FORWARD;
    vec_each(sent, &web->calls) {
        if (is_forward && (sent->caller.file != from.file ||
                           (sent->caller.decl != from.decl &&
                            inline_handler_at(g, web, sent->caller, sent->op).decl != from.decl)))
            continue;
        vec_each(index, &sent->routes) {
            const route *served = &web->routes.items[*index];
            if (is_forward ? !served->handler.file
                           : served->handler.file != from.file ||
                                 !symbol_equals(receiver_of(g, served, sent), from))
                continue;
            symbol other = is_forward ? receiver_of(g, served, sent)
                                      : inline_handler_at(g, web, sent->caller, sent->op);
            vec_push(
                out,
                (hop){
                    other, HOP_ADDED, CONFIDENCE_INFERRED, {sent->caller.file}, sent->at, served});
        }
    }
}
