#include <ctype.h>

#include "analysis/refactor/renaming.h"
#include "analysis/refactor/verify.h"
#include "graph/hierarchy.h"
#include "graph/shapes.h"
#include "lang/common/spelling.h"

static const name_rules *rules_in(const graph *g, file_id file)
{
    return &graph_language(g, file)->names;
}

/* Whether an import has the name of its module, as `import os` has, or `mod a;`. */
static bool is_named_by_module(const facts *f, const decl *d)
{
    const op *o = &f->ops[d->type];
    return d->kind == DECL_IMPORT && o->kind == OP_IMPORT &&
           (o->flags & OP_HIDDEN || (d->at >= o->at && d->at < o->at + op_name(f, d->type).len));
}

cg_status rename_check_symbol(const graph *g, symbol s, cg_error *err)
{
    const decl *d = graph_decl(g, s);
    slice name = graph_name(g, s);
    if (!s.decl || is_named_by_module(graph_facts(g, s.file), d))
        return cg_fail(err, CG_EREFUSED, "a module is named by its path: move its file or folder");
    if (graph_is_library(g, s.file))
        return cg_fail(err, CG_EREFUSED, "`%.*s` is declared outside the project",
                       SLICE_ARGS(name));
    if (name_check(rules_in(g, s.file), name, true, NULL) != CG_OK)
        return cg_fail(err, CG_EREFUSED, "`%.*s` is no name that can be changed", SLICE_ARGS(name));
    return CG_OK;
}

symbol rename_type_of_file(const graph *g, file_id file)
{
    const facts *f = graph_facts(g, file);
    slice stem = path_without_extension(path_name(slice_of(graph_path(g, file))));
    each_namesake(id, f, 0, rules_in(g, file)->names_files ? hash_text(stem) : 0)
        if (decl_is_class(&f->decls[id]))
            return (symbol){file, id};
    return (symbol){0};
}

/* The family. */

/* Whether only its own file can name it. */
static bool stays_in_file(const graph *g, symbol s)
{
    const facts *f = graph_facts(g, s.file);
    const decl *d = &f->decls[s.decl];
    if (d->kind == DECL_PARAM)
        return !rules_in(g, s.file)->has_keywords;
    return d->kind == DECL_TYPE_PARAM ? !decl_is_class(&f->decls[d->parent])
                                      : d->flags & DECL_LOCAL && !decl_is_member(f, s.decl);
}

static bool leaves_file(const renaming *self)
{
    vec_each(member, &self->tied.members)
        if (member->file != self->subject.file || !stays_in_file(self->graph, *member))
            return true;
    return false;
}

/* The members of other types that a value of a member's type is used as, or the reverse. */
static bool add_by_shape(renaming *self)
{
    uint32_t known = self->tied.members.len;
    symbol_vec others = {0};
    vec_each(each, &self->uses.uses)
        if (!each->op && each->target.file == each->at.file &&
            !family_has(&self->tied, each->target) &&
            (decl_is_member(graph_facts(self->graph, each->at.file), each->target.decl) ||
             graph_decl(self->graph, each->target)->flags & DECL_EXPORTED))
            vec_push(&others, each->target);
    each_listed(member, symbol_vec, shapes_find_ties, self->uses.resolver, &self->tied.members,
                &others)
        family_add(&self->tied, *member);
    vec_free(&others);
    return self->tied.members.len > known;
}

static void find_family(renaming *self)
{
    const graph *g = self->graph;
    family_add(&self->tied, self->subject);
    family_complete(&self->tied, &self->uses, false);
    if (!leaves_file(self)) {
        vec_push(&self->files, self->subject.file);
        return;
    }
    view_files_with_word(self->plan->view, self->name, self->plan->cancelled, &self->files);
    vec_each(file, &self->files)
        if (graph_ecosystem(g, *file) == graph_ecosystem(g, self->subject.file) &&
            !must_stop(self->plan->cancelled))
            name_table_add(&self->uses, *file);
    do
        family_complete(&self->tied, &self->uses, false);
    while (!must_stop(self->plan->cancelled) && add_by_shape(self));
}

