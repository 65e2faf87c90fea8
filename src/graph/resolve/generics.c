/* generics.c: binds type variables, and substitutes their values. */
#include "graph/resolve/resolver.h"

static int index_of(const substitution *sub, symbol variable)
{
    for (uint32_t i = 0; i < sub->len; i++)
        if (symbol_equals(sub->variables[i], variable))
            return i;
    return -1;
}

/* Type parameters come before members and locals, so the search can stop at the first of those. */
static decl_id next_type_parameter(const facts *f, decl_id id)
{
    while (id && (f->decls[id].kind == DECL_PARAM || f->decls[id].flags & DECL_HIDDEN) &&
           f->decls[id].kind != DECL_TYPE_PARAM)
        id = f->decls[id].sibling;
    return id && f->decls[id].kind == DECL_TYPE_PARAM ? id : 0;
}

#define each_type_parameter(id, f, generic)                                  \
    for (decl_id id = next_type_parameter(f, (f)->decls[generic].child); id; \
         id = next_type_parameter(f, (f)->decls[id].sibling))

/* Whose type parameters a declaration takes: a variant its enum's, and an unnamed type, as in
 * `interface Box<T> { ref: { current: T } }`, those of the nearest generic around it. */
static symbol generic_of(resolver *r, symbol s)
{
    const decl *d = read_decl(r, s);
    bool is_unnamed = d->kind == DECL_INTERFACE && !d->name;
    if (d->kind != DECL_VARIANT && !is_unnamed)
        return s;
    const facts *f = facts_in(r, s.file);
    for (symbol outer = parent_of(r, s); outer.decl; outer = parent_of(r, outer))
        if (next_type_parameter(f, read_decl(r, outer)->child) || !is_unnamed)
            return outer;
    return s;
}

void bind_parameters(resolver *r, substitution *sub, symbol generic, const type *const *args,
                     uint32_t count)
{
    generic = generic_of(r, generic);
    const facts *f = facts_in(r, generic.file);
    uint32_t nth = 0;
    each_type_parameter(id, f, generic.decl) {
        symbol variable = {generic.file, id};
        const type *value = nth < count ? args[nth] : NULL;
        nth++;

        /* An unknown argument is left unbound, so that the variable's bounds still apply. */
        if (value && value->kind == TYPE_UNKNOWN && facts_detail(f, id)->bases)
            value = NULL;
        if (sub->len == MAX_SUBSTITUTIONS) {
            r->hit_cap = true;
            break;
        }
        sub->variables[sub->len] = variable;
        sub->values[sub->len++] = value;
    }
}

int type_parameter_place(resolver *r, symbol generic, name wanted)
{
    const facts *f = facts_in(r, generic.file);
    int place = 0;
    read_decl(r, generic);
    each_type_parameter(id, f, generic.decl) {
        if (f->string_hashes[f->decls[id].name] == wanted.hash)
            return place;
        place++;
    }
    return -1;
}

void bind_member(resolver *r, substitution *sub, candidate member, const type *receiver)
{
    sub->len = 0;
    sub->self =
        receiver && receiver->kind != TYPE_MODULE ? type_instance(&r->pool, receiver) : NULL;
    const type *owner = member.owner;

    /* A class named without arguments, as in `Box::new(x)`, leaves its variables to be inferred. */
    bool is_bare =
        owner && receiver && !receiver->count && symbol_equals(owner->sym, receiver->sym);
    if (owner && owner->kind == TYPE_INSTANCE)
        bind_parameters(r, sub, owner->sym, owner->args, is_bare ? 0 : owner->count);
    symbol parent = parent_of(r, member.sym);
    if (decl_of(r, parent)->kind == DECL_EXTENSION) {
        bind_parameters(r, sub, parent, NULL, 0);
        if (owner && !is_bare)
            unify_types(r, sub, self_type(r, parent), owner);
    }
}

static void unify_variable(resolver *r, substitution *sub, const type *variable, const type *actual)
{
    int index = index_of(sub, variable->sym);
    if (index < 0 || sub->values[index] ||
        (variable->meta && !actual->meta && actual->kind == TYPE_INSTANCE))
        return;
    if (variable->meta)
        actual = type_instance(&r->pool, actual);
    sub->values[index] =
        type_with_pointers(&r->pool, actual, -MIN(variable->pointers, actual->pointers));

    /* `F: Fn(A) -> R` binds R through F. */
    const type *bounds = bounds_of(r, variable->sym);
    if (bounds->is_open)
        unify_types(r, sub, bounds, actual);
}

