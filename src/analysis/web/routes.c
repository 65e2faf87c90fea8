/* routes.c: reads each file's routes, mounts and requests, and then joins their whole paths. */
#include "analysis/web/routes.h"

#include "analysis/navigate/locate.h"
#include "analysis/web/routers.h"
#include "analysis/web/url.h"
#include "graph/derived.h"
#include "graph/hierarchy.h"

enum {
    MAX_WRAPPERS = 16 /* Around a handler. */
};

typedef struct {
    route found; /* Its path is still its own. */
    router_id router;
} local_route;

typedef struct {
    client_call found;
    router_id client;
} local_call;

typedef struct {
    web_reader reader;
    router_tree routers;
    VEC(local_route) routes;
    VEC(local_call) calls;
    u64_vec mounts;
} collector;

/* An op that fits a framework's rule, and so may be a route, a mount or a request. */
typedef struct {
    op_id op;
    decl_id decorated; /* 0 unless it is a decorator. */
} candidate;

typedef VEC(candidate) candidate_vec;

typedef struct {
    web_reader *reader;
    file_id file;
} candidate_search;

static bool can_handle(const graph *g, symbol s)
{
    return s.file && (decl_is_callable(graph_decl(g, s)) || decl_is_class(graph_decl(g, s)));
}

/* Looks through what wraps a function, and from a class's factory method to the class. A function
 * that makes a handler stands for it. */
static symbol handler_in(web_reader *reader, op_ref at, uint32_t depth)
{
    symbol named = origin_symbol(reader->resolver, at);
    bool is_call = web_op(reader, at)->kind == OP_CALL;
    if (!is_call && can_handle(reader->graph, named))
        return named;
    at = is_call ? at : origin_value(reader->resolver, at);
    const facts *f = graph_facts(reader->graph, at.file);
    const op *o = &f->ops[at.op];
    reader->cut_short += o->kind == OP_CALL && depth == MAX_WRAPPERS;
    if (o->kind != OP_CALL || depth == MAX_WRAPPERS)
        return origin_class(reader->resolver, at);

    const op *callee = &f->ops[o->a];
    named = origin_symbol(reader->resolver,
                          (op_ref){at.file, callee->kind == OP_MEMBER ? callee->a : 0});
    if (can_handle(reader->graph, named))
        return named;
    op_list arguments = facts_list(f, o->b);
    for (uint32_t i = arguments.len; i--;) {
        named = handler_in(reader, (op_ref){at.file, arguments.items[i]}, depth + 1);
        if (named.file && decl_is_callable(graph_decl(reader->graph, named)))
            return named;
    }
    named = origin_symbol(reader->resolver, (op_ref){at.file, o->a});
    return can_handle(reader->graph, named) ? named : (symbol){0};
}

static symbol find_handler(web_reader *reader, op_ref at)
{
    return at.op ? handler_in(reader, at, 0) : (symbol){0};
}

static void add_route(collector *c, local_route model, const char *path, method_list methods)
{
    /* A pattern may start with its method. */
    const char *leading = web_method_starting(slice_of(path));
    if (leading && path[strlen(leading)] == ' ') {
        methods = (method_list){{leading}, 1};
        path += strlen(leading) + 1;
    }
    model.found.path = path;
    for (uint32_t i = 0; i < methods.len; i++) {
        model.found.method = methods.items[i];
        vec_push(&c->routes, model);
    }
}

static void add_routes(collector *c, local_route model, op_ref paths, method_list methods)
{
    if (!paths.op) {
        add_route(c, model, "", methods);
        return;
    }
    paths = origin_value(c->reader.resolver, paths);
    each_of(item, web_elements(&c->reader, &paths))
        add_route(c, model, web_text(&c->reader, (op_ref){paths.file, *item}), methods);
}

/* The argument that is a call's path, unless that place is its target's. */
static op_ref path_argument(collector *c, const web_call *call, op_ref target)
{
    op_ref path = web_argument(&c->reader, call, call->rule->path);
    return path.op == target.op ? (op_ref){0} : path;
}

