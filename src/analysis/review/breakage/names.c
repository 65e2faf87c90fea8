/* names.c: the names that resolved before a change, and do not after it.
 *
 * Such a name has no edge. So the names to check are those without one, of which a file has more
 * than it had, or which the change has removed. Each is resolved again on both sides: its
 * counterpart before tells what it meant, and whether it was already broken. */
#include "analysis/review/breakage/check.h"

enum {
    MAX_COUNTERPARTS = 32 /* Of one spelling in one function, that are resolved. */
};

typedef struct {
    breakage_check *check;
    file_pair files;
    const facts *old, *new;
    bool is_unchanged;
    site_vec old_sites, new_sites;
    map unlinked;       /* Per name: how many more of its sites have no edge than before. */
    multimap spellings; /* From a spelling to the indexes of its old sites. Filled on first use. */
} file_check;

/* Counterparts. */

static bool is_absent(meaning m)
{
    return m.state == MEANING_MISSING || m.state == MEANING_UNLISTED;
}

static slice owner_name(const graph *g, meaning m)
{
    return m.owner.file ? graph_name(g, m.owner) : SLICE("");
}

/* What the name meant in the same function; failing that, elsewhere in the file if that is gone. If
 * it was absent there from the same owner, it was as wrong before, and that is the answer. */
static meaning meaning_before(file_check *self, const site *at, meaning now)
{
    breakage_check *check = self->check;
    if (self->is_unchanged)
        return meaning_of(check->then, self->files.before, at->id);
    for (uint32_t i = self->spellings.entries.len; i < self->old_sites.len; i++)
        multimap_add(&self->spellings, site_spelling(self->old, self->old_sites.items[i].id), i);

    meaning best = {MEANING_UNKNOWN};
    bool is_best_gone = false;
    uint32_t tried[2] = {0};
    each_value(index, &self->spellings, site_spelling(self->new, at->id)) {
        const site *counterpart = &self->old_sites.items[index->value];
        bool is_near = counterpart->scope_key == at->scope_key;
        if (tried[is_near]++ >= MAX_COUNTERPARTS)
            continue;
        meaning then = meaning_of(check->then, self->files.before, counterpart->id);
        if (is_absent(then) &&
            slice_equals(owner_name(check->before, then), owner_name(check->after, now)) &&
            (is_near || now.owner.file))
            return then;
        bool is_gone = then.target.file && decl_diff_of(&check->diffs, then.target);
        if (is_gone ||
            (is_near && !is_best_gone && !is_absent(then) && then.state != MEANING_UNKNOWN))
            best = then;
        is_best_gone |= is_gone;
    }
    return best;
}

/* Causes. */

/* Whether a name that is sought in `owner`, or is free in `file`, would have found `was`. */
static bool was_in_reach(const breakage_check *check, symbol was, symbol owner, file_pair files)
{
    const facts *f = graph_facts(check->before, was.file);
    decl_id host = decl_host(f->decls, f->decls[was.decl].parent);
    if (owner.decl)
        return f->decls[host].name &&
               slice_equals(facts_string(f, f->decls[host].name), graph_name(check->after, owner));
    if (host || f->decls[was.decl].flags & DECL_LOCAL)
        return false;
    if (owner.file)
        return file_counterpart(check->after, owner.file, check->before) == was.file;
    return was.file == files.before ||
           (f->decls[was.decl].kind != DECL_IMPORT && !(f->decls[was.decl].flags & DECL_INTERNAL) &&
            graph_ecosystem(check->after, files.after)->modules != MODULES_INCLUDES &&
            graph_space(check->after, files.after) &&
            graph_space(check->after, files.after) == graph_space(check->before, was.file));
}

/* The decl_diff of what the name meant, or of an import that led to it. A use that is new has no
 * counterpart, and is judged by what its owner has lost. */
static const decl_diff *diff_behind(const file_check *self, op_id id, meaning then, meaning now)
{
    const decl_diff_table *diffs = &self->check->diffs;
    const decl_diff *of_target = then.target.file ? decl_diff_of(diffs, then.target) : NULL;
    if (of_target && (of_target->kind != DIFF_KEPT || of_target->is_hidden))
        return of_target;
    if (self->new->ops[id].kind == OP_MEMBER && !now.owner.file)
        return NULL;
    each_value(index, &diffs->by_name, hash_text(op_name(self->new, id))) {
        const decl_diff *each = &diffs->list.items[index->value];
        if ((each->kind != DIFF_KEPT || each->is_hidden) &&
            was_in_reach(self->check, each->before, now.owner, self->files))
            return each;
    }
    return NULL;
}

