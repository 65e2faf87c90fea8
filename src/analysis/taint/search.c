#include "analysis/taint/search.h"

#include "graph/hierarchy.h"

enum {
    MAX_CALL_DEPTH = 48, /* Of the calls within calls whose results are followed. */
    RESULT_KNOWN = 1 << 30,
};

typedef struct {
    flow_search *search;
    const taint_table *table;
    file_id file;
} file_request;

static void *make_summary(const graph *g, void *context)
{
    const file_request *wanted = context;
    flow_search *self = wanted->search;
    if (!self->resolver)
        self->resolver = resolver_new_for_tables(g);
    resolver_start(self->resolver, wanted->file);
    return summary_new(
        g, &(matcher){wanted->table, wanted->file, graph_facts(g, wanted->file), self->resolver});
}

static void *make_prefilter(const graph *g, void *context)
{
    const file_request *wanted = context;
    taint_prefilter found = prefilter_file(wanted->table, graph_facts(g, wanted->file));
    return cg_memdup(&found, sizeof found);
}

static file_request request_for(flow_search *self, file_id file)
{
    static const taint_table model = {.summaries = {make_summary, summary_free},
                                      .prefilters = {make_prefilter, free}};
    const ecosystem *rules = graph_ecosystem(self->g, file);
    const taint_table *table = map_get_pointer(&self->tables, (uintptr_t)rules);
    if (!table) {
        table = taint_table_of(rules, self->options->project_rules, &model);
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
}

void search_free(flow_search *self)
{
    resolver_free(self->resolver);
    vec_free(&self->visits);
    vec_free(&self->exits);
    map_free(&self->seen);
    map_free(&self->results);
    map_free(&self->tables);
}

static taint_bits bits_at(const flow_search *self, const flow_summary *summary, flow_visit at)
{
    const flow_node *reached = &summary->nodes.items[at.node];
    return self->follows_safe_data ? at.bits : (at.bits | reached->adds) & ~reached->clears;
}

static taint_bits bits_over(bool is_exact, taint_bits bits)
{
    return is_exact ? bits : bits & ~TAINT_EXACT;
}

static uint64_t key_of_visit(flow_visit at)
{
    return hash_mix(node_key(at.file, at.node), at.bits);
}

symbol search_target(const graph *g, const flow_link *link)
{
    ref edge = {.target_file = link->target_file, .target_key = link->target_key};
    return link->target_file ? graph_target(g, &edge) : (symbol){0};
}

#define each_link(link, summary, id)                                                             \
    for (const flow_link *link = (summary)->links.items + (summary)->nodes.items[id].first_link; \
         link != (summary)->links.items; link = (summary)->links.items + link->next)

/* The node of a function's parameter at that place, or 0. */
static node_id parameter_node(const graph *g, symbol function, uint32_t place)
{
    const facts *f = graph_facts(g, function.file);
    each_member(id, f, function.decl)
        if (f->decls[id].kind == DECL_PARAM && !(f->decls[id].flags & DECL_RECEIVER) && !place--)
            return node_of_decl(f, id);
    return 0;
}

static taint_bits result_of_call(flow_search *self, const flow_link *call, taint_bits bits,
                                 uint32_t depth);

/* What a function returns of the data at `start`, one of its parameters. */
static taint_bits follow_to_result(flow_search *self, flow_visit start, decl_id function,
                                   uint32_t depth)
{
    const flow_summary *summary = search_summary(self, start.file);
    VEC(flow_visit) open = {0};
    map seen = {0};
    taint_bits returned = 0;
    vec_push(&open, start);
    while (open.len) {
        flow_visit at = vec_pop(&open);
        taint_bits bits = bits_at(self, summary, at);
        if (!(bits & TAINT_RULES) || !map_add(&seen, key_of_visit(at)))
            continue;
        each_link(link, summary, at.node) {
            taint_bits passed =
                link->kind == LINK_ARGUMENT ? result_of_call(self, link, bits, depth) : bits;
            if (link->kind == LINK_FLOW || link->kind == LINK_ARGUMENT)
                vec_push(&open, (flow_visit){start.file, link->node, passed, 0});
            else if (link->kind == LINK_RETURN && link->nth == function)
                returned |= bits;
        }
    }
    vec_free(&open);
    map_free(&seen);
    return returned;
}

/* A call that is met again while its own result is sought gives nothing more. */
static taint_bits result_of_call(flow_search *self, const flow_link *call, taint_bits bits,
                                 uint32_t depth)
{
    symbol callee = search_target(self->g, call);
    flow_visit start = {callee.file, callee.file ? parameter_node(self->g, callee, call->nth) : 0,
                        bits_over(call->is_exact, bits) & ~TAINT_MAY_RETURN, 0};
    uint64_t key = key_of_visit(start);
    if (!start.node || must_stop(self->options->cancelled))
        return 0;
    if (depth == MAX_CALL_DEPTH) {
        self->cut_short++;
        return 0;
    }
    if (!map_get(&self->results, key)) {
        map_put(&self->results, key, RESULT_KNOWN);
        taint_bits returned = follow_to_result(self, start, callee.decl, depth + 1);
        map_put(&self->results, key, RESULT_KNOWN | returned);
    }
    return (map_get(&self->results, key) & ~RESULT_KNOWN) | (bits & TAINT_MAY_RETURN);
}

void search_add(flow_search *self, flow_visit at)
{
    if (!at.node || !(at.bits & TAINT_RULES) || !search_admits(self, at.file, at.node))
        return;
    at.bits = bits_at(self, search_summary(self, at.file), at);
    if (at.bits & TAINT_RULES && map_add(&self->seen, key_of_visit(at)))
        vec_push(&self->visits, at);
}

/* A method with no body of its own runs one of those that implement it. */
static void enter_callee(flow_search *self, uint32_t visit, const flow_link *call, taint_bits bits)
{
    symbol callee = search_target(self->g, call);
    if (!callee.file)
        return;
    bits &= ~TAINT_MAY_RETURN;
    search_add(self, (flow_visit){callee.file, parameter_node(self->g, callee, call->nth),
                                  bits_over(call->is_exact, bits), visit});
    if (graph_decl(self->g, callee)->flags & DECL_ABSTRACT)
        each_listed(other, symbol_vec, graph_overriders, self->g, callee)
            search_add(self, (flow_visit){other->file, parameter_node(self->g, *other, call->nth),
                                          bits_over(false, bits), visit});
}

/* Takes the data to where a function is called, or a property, field or variable read. */
static void reach_uses(flow_search *self, uint32_t visit, symbol used, taint_bits bits)
{
    if (!used.file || !graph_decl(self->g, used)->key ||
        !map_add(&self->seen, ~hash_mix(symbol_number(used), bits)))
        return;
    each_listed(one, use_vec, graph_uses, self->g, used)
        if (one->ref->kind == REF_CALL || one->ref->kind == REF_READ)
            search_add(self, (flow_visit){one->file, one->ref->op,
                                          bits_over(one->ref->confidence == CONFIDENCE_EXACT, bits),
                                          visit});
}

static void follow_store(flow_search *self, uint32_t visit, const flow_link *store, taint_bits bits)
{
    if (!store->is_exact && bits / TAINT_ONE_FIELD == MAX_FIELDS_PASSED) {
        self->past_fields++;
        return;
    }
    reach_uses(self, visit, search_target(self->g, store),
               store->is_exact ? bits : bits_over(false, bits) + TAINT_ONE_FIELD);
}

static void follow(flow_search *self, uint32_t visit, const flow_link *link)
{
    flow_visit at = self->visits.items[visit];
    if (link->kind == LINK_FLOW) {
        search_add(self, (flow_visit){at.file, link->node, at.bits, visit});
        return;
    }
    vec_push(&self->exits, (flow_exit){visit, link});
    if (link->kind == LINK_ARGUMENT) {
        enter_callee(self, visit, link, at.bits);
        if (search_admits(self, at.file, link->node))
            search_add(self, (flow_visit){at.file, link->node,
                                          result_of_call(self, link, at.bits, 0), visit});
    } else if (link->kind == LINK_STORE) {
        follow_store(self, visit, link, at.bits | TAINT_MAY_RETURN);
    } else if (link->kind == LINK_RETURN && at.bits & TAINT_MAY_RETURN) {
        reach_uses(self, visit, (symbol){at.file, link->nth}, at.bits);
    }
}

void search_run(flow_search *self)
{
    while (self->done + 1 < self->visits.len && !must_stop(self->options->cancelled)) {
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
