/* rules.h: the rows that describe sources, sinks and sanitisers
 * (docs/reference/framework-files.md). */
#pragma once

#include "analysis/taint/findings.h"
#include "graph/derived.h"

/* What is known of a tainted value. The low bits are the rules that it is still a danger under. */
typedef uint32_t taint_bits;

enum {
    TAINT_RULES = (1 << TAINT_RULE_COUNT) - 1,
    TAINT_IN_SQL = 1 << TAINT_RULE_COUNT,   /* It was joined with text that looks like SQL... */
    TAINT_IN_MARKUP = TAINT_IN_SQL << 1,    /* ...or like HTML... */
    TAINT_IN_LOCATION = TAINT_IN_SQL << 2,  /* ...or like the start of a Location header... */
    TAINT_IN_STATEMENT = TAINT_IN_SQL << 3, /* ...or that is SQL beyond doubt. */
    TAINT_IN_TEXT = TAINT_IN_SQL << 4,      /* It was joined with any text. */
    TAINT_UNLISTED = TAINT_IN_SQL << 5,     /* It is not just a later element of a list. */
    TAINT_EXACT = TAINT_IN_SQL << 6,        /* It has passed exact edges alone. */
    TAINT_MAY_RETURN = TAINT_IN_SQL << 7,   /* No caller passed it in, so it returns to them all. */
    TAINT_ONE_FIELD = TAINT_IN_SQL << 8,    /* The rest counts the shared fields it has passed. */
};

/* The places in taint_rules of those that the code itself can make safe. */
enum {
    RULE_SQL = 0,
    RULE_COMMAND = 1,
    RULE_PATH = 3,
    RULE_XSS = 4,
    RULE_SSRF = 5,
    RULE_REDIRECT = 7,
    RULE_COPY = 9,

    RULES_OF_URLS = 1 << RULE_SSRF | 1 << RULE_REDIRECT,
};

/* In the order of their names in rules.c, like the flags. */
typedef enum {
    ROW_SOURCE,
    ROW_PARAMETER,
    ROW_SINK,
    ROW_CLEAN,
    ROW_GUARD,
    ROW_PASS,
    ROW_TYPE,
    ROW_LIMIT,  /* The field or parameter that it describes holds only harmless values. */
    ROW_SCHEMA, /* Its argument describes fields, and so limits what it checks. */
    ROW_PART,   /* A check of this part of a value is one of the whole, under these rules. */
    ROW_TEST,   /* Its result is the truth of its operand. */
    ROW_EXIT,   /* It never returns. */
    ROW_ERROR,  /* Its result is a failure. */
    ROW_CALLS,  /* It calls the function that it is given. */
    ROW_INERT,  /* It runs no SQL, whatever text it is given. */
    ROW_WRAPS,  /* It gives a function that does what its first argument does. */
    ROW_STATE,  /* An object that the handlers of one request share. */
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
    ROW_SUBSTITUTES = 1 << 10, /* The sink is each `${name}` in the annotation's text. */
    ROW_SAME = 1 << 11,        /* The result is the value, for a check and with its fields. */
    ROW_NORMALIZES = 1 << 12,  /* The result is a path without "..". */
    ROW_MAPS = 1 << 13,        /* The result is what its closure returns. */
    ROW_KEYED = 1 << 14,       /* The first argument names the field that is read or written. */
    ROW_TESTS = 1 << 15,       /* A guard that throws nothing, so its result must be looked at. */
    ROW_DENIES = 1 << 16,      /* False is the good outcome. */
    ROW_REPORTS = 1 << 17,     /* Null is the good outcome. */
    ROW_ALWAYS = 1 << 18,      /* Any outcome is good. */
    ROW_WORDS = 1 << 19,       /* It compares, and one of its operands must be constant. */
    ROW_FROM_START = 1 << 20,  /* Its pattern must fit at the start... */
    ROW_TO_END = 1 << 21,      /* ...or up to the end. */
    ROW_RAISES = 1 << 22,      /* Callers do not go on after such an error. */
    ROW_FILLS = 1 << 23,       /* The function's result fills the parameter that it describes. */
    ROW_GUESSED = 1 << 24,     /* Findings at the sink, or past the guard, are warnings at most. */
    ROW_KEYS = 1 << 25,        /* The result has the names of the fields, and none of their data. */
} row_flag;

enum {
    PLACE_NONE = -2,
    PLACE_SELF = -1,
    MAX_PLACE = 31, /* It stands for all later arguments too. */
};

/* The argument that says how a row applies. */
typedef enum {
    OPERAND_IS_NONE,
    OPERAND_IS_PATTERN,  /* A regular expression. */
    OPERAND_IS_PREFIX,   /* What the value must start with. */
    OPERAND_IS_TEMPLATE, /* The name of a page that is given the values. */
    OPERAND_IS_PASSED,   /* The first that a function is called with. */
} operand_role;

typedef struct {
    const framework *owner; /* NULL for a row of the settings. */
    row_kind kind;
    source_class source;
    taint_bits rules, needs;
    uint32_t flags;                                       /* Of row_flag. */
    uint32_t arguments;                                   /* A bit for each place. */
    const char *keywords, *required, *forbidden, *fields; /* Space-separated, or NULL. */
    int into;
    operand_role operand_role;
    int operand;
    const char *operand_keywords;
} row;

/* The rows of the settings, and then those of an ecosystem's frameworks. It never changes, and
 * lasts as long as the process. */
typedef struct taint_table {
    pattern_index patterns;
    row_pattern *parameters;
    derivation summaries, prefilters; /* The keys of a file's derived data under this table. */

    const frameworks *all;
    uint64_t project_hash;
    arena pool;
    struct taint_table *next;
} taint_table;

/* `project_rules` may be NULL; its bad rows are left out. `model` gives the derivations. */
const taint_table *taint_table_of(const frameworks *all, const string_vec *project_rules,
                                  const taint_table *model);

static inline bool row_takes(const row *self, uint32_t place)
{
    return self->arguments >> MIN(place, MAX_PLACE) & 1;
}