/* A new import of what a module does not have, and never had. Only a compiler's view is sure. */
static void check_new_import(const file_check *self, const site *at, meaning now)
{
    breakage_check *check = self->check;
    const op *o = &self->new->ops[at->id];
    if (o->sub != ROLE_IMPORT || now.state != MEANING_MISSING || !now.owner.file ||
        now.owner.decl || at->is_guarded || check_has_new_error(check, now.owner.file))
        return;
    file_id module = file_counterpart(check->after, now.owner.file, check->before);
    const semantics *rules = graph_semantics(check->after, now.owner.file);
    if (!module || facts_find(graph_facts(check->after, now.owner.file), 0, hash_text(SLICE("*"))))
        return;
    broken_use broken = {occurrence_at(check->after, self->files.after, at->id, NULL),
                         "the module has no such name"};
    check_report(check, (cause){CAUSE_NO_MEMBER, {module}, .name = op_name(self->new, at->id)},
                 broken, rules->visibility == VISIBLE_IF_EXPORTED && !semantics_is_dynamic(rules));
}

static void check_name(file_check *self, site at)
{
    breakage_check *check = self->check;
    const op *o = &self->new->ops[at.id];
    meaning now = meaning_of(check->now, self->files.after, at.id);

    /* In `a.b.c`, it may be `b` that is missing, and never had an edge. */
    if (now.state == MEANING_UNKNOWN && o->kind == OP_MEMBER) {
        const op *object = &self->new->ops[at.id = o->a];
        if ((object->kind == OP_MEMBER || object->kind == OP_NAME) && !(object->flags & OP_HIDDEN))
            check_name(self, at);
        return;
    }
    if (!is_absent(now) || (now.owner.file && check_has_new_error(check, now.owner.file)))
        return;
    meaning then = self->old ? meaning_before(self, &at, now) : (meaning){MEANING_UNKNOWN};
    const decl_diff *lost = is_absent(then) ? NULL : diff_behind(self, at.id, then, now);
    if (!lost && !then.target.file) {
        if (then.state == MEANING_UNKNOWN && !self->is_unchanged)
            check_new_import(self, &at, now);
        return;
    }

    symbol was = lost ? lost->before : then.target;
    file_id definer = file_counterpart(check->before, was.file, check->after);
    if (definer && check_has_new_error(check, definer))
        return;
    const decl *target = graph_decl(check->before, then.target.file ? then.target : was);
    dangling_name name = {
        .files = self->files,
        .at = at,
        .written = occurrence_at(check->after, self->files.after, at.id, target),
        .now = now,
        .was = was,
        .lost = lost,
        .is_gone = lost || !graph_decl(check->before, was)->key ||
                   !symbol_counterpart(check->before, was, check->after).file,
    };
    certainty level = certainty_of(check, &name);
    cause why =
        lost ? cause_of_diff(lost) : (cause){name.is_gone ? CAUSE_GONE : CAUSE_UNREACHABLE, was};
    if (level != NOT_BROKEN)
        check_report(check, why, (broken_use){name.written}, level == SURELY_BROKEN);
}

/* What an import binds is as broken as the import. */
static void follow_imports(const file_check *self)
{
    breakage_check *check = self->check;
    const facts *f = self->new;
    map broken = {0}; /* From a bound name to the op of its import that is reported. */
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        if (d->kind != DECL_IMPORT || d->flags & (DECL_EXPORT_ONLY | DECL_WILDCARD))
            continue;
        for (op_id part = d->type; op_has_role(&f->ops[part]);
             part = f->ops[part].kind == OP_MEMBER ? f->ops[part].a : 0)
            if (check_report_at(check, self->files.after, part))
                map_put(&broken, f->string_hashes[d->name], part);
    }
    for (const site *at = self->new_sites.items;
         broken.len && at < self->new_sites.items + self->new_sites.len; at++) {
        op_kind kind = f->ops[at->id].kind;
        op_id binder = map_get(&broken, hash_text(op_name(f, at->id)));
        if (!binder || at->is_linked || (kind != OP_NAME && kind != OP_LOCAL) ||
            meaning_of(check->now, self->files.after, at->id).state == MEANING_FOUND)
            continue;
        report first = *check_report_at(check, self->files.after, binder);
        const decl *target = graph_decl(check->before, first.cause.before);
        if (first.is_sure && !first.use.problem)
            check_report(
                check, first.cause,
                (broken_use){occurrence_at(check->after, self->files.after, at->id, target)}, true);
    }
    map_free(&broken);
}

