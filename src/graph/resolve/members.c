/* members.c: the member of a type or a module. */
#include "graph/resolve/resolver.h"

enum {
    MAX_DEREFS = 4
};

/* An importer sees `export function f`, and the file itself does not see `export { f as g }`. */
static bool is_visible(const resolver *r, file_id file, const decl *d, bool from_outside)
{
    if (d->kind == DECL_TYPE_PARAM)
        return false;
    if (!from_outside)
        return !(d->flags & DECL_EXPORT_ONLY);
    if (semantics_in(r, file)->visibility == VISIBLE_IF_EXPORTED)
        return d->flags & (DECL_EXPORTED | DECL_EXPORT_ONLY);
    return d->kind != DECL_IMPORT || r->ecosystem->modules != MODULES_PACKAGES;
}

/* A namesake that is not built, as `#[cfg(windows)] fn f`, counts only if no other does. */
void gather_own_members(resolver *r, candidate_set *g, symbol container, name wanted,
                        name_role role, bool from_outside)
{
    const decl *decls = facts_in(r, container.file)->decls;
    decl_id first = read_members(r, container, wanted);
    bool has_namesakes = first && decls[first].namesake, has_unbuilt = false;
    for (int unbuilt = 0; unbuilt <= (has_unbuilt && !has_candidates(g)); unbuilt++) {
        for (decl_id id = first; id && g->len < MAX_CANDIDATES; id = decls[id].namesake) {
            symbol s = {container.file, id};
            if ((has_namesakes && is_unbuilt(r, s)) != unbuilt)
                has_unbuilt = true;
            else if (is_visible(r, container.file, &decls[id], from_outside))
                gather_candidate(r, g, s, NULL, role);
        }
    }
    g->inferred |= has_unbuilt;
}

/* Whether the module keeps the name from wildcard imports, as `def _helper` or `__all__` does. */
static bool withholds(resolver *r, symbol module, name wanted)
{
    bool filters = module.file && semantics_in(r, module.file)->visibility == VISIBLE_BY_CONVENTION;
    decl_id first = filters ? read_members(r, module, wanted) : 0;
    return first && !(read_decl(r, (symbol){module.file, first})->flags & DECL_PUBLIC);
}

static void gather_from_wildcard(resolver *r, candidate_set *g, symbol wildcard, name wanted,
                                 name_role role)
{
    const type *from = type_of(r, wildcard.file, read_decl(r, wildcard)->type);
    if (from->kind == TYPE_MODULE) {
        if (!withholds(r, from->sym, wanted))
            gather_binding(r, g, wildcard.file, module_member(r, from, wanted, role), role);
    } else if (from->kind == TYPE_INSTANCE) {
        const binding *found = member_of(r, from, wanted, role);
        if (found->len)
            gather_binding(r, g, wildcard.file, found, role);
    }
}

/* Whether a further `import a.*` matters: it adds overloads, or replaces if the last one wins. */
static bool wants_more(const resolver *r, file_id importer, const candidate_set *g)
{
    const semantics *rules = semantics_in(r, importer);
    return !has_candidates(g) || rules->overloads == OVERLOADS_LAST_WINS ||
           (semantics_resolves_overloads(rules) && g->len &&
            decl_is_callable(decl_of(r, g->items[0].sym)));
}

void gather_wildcards(resolver *r, candidate_set *g, symbol container, name wanted, name_role role,
                      bool from_outside)
{
    const decl *decls = facts_in(r, container.file)->decls;
    decl_id first = read_members(r, container, r->star);
    for (int unbuilt = 0; unbuilt <= !!r->ecosystem->may_be_built; unbuilt++) {
        for (decl_id id = first; id && wants_more(r, container.file, g); id = decls[id].namesake) {
            symbol s = {container.file, id};
            if (decls[id].kind == DECL_IMPORT &&
                is_visible(r, container.file, &decls[id], from_outside) &&
                is_unbuilt(r, s) == unbuilt)
                gather_from_wildcard(r, g, s, wanted, role);
        }
    }

    symbol_list shared = space_wildcards(r, space_of_namespace(r, container));
    for (uint32_t i = 0; i < shared.len && wants_more(r, container.file, g); i++)
        if (shared.items[i].file != container.file &&
            decl_of(r, shared.items[i])->flags & DECL_WILDCARD)
            gather_from_wildcard(r, g, shared.items[i], wanted, role);
}

