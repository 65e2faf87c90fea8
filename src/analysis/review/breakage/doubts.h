/* doubts.h: whether a name that has lost its meaning is surely broken.
 *
 * Code may work in ways that the graph does not show: a library's base class, a generated member,
 * an attribute that is set at run time. Where one of those may hold, a use is only perhaps broken,
 * unless its declaration was plainly renamed: a use that keeps the old name was then left behind.
 */
#pragma once

#include "analysis/review/breakage/check.h"
#include "analysis/review/breakage/sites.h"

typedef struct {
    file_pair files;
    site at;
    occurrence written;
    meaning now;      /* MEANING_MISSING or MEANING_UNLISTED. */
    symbol was;       /* What it meant, or the import that led there. */
    const fate *lost; /* The fate of `was`, if it has one: a local has none, nor has one of several
                         namesakes. */
    bool is_gone;     /* Or hidden. If not, something on the way to it has changed. */
} dangling_name;

typedef enum {
    NOT_BROKEN,
    PERHAPS_BROKEN,
    SURELY_BROKEN,
} certainty;

certainty certainty_of(breakage_check *check, const dangling_name *name);
