/* mentions.h: where names stand, as whole words, in a project's files that are not indexed:
 * templates, notebooks, configuration, manifests, other languages and skipped source.
 *
 * A mention is no edge: it only says that the graph may not know every use. Inert files and
 * credentials (lang/file_types.h) are not read, and no link is followed. A live workspace remembers
 * which words each file holds, so that a search opens only the files that it lists. */
#pragma once

#include "workspace/view.h"

enum {
    MENTIONS_MAX_FILE_BYTES = 8 << 20,
    MENTIONS_MAX_BYTES = 64 << 20, /* Code is searched first, then markup, then the rest. */
    MENTIONS_MAX_FILES = 50000,
};

/* A name in one file: the first place that looks like code, else the first. */
typedef struct {
    const char *path;
    uint32_t line, column; /* From 1; the column is in code points. */
    uint32_t count;        /* How often the file has the name. */

    /* Safe to show: the line without secrets, or in configuration just the dotted name. */
    const char *text;

    /* Every place is a plain word among others, or a part of one with hyphens. */
    bool looks_like_prose;
} mention;

typedef struct {
    uint32_t files;        /* How many files mention the name; 0 if none does. */
    const mention *places; /* In the first of those, with prose last. */
    uint32_t place_count;
} name_mentions;

typedef struct {
    name_mentions *names; /* One for each name asked for, in that order. */

    /* Files that were past a limit or could not be read: any name may be in them. */
    uint32_t unsearched;
    const char *first_unsearched;
    arena pool;
} mention_set;

/* Seeks all of `names` in one pass; they may repeat. Gives each at most `max_places`, which is 1 or
 * more. Marks around a name, as in `$el` or `#count`, are not sought. `cancelled` is optional; once
 * it is true the result is incomplete. */
void mentions_find(mention_set *out, const view *current, const slice *names, uint32_t count,
                   uint32_t max_places, const atomic_bool *cancelled);
void mention_set_free(mention_set *self);
