/* test_reach.c: the functions that no test can get to.
 *
 * A walk from the test code first takes the hops that are known, which gives the figure. It then
 * takes those that are only possible too, so that what is left is safely called untested. */
#include "analysis/audit/dimensions.h"
#include "analysis/structure/roles.h"
#include "graph/hierarchy.h"

typedef enum {
    REACH_NONE,
    REACH_POSSIBLE,
    REACH_KNOWN,
} reach_level;

typedef struct {
    const graph *graph;
    neighbour_iterator hops;
    uint32_t *first_decls;      /* Per file id: where its declarations start in `levels`. */
    VEC(uint8_t) levels;        /* Each a reach_level. */
    symbol_vec pending;         /* Reached, and not followed yet. */
    symbol_vec possible;        /* Where a possible hop leads. */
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

static uint8_t *level_of(const reach_search *self, symbol s)
{
    return &self->levels.items[self->first_decls[s.file] + s.decl];
}

static inline void reach(reach_search *self, symbol s, reach_level level)
{
    if (!*level_of(self, s)) {
        *level_of(self, s) = level;
        vec_push(&self->pending, s);
    }
}

/* Gives `level` to all that known hops lead to from the pending symbols. */
static void follow_known_hops(reach_search *self, reach_level level)
{
    while (self->pending.len) {
        symbol from = vec_pop(&self->pending);
        const facts *f = graph_facts(self->graph, from.file);
        const decl *d = &f->decls[from.decl];
        if (decl_is_callable(d) && f->decls[d->parent].flags & DECL_STRUCTURAL)
            follow_name(self, f->string_hashes[d->name]);
        neighbours_of(&self->hops, from);
        for (hop next; neighbours_next(&self->hops, &next);) {
            const ref *edge = next.use.ref;
            /* An import runs its module, and not what it names. */
            if (edge && edge->kind == REF_IMPORT)
                next.symbol.decl = 0;
            if (edge && edge->kind == REF_UNRESOLVED)
                follow_name(self, hash_text(ref_name(f, edge)));
            else if (next.confidence == CONFIDENCE_POSSIBLE)
                vec_push(&self->possible, next.symbol);
            else
                reach(self, next.symbol, level);
        }
    }
}

/* Indexes a file's declarations, and makes its test code the roots of the walk. */
static void add_file(reach_search *self, file_id file)
{
    const facts *f = graph_facts(self->graph, file);
    bool is_test = file_is_test(self->graph, file);
    self->first_decls[file] = self->levels.len;
    for (symbol s = {file, 0}; s.decl < f->decl_count; s.decl++) {
        const decl *d = &f->decls[s.decl];
        vec_push(&self->levels, REACH_NONE);
        if (d->key && (is_test || (s.decl && d->flags & DECL_TEST)))
            reach(self, s, REACH_KNOWN);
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
    reach_search search = {g, .first_decls = cg_calloc(graph_file_limit(g), sizeof(uint32_t))};
    unsigned follow =
        (FOLLOW(REF_UNRESOLVED) | FOLLOW_RESOLVED | FOLLOW_OVERRIDERS) & ~FOLLOW(REF_OVERRIDES);
    search.hops.query =
        (hop_query){g, HOP_FORWARD, follow, CONFIDENCE_POSSIBLE, .source = add_parent_and_members};
    search.hops.query.context = &search;
    search.hops.query.cancelled = subject->cancelled;
    vec_push(&search.levels, REACH_KNOWN); /* For the module of a manifest that is imported. */
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len && !must_stop(subject->cancelled); i++)
        add_file(&search, files.items[i]);
    bool has_tests = search.pending.len;
    follow_known_hops(&search, REACH_KNOWN);
    while (search.possible.len) {
        reach(&search, vec_pop(&search.possible), REACH_POSSIBLE);
        follow_known_hops(&search, REACH_POSSIBLE);
    }

    /* A cancellation may have left files without levels. */
    symbol_vec functions = {0};
    if (!must_stop(subject->cancelled))
        audit_functions(subject, &functions);
    uint32_t counts[REACH_KNOWN + 1] = {0};
    vec_each(s, &functions) {
        uint32_t cognitive = facts_detail(graph_facts(g, s->file), s->decl)->cognitive;
        counts[*level_of(&search, *s)]++;
        if (!*level_of(&search, *s))
            measure_add_symbol(out, g, *s, cognitive,
                               "has no path from a test (cognitive complexity %u)", cognitive);
    }
    measure_share(out, counts[REACH_KNOWN], functions.len, "functions");
    if (functions.len && !has_tests)
        out->detail = "no tests were found";
    else if (counts[REACH_POSSIBLE])
        out->detail =
            arena_format(&out->pool, "%s; perhaps %u more", out->detail, counts[REACH_POSSIBLE]);

    vec_free(&functions);
    neighbours_free(&search.hops);
    free(search.first_decls);
    vec_free(&search.levels);
    vec_free(&search.pending);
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
