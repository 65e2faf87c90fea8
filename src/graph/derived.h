/* derived.h: data derived from a graph, made once for each revision and shared by all threads. */
#pragma once

#include "graph/graph.h"

/* A static one for each kind of data; its address is the key. */
typedef struct {
    /* Runs with no lock held, so it may get other derived data. Two threads may run it at once, and
     * then one result is dropped. NULL, as after a cancellation, is not kept. */
    void *(*make)(const graph *g, void *context);
    void (*free)(void *data);
} derivation;

/* Gives the data, making it on first use. It is freed with the revision. */
void *graph_derived(const graph *g, const derivation *kind, void *context);

/* Gives data that rests on one file and what it links to. Revisions share it until the file is
 * linked again, so it must name other files' declarations by key, and borrow nothing. */
void *graph_file_derived(const graph *g, file_id file, const derivation *kind, void *context);
