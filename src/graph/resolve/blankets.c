/* blankets.c: extensions of every type that meets some bounds, as `impl<T: Read> Ext for T`.
 *
 * If a class is seen to meet the bounds, the interface is in its MRO. An external bound can also be
 * met out of sight, by a derive or in another library, so the rest are a member's last resort. */
#include "graph/resolve/resolver.h"

symbol_list blanket_extensions(resolver *r)
{
    return extension_entries(r, &(type){.kind = TYPE_VARIABLE}, EXTENSION_WITH_BASES);
}

/* An external type is known only by its last name. */
static bool is_among(const type *bound, const type *const *ancestors, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (ancestors[i]->kind == bound->kind &&
            (bound->kind == TYPE_EXTERNAL ? ancestors[i]->label.hash == bound->label.hash
                                          : symbol_equals(ancestors[i]->sym, bound->sym)))
            return true;
    return false;
}

bounds_count count_bounds(resolver *r, symbol blanket, const type *const *ancestors, uint32_t count)
{
    const type *bounds = bounds_of(r, self_type(r, blanket)->sym);
    bounds_count counts = {0};
    for (uint32_t i = 0; i < (bounds->kind == TYPE_UNION ? bounds->count : 1); i++) {
        const type *bound = bounds->kind == TYPE_UNION ? bounds->args[i] : bounds;
        if (!type_is_known(bound))
            continue;
        if (is_among(bound, ancestors, count))
            counts.met++;
        else if (bound->kind == TYPE_EXTERNAL)
            counts.unseen++;
        else
            counts.unmet++;
    }
    return counts;
}

/* An external type has members that we cannot see, so it must be a bound itself: `r: impl Read`. */
static bool may_apply(resolver *r, symbol blanket, const type *object)
{
    if (object->kind == TYPE_EXTERNAL)
        return count_bounds(r, blanket, &object, 1).met;
    const mro *ancestors = mro_of(r, object->sym);
    return !count_bounds(r, blanket, ancestors->items, ancestors->len).unmet;
}

const binding *blanket_member(resolver *r, const type *object, name wanted, name_role role)
{
    symbol_list blankets = role == ROLE_CALL ? blanket_extensions(r) : (symbol_list){0};
    candidate_set g;
    candidates_start(&g);
    for (uint32_t i = 0; i < blankets.len; i++) {
        const type *trait = interface_of_extension(r, blankets.items[i]);
        if (trait->kind == TYPE_INSTANCE && may_apply(r, blankets.items[i], object))
            gather_declared_members(r, &g, trait, wanted, role);
    }
    for (uint32_t i = 1; i < g.len; i++)
        if (!symbol_equals(g.items[i].owner->sym, g.items[0].owner->sym))
            return &no_binding;
    g.inferred = true;
    return g.len ? finish_binding(r, &g, object) : &no_binding;
}
