/* review.h: all that is known of a change from one graph to another.
 *
 *   files.c     the source files that differ   changes.c   the symbols that do
 *   paths.c     all the files that do          settings.c  what the change is judged by
 *   review.c    what the change reaches        risk.c      how much that matters
 *   retest.c    the tests that it needs
 *
 * Symbols and files are those of the graph after, unless they are said to be from before. */
#pragma once

#include "analysis/navigate/impact.h"
#include "analysis/review/breakage/breakage.h"
#include "analysis/review/paths.h"
#include "analysis/review/settings.h"
#include "analysis/taint/findings.h"
#include "analysis/tests/selection.h"

enum {
    /* The dependents of each symbol take a search, so no more than this get one. */
    REVIEW_MAX_FOLLOWED = 300,
};

typedef enum {
    RISK_NONE,
    RISK_LOW,
    RISK_MEDIUM,
    RISK_HIGH,
} risk_level;

/* In falling order of weight. */
typedef enum {
    CONCERN_BREAKS_USES,
    CONCERN_SECURITY_ERROR,
    CONCERN_SECURITY_WARNING,
    CONCERN_MAY_BREAK_USES,
    CONCERN_UNCHECKED,
    CONCERN_SUPPRESSION,
    CONCERN_SETTING,
    CONCERN_PUBLIC_INTERFACE,
    CONCERN_MANY_DEPENDENTS,
    CONCERN_COMPLEX,
    CONCERN_UNTESTED_BRANCHES,
    CONCERN_UNTESTED,
    CONCERN_COUNT,
} concern;

typedef struct {
    symbol_change change;
    uint32_t dependents; /* The direct ones. */
    uint32_t concerns;   /* A bit for each. */
} reviewed_symbol;

typedef struct {
    const graph *before, *after;
    text_source before_texts, after_texts;
    const view *worktree;    /* Its unread files may mention what seems dead. */
    const string_vec *paths; /* Files and folders that the review is of; all if it is empty. */
    const path_changes *files;
    const review_settings *settings;
    bool wants_paths; /* The way from each test will be shown, and so must be that of `after`. */
    const atomic_bool *cancelled; /* Optional. Once it is true, the review is left incomplete. */
} review_request;

typedef VEC(const finding *) finding_refs;

typedef struct {
    graph_delta delta;
    VEC(reviewed_symbol) symbols; /* The riskiest first. */
    uint32_t unfollowed;          /* Those past REVIEW_MAX_FOLLOWED. */
    breakage_set breakages;

    impact reach;
    VEC(const route *) routes;
    symbol_vec entry_points;
    symbol_vec tests; /* The changed ones, then the likeliest first. */
    symbol_vec newly_dead;

    finding_set findings_before, findings_after;
    finding_refs new_findings;
    finding_refs newly_suppressed; /* Whether the finding is new, or only the comment. */
    finding_refs fixed_findings;   /* From before. */

    uint32_t errors; /* Broken uses, and new findings of that severity. */
    uint32_t
        warnings; /* New warning findings, unsure uses, unchecked files, dead and complex code. */
    uint32_t concerns[CONCERN_COUNT]; /* How many things raise each. */
    risk_level risk;
} review;

/* Borrows the request's graphs. Needs WORKER_STACK_BYTES. */
void review_make(review *out, const review_request *request);
void review_free(review *self);

/* Fills an empty `out` with what the change gives tests to check, which is cheap beside a review.
 */
void review_subjects(const review_request *request, test_subjects *out);

/* retest.c */

void review_list_subjects(const review *self, const review_request *rq, test_subjects *out);

/* Sets `tests`, and marks the symbols that have none. */
void review_choose_tests(review *self, const review_request *rq);

/* risk.c */

/* Whether a changed source file was skipped or has a new syntax error, and so cannot be judged. */
bool review_is_blind_to(const review *self, const path_change *file);

/* Adds the concerns that need no search, sorts the symbols, and sums all up. */
void review_weigh(review *self, const review_request *request);
risk_level risk_of_concerns(uint32_t raised);
/* Zeroed for a symbol that is absent or not measured. */
decl_detail complexity_of(const graph *g, symbol s);

const char *risk_level_name(risk_level level);

/* A phrase about one symbol, and one that follows a count of what raises it. */
const char *concern_of_symbol(concern which);
const char *concern_of_review(concern which, uint32_t count);
