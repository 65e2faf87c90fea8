/* findings.h: the places where untrusted data reaches a dangerous call.
 *
 *   rules.c     the rules, and the rows of sources, sinks and sanitisers
 *   names.c     which rows an op matches
 *   summary.c   how data moves within one file; kept until the file is linked again
 *   fields.c    which part of a value the data is in
 *   search.c    follows data through the summaries of the files that it reaches
 *   callees.c   the functions that it is passed to, and what they give back
 *   pages.c     the templates that it is given to
 *   upstream.c  narrows the search to what may reach one file
 *   findings.c  starts it at the sources, and says what arrives at the sinks */
#pragma once

#include <stdatomic.h>

#include "graph/query.h"

typedef struct {
    const char *id;    /* "sql-injection" */
    const char *title; /* "SQL injection" */
    int cwe;
    const char *score;  /* How grave such a flaw usually is, on the scale of CVSS: "8.8". */
    const char *sink;   /* What the data becomes: "an SQL query". */
    const char *advice; /* A sentence. */
    bool needs_web;     /* From the program's own user, such data is usually meant. */
} taint_rule;

enum {
    TAINT_RULE_COUNT = 10
};

extern const taint_rule taint_rules[TAINT_RULE_COUNT];

row_checker taint_check_row;

typedef enum {
    FINDING_ERROR, /* From a web request, over exact edges alone. */
    FINDING_WARNING,
    FINDING_NOTE, /* From a local source, under a rule that `needs_web`. */
} finding_severity;

typedef struct {
    file_id file;
    span where; /* A name; it may be empty. */
} flow_step;

typedef struct {
    const taint_rule *rule;
    finding_severity severity;
    flow_step sink;
    decl_id function; /* The symbol around the sink, or the module. */
    const char *message;
    const flow_step *flow; /* From the source to the sink, one step a line. */
    uint32_t flow_len;

    /* Stays the same across revisions while the rule, the path, the function, the sink's name and
     * the finding's position among its like in the function do. */
    uint64_t fingerprint;
} finding;

typedef VEC(finding) finding_vec;

/* A zeroed one is empty. */
typedef struct {
    finding_vec list; /* Sorted by path and place, like the next. */
    finding_vec suppressed;
    uint32_t cut_short;   /* Flows that end at a limit of the search. */
    uint32_t past_fields; /* Flows that were dropped at one field too many. */
    arena pool;
} finding_set;

/* Every member is optional. */
typedef struct {
    const string_vec *project_rules; /* The setting `securityRules`. */
    file_id only;                    /* The file that the sinks must be in. */
    const atomic_bool *cancelled;    /* Once it is true, the set is left incomplete. */

    text_source texts; /* For the comments that suppress findings. */
    decl_id wanted;    /* In the file `only`: findings outside it may be left out. */

    /* The file that the sources must be in. A sink then has a finding for each function there. */
    file_id from;

    /* The graph whose project's frameworks give the rows, if it is another. */
    const graph *rules_from;

    /* Somebody is typing, so the search ends after little work, and may leave out long flows. */
    bool is_hurried;
} finding_options;

/* Fills an empty set. Needs WORKER_STACK_BYTES. */
void findings_of(const graph *g, const finding_options *options, finding_set *out);
void finding_set_free(finding_set *self);

/* "error", "warning" or "note", as in SARIF. */
const char *finding_severity_name(finding_severity level);

/* From 1. */
static inline uint32_t flow_step_line(const graph *g, flow_step step)
{
    return graph_line(g, step.file, step.where.start);
}
