/* line_hash.h: `primaryLocationLineHash`, by which GitHub follows an alert from commit to commit.
 *
 * GitHub's upload action computes the same value, and warns of each result that has another. */
#pragma once

#include "base/slice.h"
#include "base/vec.h"

typedef struct {
    uint64_t hash;
    uint32_t occurrence; /* From 1, among the file's lines with this hash. */
} line_hash;

typedef VEC(line_hash) line_hash_vec;

/* Replaces the content of `out` with one for each line of `text`. */
void line_hashes_of(line_hash_vec *out, slice text);
