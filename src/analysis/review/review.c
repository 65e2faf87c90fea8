/* review.c: follows a change through the other analyses. */
#include "analysis/review/review.h"
#include "analysis/deadcode/usage.h"

#include "analysis/navigate/locate.h"
#include "analysis/navigate/present.h"
#include "analysis/structure/roles.h"

/* Scope. */

static bool is_in_scope(const review_request *rq, const char *path)
{
    vec_each(wanted, rq->paths)
        if (path_is_within(slice_of(path), slice_of(*wanted)))
            return true;
    return !rq->paths->len;
}

static bool holds_file(const review_request *rq, const graph *g, file_id file)
{
    return file && is_in_scope(rq, graph_path(g, file));
}

static void list_symbols(review *self, const review_request *rq)
{
    each_listed(each, change_vec, changes_of, &self->delta, rq->before_texts, rq->after_texts)
        if (holds_file(rq, rq->before, each->before.file) ||
            holds_file(rq, rq->after, each->after.file))
            vec_push(&self->symbols, (reviewed_symbol){.change = *each});
}

/* A broken use is in scope if either of its ends is. */
static void narrow_breakages(const review_request *rq, breakage_vec *causes)
{
    vec_each(cause, causes) {
        if (!is_in_scope(rq, cause->path))
            vec_keep(each, &cause->uses, holds_file(rq, rq->after, each->at.file));
        if (!cause->uses.len)
            vec_free(&cause->uses);
    }
    vec_keep(cause, causes, cause->uses.len);
}

static void list_breakages(review *self, const review_request *rq)
{
    breakages_of(&self->delta, &self->breakages);
    narrow_breakages(rq, &self->breakages.list);
    narrow_breakages(rq, &self->breakages.unsure);
}

static void narrow_files(review *self, const review_request *rq)
{
    vec_keep(pair, &self->delta.files, is_in_scope(rq, file_pair_path(&self->delta, *pair)));
}

/* Reach. */

/* A module or a class would stand for all its members, which have entries of their own. */
static bool may_affect_users(const graph *after, const symbol_change *change)
{
    if (!change->after.decl)
        return false;
    const decl *d = graph_decl(after, change->after);
    if (decl_is_class(d) || d->kind == DECL_NAMESPACE)
        return change->in_signature;
    return change->kind != CHANGE_MOVED || change->in_signature || change->in_body;
}

static uint32_t count_dependents(const review_request *rq, symbol s)
{
    impact found = {0};
    direct_impact_of(rq->after, s, rq->cancelled, &found);
    uint32_t count = found.dependents.len;
    impact_free(&found);
    return count;
}

/* What has changed, and what calls a function that is gone. */
static symbol_vec seeds_of(review *self, const review_request *rq)
{
    symbol_vec seeds = {0};
    vec_each(each, &self->symbols) {
        if (!may_affect_users(rq->after, &each->change))
            continue;
        vec_push(&seeds, each->change.after);

        if (seeds.len <= REVIEW_MAX_FOLLOWED)
            each->dependents = count_dependents(rq, each->change.after);
        else
            self->unfollowed++;
    }
    vec_each(cause, &self->breakages.list) {
        vec_each(each, &cause->uses) {
            symbol user = locate_enclosing(rq->after, each->at.file, each->at.name.start);
            if (!each->problem && user.decl)
                vec_push(&seeds, user);
        }
    }
    return seeds;
}

static void note_reached(review *self, const graph *g, map *reached, symbol s)
{
    if (map_add(reached, symbol_number(s)) && symbol_is_entry(g, s) && !file_is_test(g, s.file))
        vec_push(&self->entry_points, s);
}

static bool is_reached(const review *self, const map *reached, const route *served)
{
    const graph *g = self->delta.after;
    symbol handler = served->handler;
    if (!handler.file)
        return false;
    const facts *f = graph_facts(g, handler.file);
    if (!f->decls[handler.decl].name) {
        vec_each(each, &self->reach.dependents)
            if (each->edge.file == handler.file &&
                route_holds(g, served, each->edge.file, each->edge.ref->op))
                return true;
    } else if (decl_is_class(&f->decls[handler.decl])) {
        each_member(id, f, handler.decl)
            if (map_get(reached, symbol_number((symbol){handler.file, id})))
                return true;
    }
    return map_get(reached, symbol_number(handler));
}

