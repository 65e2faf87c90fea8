/* infer.c: the type of an op. */
#include "graph/resolve/resolver.h"

static const type *type_of_candidate(resolver *r, const binding *found, candidate chosen,
                                     name_role role)
{
    const decl *d = decl_of(r, chosen.sym);
    bool is_function = decl_is_callable(d) || d->kind == DECL_MACRO ||
                       (d->kind == DECL_VARIANT && role == ROLE_CALL);
    if (is_function && !(d->flags & DECL_PROPERTY))
        return type_new(&r->pool, (type){.kind = TYPE_FUNCTION, .sym = chosen.sym, .found = found});

    /* In the pattern `Some(x)`, a variant is a type with fields and the enum's type arguments. */
    if (d->kind == DECL_VARIANT && d->child && (role == ROLE_TYPE || role == ROLE_QUALIFIER))
        return type_new(&r->pool, (type){.kind = TYPE_INSTANCE, .meta = 1, .sym = chosen.sym});

    const type *t = is_function ? result_of(r, chosen.sym) : type_of_decl(r, chosen.sym);
    if (t->is_open && found->receiver && d->kind != DECL_TYPE_PARAM) {
        substitution sub;
        bind_member(r, &sub, chosen, found->receiver);
        t = substitute_type(r, &sub, t);
    }
    bool may_describe =
        d->kind == DECL_FIELD && d->flags & DECL_STATIC && t->kind == TYPE_INSTANCE && !t->meta;
    if (!may_describe || !found->receiver)
        return t;
    const type *described = owned_by(r, t, found->receiver);
    described = described ? described : type_via(r, t, type_semantics(r, t)->get_member);
    return described ? described : t;
}

const type *type_of_binding(resolver *r, const binding *found, name_role role)
{
    if (!found->len)
        return found->value ? type_inferred(&r->pool, found->value, found->inferred)
                            : &unknown_type;
    bool inferred = found->inferred;
    candidate chosen = choose_namesake(r, found, role, &inferred);

    /* `self.db = None` yields to a namesake whose type is written or known: `db: Database`. */
    const decl *d = decl_of(r, chosen.sym);
    bool may_yield = decl_holds_value(d) && !d->type && found->len > 1;
    for (uint32_t i = 0; may_yield && i < found->len; i++) {
        const decl *other = decl_of(r, found->items[i].sym);
        if (decl_holds_value(other) && other->type) {
            chosen = found->items[i];
            may_yield = false;
        }
    }
    const type *t = type_of_candidate(r, found, chosen, role);
    for (uint32_t i = 0; may_yield && i < found->len && !type_is_known(t); i++)
        t = type_inferred(&r->pool, type_of_candidate(r, found, found->items[i], role), true);
    return type_inferred(&r->pool, t, inferred);
}

static const type *call_member(resolver *r, const type *object, name member, call_ops site)
{
    const binding *found = member.text ? member_of(r, object, member, ROLE_IMPORT) : &no_binding;
    if (!found->len)
        return NULL;
    const decl *d = decl_of(r, found->items[0].sym);
    if (decl_is_callable(d))
        return result_of_method(r, found, site);
    const type *t = type_of_binding(r, found, ROLE_READ);
    return decl_is_type(d) ? type_instance(&r->pool, t) : t;
}

const type *type_via(resolver *r, const type *object, const char *member)
{
    file_id file = object->sym.file ? object->sym.file : r->home;
    return call_member(r, object, name_from(member), (call_ops){file});
}

const type *deref_type(resolver *r, const type *object)
{
    return type_via(r, object, type_semantics(r, object)->deref_member);
}

const type *element_type(resolver *r, const type *object)
{
    return type_via(r, object, type_semantics(r, object)->index_member);
}

static const type *type_of_via(resolver *r, file_id file, const op *o)
{
    const type *object = type_of(r, file, o->a);
    if (object->pointers)
        return type_with_pointers(&r->pool, object, -1);
    name member = name_in(facts_in(r, file), o->b);
    TYPE_LIST(results);
    for (uint32_t i = 0; i < (object->kind == TYPE_UNION ? object->count : 1); i++) {
        const type *one = object->kind == TYPE_UNION ? object->args[i] : object;
        const type *result = call_member(r, one, member, (call_ops){.file = file});
        if (result || o->sub == VIA_MEMBER_OR_SELF)
            type_list_add(&results, result ? result : one);
    }
    return type_inferred(&r->pool, type_union(&r->pool, &results), object->inferred);
}

