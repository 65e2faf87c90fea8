/* classes.c: the routes that a class serves: by its decorated methods, which subclasses inherit, by
 * the names of its members, or as a service. */
#include "analysis/web/collector.h"

#include "analysis/web/url.h"
#include "graph/hierarchy.h"

static bool has_route_decorator(web_reader *reader, symbol method)
{
    const facts *f = graph_facts(reader->graph, method.file);
    each_of(id, facts_list(f, facts_detail(f, method.decl)->decorators))
        if (web_match(reader, (web_value){{method.file, *id}}, WEB(ROUTE), method.decl).rule)
            return true;
    return false;
}

/* A method that has a path and no route hands all under that path to the class that it returns. */
static void add_locator(collector *c, symbol method)
{
    const graph *g = c->reader.graph;
    each_listed(result, symbol_vec, graph_types_of_symbol, g, method)
        routers_mount(&c->routers, router_in(*result), (mount){router_in(method)});
    vec_push(&c->locators, method);
}

void collect_group(collector *c, const web_call *call)
{
    symbol owner = {call->value.at.file, call->decorated};
    const char *path = web_path(&c->reader, call).text;
    if (decl_is_class(graph_decl(c->reader.graph, owner))) {
        multimap_add(&c->groups_of, symbol_number(owner), c->groups.len);
        vec_push(&c->groups, (struct class_group){path, call->rule->flags & WEB_SENDS});
        return;
    }
    map_put_pointer(&c->routers.prefixes, router_in(owner).id, path);
    if (!has_route_decorator(&c->reader, owner))
        add_locator(c, owner);
}

/* The class and then its ancestors. The caller frees it. */
static symbol_vec lineage_of(const graph *g, symbol class)
{
    symbol_vec lineage = {0};
    vec_push(&lineage, class);
    type_ancestors(g, class, &lineage);
    return lineage;
}

static symbol method_named(const graph *g, symbol class, slice name)
{
    symbol found = {0};
    symbol_vec lineage = lineage_of(g, class);
    vec_each(each, &lineage)
        each_listed(member, symbol_vec, graph_members, g, *each)
            if (!found.file && slice_equals(graph_name(g, *member), name) &&
                decl_is_callable(graph_decl(g, *member)))
                found = *member;
    vec_free(&lineage);
    return found;
}

/* Members by their names. */

static bool inherits_from(web_reader *reader, symbol class, const char *bases)
{
    each_of(name, origin_foreign_bases(reader->resolver, class))
        if (word_is_listed(last_name(slice_of(*name)), bases))
            return true;
    return false;
}

static bool is_among(method_list given, const char *method)
{
    for (uint32_t i = 0; i < given.len; i++)
        if (strcmp(given.items[i], method) == 0)
            return true;
    return !given.len;
}

bool collect_members(collector *c, local_route model, method_list given)
{
    const graph *g = c->reader.graph;
    symbol class = model.found.handler;
    if (!class.file || !decl_is_class(graph_decl(g, class)))
        return model.flags & WEB_ONLY;
    routers_mount(&c->routers, router_in(class), (mount){model.on});
    uint32_t before = c->routes.len;
    vec_each(each, &c->reader.table->rules) {
        const web_rule *rule = *each;
        if (rule->role != WEB_MEMBER || rule->owner != model.found.framework)
            continue;
        vec_each(name, &rule->names) {
            symbol own = method_named(g, class, slice_of(*name));
            const char *method = web_default_method(&(web_call){rule, .name = slice_of(*name)});
            model.found.handler = own.file ? own : class;
            if ((own.file || inherits_from(&c->reader, class, rule->inherits)) &&
                is_among(given, method))
                collect_route(c, model, rule->after ? rule->after : "", (method_list){{method}, 1});
        }
    }
    return c->routes.len > before || model.flags & WEB_ONLY;
}

/* An interface of the project says which methods are served. Without one, all public ones are. */
void collect_service(collector *c, local_route model, web_value declared)
{
    const graph *g = c->reader.graph;
    web_value actual = web_settle(&c->reader, declared);
    symbol interface = origin_class(c->reader.resolver, declared.at);
    symbol class = origin_class(c->reader.resolver, actual.at);
    class = class.file ? class : interface;
    if (!class.file)
        return;
    each_listed(member, symbol_vec, graph_members, g, interface.file ? interface : class) {
        const decl *d = graph_decl(g, *member);
        model.found.handler = method_named(g, class, graph_name(g, *member));
        if (d->kind == DECL_METHOD && d->flags & DECL_PUBLIC &&
            facts_takes_arguments(graph_facts(g, member->file), member->decl))
            collect_route(c, model, graph_name(g, *member).ptr,
                          (method_list){{model.found.method}, 1});
    }
}

