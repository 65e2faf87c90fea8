/* comments.h: where a file's comments are, found without parsing. */
#pragma once

#include "analysis/audit/audit.h"
#include "lang/common/layout.h"

/* Replaces the `comments` of `out`; nothing else of it may be read. */
void comments_scan(layout *out, const audit *subject, file_id file);

/* Whether a comment overlaps the bytes. */
bool comments_touch(const layout *scanned, span where);
