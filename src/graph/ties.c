#include "graph/ties.h"

#include "graph/hierarchy.h"
#include "graph/resolve/resolver.h"

static void add_binding(const binding *found, symbol_vec *out)
{
    for (uint32_t i = 0; i < found->len; i++)
        vec_push(out, found->items[i].sym);
}

/* The members of that name that a class declares itself, in its body or in extensions. */
static void add_declared(resolver *r, const type *class, name wanted, symbol_vec *out)
{
    CANDIDATE_SET(g);
    gather_declared_members(r, &g, class, wanted, ROLE_IMPORT);
    for (uint32_t i = 0; i < g.len; i++)
        vec_push(out, g.items[i].sym);
}

/* Names. */

/* Where no compiler objects, code may use what only the subclasses of a class have. */
static void add_from_subclasses(resolver *r, const type *object, name wanted, symbol_vec *out)
{
    if (object->kind != TYPE_INSTANCE || in_library(r, object->sym) ||
        !semantics_is_duck_typed(semantics_in(r, r->home)) || class_is_open(r, object))
        return;
    each_listed(subclass, symbol_vec, type_descendants, r->revision, object->sym)
        add_declared(r, generic_instance(r, *subclass), wanted, out);
}

static void add_members(resolver *r, const type *object, name wanted, name_role role,
                        symbol_vec *out)
{
    if (object->kind == TYPE_VARIABLE && bounds_of(r, object->sym)->kind == TYPE_UNION)
        object = bounds_of(r, object->sym);
    for (uint32_t i = 0; object->kind == TYPE_UNION && i < object->count; i++)
        add_binding(member_of(r, object->args[i], wanted, role), out);
    if (!binding_has_any(member_of(r, object, wanted, role)))
        add_from_subclasses(r, object, wanted, out);
}

static bool is_overloaded(resolver *r, file_id file, const binding *found)
{
    return found->len > 1 && semantics_in(r, file)->overloads == OVERLOADS_PARAMETERS &&
           decl_is_callable(decl_of(r, found->items[0].sym));
}

/* Those of the overloads that a call may run, going by the number of its arguments. */
static void add_overloads(resolver *r, file_id file, op_id named, const binding *found,
                          symbol_vec *out)
{
    const facts *f = facts_in(r, file);
    op_id id = facts_call_of(f, named);
    const call *c = id ? call_of(r, file, id) : NULL;
    if (!c || !c->target.sym.file) {
        add_binding(found, out);
        return;
    }
    vec_push(out, c->target.sym);
    for (uint32_t i = 0; (c->is_ambiguous || c->inferred) && i < found->len; i++)
        if (decl_is_callable(decl_of(r, found->items[i].sym)) &&
            match_parameters(r, found->items[i], c->target) >= PARAMETERS_AS_MANY)
            vec_push(out, found->items[i].sym);
}

/* Whether two namesakes are of kinds that one name cannot tell apart. */
static bool share_a_namespace(resolver *r, symbol a, symbol b)
{
    const decl *x = decl_of(r, a), *y = decl_of(r, b);
    switch (semantics_in(r, a.file)->namespaces) {
    case NAMESPACES_TAGS_APART:
        return decl_is_class(x) == decl_is_class(y) ||
               semantics_in(r, a.file)->overloads == OVERLOADS_PARAMETERS;
    case NAMESPACES_CALLS_APART:
        return decl_is_callable(x) == decl_is_callable(y) && decl_is_type(x) == decl_is_type(y) &&
               (x->kind == DECL_MACRO) == (y->kind == DECL_MACRO);
    default:
        return true;
    }
}

