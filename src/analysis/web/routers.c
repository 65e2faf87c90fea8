#include "analysis/web/routers.h"

#include "analysis/web/url.h"

enum {
    MAX_NESTING = 12, /* Of routers in routers, and of lists in lists. */
    MAX_CHAIN = 4096, /* Of calls that each return their receiver. */
};

static void add_mount(router_tree *self, router_id child, struct mount where)
{
    where.next = map_get(&self->first_mounts, child);
    vec_push(&self->mounts, where);
    map_put(&self->first_mounts, child, self->mounts.len);
}

static bool returns_receiver(const web_call *call)
{
    return call->rule && call->receiver.op &&
           (call->rule->role == WEB_ROUTE || call->rule->role == WEB_MOUNT ||
            call->rule->role == WEB_SAME);
}

/* A parameter lies under each router that is passed for it. */
static void follow_parameter(router_tree *self, web_reader *reader, symbol parameter)
{
    const facts *f = graph_facts(reader->graph, parameter.file);
    symbol function = {parameter.file, f->decls[parameter.decl].parent};
    uint32_t nth = facts_parameter_index(f, parameter.decl);

    if (!decl_is_symbol(&f->decls[function.decl]))
        return;
    each_listed(each, use_vec, graph_uses_by, reader->graph, function, REF_CALL) {
        const facts *caller = graph_facts(reader->graph, each->file);
        op_id id = each->ref->op;
        while (id < caller->op_count &&
               (caller->ops[id].kind != OP_CALL || caller->ops[id].a != each->ref->op))
            id++;
        op_list arguments = facts_list(caller, id < caller->op_count ? caller->ops[id].b : 0);
        if (nth >= arguments.len)
            continue;
        router_id passed = routers_find(self, reader, (op_ref){each->file, arguments.items[nth]});
        add_mount(self, router_in(parameter), (struct mount){.parent = passed, .prefix = ""});
    }
}

router_id routers_find(router_tree *self, web_reader *reader, op_ref value)
{
    web_call made = web_read(reader, origin_value(reader->resolver, value), NULL);
    for (uint32_t i = 0; i < MAX_CHAIN && returns_receiver(&made); i++)
        made = web_read(reader, origin_value(reader->resolver, made.receiver), NULL);
    reader->cut_short += returns_receiver(&made);

    symbol holder = web_op(reader, made.at)->kind == OP_CALL
                        ? (symbol){0}
                        : origin_symbol(reader->resolver, made.at);
    router_id router = holder.file ? router_in(holder) : router_at(made.at);
    if (!map_add(&self->seen, router))
        return router;
    if (holder.file && graph_decl(reader->graph, holder)->kind == DECL_PARAM)
        follow_parameter(self, reader, holder);
    if (made.rule && made.rule->role == WEB_GROUP) {
        map_put_pointer(&self->prefixes, router,
                        web_text(reader, web_argument(reader, &made, made.rule->path)));
        if (made.rule->joins_receiver && made.receiver.op)
            add_mount(
                self, router,
                (struct mount){.parent = routers_find(self, reader, made.receiver), .prefix = ""});
    }
    return router;
}

router_id routers_receiver(router_tree *self, web_reader *reader, const web_call *call)
{
    return call->receiver.op && !call->rule->is_listed ? routers_find(self, reader, call->receiver)
                                                       : router_at(call->at);
}

static void mount_value(router_tree *self, web_reader *reader, op_ref value, struct mount where,
                        uint32_t depth)
{
    value = origin_value(reader->resolver, value);
    const facts *f = graph_facts(reader->graph, value.file);
    const op *o = &f->ops[value.op];
    if (o->kind == OP_CONST) {
        file_id module = origin_module(reader->resolver, value.file, facts_string(f, o->b));
        if (module)
            add_mount(self, router_in((symbol){module, 0}), where);
    } else if (o->kind == OP_MIX || o->kind == OP_TUPLE) {
        /* A tuple holds the routes and then their namespace. */
        op_list parts = facts_list(f, o->b);
        uint32_t count = o->kind == OP_TUPLE ? MIN(parts.len, 1) : parts.len;
        reader->cut_short += count && depth == MAX_NESTING;
        for (uint32_t i = 0; i < count && depth < MAX_NESTING; i++)
            mount_value(self, reader, (op_ref){value.file, parts.items[i]}, where, depth + 1);
    } else {
        web_call listed = web_read(reader, value, NULL);
        add_mount(self,
                  listed.rule && listed.rule->is_listed ? router_at(value)
                                                        : routers_find(self, reader, value),
                  where);
    }
}

void routers_mount(router_tree *self, web_reader *reader, op_ref value, struct mount where)
{
    mount_value(self, reader, value, where, 0);
}

typedef struct {
    const router_tree *tree;
    arena *pool;
    router_id ancestors[MAX_NESTING];
    uint32_t steps;
    prefix_list paths;
} prefix_search;

static void add_path(prefix_list *paths, const char *path)
{
    for (uint32_t i = 0; i < paths->len; i++)
        if (strcmp(paths->items[i], path) == 0)
            return;
    if (paths->len < MAX_PREFIXES)
        paths->items[paths->len++] = path;
    else
        paths->is_capped = true;
}

static bool is_on_path(const prefix_search *a, uint32_t depth, router_id router)
{
    for (uint32_t i = 0; i <= depth; i++)
        if (a->ancestors[i] == router)
            return true;
    return false;
}

static void add_prefixes(prefix_search *a, router_id router, const char *path, uint32_t depth)
{
    if (depth == MAX_NESTING || ++a->steps > MAX_PREFIXES * MAX_NESTING) {
        a->paths.is_capped = true;
        return;
    }
    a->ancestors[depth] = router;
    const char *own = map_get_pointer(&a->tree->prefixes, router);
    const char *whole = own ? url_join(a->pool, own, path) : path;
    uint32_t next = map_get(&a->tree->first_mounts, router);
    router_id module = router_in((symbol){router >> 32, 0});
    if (!next && !is_on_path(a, depth, module)) {
        add_prefixes(a, module, whole, depth + 1);
        return;
    }

    bool is_root = true;
    for (const struct mount *m; next; next = m->next) {
        m = &a->tree->mounts.items[next - 1];
        if (is_on_path(a, depth, m->parent))
            continue;
        is_root = false;
        add_prefixes(a, m->parent, url_join(a->pool, m->prefix, m->replaces_prefix ? path : whole),
                     depth + 1);
    }
    if (is_root)
        add_path(&a->paths, whole);
}

prefix_list routers_paths(const router_tree *self, arena *pool, router_id router, const char *path)
{
    prefix_search a = {.tree = self, .pool = pool};
    add_prefixes(&a, router, url_join(pool, "", path), 0);
    if (!a.paths.len)
        add_path(&a.paths, path);
    return a.paths;
}

void routers_free(router_tree *self)
{
    vec_free(&self->mounts);
    map_free(&self->first_mounts);
    map_free(&self->prefixes);
    map_free(&self->seen);
}
