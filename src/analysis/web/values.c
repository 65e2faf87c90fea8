/* values.c: where a value comes from: a variable's assignments, a parameter's argument, a field of
 * an object, an element of a list, or what a function returns. */
#include <ctype.h>

#include "analysis/web/reader.h"
#include "graph/hierarchy.h"

enum {
    MAX_CALL_DEPTH = 8,
    MAX_WRAPPERS = 16,    /* Around a handler. */
    MAX_VALUE_OPS = 4096, /* Between the name that is assigned and the assignment. */
};

static value_vec only(web_reader *self, web_value v)
{
    value_vec found = {0};
    if (v.at.op)
        pool_push(&self->pool, &found, v);
    return found;
}

/* Variables and results. */

/* The value that is stored in what an op names, by an assignment or in a literal. */
static op_id value_written(const facts *f, op_id target)
{
    for (op_id id = target + 1; id < MIN(f->op_count, target + MAX_VALUE_OPS); id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_ASSIGN && o->a == target)
            return o->b;
        if (o->kind == OP_ARGUMENT && f->ops[target].kind == OP_MEMBER && o->b == f->ops[target].b)
            return o->a;
    }
    return 0;
}

/* A declaration whose type is written lists no values, so they are sought among the ops. */
static void find_written(web_reader *self, symbol s, value_vec *out)
{
    const facts *f = graph_facts(self->graph, s.file);
    const decl *d = &f->decls[s.decl];
    bool is_function = decl_is_callable(d);
    const decl_detail *body = facts_detail(f, is_function ? s.decl : d->parent);
    for (op_id id = body->first_op + 1; id <= body->last_op && id < f->op_count; id++) {
        const op *o = &f->ops[id], *target = &f->ops[o->kind == OP_ASSIGN ? o->a : 0];
        if (is_function && o->kind == OP_ENTER)
            id = MAX(id, facts_detail(f, o->a)->last_op);
        else if (is_function ? o->kind == OP_RETURN && o->a
                             : target->kind == OP_LOCAL && target->a == s.decl)
            pool_push(&self->pool, out, (web_value){{s.file, is_function ? o->a : o->b}});
    }
    if (is_function || !d->key || d->flags & DECL_LOCAL)
        return;
    each_listed(edge, use_vec, graph_uses_by, self->graph, s, REF_WRITE) {
        op_id given = value_written(graph_facts(self->graph, edge->file), edge->ref->op);
        if (given)
            pool_push(&self->pool, out, (web_value){{edge->file, given}});
    }
}

/* What is assigned to a declaration, or what it returns. */
static const value_vec *values_of(web_reader *self, symbol s)
{
    value_vec *found = map_get_pointer(&self->assignments, symbol_number(s));
    if (found)
        return found;
    found = arena_alloc(&self->pool, sizeof *found);
    const facts *f = graph_facts(self->graph, s.file);
    const decl *d = &f->decls[s.decl];
    each_of(given, facts_list(f, d->values))
        pool_push(&self->pool, found, (web_value){{s.file, *given}});
    if (d->kind == DECL_IMPORT)
        *found = only(self, (web_value){{s.file, d->type}});
    else if (!found->len && d->kind != DECL_PARAM)
        find_written(self, s, found);
    map_put_pointer(&self->assignments, symbol_number(s), found);
    return found;
}

/* What a variable of the same file is given after its use counts only if nothing came before. */
static value_vec values_seen_by(web_reader *self, web_value user, symbol s)
{
    const value_vec *all = values_of(self, s);
    bool is_ordered = graph_decl(self->graph, s)->kind == DECL_VARIABLE && all->len &&
                      all->items->at.file == user.at.file && all->items->at.op < user.at.op;
    value_vec found = {0};
    vec_each(given, all)
        if (!is_ordered || given->at.file != user.at.file || given->at.op < user.at.op)
            pool_push(&self->pool, &found, (web_value){given->at, user.frame, user.choice});
    return found;
}

