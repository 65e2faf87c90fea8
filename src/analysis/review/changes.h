/* changes.h: the symbols that differ between two graphs. */
#pragma once

#include "analysis/review/files.h"

typedef enum {
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_EDITED,
    CHANGE_MOVED, /* To another file, perhaps with edits. */
    CHANGE_RENAMED,
} change_kind;

/* A module stands for its top-level code, and a class for what is not in its members. */
typedef struct {
    change_kind kind;
    symbol before, after; /* File 0 where it is absent. */
    bool in_signature, in_body;
} symbol_change;

typedef VEC(symbol_change) change_vec;

/* Appends those in the delta's files: what is there after, by path and place, then what is gone. */
void changes_of(const graph_delta *delta, text_source before, text_source after, change_vec *out);
const char *change_kind_name(change_kind kind);
