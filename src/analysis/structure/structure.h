/* structure.h: a set of files as a few packages, and how those depend on each other. */
#pragma once

#include "graph/query.h"

enum {
    MAX_PACKAGES = 64 /* The bits of a package_set. */
};

typedef uint64_t package_set;

typedef struct {
    slice name; /* A folder with those below it that are no packages themselves, or a file. */
    uint32_t files, lines;
    uint32_t layer;     /* 0 depends on nothing, once upward dependencies are left out. */
    package_set cycle;  /* Those that it reaches and that reach it, itself included. */
    package_set upward; /* Those on which its dependency is the lightest of some cycle. */
    uint32_t cluster;   /* The index of one package, the same for all that belong together. */
    uint32_t exposed;   /* How many of its symbols other packages use... */
    symbol most_used;   /* ...and the one that they use most. */
} package;

typedef struct {
    package packages[MAX_PACKAGES]; /* The largest first. */
    uint32_t count;
    uint32_t omitted;                          /* Smaller ones. */
    uint32_t uses[MAX_PACKAGES][MAX_PACKAGES]; /* Edges from the first into the second. */
} structure;

/* The caller frees it. Names are borrowed from the graph. */
structure *structure_of(const graph *g, const u32_vec *files);

typedef struct {
    uint32_t from, to, uses;
    bool is_upward;
} package_dependency;

typedef VEC(package_dependency) dependency_vec;

/* The heaviest first. The caller frees it. */
dependency_vec structure_dependencies(const structure *s);

static inline slice structure_name(const structure *s, uint32_t index)
{
    return s->packages[index].name.len ? s->packages[index].name : SLICE(".");
}

static inline package_set package_bit(uint32_t index)
{
    return (package_set)1 << index;
}
