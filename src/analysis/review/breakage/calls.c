/* calls.c: the calls that no longer fit what they call.
 *
 * A call that fits no overload may have lost its edge, so the calls to check are found by their
 * names, in the files that had or have an edge to the function. */
#include "analysis/review/breakage/check.h"
#include "graph/hierarchy.h"

typedef enum {
    DID_FIT = 1 << 0,
    DID_NOT_FIT = 1 << 1,
    MISMATCHED = 1 << 2, /* By its types. */
} old_fit;

/* The calls of one function or class. */
typedef struct {
    breakage_check *check;
    const decl_diff *changed;
    map names;     /* That it is called by. */
    u32_vec files; /* In the graph after. */
    map old_calls; /* From the shape of each call before to its old_fit. */
    bool has_lost_overload;
    call_meaning found;
    arity_error why;
} call_check;

static uint64_t shape_of(const facts *f, op_id call)
{
    uint64_t digest = site_spelling(f, f->ops[call].a);
    each_of(argument, facts_list(f, f->ops[call].b)) {
        const op *o = &f->ops[*argument];
        digest = hash_mix(digest, o->kind == OP_ARGUMENT ? f->string_hashes[o->b] : 0);
    }
    return digest;
}

/* The op with the callee's name, if `id` is a call by one of the names; else 0. A tag gives its
 * component one value, which the component need not take. */
static op_id callee_named(const call_check *self, const facts *f, op_id id)
{
    op_id named = facts_unapplied(f, f->ops[id].kind == OP_CALL ? f->ops[id].a : 0);
    const op *o = &f->ops[named];
    return op_has_role(o) && !(o->flags & (OP_HIDDEN | OP_MARKUP)) &&
                   map_get(&self->names, hash_text(op_name(f, named)))
               ? named
               : 0;
}

/* Leaves the callee in `found`, and the reason why the arguments do not fit in `why`. */
static bool has_wrong_arguments(call_check *self, const graph *g, file_id file, op_id named,
                                op_id call)
{
    breakage_check *check = self->check;
    meaning_of_call(g == check->after ? check->now : check->then, file, call, &self->found);
    const ref *edge = graph_ref_at(g, file, named, REF_CALL);
    return arity_is_wrong(g, file, call, &self->found, edge ? graph_target(g, edge) : (symbol){0},
                          &self->why);
}

/* Appends the edges to a function and its overloads. An edge goes to the class where the
 * constructor is inherited, or is not written. */
static void list_uses(const graph *g, symbol called, use_vec *out)
{
    const facts *f = graph_facts(g, called.file);
    const decl *d = &f->decls[called.decl];
    symbol_vec targets = {0};
    vec_push(&targets, graph_definition(g, called));
    for (decl_id id = d->namesake; id; id = f->decls[id].namesake)
        vec_push(&targets, graph_definition(g, (symbol){called.file, id}));
    symbol class = graph_called_as(g, called);
    if (d->kind == DECL_CONSTRUCTOR)
        vec_push(&targets, class);
    each_member(id, f, called.decl)
        if (f->decls[id].kind == DECL_CONSTRUCTOR)
            vec_push(&targets, (symbol){called.file, id});
    if (graph_decl(g, class)->kind == DECL_CLASS)
        type_descendants(g, class, &targets);
    vec_each(target, &targets)
        graph_uses(g, *target, out);
    vec_free(&targets);
}

static void note_uses(call_check *self, const graph *g, symbol called, u32_vec *files)
{
    each_listed(each, use_vec, list_uses, g, called) {
        if (!ref_names_target(each->ref))
            continue;
        map_add(&self->names, hash_text(ref_name(graph_facts(g, each->file), each->ref)));
        vec_push(files, each->file);
    }
    u32_vec_sort_unique(files);
}

static void note_old_calls(call_check *self)
{
    const graph *before = self->check->before;
    each_listed(file, u32_vec, note_uses, self, before, self->changed->before) {
        const facts *f = graph_facts(before, *file);
        for (op_id id = 1, named; id < f->op_count; id++) {
            if (!(named = callee_named(self, f, id)))
                continue;
            old_fit fit =
                has_wrong_arguments(self, before, *file, named, id) ? DID_NOT_FIT : DID_FIT;
            if (self->has_lost_overload && meaning_mismatches_types(self->check->then, *file, id))
                fit = MISMATCHED;
            *map_slot(&self->old_calls, shape_of(f, id)) |= fit;
        }
        file_id same = file_counterpart(before, *file, self->check->after);
        if (same)
            vec_push(&self->files, same);
    }
}

/* Whether the call may mean what has changed or a namesake in its place, as a construction does. */
static bool means_changed(const call_check *self)
{
    const graph *before = self->check->before, *g = self->check->after;
    const decl_diff *changed = self->changed;
    vec_each(each, &self->found.signatures) {
        const decl *d = graph_decl(g, *each);
        if (!decl_is_callable(graph_decl(before, changed->before))
                ? !decl_is_callable(d) || d->kind == DECL_CONSTRUCTOR
                : slice_equals(graph_name(g, *each), graph_name(before, changed->before)) &&
                      (!changed->is_reshaped || slice_equals(graph_owner_name(g, *each),
                                                             graph_owner_name(g, changed->after))))
            return true;
    }
    return false;
}

