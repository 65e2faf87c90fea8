/* symbols.h: symbols, places and source in a result, as protocol/common.json defines them: written,
 * and shown. `key` is as in base/json_writer.h. */
#pragma once

#include "api/method.h"
#include "assist/describe.h"

/* Writes `path`, `line` and `column` into the open object. */
void write_place(request *rq, file_id file, uint32_t offset);

/* The same for the place of a use. */
void write_use_place(request *rq, use edge);

/* Writes the members of a "symbol" into the open object. */
void write_symbol_members(request *rq, symbol s);
void write_symbol(request *rq, const char *key, symbol s);

/* Writes `signature` into the open object. */
void write_signature(request *rq, symbol s);

/* Writes the line that holds `offset`, as line_excerpt() gives it. */
void write_line_text(request *rq, const char *key, file_id file, uint32_t offset);

/* Writes a "source": the lines from `first` up to `end`, counted from 0. */
void write_source(request *rq, const char *key, file_id file, uint32_t first, uint32_t end);

/* Writes `gaps`, if the result so far names a place in a partly parsed file, or files of such a
 * place's language were skipped. So it comes last. */
void write_gaps(request *rq);

/* Numbered lines. */
void show_source(page *out, json_object *written);

void show_gaps(page *out, json_object *result);
