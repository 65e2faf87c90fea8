/* contracts.c: types that no longer have what a base asks for, and overrides of nothing. */
#include "analysis/navigate/present.h"
#include "analysis/review/breakage/check.h"
#include "graph/conformance.h"
#include "graph/hierarchy.h"

/* Missing members. */

typedef struct {
    breakage_check *check;
    map members;           /* The names of those that are gone, reshaped, or new and abstract. */
    map owners;            /* The types that have them, in the graph after. */
    u32_vec subtype_files; /* Where those types and their descendants are declared or extended. */
    u32_vec value_files;   /* Where their values may be used as an interface. */
    missing_member_vec missing;
    map old_missing;
} contract_check;

/* Whether an interface that types satisfy without naming it may have a member of that name. */
static bool may_be_asked_for(const graph *g, const semantics *rules, slice name)
{
    /* Where interfaces are implicit, one of a library may ask for any name. */
    bool found = rules->interfaces == INTERFACES_IMPLICIT;
    each_listed(each, symbol_vec, graph_named, g, name)
        found |= decl_is_structural(
            rules, graph_decl(g, (symbol){each->file, graph_decl(g, *each)->parent}));
    return found;
}

/* A value comes from a function or a field, so the users of those count as well. */
static void add_value_files(contract_check *self, const use_vec *uses)
{
    const graph *g = self->check->after;
    map seen = {0};
    vec_each(each, uses) {
        symbol from = use_owner(*each);
        vec_push(&self->value_files, each->file);
        if (from.decl && map_add(&seen, symbol_number(from)))
            each_listed(further, use_vec, graph_uses, g, from)
                vec_push(&self->value_files, further->file);
    }
    map_free(&seen);
}

static void add_member(contract_check *self, symbol owner, slice name)
{
    const graph *g = self->check->after;
    bool is_by_shape = may_be_asked_for(g, graph_semantics(g, owner.file), name);
    map_add(&self->members, hash_text(name));
    if (!map_add(&self->owners, symbol_number(owner) << 1 | is_by_shape))
        return;
    symbol_vec types = {0};
    use_vec uses = {0};
    vec_push(&types, owner);
    type_descendants(g, owner, &types);
    vec_each(each, &types) {
        vec_push(&self->subtype_files, each->file);
        graph_uses(g, *each, &uses);
    }
    vec_each(each, &uses)
        if (each->ref->kind == REF_EXTENDS || each->ref->kind == REF_IMPLEMENTS)
            vec_push(&self->subtype_files, each->file);
    if (is_by_shape)
        add_value_files(self, &uses);
    vec_free(&uses);
    vec_free(&types);
}

static bool is_member(const graph *g, symbol s)
{
    const decl *d = graph_decl(g, s), *parent = graph_decl(g, (symbol){s.file, d->parent});
    return decl_is_symbol(d) &&
           (d->kind == DECL_METHOD || d->kind == DECL_FIELD || d->kind == DECL_FUNCTION) &&
           parent->kind != DECL_OBJECT && (decl_is_class(parent) || parent->kind == DECL_EXTENSION);
}

static void list_members(contract_check *self)
{
    const breakage_check *check = self->check;
    vec_each(each, &check->diffs.list) {
        if (!is_member(check->before, each->before) ||
            (each->kind == DIFF_KEPT && !each->is_reshaped))
            continue;
        symbol owner = symbol_counterpart(check->before, graph_owner(check->before, each->before),
                                          check->after);
        file_id file = file_counterpart(check->before, each->before.file, check->after);
        if (file)
            vec_push(&self->subtype_files, file);
        map_add(&self->members, hash_text(graph_name(check->before, each->before)));
        if (owner.file)
            add_member(self, owner, graph_name(check->before, each->before));
    }
    vec_each(each, &check->diffs.added) {
        const decl *d = graph_decl(check->after, *each);
        symbol owner = {each->file, d->parent};
        if (is_member(check->after, *each) &&
            symbol_counterpart(check->after, owner, check->before).file &&
            (d->flags & DECL_ABSTRACT || graph_decl(check->after, owner)->kind == DECL_INTERFACE))
            add_member(self, owner, graph_name(check->after, *each));
    }
    u32_vec_sort_unique(&self->subtype_files);
    u32_vec_sort_unique(&self->value_files);
}

