#include "graph/hierarchy.h"

#include "graph/resolve/resolver.h"

/* A search that adds each symbol to `out` once. */
typedef struct {
    const graph *revision;
    resolver *r;
    symbol_vec *out;
    map seen;
} hierarchy_search;

static hierarchy_search search_start(const graph *revision, symbol subject, symbol_vec *out)
{
    hierarchy_search s = {revision, resolver_new(revision), out, {0}};
    resolver_start(s.r, subject.file);
    map_add(&s.seen, symbol_number(subject));
    return s;
}

static void search_end(hierarchy_search *s)
{
    resolver_free(s->r);
    map_free(&s->seen);
}

static void add(hierarchy_search *s, symbol found)
{
    if (found.file && !in_library(s->r, found) && map_add(&s->seen, symbol_number(found)))
        vec_push(s->out, found);
}

static symbol container_of(resolver *r, symbol parent)
{
    if (decl_of(r, parent)->kind != DECL_EXTENSION)
        return parent;
    const type *target = self_type(r, parent);
    return target->sym.file && target->kind != TYPE_VARIABLE && !in_library(r, target->sym)
               ? target->sym
               : parent;
}

static symbol owner_of(resolver *r, symbol member)
{
    return container_of(r, parent_of(r, member));
}

symbol graph_extended(const graph *self, symbol extension)
{
    hierarchy_search s = search_start(self, extension, NULL);
    symbol extended = container_of(s.r, extension);
    search_end(&s);
    return extended;
}

symbol graph_owner(const graph *self, symbol member)
{
    symbol parent = {member.file, graph_decl(self, member)->parent};
    return graph_decl(self, parent)->kind == DECL_EXTENSION ? graph_extended(self, parent) : parent;
}

static void add_members(hierarchy_search *s, symbol container)
{
    const facts *f = graph_facts(s->revision, container.file);
    bool is_installed = graph_is_dependency(s->revision, container.file);
    each_member(id, f, container.decl) {
        if (!decl_is_symbol(&f->decls[id]))
            continue;
        if (is_installed && graph_is_dependency(s->revision, s->r->home))
            vec_push(s->out, (symbol){container.file, id});
        else
            add(s, (symbol){container.file, id});
    }
}

void graph_members(const graph *self, symbol class, symbol_vec *out)
{
    hierarchy_search s = search_start(self, class, out);
    add_members(&s, class);
    each_of(extension, extension_entries(s.r, generic_instance(s.r, class), EXTENSION_ANY))
        add_members(&s, *extension);
    search_end(&s);
}

/* The method with which `class` meets a requirement, or none. */
static symbol method_for(resolver *r, symbol class, symbol required)
{
    const binding *found =
        member_of(r, generic_instance(r, class), name_of(r, required), ROLE_CALL);
    for (uint32_t i = 0; i < found->len; i++)
        if (decl_is_callable(decl_of(r, found->items[i].sym)) &&
            match_parameters(r, found->items[i], (candidate){required, NULL}) >=
                PARAMETERS_COMPATIBLE)
            return found->items[i].sym;
    return (symbol){0};
}

static bool implements_implicitly(const resolver *r, symbol s)
{
    return semantics_in(r, s.file)->interfaces == INTERFACES_IMPLICIT;
}

/* Matching methods count as implementing an interface only where a type cannot say that it does. */
static bool is_implicit_interface(resolver *r, symbol s)
{
    return implements_implicitly(r, s) && decl_of(r, s)->flags & DECL_STRUCTURAL;
}

static bool satisfies(resolver *r, symbol class, symbol interface)
{
    const mro *ancestors = mro_of(r, interface);
    bool requires_any = false;
    for (uint32_t i = 0; i < ancestors->len; i++) {
        symbol part = ancestors->items[i]->sym;
        if (ancestors->items[i]->kind != TYPE_INSTANCE)
            continue;
        const facts *f = facts_in(r, part.file);
        each_member(id, f, part.decl) {
            if (!decl_is_callable(&f->decls[id]))
                continue;
            if (!method_for(r, class, (symbol){part.file, id}).file)
                return false;
            requires_any = true;
        }
    }
    return requires_any;
}

typedef enum {
    UP,
    DOWN
} direction;

/* Finds the types that implicitly implement `class` (DOWN) or that it implements (UP), among the
 * owners of the namesakes of `method`. Adds those types, or else their methods. */
static void add_structural(hierarchy_search *s, symbol class, symbol method, direction way,
                           bool wants_methods)
{
    resolver *r = s->r;
    if (way == DOWN && !is_implicit_interface(r, class))
        return;
    each_listed(other, symbol_vec, graph_named, s->revision, graph_name(s->revision, method)) {
        if (graph_ecosystem(s->revision, other->file) != r->ecosystem ||
            decl_of(r, *other)->kind != DECL_METHOD)
            continue;
        symbol owner = owner_of(r, *other);
        if (!decl_is_class(decl_of(r, owner)) || symbol_equals(owner, class))
            continue;
        if (way == UP ? is_implicit_interface(r, owner) && satisfies(r, class, owner)
                      : satisfies(r, owner, class))
            add(s, wants_methods ? *other : owner);
    }
}