/* Edits. */

static bool is_meant_by_macro(const renaming *self, name_use_list place)
{
    return family_is_at(&self->tied, place, PART_MACRO) ||
           (place.items->part == PART_MACRO && renaming_owns_macro_name(self, place));
}

/* Where the value's side of a shorthand starts: at the `mut` of `{ mut a }`. */
static uint32_t start_of_binding(const name_rules *rules, slice text, uint32_t start)
{
    for (;;) {
        uint32_t end = start;
        while (end && text.ptr[end - 1] == ' ')
            end--;
        span word = name_around(rules, slice_cut(text, 0, end), end);
        if (end == start ||
            !word_is_listed(slice_cut(text, word.start, word.end), rules->binding_modifiers))
            return start;
        start = word.start;
    }
}

/* Of a shorthand, one side keeps the old name: `{ a }` becomes `{ b: a }` or `{ a: b }`. */
static void edit_one_side(renaming *self, occurrence at, name_part renamed)
{
    const name_rules *rules = rules_in(self->graph, at.file);
    slice text = view_text(self->plan->view, at.file);
    uint32_t start = start_of_binding(rules, text, at.name.start);
    slice key = renamed == PART_KEY ? self->new_name : self->name,
          value = renamed == PART_KEY ? self->name : self->new_name;
    plan_edit(self->plan, at.file, (span){start, at.name.end},
              FORMAT_SLICE(&self->plan->pool, "%.*s%s%.*s%.*s", SLICE_ARGS(key), rules->shorthand,
                           SLICE_ARGS(slice_cut(text, start, at.name.start)), SLICE_ARGS(value)));
}

static void edit_place(renaming *self, name_use_list place)
{
    const family *tied = &self->tied;
    occurrence at = place.items->at;
    bool is_key = family_is_at(tied, place, PART_KEY),
         is_value = family_is_at(tied, place, PART_VALUE);
    bool is_whole = family_is_at(tied, place, PART_WHOLE) || family_is_at(tied, place, PART_LINK) ||
                    is_meant_by_macro(self, place) || (is_key && is_value);
    if (at.name.start == at.name.end || !(is_whole || is_key || is_value))
        return;
    slice text = view_text(self->plan->view, at.file);
    if (!text.ptr)
        return;
    map_add(&self->edited, renaming_place(at.file, at.name.start));
    if (!slice_equals(slice_cut(text, at.name.start, at.name.end), self->name))
        plan_remark(self->plan, &self->plan->doubts, at.file, at.name.start,
                    "the name is spelled another way here");
    else if (is_whole)
        plan_edit(self->plan, at.file, at.name, self->new_name);
    else
        edit_one_side(self, at, is_key ? PART_KEY : PART_VALUE);
}

static cg_status check_new_name(renaming *self, cg_error *err)
{
    const name_rules *rules = rules_in(self->graph, self->subject.file);
    char sigil = *self->name.ptr;
    if (char_is_among(sigil, rules->sigils) &&
        !(self->new_name.len && *self->new_name.ptr == sigil))
        self->new_name =
            FORMAT_SLICE(&self->plan->pool, "%c%.*s", sigil, SLICE_ARGS(self->new_name));
    if (slice_equals(self->name, self->new_name))
        return cg_fail(err, CG_EINVAL, "it is named `%.*s` already", SLICE_ARGS(self->name));
    if (self->new_name.len && *self->new_name.ptr != sigil &&
        char_is_among(*self->new_name.ptr, rules->sigils))
        return cg_fail(err, CG_EINVAL, "`%.*s` is a name of another kind",
                       SLICE_ARGS(self->new_name));
    return name_check(
        rules, self->new_name,
        decl_is_member(graph_facts(self->graph, self->subject.file), self->subject.decl), err);
}

