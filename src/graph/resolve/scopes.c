/* scopes.c: what a name means where it is written. */
#include "graph/resolve/resolver.h"

static bool keeps_calls_apart(const resolver *r, file_id file)
{
    return semantics_in(r, file)->namespaces == NAMESPACES_CALLS_APART;
}

/* Whether a declaration can be meant by a name in that role: `x: T` needs a type. */
static bool can_play(const resolver *r, symbol s, name_role role)
{
    const decl *d = decl_of(r, s);
    namespace_rule rule = semantics_in(r, s.file)->namespaces;
    bool is_container = decl_is_type(d) || d->kind == DECL_NAMESPACE || d->kind == DECL_MODULE;
    if (rule == NAMESPACES_TYPES_APART && role <= ROLE_CALL &&
        (d->kind == DECL_INTERFACE || d->kind == DECL_ALIAS))
        return false;
    switch (role) {
    case ROLE_MACRO:
        return d->kind == DECL_MACRO;
    case ROLE_TYPE:
    case ROLE_QUALIFIER:
    case ROLE_IMPLEMENTS:
        return is_container || rule == NAMESPACES_ONE || d->kind == DECL_VARIANT;
    case ROLE_CALL:
        return rule != NAMESPACES_CALLS_APART ||
               (d->kind != DECL_FIELD && d->kind != DECL_NAMESPACE && d->kind != DECL_MACRO);
    case ROLE_READ:
    case ROLE_WRITE:
        return rule != NAMESPACES_CALLS_APART || d->flags & DECL_PROPERTY ||
               (d->kind != DECL_METHOD && d->kind != DECL_MACRO);
    case ROLE_EXTENDS:
        return is_container || rule != NAMESPACES_CALLS_APART;
    default:
        return true;
    }
}

static void add_candidate(resolver *r, candidate_set *g, candidate found, name_role role)
{
    if (g->len == MAX_CANDIDATES || !can_play(r, found.sym, role))
        return;
    for (uint32_t i = 0; i < g->len; i++)
        if (symbol_equals(g->items[i].sym, found.sym))
            return;
    g->items[g->len++] = found;
    r->hit_cap |= g->len == MAX_CANDIDATES;
}

void gather_binding(resolver *r, candidate_set *g, file_id importer, const binding *found,
                    name_role role)
{
    uint32_t before = g->len;
    for (uint32_t i = 0; i < found->len; i++)
        add_candidate(r, g, found->items[i], role);
    g->inferred |= g->len > before && found->inferred;

    /* Where calls are kept apart, `log()` does not mean the module of `use a::log`. */
    bool is_module = found->value && found->value->kind == TYPE_MODULE;
    if (!g->value && !(is_module && (role == ROLE_MACRO ||
                                     (role == ROLE_CALL && keeps_calls_apart(r, importer)))))
        g->value = found->value;
}

void gather_candidate(resolver *r, candidate_set *g, symbol s, const type *owner, name_role role)
{
    const decl *d = read_decl(r, s);
    if (d->kind == DECL_CONSTRUCTOR && !semantics_in(r, s.file)->constructor)
        return;
    if (d->kind != DECL_IMPORT) {
        add_candidate(r, g, (candidate){s, owner}, role);
        return;
    }
    /* An import that leads back to itself yields nothing, and the search goes on past it. */
    uint32_t outer_cycle_depth = r->cycle_depth;
    r->cycle_depth = UINT32_MAX;
    const binding *target = binding_of(r, s.file, d->type);
    bool is_cyclic = r->cycle_depth < r->depth;
    r->cycle_depth = MIN(r->cycle_depth, outer_cycle_depth);
    gather_binding(r, g, s.file, target, role);

    /* `from missing import open` leads nowhere, and still hides the names further out. */
    if (!binding_has_any(target) && !is_cyclic && !g->value)
        g->value = &unknown_type;
}