/* Runs add_structural() for each method of a class and of its ancestors. */
static void add_structural_types(hierarchy_search *s, symbol class, direction way)
{
    if (!implements_implicitly(s->r, class))
        return;
    const mro *ancestors = mro_of(s->r, class);
    symbol_vec members = {0};
    for (uint32_t i = 0; i < ancestors->len; i++)
        if (ancestors->items[i]->kind == TYPE_INSTANCE &&
            !in_library(s->r, ancestors->items[i]->sym))
            graph_members(s->revision, ancestors->items[i]->sym, &members);
    vec_each(member, &members)
        if (decl_of(s->r, *member)->kind == DECL_METHOD)
            add_structural(s, class, *member, way, false);
    vec_free(&members);
}

void graph_supertypes(const graph *self, symbol class, symbol_vec *out)
{
    hierarchy_search s = search_start(self, class, out);
    const mro *ancestors = mro_of(s.r, class);
    for (uint32_t i = 1; i < ancestors->len; i++)
        if (ancestors->distances[i] == 1 && ancestors->items[i]->kind == TYPE_INSTANCE)
            add(&s, ancestors->items[i]->sym);
    add_structural_types(&s, class, UP);
    search_end(&s);
}

/* The declaration that has the op among its bases, or 0. */
static decl_id subtype_at(const facts *f, op_id base)
{
    for (decl_id id = 1; id < f->decl_count; id++) {
        if (!f->decls[id].detail ||
            (!decl_is_class(&f->decls[id]) && f->decls[id].kind != DECL_EXTENSION))
            continue;
        each_of(base_op, facts_list(f, facts_detail(f, id)->bases))
            if (facts_callee(f, *base_op) == base)
                return id;
    }
    return 0;
}

void graph_subtypes(const graph *self, symbol class, symbol_vec *out)
{
    hierarchy_search s = search_start(self, class, out);
    each_listed(each, use_vec, graph_uses, self, class) {
        if (each->ref->kind != REF_EXTENDS && each->ref->kind != REF_IMPLEMENTS)
            continue;
        symbol subtype = {each->file, subtype_at(graph_facts(self, each->file), each->ref->op)};
        if (subtype.decl)
            add(&s, graph_decl(self, subtype)->kind == DECL_EXTENSION ? self_type(s.r, subtype)->sym
                                                                      : subtype);
    }
    add_structural_types(&s, class, DOWN);
    search_end(&s);
}

static void add_overridden_by(hierarchy_search *s, symbol method)
{
    each_of(edge, graph_opless_refs(s->revision, method))
        if (edge->kind == REF_OVERRIDES)
            add(s, graph_target(s->revision, edge));
}

/* One step up or down. Where a method is declared in its class and defined elsewhere, it is the
 * prototype that says what it overrides. */
static void add_direct_overrides(hierarchy_search *s, symbol method, direction way)
{
    const graph *g = s->revision;
    if (way == UP)
        add_overridden_by(s, method);
    if (way == UP && decl_of(s->r, parent_of(s->r, method))->kind != DECL_EXTENSION)
        return;
    each_listed(each, use_vec, graph_uses_by, g, method, way == UP ? REF_DECLARES : REF_OVERRIDES) {
        if (way == UP)
            add_overridden_by(s, use_owner(*each));
        else
            add(s, graph_definition(g, use_owner(*each)));
    }
}

static void walk_overrides(const graph *self, symbol method, direction way, symbol_vec *out)
{
    if (graph_decl(self, method)->kind != DECL_METHOD &&
        graph_decl(self, method)->kind != DECL_FUNCTION)
        return;
    hierarchy_search s = search_start(self, method, out);
    uint32_t next = out->len;
    add_direct_overrides(&s, method, way);
    for (; next < out->len; next++)
        add_direct_overrides(&s, out->items[next], way);
    if (implements_implicitly(s.r, method) && decl_is_class(decl_of(s.r, owner_of(s.r, method))))
        add_structural(&s, owner_of(s.r, method), method, way, true);
    search_end(&s);
}

void graph_overridden(const graph *self, symbol method, symbol_vec *out)
{
    walk_overrides(self, method, UP, out);
}

void graph_overriders(const graph *self, symbol method, symbol_vec *out)
{
    walk_overrides(self, method, DOWN, out);
}

