/* review_result.c: a review as JSON. `limit` and `offset` apply to each list. */
#include "analysis/structure/roles.h"
#include "api/blind_spots.h"
#include "api/findings.h"
#include "api/mentions.h"
#include "api/methods/review.h"
#include "api/params.h"
#include "api/sarif.h"
#include "api/symbols.h"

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

/* Opens the array, notes its total, and gives the part to write. */
static window open_list(report *self, const char *key, uint32_t total)
{
    jw_int(&self->totals, key, total);
    jw_array(self->rq->out, key);
    return param_window(self->rq, total);
}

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
    if (file_pair_is_garbled(delta, file->ids))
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
    window part = open_list(self, "files", files->list.len);
    uint32_t nth = 0, sources = 0;
    for (int rank = 0; rank <= 2; rank++) {
        vec_each(file, &files->list) {
            if (rank_of(self->found, file) != rank)
                continue;
            sources += file->is_source;
            if (nth++ >= part.start && nth <= part.end)
                write_file(self, file);
        }
    }
    jw_end_array(self->rq->out);
    jw_int(&self->totals, "sourceFiles", sources);
}

static void write_settings(report *self)
{
    const review_settings *settings = self->asked->settings;
    strbuf *out = self->rq->out;
    for (window left = open_list(self, "changedSettings", settings->changes.len);
         left.start < left.end; left.start++) {
        const setting_change *change = &settings->changes.items[left.start];
        jw_object(out, NULL);
        jw_string(out, "key", change->key->name);
        jw_raw(out, "before", slice_of(change->before));
        jw_raw(out, "after", slice_of(change->after));
        jw_end_object(out);
    }
    jw_end_array(out);
}

static void write_state(arena *pool, request *side, const char *key, symbol s, text_source texts)
{
    if (!s.file)
        return;
    const facts *f = graph_facts(side->graph, s.file);
    slice text = texts.text_of(texts.context, s.file);
    jw_object(side->out, key);
    write_symbol_members(side, s);
    jw_string(side->out, "signature", signature_text(pool, side->graph, s, text));
    if (decl_is_measured(f, s.decl)) {
        jw_int(side->out, "cyclomatic", facts_detail(f, s.decl)->cyclomatic);
        jw_int(side->out, "cognitive", facts_detail(f, s.decl)->cognitive);
    }
    jw_end_object(side->out);
}

static void write_change(report *self, const reviewed_symbol *each)
{
    strbuf *out = self->rq->out;
    jw_object(out, NULL);
    jw_string(out, "change", change_kind_name(each->change.kind));
    jw_bool(out, "signatureChanged", each->change.in_signature);
    jw_bool(out, "bodyChanged", each->change.in_body);
    write_state(&self->rq->pool, &self->before, "before", each->change.before,
                self->asked->before_texts);
    write_state(&self->rq->pool, &self->after, "after", each->change.after,
                self->asked->after_texts);
    jw_int(out, "dependents", each->dependents);
    jw_string(out, "risk", risk_level_name(risk_of_concerns(each->concerns)));
    jw_array(out, "reasons");
    for (concern which = 0; which < CONCERN_COUNT; which++)
        if (each->concerns >> which & 1)
            jw_string(out, NULL, concern_of_symbol(which));
    jw_end_array(out);
    jw_end_object(out);
}

static void write_broken_uses(report *self, const char *key, const breakage_vec *causes)
{
    strbuf *out = self->rq->out;
    window part = open_list(self, key, breakage_count_uses(causes));
    uint32_t nth = 0;
    vec_each(cause, causes) {
        vec_each(each, &cause->uses) {
            if (nth++ < part.start || nth > part.end)
                continue;
            char *message = broken_use_message(cause, each);
            jw_object(out, NULL);
            write_place(&self->after, each->at.file, each->at.name.start);
            jw_string(out, "kind", occurrence_kind_name(each->at.kind));
            jw_string(out, "message", message);
            jw_end_object(out);
            free(message);
        }
    }
    jw_end_array(out);
}

static void write_symbols(report *self, const char *key, const symbol_vec *symbols)
{
    for (window left = open_list(self, key, symbols->len); left.start < left.end; left.start++)
        write_symbol(&self->after, NULL, symbols->items[left.start]);
    jw_end_array(self->rq->out);
}

static void write_reach(report *self)
{
    const review *found = self->found;
    strbuf *out = self->rq->out;
    VEC(const dependent *) in_product = {0};
    vec_each(each, &found->reach.dependents)
        if (!each->is_test)
            vec_push(&in_product, each);
    for (window left = open_list(self, "dependents", in_product.len); left.start < left.end;
         left.start++) {
        const dependent *each = in_product.items[left.start];
        jw_object(out, NULL);
        write_symbol_members(&self->after, each->symbol);
        jw_int(out, "distance", each->distance);
        jw_end_object(out);
    }
    jw_end_array(self->rq->out);
    vec_free(&in_product);
    for (window left = open_list(self, "routes", found->routes.len); left.start < left.end;
         left.start++) {
        const route *served = found->routes.items[left.start];
        jw_object(out, NULL);
        jw_string(out, "method", served->method);
        jw_string(out, "route", served->path);
        write_place(&self->after, served->file, served->at);
        jw_end_object(out);
    }
    jw_end_array(self->rq->out);
    write_symbols(self, "entryPoints", &found->entry_points);
    write_symbols(self, "tests", &found->tests);
    symbol_vec untested = symbols_raising(&self->rq->pool, found, CONCERN_UNTESTED);
    write_symbols(self, "untested", &untested);
}

