/* verify.c: each file's names are listed with their targets, before and after, both placed in the
 * old texts. The two lists must be equal. */
#include "analysis/refactor/verify.h"

#include "analysis/review/breakage/breakage.h"
#include "graph/hierarchy.h"

/* A name and what it means. A target in a file of the graph before is placed there. */
typedef struct {
    uint32_t at;
    file_id target_file;
    uint32_t target_at;
    bool is_sure, is_edited, is_allowed;
    slice name;
} bound_name;

typedef VEC(bound_name) bound_name_vec;

typedef struct {
    plan *plan;
    const graph *before, *after;
    edit_purpose purpose;
    map old_files; /* For a file of the graph after that has moved: its id before. */
} verifier;

typedef struct {
    uint32_t offset;
    bool is_edited;
} old_place;

static old_place find_old_place(const planned_file *file, uint32_t offset, bool is_new)
{
    int64_t shift = 0;
    for (uint32_t i = 0; file && i < file->edits.len; i++) {
        span where = file->edits.items[i].where;
        uint32_t len = is_new ? file->edits.items[i].text.len : where.end - where.start;
        if (offset < where.start + shift)
            break;
        if (offset < where.start + shift + len)
            return (old_place){where.start, true};
        shift += (int64_t)len - (where.end - where.start);
    }
    return (old_place){offset - shift, false};
}

uint32_t planned_old_offset(const planned_file *file, uint32_t offset)
{
    return find_old_place(file, offset, true).offset;
}

bool planned_is_edited(const planned_file *file, uint32_t offset)
{
    return find_old_place(file, offset, false).is_edited;
}

static file_id new_file(const plan *self, const graph *after, file_id file)
{
    const planned_file *planned = plan_file(self, file);
    return graph_file(after,
                      slice_of(planned ? planned->new_path : graph_path(plan_graph(self), file)));
}

symbol planned_symbol(const plan *self, const graph *after, symbol s)
{
    const decl *old = graph_decl(plan_graph(self), s);
    const planned_file *planned = plan_file(self, s.file);
    file_id file = new_file(self, after, s.file);
    const facts *f = file ? graph_facts(after, file) : NULL;
    uint32_t at = find_old_place(planned, old->at, false).offset;
    for (decl_id id = 1; f && id < f->decl_count; id++)
        if (f->decls[id].kind == old->kind && f->decls[id].name &&
            planned_old_offset(planned, f->decls[id].at) == at)
            return (symbol){file, id};
    return (symbol){0};
}

/* Listing. */

static file_id old_file(const verifier *self, const graph *g, file_id file)
{
    if (g == self->before)
        return file;
    file_id moved = map_get(&self->old_files, file);
    return moved ? moved : file_counterpart(g, file, self->before);
}

static bool is_allowed(const graph *g, symbol user, symbol target)
{
    return graph_may_access(g, user, target) &&
           (graph_ecosystem(g, user.file)->modules != MODULES_PACKAGES ||
            graph_may_access(g, user, (symbol){target.file, graph_decl(g, target)->parent}));
}

static void add_name(const verifier *self, const graph *g, file_id file, const ref *edge,
                     symbol target, bound_name_vec *out)
{
    const facts *f = graph_facts(g, file);
    bool is_new = g != self->before;
    file_id target_file = old_file(self, g, target.file);
    old_place own = find_old_place(plan_file(self->plan, old_file(self, g, file)),
                                   ref_span(f, edge).start, is_new);
    old_place other =
        find_old_place(plan_file(self->plan, target_file), graph_decl(g, target)->at, is_new);
    vec_push(out, (bound_name){own.offset, target_file, target.decl ? other.offset + 1 : 0,
                               edge->confidence == CONFIDENCE_EXACT, own.is_edited,
                               self->purpose == EDITS_RENAME ||
                                   is_allowed(g, (symbol){file, edge->from}, target),
                               ref_name(f, edge)});
}

static int compare_names(const void *left, const void *right)
{
    const bound_name *a = left, *b = right;
    int order = COMPARE(a->at, b->at);
    order = order ? order : COMPARE(a->target_file, b->target_file);
    return order ? order : COMPARE(a->target_at, b->target_at);
}

/* A namespace has parts in many files, and an edge goes to any of them. */
static bool is_compared(const graph *g, const ref *edge)
{
    symbol target = edge->kind == REF_UNRESOLVED ? (symbol){0} : graph_target(g, edge);
    return target.file &&
           !(graph_decl(g, target)->kind == DECL_NAMESPACE && graph_space(g, target.file));
}

static void list_names(const verifier *self, const graph *g, file_id file, bound_name_vec *out)
{
    const ref_list lists[] = {graph_refs(g, file), graph_outside_refs(g, file)};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_each(edge, &lists[i])
            if (is_compared(g, edge))
                add_name(self, g, file, edge, graph_target(g, edge), out);
    const facts *f = graph_facts(g, file);
    for (op_id id = 1; id < f->op_count; id++)
        if (f->ops[id].kind == OP_LOCAL && !(f->ops[id].flags & OP_HIDDEN))
            add_name(self, g, file, &(ref){.op = id}, (symbol){file, f->ops[id].a}, out);
    vec_sort(out, compare_names);
}