/* The methods of that name in every interface, one that is unnamed or a library's too. */
static void list_requirements(resolver *r, name wanted, symbol_vec *out)
{
    const graph *g = r->revision;
    each_listed(each, symbol_vec, graph_named, g, slice_of(wanted.text))
        vec_push(out, *each);
    graph_named_outside(g, slice_of(wanted.text), out);
    graph_named_in_tables(g, slice_of(wanted.text), out);
    vec_keep(each, out,
             graph_ecosystem(g, each->file) == r->ecosystem &&
                 is_implicit_interface(r, parent_of(r, *each)));
}

void graph_structural_namesakes(const graph *self, symbol class, symbol method, symbol_vec *out)
{
    hierarchy_search s = search_start(self, method, out);
    symbol_vec holders = {0};
    vec_push(&holders, class);
    type_descendants(self, class, &holders);
    vec_each(holder, &holders)
        if (is_implicit_interface(s.r, class))
            add(&s, method_for(s.r, *holder, method));
    each_listed(required, symbol_vec, list_requirements, s.r, name_of(s.r, method))
        vec_each(holder, &holders)
            if (symbol_equals(method_for(s.r, *holder, *required), method) &&
                satisfies(s.r, *holder, parent_of(s.r, *required)))
                vec_push(out, *required);
    vec_free(&holders);
    search_end(&s);
}

static void add_types_in(hierarchy_search *s, const type *t)
{
    if (t->kind == TYPE_FUNCTION && recursion_enter(s->r)) {
        add_types_in(s, result_of(s->r, t->sym));
        recursion_leave(s->r);
    } else if (t->kind == TYPE_INSTANCE) {
        add(s, t->sym);
    }
    for (uint32_t i = 0; i < t->count; i++)
        add_types_in(s, t->args[i]);
}

void graph_types_of_op(const graph *self, file_id file, op_id id, symbol_vec *out)
{
    hierarchy_search s = search_start(self, (symbol){file, 0}, out);
    add_types_in(&s, without_module(s.r, type_of(s.r, file, id)));
    search_end(&s);
}

void graph_types_of_symbol(const graph *self, symbol subject, symbol_vec *out)
{
    hierarchy_search s = search_start(self, (symbol){subject.file, 0}, out);
    bool is_function = decl_is_callable(graph_decl(self, subject));
    add_types_in(&s, is_function ? result_of(s.r, subject) : type_of_decl(s.r, subject));
    search_end(&s);
}

static bool lies_in_subclass(const graph *g, symbol user, symbol class)
{
    bool is_inside = false;
    for (; user.decl && !is_inside; user.decl = graph_decl(g, user)->parent)
        if (decl_is_class(graph_decl(g, user)))
            each_listed(ancestor, symbol_vec, type_ancestors, g, user)
                is_inside |= symbol_equals(*ancestor, class);
    return is_inside;
}

bool graph_may_access(const graph *self, symbol user, symbol target)
{
    const semantics *rules = graph_semantics(self, target.file);
    decl_flags flags = graph_decl(self, target)->flags;
    if (user.file == target.file || !(flags & (DECL_INTERNAL | DECL_PRIVATE | DECL_PROTECTED)) ||
        semantics_is_dynamic(graph_semantics(self, user.file)))
        return true;
    if (flags & DECL_INTERNAL)
        return false;
    if (rules->sees_private)
        return rules->sees_private(slice_of(graph_path(self, user.file)),
                                   slice_of(graph_path(self, target.file)));
    return (graph_space(self, user.file) &&
            graph_space(self, user.file) == graph_space(self, target.file)) ||
           (flags & DECL_PROTECTED && lies_in_subclass(self, user, graph_owner(self, target)));
}

typedef void relation(const graph *self, symbol class, symbol_vec *out);

/* Follows each relation in turn, as far as it leads from all that has been found. */
static void add_relatives(const graph *g, symbol class, relation *const *relations, symbol_vec *out)
{
    map seen = {0};
    symbol_vec found = {0}, next = {0};
    map_add(&seen, symbol_number(class));
    vec_push(&found, class);
    for (; *relations; relations++) {
        for (uint32_t i = 0; i < found.len; i++) {
            next.len = 0;
            (*relations)(g, found.items[i], &next);
            vec_each(each, &next)
                if (map_add(&seen, symbol_number(*each)))
                    vec_push(&found, *each);
        }
    }
    vec_append(out, found.items + 1, found.len - 1);
    vec_free(&next);
    vec_free(&found);
    map_free(&seen);
}

void type_ancestors(const graph *g, symbol class, symbol_vec *out)
{
    add_relatives(g, class, (relation *const[]){graph_supertypes, NULL}, out);
}

void type_descendants(const graph *g, symbol class, symbol_vec *out)
{
    add_relatives(g, class, (relation *const[]){graph_subtypes, NULL}, out);
}

void compatible_types(const graph *g, symbol class, symbol_vec *out)
{
    add_relatives(g, class, (relation *const[]){graph_subtypes, graph_supertypes, NULL}, out);
}
