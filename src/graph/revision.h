/* revision.h: the inside of a graph, for the files that make and read one. */
#pragma once

#include "graph/postings.h"
#include "graph/unit.h"

enum {
    PAGE_UNITS = 256
};

/* Revisions share pages, so an edit copies one page and not the whole table of files. */
typedef struct {
    refcount owners;
    const unit *units[PAGE_UNITS];
} unit_page;

/* The order of the paths. Revisions with the same files share it. */
typedef struct {
    refcount owners;
    u32_vec sources;
    u32_vec ranks;   /* Per file id: its place among all paths. */
    u32_vec by_rank; /* The reverse. */
} path_order;

struct graph {
    refcount owners;
    uint64_t revision;
    uint64_t root_name; /* Its hash, or 0. */
    supplier *supplier; /* Optional. */
    const own_frameworks *own_frameworks;
    uint32_t relinked;
    file_id file_limit;
    VEC(unit_page *) pages;
    path_order *order;
    const postings *exports; /* Of every unit's `exports`. */
    const postings *edges;   /* Of every unit's `targets`. */
    blob_loader *loader;     /* NULL if every source came with its facts and none was evicted. */
    _Atomic(struct derived *) derived;
};

/* NULL for an id that is not in use. */
static inline const unit *graph_unit(const graph *self, file_id file)
{
    return file < self->file_limit ? self->pages.items[file / PAGE_UNITS]->units[file % PAGE_UNITS]
                                   : NULL;
}

/* A copy of `base` without indexes, to be changed before anyone else sees it. */
graph *graph_fork(const graph *base);

/* Takes `file_unit`, which may be NULL. */
void graph_put(graph *self, file_id file, const unit *file_unit);

/* To be called once files have been added or removed. */
void graph_sort_paths(graph *self);

/* Sets `own_frameworks` from the files. */
void graph_find_frameworks(graph *self);

/* These make an index from that of `base`, given the files whose units differ, in order of id. */
void graph_index_exports(graph *self, const graph *base, file_list files, unsigned workers,
                         u32_vec *changed_keys);
void graph_index_edges(graph *self, const graph *base, file_list files, unsigned workers);

/* Appends the postings as rank << 32 | item, sorted: the order of paths, whatever the file ids. */
void graph_rank_postings(const graph *self, posting_list found, u64_vec *out);

static inline file_id graph_ranked_file(const graph *self, uint64_t ranked)
{
    return self->order->by_rank.items[ranked >> 32];
}

/* The check word of the postings for a path or a name: it tells apart keys that collide. */
static inline uint32_t check_word(uint64_t hash)
{
    return hash >> 32;
}

/* Sets the unit's space, its exports, which live in `pool`, and the counts that need no link. */
void unit_publish(unit *self, arena *pool);

/* Appends the keys of all that differs between two versions of a file, for a reader in another
 * file. The first compares their facts, the second their resolved imports. */
void unit_diff_facts(const unit *before, const unit *after, u32_vec *changed_keys);
void unit_diff_imports(const unit *before, const unit *after, u32_vec *changed_keys);

/* A linker serves one thread and one revision. */
typedef struct linker linker;

linker *linker_new(const graph *revision);
void linker_free(linker *self);

/* Each fills in its part of `out`, the unsealed unit of `file`, with arrays from `pool`. Linking
 * needs the imports of every file. */
void linker_resolve_imports(linker *self, file_id file, unit *out, arena *pool);
void linker_link(linker *self, file_id file, unit *out, arena *pool);

/* What a file of the project needs of dependencies, once its imports are resolved. */
needed_list linker_find_installed(linker *self, file_id file, arena *pool);
struct resolver *linker_resolver(linker *self);

/* Sorts `keys`, and copies them. */
key_list keep_keys(arena *pool, u32_vec *keys);

/* Whether a declaration is a macro that an expansion may find. */
static inline bool macro_is_published(const facts *file, decl_id id)
{
    return facts_detail(file, id)->definition && file->decls[id].key &&
           !(file->decls[id].flags & DECL_GENERATED);
}

static inline const char *library_path(arena *pool, const ecosystem *rules, slice file)
{
    return arena_format(pool, LIBRARY_FOLDER "/%s/%.*s", rules->name, SLICE_ARGS(file));
}
