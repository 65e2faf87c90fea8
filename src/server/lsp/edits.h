/* edits.h: the edits of one didChange, applied to a document's text. */
#pragma once

#include "base/lines.h"
#include "base/strbuf.h"
#include "server/message.h"

typedef struct {
    position start, end; /* Past the end of a line, or of the text, means that end. */
    slice text;
} text_edit;

/* Each edit's range is in the text as the edits before it leave it. The cost is that of the text,
 * plus the distance from each edit to the next. Unlike in a line_map, a byte order mark is a
 * character here, as it is to a client that sends one. */
void edits_apply(strbuf *text, const text_edit *edits, size_t count, column_unit unit);

/* As edits_apply(), from a didChange's parameters. If any of them is wrong, nothing changes. */
cg_status edits_take_change(strbuf *text, json_object *params, column_unit unit, cg_error *err);

/* The unit that is agreed with a client of these capabilities. */
column_unit edits_columns(json_object *capabilities);
