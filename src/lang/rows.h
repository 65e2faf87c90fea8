/* rows.h: the rows of a framework's file, and the patterns of names in them.
 *
 * A row is `KIND OPTION... : NAME...`. Whoever uses a kind reads its options;
 * docs/reference/framework-files.md describes them all. */
#pragma once

#include "base/error.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/pool_vec.h"

typedef struct {
    const struct framework *owner; /* NULL for a row of the settings. */
    uint32_t line;                 /* From 1. */
    slice kind, options;
    slice rest;     /* All that follows the colon... */
    text_vec names; /* ...and its words, with braces multiplied out. */
} table_row;

/* `out` borrows from `line` and `pool`. A comment or an empty line leaves its kind empty. */
cg_status row_read(table_row *out, arena *pool, slice line, cg_error *err);

/* Takes the next option off *rest. `value` is what follows any "=", else its pointer is NULL. */
bool row_next_option(slice *rest, slice *key, slice *value);

/* The place of `word` among the space-separated `words`, or -1. */
int place_among(slice word, const char *words);

/* Appends to a space-separated list, which may be NULL. */
void add_word(arena *pool, const char **words, slice word);

typedef struct row_pattern {
    const void *rule; /* What its user has made of the row. */
    const char *glob;
    bool is_written;          /* It is of the name as written, not as resolved. */
    uint64_t qualifier;       /* The hash of a name that a file must hold for it to match, or 0. */
    struct row_pattern *next; /* In the order of the rows. */
} row_pattern;

/* A zeroed one is empty. */
typedef struct {
    map by_name;             /* The first pattern that ends in that name, by its hash. */
    row_pattern *open_ended; /* Those that end in a wildcard. */
} pattern_index;

row_pattern *pattern_new(arena *pool, const void *rule, const char *text);
void pattern_append(row_pattern **list, row_pattern *added);
void pattern_index_add(pattern_index *self, row_pattern *added);

static inline const row_pattern *patterns_ending(const pattern_index *self, slice name)
{
    return map_get_pointer(&self->by_name, hash_text(name));
}

/* A pattern of one word fits a whole name, and one with a dot fits its end too. */
bool pattern_fits(const char *glob, const char *name);

/* What follows the last dot. */
static inline slice last_name(slice dotted)
{
    const char *dot = slice_find_last(dotted, '.');
    return dot ? slice_cut(dotted, dot + 1 - dotted.ptr, dotted.len) : dotted;
}
