/* project.h: a set of files in memory, and its graph, with no workspace or store in between. */
#pragma once

#include "graph/supplier.h"

typedef struct {
    char *path;
    char *text;
} test_file;

typedef VEC(test_file) test_project;

/* Adds the file, or replaces its text. */
void project_put(test_project *files, slice path, slice text);

/* Adds every file under `root` that some language claims. */
void project_read_folder(test_project *files, const char *root);
void project_free(test_project *files);

/* NULL for a file that no language claims, or that is skipped. */
source *project_source(const test_file *file);

/* Expands the macros of sources that have their text. */
extern supplier project_supplier;
graph *project_apply(const graph *base, const test_project *files, unsigned workers);
graph *project_graph(const test_project *files, unsigned workers);

/* The paths that match a shell pattern under tests/, sorted. */
string_vec test_paths(const char *pattern);
