/* breakage.c: runs the checks over the files that a change bears on, and groups what they report.
 *
 * An edit within a body bears on its own file alone, and resolves only the names that it adds. */
#include "analysis/review/breakage/check.h"

cause cause_of_diff(const decl_diff *what)
{
    cause_kind kind = what->kind != DIFF_KEPT ? CAUSE_GONE
                      : what->is_hidden       ? CAUSE_HIDDEN
                                              : CAUSE_RESHAPED;
    return (cause){kind, what->before, what->after};
}

void check_report(breakage_check *self, cause why, broken_use broken, bool is_sure)
{
    uint64_t *nth = map_slot(&self->reported, place_number(broken.at));
    if (!*nth) {
        vec_push(&self->reports, (report){why, broken, is_sure});
        *nth = self->reports.len;
    } else if (is_sure && !self->reports.items[*nth - 1].is_sure) {
        self->reports.items[*nth - 1] = (report){why, broken, is_sure};
    }
}

const report *check_report_at(const breakage_check *self, file_id file, op_id named)
{
    occurrence at = {file, {graph_facts(self->after, file)->ops[named].at}};
    uint64_t nth = map_get(&self->reported, place_number(at));
    return nth ? &self->reports.items[nth - 1] : NULL;
}

bool check_has_new_error(const breakage_check *self, file_id file)
{
    file_pair pair = {file_counterpart(self->after, file, self->before), file};
    return file_pair_has_new_error(self->delta, pair);
}

bool check_has_namesake(const breakage_check *self, slice name, symbol except)
{
    symbol_vec named = {0};
    graph_named(self->after, name, &named);
    bool has_other = named.len > 1 || (named.len && !symbol_equals(named.items[0], except));
    vec_free(&named);
    return has_other;
}

/* Files. */

static void add_file(breakage_check *self, map *added, file_pair pair)
{
    if (pair.after && !file_pair_has_new_error(self->delta, pair) && map_add(added, pair.after))
        vec_push(&self->files, pair);
}

/* A use with no edge, as of an unnamed type's member, shows only in its file's lookups. */
static void add_readers(breakage_check *self, map *added)
{
    symbol_vec gone = {0};
    vec_each(each, &self->diffs.list)
        if (each->kind != DIFF_KEPT && each->before.decl)
            vec_push(&gone, each->before);
    each_listed(file, u32_vec, graph_readers, self->before, gone.items, gone.len)
        add_file(self, added,
                 (file_pair){*file, file_counterpart(self->before, *file, self->after)});
    vec_free(&gone);
}

static void list_files(breakage_check *self)
{
    map added = {0};
    vec_each(pair, &self->delta->files) {
        file_id old = pair->before ? pair->before : map_get(&self->delta->moved_from, pair->after);
        add_file(self, &added, (file_pair){old, pair->after});
    }
    vec_each(pair, &self->delta->relinked)
        add_file(self, &added, *pair);
    add_readers(self, &added);
    map_free(&added);
}

/* Grouping. */

static uint64_t cause_number(cause why)
{
    bool is_by_name = why.kind == CAUSE_NO_MODULE;
    uint64_t subject = hash_mix(is_by_name ? 0 : symbol_number(why.before), hash_text(why.name));
    return hash_mix(subject + why.kind, why.kind == CAUSE_REQUIRED ? symbol_number(why.after) : 0);
}

static int compare_breakages(const void *left, const void *right)
{
    const breakage *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    order = order ? order : COMPARE(a->where.start, b->where.start);
    return order ? order : strcmp(a->summary, b->summary);
}

static void group_reports(breakage_check *self, bool are_sure, breakage_vec *out)
{
    map groups = {0};
    vec_each(each, &self->reports) {
        if (each->is_sure != are_sure)
            continue;
        uint64_t *nth = map_slot(&groups, cause_number(each->cause));
        if (!*nth) {
            vec_push(out, (breakage){0});
            breakage_describe(self, each->cause, &vec_last(out));
            *nth = out->len;
        }
        vec_push(&out->items[*nth - 1].uses, each->use);
    }
    vec_each(each, out)
        vec_sort_with(&each->uses, occurrence_compare, (void *)self->after);
    vec_sort(out, compare_breakages);
    map_free(&groups);
}

void breakages_of(const graph_delta *delta, breakage_set *out)
{
    breakage_check self = {
        .delta = delta,
        .before = delta->before,
        .after = delta->after,
        .then = resolver_new(delta->before),
        .now = resolver_new(delta->after),
        .pool = &out->pool,
    };
    decl_diffs_of(delta, &self.diffs);
    list_files(&self);
    check_imports(&self);
    check_names(&self);
    check_access(&self);
    check_calls(&self);
    check_contracts(&self);
    group_reports(&self, true, &out->list);
    group_reports(&self, false, &out->unsure);

    resolver_free(self.then);
    resolver_free(self.now);
    decl_diff_table_free(&self.diffs);
    map_free(&self.new_imports);
    vec_free(&self.files);
    map_free(&self.replaced_files);
    vec_free(&self.reports);
    map_free(&self.reported);
}

static void breakage_vec_free(breakage_vec *list)
{
    vec_each(each, list)
        vec_free(&each->uses);
    vec_free(list);
}

void breakage_set_free(breakage_set *self)
{
    breakage_vec_free(&self->list);
    breakage_vec_free(&self->unsure);
    arena_free(&self->pool);
}

uint32_t breakage_count_uses(const breakage_vec *causes)
{
    uint32_t count = 0;
    vec_each(each, causes)
        count += each->uses.len;
    return count;
}
