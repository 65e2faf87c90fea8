#include "analysis/taint/search.h"

#include "analysis/navigate/locate.h"
#include "graph/hierarchy.h"
#include "lang/templates.h"

enum {
    /* Of one node. Each has the data in another field, or under other rules. */
    MAX_EXACT_VISITS = 128,
    MAX_INFERRED_VISITS = 8,
};

typedef struct {
    flow_search *search;
    const taint_table *table;
    file_id file;
} file_request;

resolver *search_resolver(flow_search *self, file_id file)
{
    if (!self->resolver)
        self->resolver = resolver_new_for_tables(self->g);
    resolver_visit(self->resolver, file);
    return self->resolver;
}

static void *make_summary(const graph *g, void *context)
{
    const file_request *wanted = context;
    const facts *f = graph_facts(g, wanted->file);
    const language *lang = graph_language(g, wanted->file);
    if (lang == &language_template || lang == &language_mapper)
        return summary_of_template(f, lang == &language_template);
    resolver *r = search_resolver(wanted->search, wanted->file);
    resolver_start(r, wanted->file);
    return summary_new(&(matcher){g, wanted->table, wanted->file, f, r});
}

static void *make_prefilter(const graph *g, void *context)
{
    const file_request *wanted = context;
    taint_prefilter found = prefilter_file(wanted->table, graph_facts(g, wanted->file));
    found.sinks |= graph_language(g, wanted->file)->is_manifest;
    return cg_memdup(&found, sizeof found);
}

static file_request request_for(flow_search *self, file_id file)
{
    static const taint_table model = {.summaries = {make_summary, summary_free},
                                      .prefilters = {make_prefilter, free}};
    const ecosystem *rules = graph_ecosystem(self->g, file);
    const taint_table *table = map_get_pointer(&self->tables, (uintptr_t)rules);
    if (!table) {
        const graph *judge = self->options->rules_from ? self->options->rules_from : self->g;
        table = taint_table_of(frameworks_of(rules, graph_own_frameworks(judge)),
                               self->options->project_rules, &model);
        map_put_pointer(&self->tables, (uintptr_t)rules, table);
    }
    return (file_request){self, table, file};
}

const flow_summary *search_summary(flow_search *self, file_id file)
{
    file_request wanted = request_for(self, file);
    return graph_file_derived(self->g, file, &wanted.table->summaries, &wanted);
}

const taint_prefilter *search_prefilter(flow_search *self, file_id file)
{
    file_request wanted = request_for(self, file);
    return graph_file_derived(self->g, file, &wanted.table->prefilters, &wanted);
}

bool search_may_share(flow_search *self, file_id file, file_id other)
{
    return graph_ecosystem(self->g, file) == graph_ecosystem(self->g, other) &&
           search_prefilter(self, other)->state;
}

void search_start(flow_search *self, const graph *g, const finding_options *options)
{
    *self = (flow_search){.g = g, .options = options};
    search_reset(self);
}

void search_reset(flow_search *self)
{
    vec_zero(&self->visits, 1);
    self->exits.len = self->done = 0;
    map_clear(&self->seen);
    map_clear(&self->counts);
}

void search_free(flow_search *self)
{
    resolver_free(self->resolver);
    flow_free(self->values);
    flow_free(self->members);
    vec_free(&self->visits);
    vec_free(&self->exits);
    map_free(&self->seen);
    map_free(&self->counts);
    map_free(&self->results);
    map_free(&self->callees);
    map_free(&self->tables);
    map_free(&self->validators);
    limit_table_free(&self->limits);
    arena_free(&self->pool);
}

symbol search_target(const graph *g, const flow_link *link)
{
    ref edge = {.target_file = link->target_file, .target_key = link->target_key};
    return link->target_file ? graph_target(g, &edge) : (symbol){0};
}

/* Moves. */

taint search_arrive(const flow_search *self, const flow_summary *summary, node_id id, taint data)
{
    const flow_node *reached = &summary->nodes.items[id];
    if (!self->follows_safe_data)
        data.bits = (data.bits | reached->adds) & ~reached->clears;
    return data;
}

static taint under_limits(flow_search *self, const flow_summary *summary, uint32_t number,
                          taint data)
{
    const limit_vec *limits =
        number && !self->follows_safe_data ? &summary->limits.items[number - 1] : NULL;
    return limits ? taint_limit(&self->limits, data, limits->items, limits->len) : data;
}

