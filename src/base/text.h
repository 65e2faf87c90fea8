/* text.h: normalising text as people save it, whichever system they use, and matching it. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

/* Refuses what holds a NUL byte, as binary files and UTF-16 do. */
cg_status text_check(slice text, cg_error *err);

slice text_without_bom(slice text);

/* Turns each lone CR into LF, so that every line ends in LF and no offset moves. */
void text_end_lines_in_lf(strbuf *text);

/* Whether `text` holds `part`, ignoring the case of ASCII letters. */
bool text_contains_any_case(const char *text, const char *part);

/* Matches all of `text` against a shell pattern of `*`, `?` and `[...]`. No character is special in
 * `text`, not even a slash. */
bool wildcard_matches(const char *pattern, const char *text);
bool wildcard_matches_any_case(const char *pattern, const char *text);
