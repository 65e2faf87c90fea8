/* supplier.h: what a graph asks for while a revision is made: the files of installed dependencies,
 * and facts with macros expanded. Any thread may call these. */
#pragma once

#include "graph/graph.h"

/* A file of a dependency, and a name that its importer knows it by. */
typedef struct {
    const char *name, *path;
} needed_file;

typedef struct {
    const needed_file *items;
    uint32_t len;
} needed_list;

typedef struct {
    const char *path;
    const source *present; /* What the graph has, or NULL. */
    const source *content; /* The answer, which the graph releases. NULL if there is none. */
} file_order;

/* It must outlive the graph that it is given to, and all that descend from it. */
typedef struct supplier supplier;

struct supplier {
    /* Runs the rules for a file whose `path` is still the graph's. The result lives in `pool`. */
    needed_list (*find_installed)(supplier *self, const dependency_rules *rules,
                                  dependent_file from, arena *pool);
    void (*load_installed)(supplier *self, file_order *orders, uint32_t count);

    /* Replaces the content of `out` with the very text that has that key, if it can be had. */
    bool (*read)(supplier *self, const char *path, content_key key, strbuf *out);

    /* The source of a text, or NULL. `plain` and `expanded` are NULL for its plain facts. */
    source *(*parse)(supplier *self, const char *path, slice text, const source *plain,
                     const expansion *expanded);

    /* Stores the facts, so that they may be evicted. False if it cannot. */
    bool (*store)(supplier *self, source *const *sources, uint32_t count);
};
