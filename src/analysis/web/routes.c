/* routes.c: reads each site's routes and mounts, and then joins their whole paths. */
#include "analysis/web/collector.h"

#include "analysis/navigate/locate.h"
#include "analysis/web/url.h"
#include "graph/hierarchy.h"

#define SERVING (WEB(ROUTE) | WEB(GROUP) | WEB(MOUNT) | WEB(PREFIX) | WEB(ENTRY))

enum {
    MAX_SCOPE_DEPTH = 12, /* Of functions that are given a router by one that was given one. */
    MAX_LIST_DEPTH = 12,
};

static uint32_t name_offset(const graph *g, op_ref call)
{
    const facts *f = graph_facts(g, call.file);
    const op *o = &f->ops[call.op];
    return f->ops[facts_unapplied(f, o->kind == OP_CALL ? o->a : call.op)].at;
}

/* Routes. */

void collect_route(collector *c, local_route model, const char *path, method_list methods)
{
    /* A pattern may start with its method. */
    const char *leading = web_method_starting(slice_of(path));
    if (leading && path[strlen(leading)] == ' ') {
        methods = (method_list){{leading}, 1};
        path += strlen(leading) + 1;
    }
    model.on.path = url_join(&c->reader.pool, model.on.path, path);
    for (uint32_t i = 0; i < methods.len; i++) {
        model.found.method = methods.items[i];
        vec_push(&c->routes, model);
    }
}

/* The call of a member of what `call` gives, as in `route(...).Methods(...)`; or none. */
static web_value next_in_chain(web_reader *reader, web_value call)
{
    const facts *f = web_facts(reader, call);
    op_id member = call.at.op + 1;
    bool is_next = member < f->op_count && f->ops[member].kind == OP_MEMBER &&
                   f->ops[member].a == call.at.op && f->ops[member].sub == ROLE_CALL;
    return beside(call, is_next ? facts_call_of(f, member) : 0);
}

static method_list methods_of(web_reader *reader, const web_call *call, const router *on)
{
    method_list methods = web_given_methods(reader, call);
    for (web_call link = *call; !methods.len && link.rule;) {
        link = web_match(reader, next_in_chain(reader, link.value), WEB(GROUP) | WEB(SAME), 0);
        methods = link.rule ? web_given_methods(reader, &link) : methods;
    }
    return methods.len || !on->method ? methods : (method_list){{on->method}, 1};
}

/* The function that the site decorates, or that a call which leads to the site does. */
static symbol decorated_function(web_reader *reader, const web_call *call, op_ref *place)
{
    if (call->decorated)
        return (symbol){call->value.at.file, call->decorated};
    for (uint32_t i = 0; i < reader->choice_count; i++) {
        op_ref at = reader->choices[i].is_caller ? web_place_of(reader, i + 1) : (op_ref){0};
        decl_id id = at.op ? web_decorated_by(graph_facts(reader->graph, at.file), at.op) : 0;
        if (id) {
            *place = at;
            return (symbol){at.file, id};
        }
    }
    return (symbol){0};
}

/* A decorator's factory may be called by hand: `app.route("/a")(view)`. */
static web_value handler_given(web_reader *reader, const web_call *call)
{
    web_value given = web_value_at(reader, call, call->rule->handler);
    if (given.at.op || call->decorated)
        return given;
    op_id outer = facts_call_of(web_facts(reader, call->value), call->value.at.op);
    value_vec arguments =
        outer ? web_arguments(reader, beside(call->value, outer)) : (value_vec){0};
    return arguments.len ? *arguments.items : given;
}

/* The rule may say which member of the given object it is, as the last part of a text. */
static symbol handler_of(web_reader *reader, const web_call *call, web_value given)
{
    const char *member = web_text_at(reader, call, call->rule->member).text;
    if (!member)
        return web_handler(reader, given);
    return origin_member(reader->resolver, web_settle(reader, given).at,
                         path_name(slice_of(member)));
}

/* A route is placed where its handler is named, which for a helper's is the call of the helper. */
static op_ref place_of_handler(web_reader *reader, web_value given)
{
    for (value_vec from; web_op(reader, given)->kind == OP_LOCAL &&
                         (from = web_origins(reader, given, false)).len == 1;)
        given = *from.items;
    return web_place_of(reader, given.choice);
}