void ties_of_name(resolver *r, file_id file, op_id named, symbol_vec *out)
{
    resolver_visit(r, file);
    const facts *f = facts_in(r, file);
    const op *o = &f->ops[named];
    const binding *found = binding_of(r, file, named);
    if (o->kind == OP_MEMBER && f->ops[o->a].kind != OP_SUPER)
        add_members(r, without_module(r, type_of(r, file, o->a)), name_in(f, o->b), o->sub, out);
    if (o->sub != ROLE_IMPORT && is_overloaded(r, file, found)) {
        add_overloads(r, file, named, found, out);
        return;
    }
    bool inferred = false;
    symbol chosen = found->len ? choose_namesake(r, found, o->sub, &inferred).sym : (symbol){0};
    for (uint32_t i = 0; i < found->len; i++)
        if (o->sub == ROLE_IMPORT || share_a_namespace(r, chosen, found->items[i].sym))
            vec_push(out, found->items[i].sym);

    /* `const f = require("./f")` names what the module stands for. */
    const type *value = found->value ? without_module(r, found->value) : &unknown_type;
    if (value->kind == TYPE_FUNCTION || (value->kind == TYPE_INSTANCE && value->meta))
        vec_push(out, value->sym);
}

static symbol parameter_named(resolver *r, symbol function, name wanted)
{
    const facts *f = facts_in(r, function.file);
    each_member(id, f, function.decl) {
        const decl *d = &f->decls[id];
        if (d->kind == DECL_PARAM &&
            (d->flags & DECL_KEYWORDS || f->string_hashes[d->name] == wanted.hash))
            return (symbol){function.file, id};
    }
    return (symbol){0};
}

void ties_of_keyword(resolver *r, file_id file, op_id call_id, op_id argument, symbol_vec *out)
{
    const facts *f = graph_facts(r->revision, file);
    name wanted = name_in(f, f->ops[argument].b);
    call_meaning called = {0};
    meaning_of_call(r, file, call_id, &called);
    vec_each(field, &called.fields)
        if (name_of(r, *field).hash == wanted.hash)
            vec_push(out, *field);
    vec_each(function, &called.signatures)
        if (parameter_named(r, *function, wanted).file)
            vec_push(out, parameter_named(r, *function, wanted));
    call_meaning_free(&called);
}

void ties_of_link(resolver *r, symbol scope, const slice *names, uint32_t count, symbol_vec *out)
{
    resolver_visit(r, scope.file);
    name first = name_from(arena_strdup(&r->pool, names[0]));
    const binding *found = member_of(r, self_type(r, scope), first, ROLE_IMPORT);
    if (!found->len)
        found = binding_in_scope(r, scope, first, ROLE_IMPORT);
    if (found->is_unbound && count > 1)
        found = module_binding(
            r, r->ecosystem->resolve_import(&r->rules_view, scope.file, slice_of(first.text)),
            ROLE_IMPORT);
    for (uint32_t i = 1; i < count; i++)
        found = member_of(r, type_instance(&r->pool, type_of_binding(r, found, ROLE_QUALIFIER)),
                          name_from(arena_strdup(&r->pool, names[i])), ROLE_IMPORT);
    add_binding(found, out);
}

/* Declarations of one scope. */

static symbol host_of(resolver *r, symbol s)
{
    const facts *f = facts_in(r, s.file);
    return (symbol){s.file, decl_host(f->decls, f->decls[s.decl].parent)};
}

static bool is_member(resolver *r, symbol s)
{
    const decl *host = decl_of(r, host_of(r, s));
    return (decl_is_class(host) || host->kind == DECL_EXTENSION) &&
           decl_of(r, s)->kind != DECL_TYPE_PARAM;
}

/* Whether two namesakes of one scope are versions or parts of one thing, and not overloads. */
static bool are_one(resolver *r, symbol a, symbol b)
{
    const decl *x = decl_of(r, a), *y = decl_of(r, b);
    const semantics *rules = semantics_in(r, a.file);
    if ((x->kind == DECL_IMPORT || y->kind == DECL_IMPORT) &&
        rules->overloads != OVERLOADS_LAST_WINS)
        return false;
    if (rules->hiding == HIDES_BY_RECEIVER && (x->flags ^ y->flags) & DECL_STATIC)
        return false;
    if (rules->overloads == OVERLOADS_PARAMETERS && decl_is_callable(x) && decl_is_callable(y))
        return match_parameters(r, (candidate){a, NULL}, (candidate){b, NULL}) >=
               PARAMETERS_COMPATIBLE;
    return share_a_namespace(r, a, b);
}