/* Comparing. */

static const bound_name *find_equal(const bound_name_vec *names, const bound_name *wanted)
{
    return names->len ? bsearch(wanted, names->items, names->len, sizeof *wanted, compare_names)
                      : NULL;
}

/* A name of `names` at that place which `others` lacks, or NULL. */
static const bound_name *find_unequal_at(const bound_name_vec *names, const bound_name_vec *others,
                                         uint32_t at)
{
    uint32_t nth;
    lower_bound(nth, names->len, names->items[nth].at < at);
    for (; nth < names->len && names->items[nth].at == at; nth++)
        if (!find_equal(others, &names->items[nth]))
            return &names->items[nth];
    return NULL;
}

static void report_gained(const verifier *self, file_id file, const bound_name *gained)
{
    plan *p = self->plan;
    if (!gained->target_file) {
        plan_remark(p, &p->conflicts, file, gained->at, "`%.*s` would mean something of a library",
                    SLICE_ARGS(gained->name));
        return;
    }
    plan_remark(
        p, &p->conflicts, file, gained->at, "`%.*s` would mean the one at %s:%u",
        SLICE_ARGS(gained->name), graph_path(self->before, gained->target_file),
        graph_line(self->before, gained->target_file, gained->target_at - !!gained->target_at));
}

/* After a move, a choice among namesakes that went by nearness may go another way. */
static void compare_file(const verifier *self, file_pair pair)
{
    plan *p = self->plan;
    bool is_move = self->purpose == EDITS_IMPORT;
    bound_name_vec old = {0}, new = {0};
    list_names(self, self->before, pair.before, &old);
    list_names(self, self->after, pair.after, &new);
    vec_each(each, &new) {
        const bound_name *was = find_equal(&old, each);
        if (!was && !(is_move && (each->is_edited || !each->is_sure)))
            report_gained(self, pair.before, each);
        else if (was && was->is_allowed && !each->is_allowed)
            plan_remark(p, &p->doubts, pair.before, each->at,
                        "`%.*s` would be private to another place", SLICE_ARGS(each->name));
    }
    vec_each(each, &old) {
        if (find_equal(&new, each) || (is_move && each->is_edited) ||
            find_unequal_at(&new, &old, each->at))
            continue;
        plan_remark(p, each->is_edited ? &p->conflicts : &p->doubts, pair.before, each->at,
                    each->is_edited ? "`%.*s` would lose its meaning under the new name"
                                    : "`%.*s` would no longer be found",
                    SLICE_ARGS(each->name));
    }
    vec_free(&old);
    vec_free(&new);
}

static void compare_planned(const verifier *self, const planned_file *file)
{
    plan *p = self->plan;
    file_pair pair = {file->file, new_file(p, self->after, file->file)};
    uint32_t error = pair.after ? graph_counts(self->after, pair.after)->first_error : 0;
    if (!pair.after)
        plan_remark(p, &p->doubts, pair.before, 0, "as %s it would not be read", file->new_path);
    else if (error && !graph_counts(self->before, pair.before)->first_error)
        plan_remark(p, &p->conflicts, pair.before, planned_old_offset(file, error - 1),
                    "this would be a syntax error");
    else
        compare_file(self, pair);
}

/* A use that is still found may be out of reach, or a type may lack what its interface asks. */
static void report_breakages(const verifier *self, const graph_delta *delta)
{
    plan *p = self->plan;
    breakage_set broken = {0};
    breakages_of(delta, &broken);
    vec_each(cause, &broken.list)
        vec_each(each, &cause->uses) {
            file_id file = old_file(self, self->after, each->at.file);
            old_place at = find_old_place(plan_file(p, file), each->at.name.start, true);

            char *message = broken_use_message(cause, each);
            plan_remark(p, &p->doubts, file, at.offset, "%s", message);
            free(message);
        }
    breakage_set_free(&broken);
}

void plan_verify(plan *self, const graph *after, edit_purpose purpose)
{
    verifier check = {self, plan_graph(self), after, purpose};
    graph_delta delta = graph_delta_of(check.before, after);
    vec_each(each, &self->files) {
        file_pair pair = {each->file, new_file(self, after, each->file)};
        if (pair.after && each->new_path != each->path) {
            map_put(&check.old_files, pair.after, pair.before);
            graph_delta_add_move(&delta, pair);
        }
    }
    vec_each(each, &self->files)
        compare_planned(&check, each);
    vec_each(pair, &delta.relinked)
        if (!plan_file(self, pair->before))
            compare_file(&check, *pair);
    if (!self->conflicts.len)
        report_breakages(&check, &delta);
    graph_delta_free(&delta);
    map_free(&check.old_files);
}