/* Types are trusted only where they fitted an overload, and that one is gone. */
static bool has_lost_its_overload(call_check *self, file_id file, op_id call, old_fit then)
{
    if (!self->has_lost_overload || then != DID_FIT ||
        !meaning_mismatches_types(self->check->now, file, call))
        return false;
    strbuf_printf(&self->why.problem, "no overload takes these arguments");
    return true;
}

static void check_call(call_check *self, file_id file, op_id named, op_id call)
{
    breakage_check *check = self->check;
    const graph *g = check->after;
    const facts *f = graph_facts(g, file);
    old_fit then = map_get(&self->old_calls, shape_of(f, call));
    bool is_wrong = has_wrong_arguments(self, g, file, named, call);
    if (then & DID_NOT_FIT || !means_changed(self) || (!self->changed->is_reshaped && !then) ||
        !(is_wrong || has_lost_its_overload(self, file, call, then)))
        return;

    /* The keys of a struct literal are names, and are judged as such. */
    if (self->why.keyword && f->ops[call].sub == CALL_NEW)
        return;
    occurrence at = self->why.keyword ? occurrence_of_keyword(g, file, self->why.keyword)
                                      : occurrence_at(g, file, named, NULL);
    at.kind = self->why.keyword ? at.kind : OCCURRENCE_CALL;
    const decl_diff *changed = self->changed;
    bool is_sure =
        !self->found.is_inferred || (!semantics_is_dynamic(graph_semantics(g, file)) &&
                                     !check_has_namesake(check, op_name(f, named), changed->after));
    check_report(check,
                 (cause){changed->is_reshaped ? CAUSE_RESHAPED : CAUSE_GONE, changed->before,
                         changed->after},
                 (broken_use){at, arena_strdup(check->pool, strbuf_slice(&self->why.problem))},
                 is_sure);
}

/* A class with no visible constructor, such as a library's model, takes its fields as keywords. */
static void check_keywords(call_check *self, file_id file, op_id named, op_id call)
{
    (void)named;
    breakage_check *check = self->check;
    const facts *f = graph_facts(check->after, file);
    each_of(argument, facts_list(f, f->ops[call].sub == CALL_PLAIN ? f->ops[call].b : 0)) {
        const op *o = &f->ops[*argument];
        if (o->kind != OP_ARGUMENT ||
            !slice_equals(facts_string(f, o->b), graph_name(check->before, self->changed->before)))
            continue;
        meaning_of_call(check->now, file, call, &self->found);
        symbol runs = self->found.signatures.len ? self->found.signatures.items[0] : (symbol){0};
        if (!runs.file || graph_is_library(check->after, runs.file) ||
            !decl_is_callable(graph_decl(check->after, runs)))
            check_report(check, cause_of_diff(self->changed),
                         (broken_use){occurrence_of_keyword(check->after, file, *argument)}, true);
    }
}

typedef void call_checker(call_check *self, file_id file, op_id named, op_id call);

static void check_each_call(call_check *self, symbol called, call_checker *checker)
{
    if (called.file)
        note_uses(self, self->check->after, called, &self->files);
    vec_each(file, &self->files) {
        const facts *f = graph_facts(self->check->after, *file);
        bool has_new_error = check_has_new_error(self->check, *file);
        for (op_id id = 1, named; id < f->op_count && !has_new_error; id++)
            if ((named = callee_named(self, f, id)))
                checker(self, *file, named, id);
    }
    map_clear(&self->names);
    map_clear(&self->old_calls);
    self->files.len = 0;
}

static uint32_t count_overloads(const graph *g, symbol first)
{
    uint32_t count = 0;
    for (; first.decl; first.decl = graph_decl(g, first)->namesake)
        count++;
    return count;
}

void check_calls(breakage_check *self)
{
    call_check calls = {self};
    vec_each(each, &self->diffs.list) {
        calls.changed = each;
        const decl *d = graph_decl(self->before, each->before);
        if (each->kind == DIFF_RENAMED && d->kind == DECL_FIELD &&
            semantics_is_dynamic(graph_semantics(self->before, each->before.file)))
            check_each_call(&calls, graph_owner(self->after, each->after), check_keywords);
    }
    vec_each(each, &self->diffs.list) {
        calls.changed = each;
        bool is_replaced =
            each->kind != DIFF_KEPT && decl_is_callable(graph_decl(self->before, each->before)) &&
            check_has_namesake(self, graph_name(self->before, each->before), each->after);
        if (!each->is_reshaped && !is_replaced)
            continue;
        calls.has_lost_overload =
            !each->is_reshaped ||
            count_overloads(self->after, each->after) < count_overloads(self->before, each->before);
        note_old_calls(&calls);
        check_each_call(&calls, each->is_reshaped ? each->after : (symbol){0}, check_call);
    }
    map_free(&calls.names);
    map_free(&calls.old_calls);
    vec_free(&calls.files);
    call_meaning_free(&calls.found);
    strbuf_free(&calls.why.problem);
}
