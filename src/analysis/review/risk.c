/* risk.c: the concerns that a change raises, and the level that follows from them. */
#include "analysis/navigate/locate.h"
#include "analysis/navigate/present.h"
#include "analysis/review/review.h"
#include "analysis/structure/roles.h"
#include "lang/file_types.h"

enum {
    MANY_DEPENDENTS = 20,
    MANY_BRANCHES = 10,
    NOTABLE_GROWTH = 5, /* The least rise that counts in a complexity already over its threshold. */
};

static const struct {
    risk_level level;
    const char *of_symbol, *of_one, *of_many; /* A symbol's label; the text after "1"; after "2". */
} concerns[CONCERN_COUNT] = {
    [CONCERN_BREAKS_USES] = {RISK_HIGH, "breaks uses", "broken use", "broken uses"},
    [CONCERN_SECURITY_ERROR] = {RISK_HIGH, "new security error", "new security error",
                                "new security errors"},
    [CONCERN_SECURITY_WARNING] = {RISK_MEDIUM, "new security warning", "new security warning",
                                  "new security warnings"},
    [CONCERN_MAY_BREAK_USES] = {RISK_MEDIUM, "may break uses", "use that may be broken",
                                "uses that may be broken"},
    [CONCERN_UNCHECKED] = {RISK_MEDIUM, NULL, "source file that could not be checked",
                           "source files that could not be checked"},
    [CONCERN_SUPPRESSION] = {RISK_MEDIUM, NULL, "newly suppressed finding",
                             "newly suppressed findings"},
    [CONCERN_SETTING] = {RISK_MEDIUM, NULL, "review setting changed", "review settings changed"},
    [CONCERN_PUBLIC_INTERFACE] = {RISK_MEDIUM, "public interface", "public symbol changed or gone",
                                  "public symbols changed or gone"},
    [CONCERN_MANY_DEPENDENTS] = {RISK_MEDIUM, "many dependents", "symbol with many dependents",
                                 "symbols with many dependents"},
    [CONCERN_COMPLEX] = {RISK_MEDIUM, "more complex", "function grown too complex",
                         "functions grown too complex"},
    [CONCERN_UNTESTED_BRANCHES] = {RISK_MEDIUM, "many new branches", NULL,
                                   "new branches that no test reaches"},
    [CONCERN_UNTESTED] = {RISK_LOW, "untested", "function that no test reaches",
                          "functions that no test reaches"},
};

const char *concern_of_symbol(concern which)
{
    return concerns[which].of_symbol;
}

const char *concern_of_review(concern which, uint32_t count)
{
    return count == 1 ? concerns[which].of_one : concerns[which].of_many;
}

risk_level risk_of_concerns(uint32_t raised)
{
    for (concern which = 0; which < CONCERN_COUNT; which++)
        if (raised >> which & 1)
            return concerns[which].level;
    return RISK_LOW;
}

const char *risk_level_name(risk_level level)
{
    static const char *const names[] = {"none", "low", "medium", "high"};
    return names[level];
}

decl_detail complexity_of(const graph *g, symbol s)
{
    const facts *f = s.file ? graph_facts(g, s.file) : NULL;
    return f && decl_is_measured(f, s.decl) ? *facts_detail(f, s.decl) : (decl_detail){0};
}

static bool outgrows(uint32_t old, uint32_t new, uint32_t threshold)
{
    return new > threshold && (old <= threshold || new >= old + NOTABLE_GROWTH);
}

static bool grows_too_complex(const review_request *rq, const symbol_change *change)
{
    decl_detail old = complexity_of(rq->before, change->before);
    decl_detail new = complexity_of(rq->after, change->after);
    const config *settings = &rq->settings->judging;
    return outgrows(old.cyclomatic, new.cyclomatic, settings->cyclomatic_threshold) ||
           outgrows(old.cognitive, new.cognitive, settings->cognitive_threshold);
}

/* A function without a branch has a cyclomatic complexity of 1. */
static uint32_t untested_branches(const review_request *rq, const reviewed_symbol *self)
{
    uint32_t old = MAX(complexity_of(rq->before, self->change.before).cyclomatic, 1);
    uint32_t new = complexity_of(rq->after, self->change.after).cyclomatic;
    return self->concerns >> CONCERN_UNTESTED & 1 && new > old ? new - old : 0;
}

static bool alters_public_interface(const graph *before, const symbol_change *change)
{
    return change->before.decl && graph_decl(before, change->before)->flags & DECL_PUBLIC &&
           (change->in_signature || change->kind == CHANGE_REMOVED ||
            change->kind == CHANGE_RENAMED) &&
           !symbol_is_test_code(before, change->before);
}

