#include "analysis/web/routers.h"

#include "analysis/web/url.h"

#define ROUTER_ROLES (WEB(ROUTE) | WEB(GROUP) | WEB(MOUNT) | WEB(PREFIX))

enum {
    MAX_NESTING = 12 /* Of routers in routers. */
};

static router router_held(web_reader *reader, web_value v)
{
    const op *o = web_op(reader, v);
    symbol holder = op_has_role(o) ? origin_symbol(reader->resolver, v.at) : (symbol){0};
    router found = holder.file ? router_in(holder) : router_at(v.at);

    /* A group that is passed by an unseen caller has a path. */
    if (holder.file && graph_decl(reader->graph, holder)->kind == DECL_PARAM &&
        strstr(web_typed_name(reader, v.at), "Group"))
        found.own = ORIGIN_HOLE;
    if (holder.file)
        return found;
    found.maker = web_known_caller(reader, v);
    return found;
}

/* Whether a receiver is an object, and not the module or the type that a function is called on. */
static bool is_object(web_reader *reader, web_value v)
{
    const op *o = web_op(reader, v);
    symbol named = op_has_role(o) ? origin_symbol(reader->resolver, v.at) : (symbol){0};
    return o->kind == OP_CALL || o->kind == OP_SELF ||
           (named.file && decl_holds_value(graph_decl(reader->graph, named)));
}

router router_under(web_reader *reader, const web_call *call)
{
    const web_rule *rule = call->rule;
    web_value parent =
        rule->flags & WEB_LISTED
            ? (web_value){0}
            : web_settle(reader, web_value_at(reader, call, rule->on ? rule->on : "self"));
    if (is_object(reader, parent))
        return router_of(reader, parent);
    router own = router_at(call->value.at);
    own.maker = web_known_caller(reader, call->value);
    own.is_part = rule->flags & WEB_PART;
    return own;
}

/* A call that gives a function a group returns its own receiver. */
static router router_made(web_reader *reader, const web_call *call)
{
    const web_rule *rule = call->rule;
    router made = router_under(reader, call);
    made.is_known = true;
    if (rule->role != WEB_GROUP || (rule->gives && !call->value.below))
        return made;
    const char *path = web_path(reader, call).text;
    const char **prefix = made.id == op_key(call->value.at) ? &made.own : &made.path;
    *prefix = url_join(&reader->pool, *prefix, path ? path : "");
    if (call->value.below)
        *prefix = url_join(&reader->pool, *prefix, call->value.below);
    method_list methods = web_given_methods(reader, call);
    made.method = methods.len ? *methods.items : made.method;
    made.trims |= (rule->flags & WEB_TRIMS) != 0;
    return made;
}

/* One that rests on no choice is kept, so that a long chain of calls is not walked from each. */
router router_of(web_reader *reader, web_value v)
{
    v = web_settle(reader, v);
    bool is_plain = !v.frame && !v.below && !reader->is_shallow;
    const router *known = is_plain ? map_get_pointer(&reader->routers, op_key(v.at)) : NULL;
    if (known)
        return *known;
    if (!v.at.op || !web_may_step(reader))
        return router_at(v.at);
    web_call call = web_match(reader, v, ROUTER_ROLES, 0);
    router found = call.rule ? router_made(reader, &call) : router_held(reader, v);
    if (is_plain && !reader->choice_count && reader->steps < MAX_WEB_STEPS)
        map_put_pointer(&reader->routers, op_key(v.at),
                        arena_memdup(&reader->pool, &found, sizeof found));
    return found;
}

void routers_mount(router_tree *self, router child, mount where)
{
    where.maker = child.maker;
    multimap_add(&self->mounts_of, child.id, self->mounts.len);
    vec_push(&self->mounts, where);
}

typedef struct {
    const router_tree *tree;
    arena *pool;
    uint64_t ancestors[MAX_NESTING];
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

static bool is_on_path(const prefix_search *a, uint32_t depth, uint64_t id)
{
    for (uint32_t i = 0; i <= depth; i++)
        if (a->ancestors[i] == id)
            return true;
    return false;
}

/* A function that is called twice makes two routers. */
static bool is_same_router(op_ref maker, op_ref other)
{
    return !maker.op || !other.op || op_key(maker) == op_key(other);
}

static void add_prefixes(prefix_search *a, router at, const char *rest, uint32_t depth)
{
    if (depth == MAX_NESTING || ++a->steps > MAX_PREFIXES * MAX_NESTING) {
        a->paths.is_capped = true;
        return;
    }
    a->ancestors[depth] = at.id;
    const char *later = map_get_pointer(&a->tree->prefixes, at.id);
    const char *path = url_join(a->pool, at.path, rest);
    const char *whole = url_join(a->pool, later ? later : at.own, path);
    bool is_root = true;
    each_value(entry, &a->tree->mounts_of, at.id) {
        const mount *m = &a->tree->mounts.items[entry->value];
        if (is_on_path(a, depth, m->parent.id) || !is_same_router(at.maker, m->maker))
            continue;
        is_root = false;
        add_prefixes(a, m->parent, m->replaces ? path : whole, depth + 1);
    }
    router module = router_in((symbol){at.id >> 32, 0});
    if (!is_root || at.is_part)
        return;
    if (is_on_path(a, depth, module.id))
        add_path(&a->paths, whole);
    else
        add_prefixes(a, module, whole, depth + 1);
}

prefix_list routers_paths(const router_tree *self, arena *pool, router of)
{
    prefix_search a = {.tree = self, .pool = pool};
    add_prefixes(&a, of, "", 0);
    if (!a.paths.len && a.paths.is_capped)
        add_path(&a.paths, url_join(pool, ORIGIN_HOLE, of.path));
    return a.paths;
}

void routers_free(router_tree *self)
{
    vec_free(&self->mounts);
    multimap_free(&self->mounts_of);
    map_free(&self->prefixes);
}
