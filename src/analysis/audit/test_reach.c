/* test_reach.c: the functions that no test can get to.
 *
 * Reach spreads from test code along arcs between declarations, in two waves. The first follows
 * the graph's edges and gives the figure. The second also follows whatever might run, so that what
 * is left is safely called untested. */
#include "analysis/audit/dimensions.h"
#include "analysis/structure/roles.h"
#include "base/map.h"
#include "graph/hierarchy.h"

typedef enum {
    REACH_NONE,
    REACH_POSSIBLE,
    REACH_KNOWN,
} reach_level;

typedef struct {
    uint32_t to;
    uint32_t next; /* 1 + the index of another from the same node. */
    reach_level level;
} arc;

typedef struct {
    uint32_t last_arc; /* 1 + its index. */
    reach_level level;
} node_state;

/* Each declaration is a node. So is each name, which leads to the functions that have it. */
typedef struct {
    const graph *graph;
    uint32_t *first_nodes; /* Per file id. */
    map name_nodes;
    VEC(node_state) nodes;
    VEC(arc) arcs;
    u32_vec reached;
} network;

static uint32_t node_of(const network *n, symbol s)
{
    return n->first_nodes[s.file] + s.decl;
}

static uint32_t name_node(network *n, uint64_t name)
{
    uint64_t *number = map_slot(&n->name_nodes, name);
    if (!*number) {
        *number = n->nodes.len;
        vec_push(&n->nodes, (node_state){0});
    }
    return *number;
}

static void add_arc(network *n, uint32_t from, uint32_t to, reach_level level)
{
    vec_push(&n->arcs, (arc){to, n->nodes.items[from].last_arc, level});
    n->nodes.items[from].last_arc = n->arcs.len;
}

static void reach(network *n, uint32_t id, reach_level level)
{
    if (n->nodes.items[id].level)
        return;
    n->nodes.items[id].level = level;
    vec_push(&n->reached, id);
}

static void spread(network *n, reach_level level)
{
    for (uint32_t i = 0; i < n->reached.len; i++) {
        for (uint32_t next = n->nodes.items[n->reached.items[i]].last_arc; next;) {
            arc out = n->arcs.items[next - 1];
            if (out.level >= level)
                reach(n, out.to, level);
            next = out.next;
        }
    }
}

/* How it may run, with no call that names it, once its owner is in use. */
static reach_level reach_through_owner(const facts *f, decl_id id)
{
    const decl *d = &f->decls[id];
    const decl_detail *detail = facts_detail(f, id);
    if (d->kind == DECL_CONSTRUCTOR || d->flags & DECL_LOCAL)
        return REACH_KNOWN;
    bool is_called_for_us =
        (!d->name && decl_is_callable(d)) || d->flags & (DECL_OVERRIDE | DECL_PROPERTY) ||
        (d->flags & DECL_ENTRY &&
         !word_is_listed(facts_string(f, d->name),
                         languages[f->language]->ecosystem->usage->main_function)) ||
        detail->decorators || detail->context || facts_detail(f, d->parent)->context;
    return is_called_for_us ? REACH_POSSIBLE : REACH_NONE;
}

static void link_declaration(network *n, const facts *f, symbol s)
{
    const decl *d = &f->decls[s.decl];
    symbol owner = {s.file, d->parent};
    uint32_t self = node_of(n, s);
    add_arc(n, self, node_of(n, owner), REACH_KNOWN);
    reach_level inherited = reach_through_owner(f, s.decl);
    if (inherited && f->decls[d->parent].kind == DECL_EXTENSION)
        owner = graph_owner(n->graph, s);
    if (inherited && owner.file && !graph_is_library(n->graph, owner.file))
        add_arc(n, node_of(n, owner), self, inherited);
    if (!decl_is_callable(d))
        return;
    uint32_t name = name_node(n, f->string_hashes[d->name]);
    add_arc(n, name, self, REACH_POSSIBLE);
    if (f->decls[d->parent].flags & DECL_STRUCTURAL)
        add_arc(n, self, name, REACH_POSSIBLE);
}