static void unify_each(resolver *r, substitution *sub, const type *pattern, const type *actual)
{
    for (uint32_t i = 0; i < MIN(pattern->count, actual->count); i++)
        unify_types(r, sub, pattern->args[i], actual->args[i]);
}

static void unify_callable(resolver *r, substitution *sub, const type *pattern, const type *actual)
{
    const type *wanted = signature_of(r, pattern);
    if (!wanted || !wanted->is_open)
        return;

    /* In `map(r => r.id)` the closure's parameters wait for this call, so only its result
     * counts. */
    if (actual->kind == TYPE_FUNCTION && !decl_of(r, actual->sym)->name) {
        if (wanted->base->is_open)
            unify_types(r, sub, wanted->base, result_of(r, actual->sym));
        return;
    }
    const type *given = signature_of(r, actual);
    if (given) {
        unify_types(r, sub, wanted->base, given->base);
        unify_each(r, sub, wanted, given);
    }
}

/* A library takes its options as a literal, whose entries bind the variables of those members. */
static bool unify_entries(resolver *r, substitution *sub, const type *pattern, const type *literal,
                          void (*unify)(resolver *, substitution *, const type *, const type *))
{
    if (literal->kind != TYPE_INSTANCE || !graph_is_dependency(r->revision, pattern->sym.file) ||
        read_decl(r, literal->sym)->kind != DECL_OBJECT)
        return false;
    const facts *f = facts_in(r, literal->sym.file);
    record_member_list(r, literal->sym);
    each_member(id, f, literal->sym.decl) {
        name key = name_in(f, f->decls[id].name);
        const type *wanted = type_of_binding(r, member_of(r, pattern, key, ROLE_READ), ROLE_READ);
        if (wanted->is_open)
            unify(r, sub, wanted,
                  type_of_binding(r, member_of(r, literal, key, ROLE_READ), ROLE_READ));
    }
    return !facts_detail(f, literal->sym.decl)->bases;
}

/* Passing an `ArrayList<Row>` as a `List<T>` binds T to Row. */
static void unify_instance(resolver *r, substitution *sub, const type *pattern, const type *actual)
{
    if (actual->kind == TYPE_VARIABLE)
        actual = bounds_of(r, actual->sym);
    if (actual->kind == TYPE_TUPLE && pattern->count == 1 && actual->count) {
        unify_types(r, sub, pattern->args[0], actual->args[0]);
    } else if (actual->kind == TYPE_UNION) {
        for (uint32_t i = 0; i < actual->count; i++)
            unify_types(r, sub, pattern, actual->args[i]);
    } else {
        const type *ancestor = as_ancestor(r, actual, pattern->sym, NULL);
        const type *inner =
            ancestor || actual->kind != TYPE_INSTANCE ? NULL : deref_type(r, actual);
        if (ancestor)
            unify_each(r, sub, pattern, ancestor);
        else if (inner)
            unify_types(r, sub, pattern, inner);
        else if (actual->kind != TYPE_INSTANCE || actual->meta)
            unify_callable(r, sub, pattern, actual);
        else
            unify_entries(r, sub, pattern, actual, unify_types);
    }
}

void unify_types(resolver *r, substitution *sub, const type *pattern, const type *actual)
{
    if (!pattern->is_open || !type_is_known(actual) || !recursion_enter(r))
        return;
    switch (pattern->kind) {
    case TYPE_VARIABLE:
        unify_variable(r, sub, pattern, actual);
        break;
    case TYPE_INSTANCE:
        unify_instance(r, sub, pattern, actual);
        break;
    case TYPE_SIGNATURE:
        unify_callable(r, sub, pattern, actual);
        break;
    case TYPE_TUPLE:
        if (actual->kind == TYPE_TUPLE)
            unify_each(r, sub, pattern, actual);
        break;
    case TYPE_UNION:
        /* In `T | Promise<T>`, the bare variable takes what no structure has matched. */
        for (int bare = 0; bare <= 1; bare++)
            for (uint32_t i = 0; i < pattern->count; i++)
                if ((pattern->args[i]->kind == TYPE_VARIABLE) == bare)
                    unify_types(r, sub, pattern->args[i], actual);
        break;
    default:
        break;
    }
    recursion_leave(r);
}

