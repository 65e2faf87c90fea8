/* review.c: the method review. `limit` and `offset` apply to each list of its result. */
#include "api/methods/methods.h"
#include "api/sarif.h"

enum {
    MENTIONS_PER_NAME = 3
};

typedef struct {
    request *rq;
    const review *found;
    const review_request *asked;

    /* The shared writers read a request's graph, so each side has a request of its own. It has no
     * view, whose texts are those of the worktree. */
    request before, after;
    strbuf totals;
} report;

/* Notes a list's total, and gives the part of it to write. */
static window page_of(report *self, const char *key, uint32_t total)
{
    jw_int(&self->totals, key, total);
    return param_window(self->rq, total);
}

#define write_listed(item, self, key, v) \
    write_each_in(item, (self)->rq->out, key, v, page_of(self, key, (v)->len))

/* The place of the first syntax error in a file that has one. */
static flow_step syntax_error_of(const graph *g, file_id file)
{
    uint32_t at = graph_counts(g, file)->first_error - 1;
    return (flow_step){file, {at, at}};
}

static void write_file(report *self, const path_change *file)
{
    const graph_delta *delta = &self->found->delta;
    strbuf *out = self->rq->out;
    jw_object(out, NULL);
    jw_string(out, "path", file->path);
    jw_string(out, "change", change_kind_name(file->change));
    jw_optional(out, "oldPath", file->old_path);
    jw_bool(out, "source", file->is_source);
    jw_optional(out, "skipped", file->skipped);
    if (file_pair_has_new_error(delta, file->ids))
        jw_int(out, "syntaxErrorLine",
               flow_step_line(delta->after, syntax_error_of(delta->after, file->ids.after)));
    jw_end_object(out);
}

/* Files that no other list tells about come first, so that `limit` does not hide them. */
static int rank_of(const review *found, const path_change *file)
{
    return review_is_blind_to(found, file) ? 0 : file->old_path || !file->is_source ? 1 : 2;
}

static void write_files(report *self)
{
    const path_changes *files = self->asked->files;
    window part = page_of(self, "files", files->list.len);
    uint32_t nth = 0, sources = 0;
    in_array(self->rq->out, "files")
        for (int rank = 0; rank <= 2; rank++)
            vec_each(file, &files->list)
                if (rank_of(self->found, file) == rank && window_holds(part, nth++))
                    write_file(self, file);
    vec_each(file, &files->list)
        sources += file->is_source;
    jw_int(&self->totals, "sourceFiles", sources);
}

static void write_settings(report *self)
{
    write_listed(change, self, "changedSettings", &self->asked->settings->changes) {
        jw_string(self->rq->out, "key", change->key->name);
        jw_raw(self->rq->out, "before", slice_of(change->before));
        jw_raw(self->rq->out, "after", slice_of(change->after));
    }
}

static void write_state(request *side, const char *key, symbol s, text_source texts)
{
    if (!s.file)
        return;
    const facts *f = graph_facts(side->graph, s.file);
    slice text = texts.text_of(texts.context, s.file);
    jw_object(side->out, key);
    write_symbol_members(side, s);
    jw_string(side->out, "signature", signature_text(&side->pool, side->graph, s, text));
    if (decl_is_measured(f, s.decl)) {
        jw_int(side->out, "cyclomatic", facts_detail(f, s.decl)->cyclomatic);
        jw_int(side->out, "cognitive", facts_detail(f, s.decl)->cognitive);
    }
    jw_end_object(side->out);
}

static void write_change(report *self, const reviewed_symbol *each)
{
    strbuf *out = self->rq->out;
    jw_string(out, "change", change_kind_name(each->change.kind));
    jw_bool(out, "signatureChanged", each->change.in_signature);
    jw_bool(out, "bodyChanged", each->change.in_body);
    write_state(&self->before, "before", each->change.before, self->asked->before_texts);
    write_state(&self->after, "after", each->change.after, self->asked->after_texts);
    jw_int(out, "dependents", each->dependents);
    jw_string(out, "risk", risk_level_name(risk_of_concerns(each->concerns)));
    in_array(out, "reasons")
        for (concern which = 0; which < CONCERN_COUNT; which++)
            if (each->concerns >> which & 1)
                jw_string(out, NULL, concern_of_symbol(which));
}

static void write_broken_uses(report *self, const char *key, const breakage_vec *causes)
{
    broken_use_vec uses = list_broken_uses(&self->rq->pool, causes);
    write_listed(each, self, key, &uses) {
        write_place(&self->after, each->at.file, each->at.name.start);
        jw_string(self->rq->out, "kind", occurrence_kind_name(each->at.kind));
        jw_string(self->rq->out, "message", each->message);
    }
}

static void write_symbols(report *self, const char *key, const symbol_vec *symbols)
{
    write_listed(s, self, key, symbols)
        write_symbol_members(&self->after, *s);
}

