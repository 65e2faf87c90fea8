/* outside.c: what code outside the project does with values, by the rules of lang/runtime.h. */
#include "graph/flow/solver.h"
#include "graph/hierarchy.h"

static op_ref callee_of(const flow *self, op_ref call)
{
    return beside(call, facts_unapplied(graph_facts(self->g, call.file), op_in(self, call)->a));
}

bool callee_fits(const flow *self, op_ref call, const char *patterns)
{
    return word_fits(facts_callee_name(graph_facts(self->g, call.file), call.op), patterns);
}

bool leaves_project(flow *self, op_ref call, int fuel)
{
    if (graph_ref_at(self->g, call.file, callee_of(self, call).op, REF_CALL))
        return false;
    each_of(callee, callees_at(self, call, fuel))
        if (!callee->wrapped)
            return false;
    return true;
}

/* Adds what a call can take out of its receiver, or out of a callee that a library made. */
static void add_contents(flow *self, op_ref call, int fuel)
{
    op_ref callee = callee_of(self, call);
    bool is_method = op_in(self, callee)->kind == OP_MEMBER;
    bool wraps = callee_fits(self, call, runtime_in(self, call.file)->wrapping);
    each_of(each, actual_values_at(self, is_method ? beside(call, op_in(self, callee)->a) : callee,
                                   fuel)) {
        bool is_called = !is_method && each->kind == VALUE_FUNCTION;
        if (each->wrapped ? !is_called : wraps && each->kind == VALUE_FUNCTION)
            add_value(self, wrapped_as(*each, AS_EITHER));
    }
}

/* `ForeignKey("shop.Order")` gives an instance of the class that it names. */
static void add_related(flow *self, op_ref text)
{
    slice name = op_name(graph_facts(self->g, text.file), text.op);
    const char *dot = slice_find_last(name, '.');
    each_listed(each, symbol_vec, graph_named, self->g,
                slice_cut(name, dot ? dot + 1 - name.ptr : 0, name.len))
        if (graph_decl(self->g, *each)->kind == DECL_CLASS)
            add_value(self, wrapped_as(value_of(VALUE_OBJECT, *each), AS_EITHER));
}

/* An unknown function may return a function or its result, an element, or an instance of a class.
 */
static void add_returned(flow *self, op_ref call, value given, int fuel)
{
    value returned = wrapped_as(given, AS_EITHER);
    if (given.kind == VALUE_FUNCTION && !given.wrapped) {
        add_values(self, results_of(self, symbol_in(given), fuel), AS_EITHER);
        if (!semantics_is_duck_typed(graph_semantics(self->g, call.file)))
            return;
    } else if (given.kind == VALUE_CLASS && !given.wrapped) {
        returned.kind = VALUE_OBJECT;
    } else if (!given.wrapped || op_in(self, callee_of(self, call))->kind == OP_MEMBER) {
        return;
    }
    add_value(self, returned);
}

void add_outside_result(flow *self, op_ref call, int fuel)
{
    const runtime_rules *rules = runtime_in(self, call.file);
    name_pattern named = name_pattern_of(graph_facts(self->g, call.file),
                                         graph_ecosystem(self->g, call.file), call.op);
    if (named.object)
        add_named_members(self, call, &named, fuel);
    if (callee_fits(self, call, rules->inert) &&
        op_in(self, callee_of(self, call))->kind != OP_CALL)
        return;
    add_contents(self, call, fuel);
    bool wraps = callee_fits(self, call, rules->wrapping) || decorated_by(self, call) ||
                 named.object || op_in(self, callee_of(self, call))->kind == OP_CALL;
    each_of(id, operands_of(self, call)) {
        op_ref argument = beside(call, *id);
        bool is_text = op_in(self, argument)->kind == OP_CONST;
        if (is_text && callee_fits(self, call, rules->relating))
            add_related(self, argument);
        else if (wraps && *id != named.object)
            add_values(self, values_at(self, argument, fuel), AS_EITHER);
        else if (!wraps)
            each_of(given, actual_values_at(self, argument, fuel))
                add_returned(self, call, *given, fuel);
    }
}

void add_outside_arguments(flow *self, site call, int fuel)
{
    if (op_in(self, call.at)->kind != OP_CALL)
        return;
    add_contents(self, call.at, fuel);
    each_of(argument, operands_of(self, call.at))
        each_of(given, actual_values_at(self, beside(call.at, *argument), fuel))
            if (given->wrapped || given->kind != VALUE_FUNCTION)
                add_value(self, wrapped_as(*given, AS_EITHER));
}

