/* upstream.c: takes each kind of step of search.c backwards, and errs only by including too much. A
 * search that keeps to these nodes gives the same findings for a file, and reads less code. */
#include "analysis/taint/search.h"

#include "graph/hierarchy.h"

enum {
    MAX_STEPS = 3000 /* About two milliseconds. */
};

typedef struct {
    file_id file;
    node_id node;
    uint8_t fields;    /* How many lie between the node and the sink. */
    bool has_returned; /* It leaves its function as the result, so no caller has passed it in. */
} step;

typedef struct {
    flow_search *search;
    const graph *g;
    taint_bits rules; /* Of the sinks. */
    bool has_met_state;
    VEC(step) steps;
    map seen;
} backward_search;

static void add_step(backward_search *self, step next)
{
    uint64_t state = next.fields << 1 | next.has_returned;
    if (map_add(&self->seen, hash_mix(node_key(next.file, next.node), state)))
        vec_push(&self->steps, next);
}

#define each_arrival(link, summary, id)                                         \
    for (const flow_link *link =                                                \
             (summary)->links.items + (summary)->nodes.items[id].first_arrival; \
         link != (summary)->links.items; link = (summary)->links.items + link->next_arrival)

static void back_over_store(backward_search *self, step at, file_id file, const flow_link *store)
{
    uint8_t fields = at.fields + !store->is_exact;
    if (fields <= MAX_FIELDS_PASSED)
        add_step(self, (step){file, store->from, fields, false});
}

/* To what is passed for the parameter at that place in each call of the function. */
static void back_to_callers(backward_search *self, step at, symbol function, uint32_t place)
{
    each_listed(one, use_vec, graph_uses, self->g, function) {
        if (self->steps.len >= MAX_STEPS)
            break;
        const flow_summary *summary = search_summary(self->search, one->file);
        each_arrival(link, summary, one->ref->op)
            if (link->kind == LINK_ARGUMENT && link->nth == place)
                add_step(self, (step){one->file, link->from, at.fields, false});
    }
}

static void back_to_hidden_callers(backward_search *self, step at, symbol function)
{
    flow_call_vec calls = search_hidden_calls(self->search, function);
    vec_each(call, &calls) {
        const flow_summary *summary = search_summary(self->search, call->use.file);
        each_arrival(link, summary, call->use.ref->op)
            if (link->kind == LINK_CALLBACK)
                add_step(self, (step){call->use.file, link->from, at.fields, false});
    }
    vec_free(&calls);
}

static void back_from_parameter(backward_search *self, step at, symbol function, uint32_t place)
{
    if (place != NTH_RECEIVER)
        back_to_hidden_callers(self, at, function);
    if (!graph_decl(self->g, function)->key)
        return;
    back_to_callers(self, at, function, place);
    each_listed(other, symbol_vec, graph_overridden, self->g, function)
        back_to_callers(self, at, *other, place);
}

/* The stores of its own file arrive at the variable's node, and the others at their ops. */
static void back_from_variable(backward_search *self, step at, symbol variable)
{
    each_listed(one, use_vec, graph_uses, self->g, variable) {
        if (self->steps.len >= MAX_STEPS)
            break;
        const flow_summary *summary = search_summary(self->search, one->file);
        each_arrival(link, summary, one->ref->op)
            if (link->kind == LINK_STORE)
                back_over_store(self, at, one->file, link);
    }
}

static void back_to_exit(backward_search *self, step at, symbol used, uint8_t exit)
{
    node_id id = exit == EXIT_RESULT ? node_of_decl(graph_facts(self->g, used.file), used.decl)
                                     : map_get(&search_summary(self->search, used.file)->exits,
                                               exit_key(used.decl, exit));
    if (id)
        add_step(self, (step){used.file, id, at.fields, true});
}

/* Into what an op calls or reads, to where data leaves that in the way `exit`. */
static void back_over_edges(backward_search *self, step at, op_id named, uint8_t exit)
{
    each_of(edge, graph_refs_between(self->g, at.file, named, named)) {
        bool gives = edge->kind == REF_CALL || edge->kind == REF_READ || edge->kind == REF_VALUE;
        symbol used = gives ? graph_target(self->g, edge) : (symbol){0};
        if (!used.file)
            continue;
        back_to_exit(self, at, used, exit);
        if (graph_decl(self->g, used)->kind == DECL_METHOD)
            each_listed(other, symbol_vec, graph_overriders, self->g, used)
                back_to_exit(self, at, *other, exit);
    }
}

static void back_from_state(backward_search *self, step at)
{
    if (self->has_met_state)
        return;
    self->has_met_state = true;
    each_of(file, graph_sources(self->g))
        if (search_may_share(self->search, at.file, *file))
            vec_each(link, &search_summary(self->search, *file)->links)
                if (link->kind == LINK_SHARE)
                    add_step(self, (step){*file, link->from});
}

static void step_back(backward_search *self, step at, flow_region *out)
{
    const flow_summary *summary = search_summary(self->search, at.file);
    if (!(self->rules & ~summary->nodes.items[at.node].clears))
        return;
    map_add(&out->nodes, node_key(at.file, at.node));
    map_add(&out->files, at.file);
    vec_each(read, &summary->state_reads)
        if (*read == at.node)
            back_from_state(self, at);
    each_arrival(link, summary, at.node) {
        if (link->kind == LINK_STORE)
            back_over_store(self, at, at.file, link);
        else
            add_step(self, (step){at.file, link->from, at.fields, at.has_returned});
        if (link->kind == LINK_RESUME)
            back_over_edges(self, at, link->from, link->exit);
    }

    const facts *f = graph_facts(self->g, at.file);
    decl_id id = at.node - f->op_count;
    if (at.node < f->op_count && f->ops[at.node].kind != OP_ENTER)
        back_over_edges(self, at, at.node, EXIT_RESULT);
    else if (at.node < f->op_count && !at.has_returned)
        back_from_parameter(self, at, (symbol){at.file, f->ops[at.node].a}, NTH_RECEIVER);
    else if (at.node < f->op_count)
        return;
    else if (id < f->decl_count && f->decls[id].kind == DECL_PARAM && !at.has_returned)
        back_from_parameter(self, at, (symbol){at.file, f->decls[id].parent},
                            facts_parameter_index(f, id));
    else if (id < f->decl_count && f->decls[id].key && decl_holds_value(&f->decls[id]))
        back_from_variable(self, at, (symbol){at.file, id});
}

bool upstream_of(flow_search *search, file_id file, span within, flow_region *out)
{
    const flow_summary *summary = search_summary(search, file);
    if (summary->slots.len)
        return false;
    backward_search self = {
        .search = search, .g = search->g, .rules = summary_rules(summary, within)};
    vec_each(link, &summary->links) {
        uint32_t at = link->kind == LINK_SINK
                          ? summary->nodes.items[summary->sinks.items[link->nth].node].where.start
                          : UINT32_MAX;
        if (span_holds(within, at))
            add_step(&self, (step){.file = file, .node = link->from});
    }
    for (uint32_t i = 0;
         i < self.steps.len && self.steps.len < MAX_STEPS && !must_stop(search->options->cancelled);
         i++)
        step_back(&self, self.steps.items[i], out);
    bool is_whole = self.steps.len < MAX_STEPS;
    vec_free(&self.steps);
    map_free(&self.seen);
    return is_whole || search->options->is_hurried;
}