taint search_limit(flow_search *self, symbol owner, taint data)
{
    symbol_vec owners = {0};
    vec_push(&owners, owner);
    if (decl_is_class(graph_decl(self->g, owner)))
        type_ancestors(self->g, owner, &owners);
    vec_each(each, &owners) {
        const flow_summary *summary = search_summary(self, each->file);
        data = under_limits(self, summary, map_get(&summary->limits_of, each->decl), data);
    }
    vec_free(&owners);
    return data;
}

/* The fields of a class that is filled one by one are limited when they are read. */
taint search_move(flow_search *self, file_id file, const flow_link *link, taint data)
{
    symbol target = link->kind == LINK_FLOW ? search_target(self->g, link) : (symbol){0};
    switch (link->move) {
    case MOVE_PUT:
        return taint_put(data, link->label);
    case MOVE_TAKE:
        data = taint_take(&self->limits, data, link->label);
        return target.file && data.bits & TAINT_RULES
                   ? search_arrive(self, search_summary(self, target.file),
                                   node_of_decl(graph_facts(self->g, target.file), target.decl),
                                   data)
                   : data;
    case MOVE_FLATTEN:
        return (taint){data.bits, data.path ? 0 : data.limits};
    case MOVE_LIMIT:
        if (!target.file)
            return under_limits(self, search_summary(self, file), link->nth, data);
        return data.path && decl_is_class(graph_decl(self->g, target))
                   ? data
                   : search_limit(self, target, data);
    default:
        return data;
    }
}

/* The search. */

void search_add(flow_search *self, flow_visit at)
{
    if (!at.node || !(at.data.bits & TAINT_RULES) || !search_admits(self, at.file, at.node))
        return;
    const flow_summary *summary = search_summary(self, at.file);
    bool was_raw = (at.data.bits & (TAINT_IN_SQL | TAINT_IN_TEXT | TAINT_EXACT)) == TAINT_EXACT;
    at.data = search_arrive(self, summary, at.node, at.data);
    at.builder = self->visits.items[at.previous].builder;
    at.is_shared |= self->visits.items[at.previous].is_shared;
    if (at.data.bits & TAINT_IN_SQL && was_raw)
        at.builder = locate_enclosing(self->g, at.file, summary->nodes.items[at.node].where.start);
    uint64_t key = node_key(at.file, at.node);
    if (!taint_is_new(&self->seen, hash_mix(key, symbol_number(at.builder)), at.data))
        return;
    bool is_exact = at.data.bits & TAINT_EXACT;
    field_label field = at.is_shared ? at.data.path : 0;
    uint64_t count = (*map_slot(&self->counts, hash_mix(key, field << 1 | is_exact)))++;
    uint32_t most = is_exact || at.builder.file ? MAX_EXACT_VISITS : MAX_INFERRED_VISITS;
    if (count < most)
        vec_push(&self->visits, at);
    else
        self->cut_short += map_add(&self->seen, ~(uint64_t)at.file);
}

static void enter_callees(flow_search *self, uint32_t visit, const flow_link *call)
{
    flow_visit at = self->visits.items[visit];
    taint passed = search_move(self, at.file, call, at.data);
    passed.bits &= ~TAINT_MAY_RETURN;
    if (!(passed.bits & TAINT_RULES))
        return;
    vec_each(callee, search_callees(self, at.file, call)) {
        taint data = taint_over(callee->is_exact, passed);
        if (self->region && !map_get(&self->region->files, callee->function.file))
            continue;
        search_add(self, (flow_visit){callee->function.file,
                                      parameter_node(self->g, callee->function, callee->nth), data,
                                      visit});
        enter_statements(self, visit, *callee, data);
    }
}

static void reach_use(flow_search *self, flow_visit at, const ref *edge, uint8_t exit)
{
    if (self->region && !map_get(&self->region->files, at.file))
        return;
    at.data = taint_over(edge->confidence == CONFIDENCE_EXACT, at.data);
    if (exit == EXIT_RESULT && (edge->kind == REF_CALL || edge->kind == REF_READ)) {
        search_add(self, at);
    } else if (edge->kind == REF_CALL || edge->kind == REF_VALUE) {
        const flow_summary *summary = search_summary(self, at.file);
        each_link(link, summary, at.node)
            if (link->kind == LINK_RESUME && link->exit == exit)
                search_add(self, (flow_visit){at.file, link->node, at.data, at.previous});
    }
}