/* Without a header between them, two programs of one project may each have their own `usage`. */
static bool may_meet(resolver *r, file_id a, file_id b)
{
    if (r->ecosystem->modules != MODULES_INCLUDES)
        return true;
    if (graph_is_header(r->revision, a) && graph_is_header(r->revision, b))
        return true;
    resolver_visit(r, a);
    bool meets = is_included(r, b);
    resolver_visit(r, b);
    return meets || is_included(r, a);
}

static void add_from_scope(resolver *r, symbol s, symbol_vec *out)
{
    const facts *f = facts_in(r, s.file);
    symbol host = host_of(r, s);
    each_namesake(id, f, host.decl, name_of(r, s).hash)
        if (are_one(r, s, (symbol){s.file, id}))
            vec_push(out, (symbol){s.file, id});

    uint64_t space = decl_of(r, s)->kind == DECL_IMPORT ? 0 : space_of_namespace(r, host);
    if (!space)
        return;
    each_listed(other, symbol_vec, graph_named, r->revision, graph_name(r->revision, s))
        if (!(decl_of(r, *other)->flags & DECL_LOCAL) &&
            space_of_namespace(r, host_of(r, *other)) == space &&
            may_meet(r, s.file, other->file) && are_one(r, s, *other))
            vec_push(out, *other);
}

/* Where a later definition replaces an earlier, a function's names are one whatever binds them. */
static void add_from_function(resolver *r, symbol local, symbol_vec *out)
{
    const facts *f = facts_in(r, local.file);
    const decl *d = &f->decls[local.decl];
    overload_rule rule = semantics_in(r, local.file)->overloads;
    each_member(id, f, d->parent) {
        const decl *other = &f->decls[id];
        bool is_one = rule == OVERLOADS_LAST_WINS ? !decl_holds_value(d) || !decl_holds_value(other)
                                                  : rule == OVERLOADS_SIGNATURES &&
                                                        (d->flags | other->flags) & DECL_PROTOTYPE;
        if (other->name == d->name && is_one)
            vec_push(out, (symbol){local.file, id});
    }
}

/* Members. */

/* Whether a member takes the place of an ancestor's namesake. */
static bool overrides(resolver *r, candidate member, candidate inherited)
{
    const decl *own = decl_of(r, member.sym), *other = decl_of(r, inherited.sym);
    const semantics *rules = semantics_in(r, member.sym.file);
    if (other->flags & DECL_INTERNAL || own->kind == DECL_CONSTRUCTOR)
        return false;
    if (semantics_is_duck_typed(rules))
        return rules->hiding != HIDES_BY_RECEIVER || !((own->flags ^ other->flags) & DECL_STATIC);
    return decl_is_callable(own) && may_override(r, member, inherited);
}

/* Adds what `member` is one with among the ancestors of a class that has it. */
static void add_within(resolver *r, symbol class, symbol owner, symbol member, symbol_vec *out)
{
    const type *seen = as_ancestor(r, generic_instance(r, class), owner, NULL);
    const mro *ancestors = mro_of(r, class);
    for (uint32_t i = 0; seen && i < ancestors->len; i++) {
        const type *ancestor = ancestors->items[i];
        if (ancestor->kind != TYPE_INSTANCE || symbol_equals(ancestor->sym, owner))
            continue;
        each_listed(other, symbol_vec, add_declared, r, ancestor, name_of(r, member))
            if (overrides(r, (candidate){member, seen}, (candidate){*other, ancestor}))
                vec_push(out, *other);
    }
}