/* `call` is evaluated inside the function from here on. Its op is 0 if calls nest too deeply. */
static web_value entered(web_reader *self, web_value call, symbol function)
{
    call_frame frame = {function, call, call.frame ? call.frame->depth + 1 : 1};
    if (frame.depth > MAX_CALL_DEPTH)
        return (web_value){0};
    call.frame = arena_memdup(&self->pool, &frame, sizeof frame);
    return call;
}

static symbol function_called(web_reader *self, web_value call)
{
    op_id callee = facts_unapplied(web_facts(self, call), web_op(self, call)->a);
    const ref *edge = graph_ref_at(self->graph, call.at.file, callee, REF_CALL);
    return edge ? graph_target(self->graph, edge) : (symbol){0};
}

static value_vec results_of(web_reader *self, web_value call, bool enters)
{
    web_call same = web_match(self, call, WEB(SAME) | WEB(GROUP), 0);
    if (same.rule && same.rule->role == WEB_GROUP)
        return (value_vec){0};
    if (same.rule)
        return only(self,
                    web_value_at(self, &same, same.rule->target ? same.rule->target : "self"));
    symbol function = enters ? function_called(self, call) : (symbol){0};
    const decl *d = function.file ? graph_decl(self->graph, function) : NULL;
    if (!d || !decl_is_callable(d) || d->kind == DECL_CONSTRUCTOR)
        return (value_vec){0};
    web_value inside = entered(self, call, function);
    return inside.at.op ? values_seen_by(self, inside, function) : (value_vec){0};
}

/* Parameters. */

static web_value keyword_argument(web_reader *self, web_value call, slice keyword)
{
    const facts *f = web_facts(self, call);
    web_value found = {0};
    each_of(id, facts_list(f, web_op(self, call)->b)) {
        const op *o = &f->ops[*id];
        if (o->kind == OP_ARGUMENT && slice_equals(facts_string(f, o->b), keyword))
            return beside(call, o->a);
        if (o->kind == OP_ARGUMENT && o->sub == ARGUMENT_SPREAD_KEYWORDS)
            found = web_field(self, beside(call, o->a), keyword);
    }
    return found;
}

value_vec web_arguments(web_reader *self, web_value call)
{
    const facts *f = web_facts(self, call);
    value_vec found = {0};
    each_of(id, facts_list(f, web_op(self, call)->kind == OP_CALL ? web_op(self, call)->b : 0)) {
        const op *o = &f->ops[*id];
        if (o->kind != OP_ARGUMENT)
            pool_push(&self->pool, &found, beside(call, *id));
        else if (o->sub == ARGUMENT_SPREAD)
            web_elements(self, beside(call, o->a), &found);
    }
    return found;
}

static web_value receiver_passed(web_reader *self, web_value inside, symbol function)
{
    web_value call = web_caller(self, inside, function);
    if (!call.at.op || call.below || graph_decl(self->graph, function)->kind == DECL_CONSTRUCTOR)
        return call.below ? (web_value){0} : call;
    const facts *f = web_facts(self, call);
    const op *callee = &f->ops[facts_unapplied(f, web_op(self, call)->a)];
    return beside(call, callee->kind == OP_MEMBER ? callee->a : 0);
}

static bool is_list(const facts *f, const op *o)
{
    if (o->kind != OP_MIX)
        return o->kind == OP_TUPLE;
    return o->sub == MIX_COLLECTION || (o->sub == MIX_OPAQUE && f->ops[o->a].kind == OP_APPLY &&
                                        f->ops[f->ops[o->a].a].kind == OP_BUILTIN);
}

/* One element of a list, or none if `list` is no list that is written out. */
static web_value choose_element(web_reader *self, web_value list, op_ref loop)
{
    value_vec elements = {0};
    web_elements(self, list, &elements);
    if (elements.len == 1 && op_key(elements.items->at) == op_key(list.at))
        return (web_value){0};
    return web_choose(self, ~op_key(loop), elements);
}

/* The element that `list.forEach(closure)` gives to its closure. */
static web_value element_passed(web_reader *self, web_value inside, decl_id closure)
{
    const facts *f = web_facts(self, inside);
    const op *user = &f->ops[facts_detail(f, closure)->context];
    const op *callee = &f->ops[user->kind == OP_CALL ? user->a : 0];
    if (callee->kind != OP_MEMBER || !slice_among(facts_string(f, callee->b), "forEach map"))
        return (web_value){0};
    return choose_element(self, beside(inside, callee->a), (op_ref){inside.at.file, user->a});
}