static bool is_narrowing(const op *o, narrow_kind kind)
{
    return o->kind == OP_NARROW && o->sub == kind;
}

/* A local has the types of the assignments that reach it: `x = A(); x = B(); x` is a B. */
static const type *type_of_local(resolver *r, file_id file, op_id id)
{
    const facts *f = facts_in(r, file);
    const op *o = &f->ops[id];
    symbol local = {file, o->a};
    const decl *d = read_decl(r, local);
    if (!decl_holds_value(d))
        return type_of_binding(r, binding_of(r, file, id), o->sub);

    op_list definitions = facts_list(f, o->b);
    if (definitions.len == 1 && is_narrowing(&f->ops[definitions.items[0]], NARROW_EXCEPT))
        return type_of(r, file, definitions.items[0]);
    TYPE_LIST(types);
    bool inferred = definitions.len > 1;
    for (uint32_t i = 0; i < definitions.len; i++) {
        const op *definition = &f->ops[definitions.items[i]];
        if (definition->kind == OP_ASSIGN)
            type_list_add(&types, type_of(r, file, definition->b));
        else if (is_narrowing(definition, NARROW_EXCEPT))
            type_list_add(&types, type_of(r, file, definitions.items[i]));
        else if (definition->kind != OP_NARROW && (d->kind == DECL_PARAM || d->type))
            type_list_add(&types, type_of_decl(r, local));
    }

    /* After `if isinstance(x, B): ...`, the other paths' wider types come before B. */
    for (uint32_t i = 0; i < definitions.len; i++)
        if (is_narrowing(&f->ops[definitions.items[i]], NARROW_TO))
            type_list_add(&types, type_of(r, file, definitions.items[i]));
    const type *reaching = type_union(&r->pool, &types);
    if (!type_is_known(reaching))
        return type_inferred(&r->pool, type_of_decl(r, local), definitions.len && !d->type);
    record_values(r, local);
    return type_inferred(&r->pool, reaching,
                         inferred || d->kind == DECL_PARAM || facts_list(f, d->values).len > 1);
}

static bool passes_test(resolver *r, const type *t, const type *tested)
{
    for (uint32_t i = 0; i < (tested->kind == TYPE_UNION ? tested->count : 1); i++) {
        const type *one = tested->kind == TYPE_UNION ? tested->args[i] : tested;
        if (one->kind == TYPE_INSTANCE && !t->meta && as_ancestor(r, t, one->sym, NULL))
            return true;
    }
    return false;
}

/* In the `else` of `isinstance(x, A)`, an `A | B` is a B. */
static const type *type_except(resolver *r, const type *before, const type *tested)
{
    TYPE_LIST(left);
    for (uint32_t i = 0; before->kind == TYPE_UNION && i < before->count; i++)
        if (!passes_test(r, before->args[i], tested))
            type_list_add(&left, before->args[i]);
    return left.len ? type_inferred(&r->pool, type_union(&r->pool, &left), true) : before;
}

static const type *type_of_narrowing(resolver *r, file_id file, const op *o)
{
    const type *tested = written_type(r, file, o->b);
    if (tested->kind == TYPE_TUPLE) {
        type any = *tested;
        any.kind = TYPE_UNION;
        tested = type_new(&r->pool, any);
    }

    const type *before = type_of(r, file, o->a);
    if (o->sub == NARROW_EXCEPT)
        return type_except(r, before, tested);

    /* `isinstance(row, Base)` leaves a Row a Row. */
    for (uint32_t i = 0;
         tested->kind == TYPE_INSTANCE && i < (before->kind == TYPE_UNION ? before->count : 1);
         i++) {
        const type *one = before->kind == TYPE_UNION ? before->args[i] : before;
        if (!one->meta && as_ancestor(r, one, tested->sym, NULL))
            return one;
    }
    return tested->kind == TYPE_UNKNOWN ? before : tested;
}

