/* explanation.h: what to know of a symbol before editing it: its neighbours and its risks. */
#pragma once

#include "analysis/navigate/calls.h"
#include "analysis/navigate/impact.h"
#include "analysis/navigate/profile.h"
#include "assist/services.h"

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
bool explain(explanation *out, arena *pool, const requester *who, const view *v, symbol s);
void explanation_free(explanation *self);

/* Appends, in `pool`, the risks that are worth listing for each function of a file. */
void add_main_risks(edit_risk_vec *out, arena *pool, const config *settings, const graph *g,
                    symbol s, const profile *known);

/* Moves the calls that tests make behind the others, and returns their number. */
uint32_t put_tests_last(const graph *g, call_site_vec *sites);
