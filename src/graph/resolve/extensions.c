/* extensions.c: the members that are written outside their type. */
#include "graph/resolve/resolver.h"

static bool extends(resolver *r, symbol extension, const type *target)
{
    const type *own = self_type(r, extension);
    if (own->kind != target->kind)
        return false;
    if (own->kind == TYPE_EXTERNAL)
        return own->label.hash == target->label.hash;
    if (own->kind == TYPE_MODULE && own->space)
        return own->space == target->space;
    return own->kind == TYPE_VARIABLE || symbol_equals(own->sym, target->sym);
}

/* `void C::f() {}` may lie in a file with other includes than the home file's, so that its C does
 * not resolve from here. Then it is enough that both are in the same namespace. */
static bool lies_beside(resolver *r, symbol extension, const type *target)
{
    return r->ecosystem->modules == MODULES_INCLUDES && target->sym.file &&
           self_type(r, extension)->kind == TYPE_EXTERNAL &&
           space_of_namespace(r, parent_of(r, extension)) ==
               space_of_namespace(r, parent_of(r, target->sym));
}

static bool brings_by_wildcard(resolver *r, const decl *d, name wanted)
{
    const type *from = d->flags & DECL_WILDCARD ? type_of(r, r->home, d->type) : &unknown_type;
    return from->kind == TYPE_MODULE && module_member(r, from, wanted, ROLE_TYPE)->len;
}

/* Whether the home file spells the name, or has it from an `import a.*`. */
static bool may_be_imported(resolver *r, name wanted)
{
    const void *known;
    memo *entry = memo_begin(r, MEMO_IMPORTED, 0, wanted.hash, &known);
    if (!entry)
        return known;
    const facts *f = facts_in(r, r->home);
    bool may = false;
    for (string_id id = 1; !may && id < f->string_count; id++)
        may = f->string_hashes[id] == wanted.hash;
    for (decl_id id = 1; !may && id < f->decl_count; id++)
        may = brings_by_wildcard(r, &f->decls[id], wanted);
    return memo_end(r, entry, may ? f : NULL);
}

/* A dependency knows no type of the project. What it adds to a standard type, or to every type,
 * holds only where its own interface is imported: else each library's `len` would be every
 * string's. */
static bool is_out_of_reach(resolver *r, symbol extension, const type *target)
{
    if (!graph_is_dependency(r->revision, extension.file))
        return false;
    bool is_declared = target->kind != TYPE_VARIABLE && target->sym.file;
    if (is_declared && graph_unit(r->revision, target->sym.file)->tier != TIER_BUILT_IN)
        return !graph_is_dependency(r->revision, target->sym.file);
    const facts *f = facts_in(r, extension.file);
    read_decl(r, extension);
    op_list bases = facts_list(f, facts_detail(f, extension.decl)->bases);
    if (!bases.len)
        return false;
    slice interface = facts_callee_name(f, bases.items[0]);
    if (!may_be_imported(r, (name){hash_text(interface), interface.ptr}))
        return true;
    file_id owner = interface_of_extension(r, extension)->sym.file;
    return !owner || !graph_is_dependency(r->revision, owner);
}

symbol_list extension_entries(resolver *r, const type *target, uint64_t what)
{
    uint64_t type_name = target->kind == TYPE_EXTERNAL   ? target->label.hash
                         : target->kind == TYPE_VARIABLE ? r->star.hash
                         : target->sym.file              ? name_of(r, target->sym).hash
                                                         : 0;
    uint64_t subject = extension_subject(r->ecosystem->name, type_name);
    lookup_key any = key_of(KEY_EXTENDS, subject, EXTENSION_ANY);
    if (!type_name || !postings_find(r->revision->exports, any).len) {
        /* Most types have none, and one key then stands for all the questions about them. */
        record_lookup(r, any);
        return (symbol_list){0};
    }
    lookup_key key = key_of(KEY_EXTENDS, subject, what);
    symbol_list found = what == EXTENSION_ANY ? read_published(r, key, NULL)
                                              : read_published_near(r, key, target->sym.file);

    symbol *kept = (symbol *)found.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < found.len; i++) {
        symbol entry = found.items[i];
        bool is_mark = what == EXTENSION_ANY || what == EXTENSION_WITH_BASES;
        symbol extension = is_mark ? entry : parent_of(r, entry);
        if (decl_of(r, extension)->kind == DECL_EXTENSION &&
            (is_mark || name_of(r, entry).hash == what) && !is_out_of_reach(r, extension, target) &&
            (extends(r, extension, target) || lies_beside(r, extension, target)))
            kept[count++] = entry;
    }
    return (symbol_list){kept, count};
}

const type *interface_of_extension(resolver *r, symbol extension)
{
    const facts *f = facts_in(r, extension.file);
    read_decl(r, extension);
    op_list bases = facts_list(f, facts_detail(f, extension.decl)->bases);
    return written_type(r, extension.file, bases.len ? bases.items[0] : 0);
}

static bool is_for_interface(const resolver *r, symbol member)
{
    return facts_detail(facts_in(r, member.file), decl_of(r, member)->parent)->bases;
}

/* `#[cfg(x)] impl Lock` is for another build's own Lock, if the default build imports that name. */
static bool is_for_other_build(resolver *r, symbol member, const type *extended)
{
    return extended->kind == TYPE_EXTERNAL && is_unbuilt(r, member);
}

/* `a.f()` finds the `f` of `impl A` before that of `impl Trait for A`. */
void gather_extension_members(resolver *r, candidate_set *g, const type *ancestor, name wanted,
                              name_role role)
{
    symbol_list extra = extension_entries(r, ancestor, wanted.hash);
    bool is_hidden_by_external = false;
    vec_each(member, &extra) {
        if (is_for_interface(r, *member))
            is_hidden_by_external |= (read_decl(r, *member)->flags & DECL_EXPLICIT) != 0;
        else if (!is_for_other_build(r, *member, ancestor))
            gather_candidate(r, g, *member, ancestor, role);
    }
    if (g->len)
        return;
    if (is_hidden_by_external) {
        g->value = type_external(&r->pool, NULL, wanted);
        return;
    }
    vec_each(member, &extra)
        if (is_for_interface(r, *member))
            gather_candidate(r, g, *member, ancestor, role);
}

/* A blanket extension is of every type that meets some bounds, as `impl<T: Read> Ext for T`. If a
 * class is seen to meet them, the interface is in its MRO. An external bound can also be met out of
 * sight, by a derive or in another library, so the rest are a member's last resort. */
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
    CANDIDATE_SET(g);
    each_of(blanket, role == ROLE_CALL ? blanket_extensions(r) : (symbol_list){0}) {
        const type *trait = interface_of_extension(r, *blanket);
        if (trait->kind == TYPE_INSTANCE && may_apply(r, *blanket, object))
            gather_declared_members(r, &g, trait, wanted, role);
    }
    for (uint32_t i = 1; i < g.len; i++)
        if (!symbol_equals(g.items[i].owner->sym, g.items[0].owner->sym))
            return &no_binding;
    g.inferred = true;
    return g.len ? finish_binding(r, &g, object) : &no_binding;
}