const binding *finish_binding(resolver *r, const candidate_set *g, const type *receiver)
{
    if (!has_candidates(g))
        return &no_binding;

    /* Where calls are kept apart, `use a::parse` may bring both a function and a module. */
    bool keeps_value = !g->len || (g->value && g->value->kind == TYPE_MODULE &&
                                   keeps_calls_apart(r, g->items[0].sym.file));
    binding found = {.items = arena_memdup(&r->pool, g->items, g->len * sizeof *g->items),
                     .len = g->len,
                     .inferred = g->inferred,
                     .receiver = receiver,
                     .value = keeps_value ? g->value : NULL};
    return arena_memdup(&r->pool, &found, sizeof found);
}

const binding *value_binding(resolver *r, const type *value)
{
    return arena_memdup(&r->pool, &(binding){.value = value}, sizeof(binding));
}

static void gather_type_parameters(resolver *r, candidate_set *g, symbol scope, name wanted,
                                   name_role role)
{
    const facts *f = facts_in(r, scope.file);
    read_decl(r, scope);
    each_namesake(id, f, scope.decl, wanted.hash)
        if (f->decls[id].kind == DECL_TYPE_PARAM && !(f->decls[id].flags & DECL_EXPORT_ONLY))
            gather_candidate(r, g, (symbol){scope.file, id}, NULL, role);
}

/* `size` for `this.size`. Only a declaration counts: an unknown name likelier lies further out. */
static const binding *implicit_member(resolver *r, const type *object, name wanted, name_role role)
{
    const binding *found = member_of(r, object, wanted, role);
    return found->len || (found->value && object->kind == TYPE_MODULE &&
                          found->value->kind == TYPE_MODULE)
               ? found
               : NULL;
}

static const binding *find_in_namespace(resolver *r, symbol scope, name wanted, name_role role)
{
    CANDIDATE_SET(g);
    gather_own_members(r, &g, scope, wanted, role, false);

    /* `void f(int);` here and `void f(char *);` in an included header are overloads. */
    bool may_have_more = !has_candidates(&g);
    for (uint32_t i = 0; i < g.len && r->ecosystem->modules == MODULES_INCLUDES; i++) {
        const decl *d = decl_of(r, g.items[i].sym);
        may_have_more |= decl_is_callable(d) && !(d->flags & DECL_INTERNAL);
    }
    if (may_have_more)
        gather_from_space(r, &g, space_of_namespace(r, scope), wanted, role);
    if (!has_candidates(&g))
        gather_wildcards(r, &g, scope, wanted, role, false);
    return has_candidates(&g) ? finish_binding(r, &g, NULL) : NULL;
}

static const binding *find_in_scope(resolver *r, symbol scope, name wanted, name_role role,
                                    bool is_innermost);

/* The body of `void ns::C::f() {}` sees the members of C, and then those of ns. */
static const binding *find_through_extension(resolver *r, symbol extension, name wanted,
                                             name_role role)
{
    const type *target = self_type(r, extension);
    const binding *found = type_is_known(target) ? implicit_member(r, target, wanted, role) : NULL;
    if (!target->sym.file)
        return found;
    for (symbol around = target->sym; !found && (around = parent_of(r, around)).decl;)
        found = find_in_scope(r, around, wanted, role, false);
    return found;
}

/* `class Box<T>` has T in scope, and its members as far as the language's member_scope says. */
static const binding *find_in_scope(resolver *r, symbol scope, name wanted, name_role role,
                                    bool is_innermost)
{
    const facts *f = facts_in(r, scope.file);
    const decl *d = &f->decls[scope.decl];
    if (d->kind == DECL_MODULE || d->kind == DECL_NAMESPACE)
        return d->flags & DECL_TRANSPARENT ? NULL : find_in_namespace(r, scope, wanted, role);

    CANDIDATE_SET(g);
    if (!decl_is_callable(d))
        gather_type_parameters(r, &g, scope, wanted, role);
    else if (facts_find(f, scope.decl, r->star.hash))
        gather_wildcards(r, &g, scope, wanted, role, false);

    member_scope members = semantics_in(r, scope.file)->scopes.members;
    bool implicit = members == MEMBERS_IMPLICIT;
    if (!implicit && is_innermost && decl_is_class(d) &&
        (members == MEMBERS_IN_CLASS_BODY || d->kind == DECL_ENUM) && role != ROLE_EXTENDS)
        gather_own_members(r, &g, scope, wanted, role, false);
    if (has_candidates(&g))
        return finish_binding(r, &g, NULL);

    if (implicit && d->kind == DECL_EXTENSION)
        return find_through_extension(r, scope, wanted, role);
    bool names_a_base = is_innermost && (role == ROLE_EXTENDS || role == ROLE_IMPLEMENTS);
    if (implicit && decl_is_class(d) && !names_a_base)
        return implicit_member(r, self_type(r, scope), wanted, role);
    return NULL;
}

