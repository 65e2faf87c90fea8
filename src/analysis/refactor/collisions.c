/* collisions.c: two declarations collide if one scope has both, or if their name would tie them.
 * They are sought in the graph after, where both have the new name. */
#include "analysis/refactor/renaming.h"
#include "analysis/refactor/verify.h"
#include "graph/ties.h"

typedef struct {
    renaming *renaming;
    const graph *after;
    map renamed; /* By symbol_number(), in the graph after. */
} collision_search;

/* `member` is of the graph before, and `other` of that after. */
static void report(collision_search *self, symbol member, symbol other)
{
    plan *p = self->renaming->plan;
    const graph *g = self->after;
    if (!other.file || map_get(&self->renamed, symbol_number(other)) ||
        !slice_equals(graph_name(g, other), self->renaming->new_name))
        return;
    uint32_t at = graph_decl(self->renaming->graph, member)->at;
    if (graph_is_library(g, other.file))
        plan_remark(p, &p->conflicts, member.file, at,
                    "a library has a `%.*s` that it would replace",
                    SLICE_ARGS(graph_name(g, other)));
    else
        plan_remark(p, &p->conflicts, member.file, at, "`%.*s` is declared at %s:%u",
                    SLICE_ARGS(graph_name(g, other)), graph_path(g, other.file),
                    symbol_line(g, other));
}

/* Overloads may share a name, and so may a field and a method where calls are kept apart. */
static bool may_share_name(const graph *g, symbol a, symbol b)
{
    const decl *x = graph_decl(g, a), *y = graph_decl(g, b);
    const semantics *rules = graph_semantics(g, a.file);
    if (x->kind == DECL_EXTENSION || y->kind == DECL_EXTENSION)
        return true;
    if (decl_is_callable(x) && decl_is_callable(y))
        return rules->overloads == OVERLOADS_PARAMETERS;
    return rules->namespaces == NAMESPACES_CALLS_APART &&
           (x->kind == DECL_METHOD || y->kind == DECL_METHOD);
}

static void check_scope(collision_search *self, symbol member, symbol now)
{
    const facts *f = graph_facts(self->after, now.file);
    decl_id host = decl_host(f->decls, f->decls[now.decl].parent);
    for (decl_id id = 1; id < f->decl_count; id++)
        if (f->decls[id].name == f->decls[now.decl].name &&
            decl_host(f->decls, f->decls[id].parent) == host &&
            !may_share_name(self->after, now, (symbol){now.file, id}))
            report(self, member, (symbol){now.file, id});
}

/* Where files are included as text, a macro takes any name, and the linker any that it sees. */
static void check_globals(collision_search *self, symbol member, symbol now)
{
    const graph *g = self->after;
    const decl *d = graph_decl(g, now);
    bool is_linked = !d->parent && !(d->flags & DECL_INTERNAL) && !decl_is_type(d);
    symbol_vec named = {0};
    graph_named(g, self->renaming->new_name, &named);
    if (!d->parent)
        graph_named_in_tables(g, self->renaming->new_name, &named);
    vec_each(other, &named) {
        const decl *o = graph_decl(g, *other);
        if (graph_ecosystem(g, other->file) == graph_ecosystem(g, now.file) &&
            ((o->kind == DECL_MACRO && graph_is_header(g, other->file)) ||
             (is_linked && !o->parent && !(o->flags & DECL_INTERNAL) && !decl_is_type(o) &&
              !may_share_name(g, now, *other))))
            report(self, member, *other);
    }
    vec_free(&named);
}

/* Where a capital exports a name, other packages lose one that has none. */
static void check_export(collision_search *self, symbol member, symbol now)
{
    plan *p = self->renaming->plan;
    const graph *g = self->renaming->graph;
    if (!(graph_decl(g, member)->flags & ~graph_decl(self->after, now)->flags & DECL_EXPORTED))
        return;
    vec_each(edit, &p->edits)
        if (graph_space(g, edit->file) != graph_space(g, member.file))
            plan_remark(p, &p->conflicts, edit->file, edit->where.start,
                        "the new name is not exported");
}

void renaming_find_collisions(renaming *rename, const graph *after)
{
    collision_search self = {rename, after};
    symbol_vec renamed = {0};
    vec_each(member, &rename->tied.members) {
        vec_push(&renamed, planned_symbol(rename->plan, after, *member));
        map_add(&self.renamed, symbol_number(vec_last(&renamed)));
    }
    resolver *r = resolver_new(after);
    for (uint32_t i = 0; i < renamed.len; i++) {
        symbol member = rename->tied.members.items[i], now = renamed.items[i];
        if (!now.file || !slice_equals(graph_name(after, now), rename->new_name))
            continue;
        check_scope(&self, member, now);
        check_export(&self, member, now);
        if (graph_ecosystem(after, now.file)->modules == MODULES_INCLUDES)
            check_globals(&self, member, now);
        each_listed(other, symbol_vec, ties_of_declaration, r, now)
            report(&self, member, *other);
    }
    resolver_free(r);
    vec_free(&renamed);
    map_free(&self.renamed);
}
