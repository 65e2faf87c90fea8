#include "analysis/navigate/family.h"

#include "graph/ties.h"

void family_add(family *self, symbol s)
{
    if (s.file && map_add(&self->has, symbol_number(s)))
        vec_push(&self->members, s);
}

bool family_is_at(const family *self, name_use_list place, name_part part)
{
    vec_each(each, &place)
        if (each->part == part && family_has(self, each->target))
            return true;
    return false;
}

/* A keyword names a parameter or a field, and its file has looked up only what it calls. */
static void list_sought(const graph *g, symbol member, symbol_vec *out)
{
    const decl *d = graph_decl(g, member);
    bool may_be_keyword = graph_language(g, member.file)->names.has_keywords &&
                          (d->kind == DECL_PARAM || d->flags & DECL_GENERATES_CONSTRUCTOR);
    if (d->key || d->kind == DECL_FIELD || d->kind == DECL_METHOD)
        vec_push(out, member);
    if (may_be_keyword)
        vec_push(out, (symbol){member.file, d->parent});
}

static void follow_declarations(family *self, name_table *uses, bool with_users)
{
    const graph *g = uses->graph;
    symbol_vec sought = {0};
    for (; self->followed < self->members.len; self->followed++) {
        symbol member = self->members.items[self->followed];
        if (self->followed && graph_is_library(g, member.file))
            continue;
        name_table_add(uses, member.file);
        list_sought(g, member, &sought);
        each_listed(tied, symbol_vec, ties_of_declaration, uses->resolver, member)
            family_add(self, *tied);
    }
    each_listed(file, u32_vec, graph_readers, g, sought.items, with_users ? sought.len : 0)
        name_table_add(uses, *file);
    vec_free(&sought);
}

/* Whether a use of the place's part means a member of the project's own. */
static bool ties_in(const family *self, const graph *g, name_use_list place, name_part part)
{
    vec_each(each, &place)
        if (each->part == part && family_has(self, each->target) &&
            !graph_is_library(g, each->target.file))
            return true;
    return false;
}

static void follow_places(family *self, const name_table *uses)
{
    each_place(place, uses)
        vec_each(each, &place)
            if (each->part < PART_MACRO && each->target.file && !family_has(self, each->target) &&
                ties_in(self, uses->graph, place, each->part))
                family_add(self, each->target);
}

void family_complete(family *self, name_table *uses, bool with_users)
{
    do {
        follow_declarations(self, uses, with_users);
        follow_places(self, uses);
    } while (self->followed < self->members.len);
}

void family_free(family *self)
{
    vec_free(&self->members);
    map_free(&self->has);
}