static const binding *find_in_prelude(resolver *r, name wanted, name_role role)
{
    const void *known;
    memo *entry = memo_begin(r, MEMO_PRELUDE, role, wanted.hash, &known);
    if (!entry)
        return known;
    return memo_end(
        r, entry, r->prelude ? find_in_namespace(r, (symbol){r->prelude, 0}, wanted, role) : NULL);
}

/* A name that no scope has is a crate or package, as `std`; or in the prelude; or external. */
static const binding *find_global(resolver *r, file_id file, name wanted, name_role role)
{
    const binding *found = &no_binding;
    if (r->ecosystem->resolve_free_name) {
        module_ref module =
            r->ecosystem->resolve_free_name(&r->rules_view, file, slice_of(wanted.text));
        found = module_binding(r, module, role);
    }
    if (!binding_has_any(found))
        found = find_in_prelude(r, wanted, role);
    if (found)
        return found;
    binding unbound = {.is_unbound = true, .value = type_external(&r->pool, NULL, wanted)};
    return arena_memdup(&r->pool, &unbound, sizeof unbound);
}

/* Under `#if`, `#define strdup _strdup` or a bare prototype only fills a platform's gap. */
static bool is_platform_fallback(resolver *r, symbol s)
{
    bool inferred = false;
    const decl *d = decl_of(r, s);
    return d->flags & DECL_CONDITIONAL &&
           (d->kind == DECL_MACRO ||
            (d->flags & DECL_PROTOTYPE && symbol_equals(definition_of(r, s, &inferred), s)));
}

/* A project's own global `strdup` hides the library's, unless it is only a platform's fallback. */
static const binding *choose_against_library(resolver *r, const binding *found, name wanted,
                                             name_role role)
{
    symbol prelude = {r->prelude, 0};
    decl_id standard = found->len && r->prelude ? read_members(r, prelude, wanted) : 0;
    if (!standard || !decl_is_callable(decl_of(r, (symbol){r->prelude, standard})))
        return found;
    CANDIDATE_SET(own);
    own.inferred = found->inferred;
    bool is_real = false;
    for (uint32_t i = 0; i < found->len; i++) {
        if (in_library(r, found->items[i].sym))
            continue;
        own.items[own.len++] = found->items[i];
        is_real |= !is_platform_fallback(r, found->items[i].sym);
    }
    if (!is_real) {
        candidates_start(&own);
        gather_own_members(r, &own, prelude, wanted, role, false);
    }
    return finish_binding(r, &own, NULL);
}

static const binding *find_name(resolver *r, symbol scope, name wanted, name_role role,
                                bool is_innermost);

/* In `new Thread() { void run() { stop(); } }`, the outer class's `stop` is only inferred, since
 * the external base may have one too. */
static const binding *find_further_out(resolver *r, symbol scope, name wanted, name_role role)
{
    const binding *found = find_name(r, parent_of(r, scope), wanted, role, false);
    if (role != ROLE_CALL || !found->receiver ||
        semantics_in(r, scope.file)->scopes.members != MEMBERS_IMPLICIT ||
        !decl_is_class(decl_of(r, scope)))
        return found;
    const mro *ancestors = mro_of(r, scope);
    if (ancestors->len < 2 || ancestors->items[1]->kind != TYPE_EXTERNAL)
        return found;
    binding *unsure = arena_memdup(&r->pool, found, sizeof *found);
    unsure->inferred = true;
    return unsure;
}

