/* values.c: what an op may be. */
#include "graph/flow/solver.h"
#include "graph/hierarchy.h"

/* Written types. */

/* `type Handler func()` and `type Steps []Step` are classes, and still hold other values. */
static bool wraps_other_type(const graph *g, symbol class)
{
    const facts *f = graph_facts(g, class.file);
    each_of(base, facts_list(f, facts_detail(f, class.decl)->bases))
        if (f->ops[*base].kind == OP_SIGNATURE || f->ops[facts_callee(f, *base)].kind == OP_BUILTIN)
            return true;
    return false;
}

static bool is_literal_type(const flow *self, op_ref type)
{
    slice name = op_name(graph_facts(self->g, type.file), type.op);
    const char *const *names = graph_semantics(self->g, type.file)->literal_types;
    for (int kind = 0; kind < LITERAL_COUNT; kind++)
        if (names[kind] && slice_is(name, names[kind]))
            return true;
    return false;
}

static bool add_named_type(flow *self, op_ref type, wrapping how)
{
    each_of(edge, written_at(self, type)) {
        symbol named = graph_target(self->g, edge);
        decl_kind kind = named.file ? graph_decl(self->g, named)->kind : DECL_MODULE;
        if (kind == DECL_CLASS || kind == DECL_STRUCT || kind == DECL_ENUM) {
            add_value(self, wrapped_as(value_of(VALUE_OBJECT, named), how));
            return !wraps_other_type(self->g, named);
        }
    }
    return is_literal_type(self, type);
}

static bool add_each_typed(flow *self, op_ref list, wrapping how)
{
    bool is_closed = true;
    each_of(each, operands_of(self, list))
        is_closed &= add_typed(self, beside(list, *each), how);
    return is_closed;
}

bool add_typed(flow *self, op_ref type, wrapping how)
{
    const op *o = op_in(self, type);
    if (!type.op || is_too_deep(self, type))
        return false;
    switch (o->kind) {
    case OP_CONST:
        return true;
    case OP_POINTER:
        return add_typed(self, beside(type, o->a), how);
    case OP_APPLY:
        return add_typed(self, beside(type, o->a), how) || add_each_typed(self, type, AS_INSIDE);
    case OP_UNION:
    case OP_TUPLE:
        return add_each_typed(self, type, o->kind == OP_TUPLE ? AS_INSIDE : how);
    default:
        return op_has_role(o) && add_named_type(self, type, how);
    }
}

/* Names. */

/* True if an edge says all about the op. A member of an interface stands for others'. */
static bool add_targets(flow *self, op_ref at, int fuel)
{
    bool is_settled = false;
    each_of(edge, written_at(self, at)) {
        symbol target = edge->kind == REF_STORES ? (symbol){0} : graph_target(self->g, edge);
        if (!target.file)
            continue;
        const decl *d = graph_decl(self->g, target);
        bool constructs = d->kind == DECL_CONSTRUCTOR && op_in(self, at)->kind != OP_SUPER &&
                          !word_is_listed(ref_name(graph_facts(self->g, at.file), edge),
                                          graph_semantics(self->g, at.file)->constructor);
        add_declared(self, constructs ? graph_owner(self->g, target) : target, fuel);
        is_settled |= graph_decl(self->g, (symbol){target.file, d->parent})->kind != DECL_INTERFACE;
    }
    return is_settled;
}

/* A member that no class declares may be a library's: `ref.current`, `Row.objects`. */
static void add_members_at(flow *self, op_ref at, int fuel)
{
    const op *o = op_in(self, at);
    slice name = op_name(graph_facts(self->g, at.file), at.op);
    each_of(object, actual_values_at(self, beside(at, o->a), fuel)) {
        if (add_member(self, *object, name, fuel) || o->sub == ROLE_CALL)
            continue;
        value inner = wrapped_as(*object, AS_EITHER);
        if (object->kind == VALUE_CLASS && !object->wrapped)
            inner.kind = VALUE_OBJECT;
        if (inner.kind != object->kind || (object->wrapped && object->kind == VALUE_FUNCTION))
            add_value(self, inner);
    }
}

