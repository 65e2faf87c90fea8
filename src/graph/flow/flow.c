#include "graph/derived.h"
#include "graph/flow/solver.h"

#include <uv.h>

flow *flow_new(const graph *g, const atomic_bool *cancelled)
{
    return cg_memdup(&(flow){g, cancelled, resolver_new(g)}, sizeof(flow));
}

flow *flow_new_within(const graph *g, const atomic_bool *cancelled, uint32_t steps)
{
    flow *self = flow_new(g, cancelled);
    self->work = FLOW_MAX_WORK - steps;
    return self;
}

void flow_free(flow *self)
{
    if (!self)
        return;
    resolver_free(self->r);
    arena_free(&self->pool);
    map_free(&self->answers);
    vec_free(&self->gathered);
    vec_free(&self->patterns);
    free(self);
}

bool flow_is_spent(const flow *self)
{
    return self->work > FLOW_MAX_WORK;
}

/* Sets. */

void add_values(flow *self, value_set values, wrapping how)
{
    vec_each(each, &values)
        add_value(self, wrapped_as(*each, how));
}

value_set set_close(flow *self, uint32_t mark)
{
    u64_vec own = {self->gathered.items + mark, self->gathered.len - mark};
    self->gathered.len = mark;
    u64_vec_sort_unique(&own);
    if (!own.len || own.len > MAX_VALUES)
        return (value_set){0};
    return (value_set){arena_memdup(&self->pool, own.items, own.len * sizeof(value)), own.len};
}

/* The cache. */

static uint64_t question_key(uintptr_t kind, uint64_t subject, int fuel)
{
    return hash_mix(hash_mix(kind, fuel), subject);
}

value_set cached_values(flow *self, value_adder *add, uint64_t subject, int fuel)
{
    static const value_set empty;
    if (fuel <= 0 || !may_work(self))
        return empty;
    uint64_t key = question_key((uintptr_t)add, subject, fuel);
    const value_set *known = map_get_pointer(&self->answers, key);
    if (known)
        return *known;
    uint32_t mark = set_open(self);
    add(self, subject, fuel);
    value_set found = set_close(self, mark);
    map_put_pointer(&self->answers, key,
                    found.len ? arena_memdup(&self->pool, &found, sizeof found) : &empty);
    return found;
}

site_list cached_sites(flow *self, site_lister *list, uint64_t subject, int fuel)
{
    if (fuel <= 0 || !may_work(self))
        return (site_list){0};
    uint64_t key = question_key((uintptr_t)list, subject, fuel);
    const site_list *known = map_get_pointer(&self->answers, key);
    if (known)
        return *known;
    site_vec sites = {0};
    list(self, subject, fuel, &sites);
    site_list found = {arena_memdup(&self->pool, sites.items, sites.len * sizeof(site)), sites.len};
    map_put_pointer(&self->answers, key, arena_memdup(&self->pool, &found, sizeof found));
    vec_free(&sites);
    return found;
}

/* The edges that have been given out for one revision. */

typedef struct {
    uv_mutex_t lock;
    arena pool;
    map edges;
} edge_table;

static void *make_table(const graph *g, void *context)
{
    (void)g, (void)context;
    edge_table *table = cg_calloc(1, sizeof *table);
    uv_mutex_init(&table->lock);
    return table;
}

static void free_table(void *data)
{
    edge_table *table = data;
    uv_mutex_destroy(&table->lock);
    arena_free(&table->pool);
    map_free(&table->edges);
    free(table);
}

static const ref *lasting_edge(const graph *g, file_id file, ref edge)
{
    static const derivation tables = {make_table, free_table};
    edge_table *table = graph_derived(g, &tables, NULL);
    uint64_t key = hash_mix(file, hash_text((slice){(const char *)&edge, sizeof edge}));
    uv_mutex_lock(&table->lock);
    const ref *kept = map_get_pointer(&table->edges, key);
    if (!kept) {
        kept = arena_memdup(&table->pool, &edge, sizeof edge);
        map_put_pointer(&table->edges, key, kept);
    }
    uv_mutex_unlock(&table->lock);
    return kept;
}

/* The interface. */

static flow_call call_for(flow *self, const site *found)
{
    symbol target = symbol_in(found->target), from = owner_of_op(self, found->at);
    while (from.decl && !decl_is_symbol(graph_decl(self->g, from)))
        from.decl = graph_decl(self->g, from)->parent;
    ref edge = {found->at.op, from.decl, target.file,         graph_decl(self->g, target)->key,
                REF_CALL,     false,     CONFIDENCE_INFERRED, found->via};
    return (flow_call){
        {from.file, lasting_edge(self->g, from.file, edge)}, target, found->target.is_passed};
}

static int compare_calls(const void *left, const void *right, void *g)
{
    const flow_call *a = left, *b = right;
    if (a->use.file != b->use.file)
        return strcmp(graph_path(g, a->use.file), graph_path(g, b->use.file));
    if (a->use.ref->op != b->use.ref->op)
        return COMPARE(a->use.ref->op, b->use.ref->op);
    if (a->target.file != b->target.file)
        return strcmp(graph_path(g, a->target.file), graph_path(g, b->target.file));
    if (a->target.decl != b->target.decl)
        return COMPARE(a->target.decl, b->target.decl);
    return a->is_passed != b->is_passed ? COMPARE(a->is_passed, b->is_passed)
                                        : COMPARE(a->use.ref->via, b->use.ref->via);
}

/* A target may get to one place in several ways, and is still called once. */
static void list_calls(flow *self, site_list sites, flow_call_vec *out)
{
    flow_call_vec calls = {0};
    vec_each(each, &sites)
        vec_push(&calls, call_for(self, each));
    vec_sort_with(&calls, compare_calls, (void *)self->g);
    vec_each(each, &calls)
        if (each == calls.items || each->use.file != each[-1].use.file ||
            each->use.ref->op != each[-1].use.ref->op ||
            !symbol_equals(each->target, each[-1].target))
            vec_push(out, *each);
    vec_free(&calls);
}

void flow_calls_to(flow *self, symbol function, flow_call_vec *out)
{
    list_calls(self, hidden_calls_to(self, function, FULL_FUEL), out);
}

void flow_calls_at(flow *self, file_id file, op_id id, flow_call_vec *out)
{
    list_calls(self, hidden_calls_at(self, (op_ref){file, id}, FULL_FUEL), out);
}

bool flow_is_handed_over(flow *self, file_id file, op_id id)
{
    each_of(user, users_of(self, (op_ref){file, id})) {
        op_ref at = {file, *user};
        const op *o = op_in(self, at);
        if (o->kind == OP_CALL
                ? o->a != id && !decorated_by(self, at) &&
                      !callee_fits(self, at, runtime_in(self, file)->inert)
                : (o->kind == OP_ARGUMENT || o->kind == OP_POINTER || o->kind == OP_MIX) &&
                      !is_too_deep(self, at) && flow_is_handed_over(self, file, *user))
            return true;
    }
    return false;
}