static bool is_used_as_tag(const renaming *self)
{
    vec_each(each, &self->uses.uses)
        if (each->at.kind == OCCURRENCE_TAG && family_has(&self->tied, each->target) &&
            graph_facts(self->graph, each->at.file)->ops[each->op].kind != OP_MEMBER)
            return true;
    return false;
}

/* A tag in lower case is no component, so a component's name keeps its capital. */
static void keep_tags_capitalised(renaming *self)
{
    if (is_used_as_tag(self))
        self->new_name =
            FORMAT_SLICE(&self->plan->pool, "%c%.*s", toupper((unsigned char)*self->new_name.ptr),
                         SLICE_ARGS(slice_cut(self->new_name, 1, self->new_name.len)));
}

static cg_status add_edits(renaming *self, plan *out, symbol s, slice new_name, cg_error *err)
{
    const graph *g = plan_graph(out);
    s = graph_called_as(g, s);
    *self = (renaming){out, g, s, graph_name(g, s), new_name};
    self->uses = name_table_of(g, view_texts(out->view), self->name);
    cg_status status = rename_check_symbol(g, s, err);
    if (status == CG_OK && !out->may_leave_root &&
        path_leaves_root(slice_of(graph_path(g, s.file))))
        status = cg_fail(err, CG_EREFUSED, "`%.*s` is declared in another repository",
                         SLICE_ARGS(self->name));
    if (status == CG_OK)
        status = check_new_name(self, err);
    if (status != CG_OK)
        return status;
    find_family(self);
    keep_tags_capitalised(self);
    out->new_name = self->new_name;
    each_place(place, &self->uses)
        edit_place(self, place);
    renaming_find_doubts(self);
    if (leaves_file(self) && graph_decl(g, s)->kind != DECL_PARAM)
        plan_seek_unread(out, self->name, graph_ecosystem(g, s.file));
    return CG_OK;
}

static void renaming_free(renaming *self)
{
    name_table_free(&self->uses);
    family_free(&self->tied);
    vec_free(&self->files);
    map_free(&self->edited);
}

cg_status rename_add_edits(plan *out, symbol s, slice new_name, cg_error *err)
{
    renaming self;
    cg_status status = add_edits(&self, out, s, new_name, err);
    renaming_free(&self);
    return status;
}

static void move_named_files(renaming *self)
{
    arena *pool = &self->plan->pool;
    vec_each(member, &self->tied.members) {
        if (graph_is_library(self->graph, member->file) ||
            !symbol_equals(rename_type_of_file(self->graph, member->file), *member))
            continue;
        slice from = slice_of(graph_path(self->graph, member->file));
        slice name = FORMAT_SLICE(pool, "%.*s%.*s", SLICE_ARGS(self->new_name),
                                  SLICE_ARGS(path_extension(from)));
        const char *to = path_join(pool, path_folder(from), name);
        if (graph_file(self->graph, slice_of(to)))
            plan_remark(self->plan, &self->plan->conflicts, member->file,
                        graph_decl(self->graph, *member)->at, "%s exists", to);
        else if (self->plan->may_leave_root || !path_leaves_root(from))
            pool_push(pool, &self->plan->moves, (path_move){from.ptr, to});
    }
}

cg_status rename_plan(plan *out, symbol s, slice new_name, cg_error *err)
{
    renaming self;
    cg_status status = add_edits(&self, out, s, new_name, err);
    if (status == CG_OK) {
        move_named_files(&self);
        plan_finish(out);
    }
    if (status == CG_OK && !out->conflicts.len && !must_stop(out->cancelled)) {
        graph *after = plan_apply(out);
        renaming_find_collisions(&self, after);
        if (!out->conflicts.len)
            plan_verify(out, after, EDITS_RENAME);
        graph_release(after);
    }
    renaming_free(&self);
    return status;
}