static web_value argument_passed(web_reader *self, web_value inside, symbol parameter)
{
    const facts *f = graph_facts(self->graph, parameter.file);
    const decl *d = &f->decls[parameter.decl];
    symbol function = {parameter.file, d->parent};
    if (d->flags & DECL_RECEIVER)
        return receiver_passed(self, inside, function);
    uint32_t nth = facts_parameter_index(f, parameter.decl);
    web_value found = nth ? (web_value){0} : element_passed(self, inside, function.decl);
    web_value call = found.at.op ? (web_value){0} : web_caller(self, inside, function);
    if (!call.at.op || call.below)
        return call.below && !nth ? call : found;
    if (d->flags & (DECL_VARIADIC | DECL_KEYWORDS)) {
        call.rest = nth + 1;
        return call;
    }
    value_vec arguments = web_arguments(self, call);
    if (nth < arguments.len && !(d->flags & DECL_KEYWORD_ONLY))
        return arguments.items[nth];
    found = d->name ? keyword_argument(self, call, facts_string(f, d->name)) : found;
    const value_vec *defaults = values_of(self, parameter);
    return found.at.op || !defaults->len ? found : beside(inside, defaults->items->at.op);
}

static value_vec values_of_local(web_reader *self, web_value v)
{
    const facts *f = web_facts(self, v);
    const op *o = web_op(self, v);
    bool is_parameter = f->decls[o->a].kind == DECL_PARAM;
    value_vec found = {0};
    each_of(id, facts_list(f, o->b)) {
        if (f->ops[*id].kind == OP_ASSIGN && *id < v.at.op)
            pool_push(&self->pool, &found, beside(v, f->ops[*id].b));
        else if (is_parameter && f->ops[*id].kind != OP_ASSIGN)
            return only(self, argument_passed(self, v, (symbol){v.at.file, o->a}));
    }
    if (found.len)
        return found;
    return is_parameter ? only(self, argument_passed(self, v, (symbol){v.at.file, o->a}))
                        : values_seen_by(self, v, (symbol){v.at.file, o->a});
}

/* Fields. */

static web_value field_of_literal(web_reader *self, web_value object, decl_id literal, slice name)
{
    const facts *f = web_facts(self, object);
    decl_id id = facts_find(f, literal, hash_text(name));
    if (id && decl_is_callable(&f->decls[id]))
        return beside(object, facts_detail(f, id)->first_op);
    const value_vec *given = id ? values_of(self, (symbol){object.at.file, id}) : NULL;
    if (given && given->len)
        return (web_value){given->items->at, object.frame, object.choice};
    web_value found = {0};
    each_of(base, facts_list(f, facts_detail(f, literal)->bases))
        if (!found.at.op && f->ops[*base].kind == OP_TYPEOF)
            found = web_field(self, beside(object, f->ops[*base].a), name);
    return found;
}

/* A struct's key is assigned its value, and a map's key is the op before its value. */
static web_value field_of_mix(web_reader *self, web_value object, slice name)
{
    const facts *f = web_facts(self, object);
    op_list operands = facts_list(f, web_op(self, object)->b);
    for (op_id id = operands.len ? *operands.items : object.at.op; id < object.at.op; id++)
        if (f->ops[id].kind == OP_ASSIGN && slice_equals(op_name(f, f->ops[id].a), name))
            vec_each(given, &operands)
                if (*given == f->ops[id].b)
                    return beside(object, *given);
    vec_each(given, &operands)
        if (*given && f->ops[*given - 1].kind == OP_CONST &&
            slice_equals(facts_string(f, f->ops[*given - 1].b), name))
            return beside(object, *given);
    return (web_value){0};
}

static web_value call_inside(web_reader *self, web_value function, decl_id id, slice name)
{
    const facts *f = web_facts(self, function);
    for (op_id at = facts_detail(f, id)->first_op; at < facts_detail(f, id)->last_op; at++)
        if (f->ops[at].kind == OP_CALL && slice_equals(web_written_name(f, at), name))
            return beside(function, at);
    return (web_value){0};
}