/* Counts new errors and warnings. Returns concern bits for each symbol that one flows through. */
static map tally_findings(review *self)
{
    map raised = {0};
    vec_each(each, &self->new_findings) {
        const finding *found = *each;
        if (found->severity == FINDING_NOTE)
            continue;
        concern which =
            found->severity == FINDING_ERROR ? CONCERN_SECURITY_ERROR : CONCERN_SECURITY_WARNING;
        self->concerns[which]++;
        for (const flow_step *step = found->flow; step < found->flow + found->flow_len; step++) {
            symbol around = locate_enclosing(self->delta.after, step->file, step->where.start);
            *map_slot(&raised, symbol_number(around)) |= 1u << which;
        }
    }
    return raised;
}

/* Counts the broken uses, and sets the bit `which` in `raised` for each old symbol causing them. */
static void tally_breakages(review *self, const breakage_vec *causes, concern which, map *raised)
{
    self->concerns[which] = breakage_count_uses(causes);
    vec_each(cause, causes)
        *map_slot(raised, symbol_number(cause->before)) |= 1u << which;
}

bool review_is_blind_to(const review *self, const path_change *file)
{
    return file->skipped || file_pair_has_new_error(&self->delta, file->ids);
}

/* Counts the concerns that belong to no symbol. Returns whether a changed file may affect the
 * program but has no symbols to compare: a manifest, a template, an unsupported language. */
static bool tally_files(review *self, const review_request *rq)
{
    self->concerns[CONCERN_SUPPRESSION] = self->newly_suppressed.len;
    vec_each(change, &rq->settings->changes)
        self->concerns[CONCERN_SETTING] += change->key->affects_review;
    bool any_is_opaque = false;
    vec_each(file, &rq->files->list) {
        self->concerns[CONCERN_UNCHECKED] += review_is_blind_to(self, file);
        any_is_opaque |= !file->is_source && file_type_of(slice_of(file->path)) != FILE_TYPE_INERT;
    }
    return any_is_opaque;
}

/* Orders by the most severe concern (lowest bit) that only one has, then dependents, then path. */
static int compare_symbols(const void *left, const void *right, void *delta)
{
    const reviewed_symbol *a = left, *b = right;
    uint32_t differing = a->concerns ^ b->concerns;
    if (differing)
        return a->concerns & differing & -differing ? -1 : 1;
    if (a->dependents != b->dependents)
        return COMPARE(b->dependents, a->dependents);
    const symbol_change *x = &a->change, *y = &b->change;
    int order = strcmp(file_pair_path(delta, (file_pair){x->before.file, x->after.file}),
                       file_pair_path(delta, (file_pair){y->before.file, y->after.file}));
    return order                            ? order
           : x->after.decl != y->after.decl ? COMPARE(x->after.decl, y->after.decl)
                                            : COMPARE(x->before.decl, y->before.decl);
}

void review_weigh(review *self, const review_request *request)
{
    map in_flows = tally_findings(self), breaking = {0};
    tally_breakages(self, &self->breakages.list, CONCERN_BREAKS_USES, &breaking);
    tally_breakages(self, &self->breakages.unsure, CONCERN_MAY_BREAK_USES, &breaking);

    uint32_t branches = 0;
    vec_each(each, &self->symbols) {
        const symbol_change *change = &each->change;
        uint32_t own_branches = untested_branches(request, each);
        branches += own_branches;
        each->concerns |= map_get(&in_flows, symbol_number(change->after)) |
                          map_get(&breaking, symbol_number(change->before)) |
                          alters_public_interface(request->before, change)
                              << CONCERN_PUBLIC_INTERFACE |
                          (change->before.file && each->dependents >= MANY_DEPENDENTS)
                              << CONCERN_MANY_DEPENDENTS |
                          (own_branches >= MANY_BRANCHES) << CONCERN_UNTESTED_BRANCHES |
                          grows_too_complex(request, change) << CONCERN_COMPLEX;
        /* Earlier concerns count uses, findings, files or settings, not symbols. */
        for (concern which = CONCERN_PUBLIC_INTERFACE; which < CONCERN_COUNT; which++)
            self->concerns[which] += each->concerns >> which & 1;
    }
    self->concerns[CONCERN_UNTESTED_BRANCHES] = branches >= MANY_BRANCHES ? branches : 0;
    bool has_changed = tally_files(self, request) || self->symbols.len;
    vec_sort_with(&self->symbols, compare_symbols, &self->delta);

    uint32_t raised = 0;
    for (concern which = 0; which < CONCERN_COUNT; which++)
        raised |= (self->concerns[which] != 0) << which;
    self->risk = raised || has_changed ? risk_of_concerns(raised) : RISK_NONE;
    self->errors = self->concerns[CONCERN_BREAKS_USES] + self->concerns[CONCERN_SECURITY_ERROR];
    self->warnings = self->concerns[CONCERN_SECURITY_WARNING] + self->concerns[CONCERN_COMPLEX] +
                     self->concerns[CONCERN_MAY_BREAK_USES] + self->concerns[CONCERN_UNCHECKED] +
                     self->newly_dead.len;
    map_free(&in_flows);
    map_free(&breaking);
}
