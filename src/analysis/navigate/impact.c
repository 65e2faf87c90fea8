#include "analysis/navigate/impact.h"

#include "analysis/structure/roles.h"
#include "graph/hierarchy.h"
#include "graph/walk.h"

typedef struct {
    const graph *g;
    impact *out;
    graph_walk walk;
    const route_table *web;
    map handlers;     /* The least distance + 1 of each function or class that may be a handler. */
    map inline_files; /* Those that have a handler written in place. */
} impact_search;

/* The symbol that depends on an edge: in `LIMIT = size()` the variable, and not the module. */
static symbol user_of(const graph *g, use edge)
{
    const facts *file = graph_facts(g, edge.file);
    symbol user = use_owner(edge);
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

/* The walk is breadth first, so the first distance that is noted is the least. */
static void note_handler(impact_search *w, symbol handler, uint32_t distance)
{
    uint64_t *known = map_slot(&w->handlers, symbol_number(handler));
    *known = *known ? *known : distance + 1;
}

static void note_named_handler(impact_search *w, symbol s, uint32_t distance)
{
    note_handler(w, s, distance);
    if (graph_decl(w->g, s)->kind == DECL_METHOD)
        note_handler(w, graph_owner(w->g, s), distance);
}

static void note_inline_handlers(impact_search *w, use edge, uint32_t distance)
{
    if (!map_get(&w->inline_files, edge.file))
        return;
    vec_each(served, &w->web->routes)
        if (route_is_inline(w->g, served) && route_holds(w->g, served, edge.file, edge.ref->op))
            note_handler(w, served->handler, distance);
}

static void gather_routes(impact_search *w)
{
    vec_each(served, &w->web->routes) {
        uint64_t known = map_get(&w->handlers, symbol_number(served->handler));
        if (known && served->handler.file)
            vec_push(&w->out->routes, (reached_route){served, known - 1});
    }
}

/* The walk. */

/* An override depends on its base's signature but not its callees, and an import on its module. */
static bool carries_change(const walk_step *from, const ref *edge)
{
    if (edge->kind == REF_OVERRIDES)
        return !from->depth;
    return edge->kind != REF_IMPORT || !from->hop.symbol.decl;
}

void impact_subjects(const graph *g, symbol s, symbol_vec *out)
{
    const facts *file = graph_facts(g, s.file);
    vec_push(out, s);
    if (decl_is_class(&file->decls[s.decl]))
        each_listed(member, symbol_vec, graph_members, g, s)
            impact_subjects(g, *member, out);
    for (decl_id id = 1; !s.decl && id < file->decl_count; id++)
        if (decl_is_symbol(&file->decls[id]))
            impact_subjects(g, (symbol){s.file, id}, out);
}

static void add_roots(impact_search *w, const symbol *changed, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        each_listed(s, symbol_vec, impact_subjects, w->g, changed[i])
            if (walk_add_root(&w->walk, *s))
                note_named_handler(w, *s, 0);
}

static void take_step(impact_search *w, walk_step next, uint32_t max_depth)
{
    next.hop.symbol = user_of(w->g, next.hop.use);
    /* Top-level code would lead to every importer, and from there to everything. */
    next.is_leaf = !next.hop.symbol.decl || next.hop.is_passed;
    walk_step *earlier = walk_find(&w->walk, next.hop.symbol);
    if (max_depth && next.depth > max_depth) {
        w->out->goes_deeper = !earlier;
        return;
    }
    note_inline_handlers(w, next.hop.use, next.depth);
    if (walk_add(&w->walk, next))
        note_named_handler(w, next.hop.symbol, next.depth);
    else if (earlier->is_leaf && !next.is_leaf)
        walk_reopen(&w->walk, next);
    else if (earlier->depth == next.depth && earlier->confidence > next.confidence &&
             earlier->is_leaf == next.is_leaf)
        *earlier = next;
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

static void list_dependents(const graph *g, const route_table *web, const graph_walk *walk,
                            impact *out)
{
    map files = {0}, listed = {0};
    vec_each(step, &walk->steps) {
        symbol s = step->hop.symbol;
        if (!step->depth || !map_add(&listed, symbol_number(s)))
            continue;
        dependent found = {s,
                           step->depth,
                           walk->steps.items[step->parent].hop.symbol,
                           step->hop.use,
                           step->confidence,
                           step->hop.kind == HOP_DISPATCH,
                           step->hop.via};
        found.is_test_code = symbol_is_test_code(g, s);
        found.is_test = symbol_is_test(g, s);
        found.is_entry = symbol_is_entry(g, s) || routes_enter(web, s);
        vec_push(&out->dependents, found);
        out->files += map_add(&files, s.file);
        out->tests += found.is_test;
        out->entries += found.is_entry;
    }
    map_free(&files);
    map_free(&listed);
    vec_sort_with(&out->dependents, compare_dependents, (void *)g);
}

static void find_impact(hop_query query, const symbol *changed, uint32_t count, uint32_t depth,
                        impact *out)
{
    const graph *g = query.graph;
    impact_search w = {.g = g, .out = out, .web = routes_of(g, query.cancelled)};
    if (!w.web)
        return;
    vec_each(served, &w.web->routes)
        if (route_is_inline(g, served))
            map_add(&w.inline_files, served->handler.file);

    query.follow |= (FOLLOW_RESOLVED & ~FOLLOW(REF_DECLARES)) | FOLLOW_CALLS | FOLLOW_DISPATCH;
    w.walk.neighbours.query = query;
    add_roots(&w, changed, count);
    for (walk_step next; !out->goes_deeper && walk_next(&w.walk, &next);)
        if (carries_change(&w.walk.steps.items[next.parent], next.hop.use.ref))
            take_step(&w, next, depth);
    gather_routes(&w);
    list_dependents(g, w.web, &w.walk, out);
    out->lacks_flow = neighbours_lack_flow(&w.walk.neighbours);
    walk_free(&w.walk);
    map_free(&w.handlers);
    map_free(&w.inline_files);
}

void impact_of(const graph *g, const symbol *changed, uint32_t count, uint32_t depth,
               const atomic_bool *cancelled, impact *out)
{
    find_impact(
        (hop_query){g, HOP_BACKWARD, FOLLOW_FLOW, CONFIDENCE_INFERRED, .cancelled = cancelled},
        changed, count, depth, out);
}

void direct_impact_of(const graph *g, symbol changed, const atomic_bool *cancelled, impact *out)
{
    find_impact((hop_query){g, HOP_BACKWARD, 0, CONFIDENCE_INFERRED, .cancelled = cancelled},
                &changed, 1, 1, out);
}

void impact_free(impact *self)
{
    vec_free(&self->dependents);
    vec_free(&self->routes);
    *self = (impact){0};
}
