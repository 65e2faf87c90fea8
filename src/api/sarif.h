/* sarif.h: results as a SARIF 2.1.0 log, with what GitHub's code scanning needs of one. */
#pragma once

#include "api/method.h"

typedef struct {
    const char *id, *title, *description, *advice;
    int cwe;           /* 0 unless it is a security rule. */
    const char *score; /* With a CWE: see taint_rule. */
} sarif_rule;

typedef struct {
    const char *rule;
    finding_severity level;
    const char *message;
    flow_step place;
    const flow_step *flow; /* Optional, like the next. */
    uint32_t flow_len;
    uint64_t fingerprint;
    const char *path; /* In the place of `place`, for a whole file that the graph lacks. */
} sarif_result;

/* A log of one run. Set the first group and zero the rest. */
typedef struct {
    request *rq;
    const graph *graph; /* The revision that the places are in. */
    text_source texts;
    const sarif_rule *rules; /* Beside those of taint. */
    size_t rule_count;

    VEC(sarif_result) results;
    text_vec notifications;
} sarif_log;

/* Adds a result with this message. Its place is to be set through the returned pointer, which is
 * valid until the next is added. */
#define sarif_add(self, rule, level, ...) \
    sarif_add_message(self, rule, level, arena_format(&(self)->rq->pool, __VA_ARGS__))
sarif_result *sarif_add_message(sarif_log *self, const char *rule, finding_severity level,
                                const char *message);

/* Borrows the finding. */
void sarif_add_finding(sarif_log *self, const finding *found);

/* Writes the member `sarif` of the request's result, with its blind spots. */
void sarif_finish(sarif_log *self);