static void add_written_types(resolver *r, type_list *out, file_id file, op_list ops)
{
    for (uint32_t i = 0; i < ops.len; i++)
        type_list_add(out, written_type(r, file, ops.items[i]));
}

/* `Box<Row>`, and `Pair<Row>` where `type Pair<T> = [T, T]`. */
static const type *apply_arguments(resolver *r, file_id file, op_id generic, const type_list *args)
{
    const type *t = type_of(r, file, generic);
    const binding *named =
        op_has_role(&facts_in(r, file)->ops[generic]) ? binding_of(r, file, generic) : &no_binding;
    if (named->len && decl_of(r, named->items[0].sym)->kind == DECL_ALIAS && t->is_open) {
        substitution sub = {.self = NULL};
        bind_parameters(r, &sub, named->items[0].sym, args->items, args->len);
        return substitute_type(r, &sub, t);
    }
    t = without_module(r, t);

    /* In `app.get<Row>(...)`, the arguments are those of the object's call member. */
    const char *called =
        t->kind == TYPE_INSTANCE && !t->meta ? type_semantics(r, t)->call_member : NULL;
    if (called && graph_is_dependency(r->revision, t->sym.file))
        t = type_of_binding(r, member_of(r, t, name_from(called), ROLE_CALL), ROLE_CALL);
    if (t->kind != TYPE_INSTANCE && t->kind != TYPE_FUNCTION)
        return t;
    type applied = *t;
    applied.args = args->items;
    applied.count = args->len;
    return type_new(&r->pool, applied);
}

const binding *field_at(resolver *r, const type *object, uint32_t nth)
{
    const facts *f = facts_in(r, object->sym.file);
    record_member_list(r, object->sym);
    each_member(id, f, object->sym.decl) {
        if (f->decls[id].kind != DECL_FIELD || f->decls[id].flags & DECL_STATIC || nth--)
            continue;
        CANDIDATE_SET(g);
        gather_candidate(r, &g, (symbol){object->sym.file, id}, object, ROLE_IMPORT);
        return finish_binding(r, &g, object);
    }
    return &no_binding;
}

/* `p[i]` undoes a pointer, `t[0]` is a tuple's element, and `o["id"]` is the member `id`. */
static const type *index_into(resolver *r, file_id file, const op *o, const type *object)
{
    const facts *f = facts_in(r, file);
    const op *index = &f->ops[o->b];
    bool is_number = index->kind == OP_CONST && index->sub == LITERAL_INT;
    uint32_t nth = is_number ? strtoul(facts_string(f, index->b).ptr, NULL, 10) : 0;
    if (object->pointers)
        return type_with_pointers(&r->pool, object, -1);
    if (object->kind == TYPE_TUPLE && is_number)
        return type_arg(object, nth);
    if (object->kind == TYPE_EXTERNAL)
        return type_inferred(&r->pool, type_external(&r->pool, object, name_from("[]")), true);

    if (index->kind == OP_CONST && index->sub == LITERAL_STRING && object->kind == TYPE_INSTANCE &&
        !in_library(r, object->sym)) {
        const binding *member = member_of(r, object, name_in(f, index->b), ROLE_READ);
        if (member->len && !in_library(r, member->items[0].sym))
            return type_of_binding(r, member, ROLE_READ);
    }
    name indexer = name_from(semantics_in(r, file)->index_member);
    const type *element = call_member(r, object, indexer, (call_ops){file, {&o->b, 1}, o->a});
    if (!element && is_number && object->kind == TYPE_INSTANCE) {
        const binding *field = field_at(r, object, nth);
        const type *inner = field->len ? NULL : deref_type(r, object);
        if (inner && inner->kind == TYPE_INSTANCE)
            field = field_at(r, inner, nth);
        return type_of_binding(r, field, ROLE_READ);
    }
    return element ? element : &unknown_type;
}