/* `import { Options } from "./a.js"` finds a type that only `a.d.ts` has, but not such a value. */
static const binding *declared_type(resolver *r, symbol module, name wanted, name_role role)
{
    bool may_be_declared =
        r->ecosystem->declarations_of && role > ROLE_CALL && module.file && !module.decl;
    file_id file = may_be_declared ? r->ecosystem->declarations_of(&r->rules_view, module.file) : 0;
    if (!file)
        return &no_binding;
    const binding *found =
        module_member(r, module_type(r, (module_ref){MODULE_FILE, file, NULL}), wanted, role);
    const decl *first = found->len ? decl_of(r, found->items[0].sym) : NULL;
    bool is_type = first && (first->kind == DECL_INTERFACE || first->kind == DECL_ALIAS);
    return is_type ? found : &no_binding;
}

const binding *module_member(resolver *r, const type *module, name wanted, name_role role)
{
    const void *known;
    uint64_t subject = hash_mix(symbol_number(module->sym), module->space);
    memo *entry = memo_begin(r, MEMO_MODULE_MEMBER, subject, wanted.hash + role, &known);
    if (!entry)
        return known ? known : &no_binding;

    CANDIDATE_SET(g);
    if (module->sym.file && !(module->space && r->ecosystem->modules == MODULES_INCLUDES))
        gather_own_members(r, &g, module->sym, wanted, role, true);
    if (!has_candidates(&g))
        gather_from_space(r, &g, module->space, wanted, role);
    if (!has_candidates(&g) && module->sym.file)
        gather_wildcards(r, &g, module->sym, wanted, role, true);
    const binding *found = finish_binding(r, &g, NULL);
    return memo_end(r, entry,
                    binding_has_any(found) ? found : declared_type(r, module->sym, wanted, role));
}

const type *without_module(resolver *r, const type *t)
{
    for (int hops = 0;
         hops < MAX_DEREFS && t->kind == TYPE_MODULE && r->module_value.text && t->sym.file;
         hops++) {
        CANDIDATE_SET(g);
        gather_own_members(r, &g, t->sym, r->module_value, ROLE_IMPORT, true);
        if (!has_candidates(&g))
            break;
        t = type_of_binding(r, finish_binding(r, &g, NULL), ROLE_READ);
    }
    return t;
}

/* The namespace or macro of that name directly in `outer`; with no file if there is none. */
static symbol inner_module(resolver *r, symbol outer, slice wanted)
{
    const decl *decls = facts_in(r, outer.file)->decls;
    decl_id id = read_members(r, outer, name_from(arena_strdup(&r->pool, wanted)));
    while (id && decls[id].kind != DECL_NAMESPACE && decls[id].kind != DECL_MACRO)
        id = decls[id].namesake;
    return id ? (symbol){outer.file, id} : (symbol){0};
}

const binding *module_binding(resolver *r, module_ref module, name_role role)
{
    slice path = slice_of(module.name ? module.name : "");
    if (module.kind != MODULE_FILE || !slice_starts_with(path, MODULE_INNER))
        return module.kind == MODULE_UNKNOWN || role == ROLE_MACRO
                   ? &no_binding
                   : value_binding(r, module_type(r, module));

    symbol inner = {module.file, 0};
    for (slice part; inner.file && slice_next(&path, ':', &part);)
        inner = part.len ? inner_module(r, inner, part) : inner;
    CANDIDATE_SET(g);
    if (inner.file)
        gather_candidate(r, &g, inner, NULL, role);
    return finish_binding(r, &g, NULL);
}

