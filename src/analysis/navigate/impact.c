/* impact.c: a breadth-first walk against the edges. */
#include "analysis/navigate/impact.h"

#include "analysis/navigate/calls.h"
#include "analysis/structure/roles.h"
#include "base/map.h"
#include "graph/hierarchy.h"

/* The map's value for a symbol that was asked about; a dependent has its index + 1. */
#define ASKED UINT64_MAX

typedef struct {
    const graph *g;
    impact *out;
    uint32_t depth;
    map seen;
    const route_table *web;
    map handlers;     /* The least distance + 1 of each function or class that may be a handler. */
    map inline_files; /* Those that have a handler written in place. */
    use_vec uses;
    call_site_vec calls;
} walk;

/* An edge starts in a function or type; but what an initialiser uses, its variable depends on. */
static symbol user_of(const graph *g, use edge)
{
    const facts *file = graph_facts(g, edge.file);
    symbol user = {edge.file, edge.ref->from};
    if (!edge.ref->op || decl_is_callable(&file->decls[user.decl]))
        return user;
    uint32_t at = file->ops[edge.ref->op].at;
    each_member(id, file, user.decl) {
        const decl *d = &file->decls[id];
        if (d->extent.start <= at && at < d->extent.end && d->at != at && decl_is_symbol(d))
            return (symbol){edge.file, id};
    }
    return user;
}

/* Routes. */

/* The walk meets the nearest first. */
static void note_handler(walk *w, symbol handler, uint32_t distance)
{
    uint64_t *known = map_slot(&w->handlers, symbol_number(handler));
    *known = *known ? *known : distance + 1;
}

static void note_named_handler(walk *w, symbol s, uint32_t distance)
{
    note_handler(w, s, distance);
    if (graph_decl(w->g, s)->kind == DECL_METHOD)
        note_handler(w, graph_owner(w->g, s), distance);
}

static void note_inline_handlers(walk *w, use edge, uint32_t distance)
{
    if (!map_get(&w->inline_files, edge.file))
        return;
    vec_each(served, &w->web->routes)
        if (route_is_inline(w->g, served) && route_holds(w->g, served, edge.file, edge.ref->op))
            note_handler(w, served->handler, distance);
}

static void gather_routes(walk *w)
{
    vec_each(served, &w->web->routes) {
        uint64_t known = map_get(&w->handlers, symbol_number(served->handler));
        if (known && served->handler.file)
            vec_push(&w->out->routes, (reached_route){served, known - 1});
    }
}

/* The walk. */

static void reach(walk *w, const dependent *from, use edge, bool dispatch)
{
    dependent next = {.symbol = user_of(w->g, edge),
                      .distance = from->distance + 1,
                      .on = from->symbol,
                      .edge = edge,
                      .confidence = MAX(from->confidence, edge.ref->confidence),
                      .dispatch = dispatch};
    uint64_t known = map_get(&w->seen, symbol_number(next.symbol));
    bool is_too_far = w->depth && next.distance > w->depth;
    if (!is_too_far)
        note_inline_handlers(w, edge, next.distance);
    if (known == ASKED)
        return;
    if (known) {
        dependent *earlier = &w->out->dependents.items[known - 1];
        if (earlier->distance == next.distance && earlier->confidence > next.confidence)
            *earlier = next;
    } else if (is_too_far) {
        w->out->goes_deeper = true;
    } else {
        vec_push(&w->out->dependents, next);
        map_put(&w->seen, symbol_number(next.symbol), w->out->dependents.len);
        note_named_handler(w, next.symbol, next.distance);
    }
}

/* An override must keep to its base's signature, but does not run what the base calls. Importing a
 * name is no use of it. */
static bool carries_change(const dependent *from, const ref *edge)
{
    if (edge->kind == REF_OVERRIDES)
        return !from->distance;
    if (edge->kind == REF_IMPORT)
        return !from->symbol.decl;
    return edge->kind != REF_DECLARES;
}

static void expand(walk *w, dependent from)
{
    /* Top-level code would lead to every importer, and from there to everything. */
    if (from.distance && !from.symbol.decl)
        return;
    w->uses.len = w->calls.len = 0;
    graph_uses(w->g, from.symbol, &w->uses);
    vec_each(edge, &w->uses)
        if (carries_change(&from, edge->ref))
            reach(w, &from, *edge, false);
    calls_through_others(w->g, from.symbol, 0, &w->calls);
    vec_each(site, &w->calls)
        reach(w, &from, site->use, site->dispatch);
}

/* The symbols asked about, with all that they stand for. */
static symbol_vec gather_asked(walk *w, const symbol *changed, uint32_t count)
{
    symbol_vec pending = {0}, asked = {0};
    vec_append(&pending, changed, count);
    for (uint32_t i = 0; i < pending.len; i++) {
        symbol s = pending.items[i];
        if (map_get(&w->seen, symbol_number(s)))
            continue;
        map_put(&w->seen, symbol_number(s), ASKED);
        vec_push(&asked, s);
        note_named_handler(w, s, 0);
        const facts *file = graph_facts(w->g, s.file);
        if (decl_is_class(&file->decls[s.decl]))
            graph_members(w->g, s, &pending);
        for (decl_id id = 1; !s.decl && id < file->decl_count; id++)
            if (decl_is_symbol(&file->decls[id]))
                vec_push(&pending, (symbol){s.file, id});
    }
    vec_free(&pending);
    return asked;
}

static int compare_dependents(const void *left, const void *right, void *g)
{
    const dependent *a = left, *b = right;
    if (a->distance != b->distance)
        return COMPARE(a->distance, b->distance);
    if (a->symbol.file != b->symbol.file)
        return strcmp(graph_path(g, a->symbol.file), graph_path(g, b->symbol.file));
    return COMPARE(a->symbol.decl, b->symbol.decl);
}

static void summarise(const graph *g, impact *out)
{
    map files = {0};
    vec_each(each, &out->dependents) {
        each->is_test_code = symbol_is_test_code(g, each->symbol);
        each->is_test = each->symbol.decl ? symbol_is_test(g, each->symbol) : each->is_test_code;
        each->is_entry = symbol_is_entry(g, each->symbol);
        out->files += map_add(&files, each->symbol.file);
        out->tests += each->is_test;
        out->entries += each->is_entry;
    }
    map_free(&files);
    if (out->dependents.len)
        qsort_r(out->dependents.items, out->dependents.len, sizeof(dependent), compare_dependents,
                (void *)g);
}

void impact_of(const graph *g, const symbol *changed, uint32_t count, uint32_t depth,
               const atomic_bool *cancelled, impact *out)
{
    walk w = {.g = g, .out = out, .depth = depth, .web = routes_of(g, cancelled)};
    if (!w.web)
        return;
    vec_each(served, &w.web->routes)
        if (route_is_inline(g, served))
            map_add(&w.inline_files, served->handler.file);

    symbol_vec asked = gather_asked(&w, changed, count);
    vec_each(s, &asked)
        expand(&w, (dependent){.symbol = *s});
    for (uint32_t i = 0; i < out->dependents.len && !out->goes_deeper; i++) {
        if (cancelled && *cancelled)
            break;
        expand(&w, out->dependents.items[i]);
    }
    gather_routes(&w);
    summarise(g, out);
    vec_free(&asked);
    vec_free(&w.uses);
    vec_free(&w.calls);
    map_free(&w.seen);
    map_free(&w.handlers);
    map_free(&w.inline_files);
}

void impact_free(impact *self)
{
    vec_free(&self->dependents);
    vec_free(&self->routes);
    *self = (impact){0};
}
