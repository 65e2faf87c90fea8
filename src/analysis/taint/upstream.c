/* upstream.c: takes each kind of step of search.c backwards, and errs only by including too much. A
 * search that keeps to these nodes gives the same findings for a file, and reads less code. */
#include "analysis/taint/search.h"

#include "graph/hierarchy.h"

enum {
    MAX_STEPS = 1500 /* About a millisecond. */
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
    each_listed(one, use_vec, graph_uses_by, self->g, function, REF_CALL) {
        if (self->steps.len >= MAX_STEPS)
            break;
        const flow_summary *summary = search_summary(self->search, one->file);
        each_arrival(link, summary, one->ref->op)
            if (link->kind == LINK_ARGUMENT && link->nth == place)
                add_step(self, (step){one->file, link->from, at.fields, false});
    }
}

static void back_from_parameter(backward_search *self, step at, const facts *f, decl_id id)
{
    symbol function = {at.file, f->decls[id].parent};
    if (!f->decls[function.decl].key)
        return;
    back_to_callers(self, at, function, facts_parameter_index(f, id));
    each_listed(other, symbol_vec, graph_overridden, self->g, function)
        if (graph_decl(self->g, *other)->flags & DECL_ABSTRACT)
            back_to_callers(self, at, *other, facts_parameter_index(f, id));
}

/* The stores of its own file arrive at the variable's node, and the others at their ops. */
static void back_from_variable(backward_search *self, step at, symbol variable)
{
    each_listed(one, use_vec, graph_uses_by, self->g, variable, REF_WRITE) {
        const flow_summary *summary = search_summary(self->search, one->file);
        each_arrival(link, summary, one->ref->op)
            if (link->kind == LINK_STORE)
                back_over_store(self, at, one->file, link);
    }
}

static void back_over_edges(backward_search *self, step at)
{
    each_of(edge, graph_refs_between(self->g, at.file, at.node, at.node)) {
        symbol used = edge->kind == REF_CALL || edge->kind == REF_READ ? graph_target(self->g, edge)
                                                                       : (symbol){0};
        if (used.file)
            add_step(self,
                     (step){used.file, node_of_decl(graph_facts(self->g, used.file), used.decl),
                            at.fields, true});
    }
}

static void step_back(backward_search *self, step at, flow_region *out)
{
    const flow_summary *summary = search_summary(self->search, at.file);
    if (!(self->rules & ~summary->nodes.items[at.node].clears))
        return;
    map_add(&out->nodes, node_key(at.file, at.node));
    map_add(&out->files, at.file);
    each_arrival(link, summary, at.node) {
        if (link->kind == LINK_STORE)
            back_over_store(self, at, at.file, link);
        else
            add_step(self, (step){at.file, link->from, at.fields, at.has_returned});
    }

    const facts *f = graph_facts(self->g, at.file);
    decl_id id = at.node - f->op_count;
    if (at.node < f->op_count)
        back_over_edges(self, at);
    else if (id < f->decl_count && f->decls[id].kind == DECL_PARAM && !at.has_returned)
        back_from_parameter(self, at, f, id);
    else if (id < f->decl_count && f->decls[id].key && decl_holds_value(&f->decls[id]))
        back_from_variable(self, at, (symbol){at.file, id});
}

bool upstream_of(flow_search *search, file_id file, flow_region *out)
{
    const flow_summary *summary = search_summary(search, file);
    backward_search self = {
        .search = search, .g = search->g, .rules = summary_rules(summary, WHOLE_FILE)};
    vec_each(link, &summary->links)
        if (link->kind == LINK_SINK)
            add_step(&self, (step){.file = file, .node = link->from});
    for (uint32_t i = 0;
         i < self.steps.len && self.steps.len < MAX_STEPS && !must_stop(search->options->cancelled);
         i++)
        step_back(&self, self.steps.items[i], out);
    bool is_whole = self.steps.len < MAX_STEPS;
    vec_free(&self.steps);
    map_free(&self.seen);
    return is_whole;
}