static const binding *external_member(resolver *r, const type *object, name wanted)
{
    return value_binding(r, type_external(&r->pool, object, wanted));
}

/* After `export = f`, the module also has the members of a namespace that is named `f`. */
static const binding *member_of_merged(resolver *r, const type *module, name wanted, name_role role)
{
    CANDIDATE_SET(g);
    if (r->module_value.text && module->sym.file)
        gather_own_members(r, &g, module->sym, r->module_value, ROLE_IMPORT, true);
    const binding *found = &no_binding;
    for (uint32_t i = 0; i < g.len && !binding_has_any(found); i++)
        if (decl_of(r, g.items[i].sym)->kind == DECL_NAMESPACE)
            found = module_member(r, type_of_decl(r, g.items[i].sym), wanted, role);
    return found;
}

/* `a.b` is a name in the module, a member of what the module stands for, or a submodule. */
static const binding *member_of_module(resolver *r, const type *module, name wanted, name_role role)
{
    const binding *found = module_member(r, module, wanted, role);
    if (binding_has_any(found))
        return found;
    if (wanted.hash == r->module_default.hash && !module->sym.decl)
        return value_binding(r, module);
    if (binding_has_any(found = member_of_merged(r, module, wanted, role)))
        return found;
    const type *value = without_module(r, module);
    if (value->kind != TYPE_MODULE)
        return member_of(r, value, wanted, role);
    if (value != module && binding_has_any(found = module_member(r, value, wanted, role)))
        return found;

    bool is_whole = !module->sym.decl;
    if (is_whole && r->ecosystem->resolve_submodule) {
        module_ref inner =
            r->ecosystem->resolve_submodule(&r->rules_view, module->module, slice_of(wanted.text));
        if (binding_has_any(found = module_binding(r, inner, role)))
            return found;
    }

    /* A library table lists only part of its module, and a space may go on outside the project. */
    if (module->sym.file && !in_library(r, module->sym) && !module->space)
        return &no_binding;
    const char *label = is_whole ? module->module.name : name_of(r, module->sym).text;
    return external_member(r, type_external(&r->pool, NULL, name_from(label ? label : "")), wanted);
}

void gather_declared_members(resolver *r, candidate_set *g, const type *ancestor, name wanted,
                             name_role role)
{
    if (ancestor->kind == TYPE_INSTANCE) {
        const decl *decls = facts_in(r, ancestor->sym.file)->decls;
        for (decl_id id = read_members(r, ancestor->sym, wanted); id && g->len < MAX_CANDIDATES;
             id = decls[id].namesake)
            if (decls[id].kind != DECL_TYPE_PARAM)
                gather_candidate(r, g, (symbol){ancestor->sym.file, id}, ancestor, role);
    }

    /* `void C::f() {}` only defines what the class lists. It counts if a macro did the listing. */
    if (type_semantics(r, ancestor)->extensions == EXTENSIONS_DEFINE_MEMBERS &&
        (g->len || role != ROLE_CALL))
        return;
    gather_extension_members(r, g, ancestor, wanted, role);
    keep_own_build(r, g);
}

/* Whether the bases matter too: for more overloads, or for the type of `self.db = db`. */
static bool search_goes_on(const resolver *r, const candidate_set *g)
{
    if (!g->len)
        return !g->value;
    symbol last = g->items[g->len - 1].sym;
    const decl *d = decl_of(r, last);
    return decl_is_callable(d) ? semantics_in(r, last.file)->hiding == HIDES_BY_SIGNATURE &&
                                     d->kind != DECL_CONSTRUCTOR
                               : d->kind == DECL_FIELD && !d->type;
}

/* A base's `private void f()` is not inherited, though `super.f()` may name it. */
static void gather_inherited(resolver *r, candidate_set *g, const type *ancestor, name wanted,
                             name_role role, bool through_super)
{
    uint32_t kept = g->len;
    gather_declared_members(r, g, ancestor, wanted, role);
    if (through_super || type_semantics(r, ancestor)->visibility != VISIBLE_UNLESS_PRIVATE)
        return;
    for (uint32_t i = kept; i < g->len; i++)
        if (!(decl_of(r, g->items[i].sym)->flags & DECL_INTERNAL))
            g->items[kept++] = g->items[i];
    g->len = kept;
}