static void read_decorator(collector *c, const web_call *call, local_route model, const char *path,
                           method_list methods)
{
    const graph *g = c->reader.graph;
    symbol handler = model.found.handler;
    bool has_receiver = model.on.id != op_key(call->value.at);
    if (!has_receiver)
        model.on = router_in(handler);
    uint32_t before = c->routes.len;
    collect_route(c, model, path, methods);
    if (has_receiver || !decl_is_class(graph_decl(g, graph_owner(g, handler))))
        return;
    map_add(&c->decorated, symbol_number(handler));
    vec_append(&c->members, c->routes.items + before, c->routes.len - before);
    c->routes.len = before;
}

static void read_route(collector *c, const web_call *call)
{
    web_reader *reader = &c->reader;
    const web_rule *rule = call->rule;
    op_ref place = rule->flags & WEB_GENERATED ? web_outside_caller(reader) : reader->site;
    web_value given = handler_given(reader, call);

    /* With no handler, the same method may do something else, as `app.get("port")` does. */
    if (!place.op || web_op(reader, given)->kind == OP_CONST)
        return;
    web_text path = web_path(reader, call);
    local_route model = {
        {rule->owner, rule->kind, .name = web_text_at(reader, call, rule->name).text},
        router_under(reader, call),
        rule->flags};
    method_list methods = methods_of(reader, call, &model.on);
    symbol named = given.at.op ? handler_of(reader, call, given) : (symbol){0};
    symbol decorated =
        named.file && !call->decorated ? (symbol){0} : decorated_function(reader, call, &place);
    if (!given.at.op && !decorated.file)
        return;
    if (path.text && !path.is_written && (!*path.text || strcmp(path.text, ORIGIN_HOLE) == 0) &&
        !*model.on.own && !*model.on.path && !routers_is_mounted(&c->routers, model.on)) {
        c->table->unspelled +=
            *path.text && op_key(place) == op_key(reader->site) && !reader->readings;
        return;
    }
    model.found.handler = decorated.file ? decorated : named;
    if (!decorated.file && !(rule->flags & WEB_GENERATED))
        place = place_of_handler(reader, given);
    model.found.file = place.file;
    model.found.at = name_offset(reader->graph, place);

    local_route whole = model;
    whole.on.path = url_join(&reader->pool, model.on.path, path.text ? path.text : "");
    if (rule->flags & WEB_MEMBERS && collect_members(c, whole, methods))
        return;
    methods = methods.len ? methods : (method_list){{web_default_method(call)}, 1};
    whole.found.method = *methods.items;
    if (rule->flags & WEB_SERVICE)
        collect_service(c, whole, given);
    else if (decorated.file)
        read_decorator(c, call, model, path.text ? path.text : "", methods);
    else
        collect_route(c, model, path.text ? path.text : "", methods);
}

/* Mounts. */

static void mount_value(collector *c, web_value v, mount where, uint32_t flags, uint32_t depth);

static void mount_fields(collector *c, web_value object, mount where, uint32_t depth)
{
    web_reader *reader = &c->reader;
    const facts *f = web_facts(reader, object);
    decl_id literal = web_op(reader, object)->a;
    each_of(base, facts_list(f, facts_detail(f, literal)->bases))
        if (f->ops[*base].kind == OP_TYPEOF)
            mount_value(c, beside(object, f->ops[*base].a), where, WEB_FIELDS, depth + 1);
    each_member(id, f, literal) {
        slice name = facts_string(f, f->decls[id].name);
        mount under = where;
        under.parent.path = url_join(&reader->pool, where.parent.path, name.ptr);
        reader->steps = 0;
        mount_value(c, web_field(reader, object, name), under, WEB_FIELDS, depth + 1);
    }
}