/* Callbacks. */

static void list_function(flow *self, op_ref at, value given, ref_via via, site_vec *out)
{
    if (given.kind == VALUE_FUNCTION && !(graph_decl(self->g, symbol_in(given))->flags & DECL_TEST))
        vec_push(out, (site){at, given, via});
}

bool is_called_back(const flow *self, symbol method)
{
    const decl *d = graph_decl(self->g, method);
    return d->kind == DECL_METHOD && !(d->flags & DECL_STATIC) &&
           ((d->flags & DECL_OVERRIDE && !graph_override_target(self->g, method).file) ||
            word_is_listed(graph_name(self->g, method),
                           runtime_in(self, method.file)->called_back));
}

/* The members of an object that outside code may call: those of a literal are options. */
static void add_callbacks(flow *self, uint64_t subject, int fuel)
{
    symbol class = symbol_of_number(subject);
    if (graph_decl(self->g, class)->kind == DECL_OBJECT)
        each_member(id, graph_facts(self->g, class.file), class.decl)
            add_declared(self, (symbol){class.file, id}, fuel);
    else
        each_listed(member, symbol_vec, graph_members, self->g, class)
            if (is_called_back(self, *member))
                add_value(self, value_of(VALUE_FUNCTION, *member));
}

static bool may_call_back(flow *self, op_ref at, int fuel)
{
    const runtime_rules *rules = runtime_in(self, at.file);
    const op *o = op_in(self, at);
    if (o->kind == OP_CALL)
        return o->b && !decorated_by(self, at) && !callee_fits(self, at, rules->inert) &&
               !callee_fits(self, at, rules->wrapping) &&
               !callee_fits(self, at, rules->collecting) &&
               !callee_fits(self, at, graph_ecosystem(self->g, at.file)->usage.member_functions) &&
               leaves_project(self, at, fuel);

    /* The attributes of a tag that is no component. */
    each_of(user, users_of(self, at))
        if (op_in(self, beside(at, *user))->kind == OP_CALL)
            return false;
    return o->kind == OP_MIX && graph_language(self->g, at.file)->lexical.markup;
}

void list_callbacks(flow *self, op_ref at, int fuel, site_vec *out)
{
    if (!may_call_back(self, at, fuel))
        return;
    each_of(argument, operands_of(self, at))
        each_of(given, actual_values_at(self, beside(at, *argument), fuel)) {
            if (given->kind == VALUE_RECORD && op_in(self, at)->kind == OP_CALL)
                each_of(attribute, operands_of(self, (op_ref){given->file, given->decl}))
                    each_of(each, actual_values_at(self, (op_ref){given->file, *attribute}, fuel))
                        list_function(self, at, *each, REF_VIA_LIBRARY, out);
            else if (given->kind == VALUE_OBJECT && given->decl && !given->wrapped)
                each_of(each, cached_values(self, add_callbacks, symbol_number(symbol_in(*given)),
                                            fuel - FUEL_FOR_A_HOLDER))
                    list_function(self, at, *each, REF_VIA_LIBRARY, out);
            else if (given->wrapped != AS_INSIDE &&
                     op_in(self, beside(at, *argument))->kind != OP_CONST)
                list_function(self, at, *given, REF_VIA_LIBRARY, out);
        }
}

static void list_listeners_at(flow *self, op_ref sender, op_ref listener, int fuel, site_vec *out)
{
    const op *o = op_in(self, listener);
    if (o->kind == OP_ENTER) {
        vec_push(out, (site){sender, value_of(VALUE_FUNCTION, (symbol){listener.file, o->a}),
                             REF_VIA_EVENT});
        return;
    }
    each_of(argument, operands_of(self, listener))
        each_of(given, actual_values_at(self, beside(listener, *argument), fuel)) {
            value kept = *given;
            kept.is_passed = false;
            list_function(self, sender, kept, REF_VIA_EVENT, out);
        }
}

void list_listeners(flow *self, op_ref call, int fuel, site_vec *out)
{
    each_of(edge, implied_at(self, call))
        if (edge->via == REF_VIA_EVENT && edge->kind == REF_CALL)
            each_listed(each, use_vec, graph_open_uses, self->g, edge->target_key)
                if (each->ref->kind == REF_VALUE &&
                    graph_ecosystem(self->g, each->file) == graph_ecosystem(self->g, call.file))
                    list_listeners_at(self, call, (op_ref){each->file, each->ref->op},
                                      fuel - FUEL_FOR_A_HOLDER, out);
}
