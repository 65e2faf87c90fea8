/* move.c: runs each language's mender (lang/moves.h) on the files that a move bears on. */
#include "analysis/refactor/move.h"

#include "analysis/refactor/rename.h"
#include "analysis/refactor/verify.h"
#include "analysis/review/files.h"
#include "graph/hierarchy.h"
#include "graph/origin.h"
#include "graph/ties.h"
#include "lang/comments.h"

typedef struct {
    move_scope scope; /* First, so that its callbacks can find the rest. */
    plan *plan;
    const graph *graph;
    resolver *before, *after;
} mover;

/* What a mender may ask. */

static slice scope_moved(move_scope *scope, slice path)
{
    return plan_new_path(((mover *)scope)->plan, path);
}

static module_ref scope_module_of(move_scope *scope, op_id id)
{
    return meaning_as_module(((mover *)scope)->before, scope->file, id);
}

static file_id scope_definer_of(move_scope *scope, op_id id)
{
    const graph *g = ((mover *)scope)->graph;
    each_of(edge, graph_refs_between(g, scope->file, id, id)) {
        symbol target = ref_names_target(edge) ? graph_target(g, edge) : (symbol){0};
        target = target.file ? graph_called_as(g, target) : target;
        if (target.decl && !graph_decl(g, target)->parent &&
            slice_equals(graph_name(g, target), op_name(scope->facts, id)))
            return target.file;
    }
    return 0;
}

static slice scope_text_of(move_scope *scope, file_id file)
{
    return view_text(((mover *)scope)->plan->view, file);
}

static void scope_edit(move_scope *scope, file_id file, span where, slice text)
{
    plan_edit(((mover *)scope)->plan, file, where, text);
}

static void scope_give_up(move_scope *scope, uint32_t offset, const char *reason)
{
    plan *p = ((mover *)scope)->plan;
    plan_remark(p, &p->doubts, scope->file, offset, "%s", reason);
}

static void scope_refuse(move_scope *scope, uint32_t offset, const char *reason)
{
    plan *p = ((mover *)scope)->plan;
    plan_remark(p, &p->conflicts, scope->file, offset, "%s", reason);
}

/* Files. */

static bool is_moving(plan *p, file_id file)
{
    slice path = slice_of(graph_path(plan_graph(p), file));
    return plan_new_path(p, path).ptr != path.ptr;
}

static bool imports_moving(plan *p, file_id file)
{
    each_of(module, graph_imports(plan_graph(p), file))
        if (module->file && is_moving(p, module->file))
            return true;
    return false;
}

/* The name by which code knows a file or folder. */
static slice stem_of(const char *path)
{
    slice rest = path_name(slice_of(path)), stem = rest;
    slice_next(&rest, '.', &stem);
    return stem.len ? stem : path_name(slice_of(path));
}

/* Whatever names a moving file without importing it has its name, or that of its folder. */
static void list_affected(plan *p, u32_vec *out)
{
    const graph *g = plan_graph(p);
    vec_each(move, &p->moves) {
        view_files_with_word(p->view, stem_of(move->from), p->cancelled, out);
        view_files_with_word(p->view, path_name(path_folder(slice_of(move->from))), p->cancelled,
                             out);
    }
    each_of(file, graph_sources(g)) {
        if (is_moving(p, *file) || imports_moving(p, *file))
            vec_push(out, *file);
        if (!is_moving(p, *file))
            continue;
        each_member(id, graph_facts(g, *file), 0)
            if (graph_space(g, *file) && graph_ecosystem(g, *file)->modules == MODULES_PACKAGES)
                each_listed(user, use_vec, graph_uses, g, ((symbol){*file, id}))
                    vec_push(out, user->file);
    }
    u32_vec_sort_unique(out);
}