/* Takes the data to where a function is called, or a property, field or variable read. */
static void reach_uses(flow_search *self, uint32_t visit, symbol used, uint8_t exit, taint data)
{
    if (!used.file || !graph_decl(self->g, used)->key ||
        !map_add(&self->seen, ~hash_mix(hash_mix(symbol_number(used), exit), taint_hash(data))))
        return;
    each_listed(one, use_vec, graph_uses, self->g, used)
        reach_use(self, (flow_visit){one->file, one->ref->op, data, visit}, one->ref, exit);
    if (graph_decl(self->g, used)->kind == DECL_METHOD)
        each_listed(base, symbol_vec, graph_overridden, self->g, used)
            reach_uses(self, visit, *base, exit, taint_over(false, data));
}

/* Data that a caller passed in goes back to that caller, in its object. What lies deep in a service
 * would reach all its methods, and says little. */
static void follow_store(flow_search *self, uint32_t visit, const flow_link *store, taint data)
{
    bool stays = !(data.bits & TAINT_MAY_RETURN) || taint_is_nested(data);
    if (!store->is_exact && stays && !self->follows_safe_data)
        return;
    if (!store->is_exact && data.bits / TAINT_ONE_FIELD == MAX_FIELDS_PASSED) {
        self->past_fields++;
        return;
    }
    data = taint_over(store->is_exact, data);
    data.bits = (data.bits | TAINT_MAY_RETURN) + (store->is_exact ? 0 : TAINT_ONE_FIELD);
    reach_uses(self, visit, search_target(self->g, store), EXIT_RESULT, data);
}

/* Which handlers follow one another is not known, so the data may be in any that reads its field.
 */
static void follow_share(flow_search *self, uint32_t visit, file_id from, taint data)
{
    data = taint_over(false, data);
    data.bits |= TAINT_MAY_RETURN;
    if (!map_add(&self->seen, ~taint_hash(data)))
        return;
    each_of(file, graph_sources(self->g))
        if (search_may_share(self, from, *file))
            vec_each(read, &search_summary(self, *file)->state_reads)
                search_add(self, (flow_visit){*file, *read, data, visit, .is_shared = true});
}

static void follow(flow_search *self, uint32_t visit, const flow_link *link)
{
    flow_visit at = self->visits.items[visit];
    if (link->kind == LINK_FLOW) {
        if (search_admits(self, at.file, link->node))
            search_add(self, (flow_visit){at.file, link->node,
                                          search_move(self, at.file, link, at.data), visit});
        return;
    }
    vec_push(&self->exits, (flow_exit){visit, link});
    if (link->kind == LINK_ARGUMENT || link->kind == LINK_CALLBACK)
        enter_callees(self, visit, link);
    if (link->kind <= LINK_CHECK && search_admits(self, at.file, link->node))
        each_listed(back, arrival_vec, search_returns, self, at.file, link, at.data)
            search_add(self, (flow_visit){at.file, back->node, back->data, visit});
    if (link->kind == LINK_STORE)
        follow_store(self, visit, link, at.data);
    else if (link->kind == LINK_SHARE)
        follow_share(self, visit, at.file, search_move(self, at.file, link, at.data));
    else if (link->kind == LINK_RENDER)
        enter_page(self, visit, facts_string(graph_facts(self->g, at.file), link->nth),
                   search_move(self, at.file, link, at.data));
    else if (link->kind == LINK_EXIT && link->exit < EXIT_CHECKED &&
             at.data.bits & TAINT_MAY_RETURN)
        reach_uses(self, visit, (symbol){at.file, link->nth}, link->exit, at.data);
}

void search_run(flow_search *self)
{
    while (self->done + 1 < self->visits.len && !must_stop(self->options->cancelled) &&
           search_may_step(self)) {
        flow_visit at = self->visits.items[++self->done];
        const flow_summary *summary = search_summary(self, at.file);
        each_link(link, summary, at.node)
            follow(self, self->done, link);
    }
}

flow_step *search_flow(flow_search *self, uint32_t visit, flow_step last, arena *pool,
                       uint32_t *len)
{
    VEC(flow_step) backwards = {0};
    vec_push(&backwards, last);
    for (; visit; visit = self->visits.items[visit].previous) {
        flow_visit at = self->visits.items[visit];
        flow_step step = {at.file, search_summary(self, at.file)->nodes.items[at.node].where};
        flow_step *next = &vec_last(&backwards);
        if (!step.where.end)
            continue;
        if (step.file != next->file ||
            flow_step_line(self->g, step) != flow_step_line(self->g, *next))
            vec_push(&backwards, step);
        else if (backwards.len > 1)
            *next = step;
    }
    *len = backwards.len;
    flow_step *steps = arena_alloc(pool, *len * sizeof *steps);
    for (uint32_t i = 0; i < *len; i++)
        steps[i] = vec_pop(&backwards);
    vec_free(&backwards);
    return steps;
}