static void follow_reach(review *self, const review_request *rq)
{
    symbol_vec seeds = seeds_of(self, rq);
    map reached = {0};
    impact_of(rq->after, seeds.items, seeds.len, 0, rq->cancelled, &self->reach);
    vec_each(seed, &seeds)
        note_reached(self, rq->after, &reached, *seed);
    vec_each(each, &self->reach.dependents)
        note_reached(self, rq->after, &reached, each->symbol);

    const route_table *table = seeds.len ? routes_of(rq->after, rq->cancelled) : NULL;
    for (uint32_t i = 0; table && i < table->routes.len; i++)
        if (is_reached(self, &reached, &table->routes.items[i]))
            vec_push(&self->routes, &table->routes.items[i]);
    map_free(&reached);
    vec_free(&seeds);
}

/* Dead code. */

static uint64_t digest_of_edge(const facts *f, const ref *edge)
{
    return (uint64_t)f->decls[edge->from].key << 32 | edge->target_key;
}

static bool loses_an_edge(const graph_delta *delta, file_pair files)
{
    map kept = {0};
    each_of(edge, files.after ? graph_refs(delta->after, files.after) : (ref_list){0})
        map_add(&kept, digest_of_edge(graph_facts(delta->after, files.after), edge));
    bool loses = false;
    each_of(edge, files.before ? graph_refs(delta->before, files.before) : (ref_list){0})
        loses |= !map_get(&kept, digest_of_edge(graph_facts(delta->before, files.before), edge));
    map_free(&kept);
    return loses;
}

/* Judging usage reads the whole project twice, which most edits do not call for. */
static bool may_leave_dead_code(const review *self)
{
    vec_each(each, &self->symbols)
        if (each->change.kind != CHANGE_EDITED || each->change.in_signature)
            return true;
    vec_each(files, &self->delta.files)
        if (loses_an_edge(&self->delta, *files))
            return true;
    return false;
}

/* The symbol that `s` was before the change; file 0 if it is new. */
static symbol symbol_before(const review *self, symbol s)
{
    vec_each(each, &self->symbols)
        if (symbol_equals(each->change.after, s))
            return each->change.before;
    return symbol_counterpart(self->delta.after, s, self->delta.before);
}

static void find_newly_dead(review *self, const review_request *rq)
{
    if (!may_leave_dead_code(self))
        return;
    usage *now = usage_new(rq->after, rq->worktree, rq->cancelled);
    usage *then = now ? usage_new(rq->before, NULL, rq->cancelled) : NULL;
    file_list files = graph_sources(rq->after);
    for (uint32_t i = 0; then && i < files.len; i++) {
        const facts *f = graph_facts(rq->after, files.items[i]);
        for (symbol s = {files.items[i], 1}; s.decl < f->decl_count; s.decl++) {
            if (!decl_is_symbol(&f->decls[s.decl]) || usage_status_of(now, s) != USAGE_DEAD)
                continue;
            symbol old = symbol_before(self, s);
            if ((!old.file || usage_status_of(then, old) != USAGE_DEAD) &&
                holds_file(rq, rq->after, s.file))
                vec_push(&self->newly_dead, s);
        }
    }
    usage_free(then);
    usage_free(now);
}

/* Findings. */

/* A fingerprint that stays the same when the finding's function moves to another file. */
static uint64_t loose_fingerprint(const graph *g, const finding *found)
{
    symbol function = {found->sink.file, found->function};
    return hash_mix(hash_mix(found->rule->cwe, found->severity),
                    hash_text(graph_name(g, function)));
}

static bool touches_scope(const review_request *rq, const graph *g, const finding *found)
{
    for (uint32_t i = 0; i < found->flow_len; i++)
        if (holds_file(rq, g, found->flow[i].file))
            return true;
    return holds_file(rq, g, found->sink.file);
}

