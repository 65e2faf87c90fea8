#include "graph/conformance.h"

#include "graph/resolve/resolver.h"

/* Whether the member is a field that a type must have, as in `interface I { size: number }`. In
 * other languages the field of an interface is a constant. */
static bool is_field_requirement(resolver *r, symbol member)
{
    const decl *d = decl_of(r, member);
    return d->kind == DECL_FIELD &&
           semantics_in(r, member.file)->interfaces == INTERFACES_STRUCTURAL &&
           (d->flags & DECL_ABSTRACT || decl_of(r, parent_of(r, member))->kind == DECL_INTERFACE);
}

static bool is_required(resolver *r, symbol member)
{
    const decl *d = decl_of(r, member);
    if (!decl_is_symbol(d) || d->flags & (DECL_OPTIONAL | DECL_CONDITIONAL))
        return false;
    return decl_is_callable(d) ? d->flags & DECL_ABSTRACT : is_field_requirement(r, member);
}

/* Parameters are counted where they tell overloads apart, or show that an interface is met. */
static bool takes_as_many(resolver *r, symbol given, symbol required)
{
    const semantics *rules = semantics_in(r, required.file);
    bool counts = semantics_compares_parameters(rules) || rules->interfaces == INTERFACES_IMPLICIT;
    return !counts || !decl_is_callable(decl_of(r, given)) ||
           match_parameters(r, (candidate){given, NULL}, (candidate){required, NULL}) >=
               PARAMETERS_AS_MANY;
}

/* An abstract member implements nothing, unless it is embedded: `struct{ io.Reader }` has Read. */
static bool implements(resolver *r, symbol given, symbol required)
{
    bool is_abstract = decl_of(r, given)->flags & DECL_ABSTRACT || is_field_requirement(r, given);
    return (!is_abstract || semantics_in(r, given.file)->inheritance == INHERITS_BY_EMBEDDING) &&
           takes_as_many(r, given, required);
}

static bool class_implements(resolver *r, symbol class, symbol required)
{
    const mro *ancestors = mro_of(r, class);
    CANDIDATE_SET(g);
    for (uint32_t i = 0; i < ancestors->len; i++)
        if (ancestors->items[i]->kind == TYPE_INSTANCE)
            gather_declared_members(r, &g, ancestors->items[i], name_of(r, required), ROLE_IMPORT);
    for (uint32_t i = 0; i < g.len; i++)
        if (implements(r, g.items[i].sym, required))
            return true;
    return g.value || r->hit_cap;
}

static bool extension_implements(resolver *r, symbol extension, symbol required)
{
    each_namesake(id, facts_in(r, extension.file), extension.decl, name_of(r, required).hash)
        if (takes_as_many(r, (symbol){extension.file, id}, required))
            return true;
    return false;
}

/* An extension must implement the interface `wanted` alone, and a class all its ancestors too. */
static void add_missing(resolver *r, symbol subtype, const type *wanted, op_id at,
                        missing_member_vec *out)
{
    bool is_extension = decl_of(r, subtype)->kind == DECL_EXTENSION;
    const mro *parts = mro_of(r, wanted->sym);
    for (uint32_t i = 0; i < (is_extension ? 1 : parts->len); i++) {
        symbol part = parts->items[i]->sym;
        if (parts->items[i]->kind != TYPE_INSTANCE)
            continue;
        each_member(id, facts_in(r, part.file), part.decl) {
            symbol required = {part.file, id};
            if (is_required(r, required) &&
                !(is_extension ? extension_implements(r, subtype, required)
                               : class_implements(r, subtype, required)))
                vec_push(out, (missing_member){subtype, required, at});
        }
    }
}

