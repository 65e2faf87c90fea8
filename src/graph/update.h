/* update.h: a revision in the making, for apply.c and its steps. Private to graph/. */
#pragma once

#include "graph/revision.h"
#include "system/thread.h"

typedef struct {
    arena pool; /* What unsealed units borrow. */
    linker *linker;
    u32_vec changed_keys;
    VEC(source *) unstored; /* Borrowed: what it has expanded in this round. */
} worker_state;

typedef struct {
    const graph *base;
    graph *next;
    graph_options options;
    worker_state *workers;
    u32_vec files; /* Those with a new unit, or with none any more. */
    u32_vec changed_keys;
    key_set changed;          /* The same, while macros are expanded. */
    bool has_unchanged_files; /* If not, no file needs to hear of changed keys. */
    bool paths_changed;
    file_id last_free_id;
    atomic_uint linked;

    VEC(source *) evicted; /* This update alone uses them, so it may evict them. */
    size_t loaded_at_eviction;
} update;

/* Until the revision is finished, its new units are the update's to change. */
static inline unit *open_unit(const update *u, uint32_t index)
{
    return (unit *)graph_unit(u->next, u->files.items[index]);
}

/* apply.c */

/* Gives a path that the update has not touched its content, or with NULL removes it. The result is
 * its unit, if that is open. */
unit *update_place(update *u, const char *path, const source *content);

/* Replaces a sealed unit by an open copy. */
unit *update_reopen(update *u, file_id file);

/* Reopens the files that have one of the changed keys among the lookups at that offset of a unit.
 */
void update_add_dependents(update *u, size_t lookups_offset);
void update_each_file(update *u, parallel_body *step);
linker *update_linker(update *u, unsigned worker);

/* These steps need every file's imports. Each is true if it has changed any unit. */
bool update_expand_macros(update *u);
bool update_install(update *u);

/* Adds the library tables that the changes call for, once those are placed. */
void update_place_libraries(update *u, const graph_change *changes, uint32_t count);