/* Mounts a router, a list of routes, a function or class that has routes, a module or its name. */
static void mount_value(collector *c, web_value v, mount where, uint32_t flags, uint32_t depth)
{
    web_reader *reader = &c->reader;
    reader->cut_short += depth == MAX_LIST_DEPTH;
    if (!v.at.op || depth == MAX_LIST_DEPTH)
        return;
    value_vec parts = {0};
    web_elements(reader, v, &parts);
    web_value settled = web_settle(reader, v);
    const op *o = web_op(reader, settled);
    if (parts.len != 1 || op_key(parts.items->at) != op_key(v.at)) {
        /* A tuple holds the routes and then their namespace. */
        for (uint32_t i = 0; i < (o->kind == OP_TUPLE ? MIN(parts.len, 1) : parts.len); i++) {
            reader->steps = 0;
            mount_value(c, parts.items[i], where, flags, depth + 1);
        }
    } else if (o->kind == OP_CONST) {
        file_id module = origin_module(reader->resolver, settled.at.file,
                                       facts_string(web_facts(reader, settled), o->b));
        if (module)
            routers_mount(&c->routers, router_in((symbol){module, 0}), where);
    } else if (o->kind == OP_DECL && flags & WEB_FIELDS) {
        mount_fields(c, settled, where, depth);
    } else {
        router child = router_of(reader, settled);
        if (child.id != where.parent.id)
            routers_mount(&c->routers, child, where);
        op_ref made = {child.id >> 32, (uint32_t)child.id};
        symbol class = made.op >> 31 ? (symbol){0} : origin_class(reader->resolver, made);
        if (class.file)
            routers_mount(&c->routers, router_in(class), where);
    }
}

static void read_mount(collector *c, const web_call *call)
{
    web_reader *reader = &c->reader;
    const web_rule *rule = call->rule;
    const char *path = rule->role == WEB_MOUNT ? web_path(reader, call).text : NULL;
    mount where = {rule->role == WEB_MOUNT ? router_under(reader, call)
                                           : router_of(reader, call->value),
                   .replaces = rule->flags & WEB_REPLACES && path};
    where.parent.path = url_join(&reader->pool, where.parent.path, path ? path : "");
    vec_push(&c->table->mounts,
             (uint64_t)reader->site.file << 32 | name_offset(reader->graph, reader->site));
    value_vec targets = {0};
    if (rule->target && strchr(rule->target, '+'))
        web_values_at(reader, call, rule->target, &targets);
    else
        pool_push(&reader->pool, &targets, web_value_at(reader, call, rule->target));
    vec_each(target, &targets)
        if (!path || web_op(reader, web_settle(reader, *target))->kind != OP_CONST)
            mount_value(c, *target, where, rule->flags, 0);
}

/* Prefixes and entries. */

static void read_prefix(collector *c, const web_call *call)
{
    web_reader *reader = &c->reader;
    const char *path = web_path(reader, call).text;
    if (call->rule->flags & WEB_OWN) {
        map_put_pointer(&c->routers.prefixes, router_under(reader, call).id, path);
        return;
    }
    slice text = slice_of(path ? path : "");
    text.len -= slice_ends_with(text, "*");
    application app = {call->rule,
                       path_module_root(slice_of(graph_path(reader->graph, reader->site.file))),
                       arena_strdup(&reader->pool, text)};
    value_vec exceptions = {0};
    web_values_at(reader, call, call->rule->except, &exceptions);
    vec_each(each, &exceptions) {
        web_value inner = web_field(reader, *each, SLICE("path"));
        pool_push(&reader->pool, &app.exceptions,
                  web_text_of(reader, inner.at.op ? inner : *each).text);
    }
    vec_push(&c->applications, app);
}

static void read_entry(collector *c, const web_call *call)
{
    symbol entered =
        call->decorated
            ? (symbol){call->value.at.file, call->decorated}
            : web_handler(&c->reader, web_value_at(&c->reader, call, call->rule->handler));
    if (!entered.file)
        return;
    map_put_pointer(&c->table->entries, symbol_number(entered), call->rule);
    vec_push(&c->table->entry_files, entered.file);
}