/* A local, a closure, or a declaration that a decorator is given. */
static void add_local(flow *self, op_ref at, int fuel)
{
    const op *o = op_in(self, at);
    symbol local = {at.file, o->a};
    const decl *d = graph_decl(self->g, local);
    if (d->kind == DECL_IMPORT) {
        add_targets(self, at, fuel);
    } else if (decl_holds_value(d) || !(o->flags & OP_HIDDEN)) {
        add_declared(self, local, fuel);
    } else if (decl_is_callable(d) || decl_is_class(d)) {
        value plain = value_of(decl_is_callable(d) ? VALUE_FUNCTION : VALUE_CLASS, local);
        plain.is_unbound = decl_is_callable(d);
        add_value(self, plain);
    }
}

static void add_receiver(flow *self, symbol scope)
{
    while (scope.decl && !decl_is_class(graph_decl(self->g, scope)) &&
           graph_decl(self->g, scope)->kind != DECL_EXTENSION)
        scope.decl = graph_decl(self->g, scope)->parent;
    if (graph_decl(self->g, scope)->kind == DECL_EXTENSION)
        add_typed(self, (op_ref){scope.file, graph_decl(self->g, scope)->type}, AS_ITSELF);
    else if (scope.decl)
        add_value(self, value_of(VALUE_OBJECT, scope));
}

/* A setting such as "shop.mail.Backend" stands for what is imported by it. */
static bool may_be_dotted_path(const flow *self, op_ref text)
{
    slice path = op_name(graph_facts(self->g, text.file), text.op);
    return runtime_in(self, text.file)->imports_dotted_paths && slice_find_last(path, '.') &&
           !slice_find_last(path, ' ');
}

static void add_named_by_path(flow *self, op_ref text)
{
    slice path = op_name(graph_facts(self->g, text.file), text.op);
    size_t dot = slice_find_last(path, '.') - path.ptr;
    resolver_visit(self->r, text.file);
    file_id module = origin_module(self->r, text.file, slice_cut(path, 0, dot));
    if (!module)
        return;
    each_of(member, members_named(self, value_of(VALUE_OBJECT, (symbol){module, 0}),
                                  slice_cut(path, dot + 1, path.len))) {
        const decl *d = graph_decl(self->g, symbol_in(*member));
        value named = value_of(decl_is_class(d) ? VALUE_CLASS : VALUE_FUNCTION, symbol_in(*member));
        if (decl_is_class(d) || decl_is_callable(d))
            add_value(self, wrapped_as(named, AS_EITHER));
    }
}

/* Operators. */

/* An element of a container, or the result of the member that the language calls. */
static void add_element(flow *self, op_ref at, int fuel)
{
    const facts *f = graph_facts(self->g, at.file);
    const op *o = &f->ops[at.op];
    slice members = implicit_call_of(f, graph_semantics(self->g, at.file), at.op).members;
    name_pattern key = name_pattern_of(f, graph_ecosystem(self->g, at.file), at.op);
    if (key.object)
        add_named_members(self, at, &key, fuel);
    each_of(object, actual_values_at(self, beside(at, o->a), fuel)) {
        value_set methods = methods_among(self, *object, members);
        vec_each(method, &methods)
            add_actual(self, results_of(self, symbol_in(*method), fuel), fuel);
        if (object->wrapped)
            add_value(self, wrapped_as(*object, AS_EITHER));
        else if (!methods.len && o->kind == OP_VIA && o->sub == VIA_MEMBER_OR_SELF)
            add_value(self, *object);
    }
}

static void add_operands(flow *self, op_ref at, wrapping how, int fuel)
{
    each_of(operand, operands_of(self, at))
        add_values(self, values_at(self, beside(at, *operand), fuel), how);
}

