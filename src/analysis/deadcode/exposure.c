/* exposure.c: what code outside the project can name.
 *
 * A private package hides its public names. Two things expose such a file all the same: a public
 * interface that leads to one of its types, and a loader that finds it by its path. */
#include <ctype.h>

#include "analysis/deadcode/liveness.h"
#include "analysis/structure/roles.h"
#include "graph/hierarchy.h"

/* The module whose names an import passes on whole, as `export * from` does; else 0. */
static file_id passed_module(const graph *g, file_id file, const decl *d)
{
    const op *target = &graph_facts(g, file)->ops[d->type];
    decl_flags passing = graph_semantics(g, file)->visibility == VISIBLE_IF_EXPORTED
                             ? DECL_EXPORT_ONLY
                             : DECL_WILDCARD;
    if (d->kind != DECL_IMPORT || !(d->flags & passing) || target->kind != OP_IMPORT)
        return 0;
    file_id module = graph_imports(g, file).items[target->a].file;
    return module && !graph_is_library(g, module) ? module : 0;
}

void exposure_raise(liveness *self, file_id file, exposure level)
{
    u32_vec pending = {0};
    vec_push(&pending, file);
    while (pending.len) {
        file = vec_pop(&pending);
        if (!file || self->exposures[file] >= level)
            continue;
        self->exposures[file] = level;
        const facts *f = graph_facts(self->graph, file);
        if (usage_rules_of(self->graph, file)->loads_by_path)
            each_member(id, f, 0)
                vec_push(&pending, passed_module(self->graph, file, &f->decls[id]));
    }
    vec_free(&pending);
}

/* Whether the edge is written where a user of its declaration sees it: in no function's body. */
static bool is_in_interface(const facts *f, const ref *edge)
{
    const decl *d = &f->decls[edge->from];
    return edge->op && edge->kind != REF_UNRESOLVED && (!edge->from || d->flags & DECL_PUBLIC) &&
           (!decl_is_callable(d) ||
            f->ops[edge->op].at < facts_detail(f, edge->from)->signature_end);
}

static void add_leak(liveness *self, symbol s, symbol_vec *pending)
{
    if (s.file && s.decl && !graph_is_library(self->graph, s.file) &&
        self->exposures[s.file] != EXPOSURE_PUBLIC && map_add(&self->leaked, symbol_number(s)))
        vec_push(pending, s);
}

static void add_leaks(liveness *self, file_id file, ref_list edges, symbol_vec *pending)
{
    const facts *f = graph_facts(self->graph, file);
    vec_each(edge, &edges)
        if (is_in_interface(f, edge))
            add_leak(self, graph_target(self->graph, edge), pending);
}

/* A type leads on to its members, and a variable or an alias to its type. */
static void follow_leak(liveness *self, symbol s, symbol_vec *pending)
{
    const graph *g = self->graph;
    const decl_detail *detail = facts_detail(graph_facts(g, s.file), s.decl);
    add_leaks(self, s.file, graph_refs_between(g, s.file, detail->first_op, detail->last_op),
              pending);
    symbol_vec next = {0};
    if (decl_is_class(graph_decl(g, s)))
        graph_members(g, s, &next);
    else
        graph_types_of_symbol(g, s, &next);
    vec_each(each, &next)
        if (graph_decl(g, *each)->flags & DECL_PUBLIC || decl_is_class(graph_decl(g, *each)))
            add_leak(self, *each, pending);
    vec_free(&next);
}

bool is_exposed(const liveness *self, symbol s)
{
    return graph_decl(self->graph, s)->flags & DECL_PUBLIC &&
           (self->exposures[s.file] || map_get(&self->leaked, symbol_number(s)));
}

/* Whether they differ only in case and punctuation, as `user-card` and `UserCard` do. */
static bool is_spelled_alike(slice a, slice b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.len && ispunct((unsigned char)a.ptr[i]))
            i++;
        while (j < b.len && ispunct((unsigned char)b.ptr[j]))
            j++;
        if (i == a.len || j == b.len)
            return i == a.len && j == b.len;
        if (tolower((unsigned char)a.ptr[i]) != tolower((unsigned char)b.ptr[j]))
            return false;
    }
}