static void write_findings(report *self, const char *key, request *side, const finding_refs *list)
{
    for (window left = open_list(self, key, list->len); left.start < left.end; left.start++)
        write_finding(side, list->items[left.start], FLOW_PLACES_ONLY);
    jw_end_array(self->rq->out);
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
    jw_int(rq->out, "untraced", found->untraced);
}

/* Whether the change could break a use of the symbol's name in a file that is not indexed. */
static bool may_break_a_mention(const graph *before, const symbol_change *change)
{
    if (!change->before.decl || symbol_is_test_code(before, change->before))
        return false;
    const decl *d = graph_decl(before, change->before);
    bool is_gone = change->kind == CHANGE_REMOVED || change->kind == CHANGE_RENAMED;
    if (d->flags & DECL_PUBLIC)
        return is_gone || change->in_signature || change->kind == CHANGE_MOVED;

    /* An HTML page calls a script's functions, though nothing exports them. */
    return (is_gone || change->in_signature) && (decl_is_callable(d) || decl_is_class(d));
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
    blind_spots_add(spots, BLIND_LIMIT, "tests of symbols past the limit", NULL, found->untraced);
    blind_spots_add(spots, BLIND_LIMIT, "moves of files past the limit", NULL,
                    asked->files->uncompared);

    /* If no code changed, the result claims only that, and only nested trees escaped the
     * comparison. */
    write_blind_spots_of(rq, asked->after, "", found->risk ? BLIND_ALL : BLIND_NESTED);
}

static const sarif_rule own_rules[] = {
    {.id = "broken-call",
     .title = "Broken use",
     .description = "The change leaves a use that no longer fits what it names.",
     .advice = "Mend the use, or keep the declaration as it was."},
    {.id = "possibly-broken",
     .title = "Use that may be broken",
     .description =
         "The change removes what a name meant, and only code that is not read can supply it.",
     .advice = "Check that a library, a generator or the running program supplies the name."},
    {.id = "newly-dead",
     .title = "Newly dead code",
     .description = "The change removes the last use of a symbol.",
     .advice = "Remove it, or use it."},
    {.id = "complexity",
     .title = "Complexity over its threshold",
     .description = "The change makes a function more complex than the project allows.",
     .advice = "Split the function."},
    {.id = "unchecked-file",
     .title = "Changed file that could not be checked",
     .description = "A changed source file was skipped, or has a new syntax error.",
     .advice = "Mend the file, or exclude it in a change of its own."},
    {.id = "new-suppression",
     .title = "Newly suppressed finding",
     .description = "A comment in the change suppresses a security finding.",
     .advice = "Check that the data is safe."},
    {.id = "changed-setting",
     .title = "Changed setting",
     .description = "The change alters the project's settings, which apply once it is the base.",
     .advice = "Check that later reviews should follow the new value."},
};

static void add_warning(sarif_log *log, const char *rule, symbol s, const char *predicate)
{
    const graph *g = log->graph;
    const char *message = arena_format(&log->rq->pool, "`%s` %s", graph_name(g, s).ptr, predicate);
    flow_step place = {s.file, decl_name_span(graph_facts(g, s.file), s.decl)};
    sarif_add(log, (sarif_result){
                       .rule = rule, .level = FINDING_WARNING, .message = message, .place = place});
}

static void add_broken_uses(sarif_log *log, const breakage_vec *causes, const char *rule,
                            finding_severity level)
{
    vec_each(cause, causes) {
        vec_each(each, &cause->uses) {
            char *message = broken_use_message(cause, each);
            sarif_add(log, (sarif_result){.rule = rule,
                                          .level = level,
                                          .message = message,
                                          .place = {each->at.file, each->at.name}});
            free(message);
        }
    }
}

static void add_unchecked(sarif_log *log, const path_change *file)
{
    sarif_result result = {.rule = "unchecked-file", .level = FINDING_WARNING};
    if (file->skipped) {
        result.message = arena_format(&log->rq->pool, "This file was skipped: %s", file->skipped);
        result.path = file->path;
    } else {
        result.message = "This file has a new syntax error, so its uses and users are not checked";
        result.place = syntax_error_of(log->graph, file->ids.after);
    }
    sarif_add(log, result);
}

static void add_notes(sarif_log *log, const report *self)
{
    arena *pool = &log->rq->pool;
    vec_each(each, &self->found->newly_suppressed)
        sarif_add(log,
                  (sarif_result){.rule = "new-suppression",
                                 .level = FINDING_NOTE,
                                 .message = arena_format(pool, "Suppressed: %s", (*each)->message),
                                 .place = (*each)->sink});
    vec_each(each, &self->asked->settings->changes)
        sarif_add(
            log, (sarif_result){.rule = "changed-setting",
                                .level = FINDING_NOTE,
                                .message = arena_format(pool, "`%s` changes from %s to %s",
                                                        each->key->name, each->before, each->after),
                                .path = CONFIG_PROJECT_FILE});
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
    add_notes(&log, self);
    sarif_finish(&log);
}

void review_write_report(request *rq, const review *found, const review_request *asked)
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
    for (window left = open_list(&self, "symbols", found->symbols.len); left.start < left.end;
         left.start++)
        write_change(&self, &found->symbols.items[left.start]);
    jw_end_array(rq->out);
    write_reach(&self);
    write_symbols(&self, "newlyDead", &found->newly_dead);
    jw_end_object(&self.totals);
    jw_raw(rq->out, "totals", strbuf_slice(&self.totals));
    write_unseen(&self);
    if (param_bool(rq, "sarif"))
        write_sarif(&self);

    strbuf_free(&self.totals);
    vec_free(&self.before.shown);
    vec_free(&self.after.shown);
}
