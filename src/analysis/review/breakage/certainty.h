/* certainty.h: whether a name that no longer resolves is surely broken.
 *
 * Code may work in ways that the graph does not show: a library's base class, a generated member,
 * an attribute that is set at run time. Where one of those may hold, a use is only perhaps broken,
 * unless its declaration was plainly renamed, so that the use was left behind. */
#pragma once

#include "analysis/review/breakage/check.h"
#include "analysis/review/breakage/sites.h"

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