static void mend_file(mover *self, const graph *moved, file_id file)
{
    const graph *g = self->graph;
    move_scope *s = &self->scope;
    s->file = file;
    s->facts = graph_facts(g, file);
    s->imports = graph_imports(g, file).items;
    s->text = view_text(self->plan->view, file);
    s->path = slice_of(graph_path(g, file));
    s->new_path = plan_new_path(self->plan, s->path);
    s->file_after = graph_file(moved, s->new_path);
    if (!s->text.ptr || !s->file_after || !graph_ecosystem(g, file)->moves.mend)
        return;
    resolver_start(self->before, file);
    resolver_start(self->after, s->file_after);
    graph_ecosystem(g, file)->moves.mend(s);
}

/* The graph with the files moved, and nothing edited. */
static graph *only_moved(const plan *p)
{
    plan bare = {p->view};
    vec_each(move, &p->moves)
        pool_push(&bare.pool, &bare.moves, *move);
    plan_finish(&bare);
    graph *moved = plan_apply(&bare);
    plan_free(&bare);
    return moved;
}

static void mend_files(plan *p)
{
    const graph *g = plan_graph(p);
    graph *moved = only_moved(p);
    mover self = {.plan = p, .graph = g, .before = resolver_new(g), .after = resolver_new(moved)};
    self.scope = (move_scope){.pool = &p->pool,
                              .before = resolver_project(self.before),
                              .after = resolver_project(self.after),
                              .sources = graph_sources(g),
                              .moved = scope_moved,
                              .module_of = scope_module_of,
                              .definer_of = scope_definer_of,
                              .text_of = scope_text_of,
                              .edit = scope_edit,
                              .give_up = scope_give_up,
                              .refuse = scope_refuse};
    each_listed(file, u32_vec, list_affected, p)
        if (!must_stop(p->cancelled))
            mend_file(&self, moved, *file);
    resolver_free(self.before);
    resolver_free(self.after);
    graph_release(moved);
}

/* What follows from a file's new name. */

static bool holds_sources_of(const graph *g, slice folder, const ecosystem *rules)
{
    each_of(file, graph_sources(g))
        if (graph_ecosystem(g, *file) == rules &&
            path_is_within(slice_of(graph_path(g, *file)), folder))
            return true;
    return false;
}

/* Of `a.rs` and the folder `a`, each goes where the other does. */
static void add_companion(plan *p, path_move move)
{
    const graph *g = plan_graph(p);
    each_of(file, graph_sources(g)) {
        slice path = slice_of(graph_path(g, *file)), folder = path_without_extension(path);
        const ecosystem *rules = graph_ecosystem(g, *file);
        if (!rules->moves.has_folders_beside)
            continue;
        if (slice_is(folder, move.from) && !is_moving(p, *file))
            pool_push(&p->pool, &p->moves,
                      (path_move){path.ptr, arena_format(&p->pool, "%s%.*s", move.to,
                                                         SLICE_ARGS(path_extension(path)))});
        slice new_folder = path_without_extension(slice_of(move.to));
        if (slice_is(path, move.from) && !path_is_within(new_folder, folder) &&
            plan_new_path(p, folder).ptr == folder.ptr && holds_sources_of(g, folder, rules))
            pool_push(
                &p->pool, &p->moves,
                (path_move){arena_strdup(&p->pool, folder), arena_strdup(&p->pool, new_folder)});
    }
}

/* With `main/a/b` goes `test/a/b`, if the two are one package. */
static void add_mirrors(plan *p, path_move move)
{
    const graph *g = plan_graph(p);
    slice from = slice_of(move.from), common = path_folder(from), root;
    while (!path_is_within(slice_of(move.to), common))
        common = path_folder(common);
    map spaces = {0};
    each_of(file, graph_sources(g))
        if (graph_ecosystem(g, *file)->moves.has_mirror_folders && is_moving(p, *file))
            map_add(&spaces, graph_space(g, *file));
    each_of(file, spaces.len ? graph_sources(g) : (file_list){0}) {
        slice folder = path_folder(slice_of(graph_path(g, *file)));
        if (!map_get(&spaces, graph_space(g, *file)) || is_moving(p, *file))
            continue;
        while (folder.len && !move_root_of(folder, move_path_under(from, common), &root))
            folder = path_folder(folder);
        if (folder.len && slice_equals(path_name(root), path_name(common)))
            pool_push(
                &p->pool, &p->moves,
                (path_move){arena_strdup(&p->pool, folder),
                            path_join(&p->pool, root, move_path_under(slice_of(move.to), common))});
    }
    map_free(&spaces);
}