static bool has_keywords(const flow *self, op_ref at)
{
    each_of(operand, operands_of(self, at))
        if (op_in(self, beside(at, *operand))->kind == OP_ARGUMENT)
            return true;
    return false;
}

static void add_mix(flow *self, op_ref at, int fuel)
{
    const op *o = op_in(self, at);
    if (o->sub == MIX_EITHER) {
        add_operands(self, at, AS_ITSELF, fuel);
    } else if (o->sub == MIX_OPAQUE && has_keywords(self, at)) {
        add_value(self, value_of(VALUE_RECORD, (symbol){at.file, at.op}));
    } else if (o->sub == MIX_COLLECTION ||
               (o->sub == MIX_OPAQUE && !add_typed(self, beside(at, o->a), AS_ITSELF))) {
        add_operands(self, at, AS_INSIDE, fuel);
    } else if (op_in(self, beside(at, o->a))->kind == OP_VIA) {
        add_values(self, values_at(self, beside(at, o->a), fuel), AS_ITSELF);
    }
}

static void add_classes_of(flow *self, op_ref objects, int fuel)
{
    each_of(object, actual_values_at(self, objects, fuel)) {
        value class = *object;
        class.kind = VALUE_CLASS;
        if (object->kind == VALUE_OBJECT && object->decl)
            add_value(self, class);
    }
}

static void evaluate(flow *self, uint64_t subject, int fuel)
{
    op_ref at = op_of_number(subject);
    const op *o = op_in(self, at);
    switch (o->kind) {
    case OP_NAME:
    case OP_MEMBER:
    case OP_IMPORT:
    case OP_SUPER:
        if (!add_targets(self, at, fuel) && o->kind == OP_MEMBER)
            add_members_at(self, at, fuel);
        break;
    case OP_LOCAL:
    case OP_DECL:
        add_local(self, at, fuel);
        break;
    case OP_CONST:
        add_named_by_path(self, at);
        break;
    case OP_SELF:
        add_receiver(self, (symbol){at.file, o->a});
        break;
    case OP_CALL:
        add_result(self, at, fuel);
        break;
    case OP_INDEX:
    case OP_VIA:
        add_element(self, at, fuel);
        break;
    case OP_MIX:
        add_mix(self, at, fuel);
        break;
    case OP_TUPLE:
        add_operands(self, at, AS_INSIDE, fuel);
        break;
    case OP_TYPEOF:
        add_classes_of(self, beside(at, o->a), fuel);
        break;
    case OP_CAST:
        if (!add_typed(self, beside(at, o->b), AS_ITSELF))
            add_values(self, values_at(self, beside(at, o->a), fuel), AS_ITSELF);
        break;
    case OP_ARGUMENT:
    case OP_POINTER:
    case OP_APPLY:
    case OP_ASSIGN:
        add_values(self, values_at(self, beside(at, o->kind == OP_ASSIGN ? o->b : o->a), fuel),
                   AS_ITSELF);
        break;
    default:
        break;
    }
}

value_set values_at(flow *self, op_ref at, int fuel)
{
    const op *o = op_in(self, at);
    if (!at.op || (o->kind == OP_CONST && !may_be_dotted_path(self, at)) || is_too_deep(self, at))
        return (value_set){0};
    return cached_values(self, evaluate, op_number(at), fuel);
}

void add_actual(flow *self, value_set values, int fuel)
{
    vec_each(each, &values) {
        if (each->kind == VALUE_PARAMETER)
            add_values(self, passed_for(self, symbol_in(*each), fuel), each->wrapped);
        else
            add_value(self, *each);
    }
}

value_set actual_values_at(flow *self, op_ref at, int fuel)
{
    value_set values = values_at(self, at, fuel);
    vec_each(each, &values) {
        if (each->kind != VALUE_PARAMETER)
            continue;
        uint32_t mark = set_open(self);
        add_actual(self, values, fuel);
        return set_close(self, mark);
    }
    return values;
}