static void write_reach(report *self)
{
    const review *found = self->found;
    strbuf *out = self->rq->out;
    VEC(const dependent *) in_product = {0};
    vec_each(each, &found->reach.dependents)
        if (!each->is_test)
            pool_push(&self->rq->pool, &in_product, each);
    write_listed(each, self, "dependents", &in_product) {
        write_symbol_members(&self->after, (*each)->symbol);
        jw_int(out, "distance", (*each)->distance);
    }
    write_listed(served, self, "routes", &found->routes) {
        jw_string(out, "method", (*served)->method);
        jw_string(out, "route", (*served)->path);
        write_place(&self->after, (*served)->file, (*served)->at);
    }
    write_symbols(self, "entryPoints", &found->entry_points);
    write_symbols(self, "tests", &found->tests);
    symbol_vec untested = symbols_raising(&self->rq->pool, found, CONCERN_UNTESTED);
    write_symbols(self, "untested", &untested);
}

static void write_findings(report *self, const char *key, request *side, const finding_refs *list)
{
    write_listed(each, self, key, list)
        write_finding_members(side, *each, FLOW_PLACES_ONLY);
}

static void write_verdict(report *self)
{
    const review *found = self->found;
    request *rq = self->rq;
    const char *fail_on = param_text(rq, "failOn");
    if (*fail_on)
        jw_bool(rq->out, "failed",
                found->errors || (found->warnings && strcmp(fail_on, "warning") == 0));
    jw_int(rq->out, "errors", found->errors);
    jw_int(rq->out, "warnings", found->warnings);
    jw_string(rq->out, "risk", risk_level_name(found->risk));
    jw_texts(rq->out, "reasons", review_reasons(&rq->pool, found));
    jw_int(rq->out, "untraced", found->unfollowed);
}

static void write_unseen(report *self)
{
    request *rq = self->rq;
    const review *found = self->found;
    const review_request *asked = self->asked;
    symbol_vec sought = {0};
    vec_each(each, &found->symbols)
        if (may_break_a_mention(asked->before, &each->change))
            vec_push(&sought, each->change.before);
    write_mentions(rq, asked->before, &sought, MENTIONS_PER_NAME);
    vec_free(&sought);

    blind_spots *spots = &rq->unseen;
    vec_each(file, &asked->files->list)
        blind_spots_prefer(spots, slice_of(file->path));
    blind_spots_add_taint(spots, &found->findings_after);
    note_cut_flow(rq, found->reach.lacks_flow);
    blind_spots_add(spots, BLIND_LIMIT, "dependents of symbols past the limit", NULL,
                    found->unfollowed);
    blind_spots_add(spots, BLIND_LIMIT, "moves of files past the limit", NULL,
                    asked->files->uncompared);

    /* If no code changed, the result claims only that, and only nested trees escaped the
     * comparison. */
    write_blind_spots_of(rq, asked->after, "", found->risk ? BLIND_ALL : BLIND_NESTED);
}

static const sarif_rule own_rules[] = {
    {"broken-call", "Broken use", "The change leaves a use that no longer fits what it names.",
     .advice = "Mend the use, or keep the declaration as it was."},
    {"possibly-broken", "Use that may be broken",
     "The change removes what a name meant, and only code that is not read can supply it.",
     .advice = "Check that a library, a generator or the running program supplies the name."},
    {"newly-dead", "Newly dead code", "The change removes the last use of a symbol.",
     .advice = "Remove it, or use it."},
    {"complexity", "Complexity over its threshold",
     "The change makes a function more complex than the project allows.",
     .advice = "Split the function."},
    {"unchecked-file", "Changed file that could not be checked",
     "A changed source file was skipped, or has a new syntax error.",
     .advice = "Mend the file, or exclude it in a change of its own."},
    {"new-suppression", "Newly suppressed finding",
     "A comment in the change suppresses a security finding.",
     .advice = "Check that the data is safe."},
    {"changed-setting", "Changed setting",
     "The change alters the project's settings, which apply once it is the base.",
     .advice = "Check that later reviews should follow the new value."},
};

static void add_warning(sarif_log *log, const char *rule, symbol s, const char *predicate)
{
    sarif_add(log, rule, FINDING_WARNING, "`%s` %s", graph_name(log->graph, s).ptr, predicate)
        ->place = (flow_step){s.file, decl_name_span(graph_facts(log->graph, s.file), s.decl)};
}

static void add_broken_uses(sarif_log *log, const breakage_vec *causes, const char *rule,
                            finding_severity level)
{
    broken_use_vec uses = list_broken_uses(&log->rq->pool, causes);
    vec_each(each, &uses)
        sarif_add(log, rule, level, "%s", each->message)->place =
            (flow_step){each->at.file, each->at.name};
}