/* In `class C(Lib, Base)`, the external Lib may have a member that wins over Base's. */
static bool may_be_hidden(const resolver *r, const mro *ancestors, uint32_t nth)
{
    inheritance_rule order = semantics_in(r, ancestors->items[0]->sym.file)->inheritance;
    for (uint32_t i = 1; i < nth; i++)
        if (ancestors->items[i]->kind == TYPE_EXTERNAL &&
            (order == INHERITS_C3 || (order == INHERITS_BY_EMBEDDING &&
                                      ancestors->distances[i] < ancestors->distances[nth])))
            return true;
    return false;
}

/* The owners of the candidates are in terms of the class's own type variables. */
static const binding *class_member(resolver *r, symbol class, name wanted, name_role role,
                                   bool skip_own)
{
    const void *known;
    memo *entry = memo_begin(r, MEMO_CLASS_MEMBER, symbol_number(class),
                             wanted.hash + 2 * role + skip_own, &known);
    if (!entry)
        return known ? known : &no_binding;

    /* Own members come without the MRO, which may need this very name: `class A extends A.B`. */
    CANDIDATE_SET(g);
    if (!skip_own)
        gather_declared_members(r, &g, generic_instance(r, class), wanted, role);
    if (search_goes_on(r, &g)) {
        const mro *ancestors = mro_of(r, class);
        for (uint32_t i = 1; i < ancestors->len && search_goes_on(r, &g); i++) {
            bool had_any = g.len;
            if (ancestors->items[i]->kind == TYPE_INSTANCE)
                gather_inherited(r, &g, ancestors->items[i], wanted, role, skip_own);
            g.inferred |= g.len && !had_any && may_be_hidden(r, ancestors, i);
        }
    }
    return memo_end(r, entry, finish_binding(r, &g, NULL));
}

static const binding *on_receiver(resolver *r, const binding *found, const type *object)
{
    binding *own = arena_memdup(&r->pool, found, sizeof *found);
    own->receiver = object;
    own->inferred |= object->inferred;
    if (!object->count || !found->len)
        return own;
    candidate *items = arena_memdup(&r->pool, found->items, found->len * sizeof *items);
    for (uint32_t i = 0; i < found->len; i++)
        if (items[i].owner)
            items[i].owner = seen_from(r, object, items[i].owner);
    own->items = items;
    return own;
}

/* A table leaves out members of its own. What a dependency's type seems to lack may be the
 * project's, through a mapped type or a proxy. */
static const type *unlisted_part(resolver *r, symbol class)
{
    const char *module = typed_module_of(r, class.file);
    const type *owner = *module ? type_external(&r->pool, NULL, name_from(module)) : NULL;
    return type_inferred(&r->pool, type_external(&r->pool, owner, name_of(r, class)),
                         graph_is_dependency(r->revision, class.file));
}

/* A member that no known ancestor has may be an external base's, or come from `__getattr__`. */
static const binding *member_beyond(resolver *r, const type *object, name wanted, name_role role)
{
    const mro *ancestors = mro_of(r, object->sym);
    const type *related = role == ROLE_READ && !object->meta && !in_library(r, object->sym)
                              ? reverse_relation(r, object->sym, wanted)
                              : NULL;
    if (related)
        return value_binding(r, related);
    for (uint32_t i = 1; i < ancestors->len; i++) {
        const type *base = ancestors->items[i];
        if (base->kind == TYPE_VARIABLE && object->count)
            return member_of(r, seen_from(r, object, base), wanted, role);
        if (base->kind == TYPE_EXTERNAL)
            return external_member(r, base, wanted);
    }
    const type *root = prelude_type(r, r->ecosystem->root_class);
    for (uint32_t i = 0; i < ancestors->len; i++) {
        const type *base = ancestors->items[i];
        if (base->kind == TYPE_INSTANCE && in_library(r, base->sym) &&
            !symbol_equals(base->sym, root->sym))
            return external_member(r, unlisted_part(r, base->sym), wanted);
    }
    const char *fallback = type_semantics(r, object)->any_member;
    const type *any = role == ROLE_READ && !object->meta ? type_via(r, object, fallback) : NULL;
    return any ? value_binding(r, type_inferred(&r->pool, any, true)) : &no_binding;
}

