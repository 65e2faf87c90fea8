/* search_index.h: the words of every symbol, in one segment for each file.
 *
 * The last index of each of a few workspaces is kept, and the next revision's takes from it the
 * segments of all files that did not change. */
#pragma once

#include "analysis/search/ranking.h"
#include "base/refcount.h"
#include "graph/query.h"
#include "workspace/view.h"

/* What ranking needs of a symbol, so that it need not load the file's facts. */
typedef struct {
    decl_id id;
    uint32_t folded_name; /* By words_fold(). */
    uint16_t cyclomatic;
    uint8_t kind; /* A decl_kind. */
    uint8_t name_words;
    bool is_test : 1;
    bool is_generated : 1;
    bool is_local : 1;
    bool is_prototype : 1;
} indexed_symbol;

typedef struct {
    refcount owners;
    uint64_t key; /* Of its path and content. */
    text_segment *words;
    VEC(indexed_symbol) symbols; /* One for each document. */
} indexed_file;

typedef struct {
    refcount owners;
    uint64_t root, revision;

    /* In the order of graph_sources(). */
    uint32_t count;
    indexed_file **files;
    const text_segment **segments;
} search_index;

/* NULL once `cancelled`, which is optional, is true. Any thread may call these. */
const search_index *search_index_acquire(const view *v, const atomic_bool *cancelled);
void search_index_release(const search_index *self);