/* The interface that a member is declared in or for; unknown for a type's own member. */
static const type *interface_of(resolver *r, symbol member)
{
    symbol parent = parent_of(r, member);
    decl_kind kind = decl_of(r, parent)->kind;
    return kind == DECL_INTERFACE   ? generic_instance(r, parent)
           : kind == DECL_EXTENSION ? interface_of_extension(r, parent)
                                    : &unknown_type;
}

void ties_to_bases(resolver *r, symbol member, symbol_vec *out)
{
    resolver_visit(r, member.file);
    const semantics *rules = semantics_in(r, member.file);
    if (fixture_for(r, member).file)
        vec_push(out, fixture_for(r, member));
    if (!is_member(r, member) || rules->inheritance == INHERITS_BY_EMBEDDING)
        return;
    if (rules->interfaces != INTERFACES_BY_EXTENSION) {
        symbol owner = self_type(r, host_of(r, member))->sym;
        if (owner.file && decl_is_class(decl_of(r, owner)))
            add_within(r, owner, owner, member, out);
        return;
    }
    symbol interface = interface_of(r, member)->sym;
    if (!interface.file)
        return;
    each_namesake(id, facts_in(r, interface.file), interface.decl, name_of(r, member).hash)
        vec_push(out, (symbol){interface.file, id});
}

static bool has_base(resolver *r, symbol member, symbol base)
{
    bool has = false;
    each_listed(each, symbol_vec, ties_to_bases, r, member)
        has |= symbol_equals(*each, base);
    return has;
}

/* A class and its namesake in the same scope, as for another build, have the same members. */
static void add_from_owner(resolver *r, symbol owner, symbol member, symbol_vec *out)
{
    symbol_vec owners = {0};
    vec_push(&owners, owner);
    if (decl_of(r, owner)->name && !(decl_of(r, owner)->flags & DECL_LOCAL))
        add_from_scope(r, owner, &owners);
    bool by_extension = semantics_in(r, member.file)->interfaces == INTERFACES_BY_EXTENSION;
    vec_each(each, &owners) {
        if (!decl_is_class(decl_of(r, *each)))
            continue;
        each_listed(other, symbol_vec, add_declared, r, generic_instance(r, *each),
                    name_of(r, member))
            if (are_one(r, member, *other) &&
                !(by_extension && (type_is_known(interface_of(r, member)) ||
                                   type_is_known(interface_of(r, *other)))))
                vec_push(out, *other);
    }
    vec_free(&owners);
}

static void add_from_hierarchy(resolver *r, symbol member, symbol_vec *out)
{
    const graph *g = r->revision;
    const semantics *rules = semantics_in(r, member.file);
    ties_to_bases(r, member, out);
    symbol owner = self_type(r, host_of(r, member))->sym;
    bool has_class = owner.file && decl_is_class(decl_of(r, owner));
    if (has_class)
        add_from_owner(r, owner, member, out);
    if (rules->interfaces == INTERFACES_IMPLICIT) {
        if (has_class && decl_is_callable(decl_of(r, member)))
            graph_structural_namesakes(g, owner, member, out);
        return;
    }
    if (decl_of(r, member)->flags & DECL_INTERNAL || decl_of(r, member)->kind == DECL_CONSTRUCTOR)
        return;

    graph_overriders(g, member, out);

    /* A subclass may inherit the member from one base, and owe it to another. */
    if (has_class && !in_library(r, owner) && rules->interfaces != INTERFACES_BY_EXTENSION)
        each_listed(subclass, symbol_vec, type_descendants, g, owner) {
            resolver_visit(r, subclass->file);
            add_within(r, *subclass, owner, member, out);
        }

    /* A base that is named through an alias has no edge from its subclass. */
    if (rules->interfaces == INTERFACES_BY_EXTENSION || rules->interfaces == INTERFACES_STRUCTURAL)
        each_listed(other, symbol_vec, graph_named, g, graph_name(g, member))
            if (graph_ecosystem(g, other->file) == graph_ecosystem(g, member.file) &&
                has_base(r, *other, member))
                vec_push(out, *other);
}