static void add_unchecked(sarif_log *log, const path_change *file)
{
    const char *rule = "unchecked-file";
    if (file->skipped)
        sarif_add(log, rule, FINDING_WARNING, "This file was skipped: %s", file->skipped)->path =
            file->path;
    else
        sarif_add(log, rule, FINDING_WARNING,
                  "This file has a new syntax error, so its uses and users are not checked")
            ->place = syntax_error_of(log->graph, file->ids.after);
}

/* The SARIF log has all the errors and warnings, whatever `limit` is. */
static void write_sarif(report *self)
{
    const review *found = self->found;
    sarif_log log = {.rq = self->rq,
                     .graph = self->asked->after,
                     .texts = self->asked->after_texts,
                     .rules = own_rules,
                     .rule_count = COUNT_OF(own_rules)};
    add_broken_uses(&log, &found->breakages.list, "broken-call", FINDING_ERROR);
    add_broken_uses(&log, &found->breakages.unsure, "possibly-broken", FINDING_WARNING);
    vec_each(each, &found->new_findings)
        sarif_add_finding(&log, *each);
    vec_each(dead, &found->newly_dead)
        add_warning(&log, "newly-dead", *dead, "is left unused by this change");
    vec_each(each, &found->symbols)
        if (each->concerns >> CONCERN_COMPLEX & 1)
            add_warning(&log, "complexity", each->change.after, "has grown too complex");
    vec_each(file, &self->asked->files->list)
        if (review_is_blind_to(found, file))
            add_unchecked(&log, file);
    vec_each(each, &found->newly_suppressed)
        sarif_add(&log, "new-suppression", FINDING_NOTE, "Suppressed: %s", (*each)->message)
            ->place = (*each)->sink;
    vec_each(each, &self->asked->settings->changes)
        sarif_add(&log, "changed-setting", FINDING_NOTE, "`%s` changes from %s to %s",
                  each->key->name, each->before, each->after)
            ->path = CONFIG_PROJECT_FILE;
    sarif_finish(&log);
}

static void write_report(request *rq, const review *found, const review_request *asked)
{
    report self = {.rq = rq,
                   .found = found,
                   .asked = asked,
                   .before = {.graph = asked->before, .out = rq->out},
                   .after = {.graph = asked->after, .out = rq->out}};
    jw_object(&self.totals, NULL);
    write_verdict(&self);
    write_broken_uses(&self, "brokenCallers", &found->breakages.list);
    write_broken_uses(&self, "possiblyBroken", &found->breakages.unsure);
    write_findings(&self, "newFindings", &self.after, &found->new_findings);
    write_findings(&self, "fixedFindings", &self.before, &found->fixed_findings);
    write_findings(&self, "newlySuppressed", &self.after, &found->newly_suppressed);
    write_settings(&self);
    write_files(&self);
    write_listed(each, &self, "symbols", &found->symbols)
        write_change(&self, each);
    write_reach(&self);
    write_symbols(&self, "newlyDead", &found->newly_dead);
    jw_end_object(&self.totals);
    jw_raw(rq->out, "totals", strbuf_slice(&self.totals));
    write_unseen(&self);
    if (param_bool(rq, "sarif"))
        write_sarif(&self);

    strbuf_free(&self.totals);
    request_finish(&self.before);
    request_finish(&self.after);
}

cg_status review_write(request *rq, const review_target *target)
{
    change_review change;
    cg_status status = change_review_open(&change, &rq->who, rq->view, target, rq->err);
    if (status == CG_OK) {
        change_review_make(&change);
        jw_string(rq->out, "before", review_side_name(&change.sides.before));
        jw_string(rq->out, "after", review_side_name(&change.sides.after));
        write_report(rq, &change.found, &change.asked);

        /* Only a review that counts for the workflow is worth a wait for the review of HEAD. */
        bool counts = !param_bool(rq, "preview") && change_review_record(&change, &rq->who);
        write_workflow(rq, counts ? REVIEW_SOON : REVIEW_IF_READY);
    }
    change_review_close(&change);
    return status;
}

cg_status param_review_target(request *rq, review_target *out)
{
    *out = (review_target){.base = param_optional(rq, "base"),
                           .range = param_optional(rq, "range"),
                           .is_staged = param_bool(rq, "staged"),
                           .paths = param_texts(rq, "paths")};
    if (out->range && (out->base || out->is_staged))
        return cg_fail(rq->err, CG_EINVAL,
                       "`range` names both sides: leave out `base` and `staged`");
    if (out->base && strstr(out->base, ".."))
        return cg_fail(rq->err, CG_EINVAL, "`base` takes one commit: give %s as `range`",
                       out->base);
    return CG_OK;
}

static cg_status run(request *rq)
{
    review_target target;
    cg_status status = param_review_target(rq, &target);
    return status == CG_OK ? review_write(rq, &target) : status;
}

METHOD(review, NEEDS_GRAPH, run, review_render);