/* `List[Row]` applies a generic type, and `rows[0]` is an element. */
static const type *type_of_index(resolver *r, file_id file, const op *o)
{
    const facts *f = facts_in(r, file);
    const type *object = type_of(r, file, o->a);
    const op *index = &f->ops[o->b];
    TYPE_LIST(types);
    if ((object->meta && index->kind != OP_CONST) || object->kind == TYPE_FUNCTION) {
        add_written_types(r, &types, file,
                          index->kind == OP_TUPLE ? facts_list(f, index->b) : (op_list){&o->b, 1});
        return apply_arguments(r, file, o->a, &types);
    }
    for (uint32_t i = 0; i < (object->kind == TYPE_UNION ? object->count : 1); i++) {
        const type *one = object->kind == TYPE_UNION ? object->args[i] : object;
        const type *element =
            index_into(r, file, o, one->meta ? type_instance(&r->pool, one) : one);
        type_list_add(&types, one->meta ? type_meta(&r->pool, element) : element);
    }
    return type_inferred(&r->pool, type_union(&r->pool, &types), object->inferred);
}

static const type *literal_type(resolver *r, file_id file, literal_kind kind)
{
    return kind == LITERAL_NULL ? &null_type
                                : prelude_type(r, semantics_in(r, file)->literal_types[kind]);
}

/* `1 + 2.0` is of the widest operand's type, and `1 + "a"` is a string. */
static const type *type_of_arithmetic(resolver *r, file_id file, const type_list *operands,
                                      bool may_join_text)
{
    const type *text = may_join_text ? literal_type(r, file, LITERAL_STRING) : NULL;
    const type *widest = operands->len ? operands->items[0] : &unknown_type;
    for (uint32_t i = 0; i < operands->len; i++) {
        const type *t = operands->items[i];
        if (text && t->kind == TYPE_INSTANCE && type_equals(t, text) && !widest->pointers &&
            widest->kind != TYPE_INSTANCE)
            return t;
        if (t->kind != TYPE_INSTANCE || widest->kind != TYPE_INSTANCE ||
            !in_library(r, widest->sym) || widest->pointers)
            continue;
        bool is_text = text && type_equals(t, text);
        if (is_text || (widens_to(r, widest, t) && !widens_to(r, t, widest)))
            widest = t;
    }

    /* Narrower numbers are promoted: `'a' + 'b'` is an int. */
    bool is_number = widest->kind == TYPE_INSTANCE && in_library(r, widest->sym) &&
                     r->ecosystem->conversion_cost;
    if (!is_number || type_equals(widest, literal_type(r, file, LITERAL_BOOL)))
        return widest;
    const type *integer = literal_type(r, file, LITERAL_INT);
    return widens_to(r, widest, integer) ? integer : widest;
}

/* What `a + b` gives for a class of the project: its overload's result, or else that class. */
static const type *type_of_overload(resolver *r, file_id file, const op *via, op_list operands)
{
    const type *first = type_of(r, file, via->a);
    if (first->kind != TYPE_INSTANCE || first->meta || first->pointers || in_library(r, first->sym))
        return NULL;
    call_ops site = {.file = file, .arguments = {operands.items + 1, operands.len - 1}};
    const type *result = call_member(r, first, name_in(facts_in(r, file), via->b), site);
    return result && type_is_known(result) ? result : type_inferred(&r->pool, first, true);
}

/* `a < b` is a boolean, `c ? a : b` is either type, and `[a, b]` is a collection of either. */
static const type *type_of_mix(resolver *r, file_id file, const op *o)
{
    if (o->sub == MIX_TEST)
        return literal_type(r, file, LITERAL_BOOL);
    const op *via = &facts_in(r, file)->ops[o->a];
    bool is_arithmetic = o->sub == MIX_ADD || o->sub == MIX_ARITHMETIC;
    bool may_overload = is_arithmetic && via->kind == OP_VIA;
    if (o->sub == MIX_OPAQUE || (o->sub != MIX_COLLECTION && o->a && !may_overload))
        return written_type(r, file, o->a);
    if (o->sub == MIX_TEXT)
        return literal_type(r, file, LITERAL_STRING);

    op_list operands = facts_list(facts_in(r, file), o->b);
    const type *overloaded =
        may_overload && operands.len ? type_of_overload(r, file, via, operands) : NULL;
    if (overloaded)
        return overloaded;
    TYPE_LIST(types);
    for (uint32_t i = 0; i < MIN(operands.len, MAX_TYPE_ARGS); i++)
        type_list_add(&types, type_of(r, file, operands.items[i]));
    if (is_arithmetic)
        return type_of_arithmetic(r, file, &types, o->sub == MIX_ADD);
    const type *element = type_union(&r->pool, &types);
    if (o->sub == MIX_EITHER)
        return element;

    type collection = *written_type(r, file, o->a);
    if (collection.kind != TYPE_INSTANCE)
        return written_type(r, file, o->a);
    uint32_t count = generic_instance(r, collection.sym)->count;
    for (types.len = 0; types.len < count;)
        type_list_add(&types, types.len + 1 == count ? element : type_arg(&collection, types.len));
    collection.args = types.items;
    collection.count = types.len;
    return type_new(&r->pool, collection);
}

