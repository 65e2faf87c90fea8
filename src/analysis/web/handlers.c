/* handlers.c: which code a route runs. */
#include "analysis/web/reader.h"
#include "analysis/web/routes.h"
#include "graph/hierarchy.h"

bool routes_enter(const route_table *self, symbol s)
{
    const web_rule *rule = map_get_pointer(&self->entries, symbol_number(s));
    return rule && !(rule->flags & WEB_HELPER);
}

bool route_method_is_named(slice name)
{
    const char *method = web_method_starting(name);
    return method && strlen(method) == name.len;
}

bool route_is_handled_by(const graph *g, const route *served, symbol s)
{
    symbol handler = served->handler;
    return handler.file &&
           (symbol_equals(handler, s) ||
            (s.decl && decl_is_class(graph_decl(g, handler)) &&
             graph_decl(g, s)->kind == DECL_METHOD && symbol_equals(graph_owner(g, s), handler)));
}

bool route_holds(const graph *g, const route *served, file_id file, op_id id)
{
    if (served->handler.file != file)
        return false;
    const decl_detail *body = facts_detail(graph_facts(g, file), served->handler.decl);
    return id && id >= body->first_op && id <= body->last_op;
}

symbol inline_handler_at(const graph *g, const route_table *web, symbol named, op_id id)
{
    vec_each(served, &web->routes)
        if (served->handler.file == named.file && served->handler.decl > named.decl &&
            route_is_inline(g, served) && route_holds(g, served, named.file, id))
            return served->handler;
    return named;
}
