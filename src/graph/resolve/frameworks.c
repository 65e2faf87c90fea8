/* frameworks.c: the types and members that the files of frameworks give to outside code. */
#include "graph/resolve/resolver.h"

static const char *module_spelling(resolver *r, const type *t)
{
    if (!t->label.text || !t->base)
        return t->label.text;
    const char *outer = module_spelling(r, t->base);
    return outer ? arena_format(&r->pool, "%s.%s", outer, t->label.text) : NULL;
}

const binding *typed_member(resolver *r, const type *module, name wanted, name_role role)
{
    const map *tables = &r->frameworks->typed_modules;
    const char *spelled = map_get(tables, module->label.hash) ? module_spelling(r, module) : NULL;
    const char *path = spelled ? map_get_pointer(tables, hash_text(slice_of(spelled))) : NULL;
    if (!path || !*path)
        return &no_binding;
    path = library_path(&r->pool, r->ecosystem, slice_of(path));
    symbol table = {graph_file(r->revision, slice_of(path)), 0};
    CANDIDATE_SET(g);
    if (table.file)
        gather_own_members(r, &g, table, wanted, role, true);
    return g.len ? finish_binding(r, &g, NULL) : &no_binding;
}

const char *typed_module_of(resolver *r, file_id table)
{
    const char *path = graph_path(r->revision, table);
    const char *folder = strstr(path, "/" TYPED_MODULES);
    if (!folder || graph_is_dependency(r->revision, table))
        return "";
    return arena_strdup(&r->pool, path_without_extension(slice_of(folder + sizeof TYPED_MODULES)));
}

bool uses_typed_modules(resolver *r)
{
    vec_each(each, &r->frameworks->all)
        if ((*each)->types_modules &&
            ((*each)->path ||
             r->rules_view.providers(&r->rules_view, slice_of((*each)->label)).len))
            return true;
    return false;
}

const type *owned_by(resolver *r, const type *field, const type *receiver)
{
    if (!r->frameworks->typed_modules.len || receiver->kind != TYPE_INSTANCE)
        return NULL;
    const mro *ancestors = mro_of(r, field->sym);
    for (uint32_t i = 0; i < ancestors->len; i++) {
        const type *base = ancestors->items[i];
        if (base->kind != TYPE_INSTANCE || !in_library(r, base->sym) ||
            type_parameter_place(r, base->sym, name_from("Owner")) != 0)
            continue;
        const type *given = type_arg(seen_from(r, field, base), 0);
        if (type_is_known(given) && given->kind != TYPE_VARIABLE)
            return field;
        const type *args[] = {type_instance(&r->pool, receiver), field};
        TYPE_LIST(either);
        type_list_add(&either, type_new(&r->pool, (type){TYPE_INSTANCE, .sym = base->sym,
                                                         .args = args, .count = 1 + (i > 0)}));
        if (i)
            type_list_add(&either, field);
        return type_union(&r->pool, &either);
    }
    return NULL;
}

/* The classes are joined by their names alone, so the type is inferred. */
const type *reverse_relation(resolver *r, symbol class, name wanted)
{
    if (!r->frameworks->relations.len)
        return NULL;
    project *p = &r->rules_view;
    const char *key = arena_format(&r->pool, RELATION_LABEL, name_of(r, class).text, wanted.text);
    file_list found = p->providers(p, slice_of(key));
    slice member = slice_of(found.len == 1 ? project_metadata(p, *found.items, key, 0) : ""), other;
    if (!slice_next(&member, ' ', &other))
        return NULL;
    symbol holder = {*found.items, 0};
    holder.decl = read_members(r, holder, name_from(arena_strdup(&r->pool, other)));
    if (!holder.decl)
        return NULL;
    const type *related = type_instance(&r->pool, type_of_decl(r, holder));
    if (member.len)
        related =
            type_of_binding(r, member_of(r, related, name_from(member.ptr), ROLE_READ), ROLE_READ);
    return type_inferred(&r->pool, related, true);
}
