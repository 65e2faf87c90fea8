/* reader.c: the choices of a reading, and the calls that it chooses among. */
#include "analysis/web/reader.h"

#include "analysis/structure/roles.h"
#include "graph/flow/flow.h"
#include "graph/hierarchy.h"

enum {
    MAX_FLOW_STEPS = 4000 /* For all the routes, as diagnostics read them again after each edit. */
};

void web_begin(web_reader *self, op_ref site)
{
    if (!self->resolver)
        self->resolver = resolver_new_for_tables(self->graph);
    resolver_visit(self->resolver, site.file);
    if (site.file != self->site.file)
        self->table = web_table_of(graph_frameworks(self->graph, site.file));
    self->site = site;
    self->choice_count = self->readings = self->steps = 0;
}

/* The choices turn as an odometer's wheels do. Those after the one that turns are made afresh. */
bool web_read_again(web_reader *self)
{
    for (; self->choice_count; self->choice_count--) {
        choice *last = &self->choices[self->choice_count - 1];
        if (++last->taken < last->options.len)
            break;
    }
    self->steps = 0;
    self->cut_short += self->choice_count && self->readings == MAX_READINGS;
    return self->choice_count && self->readings++ < MAX_READINGS && !must_stop(self->cancelled);
}

void web_reader_free(web_reader *self)
{
    resolver_free(self->resolver);
    flow_free(self->flow);
    arena_free(&self->pool);
    vec_free(&self->scopes);
    multimap_free(&self->scopes_given);
    map_free(&self->scopes_seen);
    map_free(&self->assignments);
    map_free(&self->callers);
    map_free(&self->routers);
    map_free(&self->in_use);
}

static choice *find_choice(web_reader *self, uint64_t point)
{
    for (uint32_t i = 0; i < self->choice_count; i++)
        if (self->choices[i].point == point)
            return &self->choices[i];
    return NULL;
}

static web_value option_taken(const choice *made)
{
    return made->taken < made->options.len ? made->options.items[made->taken] : (web_value){0};
}

static choice *add_choice(web_reader *self, choice made)
{
    self->cut_short += self->choice_count == MAX_CHOICES && !self->reads_requests;
    if (self->choice_count == MAX_CHOICES)
        return NULL;
    self->choices[self->choice_count] = made;
    return &self->choices[self->choice_count++];
}

web_value web_choose(web_reader *self, uint64_t point, value_vec options)
{
    choice *made = find_choice(self, point);
    if (!made && options.len < 2)
        return option_taken(&(choice){.options = options});
    made = made ? made : add_choice(self, (choice){point, options});
    return made ? option_taken(made) : (web_value){0};
}

/* Callers. */

bool web_add_scope(web_reader *self, symbol function, op_ref call, const char *below)
{
    if (!map_add(&self->scopes_seen, hash_mix(symbol_number(function), op_key(call))))
        return false;
    multimap_add(&self->scopes_given, symbol_number(function), self->scopes.len);
    vec_push(&self->scopes, (web_value){call, .below = below});
    return true;
}

static void add_call(web_reader *self, use edge, value_vec *out)
{
    const facts *f = graph_facts(self->graph, edge.file);
    op_id id = edge.ref->op;
    id = f->ops[id].kind == OP_CALL ? id : facts_call_of(f, id);
    if (id)
        pool_push(&self->pool, out, (web_value){{edge.file, id}});
}

/* Values are followed only for a function that no written call leads to, as that costs more. */
static value_vec find_calls(web_reader *self, symbol function)
{
    const graph *g = self->graph;
    value_vec found = {0};
    symbol_vec called = {0};
    if (graph_decl(g, function)->key) {
        vec_push(&called, function);
        graph_overridden(g, function, &called);
    }
    vec_each(target, &called)
        each_listed(edge, use_vec, graph_uses_by, g, *target, REF_CALL)
            add_call(self, *edge, &found);
    vec_free(&called);
    if (found.len || graph_decl(g, function)->kind != DECL_FUNCTION)
        return found;

    if (!self->flow)
        self->flow = flow_new_within(g, self->cancelled,
                                     self->reads_requests ? FLOW_MAX_WORK : MAX_FLOW_STEPS);
    each_listed(call, flow_call_vec, flow_calls_to, self->flow, function)
        if (call->use.ref->via != REF_VIA_LIBRARY && call->use.ref->via != REF_VIA_EVENT)
            add_call(self, call->use, &found);
    return found;
}

/* What a test passes is no part of the application. */
static value_vec callers_of(web_reader *self, symbol function)
{
    value_vec options = {0};
    each_value(scope, &self->scopes_given, symbol_number(function))
        pool_push(&self->pool, &options, self->scopes.items[scope->value]);
    if (options.len)
        return options;
    const value_vec *calls = map_get_pointer(&self->callers, symbol_number(function));
    if (!calls) {
        value_vec found = find_calls(self, function);
        calls = arena_memdup(&self->pool, &found, sizeof found);
        map_put_pointer(&self->callers, symbol_number(function), calls);
    }
    bool takes_tests = self->reads_requests || file_is_test(self->graph, function.file);
    vec_each(call, calls)
        if (takes_tests || !file_is_test(self->graph, call->at.file))
            pool_push(&self->pool, &options, *call);
    return options;
}

web_value web_caller(web_reader *self, web_value inside, symbol function)
{
    for (const call_frame *frame = inside.frame; frame; frame = frame->call.frame)
        if (symbol_equals(frame->function, function))
            return frame->call;
    uint64_t point = symbol_number(function);
    const choice *made = find_choice(self, point);
    if (!made)
        made = add_choice(self, (choice){point, callers_of(self, function), .is_caller = true});

    /* A function that calls itself has nothing new to pass. */
    if (!made || inside.choice > made - self->choices)
        return (web_value){0};
    web_value call = option_taken(made);
    call.choice = made - self->choices + 1;
    return call;
}

static bool holds_op(const graph *g, symbol function, op_ref at)
{
    const decl_detail *body = facts_detail(graph_facts(g, function.file), function.decl);
    return function.file == at.file && body->first_op < at.op && at.op < body->last_op;
}

op_ref web_known_caller(const web_reader *self, web_value v)
{
    if (v.frame && holds_op(self->graph, v.frame->function, v.at))
        return v.frame->call.at;
    for (const choice *each = self->choices; each < self->choices + self->choice_count; each++)
        if (each->is_caller && holds_op(self->graph, symbol_of_number(each->point), v.at))
            return option_taken(each).at;
    return (op_ref){0};
}

op_ref web_place_of(const web_reader *self, uint8_t chosen)
{
    return chosen ? option_taken(&self->choices[chosen - 1]).at : self->site;
}

symbol web_function_around(const graph *g, op_ref at)
{
    const facts *f = graph_facts(g, at.file);
    for (symbol s = {at.file, 1}; s.decl < f->decl_count; s.decl++)
        if (decl_is_callable(&f->decls[s.decl]) && holds_op(g, s, at))
            return s;
    return (symbol){0};
}

op_ref web_outside_caller(web_reader *self)
{
    web_value call = {self->site};
    while (call.at.op && call.at.file == self->site.file) {
        symbol function = web_function_around(self->graph, call.at);
        call = function.file ? web_caller(self, call, function) : (web_value){0};
    }
    return call.at;
}

bool web_is_in_use(web_reader *self, const framework *which)
{
    uint64_t *known = map_slot(&self->in_use, (uintptr_t)which);
    project *files = resolver_project(self->resolver);
    if (!*known)
        *known = 1 + (which->path || !which->imports ||
                      files->providers(files, slice_of(which->label)).len);
    return *known == 2;
}