static void read_mount(collector *c, const web_call *call, op_ref path, op_ref mounted)
{
    vec_push(&c->mounts, (uint64_t)call->at.file << 32 | call->name_at);

    /* In the place of a path there may be middleware. */
    const char *prefix = web_text(&c->reader, path);
    bool is_code = path.op && (web_op(&c->reader, path)->kind == OP_CALL ||
                               find_handler(&c->reader, path).file);
    if (mounted.op)
        routers_mount(
            &c->routers, &c->reader, mounted,
            (struct mount){.parent = routers_receiver(&c->routers, &c->reader, call),
                           .prefix = is_code && !strcmp(prefix, ORIGIN_HOLE) ? "" : prefix,
                           .replaces_prefix = call->rule->replaces_prefix && path.op});
}

/* A target may be a chain that gives each method its handler. False if it is not. */
static bool read_method_chain(collector *c, local_route model, op_ref path, web_call link)
{
    uint32_t before = c->routes.len;
    while (link.rule && (link.rule->role == WEB_METHOD || link.rule->role == WEB_SAME)) {
        if (link.rule->role == WEB_METHOD) {
            model.found.handler =
                find_handler(&c->reader, web_argument(&c->reader, &link, link.rule->target));
            add_routes(c, model, path, web_methods(&c->reader, &link));
        }
        link = web_read(&c->reader, link.receiver, NULL);
    }
    return c->routes.len > before;
}

static void read_route(collector *c, const web_call *call, decl_id decorated)
{
    web_reader *reader = &c->reader;
    op_ref target = decorated ? (op_ref){0} : web_argument(reader, call, call->rule->target);
    op_ref path = path_argument(c, call, target);
    local_route model = {{.framework = call->framework->name,
                          .file = call->at.file,
                          .at = call->name_at,
                          .handler = {decorated ? call->at.file : 0, decorated}},
                         routers_receiver(&c->routers, reader, call)};
    op_ref name = web_argument(reader, call, call->rule->name);
    model.found.name = name.op ? web_text(reader, name) : NULL;
    if (decorated) {
        symbol owner = {call->at.file, graph_decl(reader->graph, model.found.handler)->parent};
        if (map_get(&c->routers.prefixes, router_in(owner)))
            model.router = router_in(owner);
        add_routes(c, model, path, web_methods(reader, call));
        return;
    }

    /* With no handler, the same method may do something else, as `app.get("port")` does. */
    web_call inner =
        web_read(reader, target.op ? origin_value(reader->resolver, target) : call->at, NULL);
    if (!target.op || web_op(reader, inner.at)->kind == OP_CONST)
        return;
    if (inner.rule && inner.rule->role == WEB_NESTED) {
        read_mount(c, call, path, web_argument(reader, &inner, inner.rule->target));
    } else if (!read_method_chain(c, model, path, inner)) {
        model.found.handler = find_handler(reader, target);
        add_routes(c, model, path, web_methods(reader, call));
    }
}

static void read_request(collector *c, const web_call *call)
{
    web_reader *reader = &c->reader;
    local_call sent = {{.library = call->framework->name,
                        .method = web_methods(reader, call).items[0],
                        .url = web_text(reader, web_argument(reader, call, call->rule->path)),
                        .caller = locate_enclosing(reader->graph, call->at.file, call->name_at),
                        .at = call->name_at,
                        .op = call->at.op},
                       routers_receiver(&c->routers, reader, call)};

    /* A variable that takes the response is not who asks. */
    while (sent.found.caller.decl && decl_holds_value(graph_decl(reader->graph, sent.found.caller)))
        sent.found.caller.decl = graph_decl(reader->graph, sent.found.caller)->parent;
    vec_push(&c->calls, sent);
}

static void read_op(collector *c, op_ref at, decl_id decorated)
{
    symbol s = {at.file, decorated};
    web_call call = web_read(&c->reader, at, decorated ? graph_decl(c->reader.graph, s) : NULL);
    if (!call.rule)
        return;
    if (call.rule->role == WEB_ROUTE) {
        read_route(c, &call, decorated);
    } else if (call.rule->role == WEB_MOUNT) {
        op_ref mounted = web_argument(&c->reader, &call, call.rule->target);
        read_mount(c, &call, path_argument(c, &call, mounted), mounted);
    } else if (call.rule->role == WEB_CLIENT) {
        read_request(c, &call);
    } else if (call.rule->role == WEB_GROUP && decorated) {
        op_ref paths = web_argument(&c->reader, &call, call.rule->path);
        op_list each = paths.op ? web_elements(&c->reader, &paths) : (op_list){0};
        map_put_pointer(&c->routers.prefixes, router_in(s),
                        each.len ? web_text(&c->reader, (op_ref){paths.file, each.items[0]}) : "");
    }
}