/* Whether a class may inherit bodies that we cannot see. An unknown interface gives none. */
static bool may_inherit_unseen(resolver *r, symbol class)
{
    const facts *f = facts_in(r, class.file);
    op_list bases = facts_list(f, facts_detail(f, class.decl)->bases);
    if (!recursion_enter(r))
        return true;
    bool may = class_generates_members(r, class);
    for (uint32_t i = 0; i < bases.len && !may; i++) {
        const op *named = &f->ops[facts_callee(f, bases.items[i])];
        const type *base = written_type(r, class.file, bases.items[i]);
        if (op_has_role(named) && named->sub == ROLE_IMPLEMENTS)
            continue;
        may = base->kind == TYPE_INSTANCE && !in_library(r, base->sym)
                  ? may_inherit_unseen(r, base->sym)
                  : class_is_open(r, base);
    }
    recursion_leave(r);
    return may;
}

void conformance_to_bases(resolver *r, symbol subtype, missing_member_vec *out)
{
    resolver_visit(r, subtype.file);
    const facts *f = facts_in(r, subtype.file);
    const decl *d = &f->decls[subtype.decl];
    bool is_concrete = d->kind == DECL_CLASS || d->kind == DECL_STRUCT;
    if (d->kind == DECL_EXTENSION
            ? facts_count_macros(f, subtype.decl) > 0
            : !is_concrete || d->flags & DECL_ABSTRACT ||
                  semantics_in(r, subtype.file)->inheritance == INHERITS_BY_EMBEDDING ||
                  may_inherit_unseen(r, subtype))
        return;
    each_of(base_op, facts_list(f, facts_detail(f, subtype.decl)->bases)) {
        const type *base = written_type(r, subtype.file, *base_op);
        if (base->kind == TYPE_INSTANCE)
            add_missing(r, subtype, base, facts_callee(f, *base_op), out);
    }
}

bool decl_is_structural(const semantics *rules, const decl *d)
{
    return d->kind == DECL_INTERFACE &&
           (rules->interfaces == INTERFACES_STRUCTURAL || d->flags & DECL_STRUCTURAL);
}

static void check_value(resolver *r, op_id value, const type *wanted, void *out)
{
    if (wanted->inferred || wanted->kind != TYPE_INSTANCE || wanted->meta ||
        !decl_is_structural(type_semantics(r, wanted), decl_of(r, wanted->sym)))
        return;
    const type *given = type_of(r, r->home, value);
    const decl *d = given->kind == TYPE_INSTANCE ? decl_of(r, given->sym) : NULL;
    if (d && (d->kind == DECL_CLASS || d->kind == DECL_STRUCT) && !given->meta &&
        !(d->flags & DECL_ABSTRACT) && !in_library(r, given->sym) &&
        !may_inherit_unseen(r, given->sym))
        add_missing(r, given->sym, wanted, value, out);
}

void conformance_of_values(resolver *r, file_id file, missing_member_vec *out)
{
    each_conversion(r, file, check_value, out);
}

bool overrides_nothing(resolver *r, symbol method, bool by_types)
{
    resolver_visit(r, method.file);
    const facts *f = facts_in(r, method.file);
    symbol owner = parent_of(r, method);
    op_list bases = facts_list(f, facts_detail(f, owner.decl)->bases);
    const type *root = prelude_type(r, r->ecosystem->root_class);
    for (uint32_t i = 0; i <= bases.len; i++) {
        const type *base = i < bases.len ? written_type(r, method.file, bases.items[i]) : root;

        /* An extension's members are its interface's own, whatever that one inherits. */
        bool is_open = decl_of(r, owner)->kind == DECL_EXTENSION
                           ? base->kind != TYPE_INSTANCE || in_library(r, base->sym)
                           : class_is_open(r, base);
        if (i < bases.len && is_open)
            return false;
        const binding *found = member_of(r, base, name_of(r, method), ROLE_IMPORT);
        for (uint32_t nth = 0; nth < found->len; nth++)
            if (!symbol_equals(found->items[nth].sym, method) &&
                (by_types ? may_override(r, (candidate){method, NULL}, found->items[nth])
                          : takes_as_many(r, method, found->items[nth].sym)))
                return false;
    }
    return !r->hit_cap;
}