static bool is_only_static(const resolver *r, const binding *found)
{
    for (uint32_t i = 0; i < found->len; i++)
        if (!(decl_of(r, found->items[i].sym)->flags & DECL_STATIC))
            return false;
    return found->len;
}

/* `boxed.len()` is sought in the class, then in what it dereferences to, then in blanket impls. */
static const binding *member_of_instance(resolver *r, const type *object, name wanted,
                                         name_role role)
{
    for (int derefs = 0;; derefs++) {
        const binding *found = class_member(r, object->sym, wanted, role, false);
        const semantics *rules = type_semantics(r, object);
        if (rules->hiding == HIDES_BY_RECEIVER && !object->meta && is_only_static(r, found))
            found = class_member(r, object->sym, wanted, role, true);
        if (binding_has_any(found))
            return on_receiver(r, found, object);
        if (object->meta || derefs == MAX_DEREFS ||
            wanted.hash == name_from(rules->deref_member).hash)
            break;
        const type *inner = deref_type(r, object);
        if (!inner)
            break;
        if (inner->kind != TYPE_INSTANCE)
            return member_of(r, inner, wanted, role);
        object = inner;
    }
    bool names_type = role == ROLE_TYPE || role == ROLE_QUALIFIER;
    const type *associated = names_type ? associated_type(r, object, wanted) : NULL;
    if (associated)
        return value_binding(r, type_meta(&r->pool, associated));
    const binding *blanket = blanket_member(r, object, wanted, role);
    return blanket->len ? blanket : member_beyond(r, object, wanted, role);
}

const binding *inherited_member(resolver *r, const type *object, name wanted, name_role role)
{
    const binding *found = class_member(r, object->sym, wanted, role, true);
    return binding_has_any(found) ? on_receiver(r, found, object)
                                  : member_beyond(r, object, wanted, role);
}

/* In `(a or b).f`, the first `f` that is the project's, else the first that exists. */
static const binding *member_of_union(resolver *r, const type *object, name wanted, name_role role,
                                      bool is_choice)
{
    const binding *best = &no_binding;
    for (uint32_t i = 0; i < object->count; i++) {
        const binding *found = member_of(r, object->args[i], wanted, role);
        bool is_ours = found->len && !in_library(r, found->items[0].sym);
        if (is_ours || (found->len && !best->len) || !binding_has_any(best))
            best = found;
        if (is_ours)
            break;
    }
    binding *own = arena_memdup(&r->pool, best, sizeof *best);
    own->inferred |= is_choice;
    return own;
}

/* `T::Item` waits for T to be bound, and `t.f()` is sought in the bounds of T. */
static const binding *member_of_variable(resolver *r, const type *object, name wanted,
                                         name_role role)
{
    if (object->meta && role != ROLE_CALL &&
        type_semantics(r, object)->namespaces != NAMESPACES_ONE) {
        type projection = {.kind = TYPE_PROJECTION,
                           .meta = 1,
                           .base = type_instance(&r->pool, object),
                           .label = wanted};
        return value_binding(r, type_new(&r->pool, projection));
    }
    const type *bounds = bounds_of(r, object->sym);
    if (!type_is_known(bounds))
        bounds = written_type(r, object->sym.file, decl_of(r, object->sym)->type);
    if (!type_is_known(bounds) || bounds->kind == TYPE_VARIABLE || bounds->kind == TYPE_PROJECTION)
        return &no_binding;
    if (object->meta)
        bounds = type_meta(&r->pool, bounds);
    return bounds->kind == TYPE_UNION
               ? member_of_union(r, bounds, wanted, role, object->inferred)
               : member_of(r, type_inferred(&r->pool, bounds, object->inferred), wanted, role);
}