static void *find_candidates(const graph *g, void *context)
{
    const candidate_search *wanted = context;
    web_reader_open(wanted->reader, wanted->file);
    const facts *f = graph_facts(g, wanted->file);
    bool names_framework = web_names_framework(wanted->reader, f);
    map decorated = {0};
    for (decl_id id = 1; id < f->decl_count; id++)
        each_of(decorator, facts_list(f, facts_detail(f, id)->decorators))
            map_put(&decorated, *decorator, id);
    candidate_vec *found = cg_calloc(1, sizeof *found);
    for (op_id id = 1; id < f->op_count; id++) {
        if (f->ops[id].kind != OP_CALL && !(names_framework && f->ops[id].sub == ROLE_TYPE))
            continue;
        op_ref at = {wanted->file, id};
        if (!web_may_read(wanted->reader, at, names_framework))
            continue;
        decl_id owner = map_get(&decorated, id);
        if (web_read(wanted->reader, at, owner ? &f->decls[owner] : NULL).rule)
            vec_push(found, (candidate){id, owner});
    }
    map_free(&decorated);
    return found;
}

static void free_candidates(void *data)
{
    vec_free((candidate_vec *)data);
    free(data);
}

/* What is called is settled when a file is linked, so its candidates last as long. Their paths and
 * routers may come from any file, and are read for each revision. */
static void read_file(collector *c, file_id file)
{
    static const derivation candidates = {find_candidates, free_candidates};
    const candidate_vec *found = graph_file_derived(c->reader.graph, file, &candidates,
                                                    &(candidate_search){&c->reader, file});
    if (found->len)
        web_reader_open(&c->reader, file);
    vec_each(each, found)
        read_op(c, (op_ref){file, each->op}, each->decorated);
}

static void place_routes(route_table *table, const collector *c)
{
    vec_each(each, &c->routes) {
        prefix_list paths =
            routers_paths(&c->routers, &table->pool, each->router, each->found.path);
        table->capped += paths.is_capped;
        for (uint32_t i = paths.len; i--;) {
            route placed = each->found;
            placed.path = *paths.items[i] == '/'
                              ? paths.items[i]
                              : arena_format(&table->pool, "/%s", paths.items[i]);
            vec_push(&table->routes, placed);
        }
    }
}

static bool methods_agree(const char *a, const char *b)
{
    return strcmp(a, b) == 0 || strcmp(a, HTTP_ANY) == 0 || strcmp(b, HTTP_ANY) == 0;
}

static int best_first(const void *a, const void *b)
{
    return COMPARE(((const url_fit *)b)->rank, ((const url_fit *)a)->rank);
}

static void match_call(const route_table *table, const url_index *paths, client_call *call)
{
    url_fit_vec fits = {0};
    url_index_find(paths, call->url, &fits);
    vec_sort(&fits, best_first);
    vec_each(fit, &fits) {
        if (call->routes.len && fit->rank < fit[-1].rank)
            break;
        vec_each(index, fit->routes)
            if (methods_agree(table->routes.items[*index].method, call->method))
                vec_push(&call->routes, *index);
    }
    u32_vec_sort_unique(&call->routes);
    vec_free(&fits);
}

static void place_calls(route_table *table, const collector *c)
{
    url_index paths = {0};
    for (uint32_t i = 0; i < table->routes.len; i++) {
        const route *served = &table->routes.items[i];
        url_index_add(&paths, served->path, &graph_ecosystem(c->reader.graph, served->file)->routes,
                      i);
    }
    vec_each(each, &c->calls) {
        client_call placed = each->found;
        placed.url = routers_paths(&c->routers, &table->pool, each->client, placed.url).items[0];
        match_call(table, &paths, &placed);
        vec_each(index, &placed.routes)
            vec_push(&table->routes.items[*index].clients, table->calls.len);
        vec_push(&table->calls, placed);
    }
    url_index_free(&paths);
}