static void read_site(collector *c, op_ref at, decl_id decorated)
{
    /* The annotation that makes a method a route makes its class a group. */
    const facts *f = graph_facts(c->reader.graph, at.file);
    bool annotates_class = decorated && decl_is_class(&f->decls[decorated]) &&
                           f->ops[facts_callee(f, at.op)].kind != OP_MEMBER;
    unsigned roles = annotates_class ? SERVING & ~WEB(ROUTE) : SERVING;
    web_call call = web_match(&c->reader, (web_value){at}, roles, decorated);
    if (!call.rule)
        return;
    web_role role = call.rule->role;
    if (role == WEB_ROUTE)
        read_route(c, &call);
    else if (role == WEB_GROUP && decorated)
        collect_group(c, &call);
    else if (role == WEB_MOUNT || (role == WEB_GROUP && call.rule->target))
        read_mount(c, &call);
    else if (role == WEB_PREFIX)
        read_prefix(c, &call);
    else if (role == WEB_ENTRY)
        read_entry(c, &call);
}

static bool read_scope(web_reader *reader, op_ref at)
{
    web_call call = web_match(reader, (web_value){at}, WEB(GROUP), 0);
    if (!call.rule || !call.rule->gives)
        return false;
    if (call.rule->folder)
        return add_folder_scopes(reader, &call);
    symbol function = web_handler(reader, web_value_at(reader, &call, call.rule->gives));
    return function.file && web_add_scope(reader, function, at, "");
}

typedef struct {
    file_id file;
    web_site site;
} placed_site;

typedef VEC(placed_site) placed_vec;

/* A function that is given a router may give it to another, in any file. */
static void find_scopes(web_reader *reader, const placed_vec *sites)
{
    bool has_grown = true;
    for (int round = 0; has_grown && round < MAX_SCOPE_DEPTH; round++) {
        has_grown = false;
        vec_each(each, sites) {
            if (!(each->site.roles & WEB(GROUP)) || each->site.decorated)
                continue;
            web_begin(reader, (op_ref){each->file, each->site.op});
            do
                has_grown |= read_scope(reader, reader->site);
            while (web_read_again(reader));
        }
        map_clear(&reader->routers);
    }
}

static void read_sites(collector *c)
{
    web_reader *reader = &c->reader;
    placed_vec sites = {0};
    each_of(file, graph_sources(reader->graph)) {
        if (must_stop(reader->cancelled))
            break;
        vec_each(site, web_sites(reader, *file))
            if (site->roles & SERVING)
                vec_push(&sites, (placed_site){*file, *site});
        collect_file(c, *file);
    }
    find_scopes(reader, &sites);
    vec_each(each, &sites) {
        web_begin(reader, (op_ref){each->file, each->site.op});
        do
            read_site(c, reader->site, each->site.decorated);
        while (web_read_again(reader));
    }
    vec_free(&sites);
}

/* Whole paths. */

static bool is_excepted(const application *app, const char *path)
{
    vec_each(each, &app->exceptions)
        if (url_is_excepted(path, *each))
            return true;
    return false;
}

/* A route outside the folder of every application is a library's. It has their prefix if they are
 * all in one folder. */
static const char *with_application(const collector *c, const route *served, const char *path)
{
    const application *around = NULL, *any = NULL;
    bool has_several = false;
    slice file = slice_of(graph_path(c->reader.graph, served->file));
    vec_each(app, &c->applications) {
        if (app->rule->owner != served->framework || app->rule->kind != served->kind)
            continue;
        has_several |= any && !slice_equals(any->folder, app->folder);
        any = !any || *app->path ? app : any;
        if (path_is_within(file, app->folder) &&
            (!around || app->folder.len > around->folder.len ||
             (app->folder.len == around->folder.len && *app->path)))
            around = app;
    }
    around = around || has_several ? around : any;
    return around && !is_excepted(around, path) ? url_join(&c->table->pool, around->path, path)
                                                : path;
}

static const char *spelled_path(collector *c, const local_route *local, const char *path)
{
    arena *pool = &c->table->pool;
    slice text = slice_of(with_application(c, &local->found, path));
    text.len -= local->on.trims && text.len > 1 && slice_ends_with(text, "/");
    bool needs_slash = local->found.kind != ROUTE_EVENT && !(local->flags & WEB_DOTTED) &&
                       !slice_starts_with(text, "/") && !slice_is(text, "*");
    char *whole = arena_format(pool, "%s%.*s", needs_slash ? "/" : "", SLICE_ARGS(text));
    for (char *slash; local->flags & WEB_DOTTED && (slash = strchr(whole, '/'));)
        *slash = '.';
    return whole;
}