/* An associated type that nothing has bound has the members of its bounds: `type Item: Shape`. */
static const binding *member_of_projection(resolver *r, const type *object, name wanted,
                                           name_role role)
{
    const binding *declared = member_of(r, object->base, object->label, ROLE_TYPE);
    const type *bounds = declared->len     ? bounds_of(r, declared->items[0].sym)
                         : declared->value ? type_instance(&r->pool, declared->value)
                                           : &unknown_type;
    return bounds->kind == TYPE_PROJECTION ? &no_binding : member_of(r, bounds, wanted, role);
}

static const binding *member_of_external(resolver *r, const type *object, name wanted,
                                         name_role role)
{
    if (wanted.hash == r->module_default.hash && !object->base)
        return value_binding(r, object);
    const binding *typed = typed_member(r, object, wanted, role);
    if (typed->len)
        return typed;
    CANDIDATE_SET(g);
    gather_declared_members(r, &g, object, wanted, role);
    const binding *found =
        g.len ? finish_binding(r, &g, object) : blanket_member(r, object, wanted, role);
    return found->len ? found : external_member(r, object, wanted);
}

/* `[a, b].map` is the member of a sequence of either element's type. */
static const binding *member_of_tuple(resolver *r, const type *object, name wanted, name_role role)
{
    TYPE_LIST(elements);
    for (uint32_t i = 0; i < object->count; i++)
        type_list_add(&elements, object->args[i]);
    type sequence = *prelude_type(r, r->ecosystem->tuple_type);
    const type *element = type_union(&r->pool, &elements);
    if (sequence.kind != TYPE_INSTANCE)
        return external_member(r, NULL, wanted);
    sequence.args = &element;
    sequence.count = 1;
    sequence.inferred = object->inferred;
    return member_of(r, type_new(&r->pool, sequence), wanted, role);
}

/* A function may be given members of its own: `parse.cache = {}`. */
static const binding *member_of_function(resolver *r, const type *object, name wanted,
                                         name_role role)
{
    CANDIDATE_SET(g);
    each_of(each, extension_entries(r, object, wanted.hash))
        gather_candidate(r, &g, *each, NULL, role);
    return g.len ? finish_binding(r, &g, NULL) : external_member(r, NULL, wanted);
}

static const binding *member_by_kind(resolver *r, const type *object, name wanted, name_role role)
{
    switch (object->kind) {
    case TYPE_MODULE:
        return member_of_module(r, object, wanted, role);
    case TYPE_INSTANCE:
        return member_of_instance(r, object, wanted, role);
    case TYPE_UNION:
        return member_of_union(r, object, wanted, role, true);
    case TYPE_VARIABLE:
        return member_of_variable(r, object, wanted, role);
    case TYPE_PROJECTION:
        return member_of_projection(r, object, wanted, role);
    case TYPE_EXTERNAL:
        return member_of_external(r, object, wanted, role);
    case TYPE_TUPLE:
        return member_of_tuple(r, object, wanted, role);
    case TYPE_FUNCTION:
        return member_of_function(r, object, wanted, role);
    case TYPE_SIGNATURE:
        return external_member(r, NULL, wanted);
    default:
        return &no_binding;
    }
}

const binding *member_of(resolver *r, const type *object, name wanted, name_role role)
{
    if (!recursion_enter(r))
        return &no_binding;
    const binding *found = member_by_kind(r, object, wanted, role);

    /* Named through its type, a method is a value like any other: `map(Row::id)`. */
    if (!found->len && object->meta && role == ROLE_READ &&
        type_semantics(r, object)->namespaces == NAMESPACES_CALLS_APART) {
        const binding *method = member_by_kind(r, object, wanted, ROLE_CALL);
        found = method->len ? method : found;
    }
    recursion_leave(r);
    return found;
}
