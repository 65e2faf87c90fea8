#include "graph/shapes.h"

#include "graph/resolve/resolver.h"

enum {
    MIN_FITTING_METHODS = 3,
    MAX_DEPTH = 3, /* How far into members, elements and signatures two types are compared. */
};

typedef struct {
    resolver *r;
    name sought;
    map members;
    map compared; /* Pairs of classes. */
    symbol_vec *out;
} shape_search;

static bool has_any(const shape_search *self, const binding *found)
{
    for (uint32_t i = 0; i < found->len; i++)
        if (map_get(&self->members, symbol_number(found->items[i].sym)))
            return true;
    return false;
}

static void add_all(shape_search *self, const binding *found)
{
    for (uint32_t i = 0; i < found->len; i++)
        vec_push(self->out, found->items[i].sym);
}

static void compare(shape_search *self, const type *given, const type *wanted, int depth);

static void compare_members(shape_search *self, const type *given, const type *wanted, int depth)
{
    resolver *r = self->r;
    const binding *own = member_of(r, given, self->sought, ROLE_READ),
                  *asked = member_of(r, wanted, self->sought, ROLE_READ);
    if (own->len && asked->len && has_any(self, own) != has_any(self, asked)) {
        add_all(self, own);
        add_all(self, asked);
    }
    const mro *parts = mro_of(r, wanted->sym);
    for (uint32_t i = 0; depth < MAX_DEPTH && i < parts->len; i++) {
        symbol part = parts->items[i]->sym;
        if (parts->items[i]->kind != TYPE_INSTANCE || in_library(r, part))
            continue;
        each_member(id, facts_in(r, part.file), part.decl) {
            name each = name_of(r, (symbol){part.file, id});
            const binding *found = member_of(r, given, each, ROLE_READ);
            if (found->len)
                compare(self, type_of_binding(r, found, ROLE_READ),
                        type_of_binding(r, member_of(r, wanted, each, ROLE_READ), ROLE_READ),
                        depth + 1);
        }
    }
}

static void compare_instances(shape_search *self, const type *given, const type *wanted, int depth)
{
    const type *ancestor = as_ancestor(self->r, given, wanted->sym, NULL);
    for (uint32_t i = 0; ancestor && i < MIN(ancestor->count, wanted->count); i++)
        compare(self, ancestor->args[i], wanted->args[i], depth + 1);
    uint64_t pair = hash_mix(symbol_number(given->sym) + depth, symbol_number(wanted->sym));
    if (!ancestor && given->meta == wanted->meta && map_add(&self->compared, pair))
        compare_members(self, given, wanted, depth);
}

/* A function is given what the caller has, and gives what the caller wants. */
static void compare_signatures(shape_search *self, const type *given, const type *wanted, int depth)
{
    if (!given || !wanted)
        return;
    compare(self, given->base, wanted->base, depth + 1);
    for (uint32_t i = 0; i < MIN(given->count, wanted->count); i++)
        compare(self, wanted->args[i], given->args[i], depth + 1);
}

static void compare(shape_search *self, const type *given, const type *wanted, int depth)
{
    resolver *r = self->r;
    if (depth > MAX_DEPTH || !given || !wanted || type_equals(given, wanted) || !recursion_enter(r))
        return;
    if (given->kind == TYPE_UNION || given->kind == TYPE_TUPLE) {
        for (uint32_t i = 0; i < given->count; i++)
            compare(self, given->args[i],
                    given->kind == TYPE_UNION    ? wanted
                    : wanted->kind == TYPE_TUPLE ? type_arg(wanted, i)
                                                 : element_type(r, wanted),
                    depth);
    } else if (wanted->kind == TYPE_UNION) {
        for (uint32_t i = 0; i < wanted->count; i++)
            compare(self, given, wanted->args[i], depth);
    } else if (given->kind == TYPE_INSTANCE && wanted->kind == TYPE_INSTANCE) {
        compare_instances(self, given, wanted, depth);
    } else if ((given->kind == TYPE_MODULE || given->kind == TYPE_FUNCTION) &&
               wanted->kind == TYPE_INSTANCE) {
        compare_signatures(self, signature_of(r, given), signature_of(r, wanted), depth);
        compare_members(self, given, wanted, MAX_DEPTH);
    } else if (given->kind == TYPE_FUNCTION || given->kind == TYPE_SIGNATURE) {
        compare_signatures(self, signature_of(r, given), signature_of(r, wanted), depth);
    }
    recursion_leave(r);
}

