/* blind_spots.c: this runs for many answers, so it opens no file and loads no facts. */
#include "analysis/structure/blind_spots.h"

#include "analysis/search/lookup.h"
#include "analysis/structure/roles.h"
#include "config/root.h"
#include "graph/origin.h"
#include "system/file.h"
#include "workspace/unread.h"

#define NEAREST UINT32_MAX

void blind_spots_prefer(blind_spots *self, slice path)
{
    while (path.len && map_add(&self->near, hash_text(path)))
        path = path_folder(path);
}

/* The length of the deepest folder that it shares with a preferred path. */
static uint32_t nearness_of(const blind_spots *self, slice path)
{
    if (!self->near.len)
        return 0;
    slice shared = path;
    while (shared.len && !map_get(&self->near, hash_text(shared)))
        shared = path_folder(shared);
    return shared.len == path.len ? NEAREST : shared.len;
}

static void add_path(blind_spots *self, blind_spot *spot, slice path)
{
    uint32_t nearness = nearness_of(self, path), place = spot->path_count;
    while (place && spot->paths[place - 1].nearness < nearness)
        place--;
    if (place == BLIND_MAX_PATHS || (place && slice_is(path, spot->paths[place - 1].path)))
        return;
    spot->path_count += spot->path_count < BLIND_MAX_PATHS;
    for (uint32_t i = spot->path_count - 1; i > place; i--)
        spot->paths[i] = spot->paths[i - 1];
    spot->paths[place] = (struct blind_path){arena_strdup(&self->pool, path), nearness};
}

static void add_name(blind_spots *self, blind_spot *spot, slice name, uint32_t count)
{
    uint32_t place = 0;
    while (place < spot->names.len && !slice_is(name, spot->names.items[place].name))
        place++;
    if (place == spot->names.len)
        vec_push(&spot->names, (blind_name){arena_strdup(&self->pool, name), 0});
    blind_name *names = spot->names.items, raised = names[place];
    raised.count += count;
    for (; place && names[place - 1].count < raised.count; place--)
        names[place] = names[place - 1];
    names[place] = raised;
}

void blind_spots_add(blind_spots *self, blind_kind kind, const char *name, const char *path,
                     uint32_t count)
{
    blind_spot *spot = &self->kinds[kind];
    spot->count += count;
    if (count && name)
        add_name(self, spot, slice_of(name), count);
    if (count && path)
        add_path(self, spot, slice_of(path));
}

/* Whether it leads to a folder outside the project, which may change without an event here. */
static bool leaves_project(const view *current, const char *link)
{
    workspace *base = view_workspace(current);
    char *absolute = cg_format("%s/%s", workspace_root(base), link), *target = NULL;
    bool leaves =
        file_stat(absolute).kind == PATH_FOLDER &&
        (workspace_confine(base, &target, link, NULL) != CG_OK ||
         (path_leaves_root(slice_of(target)) && !holds_sources(view_graph(current), target)));
    free(target);
    free(absolute);
    return leaves;
}

/* The kind of blind spot that an unread entry is, or BLIND_KIND_COUNT if it is none. */
static blind_kind kind_of(const unread_entry *entry)
{
    static const blind_kind kinds[] = {
        [UNREAD_FILE] = BLIND_LANGUAGE,
        [UNREAD_SKIPPED] = BLIND_SKIPPED,
        [UNREAD_LINK] = BLIND_LINK,
        [UNREAD_SUBMODULE] = BLIND_SUBMODULE,
        [UNREAD_REPOSITORY] = BLIND_REPOSITORY,
        [UNREAD_ABSENT] = BLIND_ABSENT,
    };
    return entry->kind == UNREAD_FILE && entry->type != FILE_TYPE_CODE ? BLIND_KIND_COUNT
                                                                       : kinds[entry->kind];
}

static void add_unread(blind_spots *self, const view *current, slice scope, unsigned kinds)
{
    const unread_list *list = workspace_unread(view_workspace(current));
    vec_each(each, &list->files) {
        const unread_entry *entry = &(*each)->entry;
        blind_kind kind = kind_of(entry);
        if (!(kinds >> kind & 1))
            continue;
        slice path = slice_of(entry->path);
        if (kind == BLIND_SKIPPED && graph_file(view_graph(current), path))
            continue; /* An editor has given its text. */
        if ((path_is_within(path, scope) || path_is_within(scope, path)) &&
            (kind != BLIND_LINK || leaves_project(current, entry->path)))
            blind_spots_add(self, kind, kind == BLIND_LANGUAGE ? path_extension(path).ptr : NULL,
                            entry->path, 1);
    }
    unread_list_release(list);
}

