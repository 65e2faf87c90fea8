/* hotspots.h: the functions that are hardest to follow, outside tests and generated files. */
#pragma once

#include "graph/query.h"
#include "workspace/view.h"

typedef struct {
    symbol function;
    const decl_detail *detail;
    uint32_t place; /* In the order of paths. */
} hotspot;

typedef VEC(hotspot) hotspot_vec;

/* Appends the files under `scope` that are the project's own work: not tests, and not generated. */
void own_files(const view *from, const char *scope, u32_vec *out);

/* Fills `out` with their functions that branch, the highest cognitive complexity first. */
void hotspots_find(const graph *g, const u32_vec *files, hotspot_vec *out);