static web_value nth_of(value_vec values, slice number)
{
    unsigned long nth = strtoul(number.ptr, NULL, 10);
    return nth < values.len ? values.items[nth] : (web_value){0};
}

web_value web_field(web_reader *self, web_value object, slice name)
{
    object = web_settle(self, object);
    const op *o = web_op(self, object);
    if (!o->kind || !name.len || object.below || !web_may_step(self))
        return (web_value){0};
    const facts *f = web_facts(self, object);
    bool is_number = isdigit((unsigned char)*name.ptr);
    if (is_number && (object.rest || is_list(f, o))) {
        value_vec elements = {0};
        web_elements(self, object, &elements);
        return nth_of(elements, name);
    }
    if (o->kind == OP_CALL)
        return is_number ? nth_of(web_arguments(self, object), name)
                         : keyword_argument(self, object, name);
    if (o->kind == OP_DECL)
        return decl_is_callable(&f->decls[o->a]) ? call_inside(self, object, o->a, name)
                                                 : field_of_literal(self, object, o->a, name);
    return o->kind == OP_MIX ? field_of_mix(self, object, name) : (web_value){0};
}

/* A struct that is written without keys has its fields in the order of their declarations. */
static web_value field_by_place(web_reader *self, web_value object, symbol field)
{
    const facts *f = web_facts(self, object), *home = graph_facts(self->graph, field.file);
    const op *o = web_op(self, object);
    op_list operands = facts_list(f, o->kind == OP_MIX && o->sub == MIX_OPAQUE ? o->b : 0);
    uint32_t count = 0, nth = 0;
    each_member(id, home, home->decls[field.decl].parent) {
        nth = id == field.decl ? count : nth;
        count += home->decls[id].kind == DECL_FIELD;
    }
    return beside(object, count && count == operands.len ? operands.items[nth] : 0);
}

/* A base's code may read a field that each subclass sets. The subclasses are options by their
 * bodies' first ops. */
static symbol field_of_subclass(web_reader *self, symbol field)
{
    const graph *g = self->graph;
    symbol class = graph_owner(g, field);
    uint64_t name = hash_text(graph_name(g, field));
    value_vec options = {0};
    each_listed(each, symbol_vec, type_descendants, g, class) {
        const facts *f = graph_facts(g, each->file);
        if (facts_find(f, each->decl, name))
            pool_push(&self->pool, &options,
                      (web_value){{each->file, facts_detail(f, each->decl)->first_op}});
    }
    web_value chosen = web_choose(self, symbol_number(class), options);
    decl_id own =
        chosen.at.op ? facts_find(web_facts(self, chosen), web_op(self, chosen)->a, name) : 0;
    return own ? (symbol){chosen.at.file, own} : field;
}

static value_vec settings_named(web_reader *self, const web_rule *rule, slice name)
{
    value_vec found = {0};
    each_listed(each, symbol_vec, graph_named, self->graph, name) {
        bool is_settings = false;
        slice rest = path_without_extension(slice_of(graph_path(self->graph, each->file)));
        for (slice part; slice_next(&rest, '/', &part);)
            is_settings |= word_fits(part, rule->files);
        const decl *d = graph_decl(self->graph, *each);
        if (is_settings && !d->parent && d->kind == DECL_VARIABLE)
            vec_each(given, values_of(self, *each))
                pool_push(&self->pool, &found, *given);
    }
    return found;
}

static bool is_receiver(const facts *f, const op *o)
{
    return o->kind == OP_SELF || (o->kind == OP_LOCAL && f->decls[o->a].flags & DECL_RECEIVER);
}

/* Whether a declaration has one value, which is no variable's, so that its object has no say. */
static bool has_fixed_value(web_reader *self, symbol s)
{
    const value_vec *given = values_of(self, s);
    return given->len == 1 && web_op(self, *given->items)->kind != OP_LOCAL &&
           graph_decl(self->graph, s)->kind != DECL_FIELD;
}