static void free_table(void *data)
{
    route_table *table = data;
    vec_each(call, &table->calls)
        vec_free(&call->routes);
    vec_each(served, &table->routes)
        vec_free(&served->clients);
    vec_free(&table->mounts);
    vec_free(&table->calls);
    vec_free(&table->routes);
    arena_free(&table->pool);
    free(table);
}

static void *make_table(const graph *g, void *context)
{
    const atomic_bool *cancelled = context;
    route_table *table = cg_calloc(1, sizeof *table);
    collector c = {
        .reader = {.graph = g, .resolver = resolver_new_for_tables(g), .pool = &table->pool}};
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len && !must_stop(cancelled); i++)
        if (graph_ecosystem(g, files.items[i])->frameworks)
            read_file(&c, files.items[i]);

    place_routes(table, &c);
    place_calls(table, &c);

    table->mounts = c.mounts;
    table->cut_short = c.reader.cut_short;
    resolver_free(c.reader.resolver);
    web_reader_free(&c.reader);
    routers_free(&c.routers);
    vec_free(&c.routes);
    vec_free(&c.calls);
    if (!must_stop(cancelled))
        return table;
    free_table(table);
    return NULL;
}

const route_table *routes_of(const graph *g, const atomic_bool *cancelled)
{
    static const derivation routes = {make_table, free_table};
    return graph_derived(g, &routes, (void *)cancelled);
}

bool route_is_handled_by(const graph *g, const route *served, symbol s)
{
    symbol handler = served->handler;
    return handler.file &&
           (symbol_equals(handler, s) ||
            (s.decl && decl_is_class(graph_decl(g, handler)) &&
             graph_decl(g, s)->kind == DECL_METHOD && symbol_equals(graph_owner(g, s), handler)));
}

bool route_holds(const graph *g, const route *served, file_id file, op_id id)
{
    if (served->handler.file != file)
        return false;
    const decl_detail *body = facts_detail(graph_facts(g, file), served->handler.decl);
    return id && id >= body->first_op && id <= body->last_op;
}

/* Requests as hops. */

symbol inline_handler_at(const graph *g, const route_table *web, symbol named, op_id id)
{
    vec_each(served, &web->routes)
        if (served->handler.file == named.file && served->handler.decl > named.decl &&
            route_is_inline(g, served) && route_holds(g, served, named.file, id))
            return served->handler;
    return named;
}

/* A class that handles a route gives each request to the member named as its HTTP method. */
static symbol receiver_of(const graph *g, const route *served, const client_call *sent)
{
    symbol receiver = served->handler;
    if (decl_is_class(graph_decl(g, receiver)))
        each_listed(member, symbol_vec, graph_members, g, receiver)
            if (slice_is_any_case(graph_name(g, *member), sent->method))
                receiver = *member;
    return receiver;
}

/* A request's hop is never exact, since another service may serve the same path. */
void request_hops(const hop_query *query, symbol from, hop_vec *out)
{
    const graph *g = query->graph;
    const route_table *web = query->context;
    bool is_forward = query->direction == HOP_FORWARD;
    vec_each(sent, &web->calls) {
        if (is_forward && (sent->caller.file != from.file ||
                           (sent->caller.decl != from.decl &&
                            inline_handler_at(g, web, sent->caller, sent->op).decl != from.decl)))
            continue;
        vec_each(index, &sent->routes) {
            const route *served = &web->routes.items[*index];
            if (is_forward ? !served->handler.file
                           : served->handler.file != from.file ||
                                 !symbol_equals(receiver_of(g, served, sent), from))
                continue;
            symbol other = is_forward ? receiver_of(g, served, sent)
                                      : inline_handler_at(g, web, sent->caller, sent->op);
            vec_push(
                out,
                (hop){
                    other, HOP_ADDED, CONFIDENCE_INFERRED, {sent->caller.file}, sent->at, served});
        }
    }
}
