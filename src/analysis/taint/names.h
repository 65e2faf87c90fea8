/* names.h: which rows of a table an op or a parameter matches. */
#pragma once

#include "analysis/taint/rules.h"
#include "graph/origin.h"

typedef struct {
    const graph *graph;
    const taint_table *table;
    file_id file;
    const facts *facts;
    resolver *resolver;
} matcher;

typedef struct {
    const row *row;
    decl_id handler; /* Unless 0, it matches only if this function handles a route. */
    bool is_written;
} match;

enum {
    MAX_MATCHES = 16
};

typedef struct {
    match items[MAX_MATCHES];
    uint32_t len;
} match_list;

/* Lists the rows that an op matches, once each and in the order of the table. With `may_be_alias`,
 * a plain name is resolved even if no pattern ends in it. */
void match_op(const matcher *m, op_id id, bool may_be_alias, match_list *out);

/* Lists the rows that make a parameter a source. */
void match_parameter(const matcher *m, decl_id id, match_list *out);

/* The first row of that kind with a pattern that ends in the name, or NULL. */
const row *match_named(const matcher *m, slice name, row_kind kind);

static inline const row *row_of(const row_pattern *p)
{
    return p->rule;
}

/* Whether a written type is one whose values cannot hold an attack. */
bool is_harmless_type(const matcher *m, op_id type);

/* Whether the arguments meet the row's `if` and `unless`. */
bool row_applies(const matcher *m, const row *self, op_list arguments);

/* What a name op is written as; empty for any other. */
slice written_name(const facts *f, op_id id);

/* Whether a file could hold sources, sinks and a request's state, going by its strings alone. */
typedef struct {
    bool sources, sinks, state;
} taint_prefilter;

taint_prefilter prefilter_file(const taint_table *table, const facts *f);