static value_vec values_of_member(web_reader *self, web_value v, symbol field)
{
    const facts *f = web_facts(self, v);
    const op *o = web_op(self, v);
    slice name = facts_string(f, o->b);
    web_value object = beside(v, o->a);
    if (field.file && is_receiver(f, &f->ops[o->a]))
        return values_seen_by(self, v, field_of_subclass(self, field));
    if (field.file && has_fixed_value(self, field))
        return values_seen_by(self, v, field);
    web_call settings = field.file ? (web_call){0} : web_match(self, object, WEB(SETTINGS), 0);
    if (settings.rule)
        return settings_named(self, settings.rule, name);

    object = web_settle(self, object);
    web_value found = web_field(self, object, name);
    if (!found.at.op && field.file && object.at.op)
        found = field_by_place(self, object, field);
    if (!field.file && object.at.op)
        field = origin_member(self->resolver, object.at, name);
    if (found.at.op || !field.file || !decl_holds_value(graph_decl(self->graph, field)))
        return only(self, found);
    symbol maker =
        web_op(self, object)->kind == OP_CALL ? function_called(self, object) : (symbol){0};
    web_value inside = maker.file ? entered(self, object, maker) : (web_value){0};
    return values_seen_by(self, inside.at.op ? inside : v, field);
}

static value_vec values_of_name(web_reader *self, web_value v)
{
    const op *o = web_op(self, v);
    if (o->kind == OP_LOCAL && decl_holds_value(&web_facts(self, v)->decls[o->a]))
        return values_of_local(self, v);
    symbol named = origin_holder(self->resolver, v.at);
    const decl *d = named.file ? graph_decl(self->graph, named) : NULL;
    bool holds_value = d && (decl_holds_value(d) || d->kind == DECL_IMPORT);
    if (o->kind == OP_MEMBER && (holds_value || !named.file))
        return values_of_member(self, v, named);
    return holds_value || (d && d->flags & DECL_PROPERTY) ? values_seen_by(self, v, named)
                                                          : (value_vec){0};
}

/* Iteration is a chain of these, and so are `await`, `with` and `?`, which give their operand. */
static web_value value_of_via(web_reader *self, web_value v)
{
    web_value operand = v;
    bool may_iterate = false;
    for (const op *o; (o = web_op(self, operand))->kind == OP_VIA; operand = beside(v, o->a))
        may_iterate |= o->sub == VIA_MEMBER;
    web_value element = may_iterate ? choose_element(self, operand, v.at) : (web_value){0};
    return element.at.op ? element : operand;
}

value_vec web_origins(web_reader *self, web_value v, bool enters)
{
    const op *o = web_op(self, v);
    value_vec found = {0};
    if (o->kind == OP_ARGUMENT || o->kind == OP_CAST || o->kind == OP_POINTER)
        return only(self, beside(v, o->a));
    if (!o->kind || v.rest || v.below || self->is_shallow || !web_may_step(self))
        return found;
    const facts *f = web_facts(self, v);
    switch (o->kind) {
    case OP_ASSIGN:
        return only(self, beside(v, o->b));
    case OP_VIA:
        return only(self, value_of_via(self, v));
    case OP_CALL:
        return results_of(self, v, enters);
    case OP_INDEX:
        if (f->ops[o->b].kind != OP_CONST)
            return only(self, choose_element(self, beside(v, o->a), (op_ref){v.at.file, o->b}));
        if (web_op(self, web_settle(self, beside(v, o->a)))->kind == OP_CALL)
            return slice_is(facts_string(f, f->ops[o->b].b), "0") ? only(self, beside(v, o->a))
                                                                  : found;
        return only(self, web_field(self, beside(v, o->a), facts_string(f, f->ops[o->b].b)));
    case OP_MIX:
        each_of(id, facts_list(f, o->sub == MIX_EITHER ? o->b : 0))
            pool_push(&self->pool, &found, beside(v, *id));
        return found;
    case OP_SELF:
    case OP_SUPER:
        for (decl_id id = o->a; id; id = f->decls[id].parent)
            if (f->decls[id].kind == DECL_METHOD || f->decls[id].kind == DECL_CONSTRUCTOR)
                return only(self, receiver_passed(self, v, (symbol){v.at.file, id}));
        return found;
    default:
        return op_has_role(o) ? values_of_name(self, v) : found;
    }
}

