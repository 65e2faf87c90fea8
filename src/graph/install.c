/* install.c: keeps the dependencies of a revision equal to those that its files lead to.
 *
 * The search starts from the project each time, breadth first, so that neither the files that are
 * dropped nor those past the limit depend on earlier revisions. Only new files are read. */
#include "graph/resolve/resolver.h"
#include "graph/update.h"

enum {
    UNREADABLE = 2
};

typedef struct {
    update *u;
    resolver *manifests;
    map reconfigured; /* The ecosystems of which a manifest has changed. */
    map reached;      /* By the hash of the path: true, or UNREADABLE. */
    uint32_t unreadable;
    VEC(file_order) orders;
    VEC(const char *) next_level;
} search;

static bool needs_the_same(needed_list a, needed_list b)
{
    for (uint32_t i = 0; i < a.len && a.len == b.len; i++)
        if (strcmp(a.items[i].name, b.items[i].name) != 0 ||
            strcmp(a.items[i].path, b.items[i].path) != 0)
            return false;
    return a.len == b.len;
}

static bool needs_have_changed(const update *u)
{
    for (uint32_t i = 0; i < u->files.len; i++) {
        const unit *old = graph_unit(u->base, u->files.items[i]), *fresh = open_unit(u, i);
        if (!needs_the_same(old ? old->needed : (needed_list){0},
                            fresh ? fresh->needed : (needed_list){0}))
            return true;
    }
    return false;
}

static void find_reconfigured(search *self)
{
    const update *u = self->u;
    for (uint32_t i = 0; i < u->files.len; i++) {
        const unit *fresh = open_unit(u, i);
        const unit *either = fresh ? fresh : graph_unit(u->base, u->files.items[i]);
        if (either && either->content->lang->is_manifest)
            map_add(&self->reconfigured, (uintptr_t)either->content->lang->ecosystem);
    }
}

static void reach(search *self, needed_list needed)
{
    vec_each(each, &needed)
        if (self->reached.len - self->unreadable < MAX_INSTALLED_FILES &&
            map_add(&self->reached, hash_text(slice_of(each->path))))
            vec_push(&self->next_level, each->path);
}

/* Gives a unit what it needs now. */
static needed_list refresh(update *u, file_id file, needed_list needed)
{
    unit *present = (unit *)graph_unit(u->next, file);
    if (!needs_the_same(present->needed, needed))
        (present->summary.ptr ? update_reopen(u, file) : present)->needed = needed;
    return needed;
}

static void reach_from_project(search *self)
{
    update *u = self->u;
    vec_each(file, &u->next->order->by_rank) {
        const unit *each = graph_unit(u->next, *file);
        needed_list needed = each->needed;
        if (unit_is_library(each))
            continue;
        if (u->options.reinstall && each->summary.ptr)
            needed = refresh(
                u, *file, linker_find_installed(update_linker(u, 0), *file, &u->workers[0].pool));
        reach(self, needed);
    }
}

static needed_list needs_of(search *self, const char *path, const source *content)
{
    update *u = self->u;
    const dependency_rules *rules = &content->lang->ecosystem->dependencies;
    dependent_file from = {slice_of(path), source_facts(content),
                           .manifests = &self->manifests->rules_view};
    return rules->find && !content->lang->is_manifest
               ? u->next->supplier->find_installed(u->next->supplier, rules, from,
                                                   &u->workers[0].pool)
               : (needed_list){0};
}

static void take_delivery(search *self, const file_order *order)
{
    update *u = self->u;
    needed_list needed =
        order->content ? needs_of(self, order->path, order->content) : (needed_list){0};
    self->unreadable += !order->content;
    if (!order->content)
        map_put(&self->reached, hash_text(slice_of(order->path)), UNREADABLE);
    else if (order->content == order->present)
        refresh(u, graph_file(u->base, slice_of(order->path)), needed);
    else
        update_place(u, order->path, order->content)->needed = needed;
    reach(self, needed);
    source_release(order->content);
}

static void keep(search *self, file_id file)
{
    const unit *kept = graph_unit(self->u->base, file);
    bool may_differ = map_get(&self->reconfigured, (uintptr_t)kept->content->lang->ecosystem);
    reach(self, may_differ ? refresh(self->u, file, needs_of(self, kept->path, kept->content))
                           : kept->needed);
}

static void load_level(search *self)
{
    update *u = self->u;
    VEC(file_order) level = {0};
    self->orders.len = 0;
    vec_each(path, &self->next_level) {
        const unit *kept = graph_unit(u->base, graph_file(u->base, slice_of(*path)));
        vec_push(&level, (file_order){*path, kept ? kept->content : NULL});
        if (!kept || u->options.reinstall)
            vec_push(&self->orders, vec_last(&level));
    }
    u->next->supplier->load_installed(u->next->supplier, self->orders.items, self->orders.len);

    self->next_level.len = 0;
    const file_order *delivered = self->orders.items;
    vec_each(each, &level) {
        if (!each->present || u->options.reinstall)
            take_delivery(self, delivered++);
        else
            keep(self, graph_file(u->base, slice_of(each->path)));
    }
    vec_free(&level);
}

bool update_install(update *u)
{
    if (!u->next->supplier)
        return false;
    search self = {u};
    find_reconfigured(&self);
    if (!u->options.reinstall && !self.reconfigured.len && !needs_have_changed(u))
        return false;
    uint32_t before = u->files.len;
    self.manifests = resolver_new_for_tables(u->next);
    reach_from_project(&self);
    while (self.next_level.len)
        load_level(&self);
    for (file_id file = 1; file < u->base->file_limit; file++) {
        const unit *old = graph_unit(u->base, file);
        if (old && path_is_installed(old->path) && map_get(&self.reached, old->path_hash) != true)
            update_place(u, old->path, NULL);
    }
    resolver_free(self.manifests);
    map_free(&self.reconfigured);
    map_free(&self.reached);
    vec_free(&self.orders);
    vec_free(&self.next_level);
    return u->files.len > before || u->options.reinstall;
}
