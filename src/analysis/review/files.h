/* files.h: the source files that differ between two graphs. */
#pragma once

#include "base/map.h"
#include "graph/query.h"

/* A file's id in each graph; 0 where it is absent. */
typedef struct {
    file_id before, after;
} file_pair;

typedef struct {
    const graph *before, *after;
    VEC(file_pair) files;    /* Sorted by path. */
    VEC(file_pair) relinked; /* Those that are as they were, and link or import otherwise. */

    /* From a removed file to the added one with its content or else its name, and back. */
    map moved_to, moved_from;

    /* The removed files that an unread one may replace. See path_changes_inform(). */
    map superseded;
} graph_delta;

/* Borrows the graphs. */
graph_delta graph_delta_of(const graph *before, const graph *after);
void graph_delta_free(graph_delta *self);

void graph_delta_add_move(graph_delta *self, file_pair move);

/* Whether the two files, which are both there, have one content. */
bool file_pair_is_unchanged(const graph_delta *delta, file_pair pair);
const char *file_pair_path(const graph_delta *delta, file_pair pair);

/* Whether the change has put a syntax error in the file, so that it may be misread. */
bool file_pair_has_new_error(const graph_delta *delta, file_pair pair);

/* The file of `to` that has the path of `file` in `from`, or 0. */
file_id file_counterpart(const graph *from, file_id file, const graph *to);

/* The declaration of `to` with the path and key that `s` has in `from`; else none. */
symbol symbol_counterpart(const graph *from, symbol s, const graph *to);
