#include "analysis/web/requests.h"

#include <ctype.h>

#include "analysis/navigate/locate.h"
#include "analysis/web/routers.h"
#include "analysis/web/url.h"
#include "graph/hierarchy.h"

enum {
    MAX_BASE_SEGMENTS = 3 /* That a base URL which is not constant is taken to have. */
};

typedef struct {
    web_reader reader;
    request_table *out;
    url_index paths;
    url_index tails;   /* The same routes, without their first segments. */
    multimap channels; /* Per channel_key(): the routes that are no HTTP. */
    map seen;
} matcher;

/* Clients spell a service without its package, and a method in their own case. */
static uint64_t channel_key(route_kind kind, const char *path)
{
    const char *method = kind == ROUTE_RPC ? strrchr(path, '/') : NULL, *start = method;
    while (start && start > path && !char_is_among(start[-1], "./}"))
        start--;
    uint64_t key = kind;
    for (const char *c = start ? start : path; *c; c++)
        key = hash_mix(key, method ? tolower((unsigned char)*c) : *c);
    return key;
}

static void index_routes(matcher *m)
{
    const route_vec *routes = &m->out->web->routes;
    for (uint32_t i = 0; i < routes->len; i++) {
        const route *served = &routes->items[i];
        if (served->kind != ROUTE_HTTP) {
            multimap_add(&m->channels, channel_key(served->kind, served->path), i);
            continue;
        }
        url_index_add(&m->paths, served->path, i);
        const char *tail = served->path;
        for (int n = 0; n < MAX_BASE_SEGMENTS && (tail = url_without_base(tail)); n++)
            url_index_add(&m->tails, tail, i);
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

static void match_url(const matcher *m, client_call *call)
{
    url_fit_vec fits = {0};
    url_index_find(&m->paths, call->url, &fits);
    uint32_t direct = fits.len;
    if (*call->url != '/' && !strstr(call->url, "://"))
        url_index_find(&m->tails, call->url, &fits);
    for (uint32_t i = 0; i < fits.len; i++)
        fits.items[i].rank = 2 * fits.items[i].rank + (i < direct);
    vec_sort(&fits, best_first);
    vec_each(fit, &fits) {
        if (call->routes.len && fit->rank < fit[-1].rank)
            break;
        vec_each(index, fit->routes)
            if (methods_agree(m->out->web->routes.items[*index].method, call->method))
                vec_push(&call->routes, *index);
    }
    vec_free(&fits);
}

static void add_request(matcher *m, client_call call)
{
    uint64_t key = hash_mix(hash_text(slice_of(call.url)), hash_text(slice_of(call.method)));
    if (!map_add(&m->seen, hash_mix(key, (uint64_t)call.caller.file << 32 | call.at)))
        return;
    if (call.kind == ROUTE_HTTP)
        match_url(m, &call);
    each_value(entry, &m->channels, channel_key(call.kind, call.url))
        vec_push(&call.routes, entry->value);
    u32_vec_sort_unique(&call.routes);
    call.url = arena_strdup(&m->out->pool, slice_of(call.url));
    if (call.routes.len)
        vec_push(&m->out->calls, call);
    else
        vec_free(&call.routes);
}

static void read_request(matcher *m)
{
    web_reader *reader = &m->reader;
    const graph *g = reader->graph;
    web_call call = web_match(reader, (web_value){reader->site}, WEB(REQUEST) | WEB(ROUTE), 0);
    if (!call.rule || call.rule->role != WEB_REQUEST)
        return;
    web_text path = web_path(reader, &call);
    router client = router_under(reader, &call);
    const char *base = url_join(&reader->pool, client.own, client.path);
    method_list methods = web_given_methods(reader, &call);
    op_ref place = web_place_of(reader, path.choice);
    const facts *f = graph_facts(g, place.file);
    client_call sent = {call.rule->owner->name,
                        call.rule->kind,
                        methods.len ? *methods.items : web_default_method(&call),
                        url_join(&reader->pool, base, path.text ? path.text : ""),
                        .at = f->ops[facts_unapplied(f, f->ops[place.op].a)].at,
                        .op = place.op};
    sent.caller = locate_enclosing(g, place.file, sent.at);

    /* A variable that takes the response is not who asks: a closure in its value is, or its owner.
     */
    if (decl_holds_value(graph_decl(g, sent.caller)))
        sent.caller.decl = web_function_around(g, place).decl;
    add_request(m, sent);
}

static void read_requests(matcher *m)
{
    web_reader *reader = &m->reader;
    vec_each(declared, &m->out->web->sent)
        add_request(m,
                    (client_call){declared->framework->name, declared->kind, declared->method,
                                  url_join(&reader->pool, "/", declared->path), declared->handler,
                                  graph_decl(reader->graph, declared->handler)->at});
    each_of(file, graph_sources(reader->graph)) {
        vec_each(site, web_sites(reader, *file)) {
            if (!(site->roles & WEB(REQUEST)) || site->decorated || must_stop(reader->cancelled))
                continue;
            web_begin(reader, (op_ref){*file, site->op});
            do
                read_request(m);
            while (web_read_again(reader));
        }
    }
}

static int compare_calls(const void *a, const void *b, void *g)
{
    const client_call *x = a, *y = b;
    if (x->caller.file != y->caller.file)
        return strcmp(graph_path(g, x->caller.file), graph_path(g, y->caller.file));
    if (x->at != y->at)
        return COMPARE(x->at, y->at);
    return strcmp(x->url, y->url) ? strcmp(x->url, y->url) : strcmp(x->method, y->method);
}

static void free_table(void *data)
{
    request_table *table = data;
    vec_each(call, &table->calls)
        vec_free(&call->routes);
    for (uint32_t i = 0; i < table->route_count; i++)
        vec_free(&table->clients[i]);
    vec_free(&table->calls);
    arena_free(&table->pool);
    free(table);
}

static void *make_table(const graph *g, void *cancelled)
{
    const route_table *web = routes_of(g, cancelled);
    if (!web)
        return NULL;
    request_table *table = cg_calloc(1, sizeof *table);
    table->web = web;
    table->route_count = web->routes.len;
    table->clients = arena_alloc(&table->pool, web->routes.len * sizeof *table->clients);
    matcher m = {{g, cancelled, .reads_requests = true}, table};
    index_routes(&m);
    if (web->routes.len)
        read_requests(&m);
    vec_sort_with(&table->calls, compare_calls, (void *)g);
    for (uint32_t i = 0; i < table->calls.len; i++)
        vec_each(index, &table->calls.items[i].routes)
            vec_push(&table->clients[*index], i);

    web_reader_free(&m.reader);
    url_index_free(&m.paths);
    url_index_free(&m.tails);
    multimap_free(&m.channels);
    map_free(&m.seen);
    if (!must_stop(cancelled))
        return table;
    free_table(table);
    return NULL;
}

const request_table *requests_of(const graph *g, const atomic_bool *cancelled)
{
    static const derivation requests = {make_table, free_table};
    return graph_derived(g, &requests, (void *)cancelled);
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
    const request_table *requests = query->context;
    const route_table *web = requests->web;
    bool is_forward = query->direction == HOP_FORWARD;
    vec_each(sent, &requests->calls) {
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
