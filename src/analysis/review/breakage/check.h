/* check.h: what the checks of one change share. Each check reports the uses that it finds broken:
 *
 *   imports.c    a specifier that leads to no module
 *   names.c      a name that leads to no declaration
 *   access.c     a name that is found, and may not be used or cannot be linked
 *   calls.c      arguments that do not fit
 *   contracts.c  a member that a base asks for, or an override with nothing to override */
#pragma once

#include "analysis/review/breakage/breakage.h"
#include "analysis/review/breakage/decl_diffs.h"
#include "base/strbuf.h"
#include "graph/meaning.h"

typedef enum {
    CAUSE_GONE, /* Removed, renamed or moved, as its decl_diff says. */
    CAUSE_HIDDEN,
    CAUSE_RESHAPED,
    CAUSE_UNREACHABLE, /* It is as it was, and something on the way to it has changed. */
    CAUSE_REQUIRED,    /* `after` is new in a base of the type `before`. */
    CAUSE_NO_MODULE,   /* `name` is a specifier, and `before` its module or else its importer. */
    CAUSE_NO_MEMBER,   /* `name` is one that the module `before` never had. */
} cause_kind;

/* `after` may be none. */
typedef struct {
    cause_kind kind;
    symbol before, after;
    slice name;
} cause;

typedef struct {
    cause cause;
    broken_use use;
    bool is_sure;
} report;

typedef struct {
    const graph_delta *delta;
    const graph *before, *after;
    resolver *then, *now;
    decl_diff_table diffs;
    map new_imports; /* Per file after: a cache for certainty.c. */

    /* The files whose names may resolve differently. `before` is 0 for a new file, and the old file
     * for one that has moved. None has a new syntax error. */
    VEC(file_pair) files;

    map replaced_files; /* Those before, that are gone and may come from elsewhere now. */
    VEC(report) reports;
    map reported; /* From place_number() to 1 + the index of its report. */
    arena *pool;
} breakage_check;

static inline uint64_t place_number(occurrence at)
{
    return (uint64_t)at.file << 32 | at.name.start;
}

/* The first report of a place stands, unless a later one is surer. */
void check_report(breakage_check *self, cause why, broken_use broken, bool is_sure);

/* NULL if there is none at that op of the graph after. */
const report *check_report_at(const breakage_check *self, file_id file, op_id named);

cause cause_of_diff(const decl_diff *what);

/* Whether the change has put a syntax error in a file of the graph after. */
bool check_has_new_error(const breakage_check *self, file_id file);

/* Whether any symbol in the graph after has the name, apart from `except`, which may be none. */
bool check_has_namesake(const breakage_check *self, slice name, symbol except);

void check_imports(breakage_check *self);
void check_names(breakage_check *self);
void check_access(breakage_check *self);
void check_calls(breakage_check *self);
void check_contracts(breakage_check *self);

/* sites.c */

/* A written name of a file, with what finds it again in another version. */
typedef struct {
    op_id id;
    uint32_t scope_key; /* Of the innermost symbol around it. */
    bool is_linked;     /* It has an edge with a target, or is a local. */
    bool is_in_macro;   /* It means whatever it does where the macro is used. */
    bool is_guarded;    /* It is tried, in a language where a missing name can be caught. */
} site;

typedef VEC(site) site_vec;

/* Replaces the content of `out`. They are in the order of their ops. */
void sites_of(const graph *g, file_id file, site_vec *out);

/* A digest of the name and of those before it in `a.b().c`. */
uint64_t site_spelling(const facts *file, op_id id);

/* arity.c */

/* Equal for two functions that take the same calls. For a class, it covers the constructor that is
 * generated from its fields, and whether one is written. */
uint64_t arity_digest(const facts *file, decl_id called);

typedef struct {
    strbuf problem; /* "the argument `limit` is missing" */
    op_id keyword;  /* The argument at fault, if it is a keyword; else 0. */
} arity_error;

/* Whether `call`, an OP_CALL in `file`, surely fits nothing that it may mean. If so, replaces the
 * content of `why`. `linked` is the target of its edge, if any. */
bool arity_is_wrong(const graph *g, file_id file, op_id call, const call_meaning *found,
                    symbol linked, arity_error *why);

/* certainty.c */

typedef struct {
    file_pair files;
    site at;
    occurrence written;
    meaning now;           /* MEANING_MISSING or MEANING_UNLISTED. */
    symbol was;            /* What it meant, or the import that led there. */
    const decl_diff *lost; /* Of `was`; NULL for a local, or for one of several namesakes. */
    bool is_gone; /* `was` is gone or hidden. If not, something on the way to it has changed. */
} dangling_name;

typedef enum {
    NOT_BROKEN,
    PERHAPS_BROKEN,
    SURELY_BROKEN,
} certainty;

certainty certainty_of(breakage_check *check, const dangling_name *name);

/* messages.c */

/* Fills all of `out` but its uses. */
void breakage_describe(const breakage_check *check, cause why, breakage *out);