static const binding *find_name(resolver *r, symbol scope, name wanted, name_role role,
                                bool is_innermost)
{
    /* Locals were bound in the facts, so a function's scope matters only for `use a::*` in it. */
    const facts *f = facts_in(r, scope.file);
    while (decl_is_callable(&f->decls[scope.decl]) && !facts_find(f, scope.decl, r->star.hash)) {
        scope.decl = f->decls[scope.decl].parent;
        is_innermost = false;
    }

    const void *known;
    uint64_t question = wanted.hash + 2 * role + (is_innermost && scope.decl);
    memo *entry = memo_begin(r, MEMO_SCOPE, symbol_number(scope), question, &known);
    if (known)
        return known;

    /* No entry means a cycle through an import. The search runs again, and skips that import. */
    const binding *found = find_in_scope(r, scope, wanted, role, is_innermost);
    if (found && !scope.decl && r->ecosystem->modules == MODULES_INCLUDES)
        found = choose_against_library(r, found, wanted, role);
    const decl *d = &f->decls[scope.decl];
    bool is_outermost =
        !scope.decl || (d->kind == DECL_NAMESPACE && r->ecosystem->modules == MODULES_TREE &&
                        !(d->flags & DECL_TRANSPARENT) && role != ROLE_MACRO);
    if (!found && is_outermost)
        found = find_global(r, scope.file, wanted, role);
    else if (!found)
        found = find_further_out(r, scope, wanted, role);
    return entry ? memo_end(r, entry, found) : found;
}

const binding *binding_in_scope(resolver *r, symbol scope, name wanted, name_role role)
{
    return find_name(r, scope, wanted, role, true);
}

static const binding *member_of_super(resolver *r, symbol scope, name wanted, name_role role)
{
    const type *self = self_type(r, scope);
    if (self->kind != TYPE_INSTANCE)
        return &no_binding;
    return inherited_member(r, self, wanted, role);
}

static const binding *resolve_op(resolver *r, file_id file, op_id id)
{
    const facts *f = facts_in(r, file);
    const op *o = &f->ops[id];
    candidate_set g;
    switch (o->kind) {
    case OP_NAME:
        return binding_in_scope(r, (symbol){file, o->a}, name_in(f, o->b), o->sub);
    case OP_LOCAL:
        candidates_start(&g);
        gather_candidate(r, &g, (symbol){file, o->a}, NULL,
                         f->decls[o->a].kind == DECL_IMPORT ? o->sub : ROLE_IMPORT);
        return finish_binding(r, &g, NULL);
    case OP_MEMBER:
        if (f->ops[o->a].kind == OP_SUPER)
            return member_of_super(r, (symbol){file, f->ops[o->a].a}, name_in(f, o->b), o->sub);
        return member_of(r, type_of(r, file, o->a), name_in(f, o->b), o->sub);
    case OP_BUILTIN:
        return find_in_prelude(r, name_in(f, o->b), o->sub);
    case OP_DECL:
        candidates_start(&g);
        gather_candidate(r, &g, (symbol){file, o->a}, NULL, ROLE_IMPORT);
        return finish_binding(r, &g, NULL);
    default:
        return id ? value_binding(r, type_of(r, file, id)) : NULL;
    }
}

const binding *binding_of(resolver *r, file_id file, op_id id)
{
    const void *found;
    memo *entry = memo_begin(r, MEMO_BINDING, file, id, &found);
    if (entry)
        found = memo_end(r, entry, resolve_op(r, file, id));
    return found ? found : &no_binding;
}

const type *prelude_type(resolver *r, const char *type_name)
{
    const binding *found = type_name ? find_in_prelude(r, name_from(type_name), ROLE_TYPE) : NULL;
    if (found)
        return type_instance(&r->pool, type_of_binding(r, found, ROLE_TYPE));
    return type_name ? type_external(&r->pool, NULL, name_from(type_name)) : &unknown_type;
}
