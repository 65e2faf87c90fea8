/* changes.h: the paths that may have changed. A folder stands for all that is under it. */
#pragma once

#include "base/map.h"
#include "base/slice.h"
#include "base/vec.h"

/* A zeroed set is empty. */
typedef struct {
    bool everything;
    bool has_folders;
    string_vec paths; /* Empty if `everything`. */
    map hashes;
} change_set;

/* Whether, by its name alone, a file is in an indexed language, or its text may show it to be. */
bool path_may_be_ours(slice path);

/* Whether a change to `path` can affect the graph. */
bool change_affects_graph(slice path, bool is_folder);

/* Adds what a change to `path` can affect. "" is the root. */
void change_set_add(change_set *self, slice path, bool is_folder);

/* Empties `other` into `self`. */
void change_set_absorb(change_set *self, change_set *other);
void change_set_add_everything(change_set *self);
bool change_set_covers(const change_set *self, slice path);
void change_set_free(change_set *self);

static inline bool change_set_is_empty(const change_set *self)
{
    return !self->everything && !self->paths.len;
}
