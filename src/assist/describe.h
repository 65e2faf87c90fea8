/* describe.h: symbols, source lines and reviews as short texts. The results live in `pool`. */
#pragma once

#include "analysis/navigate/present.h"
#include "analysis/review/review.h"
#include "base/pool_vec.h"

/* "1 file", "2 files". */
const char *counted(arena *pool, size_t count, const char *noun);

/* "path:line". */
const char *place_text(arena *pool, const graph *g, file_id file, uint32_t offset);

/* Empty for a module, and if `text` is not the whole of its file, as in an outdated view. */
const char *signature_text(arena *pool, const graph *g, symbol s, slice text);

/* The line that holds `offset`, trimmed; of a long one, the part around `offset`. A short one is
 * borrowed from the view. */
slice line_excerpt(arena *pool, const view *v, file_id file, uint32_t offset);

/* Copies of the findings, the most severe first, and those of one severity by place. */
finding_vec findings_by_severity(arena *pool, const finding_set *found);

typedef VEC(struct described_use {
    occurrence at;
    const char *message;
}) broken_use_vec;

broken_use_vec list_broken_uses(arena *pool, const breakage_vec *causes);

/* What raises a review's risk, as in "2 broken uses". */
text_vec review_reasons(arena *pool, const review *found);
symbol_vec symbols_raising(arena *pool, const review *found, concern which);
