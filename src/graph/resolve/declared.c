/* declared.c: the type of a declaration: as written, or inferred from its values and context. */
#include "graph/resolve/resolver.h"

const type *module_type(resolver *r, module_ref module)
{
    if (module.kind == MODULE_UNKNOWN || (module.kind == MODULE_FILE && !module.file))
        return &unknown_type;
    const char *label = module.name ? module.name : "";
    if (module.kind == MODULE_EXTERNAL)
        return type_external(&r->pool, NULL, name_from(label));
    type model = {.kind = TYPE_MODULE, .module = module};
    if (module.kind == MODULE_FILE)
        model.sym = (symbol){module.file, 0};
    else
        model.space = space_named(r->ecosystem->name, label);
    return type_new(&r->pool, model);
}

static const type *type_of_self(resolver *r, symbol owner)
{
    const decl *d = read_decl(r, owner);
    const type *own = d->kind == DECL_EXTENSION ? written_type(r, owner.file, d->type)
                                                : generic_instance(r, owner);
    if (own->kind != TYPE_INSTANCE)
        return own;
    type self = *own;
    self.is_self = true;
    self.pointers = 0;
    return type_new(&r->pool, self);
}

const type *self_type(resolver *r, symbol scope)
{
    const decl *decls = facts_in(r, scope.file)->decls;
    while (scope.decl && !decl_is_class(&decls[scope.decl]) &&
           decls[scope.decl].kind != DECL_EXTENSION)
        scope.decl = decls[scope.decl].parent;
    return scope.decl ? cached_type(r, MEMO_SELF, scope, type_of_self) : &unknown_type;
}

/* Whether all that a field is given is null, or a parameter with a written type: `self.db = db`. */
static bool is_injected(const facts *f, const decl *field)
{
    op_list values = facts_list(f, field->values);
    vec_each(value, &values) {
        const op *o = &f->ops[*value];
        bool is_typed_parameter =
            o->kind == OP_LOCAL && f->decls[o->a].kind == DECL_PARAM && f->decls[o->a].type;
        if (!is_typed_parameter && !(o->kind == OP_CONST && o->sub == LITERAL_NULL))
            return false;
    }
    return field->kind == DECL_FIELD && values.len < DECL_MAX_VALUES;
}

/* After `x = A()` and `x = B()`, `x` is an A or a B. A function gives what it returns. */
static const type *union_of_values(resolver *r, symbol s)
{
    const facts *f = facts_in(r, s.file);
    record_values(r, s);
    op_list values = facts_list(f, f->decls[s.decl].values);
    TYPE_LIST(types);
    for (uint32_t i = 0; i < values.len; i++)
        type_list_add(&types, type_of(r, s.file, values.items[i]));

    const decl *d = &f->decls[s.decl];
    bool is_fixed = values.len == 1 && decl_holds_value(d) && d->kind != DECL_PARAM &&
                    d->flags & (DECL_LOCAL | DECL_CONSTANT | DECL_EXPORT_ONLY);
    return type_inferred(&r->pool, type_union(&r->pool, &types), !is_fixed && !is_injected(f, d));
}

/* In `rows.map(r => r.id)`, `r` has the type that `map` passes. */
static const type *parameter_from_context(resolver *r, symbol parameter)
{
    const type *expected = signature_of(r, expected_type(r, parent_of(r, parameter)));
    if (!expected)
        return &unknown_type;
    uint32_t nth = facts_parameter_index(facts_in(r, parameter.file), parameter.decl);
    return type_inferred(&r->pool, type_arg(expected, nth), true);
}

/* `def save(self, row)` takes the type of `row` from the method that it overrides. */
static const type *parameter_from_base(resolver *r, symbol parameter)
{
    symbol method = parent_of(r, parameter);
    const type *self = self_type(r, method);
    if (decl_of(r, method)->kind != DECL_METHOD || self->kind != TYPE_INSTANCE)
        return &unknown_type;
    const binding *found = inherited_member(r, self, name_of(r, method), ROLE_CALL);
    if (!found->len || !decl_is_callable(read_decl(r, found->items[0].sym)))
        return &unknown_type;

    symbol base = found->items[0].sym;
    each_member(id, facts_in(r, base.file), base.decl) {
        symbol other = {base.file, id};
        if (decl_of(r, other)->kind != DECL_PARAM ||
            name_of(r, other).hash != name_of(r, parameter).hash)
            continue;
        substitution sub;
        bind_member(r, &sub, found->items[0], self);
        return type_inferred(&r->pool, substitute_type(r, &sub, parameter_type(r, other)), true);
    }
    return &unknown_type;
}