static void list_missing(const graph *g, resolver *r, file_id file, bool of_values,
                         missing_member_vec *out)
{
    const facts *f = graph_facts(g, file);
    out->len = 0;
    if (of_values)
        conformance_of_values(r, file, out);
    for (decl_id id = 1; !of_values && id < f->decl_count; id++)
        if (facts_detail(f, id)->bases && f->decls[id].kind != DECL_TYPE_PARAM)
            conformance_to_bases(r, (symbol){file, id}, out);
}

static uint64_t missing_key(const graph *g, missing_member missing)
{
    return hash_mix(hash_text(graph_name(g, missing.type)),
                    hash_text(graph_name(g, missing.required)));
}

/* The type's own loss is the likeliest cause, then a change of what is required. */
static cause cause_of_missing(const breakage_check *check, missing_member missing)
{
    const decl_diff *best = NULL;
    symbol_vec types = {0};
    vec_push(&types, missing.type);
    type_ancestors(check->after, missing.type, &types);
    uint32_t nearest = UINT32_MAX;
    each_value(index, &check->diffs.by_name,
               hash_text(graph_name(check->after, missing.required))) {
        const decl_diff *each = &check->diffs.list.items[index->value];
        slice owner = graph_owner_name(check->before, each->before);
        uint32_t nth = 0;
        while (nth < types.len && !slice_equals(graph_name(check->after, types.items[nth]), owner))
            nth++;
        if (is_member(check->before, each->before) && nth < nearest) {
            nearest = nth;
            best = each;
        }
    }
    vec_free(&types);
    vec_each(each, &check->diffs.list)
        if (symbol_equals(each->after, missing.required))
            best = each;
    symbol owner = {missing.required.file, graph_decl(check->after, missing.required)->parent};
    return best ? cause_of_diff(best)
                : (cause){CAUSE_REQUIRED, symbol_counterpart(check->after, owner, check->before),
                          missing.required};
}

static const char *problem_of(const breakage_check *check, missing_member missing)
{
    slice type = graph_name(check->after, missing.type);
    return arena_format(check->pool, "`%s` does not implement `%s`",
                        type.len ? type.ptr : "(anonymous)",
                        present_full_name(check->pool, check->after, missing.required));
}

static void report_missing(breakage_check *check, file_id file, missing_member missing,
                           bool of_values)
{
    const graph *g = check->after;
    cause why = cause_of_missing(check, missing);
    if (!why.before.file || check_has_new_error(check, missing.type.file))
        return;
    const char *problem = problem_of(check, missing);
    if (of_values || graph_semantics(g, file)->interfaces != INTERFACES_ABSTRACT_BASES) {
        occurrence at = {file, ref_span(graph_facts(g, file), &(ref){.op = missing.at}),
                         of_values ? OCCURRENCE_CONVERSION : OCCURRENCE_BASE};
        check_report(check, why, (broken_use){at, problem},
                     !of_values || !semantics_is_dynamic(graph_semantics(g, file)));
        return;
    }
    each_listed(at, occurrence_vec, occurrences_of, g, (text_source){0}, missing.type, 0)
        if (at->kind == OCCURRENCE_CALL)
            check_report(check, why, (broken_use){*at, problem}, true);
}

static void check_missing(contract_check *self, file_id file, bool of_values)
{
    breakage_check *check = self->check;
    if (check_has_new_error(check, file))
        return;
    missing_member_vec found = {0};
    list_missing(check->after, check->now, file, of_values, &self->missing);
    vec_each(each, &self->missing)
        if (map_get(&self->members, hash_text(graph_name(check->after, each->required))))
            vec_push(&found, *each);

    file_id old = found.len ? file_counterpart(check->after, file, check->before) : 0;
    if (old) {
        list_missing(check->before, check->then, old, of_values, &self->missing);
        vec_each(each, &self->missing)
            map_add(&self->old_missing, missing_key(check->before, *each));
    }
    vec_each(each, &found)
        if (!map_get(&self->old_missing, missing_key(check->after, *each)))
            report_missing(check, file, *each, of_values);
    vec_free(&found);
}