/* A loader asks for a default export or for names of its own choice. A file that exports its own
 * name instead was written to be imported. */
static bool exports_own_name(const facts *f, slice stem)
{
    each_member(id, f, 0)
        if (f->decls[id].flags & DECL_EXPORTED &&
            is_spelled_alike(facts_string(f, f->decls[id].name), stem))
            return true;
    return false;
}

/* How far a path reaches: to the files in the folder, or, if it goes on, to all under it. */
enum {
    LOADS_FOLDER = 1,
    LOADS_TREE
};

/* A string such as "./plugins/" or "@/worker.js" may be the path, or a glob, of what is loaded. It
 * is relative to a folder that we cannot be sure of, so only its last name is kept. */
static void note_path(arena *pool, slice folder, slice text, map *path_ends)
{
    const char *star = memchr(text.ptr, '*', text.len);
    if (star)
        text = path_folder(slice_cut(text, 0, star - text.ptr));
    const char *path = path_join(pool, folder, text);
    slice end = path_without_extension(path_name(slice_of(path ? path : "")));
    uint64_t *known = map_slot(path_ends, hash_text(end));
    *known = MAX(*known, star || slice_ends_with(text, "/") ? LOADS_TREE : LOADS_FOLDER);
}

static void note_paths(const graph *g, file_id file, map *path_ends)
{
    arena pool = {0};
    const facts *f = graph_facts(g, file);
    slice folder = path_folder(slice_of(graph_path(g, file)));
    for (const op *o = f->ops; o < f->ops + f->op_count; o++) {
        slice text = facts_string(f, o->kind == OP_CONST && o->sub == LITERAL_STRING ? o->b : 0);
        slice start = {text.ptr, strcspn(text.ptr, "/")};
        if (start.len < text.len && word_is_listed(start, usage_rules_of(g, file)->path_starts))
            note_path(&pool, folder, text, path_ends);
    }
    arena_free(&pool);
}

static bool may_be_loaded(const liveness *self, file_id file, const map *path_ends)
{
    slice path = slice_of(graph_path(self->graph, file)),
          stem = path_without_extension(path_name(path));
    for (slice rest = path_folder(path), folder; slice_next(&rest, '/', &folder);)
        if (map_get(path_ends, hash_text(folder)) >= (rest.len ? LOADS_TREE : LOADS_FOLDER))
            return true;
    return map_get(path_ends, hash_text(stem)) ||
           (!self->is_imported[file] && !exports_own_name(graph_facts(self->graph, file), stem));
}

static void find_loaded(liveness *self)
{
    const graph *g = self->graph;
    u32_vec modules = {0};
    each_of(file, graph_sources(g))
        if (usage_rules_of(g, *file)->loads_by_path && !file_is_test(g, *file))
            vec_push(&modules, *file);
    map path_ends = {0};
    vec_each(file, &modules)
        note_paths(g, *file, &path_ends);
    vec_each(file, &modules)
        if (may_be_loaded(self, *file, &path_ends))
            exposure_raise(self, *file, EXPOSURE_LOADED);
    map_free(&path_ends);
    vec_free(&modules);
}

static void find_leaks(liveness *self)
{
    const graph *g = self->graph;
    symbol_vec pending = {0};
    each_of(file, graph_sources(g))
        if (self->exposures[*file] == EXPOSURE_PUBLIC && !file_is_test(g, *file))
            add_leaks(self, *file, graph_refs(g, *file), &pending);
    while (pending.len && !must_stop(self->cancelled))
        follow_leak(self, vec_pop(&pending), &pending);
    vec_free(&pending);
}

void exposure_find(liveness *self)
{
    const graph *g = self->graph;
    file_list files = graph_sources(g);
    bool has_private = false;
    for (uint32_t i = 0; i < files.len && !must_stop(self->cancelled); i++) {
        file_id file = files.items[i];
        const usage_rules *rules = usage_rules_of(g, file);
        resolver_start(self->resolver, file);
        if (rules->is_private && rules->is_private(resolver_project(self->resolver), file))
            has_private = true;
        else
            exposure_raise(self, file, EXPOSURE_PUBLIC);
    }
    if (has_private && !must_stop(self->cancelled)) {
        find_leaks(self);
        find_loaded(self);
    }
}
