/* calls.c: what a call runs, what it passes and what it gives. */
#include "graph/flow/solver.h"

/* Callees. */

static void add_callees(flow *self, uint64_t subject, int fuel)
{
    op_ref call = op_of_number(subject);
    const facts *f = graph_facts(self->g, call.file);
    op_ref callee = beside(call, facts_unapplied(f, f->ops[call.op].a));
    each_of(each, actual_values_at(self, callee, fuel))
        if (each->wrapped != AS_INSIDE)
            add_value(self, *each);

    /* `f.apply(a)` and `task.run()` call the function that is their receiver. */
    const ref *written = graph_ref_at(self->g, call.file, callee.op, REF_CALL);
    if (f->ops[callee.op].kind != OP_MEMBER ||
        !callee_fits(self, call, runtime_in(self, call.file)->invoking) ||
        (written && !(graph_decl(self->g, graph_target(self->g, written))->flags & DECL_ABSTRACT)))
        return;
    each_of(each, actual_values_at(self, beside(call, f->ops[callee.op].a), fuel))
        if (each->kind == VALUE_FUNCTION && each->wrapped != AS_INSIDE)
            add_value(self, *each);
}

value_set callees_at(flow *self, op_ref call, int fuel)
{
    return cached_values(self, add_callees, op_number(call), fuel);
}

/* Arguments. */

/* Whether the callee is written as `Base.f`, so that the receiver is the first argument. */
static bool is_named_through_class(const flow *self, op_ref call)
{
    const op *callee = op_in(self, beside(call, op_in(self, call)->a));
    ref_list edges = written_at(self, beside(call, callee->kind == OP_MEMBER ? callee->a : 0));
    return edges.len && edges.items[0].kind == REF_TYPE;
}

/* The place among the written arguments that fills a parameter; -1 for a receiver that none does.
 */
static int place_of(const flow *self, site call, decl_id parameter)
{
    const facts *f = graph_facts(self->g, call.target.file);
    const decl *function = &f->decls[call.target.decl];
    bool is_bound = function->flags & DECL_STATIC ||
                    (!call.target.is_unbound && !is_named_through_class(self, call.at));
    int place = 0;
    each_member(id, f, call.target.decl) {
        const decl *d = &f->decls[id];
        bool is_unwritten = d->flags & DECL_RECEIVER && (is_bound || !d->name);
        if (id == parameter)
            return is_unwritten ? -1 : place;
        place += !is_unwritten && (d->kind == DECL_PARAM || d->flags & DECL_GENERATES_CONSTRUCTOR);
    }
    return -1;
}

static bool has_parameter(const facts *f, decl_id function, uint64_t name)
{
    each_member(id, f, function)
        if (f->decls[id].kind == DECL_PARAM && f->string_hashes[f->decls[id].name] == name)
            return true;
    return false;
}

bool may_fill(const flow *self, site call, uint32_t nth, decl_id parameter)
{
    const facts *caller = graph_facts(self->g, call.at.file),
                *f = graph_facts(self->g, call.target.file);
    const op *argument = &caller->ops[operands_of(self, call.at).items[nth]];
    const decl *d = &f->decls[parameter];
    if (argument->kind == OP_ARGUMENT && argument->sub == ARGUMENT_SPREAD_KEYWORDS)
        return d->flags & DECL_KEYWORDS;
    if (argument->kind == OP_ARGUMENT && argument->sub == ARGUMENT_KEYWORD) {
        uint64_t name = caller->string_hashes[argument->b];
        return d->flags & DECL_KEYWORDS ? !has_parameter(f, d->parent, name)
                                        : f->string_hashes[d->name] == name;
    }
    int place =
        d->flags & (DECL_KEYWORDS | DECL_KEYWORD_ONLY) ? -1 : place_of(self, call, parameter);
    if (place < 0)
        return false;
    return d->flags & DECL_VARIADIC        ? (int)nth >= place || argument->kind == OP_ARGUMENT
           : argument->kind == OP_ARGUMENT ? (int)nth <= place
                                           : (int)nth == place;
}

void add_argument(flow *self, site call, decl_id parameter, int fuel)
{
    op_list arguments =
        op_in(self, call.at)->kind == OP_CALL ? operands_of(self, call.at) : (op_list){0};
    bool collects = graph_decl(self->g, (symbol){call.target.file, parameter})->flags &
                    (DECL_VARIADIC | DECL_KEYWORDS);
    for (uint32_t nth = 0; nth < arguments.len; nth++) {
        op_ref at = beside(call.at, arguments.items[nth]);
        const op *o = op_in(self, at);
        bool spreads = o->kind == OP_ARGUMENT && o->sub != ARGUMENT_KEYWORD;
        if (may_fill(self, call, nth, parameter))
            add_values(self, values_at(self, at, fuel),
                       collects  ? AS_INSIDE
                       : spreads ? AS_EITHER
                                 : AS_ITSELF);
    }
}

/* Results. */

/* A function that returns its parameter gives each call that call's own argument. */
static void add_result_of(flow *self, site call, int fuel)
{
    each_of(result, results_of(self, symbol_in(call.target), fuel)) {
        bool is_own = result->kind == VALUE_PARAMETER && result->file == call.target.file &&
                      graph_decl(self->g, symbol_in(*result))->parent == call.target.decl;
        if (!is_own) {
            add_value(self, *result);
            continue;
        }
        uint32_t mark = set_open(self);
        add_argument(self, call, result->decl, fuel);
        add_values(self, set_close(self, mark), result->wrapped);
    }
}

