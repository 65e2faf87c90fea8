/* rules.h: the tables of sources, sinks and sanitisers (docs/guide/security-rules.md). */
#pragma once

#include "analysis/taint/findings.h"
#include "base/map.h"
#include "graph/derived.h"

/* What is known of a tainted value. The low bits are the rules that it is still a danger under. */
typedef uint32_t taint_bits;

enum {
    TAINT_RULES = (1 << TAINT_RULE_COUNT) - 1,
    TAINT_IN_SQL = 1 << TAINT_RULE_COUNT,  /* It was joined with text that looks like SQL... */
    TAINT_IN_MARKUP = TAINT_IN_SQL << 1,   /* ...or like HTML... */
    TAINT_IN_LOCATION = TAINT_IN_SQL << 2, /* ...or like the start of a Location header. */
    TAINT_UNLISTED = TAINT_IN_SQL << 3,    /* It is not just a later element of a list. */
    TAINT_EXACT = TAINT_IN_SQL << 4,       /* It has passed exact edges alone. */
    TAINT_MAY_RETURN = TAINT_IN_SQL << 5,  /* No caller passed it in, so it returns to them all. */
    TAINT_ONE_FIELD = TAINT_IN_SQL << 6,   /* The rest counts the fields that it has passed. */
};

/* The places in taint_rules of those that the code itself can make safe. */
enum {
    RULE_PATH = 3,
    RULE_SSRF = 5,
    RULE_REDIRECT = 7,
    RULE_COPY = 9,
};

typedef enum {
    ROW_SOURCE,
    ROW_PARAMETER,
    ROW_SINK,
    ROW_CLEAN,
    ROW_GUARD,
    ROW_PASS,
    ROW_TYPE,
} row_kind;

typedef enum {
    SOURCE_NONE,
    SOURCE_WEB,
    SOURCE_LOCAL,
} source_class;

typedef enum {
    ROW_SELF = 1 << 0,
    ROW_PROGRAM = 1 << 1,
    ROW_SCRIPT = 1 << 2,
    ROW_ASSIGNED = 1 << 3,
    ROW_RETURNED = 1 << 4,
    ROW_IN_ROUTE = 1 << 5,
    ROW_BOUNDED = 1 << 6,
    ROW_REPLACES = 1 << 7,
    ROW_ARGV = 1 << 8,
    ROW_ELEMENT = 1 << 9,
} row_flag;

enum {
    INTO_NOTHING = -2,
    INTO_SELF = -1,
    MAX_PLACE = 31, /* It stands for all later arguments too. */
};

typedef struct {
    row_kind kind;
    source_class source;
    taint_bits rules, needs;
    uint32_t flags;                              /* Of row_flag. */
    uint32_t arguments;                          /* A bit for each place. */
    const char *keywords, *required, *forbidden; /* Space-separated; "" if there are none. */
    int into;
} row;

typedef struct pattern {
    const row *owner;
    const char *glob;
    bool is_written;      /* It is of the name as written, not as resolved. */
    uint64_t qualifier;   /* The hash of a name that a file must hold for it to match, or 0. */
    struct pattern *next; /* In the order of the table. */
} pattern;

/* An ecosystem's rows after the project's. It never changes and lasts as long as the process. */
typedef struct taint_table {
    map by_name;         /* The first pattern that ends in that name, by its hash. */
    pattern *open_ended; /* Those that end in a wildcard. */
    pattern *parameters;
    derivation summaries, prefilters; /* The keys of a file's derived data under this table. */

    const ecosystem *rules;
    uint64_t project_hash;
    arena pool;
    struct taint_table *next;
} taint_table;

/* `project_rules` may be NULL; its bad rows are left out. `model` gives the derivations. */
const taint_table *taint_table_of(const ecosystem *rules, const string_vec *project_rules,
                                  const taint_table *model);

static inline bool row_takes(const row *self, uint32_t place)
{
    return self->arguments >> MIN(place, MAX_PLACE) & 1;
}

/* What follows the last dot. */
static inline slice last_name(slice dotted)
{
    const char *dot = slice_find_last(dotted, '.');
    return dot ? slice_cut(dotted, dot + 1 - dotted.ptr, dotted.len) : dotted;
}
