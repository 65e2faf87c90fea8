#include "analysis/navigate/neighbourhood.h"

#include "analysis/navigate/calls.h"
#include "analysis/navigate/impact.h"

typedef enum {
    SIDE_DEPENDENTS = -1,
    SIDE_CALLEES = 1,
} side;

/* A way from a node to a symbol one step further out. */
typedef struct {
    uint32_t node;
    uint32_t rank; /* Its index among that node's steps. */
    bool serves_tests;
    symbol far_end;
    neighbour_link link; /* Without its ends. */
} step;

typedef VEC(step) step_vec;

typedef struct {
    const graph *g;
    const neighbourhood_query *query;
    neighbourhood *out;
    map numbers; /* From a symbol to its index plus one. */
    map linked;
} drawing;

static void gather_dependents(drawing *w, uint32_t from, step_vec *out)
{
    /* A type or a file stands for all its members, of which only one led here. */
    symbol s = w->out->nodes.items[from].symbol;
    if (from && (!s.decl || decl_is_type(graph_decl(w->g, s))))
        return;
    impact found = {0};
    uint32_t rank = 0;
    direct_impact_of(w->g, s, w->query->cancelled, &found);
    vec_each(each, &found.dependents) {
        neighbour_link link = {.use = each->edge, each->confidence, each->dispatch};
        vec_push(out, (step){from, rank++, each->is_test_code, each->symbol, link});
    }
    impact_free(&found);
}

static void gather_callees(drawing *w, uint32_t from, step_vec *out)
{
    call_set calls = {0};
    map seen = {0};
    uint32_t rank = 0;
    linked_calls_from(w->g, w->out->nodes.items[from].symbol, &calls);
    vec_each(site, &calls.sites) {
        neighbour_link link = {.use = site->use, site->confidence, site->dispatch};
        if (map_add(&seen, symbol_number(site->callee)))
            vec_push(out, (step){from, rank++, false, site->callee, link});
    }
    map_free(&seen);
    call_set_free(&calls);
}

/* Tests come last. Nodes go round robin, so that one with many steps leaves room for the others. */
static int compare_steps(const void *left, const void *right)
{
    const step *a = left, *b = right;
    if (a->serves_tests != b->serves_tests)
        return COMPARE(a->serves_tests, b->serves_tests);
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->node, b->node);
}

static uint64_t add_node(drawing *w, symbol s, int32_t distance)
{
    vec_push(&w->out->nodes, (neighbour){.symbol = s, .distance = distance});
    return *map_slot(&w->numbers, symbol_number(s)) = w->out->nodes.len;
}

static void add_link(drawing *w, neighbour_link link, uint32_t from, uint32_t to)
{
    link.from = from;
    link.to = to;
    if (map_add(&w->linked, (uint64_t)(from + 1) << 32 | to))
        vec_push(&w->out->links, link);
}

/* Goes one step out from the nodes at `reached` steps on that side, and returns how many it adds.
 * At the greatest depth it only links the nodes that are there, and counts the rest. */
static uint32_t grow(drawing *w, side towards, uint32_t reached)
{
    int32_t distance = towards * (int32_t)reached;
    step_vec steps = {0};
    for (uint32_t i = 0; i < w->out->nodes.len; i++)
        if (w->out->nodes.items[i].distance == distance)
            (towards == SIDE_CALLEES ? gather_callees : gather_dependents)(w, i, &steps);
    vec_sort(&steps, compare_steps);

    uint32_t added = 0, room = reached < w->query->depth ? w->query->width : 0;
    vec_each(each, &steps) {
        uint64_t number = map_get(&w->numbers, symbol_number(each->far_end));
        if (!number && added < room) {
            number = add_node(w, each->far_end, distance + towards);
            added++;
        }
        neighbour *near = &w->out->nodes.items[each->node];
        if (!number)
            ++*(towards == SIDE_CALLEES ? &near->more_callees : &near->more_dependents);
        else if (towards == SIDE_CALLEES)
            add_link(w, each->link, each->node, number - 1);
        else
            add_link(w, each->link, number - 1, each->node);
    }
    vec_free(&steps);
    return added;
}

void neighbourhood_of(const graph *g, const neighbourhood_query *query, neighbourhood *out)
{
    drawing w = {.g = g, .query = query, .out = out};
    add_node(&w, query->centre, 0);
    for (uint32_t reached = 0, added = 1; added; reached++) {
        added = grow(&w, SIDE_DEPENDENTS, reached);
        added += grow(&w, SIDE_CALLEES, reached);
    }
    map_free(&w.numbers);
    map_free(&w.linked);
}

void neighbourhood_free(neighbourhood *self)
{
    vec_free(&self->nodes);
    vec_free(&self->links);
}