void add_result(flow *self, op_ref call, int fuel)
{
    each_of(callee, callees_at(self, call, fuel)) {
        value made = value_of(VALUE_OBJECT, symbol_in(*callee));
        made.is_exact = callee->is_exact;
        if (callee->kind == VALUE_CLASS)
            add_value(self, made);
        else
            each_of(function, functions_run_by(self, *callee))
                add_result_of(self, (site){call, *function}, fuel);
    }
    if (leaves_project(self, call, fuel))
        add_outside_result(self, call, fuel);
}

/* Calls that have no edge. */

static bool has_call_edge(const flow *self, op_ref at, symbol target)
{
    const facts *f = graph_facts(self->g, at.file);
    op_id named = f->ops[at.op].kind == OP_CALL ? facts_unapplied(f, f->ops[at.op].a) : at.op;
    ref_list lists[] = {written_at(self, beside(at, named)), implied_at(self, at)};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_each(edge, &lists[i])
            if (edge->kind == REF_CALL && edge->target_file == target.file &&
                edge->target_key == graph_decl(self->g, target)->key)
                return true;
    return false;
}

static ref_via via_of_call(const flow *self, op_ref call, value callee)
{
    const facts *f = graph_facts(self->g, call.file);
    op_id named = facts_unapplied(f, f->ops[call.op].a);
    if (callee.is_named)
        return REF_VIA_NAME;
    if (callee.kind == VALUE_OBJECT)
        return REF_VIA_IMPLICIT;
    bool is_own_name = slice_equals(op_name(f, named), graph_name(self->g, symbol_in(callee)));
    return f->ops[named].kind == OP_MEMBER && is_own_name ? REF_VIA_RECEIVER : REF_VIA_VALUE;
}

/* Which overload runs is the resolver's to say. A call that it left open stays so. */
static bool is_overloaded(const flow *self, symbol function)
{
    const facts *f = graph_facts(self->g, function.file);
    const decl *d = &f->decls[function.decl];
    if (graph_semantics(self->g, function.file)->overloads == OVERLOADS_PARAMETERS)
        each_namesake(id, f, decl_host(f->decls, d->parent), f->string_hashes[d->name])
            if (id != function.decl && decl_is_callable(&f->decls[id]))
                return true;
    return false;
}

static void list_called(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    op_ref call = op_of_number(subject);
    each_of(callee, callees_at(self, call, fuel)) {
        if (callee->kind == VALUE_RECORD)
            continue;
        bool is_written = has_call_edge(self, call, symbol_in(*callee));
        value_set functions = is_written ? (value_set){0} : functions_run_by(self, *callee);
        ref_via via = via_of_call(self, call, *callee);
        vec_each(function, &functions)
            if (!has_call_edge(self, call, symbol_in(*function)) &&
                (via != REF_VIA_RECEIVER || !is_overloaded(self, symbol_in(*function))))
                vec_push(out, (site){call, *function, via});
        if (!is_written && !functions.len && callee->kind == VALUE_CLASS)
            vec_push(out, (site){call, *callee, via});
    }
}

site_list hidden_callees_at(flow *self, op_ref call, int fuel)
{
    return cached_sites(self, list_called, op_number(call), fuel);
}

static void list_implicit(flow *self, op_ref at, implicit_call made, int fuel, site_vec *out)
{
    each_of(edge, implied_at(self, at))
        if (edge->kind == REF_CALL)
            return;
    each_of(object, actual_values_at(self, beside(at, made.object), fuel))
        each_of(method, methods_among(self, *object, made.members))
            vec_push(out, (site){at, *method, REF_VIA_IMPLICIT});
}

static void list_properties(flow *self, op_ref at, const ref *open, int fuel, site_vec *out)
{
    const facts *f = graph_facts(self->g, at.file);
    name_pattern named = {f->ops[at.op].a, op_name(f, at.op), .is_whole = true};
    if (open->via == REF_VIA_NAME)
        named = name_pattern_of(f, graph_ecosystem(self->g, at.file), at.op);
    each_of(object, actual_values_at(self, beside(at, named.object), fuel))
        each_of(member, members_fitting(self, *object, &named)) {
            const decl *d = graph_decl(self->g, symbol_in(*member));
            if (decl_is_callable(d) && d->flags & DECL_PROPERTY && object->kind == VALUE_OBJECT &&
                facts_takes_arguments(graph_facts(self->g, member->file), member->decl) ==
                    (open->kind == REF_WRITE))
                vec_push(out, (site){at, *member, open->via});
        }
}

static void list_hidden(flow *self, uint64_t subject, int fuel, site_vec *out)
{
    op_ref at = op_of_number(subject);
    const facts *f = graph_facts(self->g, at.file);
    implicit_call made = implicit_call_of(f, graph_semantics(self->g, at.file), at.op);
    if (made.object)
        list_implicit(self, at, made, fuel, out);
    each_of(edge, implied_at(self, at))
        if (edge->via == REF_VIA_RECEIVER || edge->via == REF_VIA_NAME)
            list_properties(self, at, edge, fuel, out);
    if (f->ops[at.op].kind == OP_CALL) {
        list_called(self, subject, fuel, out);
        list_listeners(self, at, fuel, out);
    }
    list_callbacks(self, at, fuel, out);
}

site_list hidden_calls_at(flow *self, op_ref at, int fuel)
{
    const op *o = op_in(self, at);
    bool may_call = o->kind == OP_CALL || o->kind == OP_VIA || o->kind == OP_INDEX ||
                    o->kind == OP_ASSIGN || o->kind == OP_MEMBER ||
                    (o->kind == OP_MIX && o->sub == MIX_OPAQUE && !o->a);
    return may_call ? cached_sites(self, list_hidden, op_number(at), fuel) : (site_list){0};
}