const type *parameter_type(resolver *r, symbol parameter)
{
    const decl *d = read_decl(r, parameter);
    if (d->type || !(d->flags & DECL_RECEIVER))
        return written_type(r, parameter.file, d->type);
    const type *self = self_type(r, parameter);
    return decl_of(r, parent_of(r, parameter))->flags & DECL_STATIC ? type_meta(&r->pool, self)
                                                                    : self;
}

static const type *type_of_holder(resolver *r, symbol s)
{
    const decl *d = decl_of(r, s);
    if (d->type || d->flags & DECL_RECEIVER)
        return parameter_type(r, s);
    const type *expected = d->kind == DECL_PARAM ? parameter_from_context(r, s) : &unknown_type;
    if (d->kind == DECL_PARAM && !type_is_known(expected))
        expected = parameter_from_base(r, s);
    if (d->kind == DECL_PARAM && !type_is_known(expected))
        expected = fixture_type(r, s);
    return type_is_known(expected) ? expected : union_of_values(r, s);
}

static const type *compute_type(resolver *r, symbol s)
{
    const decl *d = read_decl(r, s);
    bool inferred = false;
    switch (d->kind) {
    case DECL_NAMESPACE:
        return type_new(&r->pool,
                        (type){.kind = TYPE_MODULE, .sym = s, .space = space_of_namespace(r, s)});
    case DECL_CLASS:
    case DECL_INTERFACE:
    case DECL_STRUCT:
    case DECL_ENUM:
        if (d->kind == DECL_INTERFACE && !d->name)
            return type_meta(&r->pool, generic_instance(r, s));
        return type_new(
            &r->pool,
            (type){.kind = TYPE_INSTANCE, .meta = 1, .sym = definition_of(r, s, &inferred)});
    case DECL_OBJECT:
        return type_new(&r->pool, (type){.kind = TYPE_INSTANCE, .sym = s});
    case DECL_TYPE_PARAM:
        return type_new(&r->pool, (type){.kind = TYPE_VARIABLE, .meta = 1, .sym = s});
    case DECL_ALIAS:
        if (!d->type && decl_of(r, parent_of(r, s))->kind == DECL_INTERFACE)
            return type_meta(&r->pool, bounds_of(r, s));
        return without_module(r, type_of(r, s.file, d->type));
    case DECL_IMPORT:
    case DECL_EXTENSION:
        return type_of(r, s.file, d->type);
    case DECL_VARIANT:
        return d->type ? written_type(r, s.file, d->type) : generic_instance(r, parent_of(r, s));
    default:
        return decl_holds_value(d) ? type_of_holder(r, s) : &unknown_type;
    }
}

const type *type_of_decl(resolver *r, symbol s)
{
    return cached_type(r, MEMO_DECL_TYPE, s, compute_type);
}

/* A function's written result, or else what it returns; `async def f(): return a` wraps that. */
static const type *compute_result(resolver *r, symbol function)
{
    const decl *d = read_decl(r, function);
    if (d->kind == DECL_VARIANT)
        return type_of_decl(r, function);
    if (d->type)
        return written_type(r, function.file, d->type);
    const type *returned = union_of_values(r, function);

    /* `def get(self): return None` is mostly a default, which says little of the overrides. */
    if (returned->kind == TYPE_NULL)
        returned = &unknown_type;
    if (!(d->flags & DECL_ASYNC))
        return returned;
    type promise = *prelude_type(r, r->ecosystem->promise_type);
    if (promise.kind != TYPE_INSTANCE || as_ancestor(r, returned, promise.sym, NULL))
        return returned;
    promise.args = &returned;
    promise.count = 1;
    return type_new(&r->pool, promise);
}

const type *result_of(resolver *r, symbol function)
{
    return cached_type(r, MEMO_RESULT, function, compute_result);
}