/* Moves each named type argument to its parameter's position: `Iterator<Item = Row>`. */
static void place_named_arguments(resolver *r, file_id file, const op *apply, type_list *args)
{
    const facts *f = facts_in(r, file);
    op_list written = facts_list(f, apply->b);
    uint32_t first = 0, count = args->len;
    while (first < count && f->ops[written.items[first]].kind != OP_ARGUMENT)
        first++;
    const type *generic = first < count ? type_of(r, file, apply->a) : &unknown_type;
    if (generic->kind != TYPE_INSTANCE)
        return;

    type_list given = *args;
    args->len = first;
    for (uint32_t i = first; i < count; i++) {
        const op *argument = &f->ops[written.items[i]];
        int place = argument->kind == OP_ARGUMENT
                        ? type_parameter_place(r, generic->sym, name_in(f, argument->b))
                        : -1;
        if (place < 0 || place >= MAX_TYPE_ARGS)
            continue;
        while (args->len <= (uint32_t)place)
            type_list_add(args, type_arg(generic_instance(r, generic->sym), args->len));
        args->items[place] = given.items[i];
    }
}

/* `value` as an instance of an ancestor or a descendant of its class; NULL if that is neither. */
static const type *as_relative(resolver *r, const type *value, symbol class)
{
    const type *ancestor = as_ancestor(r, value, class, NULL), *own = generic_instance(r, class);
    if (ancestor || value->kind != TYPE_INSTANCE)
        return ancestor;
    const type *shared = as_ancestor(r, own, value->sym, NULL);
    if (!shared)
        return NULL;
    substitution sub = {.self = NULL};
    bind_parameters(r, &sub, class, NULL, 0);
    unify_types(r, &sub, shared, value);
    return substitute_type(r, &sub, own);
}

/* `(List) rows` keeps the type arguments of `rows`. A variant has those of its enum. */
static const type *type_of_cast(resolver *r, file_id file, const op *o)
{
    const type *target = written_type(r, file, o->b);
    if (target->kind != TYPE_INSTANCE || !o->a)
        return target;
    bool is_variant = decl_of(r, target->sym)->kind == DECL_VARIANT;
    symbol class = is_variant ? parent_of(r, target->sym) : target->sym;
    uint32_t count = generic_instance(r, class)->count, given = 0;
    while (given < count && type_is_known(type_arg(target, given)))
        given++;
    const type *value = given < count ? as_relative(r, type_of(r, file, o->a), class) : NULL;
    if (!value)
        return target;

    type_list args;
    for (args.len = 0; args.len < count;) {
        const type *written = type_arg(target, args.len);
        type_list_add(&args, type_is_known(written) ? written : type_arg(value, args.len));
    }
    type filled = *target;
    filled.args = args.items;
    filled.count = args.len;
    filled.inferred |= value->inferred;
    return type_new(&r->pool, filled);
}

static const type *type_of_list(resolver *r, file_id file, const op *o)
{
    op_list ops = facts_list(facts_in(r, file), o->b);
    TYPE_LIST(types);
    if (o->kind == OP_APPLY || o->kind == OP_SIGNATURE)
        add_written_types(r, &types, file, ops);
    else
        for (uint32_t i = 0; i < MIN(ops.len, MAX_TYPE_ARGS); i++)
            type_list_add(&types, o->kind == OP_UNION
                                      ? without_module(r, type_of(r, file, ops.items[i]))
                                      : type_of(r, file, ops.items[i]));

    if (o->kind == OP_APPLY) {
        place_named_arguments(r, file, o, &types);
        return apply_arguments(r, file, o->a, &types);
    }
    if (o->kind == OP_UNION)
        return type_union(&r->pool, &types);
    type model = {.kind = o->kind == OP_TUPLE ? TYPE_TUPLE : TYPE_SIGNATURE,
                  .count = types.len,
                  .args = types.items};
    if (o->kind == OP_SIGNATURE)
        model.base = written_type(r, file, o->a);
    return type_new(&r->pool, model);
}

