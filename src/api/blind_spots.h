/* blind_spots.h: what an answer could not see, as protocol/common.json defines it: written, and
 * shown. */
#pragma once

#include "api/method.h"

/* Adds to the request's `unseen` those of `kinds` that lie in `scope`, and writes `blindSpots`
 * unless there are none. It comes after the analyses, and before a SARIF log, which repeats it. */
void write_blind_spots(request *rq, const char *scope, unsigned kinds);

/* The same for a graph that is derived from the request's. */
void write_blind_spots_of(request *rq, const graph *g, const char *scope, unsigned kinds);

/* As in "135 files in unread languages (131 .vue, 4 .sh)". */
const char *blind_spot_message(arena *pool, blind_kind kind, const blind_spot *spot);

/* One line. `except` lists, with spaces between, the kinds that the page has shown in full. */
void show_blind_spots_but(page *out, json_object *result, const char *except);

static inline void show_blind_spots(page *out, json_object *result)
{
    show_blind_spots_but(out, result, "");
}
