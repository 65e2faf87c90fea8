/* survival.h: which of a file's declarations are still found after a half-typed edit. */
#pragma once

#include "base/vec.h"
#include "facts/facts.h"

/* Of the functions and types of `before` that removing the bytes `cut` leaves alone, appends those
 * that `after` lacks under the same parents to `lost`. Returns how many there were to lose. */
uint32_t survival_check(const facts *before, const facts *after, span cut, u32_vec *lost);
