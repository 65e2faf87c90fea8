/* text.h: what all readers of people's files share, whichever system saved them. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

/* Refuses what holds a NUL byte, as binary files and UTF-16 do. */
cg_status text_check(slice text, cg_error *err);

slice text_without_bom(slice text);

/* Turns each lone CR into LF, so that every line ends in LF and no offset moves. */
void text_end_lines_in_lf(strbuf *text);