/* `this` is an instance; in a static member, and as the type `Self`, it is the class itself. */
static const type *type_of_receiver(resolver *r, symbol scope, const op *o)
{
    const type *self = self_type(r, scope);
    if (o->kind == OP_SUPER && self->kind == TYPE_INSTANCE) {
        const mro *ancestors = mro_of(r, self->sym);
        self = ancestors->len > 1 ? ancestors->items[1] : &unknown_type;
    }
    const decl *decls = facts_in(r, scope.file)->decls;
    bool is_class = o->sub != ROLE_READ && o->sub != ROLE_WRITE;
    for (decl_id id = scope.decl;
         id && !decl_is_class(&decls[id]) && decls[id].kind != DECL_EXTENSION;
         id = decls[id].parent)
        is_class |= (decls[id].flags & DECL_STATIC) != 0;
    return is_class ? type_meta(&r->pool, self) : self;
}

static const type *evaluate(resolver *r, file_id file, op_id id)
{
    const op *o = &facts_in(r, file)->ops[id];
    switch (o->kind) {
    case OP_NAME:
    case OP_MEMBER:
    case OP_BUILTIN:
    case OP_DECL:
        return type_of_binding(r, binding_of(r, file, id), o->sub);
    case OP_LOCAL:
        return type_of_local(r, file, id);
    case OP_SELF:
    case OP_SUPER:
        return type_of_receiver(r, (symbol){file, o->a}, o);
    case OP_IMPORT:
        return type_of_binding(r, module_binding(r, read_import(r, file, o->a), ROLE_IMPORT),
                               o->sub);
    case OP_CONST:
        return o->a ? written_type(r, file, o->a) : literal_type(r, file, o->sub);
    case OP_CALL:
        return result_of_call(r, file, id);
    case OP_ARGUMENT:
        return o->sub == ARGUMENT_KEYWORD ? type_of(r, file, o->a) : &unknown_type;
    case OP_INDEX:
        return type_of_index(r, file, o);
    case OP_VIA:
        return type_of_via(r, file, o);
    case OP_CAST:
        return o->b ? type_of_cast(r, file, o) : type_of(r, file, o->a);
    case OP_MIX:
        return type_of_mix(r, file, o);
    case OP_POINTER:
        return type_with_pointers(&r->pool, type_of(r, file, o->a), 1);
    case OP_EXPECTED:
        return type_of_expectation(r, file, o);
    case OP_UNION:
        /* A library's conditions take types apart, so the wrong outcome has the wrong members. */
        if (o->sub == UNION_OUTCOMES && graph_is_dependency(r->revision, file))
            return &unknown_type;
        return type_of_list(r, file, o);
    case OP_TUPLE:
    case OP_APPLY:
    case OP_SIGNATURE:
        return type_of_list(r, file, o);
    case OP_TYPEOF:
        return type_meta(&r->pool, without_module(r, type_of(r, file, o->a)));
    case OP_ASSIGN:
        return type_of(r, file, o->b);
    case OP_NARROW:
        return type_inferred(&r->pool, type_of_narrowing(r, file, o), o->sub == NARROW_TO);
    default:
        return &unknown_type;
    }
}

const type *type_of(resolver *r, file_id file, op_id id)
{
    const void *found = NULL;
    memo *entry = id ? memo_begin(r, MEMO_TYPE, file, id, &found) : NULL;
    if (entry)
        found = memo_end(r, entry, evaluate(r, file, id));
    return found ? found : &unknown_type;
}

const type *written_type(resolver *r, file_id file, op_id id)
{
    return type_instance(&r->pool, without_module(r, type_of(r, file, id)));
}
