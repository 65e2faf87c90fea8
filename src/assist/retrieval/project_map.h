/* project_map.h: a project's languages, folders and docs, and the first documents that are drawn
 * from them. The results live in `pool`. */
#pragma once

#include "workspace/workspace.h"

/* The size of a group of source files. */
typedef struct {
    const char *name;
    int64_t files, lines, symbols, functions;
    file_id longest;
} code_size;

typedef VEC(code_size) code_size_vec;

typedef enum {
    BY_LANGUAGE,
    BY_FOLDER, /* Cut to two levels. */
} code_grouping;

/* The largest group comes first. */
code_size_vec measure_code(arena *pool, const graph *g, code_grouping by);
code_size code_size_sum(code_size_vec parts);

typedef struct {
    uint32_t total;
    VEC(struct titled_doc {
        const char *path;
        slice title;
    }) first; /* The nearest to the root, up to `limit`. */
} doc_map;

doc_map map_docs(arena *pool, workspace *base, uint32_t limit);

typedef enum {
    STARTER_PROPOSED,
    STARTER_CREATED,
    STARTER_KEPT, /* It exists already. */
} starter_action;

typedef struct {
    const char *path, *content;
    starter_action action;
} starter_doc;

enum {
    STARTER_DOC_COUNT = 3
};

/* Proposes AGENTS.md and a skeleton of docs/, and if `creates` writes those that do not exist. */
cg_status starter_docs(starter_doc out[STARTER_DOC_COUNT], arena *pool, const char *root,
                       const graph *g, bool creates, cg_error *err);
