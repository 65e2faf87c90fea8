/* explanation.h: what to know of a symbol or a file before editing it. */
#pragma once

#include "analysis/navigate/calls.h"
#include "analysis/navigate/impact.h"
#include "analysis/navigate/profile.h"
#include "analysis/review/changes.h"
#include "assist/services.h"
#include "workspace/mentions.h"

typedef struct {
    symbol symbol;
    const char *kind;    /* Its name in protocol/common.json. */
    const char *message; /* A predicate, as in "is complex". */
} edit_risk;

typedef VEC(edit_risk) edit_risk_vec;

typedef struct {
    profile profile;
    impact reach;
    call_set callers, callees; /* The first call of each, with those of tests last. */
    edit_risk_vec risks;       /* In the pool. */
} explanation;

/* False if it was cancelled, and then there is nothing to free. */
bool explain(explanation *out, const requester *who, const view *v, symbol s);
void explanation_free(explanation *self);

typedef struct {
    VEC(struct profiled {
        symbol symbol;
        profile profile;
    }) functions;
    edit_risk_vec risks;
} file_explanation;

file_explanation explain_file(const requester *who, const view *v, file_id id);

/* What is declared in `s`, in the order of the text, without functions' locals. The caller frees
 * it. */
symbol_vec outline_of(const graph *g, symbol s);

/* Whether a mention of `name` may well be another word, or another symbol's name. */
bool may_be_coincidence(const graph *g, slice name, const mention *place);

/* Whether the change could break a use of the symbol's name in a file that is not indexed. */
bool may_break_a_mention(const graph *before, const symbol_change *change);

/* Moves the calls that tests make behind the others, and returns their number. */
uint32_t put_tests_last(const graph *g, call_site_vec *sites);
