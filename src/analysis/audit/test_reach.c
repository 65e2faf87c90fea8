/* test_reach.c: the functions that no test can get to.
 *
 * A walk from the test code first takes the hops that are known, which gives the figure. It then
 * takes those that are only possible too, so that what is left is safely called untested. */
#include "analysis/audit/dimensions.h"
#include "analysis/structure/roles.h"
#include "graph/hierarchy.h"
#include "graph/walk.h"

typedef struct {
    const graph *graph;
    graph_walk walk;
    symbol_vec possible;        /* Reached by a possible hop, and not walked yet. */
    multimap extension_members; /* By their type. */
    multimap functions;         /* By the hash of their name. */
    map followed_names;
} reach_search;

/* Whether a member runs, or may run, with no call that names it once its owner is in use. */
static bool runs_with_owner(const graph *g, symbol member)
{
    const facts *f = graph_facts(g, member.file);
    const decl *d = &f->decls[member.decl];
    const decl_detail *detail = facts_detail(f, member.decl);
    return d->key && (d->kind == DECL_CONSTRUCTOR || (!d->name && decl_is_callable(d)) ||
                      d->flags & (DECL_LOCAL | DECL_OVERRIDE | DECL_PROPERTY) ||
                      (d->flags & DECL_ENTRY && !symbol_is_main(g, member)) || detail->decorators ||
                      detail->context || facts_detail(f, d->parent)->context);
}

static void add_member(const graph *g, symbol member, hop_vec *out)
{
    const decl *d = graph_decl(g, member);
    bool is_sure = d->kind == DECL_CONSTRUCTOR || d->flags & DECL_LOCAL;
    if (runs_with_owner(g, member))
        vec_push(out,
                 (hop){member, HOP_ADDED, is_sure ? CONFIDENCE_INFERRED : CONFIDENCE_POSSIBLE});
}

/* A hop_source: from a declaration to its parent and its members. */
static void add_parent_and_members(const hop_query *query, symbol from, hop_vec *out)
{
    const reach_search *self = query->context;
    const facts *f = graph_facts(query->graph, from.file);
    vec_push(out, (hop){{from.file, f->decls[from.decl].parent}, HOP_ADDED});
    if (f->decls[from.decl].kind != DECL_EXTENSION)
        each_member(id, f, from.decl)
            if (f->decls[id].key)
                add_member(query->graph, (symbol){from.file, id}, out);
    each_value(each, &self->extension_members, symbol_number(from))
        add_member(query->graph, symbol_of_number(each->value), out);
}

/* Any function of that name may be what an unresolved call, or a structural interface, means. */
static void follow_name(reach_search *self, uint64_t name)
{
    if (map_add(&self->followed_names, name))
        each_value(each, &self->functions, name)
            vec_push(&self->possible, symbol_of_number(each->value));
}

static void follow_known_hops(reach_search *self)
{
    uint32_t first = self->walk.expanded;
    for (walk_step next; walk_next(&self->walk, &next);) {
        const ref *edge = next.hop.use.ref;
        /* An import runs its module, and not what it names. */
        if (edge && edge->kind == REF_IMPORT)
            next.hop.symbol.decl = 0;
        if (edge && edge->kind == REF_UNRESOLVED)
            follow_name(self,
                        hash_text(ref_name(graph_facts(self->graph, next.hop.use.file), edge)));
        else if (next.hop.confidence == CONFIDENCE_POSSIBLE)
            vec_push(&self->possible, next.hop.symbol);
        else
            walk_add(&self->walk, next);
    }
    for (uint32_t i = first; i < self->walk.steps.len; i++) {
        symbol s = self->walk.steps.items[i].hop.symbol;
        const facts *f = graph_facts(self->graph, s.file);
        const decl *d = &f->decls[s.decl];
        if (decl_is_callable(d) && f->decls[d->parent].flags & DECL_STRUCTURAL)
            follow_name(self, f->string_hashes[d->name]);
    }
}

/* Indexes a file's declarations, and makes its test code the roots of the walk. */
static void add_file(reach_search *self, file_id file)
{
    const facts *f = graph_facts(self->graph, file);
    bool is_test = file_is_test(self->graph, file);
    for (symbol s = {file, 0}; s.decl < f->decl_count; s.decl++) {
        const decl *d = &f->decls[s.decl];
        if (d->key && (is_test || (s.decl && d->flags & DECL_TEST)))
            walk_add_root(&self->walk, s);
        if (decl_is_callable(d))
            multimap_add(&self->functions, f->string_hashes[d->name], symbol_number(s));
        if (f->decls[d->parent].kind == DECL_EXTENSION && runs_with_owner(self->graph, s))
            multimap_add(&self->extension_members, symbol_number(graph_owner(self->graph, s)),
                         symbol_number(s));
    }
}

static void measure_test_reach(const audit *subject, measure *out)
{
    const graph *g = subject->graph;
    reach_search search = {g};
    unsigned follow =
        (FOLLOW(REF_UNRESOLVED) | FOLLOW_RESOLVED | FOLLOW_OVERRIDERS) & ~FOLLOW(REF_OVERRIDES);
    search.walk.neighbours.query = (hop_query){g,
                                               HOP_FORWARD,
                                               follow,
                                               CONFIDENCE_POSSIBLE,
                                               .source = add_parent_and_members,
                                               .context = &search,
                                               .cancelled = subject->cancelled};
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len && !must_stop(subject->cancelled); i++)
        add_file(&search, files.items[i]);
    follow_known_hops(&search);
    uint32_t known_steps = search.walk.steps.len;
    while (search.possible.len)
        if (walk_add_root(&search.walk, vec_pop(&search.possible)))
            follow_known_hops(&search);
    symbol_vec functions = {0};
    audit_functions(subject, &functions);
    uint32_t known = 0, reached = 0;
    vec_each(s, &functions) {
        uint32_t cognitive = facts_detail(graph_facts(g, s->file), s->decl)->cognitive;
        const walk_step *step = walk_find(&search.walk, *s);
        reached += step != NULL;
        known += step && step - search.walk.steps.items < known_steps;
        if (!step)
            measure_add_symbol(out, g, *s, cognitive,
                               "has no path from a test (cognitive complexity %u)", cognitive);
    }
    measure_share(out, known, functions.len, "functions");
    if (functions.len && !known_steps)
        out->detail = "no tests were found";
    else if (reached > known)
        out->detail = arena_format(&out->pool, "%s; perhaps %u more", out->detail, reached - known);

    vec_free(&functions);
    walk_free(&search.walk);
    vec_free(&search.possible);
    multimap_free(&search.extension_members);
    multimap_free(&search.functions);
    map_free(&search.followed_names);
}

const dimension dimension_test_reach = {
    .name = "testReach",
    .title = "Test reach",
    .unit = "% of functions reached",
    .rule = "Functions to which the graph leads from a test. No test is run, so this is not "
            "coverage. Those that not even a guess reaches are listed, the most complex first.",
    .compute = measure_test_reach,
};
