/* fates.h: what a change has done to the declarations that other code can name.
 *
 * Declarations are matched by their kind and qualified name, so overloads share one fate, and a
 * body's edits give none. Imports and the members of unnamed types count too. */
#pragma once

#include "analysis/review/files.h"
#include "base/map.h"

typedef enum {
    FATE_KEPT, /* It has its name and file, and is hidden or reshaped. */
    FATE_REMOVED,
    FATE_RENAMED, /* One that looks the same, under a new name, stands in its place. */
    FATE_MOVED,   /* One of its name is new elsewhere. */
} fate_kind;

typedef struct {
    fate_kind kind;
    symbol before, after;   /* `after` is none if it was removed. */
    bool is_hidden;         /* Fewer places may name it. */
    bool is_reshaped;       /* It takes other arguments. */
    uint32_t next_namesake; /* 1 + its index, or 0. */
} fate;

/* A zeroed one is empty. */
typedef struct {
    VEC(fate) list;
    symbol_vec newcomers; /* In the graph after. */
    map by_symbol, by_name;
} fate_table;

/* Fills an empty table. A file that the change has garbled counts as unchanged. */
void fates_of(const graph_delta *delta, fate_table *out);
void fate_table_free(fate_table *self);

/* NULL if nothing has happened to it. A file that is gone has the fate of its module. */
const fate *fate_of(const fate_table *self, symbol before);

const fate *fates_named(const fate_table *self, uint64_t name);

static inline const fate *fate_next_namesake(const fate_table *self, const fate *each)
{
    return each->next_namesake ? &self->list.items[each->next_namesake - 1] : NULL;
}

#define each_fate_named(each, self, name) \
    for (const fate *each = fates_named(self, name); each; each = fate_next_namesake(self, each))