static void count_unlinked(map *counts, const facts *f, const site_vec *sites, int step)
{
    vec_each(at, sites)
        if (!at->is_linked && f->ops[at->id].kind != OP_LOCAL && f->ops[at->id].kind != OP_IMPORT)
            *map_slot(counts, f->string_hashes[f->ops[at->id].b]) += step;
}

static void check_file(file_check *self, file_pair files)
{
    breakage_check *check = self->check;
    self->files = files;
    self->new = graph_facts(check->after, files.after);
    self->old = files.before ? graph_facts(check->before, files.before) : NULL;
    self->is_unchanged = files.before && file_pair_is_unchanged(check->delta, files);
    self->old_sites.len = 0;
    multimap_free(&self->spellings);
    map_clear(&self->unlinked);
    if (self->old)
        sites_of(check->before, files.before, &self->old_sites);
    sites_of(check->after, files.after, &self->new_sites);
    count_unlinked(&self->unlinked, self->old, &self->old_sites, -1);
    count_unlinked(&self->unlinked, self->new, &self->new_sites, 1);

    vec_each(at, &self->new_sites) {
        const op *o = &self->new->ops[at->id];
        if (at->is_linked || o->kind == OP_LOCAL || o->kind == OP_IMPORT)
            continue;
        uint64_t name = self->new->string_hashes[o->b];
        bool has_lost_edge = (int64_t)map_get(&self->unlinked, name) > 0;
        if (decl_diff_named(&check->diffs, name) ||
            (has_lost_edge && (self->old || o->sub == ROLE_IMPORT)))
            check_name(self, *at);
    }
    follow_imports(self);
}

/* `obj.name = value` gives an object of a dynamic language what its class no longer does. */
static void demote_assigned_members(breakage_check *self)
{
    map assigned = {0};
    vec_each(each, &self->reports)
        if (each->use.at.kind == OCCURRENCE_WRITE && !each->is_sure)
            map_add(&assigned, symbol_number(each->cause.before));
    vec_each(each, &self->reports)
        each->is_sure &= !map_get(&assigned, symbol_number(each->cause.before));
    map_free(&assigned);
}

/* A word such as `get` or `close` is too likely another object's. */
static bool is_distinctive(slice name)
{
    for (size_t i = 1; i + 1 < name.len; i++)
        if (name.ptr[i] == '_' ||
            (name.ptr[i] >= 'A' && name.ptr[i] <= 'Z' && name.ptr[i - 1] >= 'a'))
            return true;
    return false;
}

/* A call on an object of unknown type may be of a method that nothing declares any more. Where
 * types are written, such an object is nearly always a library's. */
static void list_unresolved_calls(breakage_check *self, const decl_diff *gone)
{
    const decl *d = graph_decl(self->before, gone->before);
    const language *lang = graph_language(self->before, gone->before.file);
    slice name = graph_name(self->before, gone->before);
    if (d->kind != DECL_METHOD || d->flags & (DECL_OVERRIDE | DECL_ENTRY) ||
        !semantics_is_duck_typed(&lang->semantics) || !is_distinctive(name) ||
        check_has_namesake(self, name, (symbol){0}))
        return;
    each_listed(call, occurrence_vec, occurrences_unresolved, self->after, name, lang->ecosystem)
        check_report(self, cause_of_diff(gone), (broken_use){*call}, false);
}

void check_names(breakage_check *self)
{
    file_check each = {self};
    vec_each(files, &self->files)
        check_file(&each, *files);
    demote_assigned_members(self);
    vec_each(gone, &self->diffs.list)
        if (gone->kind == DIFF_REMOVED || gone->kind == DIFF_RENAMED)
            list_unresolved_calls(self, gone);
    vec_free(&each.old_sites);
    vec_free(&each.new_sites);
    map_free(&each.unlinked);
    multimap_free(&each.spellings);
}