/* Overrides. */

static void report_override(breakage_check *self, symbol method, cause why, const char *problem)
{
    span name = decl_name_span(graph_facts(self->after, method.file), method.decl);
    check_report(self, why, (broken_use){{method.file, name, OCCURRENCE_OVERRIDE}, problem}, true);
}

/* Reports the methods that have kept their name though the one they overrode was renamed. */
static void check_old_overrides(breakage_check *self, file_id old)
{
    each_of(edge, graph_refs_between(self->before, old, 0, 0)) {
        const decl_diff *base = edge->kind == REF_OVERRIDES
                                    ? decl_diff_of(&self->diffs, graph_target(self->before, edge))
                                    : NULL;
        if (!base || base->kind != DIFF_RENAMED)
            continue;
        symbol method = symbol_counterpart(self->before, (symbol){old, edge->from}, self->after);
        if (method.file && !graph_override_target(self->after, method).file)
            report_override(self, method, cause_of_diff(base), NULL);
    }
}

/* What has happened to a method, or else to one of its name; NULL if nothing has. */
static const decl_diff *diff_near(const breakage_check *self, symbol method)
{
    vec_each(each, &self->diffs.list)
        if (each->kind == DIFF_RENAMED && symbol_equals(each->after, method))
            return each;
    return decl_diff_named(&self->diffs, hash_text(graph_name(self->after, method)));
}

static void check_stated_override(breakage_check *self, symbol method)
{
    symbol twin = symbol_counterpart(self->after, method, self->before);
    bool had_base = twin.file && graph_override_target(self->before, twin).file;
    if (graph_override_target(self->after, method).file ||
        !overrides_nothing(self->now, method, had_base) ||
        (twin.file && !had_base && overrides_nothing(self->then, twin, false)))
        return;
    const decl_diff *changed = diff_near(self, method);
    symbol owner = {method.file, graph_decl(self->after, method)->parent};
    cause why = {CAUSE_NO_MEMBER, symbol_counterpart(self->after, owner, self->before), method,
                 graph_name(self->after, method)};
    if (changed || why.before.file)
        report_override(self, method, changed ? cause_of_diff(changed) : why,
                        "it overrides nothing");
}

/* `self->members` has the names that are gone or reshaped. */
static void check_overrides(const contract_check *self, file_pair files, const map *added)
{
    const facts *f = graph_facts(self->check->after, files.after);
    if (files.before)
        check_old_overrides(self->check, files.before);
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        symbol method = {files.after, id};
        if (d->flags & DECL_OVERRIDE && decl_is_callable(d) &&
            (map_get(&self->members, f->string_hashes[d->name]) ||
             map_get(added, symbol_number(method))))
            check_stated_override(self->check, method);
    }
}

void check_contracts(breakage_check *self)
{
    contract_check contracts = {self};
    map added = {0};
    list_members(&contracts);
    vec_each(each, &self->diffs.added)
        map_add(&added, symbol_number(*each));
    for (uint32_t i = 0; (contracts.members.len || added.len) && i < self->files.len; i++)
        check_overrides(&contracts, self->files.items[i], &added);
    map_free(&added);
    vec_each(file, &contracts.subtype_files)
        check_missing(&contracts, *file, false);
    vec_each(file, &contracts.value_files)
        check_missing(&contracts, *file, true);
    map_free(&contracts.members);
    map_free(&contracts.owners);
    vec_free(&contracts.subtype_files);
    vec_free(&contracts.value_files);
    vec_free(&contracts.missing);
    map_free(&contracts.old_missing);
}