/* A keyword fills the parameter of whichever version or override of its function runs. */
static void add_from_other_functions(resolver *r, symbol parameter, symbol_vec *out)
{
    ties_to_bases(r, parameter, out);
    if (!graph_language(r->revision, parameter.file)->names.has_keywords ||
        decl_of(r, parameter)->flags & (DECL_RECEIVER | DECL_VARIADIC | DECL_KEYWORDS))
        return;
    each_listed(function, symbol_vec, ties_of_declaration, r, parent_of(r, parameter)) {
        symbol other = parameter_named(r, *function, name_of(r, parameter));
        if (other.file && !in_library(r, other) && !(decl_of(r, other)->flags & DECL_KEYWORDS))
            vec_push(out, other);
    }
}

void ties_of_declaration(resolver *r, symbol s, symbol_vec *out)
{
    resolver_visit(r, s.file);
    const decl *d = decl_of(r, s);
    if (!d->name || d->kind == DECL_TYPE_PARAM)
        return;
    if (d->key) {
        vec_push(out, graph_definition(r->revision, s));
        each_listed(each, use_vec, graph_uses_by, r->revision, s, REF_DECLARES)
            vec_push(out, use_owner(*each));
    }
    if (decl_is_class(d) && !semantics_in(r, s.file)->constructor)
        add_binding(constructors_of(r, generic_instance(r, s)), out);
    if (d->kind == DECL_CONSTRUCTOR && !semantics_in(r, s.file)->constructor)
        vec_push(out, self_type(r, s)->sym);
    else if (d->kind == DECL_PARAM)
        add_from_other_functions(r, s, out);
    else if (is_member(r, s))
        add_from_hierarchy(r, s, out);
    else if (d->flags & DECL_LOCAL)
        add_from_function(r, s, out);
    else
        add_from_scope(r, s, out);
}

static bool marks_overrides(const facts *f)
{
    for (decl_id id = 1; id < f->decl_count; id++)
        if (f->decls[id].flags & DECL_OVERRIDE && decl_is_callable(&f->decls[id]))
            return true;
    return false;
}

/* A table lists the chief members of a class, which will do where overrides are marked as well. */
bool may_override_unseen(resolver *r, symbol member)
{
    resolver_visit(r, member.file);
    const decl *d = decl_of(r, member);
    const semantics *rules = semantics_in(r, member.file);
    if (!is_member(r, member) || d->kind == DECL_CONSTRUCTOR ||
        rules->inheritance == INHERITS_BY_EMBEDDING)
        return false;
    bool has_base = false;
    each_listed(base, symbol_vec, ties_to_bases, r, member)
        has_base = true;
    if (has_base)
        return false;
    if (rules->interfaces == INTERFACES_BY_EXTENSION)
        return facts_detail(facts_in(r, member.file), d->parent)->bases &&
               decl_of(r, parent_of(r, member))->kind == DECL_EXTENSION;
    if (d->flags & DECL_OVERRIDE)
        return decl_is_callable(d) || semantics_is_duck_typed(rules);
    bool is_private =
        d->flags & DECL_INTERNAL || (semantics_is_duck_typed(rules) && !(d->flags & DECL_PUBLIC));
    bool is_inherited = decl_is_callable(d)
                            ? !(d->flags & DECL_STATIC)
                            : d->kind == DECL_FIELD && semantics_is_duck_typed(rules);
    return is_inherited && decl_of(r, host_of(r, member))->kind == DECL_CLASS && !is_private &&
           has_unseen_base(r, self_type(r, host_of(r, member)),
                           !marks_overrides(facts_in(r, member.file)));
}

bool class_has_outside_base(resolver *r, symbol class)
{
    resolver_visit(r, class.file);
    return class_is_open(r, generic_instance(r, class));
}
