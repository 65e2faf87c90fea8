/* unit.h: one file as linked: its content, what it offers, what it asked for, and its edges.
 *
 * A unit is filled in while its revision is made, with arrays that it only borrows. Sealing copies
 * them into its summary blob, and from then on it never changes, apart from lazy loads. */
#pragma once

#include "base/refcount.h"
#include "graph/keys.h"
#include "graph/query.h"
#include "graph/stored.h"
#include "graph/supplier.h"

/* Loads facts and edges on first use, for all the revisions that descend from one graph. */
typedef struct {
    refcount owners;
    blob_reader *reader;
    atomic_bool damaged;
    atomic_size_t facts_loaded; /* In bytes, ever. */
} blob_loader;

struct source {
    refcount owners;
    content_key key, text_key;
    const language *lang;
    _Atomic(facts *) facts;
    blob_loader *loader; /* NULL if the facts were there from the start. */
    slice text;
};

/* Sorted. Each is a key in the high half and, in the low, a declaration's key or a check word. */
typedef struct {
    const uint64_t *items;
    uint32_t len;
} export_list;

typedef struct {
    uint32_t len;
    uint32_t written;              /* How many come before the implied ones... */
    uint32_t inside;               /* ...and before those to dependencies. */
    _Atomic(uint32_t *) by_target; /* Indexes of `items`, sorted on first use. */
    ref *items;
} edge_set;

typedef enum {
    TIER_PROJECT,
    TIER_DEPENDENCY, /* It is read, and has no edges of its own. */
    TIER_BUILT_IN,   /* A library table, which never changes and is the target of no edge. */
} unit_tier;

typedef struct {
    refcount owners;
    char *path;
    uint64_t path_hash;
    unit_tier tier;
    const source *content;
    const source *expanded; /* Its next content, while the update's macros are expanded. */
    uint64_t space;         /* 0 if it has none. */
    file_counts counts;

    export_list exports;
    module_list imports;
    const uint8_t *is_textual; /* Per import, an inclusion. */
    key_list import_lookups;   /* What resolving its imports asked for. */
    needed_list needed;        /* By name. */
    key_list macro_lookups;    /* What expanding it asked for. */
    key_list lookups;          /* What linking it asked for. */
    key_list targets;          /* Its keys in the index of edges. */

    _Atomic(edge_set *) edges;
    blob_loader *loader;
    content_key edges_key, summary_key;
    slice summary; /* Empty until sealed. */
    _Atomic(struct derived *) derived;
} unit;

void derived_free(struct derived *list);

/* For a source that no one else has seen yet. Does nothing if the pointer of `text` is NULL. */
void source_keep_text(source *self, slice text);

blob_loader *blob_loader_new(blob_reader *reader);
blob_loader *blob_loader_share(blob_loader *self);
void blob_loader_release(blob_loader *self);

unit *unit_new(const char *path, const source *content);

/* An unsealed copy with other content, which borrows the original's arrays and has no edges. */
unit *unit_fork(const unit *original, const source *content);
void unit_release(const unit *self);

/* Copies `refs`. */
void unit_set_edges(unit *self, ref_list refs);
void unit_seal(unit *self);

/* NULL if the summary is missing or damaged. */
unit *unit_restore(const stored_file *file, blob_loader *loader);
edge_set *unit_load_edges(const unit *self);

/* The edges and facts load on first use. They are inline because a traversal calls them for each
 * edge. */
static inline edge_set *unit_edges(const unit *self)
{
    edge_set *present = atomic_load_explicit(&self->edges, memory_order_acquire);
    return present ? present : unit_load_edges(self);
}

static inline ref_list unit_all_edges(const unit *self)
{
    const edge_set *edges = unit_edges(self);
    return (ref_list){edges->items, edges->len};
}

/* An edge's key in the index of edges. */
static inline lookup_key edge_index_key(const ref *edge)
{
    return key_of(edge->via ? KEY_IMPLIED : KEY_TARGET, edge->target_file, edge->target_key);
}

static inline const facts *unit_facts(const unit *self)
{
    const facts *present = atomic_load_explicit(&self->content->facts, memory_order_acquire);
    return present ? present : source_facts(self->content);
}

static inline bool unit_is_library(const unit *self)
{
    return self->tier != TIER_PROJECT;
}
