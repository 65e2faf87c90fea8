/* access.c: the uses that still resolve, and that a compiler or linker would refuse. */
#include "analysis/review/breakage/check.h"
#include "graph/hierarchy.h"

typedef bool use_filter(const breakage_check *self, symbol target, use user);

static void report_uses(breakage_check *self, const decl_diff *changed, symbol target,
                        use_filter *is_refused, const char *problem, bool is_sure)
{
    bool is_unique = !check_has_namesake(self, graph_name(self->after, target), target);
    each_listed(each, use_vec, graph_uses, self->after, target) {
        if (!ref_names_target(each->ref) || check_has_new_error(self, each->file) ||
            !is_refused(self, target, *each))
            continue;
        occurrence at =
            occurrence_at(self->after, each->file, each->ref->op, graph_decl(self->after, target));
        bool is_in_macro = graph_decl(self->after, use_owner(*each))->kind == DECL_MACRO;
        check_report(self, cause_of_diff(changed), (broken_use){at, problem},
                     is_sure && !is_in_macro &&
                         (is_unique || each->ref->confidence == CONFIDENCE_EXACT));
    }
}

static bool is_inaccessible(const breakage_check *self, symbol target, use user)
{
    return !graph_may_access(self->after, use_owner(user), target);
}

static bool is_any_use(const breakage_check *self, symbol target, use user)
{
    (void)self, (void)target, (void)user;
    return true;
}

/* Whether a use needs a prototype: it is above the definition, or in another file. A use of another
 * file's `static` definition needs none, as it comes after the #include of that file. */
static bool precedes_definition(const breakage_check *self, symbol target, use user)
{
    const decl *d = graph_decl(self->after, target);
    return user.file == target.file
               ? graph_facts(self->after, user.file)->ops[user.ref->op].at < d->extent.start
               : !(d->flags & DECL_INTERNAL);
}

/* Whether two symbols of one name are unrelated: their files differ, and either is `static`. */
static bool is_unrelated_static(const breakage_check *self, symbol was, symbol namesake)
{
    decl_flags flags =
        graph_decl(self->before, was)->flags | graph_decl(self->after, namesake)->flags;
    return flags & DECL_INTERNAL &&
           file_counterpart(self->before, was.file, self->after) != namesake.file;
}

/* C and C++: reports uses left with a prototype but no definition, or the other way round. */
static void check_linkage(breakage_check *self, const decl_diff *changed)
{
    const decl *was = graph_decl(self->before, changed->before);
    symbol_vec named = {0};
    graph_named(self->after, graph_name(self->before, changed->before), &named);
    uint32_t prototypes = 0;
    vec_each(each, &named)
        prototypes += graph_decl(self->after, *each)->flags & DECL_PROTOTYPE &&
                      (!(graph_decl(self->after, *each)->flags & DECL_INTERNAL) ||
                       !is_unrelated_static(self, changed->before, *each));

    /* Unless it was renamed, the breakage is uncertain if `was` is a prototype, is under `#if` (a
     * library may define it too), or is in a removed file that an unindexed one may replace. */
    bool is_sure =
        changed->kind == DIFF_RENAMED || !(was->flags & (DECL_CONDITIONAL | DECL_PROTOTYPE) ||
                                           map_get(&self->delta->superseded, changed->before.file));
    vec_each(each, &named) {
        decl_flags flags = graph_decl(self->after, *each)->flags & (DECL_PROTOTYPE | DECL_ABSTRACT);
        if (is_unrelated_static(self, changed->before, *each) ||
            !slice_equals(graph_owner_name(self->before, changed->before),
                          graph_owner_name(self->after, *each)))
            continue;
        if (!(was->flags & DECL_PROTOTYPE) && flags == DECL_PROTOTYPE &&
            symbol_equals(graph_definition(self->after, *each), *each))
            report_uses(self, changed, *each, is_any_use, NULL, is_sure);
        else if (was->flags & DECL_PROTOTYPE && !prototypes && !flags)
            report_uses(self, changed, *each, precedes_definition, "nothing declares it here",
                        is_sure);
    }
    vec_free(&named);
}

void check_access(breakage_check *self)
{
    vec_each(each, &self->diffs.list) {
        const decl *was = graph_decl(self->before, each->before);
        bool has_linkage = decl_is_callable(was) || was->kind == DECL_VARIABLE;
        if (graph_semantics(self->before, each->before.file)->visibility != VISIBLE_BY_LINKAGE) {
            if (each->is_hidden)
                report_uses(self, each, each->after, is_inaccessible, NULL, true);
        } else if (has_linkage && (each->kind != DIFF_KEPT || each->is_hidden)) {
            check_linkage(self, each);
        }
    }
}