/* Lists the findings of `own` that `other` has by neither fingerprint, the loose one last. */
static void subtract(const review_request *rq, const graph *g, const finding_vec *own,
                     const graph *other_graph, const finding_vec *other, finding_refs *out)
{
    map own_fingerprints = {0}, other_fingerprints = {0}, unmatched = {0};
    vec_each(each, own)
        map_add(&own_fingerprints, hash_mix(each->fingerprint, each->severity));
    vec_each(each, other) {
        uint64_t fingerprint = hash_mix(each->fingerprint, each->severity);
        map_add(&other_fingerprints, fingerprint);
        *map_slot(&unmatched, loose_fingerprint(other_graph, each)) +=
            !map_get(&own_fingerprints, fingerprint);
    }
    vec_each(each, own) {
        if (map_get(&other_fingerprints, hash_mix(each->fingerprint, each->severity)))
            continue;
        uint64_t *alike = map_slot(&unmatched, loose_fingerprint(g, each));
        if (*alike)
            --*alike;
        else if (touches_scope(rq, g, each))
            vec_push(out, each);
    }
    map_free(&own_fingerprints);
    map_free(&other_fingerprints);
    map_free(&unmatched);
}

static void find_findings(const review_request *rq, const graph *g, text_source texts,
                          finding_set *out)
{
    const string_vec *rules = &rq->settings->judging.security_rules;
    findings_of(g,
                &(finding_options){rules, .cancelled = rq->cancelled, .texts = texts,
                                   .rules_from = rq->before},
                out);
}

static void free_findings(void *found)
{
    finding_set_free(found);
    free(found);
}

static void *make_base_findings(const graph *g, void *context)
{
    const review_request *rq = context;
    finding_set *found = cg_calloc(1, sizeof *found);
    find_findings(rq, g, rq->before_texts, found);
    if (!must_stop(rq->cancelled))
        return found;
    free_findings(found);
    return NULL;
}

/* Many reviews have one base. Its findings are kept with it, unless settings have a say in them. */
static const finding_set *base_findings(review *self, const review_request *rq)
{
    static const derivation kept = {make_base_findings, free_findings};
    const finding_set *found = NULL;
    if (rq->settings->judging.security_rules.len)
        find_findings(rq, rq->before, rq->before_texts, &self->findings_before);
    else
        found = graph_derived(rq->before, &kept, (void *)rq);
    return found ? found : &self->findings_before;
}

static void compare_findings(review *self, const review_request *rq)
{
    const finding_set *old = base_findings(self, rq), *new = &self->findings_after;
    find_findings(rq, rq->after, rq->after_texts, &self->findings_after);
    subtract(rq, rq->after, &new->list, rq->before, &old->list, &self->new_findings);
    subtract(rq, rq->after, &new->suppressed, rq->before, &old->suppressed,
             &self->newly_suppressed);

    /* To suppress a finding is not to fix it. */
    finding_vec remaining = {0};
    vec_append(&remaining, new->list.items, new->list.len);
    vec_each(each, &self->newly_suppressed)
        vec_push(&remaining, **each);
    subtract(rq, rq->before, &old->list, rq->after, &remaining, &self->fixed_findings);
    vec_free(&remaining);
}

void review_make(review *out, const review_request *request)
{
    static void (*const steps[])(review *, const review_request *) = {
        list_symbols, list_breakages, narrow_files, follow_reach, find_newly_dead, compare_findings,
    };
    *out = (review){.delta = graph_delta_of(request->before, request->after)};
    path_changes_inform(request->files, &out->delta);
    bool differs = out->delta.files.len || out->delta.relinked.len;
    vec_each(file, &request->files->list)
        differs |= file->ids.before || file->ids.after;
    for (size_t i = 0; i < COUNT_OF(steps) && differs && !must_stop(request->cancelled); i++)
        steps[i](out, request);
    if (differs || request->files->list.len)
        review_choose_tests(out, request);
    review_weigh(out, request);
}

void review_subjects(const review_request *request, test_subjects *out)
{
    review changes = {.delta = graph_delta_of(request->before, request->after)};
    path_changes_inform(request->files, &changes.delta);
    list_symbols(&changes, request);
    review_list_subjects(&changes, request, out);
    review_free(&changes);
}

void review_free(review *self)
{
    graph_delta_free(&self->delta);
    vec_free(&self->symbols);
    breakage_set_free(&self->breakages);
    impact_free(&self->reach);
    vec_free(&self->routes);
    vec_free(&self->entry_points);
    vec_free(&self->tests);
    vec_free(&self->newly_dead);
    finding_set_free(&self->findings_before);
    finding_set_free(&self->findings_after);
    vec_free(&self->new_findings);
    vec_free(&self->newly_suppressed);
    vec_free(&self->fixed_findings);
}