static void link_edge(network *n, const facts *f, use at)
{
    const ref *edge = at.ref;
    uint32_t from = node_of(n, (symbol){at.file, edge->from});
    if (edge->kind == REF_UNRESOLVED) {
        add_arc(n, from, name_node(n, hash_text(ref_name(f, edge))), REACH_POSSIBLE);
        return;
    }
    symbol target = graph_target(n->graph, edge);
    if (!target.file || graph_is_library(n->graph, target.file))
        return;

    /* An import runs its module, and not what it names. */
    target.decl = edge->kind == REF_IMPORT ? 0 : target.decl;
    if (edge->kind == REF_OVERRIDES)
        add_arc(n, node_of(n, target), from, REACH_KNOWN);
    else
        add_arc(n, from, node_of(n, target), REACH_KNOWN);
}

static void link_file(network *n, file_id file)
{
    const facts *f = graph_facts(n->graph, file);
    bool is_test = file_is_test(n->graph, file);
    if (is_test)
        reach(n, node_of(n, (symbol){file, 0}), REACH_KNOWN);
    for (symbol s = {file, 1}; s.decl < f->decl_count; s.decl++) {
        const decl *d = &f->decls[s.decl];
        if (d->flags & DECL_LOCAL && decl_holds_value(d))
            continue;
        link_declaration(n, f, s);
        if (is_test || d->flags & DECL_TEST)
            reach(n, node_of(n, s), REACH_KNOWN);
    }
    ref_list refs = graph_refs(n->graph, file);
    for (uint32_t i = 0; i < refs.len; i++)
        link_edge(n, f, (use){file, &refs.items[i]});
}

static void spread_from_tests(network *n, const audit *subject)
{
    file_list files = graph_sources(n->graph);
    uint32_t count = 0;
    for (uint32_t i = 0; i < files.len; i++) {
        n->first_nodes[files.items[i]] = count;
        count += graph_facts(n->graph, files.items[i])->decl_count;
    }
    vec_zero(&n->nodes, count);
    for (uint32_t i = 0; i < files.len && !audit_is_cancelled(subject); i++)
        link_file(n, files.items[i]);
    spread(n, REACH_KNOWN);
    spread(n, REACH_POSSIBLE);
}

static void take_test_reach(const audit *subject, measure *out)
{
    const graph *g = subject->graph;
    network n = {g, .first_nodes = cg_calloc(graph_file_limit(g) + 1, sizeof *n.first_nodes)};
    spread_from_tests(&n, subject);
    symbol_vec functions = {0};
    vec_each(file, &subject->files)
        audit_functions(subject, *file, &functions);
    uint32_t counts[REACH_KNOWN + 1] = {0};
    vec_each(s, &functions) {
        uint32_t cognitive = facts_detail(graph_facts(g, s->file), s->decl)->cognitive;
        reach_level level = n.nodes.items[node_of(&n, *s)].level;
        counts[level]++;
        if (level == REACH_NONE)
            measure_add_symbol(out, g, *s, cognitive,
                               "has no path from a test (cognitive complexity %u)", cognitive);
    }
    measure_share(out, counts[REACH_KNOWN], functions.len, "functions");
    if (functions.len && !n.reached.len)
        out->detail = "no tests were found";
    else if (counts[REACH_POSSIBLE])
        out->detail =
            arena_format(&out->pool, "%s; perhaps %u more", out->detail, counts[REACH_POSSIBLE]);

    vec_free(&functions);
    free(n.first_nodes);
    map_free(&n.name_nodes);
    vec_free(&n.nodes);
    vec_free(&n.arcs);
    vec_free(&n.reached);
}

const dimension dimension_test_reach = {
    .name = "testReach",
    .title = "Test reach",
    .unit = "% of functions reached",
    .rule = "Functions to which the graph leads from a test. No test is run, so this is not "
            "coverage. Those that not even a guess reaches are listed, the most complex first.",
    .take = take_test_reach,
};