static web_value first_origin(web_reader *self, web_value v, bool enters)
{
    each_of(each, web_origins(self, v, enters)) {
        const op *o = web_op(self, *each);
        if (o->kind && (o->kind != OP_CONST || o->sub != LITERAL_NULL))
            return *each;
    }
    return (web_value){0};
}

web_value web_settle(web_reader *self, web_value v)
{
    for (web_value next; (next = first_origin(self, v, true)).at.op;)
        v = next;
    return v;
}

/* A variable that is extended holds its last value. */
static bool add_elements(web_reader *self, web_value v, value_vec *out)
{
    for (value_vec from; (from = web_origins(self, v, true)).len;)
        v = vec_last(&from);
    const op *o = web_op(self, v);
    if (!o->kind || !web_may_step(self))
        return false;
    const facts *f = web_facts(self, v);
    if (v.rest) {
        value_vec all = web_arguments(self, v);
        for (uint32_t i = v.rest - 1; i < all.len; i++)
            pool_push(&self->pool, out, all.items[i]);
        return true;
    }
    bool joins = o->kind == OP_MIX && o->sub == MIX_ADD, has_list = is_list(f, o);
    each_of(id, facts_list(f, joins || has_list ? o->b : 0)) {
        if (joins)
            has_list |= add_elements(self, beside(v, *id), out);
        else
            pool_push(&self->pool, out, beside(v, *id));
    }
    return has_list;
}

void web_elements(web_reader *self, web_value v, value_vec *out)
{
    if (!add_elements(self, v, out) && v.at.op)
        pool_push(&self->pool, out, v);
}

/* Handlers. */

static bool can_handle(const graph *g, symbol s)
{
    return s.file && (decl_is_callable(graph_decl(g, s)) || decl_is_class(graph_decl(g, s))) &&
           graph_decl(g, s)->kind != DECL_OBJECT;
}

/* The function or class that an op names. For a method with no body, that of the actual object. */
static symbol named_handler(web_reader *self, web_value v)
{
    const op *o = web_op(self, v);
    if (o->kind == OP_ENTER)
        return (symbol){v.at.file, o->a};
    symbol named = origin_symbol(self->resolver, v.at);
    bool is_known = can_handle(self->graph, named);
    if (o->kind == OP_MEMBER &&
        (!named.file || graph_decl(self->graph, named)->flags & DECL_ABSTRACT)) {
        web_value object = web_settle(self, beside(v, o->a));
        symbol actual = object.at.op ? origin_member(self->resolver, object.at,
                                                     facts_string(web_facts(self, v), o->b))
                                     : (symbol){0};
        if (can_handle(self->graph, actual))
            return actual;
    }
    return is_known ? named : (symbol){0};
}

/* Looks from a class's factory method to the class. A function that makes a handler stands for it.
 */
static symbol handler_in(web_reader *self, web_value v, uint32_t depth)
{
    for (web_value next = v; next.at.op; next = first_origin(self, v, false)) {
        v = next;
        symbol named = web_op(self, v)->kind == OP_CALL ? (symbol){0} : named_handler(self, v);
        if (named.file)
            return named;
    }
    const op *o = web_op(self, v);
    self->cut_short += o->kind == OP_CALL && depth == MAX_WRAPPERS;
    if (o->kind != OP_CALL || depth == MAX_WRAPPERS)
        return o->kind ? origin_class(self->resolver, v.at) : (symbol){0};

    const op *callee = &web_facts(self, v)->ops[o->a];
    symbol named = callee->kind == OP_MEMBER && callee->a
                       ? named_handler(self, beside(v, callee->a))
                       : (symbol){0};
    if (named.file)
        return named;
    value_vec arguments = web_arguments(self, v);
    for (uint32_t i = arguments.len; i--;) {
        named = handler_in(self, arguments.items[i], depth + 1);
        if (named.file && decl_is_callable(graph_decl(self->graph, named)))
            return named;
    }
    return o->a ? named_handler(self, beside(v, o->a)) : (symbol){0};
}

symbol web_handler(web_reader *self, web_value v)
{
    return handler_in(self, v, 0);
}