static cg_status rename_type(plan *p, path_move move, cg_error *err)
{
    file_id file = graph_file(plan_graph(p), slice_of(move.from));
    symbol type = file ? rename_type_of_file(plan_graph(p), file) : (symbol){0};
    return type.file && !slice_equals(stem_of(move.from), stem_of(move.to))
               ? rename_add_edits(p, type, stem_of(move.to), err)
               : CG_OK;
}

/* A file that joins another package may bring a name that is taken there. */
static void find_collisions(plan *p, const graph *after, const planned_file *file)
{
    const graph *g = plan_graph(p);
    file_id now = graph_file(after, slice_of(file->new_path));
    if (!now || graph_space(after, now) == graph_space(g, file->file))
        return;
    const facts *f = graph_facts(after, now);
    each_member(id, f, 0) {
        if (!decl_is_symbol(&f->decls[id]) || f->decls[id].flags & (DECL_CONDITIONAL | DECL_ENTRY))
            continue;
        each_listed(other, symbol_vec, graph_named, after, facts_string(f, f->decls[id].name)) {
            file_id was = file_counterpart(after, other->file, g);
            if (was && !graph_decl(after, *other)->parent &&
                graph_space(after, other->file) == graph_space(after, now))
                plan_remark(p, &p->conflicts, file->file, planned_old_offset(file, f->decls[id].at),
                            "%s has the name too", graph_path(g, was));
        }
    }
}

/* A path in a string or a comment may be one that the program opens. */
static void list_mentions(plan *p, const char *from)
{
    const graph *g = plan_graph(p);
    slice name = path_name(slice_of(from));
    file_id own = graph_file(g, slice_of(from));
    plan_seek_unread(p, stem_of(from), own ? graph_ecosystem(g, own) : NULL);
    span_vec inert = {0};
    each_listed(file, u32_vec, view_files_with_word, p->view, stem_of(from), p->cancelled) {
        const language *lang = graph_language(g, *file);
        const planned_file *planned = plan_file(p, *file);
        slice text = view_text(p->view, *file);
        comments_and_strings_find(&inert, &lang->lexical, text);
        for (uint32_t at = 0; text.ptr && name_find(&lang->names, text, stem_of(from), &at); at++) {
            bool is_in_path = (at && char_is_among(text.ptr[at - 1], "/.")) ||
                              (own && slice_equals(slice_cut(text, at, at + name.len), name));
            if (is_in_path && span_holding(&inert, at) && !planned_is_edited(planned, at))
                plan_remark(p, &p->mentions, *file, at, "in a string or a comment");
        }
    }
    vec_free(&inert);
}

cg_status move_plan(plan *out, const path_move *moves, uint32_t count, cg_error *err)
{
    for (uint32_t i = 0; i < count; i++)
        pool_push(&out->pool, &out->moves, moves[i]);
    for (uint32_t i = 0; i < count; i++) {
        add_companion(out, moves[i]);
        add_mirrors(out, moves[i]);
        cg_status status = rename_type(out, moves[i], err);
        if (status != CG_OK)
            return status;
    }
    mend_files(out);
    plan_finish(out);
    for (uint32_t i = 0; i < count; i++)
        list_mentions(out, moves[i].from);
    graph *after = plan_apply(out);
    vec_each(file, &out->files)
        find_collisions(out, after, file);
    if (!out->conflicts.len)
        plan_verify(out, after, EDITS_IMPORT);
    graph_release(after);
    return CG_OK;
}
