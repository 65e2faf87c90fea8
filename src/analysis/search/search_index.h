/* search_index.h: the words of every symbol, in one segment for each file. */
#pragma once

#include <uv.h>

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
    uint64_t revision;

    /* In the order of graph_sources(). */
    uint32_t count;
    indexed_file **files;
    const text_segment **segments;
} search_index;

/* A project's latest index. The next revision's reuses its segments for the unchanged files. */
typedef struct search_cache {
    uv_mutex_t lock;
    const search_index *latest;
} search_cache;

void search_cache_init(search_cache *self);
void search_cache_free(search_cache *self);

/* The index of the view's revision, or NULL if `cancelled`, which is optional, became true. Any
 * thread may call these, and releasing accepts NULL. */
const search_index *search_index_acquire(search_cache *cache, const view *v,
                                         const atomic_bool *cancelled);
void search_index_release(const search_index *self);
