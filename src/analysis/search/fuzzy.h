/* fuzzy.h: how well a name matches what someone typed.
 *
 * The pattern's characters must all be in the name, in order and in either case. Each follows the
 * one before or starts a word, so "gr" and "getres" find `get_response` and `getResponse`, and "gs"
 * does not. Only the first may lie inside a word. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* Of longer names only this many bytes are matched, unless the whole name is the pattern. */
enum {
    FUZZY_MAX_NAME = 128
};

/* 0 for no match, and higher for a better one: the name itself, the name in another case,
 * its start, then the fewest pieces. The empty pattern matches every name alike. */
uint32_t fuzzy_score(slice pattern, slice name);
