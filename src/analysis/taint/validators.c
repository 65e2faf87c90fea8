/* validators.c: the fields of a request that a route has checked before its handler runs.
 *
 * Validators and schemas are among the arguments of the route's call, or in variables named there.
 */
#include "analysis/taint/search.h"
#include "analysis/web/routes.h"

enum {
    MAX_VARIABLE_DEPTH = 3
};

typedef struct {
    flow_search *search;
    limit_vec found;
    map seen;
} validator_search;

static void add_marks(validator_search *self, file_id file, span within, int room)
{
    const graph *g = self->search->g;
    const facts *f = graph_facts(g, file);
    vec_each(mark, &search_summary(self->search, file)->marks)
        if (span_holds(within, mark->at))
            pool_push(&self->search->pool, &self->found, mark->limit);
    each_of(edge, graph_refs_between(g, file, 1, room ? f->op_count : 0)) {
        bool is_read = edge->kind == REF_READ && span_holds(within, f->ops[edge->op].at);
        symbol named = is_read ? graph_target(g, edge) : (symbol){0};
        const decl *d = named.file ? graph_decl(g, named) : NULL;

        /* An object that many routes take their validators from is no validator itself. */
        const op *next = &f->ops[edge->op + 1 < f->op_count ? edge->op + 1 : 0];
        if (d && decl_holds_value(d) && !(next->kind == OP_MEMBER && next->a == edge->op) &&
            map_add(&self->seen, symbol_number(named)))
            add_marks(self, named.file, d->extent, room - 1);
    }
}

/* From the name of the call that is placed there to its last argument, or to a handler among them.
 */
static span validators_of(const graph *g, const route *served)
{
    const facts *f = graph_facts(g, served->file);
    span found = {served->at, served->at};
    op_id first = 1;
    while (first < f->op_count && (f->ops[first].at != served->at || !facts_call_of(f, first)))
        first++;
    op_id call = first < f->op_count ? facts_call_of(f, first) : 0;
    for (op_id id = first; id < call; id++) {
        const op *o = &f->ops[id];
        found.end = MAX(found.end, o->kind == OP_DECL ? f->decls[o->a].extent.end : o->at + 1);
    }
    uint32_t handler = graph_decl(g, served->handler)->extent.start;
    if (served->handler.file == served->file && span_holds(found, handler))
        found.end = handler;
    return found;
}

taint search_validate(flow_search *self, const route *served, taint data)
{
    limit_vec *limits = map_get_pointer(&self->validators, (uintptr_t)served);
    if (!limits) {
        validator_search s = {self};
        add_marks(&s, served->file, validators_of(self->g, served), MAX_VARIABLE_DEPTH);
        map_free(&s.seen);
        limits = arena_memdup(&self->pool, &s.found, sizeof s.found);
        map_put_pointer(&self->validators, (uintptr_t)served, limits);
    }
    return taint_limit(&self->limits, data, limits->items, limits->len);
}