/* A route that a method lists belongs to its class, which a mount may have placed. */
static router router_of_listed(collector *c, const local_route *local)
{
    const graph *g = c->reader.graph;
    router on = local->on;
    if ((local->flags & (WEB_LISTED | WEB_GENERATED | WEB_SERVICE)) != WEB_LISTED || on.is_part ||
        routers_is_mounted(&c->routers, on))
        return on;
    symbol around = locate_enclosing(g, local->found.file, local->found.at);
    if (graph_decl(g, around)->kind != DECL_METHOD)
        return on;
    router class = router_in(graph_owner(g, around));
    class.path = on.path;
    class.own = routers_is_mounted(&c->routers, class) ? "" : ORIGIN_HOLE;
    return class;
}

static int compare_routes(const void *a, const void *b, void *g)
{
    const local_route *const *x = a, *const *y = b;
    const route *first = &(*x)->found, *second = &(*y)->found;
    if (first->file != second->file)
        return strcmp(graph_path(g, first->file), graph_path(g, second->file));
    return first->at != second->at ? COMPARE(first->at, second->at) : COMPARE(*x, *y);
}

static void place_routes(collector *c)
{
    route_table *table = c->table;
    VEC(const local_route *) sorted = {0};
    vec_each(each, &c->routes)
        vec_push(&sorted, each);
    vec_sort_with(&sorted, compare_routes, (void *)c->reader.graph);
    map seen = {0};
    vec_each(each, &sorted) {
        prefix_list paths = routers_paths(&c->routers, &c->reader.pool, router_of_listed(c, *each));
        table->capped += paths.is_capped;
        for (uint32_t i = paths.len; i--;) {
            route placed = (*each)->found;
            placed.path = spelled_path(c, *each, paths.items[i]);
            placed.name = placed.name ? arena_strdup(&table->pool, slice_of(placed.name)) : NULL;
            uint64_t key =
                hash_mix(hash_text(slice_of(placed.path)), hash_text(slice_of(placed.method)));
            key = hash_mix(hash_mix(key, symbol_number(placed.handler)),
                           (uint64_t)placed.file << 32 | placed.at);
            if (map_add(&seen, key))
                vec_push(&table->routes, placed);
        }
    }
    map_free(&seen);
    vec_free(&sorted);
}

/* A route that only hands the paths under it to a service's methods is listed as those. */
static void drop_dispatchers(route_table *table)
{
    map services = {0};
    vec_each(each, &table->routes)
        if (each->kind == ROUTE_RPC && path_folder(slice_of(each->path)).len > 1)
            map_add(&services, hash_text(path_folder(slice_of(each->path))));
    vec_keep(each, &table->routes,
             !slice_ends_with(slice_of(each->path), "/") ||
                 !map_get(&services, hash_text(path_folder(slice_of(each->path)))));
    map_free(&services);
}

static void free_table(void *data)
{
    route_table *table = data;
    vec_free(&table->routes);
    vec_free(&table->sent);
    vec_free(&table->mounts);
    vec_free(&table->entry_files);
    map_free(&table->entries);
    arena_free(&table->pool);
    free(table);
}

static void *make_table(const graph *g, void *cancelled)
{
    collector c = {{g, cancelled}, .table = cg_calloc(1, sizeof *c.table)};
    read_sites(&c);
    place_members(&c);
    place_routes(&c);
    drop_dispatchers(c.table);
    c.table->cut_short = c.reader.cut_short;

    web_reader_free(&c.reader);
    routers_free(&c.routers);
    vec_free(&c.routes);
    vec_free(&c.members);
    vec_free(&c.groups);
    vec_free(&c.locators);
    vec_free(&c.applications);
    map_free(&c.decorated);
    multimap_free(&c.groups_of);
    if (!must_stop(cancelled))
        return c.table;
    free_table(c.table);
    return NULL;
}

const route_table *routes_of(const graph *g, const atomic_bool *cancelled)
{
    static const derivation routes = {make_table, free_table};
    return graph_derived(g, &routes, (void *)cancelled);
}