void bind_undecided(resolver *r, substitution *sub, const type *pattern, const type *actual)
{
    if (!pattern->is_open || !recursion_enter(r))
        return;
    int index = pattern->kind == TYPE_VARIABLE ? index_of(sub, pattern->sym) : -1;
    if (index >= 0 && !sub->values[index])
        sub->values[index] = &unknown_type;
    if (pattern->kind == TYPE_SIGNATURE)
        bind_undecided(r, sub, pattern->base, &unknown_type);
    else if (pattern->kind != TYPE_INSTANCE ||
             !unify_entries(r, sub, pattern, actual, bind_undecided))
        for (uint32_t i = 0; i < pattern->count; i++)
            bind_undecided(r, sub, pattern->args[i],
                           pattern->kind == TYPE_UNION ? actual : &unknown_type);
    recursion_leave(r);
}

/* `value` with the levels that were written on `slot`: `T*` becomes `Row*`. */
static const type *in_place_of(resolver *r, const type *slot, const type *value)
{
    for (int level = 0; level < slot->meta; level++)
        value = type_meta(&r->pool, value);
    return type_inferred(&r->pool, type_with_pointers(&r->pool, value, slot->pointers),
                         slot->inferred);
}

/* `I::Item` is Row if I is an `Iterator<Item = Row>`. */
const type *associated_type(resolver *r, const type *t, name wanted)
{
    for (uint32_t i = 0; t->kind == TYPE_UNION && i < t->count; i++) {
        const type *found = associated_type(r, t->args[i], wanted);
        if (found)
            return found;
    }
    const mro *ancestors = t->kind == TYPE_INSTANCE ? mro_of(r, t->sym) : NULL;
    for (uint32_t i = 0; ancestors && i < ancestors->len; i++) {
        const type *ancestor = ancestors->items[i];
        bool is_trait =
            ancestor->kind == TYPE_INSTANCE && decl_of(r, ancestor->sym)->kind == DECL_INTERFACE;
        int place = is_trait ? type_parameter_place(r, ancestor->sym, wanted) : -1;
        if (place < 0)
            continue;
        const type *given = type_arg(seen_from(r, t, ancestor), place);
        return type_is_known(given) ? given : type_arg(generic_instance(r, ancestor->sym), place);
    }
    return NULL;
}

const type *substitute_type(resolver *r, const substitution *sub, const type *t)
{
    if (!t->is_open)
        return t;
    if (t->kind == TYPE_VARIABLE) {
        int index = index_of(sub, t->sym);
        return index >= 0 && sub->values[index] ? in_place_of(r, t, sub->values[index]) : t;
    }
    const type *self = t->is_self ? sub->self : NULL;
    if (self && (self->count || !t->count || !symbol_equals(self->sym, t->sym)))
        return in_place_of(r, t, type_with_pointers(&r->pool, self, -self->pointers));

    TYPE_LIST(args);
    for (uint32_t i = 0; i < t->count; i++)
        type_list_add(&args, substitute_type(r, sub, t->args[i]));
    if (t->kind == TYPE_UNION)
        return type_inferred(&r->pool, type_union(&r->pool, &args), t->inferred);
    type copy = *t;
    copy.args = args.items;
    copy.is_self &= !self;
    if (t->base && t->kind != TYPE_EXTERNAL)
        copy.base = substitute_type(r, sub, t->base);
    if (t->kind != TYPE_PROJECTION || copy.base->kind == TYPE_VARIABLE)
        return type_new(&r->pool, copy);
    const type *member =
        type_of_binding(r, member_of(r, copy.base, t->label, ROLE_TYPE), ROLE_TYPE);
    return in_place_of(r, t, type_instance(&r->pool, member));
}

const type *seen_from(resolver *r, const type *instance, const type *t)
{
    if (!t->is_open || !instance->count)
        return t;
    substitution sub;
    sub.len = 0;
    sub.self = NULL;
    bind_parameters(r, &sub, instance->sym, instance->args, instance->count);
    return substitute_type(r, &sub, t);
}

const type *generic_instance(resolver *r, symbol class)
{
    const facts *f = facts_in(r, class.file);
    TYPE_LIST(variables);
    each_type_parameter(id, f, generic_of(r, class).decl)
        type_list_add(&variables,
                      type_new(&r->pool, (type){.kind = TYPE_VARIABLE, .sym = {class.file, id}}));
    return type_new(&r->pool, (type){.kind = TYPE_INSTANCE,
                                     .sym = class,
                                     .count = variables.len,
                                     .args = variables.items});
}