static void compare_value(resolver *r, op_id value, const type *wanted, void *search)
{
    if (type_is_known(wanted))
        compare(search, without_module(r, type_of(r, r->home, value)), wanted, 0);
}

/* A file may pass a value of the type without naming it: from one function of it to another. */
static void add_users(const graph *g, symbol class, u32_vec *files)
{
    while (class.decl && !decl_is_symbol(graph_decl(g, class)))
        class.decl = graph_decl(g, class)->parent;
    symbol_vec sought = {0};
    vec_push(files, class.file);
    if (class.decl) {
        vec_push(&sought, class);
        each_listed(each, use_vec, graph_uses_by, g, class, REF_TYPE)
            if (each->ref->from)
                vec_push(&sought, use_owner(*each));
    }
    graph_readers(g, sought.items, sought.len, files);
    vec_free(&sought);
}

/* The files that may pass on a module whole. */
static void add_whole_importers(const graph *g, file_id module, u32_vec *files)
{
    each_listed(each, use_vec, graph_uses_by, g, ((symbol){module, 0}), REF_IMPORT) {
        const facts *f = graph_facts(g, each->file);
        each_member(id, f, 0)
            if (f->decls[id].kind == DECL_IMPORT && f->decls[id].type == each->ref->op &&
                !(f->decls[id].flags & DECL_WILDCARD))
                vec_push(files, each->file);
    }
}

/* A class with all of an interface's members is likely to be used as one, by ways that no type
 * shows: through an injector, say. Not so if it owes the member to a base. */
static bool is_made_to_fit(resolver *r, symbol member, symbol requirement)
{
    symbol class = parent_of(r, member), interface = parent_of(r, requirement);
    if (decl_of(r, class)->kind != DECL_CLASS || decl_of(r, interface)->kind != DECL_INTERFACE)
        return false;
    uint32_t count = 0;
    resolver_visit(r, class.file);
    if (inherited_member(r, generic_instance(r, class), name_of(r, member), ROLE_READ)->len)
        return false;
    each_member(id, facts_in(r, interface.file), interface.decl) {
        symbol each = {interface.file, id};
        if (decl_of(r, each)->kind == DECL_TYPE_PARAM || decl_of(r, each)->flags & DECL_OPTIONAL)
            continue;
        if (!member_of(r, generic_instance(r, class), name_of(r, each), ROLE_READ)->len)
            return false;
        count += decl_is_callable(decl_of(r, each));
    }
    return count >= MIN_FITTING_METHODS;
}

static void add_fitting(resolver *r, symbol member, const symbol_vec *others, symbol_vec *out)
{
    vec_each(other, others)
        if (is_made_to_fit(r, member, *other) || is_made_to_fit(r, *other, member))
            vec_push(out, *other);
}

void shapes_find_ties(resolver *r, const symbol_vec *members, const symbol_vec *others,
                      symbol_vec *out)
{
    shape_search self = {r, name_of(r, members->items[0]), .out = out};
    u32_vec files = {0};
    vec_each(member, members) {
        map_add(&self.members, symbol_number(*member));
        if (!others->len || in_library(r, *member) ||
            semantics_in(r, member->file)->interfaces != INTERFACES_STRUCTURAL)
            continue;
        if (decl_is_class(decl_of(r, parent_of(r, *member))))
            add_users(r->revision, parent_of(r, *member), &files);
        else if (decl_of(r, parent_of(r, *member))->kind == DECL_EXTENSION)
            vec_push(&files, member->file);
        else if (!decl_of(r, *member)->parent)
            add_whole_importers(r->revision, member->file, &files);
        add_fitting(r, *member, others, out);
    }
    for (uint32_t i = 0; files.len && i < others->len; i++)
        vec_push(&files, others->items[i].file);
    u32_vec_sort_unique(&files);
    vec_each(file, &files)
        each_conversion(r, *file, compare_value, &self);
    vec_free(&files);
    map_free(&self.members);
    map_free(&self.compared);
}