/* Decorated methods. */

static bool is_served(const collector *c, symbol class)
{
    return map_get(&c->groups_of.firsts, symbol_number(class)) ||
           routers_is_mounted(&c->routers, router_in(class));
}

static bool sends(const collector *c, symbol class)
{
    each_value(entry, &c->groups_of, symbol_number(class))
        if (c->groups.items[entry->value].sends)
            return true;
    return false;
}

/* Those of the class, or else of the nearest ancestor that gives any; at least one. */
static text_vec prefixes_of(collector *c, symbol class)
{
    text_vec found = {0};
    symbol_vec lineage = lineage_of(c->reader.graph, class);
    for (uint32_t i = 0; i < lineage.len && !found.len; i++)
        each_value(entry, &c->groups_of, symbol_number(lineage.items[i]))
            if (c->groups.items[entry->value].path)
                pool_push(&c->reader.pool, &found, c->groups.items[entry->value].path);
    vec_free(&lineage);
    if (!found.len)
        pool_push(&c->reader.pool, &found, "");
    return found;
}

/* What runs for the method in a subclass. None if an override declares routes of its own. */
static symbol method_in(const collector *c, symbol class, symbol method)
{
    const graph *g = c->reader.graph;
    symbol found = method;
    each_listed(other, symbol_vec, graph_overriders, g, method) {
        symbol_vec lineage = lineage_of(g, class);
        vec_each(each, &lineage) {
            if (!found.file || !symbol_equals(*each, graph_owner(g, *other)))
                continue;
            bool is_nearest = each == lineage.items || symbol_equals(found, method);
            found = map_get(&c->decorated, symbol_number(*other)) ? (symbol){0}
                    : is_nearest                                  ? *other
                                                                  : found;
        }
        vec_free(&lineage);
    }
    return found;
}

static void place_under(collector *c, local_route member, symbol class)
{
    const graph *g = c->reader.graph;
    arena *pool = &c->reader.pool;
    const char *own = map_get_pointer(&c->routers.prefixes, member.on.id);
    const char *path = url_join(pool, own ? own : "", member.on.path);
    member.found.handler = method_in(c, class, member.found.handler);
    if (!member.found.handler.file)
        return;
    if (graph_decl(g, member.found.handler)->flags & DECL_ABSTRACT && !sends(c, class))
        each_listed(other, symbol_vec, graph_overriders, g, member.found.handler)
            member.found.handler = other_all.len == 1 ? *other : member.found.handler;
    member.on = router_in(class);
    each_value(entry, &c->routers.mounts_of, member.on.id)
        member.on.trims |= c->routers.mounts.items[entry->value].parent.trims;
    each_of(prefix, prefixes_of(c, class)) {
        member.on.path = url_join(pool, *prefix, path);
        member.found.path = arena_strdup(&c->table->pool, slice_of(member.on.path));
        if (sends(c, class))
            vec_push(&c->table->sent, member.found);
        else
            vec_push(&c->routes, member);
    }
}

static void place_member(collector *c, const local_route *member)
{
    const graph *g = c->reader.graph;
    symbol class = graph_owner(g, member->found.handler);
    bool has_heir = false;
    each_listed(heir, symbol_vec, type_descendants, g, class) {
        if (!is_served(c, *heir))
            continue;
        has_heir = true;
        place_under(c, *member, *heir);
    }
    const decl *d = graph_decl(g, class);
    bool is_abstract = d->kind == DECL_INTERFACE || d->flags & DECL_ABSTRACT;
    if (sends(c, class) || (is_served(c, class) ? !(is_abstract && has_heir)
                                                : !has_heir && !(member->flags & WEB_PART)))
        place_under(c, *member, class);
}

void place_members(collector *c)
{
    vec_each(locator, &c->locators) {
        symbol class = graph_owner(c->reader.graph, *locator);
        mount where = {router_in(class)};
        where.parent.path = *prefixes_of(c, class).items;
        routers_mount(&c->routers, router_in(*locator), where);
    }
    vec_each(member, &c->members)
        place_member(c, member);
}
