/* graph.h: one revision of a linked code base.
 *
 * A graph never changes. Applying changes gives a new one that shares all that they left alone, so
 * any thread may read any revision without a lock, and a client's unsaved buffers are simply more
 * changes applied to the disk's revision. What a file links to depends on the paths and contents in
 * the revision alone: not on their order, their history or the number of threads.
 *
 * Whatever a graph returns is borrowed from it. */
#pragma once

#include "base/hash.h"
#include "lang/frameworks.h"
#include "lang/language.h"

typedef struct graph graph;

/* One version of a file's content, shared between revisions and graphs. */
typedef struct source source;

/* Takes `file_facts`. Copies `text` if its pointer is not NULL, as for an unsaved buffer. */
source *source_new(content_key key, facts *file_facts, slice text);
void source_retain(const source *self);
void source_release(const source *self);

/* The key of its text; and that of its facts, which differs if macros were expanded. */
content_key source_key(const source *self);
content_key source_facts_key(const source *self);

/* Loads the facts on first use. */
const facts *source_facts(const source *self);

/* Drops the facts of a source that is in no graph yet. graph_apply() then needs a reader. */
void source_evict(source *self);

/* Its pointer is NULL if the text was not kept. */
slice source_text(const source *self);

typedef struct {
    const char *path;      /* Relative to the root. Each at most once in a batch. */
    const source *content; /* Borrowed. NULL removes the file. */
} graph_change;

typedef struct {
    unsigned workers; /* 0 means 1. */

    /* Where evicted facts are, and about how many bytes of them may be loaded at once. */
    struct blob_reader *reader;
    size_t max_loaded_bytes;

    bool reinstall; /* The supplier may now find other dependencies than it did. */

    /* Optional. Called on any worker as files are linked. */
    void (*progress)(void *context, uint32_t done, uint32_t total);
    void *context;
} graph_options;

graph *graph_new(void);

/* These two are for a graph that no one else has seen yet, and hold for its later revisions.
 * Without a supplier, no macro is expanded and no dependency loaded. */
struct supplier;
void graph_name_root(graph *self, slice name);
void graph_set_supplier(graph *self, struct supplier *from);

/* Makes the next revision. Content that a path already has links nothing. `options` may be NULL. */
graph *graph_apply(const graph *base, const graph_change *changes, uint32_t count,
                   const graph_options *options);
void graph_retain(const graph *self);
void graph_release(const graph *self);

/* A number that is unique in the process, so that derived data may be cached under it. */
uint64_t graph_revision(const graph *self);

/* How many files were linked to make this revision from its base. */
uint32_t graph_relinked(const graph *self);

/* Files. Ids are below graph_file_limit(), and a path keeps its id from revision to revision. */

file_id graph_file_limit(const graph *self);
file_id graph_file(const graph *self, slice path);

/* The project's source files, sorted by path: no manifests, dependencies or library tables. */
file_list graph_sources(const graph *self);

/* NULL for an id that is not in use. The others below need one that is. */
const char *graph_path(const graph *self, file_id file);
const language *graph_language(const graph *self, file_id file);
const source *graph_source(const graph *self, file_id file);
bool graph_is_library(const graph *self, file_id file); /* A dependency, or a library table. */
bool graph_is_dependency(const graph *self, file_id file);
bool graph_is_header(const graph *self, file_id file);

/* Those of the file's ecosystem, the project's own among them; and the latter's files, or NULL. */
const frameworks *graph_frameworks(const graph *self, file_id file);
const own_frameworks *graph_own_frameworks(const graph *self);

static inline const ecosystem *graph_ecosystem(const graph *self, file_id file)
{
    return graph_language(self, file)->ecosystem;
}

static inline const semantics *graph_semantics(const graph *self, file_id file)
{
    return &graph_language(self, file)->semantics;
}

/* The figures of a file, which are known without loading its facts. */
typedef struct {
    uint32_t bytes, lines;
    uint32_t symbols, functions;
    uint32_t calls, unresolved_calls; /* Calls that leave the project are in neither. */
    uint32_t first_error;             /* As in facts. */
    uint32_t unexpanded;              /* Invocations of macros that passed a limit. */
} file_counts;

const file_counts *graph_counts(const graph *self, file_id file);

/* Loads the facts on first use. */
const facts *graph_facts(const graph *self, file_id file);

/* What each of the file's imports names, in the order of its facts. */
typedef struct {
    const module_ref *items;
    uint32_t len;
} module_list;

module_list graph_imports(const graph *self, file_id file);