static int compare_paths(const void *a, const void *b, void *g)
{
    return strcmp(graph_path(g, *(const file_id *)a), graph_path(g, *(const file_id *)b));
}

void files_partly_parsed(const graph *g, slice scope, u32_vec *out)
{
    for (file_id id = 1; id < graph_file_limit(g); id++)
        if (graph_path(g, id) && !graph_is_library(g, id) && graph_counts(g, id)->first_error &&
            path_is_within(slice_of(graph_path(g, id)), scope))
            vec_push(out, id);
    vec_sort_with(out, compare_paths, (void *)g);
}

static void add_partly_parsed(blind_spots *self, const graph *g, slice scope)
{
    each_listed(file, u32_vec, files_partly_parsed, g, scope)
        blind_spots_add(self, BLIND_PARTLY_PARSED, NULL, graph_path(g, *file), 1);
}

static void add_unexpanded(blind_spots *self, const graph *g, slice scope)
{
    each_of(file, graph_sources(g))
        if (graph_counts(g, *file)->unexpanded &&
            path_is_within(slice_of(graph_path(g, *file)), scope))
            blind_spots_add(self, BLIND_LIMIT, "macros past the limits of expansion",
                            graph_path(g, *file), graph_counts(g, *file)->unexpanded);
}

/* A framework that only tests import serves nobody. `counted` holds the files met so far. */
static void add_framework(blind_spots *self, const graph *g, file_list users, const char *name,
                          slice scope, map *counted)
{
    for (uint32_t i = 0; i < users.len; i++) {
        const char *path = graph_path(g, users.items[i]);
        if (!path_is_within(slice_of(path), scope) || file_is_test(g, users.items[i]))
            continue;
        add_name(self, &self->kinds[BLIND_FRAMEWORK], slice_of(name), 1);
        blind_spots_add(self, BLIND_FRAMEWORK, NULL, path, map_add(counted, users.items[i]));
    }
}

/* Whether a file of the project describes what no built-in one does. */
static bool is_described(const frameworks *all, const framework *unknown)
{
    vec_each(own, &all->all)
        for (slice rest = slice_of(unknown->imports), module; slice_next(&rest, ' ', &module);)
            if ((*own)->path && framework_has_module(*own, module))
                return true;
    return false;
}

static void add_frameworks(blind_spots *self, const graph *g, slice scope)
{
    file_list sources = graph_sources(g);
    if (!sources.len)
        return;
    resolver *asked = resolver_new_for_tables(g);
    resolver_start(asked, sources.items[0]);
    project *files = resolver_project(asked);
    map seen = {0}, counted = {0};
    vec_each(file, &sources) {
        if (!map_add(&seen, (uintptr_t)graph_ecosystem(g, *file)))
            continue;
        const frameworks *all = graph_frameworks(g, *file);
        vec_each(each, &all->all)
            if ((*each)->is_unknown && !is_described(all, *each))
                add_framework(self, g, files->providers(files, slice_of((*each)->label)),
                              (*each)->name, scope, &counted);
    }
    map_free(&seen);
    map_free(&counted);
    resolver_free(asked);
}

void blind_spots_find(blind_spots *self, const view *current, const graph *g, slice scope,
                      unsigned kinds)
{
    add_unread(self, current, scope, kinds);
    if (kinds >> BLIND_PARTLY_PARSED & 1)
        add_partly_parsed(self, g, scope);
    if (kinds >> BLIND_LIMIT & 1)
        add_unexpanded(self, g, scope);
    if (kinds >> BLIND_FRAMEWORK & 1)
        add_frameworks(self, g, scope);
}

void blind_spots_add_taint(blind_spots *self, const finding_set *found)
{
    blind_spots_add(self, BLIND_LIMIT, "data flows past a limit of the search", NULL,
                    found->cut_short);
    blind_spots_add(self, BLIND_LIMIT, "data flows past the limit of two fields", NULL,
                    found->past_fields);
}

void blind_spots_add_routes(blind_spots *self, const route_table *table)
{
    if (!table)
        return;
    blind_spots_add(self, BLIND_LIMIT, "routes whose path is not constant", NULL, table->unspelled);
    blind_spots_add(self, BLIND_LIMIT, "routes past the limit on mounts", NULL, table->capped);
    blind_spots_add(self, BLIND_LIMIT, "route declarations past the limits on length and depth",
                    NULL, table->cut_short);
}

void blind_spots_free(blind_spots *self)
{
    for (blind_kind kind = 0; kind < BLIND_KIND_COUNT; kind++)
        vec_free(&self->kinds[kind].names);
    map_free(&self->near);
    arena_free(&self->pool);
    *self = (blind_spots){0};
}
