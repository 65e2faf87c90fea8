/* breakage.h: the uses that a change has broken.
 *
 * A use is broken if what it named is gone or out of its reach, if a call no longer fits, or if a
 * type no longer has what its base or interface asks for. What was as wrong before is not the
 * change's doing. A use that may be broken, where the graph cannot tell, is listed apart. */
#pragma once

#include "analysis/navigate/occurrences.h"
#include "analysis/review/files.h"

typedef struct {
    occurrence at;
    const char *problem; /* "the argument `limit` is missing"; NULL if the name leads nowhere. */
} broken_use;

/* One declaration or module, and what its change has broken. Files are those of the graph after. */
typedef struct {
    const char *summary; /* "`load` was removed" */
    const char *name;    /* Qualified. */
    const char *path;    /* Where it is, or was. */
    file_id file;        /* 0 if that file is gone. */
    span where;          /* Its name, or its successor's, or the place that it has left. */
    bool has_moved;      /* To another file, which the summary names. */
    symbol before;
    VEC(broken_use) uses; /* Sorted by path and place. */
} breakage;

/* Sorted by path. */
typedef VEC(breakage) breakage_vec;

/* A zeroed one is empty. */
typedef struct {
    breakage_vec list, unsure;
    arena pool;
} breakage_set;

/* Fills an empty set. Needs WORKER_STACK_BYTES. */
void breakages_of(const graph_delta *delta, breakage_set *out);
void breakage_set_free(breakage_set *self);
uint32_t breakage_count_uses(const breakage_vec *causes);

/* The messages for the definition and for a use, each complete alone. The caller frees them. */
char *breakage_message(const graph *after, const breakage *self);
char *broken_use_message(const breakage *owner, const broken_use *broken);

/* "still imported here", or the use's problem. Borrowed. */
const char *broken_use_note(const broken_use *broken);
